//! The numbers, dates and times that a source prints, each with its places.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use jiff::civil::Date;
use smallvec::SmallVec;

use super::tokens::Token;
use crate::leaf::Scalar;
use crate::number::Number;

/// A value, whatever its spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    /// The digits without trailing zeros, in halves so that a key is small; the exponent; and whether it is negative.
    Number([u64; 2], i32, bool),
    Date(Date),
    /// A year and a month.
    Month(i16, i8),
    /// Seconds since midnight.
    Time(i32),
}

impl Key {
    pub(super) fn number(number: Number) -> Key {
        let Number { digits, exponent, negative, .. } = number.normalized();
        Key::Number([digits as u64, (digits >> 64) as u64], exponent, negative)
    }

    /// The number or the date.
    pub(super) fn scalar(self) -> Option<Scalar> {
        match self {
            Key::Number([low, high], exponent, negative) => {
                Some(Scalar::Number(Number::new(negative, u128::from(high) << 64 | u128::from(low), exponent)))
            }
            Key::Date(date) => Some(Scalar::Date(date)),
            Key::Month(..) | Key::Time(_) => None,
        }
    }
}

/// One write for each key, as hashing is much of the time that an index takes.
impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(match *self {
            Key::Number([low, high], exponent, _) => low ^ high.rotate_left(17) ^ (exponent as u64) << 48,
            Key::Date(date) => (date.year() as u64) << 16 | (date.month() as u64) << 8 | date.day() as u64,
            Key::Month(year, month) => (year as u64) << 16 | (month as u64) << 8,
            Key::Time(seconds) => seconds as u64,
        });
    }
}

/// One place, as the indices of its first and last tokens.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hit {
    pub(super) first: u32,
    pub(super) last: u32,
    /// It can also be read as another value.
    pub(super) open: bool,
}

#[derive(Default)]
pub(super) struct Printings(HashMap<Key, SmallVec<[Hit; 1]>>);

impl Printings {
    pub(super) fn add(&mut self, key: Key, (first, last): (Token<'_>, Token<'_>), open: bool) {
        self.0.entry(key).or_default().push(Hit { first: first.index, last: last.index, open });
    }

    /// Puts each value's places in the order of the text, each once.
    pub(super) fn sorted(mut self) -> Printings {
        for hits in self.0.values_mut().filter(|hits| hits.len() > 1) {
            hits.sort();
            hits.dedup_by(|later, earlier| later.first <= earlier.last);
        }
        self
    }

    pub(super) fn get(&self, key: Key) -> &[Hit] {
        self.0.get(&key).map_or(&[], SmallVec::as_slice)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Key, Hit)> {
        self.0.iter().flat_map(|(key, hits)| hits.iter().map(|hit| (*key, *hit)))
    }

    pub(super) fn dates(&self) -> impl Iterator<Item = Date> {
        self.0.keys().filter_map(|key| if let Key::Date(date) = key { Some(*date) } else { None })
    }
}
