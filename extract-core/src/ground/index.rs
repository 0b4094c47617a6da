//! Everything that a source prints, read once and shared by every search.

use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, PoisonError};

use jiff::civil::{Date, Time};

use super::lenient::Lenient;
use super::printings::{Hit, Key, Printings};
use super::text::TextSearch;
use super::tokens::Tokens;
use super::{Source, amounts, dates};
use crate::leaf::{Leaf, Scalar};
use crate::shape::Spelling;

pub(super) struct Index {
    pub(super) tokens: Tokens,
    pub(super) printings: Printings,
    /// Built for the first string that is sought.
    text: Mutex<Option<TextSearch>>,
    lenient: Lenient,
}

/// A value's places, in the order of the text.
pub(super) enum Hits<'a> {
    Indexed(&'a [Hit]),
    Sought(Arc<[Hit]>),
}

impl Deref for Hits<'_> {
    type Target = [Hit];

    fn deref(&self) -> &[Hit] {
        match self {
            Hits::Indexed(hits) => hits,
            Hits::Sought(hits) => hits,
        }
    }
}

impl Index {
    pub(super) fn new(source: &Source) -> Index {
        let (tokens, mut printings) = (Tokens::new(source.text()), Printings::default());
        let (taken, order) = dates::scan(source.text(), &tokens, source.dates, &mut printings);
        amounts::scan(source.text(), &tokens, &taken, source.decimals, &mut printings);
        Index { tokens, printings: printings.sorted(), text: Mutex::new(None), lenient: Lenient::new(order) }
    }

    pub(super) fn find(&self, leaf: &Leaf) -> Hits<'_> {
        if leaf.lenient { self.find_leniently(&leaf.value) } else { self.find_exactly(&leaf.value) }
    }

    /// The places of a value; of a number with either sign, and of a date with or without its year.
    pub(super) fn find_leniently(&self, value: &Scalar) -> Hits<'_> {
        match value {
            Scalar::Number(number) if !number.inexact => self.lenient.any_sign(self, *number),
            Scalar::Date(date) => self.lenient.any_year(self, *date),
            other => self.find_exactly(other),
        }
    }

    fn find_exactly(&self, value: &Scalar) -> Hits<'_> {
        let key = match value {
            Scalar::Bool(_) => None,
            Scalar::Number(number) => Some(Key::number(*number)).filter(|_| !number.inexact),
            Scalar::Date(date) => Some(Key::Date(*date)),
            Scalar::Text(text) | Scalar::Spelled(Spelling::Uuid, text) => return self.text(text),
            Scalar::Variant(name) => return self.text(&name.replace('_', " ")),
            Scalar::Spelled(Spelling::Instant | Spelling::LocalDateTime, text) => {
                return self.moment(text).unwrap_or(Hits::Indexed(&[]));
            }
            Scalar::Spelled(Spelling::Date, text) => text.parse().ok().map(Key::Date),
            Scalar::Spelled(Spelling::LocalTime, text) => time(text),
            Scalar::Spelled(Spelling::YearMonth, text) => {
                format!("{text}-01").parse().ok().map(|first: Date| Key::Month(first.year(), first.month()))
            }
        };
        Hits::Indexed(key.map_or(&[], |key| self.printings.get(key)))
    }

    fn text(&self, value: &str) -> Hits<'_> {
        let mut search = self.text.lock().unwrap_or_else(PoisonError::into_inner);
        Hits::Sought(search.get_or_insert_with(|| TextSearch::new(&self.tokens)).find(&self.tokens, value))
    }

    /// The places of the date, if the time is printed too: a till prints the two apart.
    fn moment(&self, text: &str) -> Option<Hits<'_>> {
        let (date, rest) = text.split_once(['T', 't'])?;
        let times = self.printings.get(time(rest.split(['Z', 'z', '+', '-']).next()?)?);
        (!times.is_empty()).then_some(Hits::Indexed(self.printings.get(Key::Date(date.parse().ok()?))))
    }

    /// The bytes of the source's text that `hit` covers.
    pub(super) fn range(&self, hit: Hit) -> Range<usize> {
        let ends = self.tokens.get(hit.first).zip(self.tokens.get(hit.last));
        ends.map_or(0..0, |(first, last)| first.range().start..last.range().end)
    }
}

fn time(text: &str) -> Option<Key> {
    let time: Time = text.parse().ok()?;
    Some(Key::Time(i32::from(time.hour()) * 3600 + i32::from(time.minute()) * 60 + i32::from(time.second())))
}
