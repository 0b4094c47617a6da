//! An amount or a date as a person types it, read as a source's printing of it would be.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::cents::{MinorUnit, minor_unit};
use super::printings::{Hit, Key};
use super::tokens::{Gap, Kind, Token, Tokens};
use super::units::is_currency;
use super::{DateOrder, Source};
use crate::leaf::Scalar;
use crate::number::{Number, shifted};

/// No amount or date is longer.
const MAX_BYTES: usize = 256;

/// The readings of an amount that a person typed, with its decimals as typed. There is none if the text is anything
/// but one amount, and there are two, the smaller first, if it depends on the decimal mark.
///
/// ```
/// use extract_core::ground::read_amount;
///
/// let read = |typed| Vec::from_iter(read_amount(typed).iter().map(ToString::to_string));
/// assert_eq!(read("-1.234,50 €"), ["-1234.50"]);
/// assert_eq!(read("1.230"), ["1.230", "1230"]);
/// assert!(read("12 apples").is_empty());
/// ```
pub fn read_amount(typed: &str) -> Vec<Decimal> {
    let source = source(typed);
    let (tokens, printings) = (&source.index().tokens, &source.index().printings);
    let whole = printings.iter().filter(|(_, hit)| tokens.iter().all(|token| belongs_to_amount(token, *hit)));
    let numbers = Vec::from_iter(whole.filter_map(|(key, hit)| match key.scalar()? {
        Scalar::Number(number) => Some((number, hit.open)),
        _ => None,
    }));
    // A source's `19%` also prints 0.19, and its `99¢` also 99. A person means only 19, and only 0.99.
    let shift = if counts_cents(&source) { -2 } else { 2 };
    let is_in_other_unit = |number: &Number| {
        let meant = Number { exponent: number.exponent + shift, ..*number };
        number.digits != 0 && numbers.iter().any(|(other, _)| *other == meant)
    };
    let meant = numbers.iter().filter(|(number, _)| !is_in_other_unit(number));
    let mut amounts =
        firmest(meant.filter_map(|(number, open)| Some((as_typed(*number, tokens).to_decimal()?, *open))));
    amounts.sort_by_key(Decimal::abs);
    amounts
}

/// The readings of a date that a person typed. There is none if the text is anything but one date with its year, and
/// there are two if day and month can change places; the one with the day first is then the first.
///
/// ```
/// use extract_core::ground::read_date;
///
/// let read = |typed| Vec::from_iter(read_date(typed).iter().map(ToString::to_string));
/// assert_eq!(read("4 March 2026"), ["2026-03-04"]);
/// assert_eq!(read("3.4.26"), ["2026-04-03", "2026-03-04"]);
/// assert!(read("31.4.26").is_empty());
/// ```
pub fn read_date(typed: &str) -> Vec<Date> {
    let mut dates = Vec::new();
    for order in [DateOrder::Dmy, DateOrder::Mdy] {
        let source = source(typed).with_dates(order);
        let (tokens, printings) = (&source.index().tokens, &source.index().printings);
        let whole = printings.iter().filter(|(_, hit)| tokens.iter().all(|it| is_within(it, *hit) || it.is(&["."])));
        let mut found = firmest(
            whole.filter_map(|(key, hit)| if let Key::Date(date) = key { Some((date, hit.open)) } else { None }),
        );
        found.retain(|date| !dates.contains(date));
        dates.extend(found);
    }
    dates.truncate(2);
    dates
}

fn source(typed: &str) -> Source {
    Source::new(Some(typed.trim()).filter(|typed| typed.len() <= MAX_BYTES).unwrap_or_default())
}

fn counts_cents(source: &Source) -> bool {
    let last = source.index().tokens.iter().filter(|token| token.is_digits()).last();
    last.and_then(|last| minor_unit(source.text(), last)).is_some_and(|unit| unit != MinorUnit::Doubtful)
}

/// The values that have no other reading, or else all of them: sorted, each once.
fn firmest<T: Ord>(readings: impl Iterator<Item = (T, bool)>) -> Vec<T> {
    let (open, firm): (Vec<_>, Vec<_>) = readings.partition(|(_, is_open)| *is_open);
    let mut values = Vec::from_iter(if firm.is_empty() { open } else { firm }.into_iter().map(|(value, _)| value));
    values.sort();
    values.dedup();
    values
}

fn is_within(token: Token<'_>, hit: Hit) -> bool {
    (hit.first..=hit.last).contains(&token.index)
}

/// A sign counts only within the reading, so that `-5` never reads as 5. `CR` and `DR` state no sign.
fn belongs_to_amount(token: Token<'_>, hit: Hit) -> bool {
    let (before, after) = (token.before(Gap::None), token.after(Gap::None));
    let is_dash_for_cents = |mark: Option<Token<'_>>, dash: Option<Token<'_>>| {
        mark.is_some_and(|mark| mark.is(&[".", ","]) && mark.index > hit.last) && dash.is_some_and(|it| it.is(&["-"]))
    };
    is_within(token, hit) && matches!(token.kind(), Kind::Digits | Kind::Mark)
        || is_currency(token)
        || token.is(&["%"]) && token.index > hit.last
        || token.is(&["+"]) && token.index < hit.first
        || token.is(&["."]) && before.is_some_and(|word| word.kind() == Kind::Word)
        || is_dash_for_cents(Some(token), after)
        || is_dash_for_cents(before, Some(token))
}

/// Gives a number back the zeros that end its decimals.
fn as_typed(number: Number, tokens: &Tokens) -> Number {
    let groups = Vec::from_iter(tokens.iter().filter(|token| token.is_digits()).map(Token::text));
    let (digits, places) = (groups.concat().parse().unwrap_or(0), groups.last().map_or(0, |last| last.len() as i32));
    let has_mark = tokens.iter().any(|token| token.is(&[".", ","]) && token.next().is_some_and(Token::is_digits));
    let zeros = u32::try_from(number.exponent + places).ok();
    match zeros.and_then(|zeros| shifted(number.digits, zeros)) {
        Some(scaled) if has_mark && scaled == digits => Number::new(number.negative, digits, -places),
        _ => number,
    }
}
