//! Finds the dates, months and times that a source prints.

mod east_asian;
mod month_names;
mod named;
mod numeric;
mod roman;
mod times;
pub(super) mod yearless;

use jiff::civil::Date;

use super::DateOrder;
use super::printings::{Key, Printings};
use super::tokens::{Kind, Token, Tokens};

/// The first and last tokens of a spelling.
type Span<'a> = (Token<'a>, Token<'a>);

/// Adds every date, month and time to `printings`. For each token, it says whether it is a part of one that is no
/// number of its own, as the `03` of `14/03/2025` is not. It also gives the order of day and month, if that is known.
pub(super) fn scan(
    text: &str,
    tokens: &Tokens,
    stated: Option<DateOrder>,
    printings: &mut Printings,
) -> (Vec<bool>, Option<DateOrder>) {
    let mut found = Found { printings, taken: vec![false; tokens.len()] };
    let mut numeric = Vec::new();
    for token in tokens.iter() {
        match token.kind() {
            Kind::Digits if found.taken.get(token.index as usize) == Some(&false) => {
                numeric.extend(numeric::read(token, stated, &mut found));
                times::read(token, &mut found);
            }
            Kind::Word | Kind::Glyph => {
                named::read(token, &mut found);
                roman::read(text, token, &mut found);
                east_asian::read(token, &mut found);
            }
            _ => {}
        }
    }
    let shown = numeric::settle(&numeric, stated, &mut found);
    (found.taken, stated.or(shown))
}

struct Found<'p> {
    printings: &'p mut Printings,
    taken: Vec<bool>,
}

impl Found<'_> {
    /// Adds a date and its month, if the calendar has it.
    fn date(&mut self, year: Year, month: i16, day: i16, span: Span<'_>, open: bool) {
        for (year, open) in [(Some(year.likely), open), (year.possible, true)] {
            if let Some(date) = year.and_then(|year| civil(year, month, day)) {
                self.printings.add(Key::Date(date), span, open);
                self.printings.add(Key::Month(date.year(), date.month()), span, open);
            }
        }
    }

    fn month(&mut self, year: Year, month: i16, span: Span<'_>, open: bool) {
        if let Some(date) = civil(year.likely, month, 1) {
            self.printings.add(Key::Month(date.year(), date.month()), span, open);
        }
    }

    /// A year in full stays a number.
    fn take(&mut self, parts: &[Token<'_>]) {
        for part in parts.iter().filter(|part| part.text().len() <= 2) {
            if let Some(taken) = self.taken.get_mut(part.index as usize) {
                *taken = true;
            }
        }
    }
}

fn civil(year: i16, month: i16, day: i16) -> Option<Date> {
    // Checked first, as most candidates fail and an error is dear.
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then(|| Date::new(year, month as i8, day as i8).ok())?
}

/// Thai years are this many ahead.
const BUDDHIST_ERA: i16 = 543;

/// A printed year, whose century or era may be open.
#[derive(Clone, Copy)]
struct Year {
    likely: i16,
    possible: Option<i16>,
}

impl Year {
    fn exactly(year: i16) -> Year {
        Year { likely: year, possible: None }
    }

    /// The century turns at 69, as in POSIX; but `55` may well be a year of birth.
    fn of_century(year: i16) -> Year {
        Year {
            likely: year + if year < 69 { 2000 } else { 1900 },
            possible: (30..69).contains(&year).then_some(1900 + year),
        }
    }

    fn full(token: Token<'_>) -> Option<Year> {
        let year = token.number(4..=4).filter(|year| (1000..3000).contains(year))?;
        Some(Year { likely: year, possible: (2500..2600).contains(&year).then_some(year - BUDDHIST_ERA) })
    }

    /// The year as it is meant after a Thai month's name, where `2568` and `68` are 2025.
    fn in_thai(self, digits: Token<'_>) -> Year {
        match digits.number(2..=2) {
            Some(short) => Year { likely: 2500 + short - BUDDHIST_ERA, possible: Some(self.likely) },
            None if self.likely >= 2400 => Year::exactly(self.likely - BUDDHIST_ERA),
            None => self,
        }
    }

    fn short(token: Token<'_>) -> Option<Year> {
        token.number(2..=2).map(Year::of_century)
    }
}
