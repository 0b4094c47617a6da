//! A source's words in the order in which a person sees them, and the amounts and dates that they spell.

use std::fmt;
use std::ops::Range;

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::rows::Rows;
use super::tokens::Gap;
use super::{Place, Region, Source};
use crate::leaf::Scalar;

/// A source's words, row by row, and every amount and date that they spell. `Debug` shows no text.
///
/// ```
/// use extract_core::{Decimal, Source};
///
/// let source = Source::new("Invoice\nTotal  8,25 €");
/// let transcript = source.transcript();
/// let total = &transcript.readings()[0];
/// assert_eq!(total.amount(), Some(Decimal::new(825, 2)));
///
/// let before = &transcript.words()[total.words().start - 1];
/// assert_eq!((before.folded(), before.row()), ("total", 1));
/// assert_eq!(&source.text()[transcript.place(total.words()).unwrap().range()], "8,25");
/// ```
pub struct Transcript<'a> {
    source: &'a Source,
    words: Vec<Word<'a>>,
    readings: Vec<Reading>,
}

impl Source {
    /// Its words and their readings, as grounding sees them.
    pub fn transcript(&self) -> Transcript<'_> {
        let index = self.index();
        let rows = Rows::new(self, &index.tokens);
        let mut in_rows: Vec<_> = rows.before(&index.tokens, index.tokens.len() as u32).collect();
        in_rows.reverse();

        let (mut words, mut positions) = (Vec::with_capacity(in_rows.len()), vec![0; index.tokens.len()]);
        let mut previous = None;
        for (row, token) in in_rows {
            if let Some(position) = positions.get_mut(token.index as usize) {
                *position = words.len();
            }
            let follows = previous.replace((row, token.index + 1)) == Some((row, token.index));
            let page = self.pages().get(self.pages().partition_point(|page| page.range.end <= token.range().start));
            words.push(Word {
                folded: token.text(),
                range: token.range(),
                row: row as usize,
                begins_cell: !follows || token.gap() >= Gap::Column,
                region: page.and_then(|page| page.boxes(self.text(), token.range()).next()),
            });
        }

        let readings = index.printings.iter().filter_map(|(key, hit)| {
            let (first, last) = (*positions.get(hit.first as usize)?, *positions.get(hit.last as usize)?);
            let value = Value::new(key.scalar()?)?;
            Some(Reading { first: first.min(last), last: first.max(last), value, ambiguous: hit.open })
        });
        let mut readings: Vec<_> = readings.collect();
        readings.sort_unstable_by_key(|reading| (reading.first, reading.last, reading.value));
        Transcript { source: self, words, readings }
    }
}

impl<'a> Transcript<'a> {
    /// The words, from the first row to the last. Boxes make the rows; without them, a row is a line of the text.
    pub fn words(&self) -> &[Word<'a>] {
        &self.words
    }

    /// The amounts and dates, in the order of their first words. What can be read in two ways is listed twice.
    pub fn readings(&self) -> &[Reading] {
        &self.readings
    }

    /// Where a run of [`words`](Self::words) is printed. An empty run has no place, nor has one past the end.
    pub fn place(&self, words: Range<usize>) -> Option<Place> {
        let run = self.words.get(words.clone())?;
        let bytes = run.iter().map(|word| word.range.start).min()?..run.iter().map(|word| word.range.end).max()?;
        let later = self.readings.iter().skip(self.readings.partition_point(|reading| reading.first < words.start));
        let ambiguous = later
            .take_while(|reading| reading.first == words.start)
            .any(|reading| reading.words() == words && reading.ambiguous);
        // The bytes may span other words, where the text is not in the order of the rows.
        let mut regions: Vec<Region> = Vec::new();
        for region in run.iter().filter_map(|word| word.region) {
            match regions.last_mut() {
                Some(last) if last.shares_line(&region) => *last = last.joined(&region),
                _ => regions.push(region),
            }
        }
        Some(Place { regions, ..Place::new(self.source, bytes, ambiguous) })
    }
}

/// A run of letters, a run of digits, or one character of any other kind. So `8.25` is three words.
pub struct Word<'a> {
    folded: &'a str,
    range: Range<usize>,
    row: usize,
    begins_cell: bool,
    region: Option<Region>,
}

impl<'a> Word<'a> {
    /// Its text as a search sees it: in lower case, with ASCII digits, and without compatibility forms.
    pub fn folded(&self) -> &'a str {
        self.folded
    }

    /// Its bytes of [`Source::text`].
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The number of its row. Rows are counted from 0, through all pages, and none is empty.
    pub fn row(&self) -> usize {
        self.row
    }

    /// Whether it begins its row, or follows a gap as wide as that between two columns.
    pub fn begins_cell(&self) -> bool {
        self.begins_cell
    }

    /// Its box, if the source has boxes.
    pub fn region(&self) -> Option<Region> {
        self.region
    }
}

/// An amount or a date, at one place that prints it.
pub struct Reading {
    first: usize,
    last: usize,
    value: Value,
    ambiguous: bool,
}

impl Reading {
    /// The indices of the [words](Transcript::words) that spell it.
    pub fn words(&self) -> Range<usize> {
        self.first..self.last + 1
    }

    /// Its value without trailing zeros, if it is a number.
    pub fn amount(&self) -> Option<Decimal> {
        if let Value::Amount(amount) = self.value { Some(amount) } else { None }
    }

    /// Its value, if it is a date.
    pub fn date(&self) -> Option<Date> {
        if let Value::Date(date) = self.value { Some(date) } else { None }
    }

    /// Whether its words could also be read as another value, as `03/04/2025` can.
    pub fn is_ambiguous(&self) -> bool {
        self.ambiguous
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Amount(Decimal),
    Date(Date),
}

impl Value {
    /// A number that no `Decimal` holds has no value.
    fn new(scalar: Scalar) -> Option<Value> {
        match scalar {
            Scalar::Date(date) => Some(Value::Date(date)),
            Scalar::Number(number) => {
                let zeros = 10_i128.checked_pow(number.exponent.max(0).unsigned_abs())?;
                let digits = i128::try_from(number.digits).ok()?.checked_mul(zeros)?;
                let signed = if number.negative { -digits } else { digits };
                Decimal::try_from_i128_with_scale(signed, number.exponent.min(0).unsigned_abs()).ok().map(Value::Amount)
            }
            _ => None,
        }
    }
}

impl fmt::Debug for Transcript<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transcript").field("words", &self.words.len()).field("readings", &self.readings.len()).finish()
    }
}

impl fmt::Debug for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Word").field("range", &self.range).field("row", &self.row).finish_non_exhaustive()
    }
}

impl fmt::Debug for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reading").field("words", &self.words()).finish_non_exhaustive()
    }
}
