//! Dates that name their month.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::char::is_combining_mark;

use super::{Found, Year};
use crate::ground::tokens::{Gap, Token, Tokens};

/// Each line is a locale and twelve names. A test writes it from the locales of the GNU C library.
const NAMES: &str = include_str!("month_names.txt");

/// Spellings in common use that those locales lack.
const OTHER_NAMES: [(&str, u16); 4] = [("mrz", 3), ("maerz", 3), ("setiembre", 9), ("jaenner", 1)];

const ORDINALS: [&str; 12] = ["st", "nd", "rd", "th", "er", "re", "e", "o", "°", "ste", "de", "a"];
const JOINS: [&str; 4] = [".", "-", "/", ","];
const RANGES: [&str; 9] = ["-", "to", "through", "until", "bis", "au", "al", "tot", "a"];

/// Capitals are often printed without their accents.
fn unaccented(word: &str) -> Cow<'_, str> {
    if word.is_ascii() { word.into() } else { word.chars().filter(|c| !is_combining_mark(*c)).collect() }
}

/// The months that a word names, as bits. `listopad` is November in Polish and October in Croatian.
fn months(word: Token<'_>) -> Option<u16> {
    static MONTHS: LazyLock<HashMap<String, u16>> = LazyLock::new(|| {
        let lines = NAMES.lines().filter(|line| !line.starts_with('#'));
        let mut months = HashMap::new();
        for (name, month) in lines.flat_map(|line| line.split_whitespace().skip(1).zip(1..=12)).chain(OTHER_NAMES) {
            *months.entry(unaccented(Tokens::new(name).folded()).into_owned()).or_default() |= 1 << month;
        }
        months
    });
    let name = unaccented(word.text());
    // Finnish dates add `ta` to the name.
    let name = name.strip_suffix("ta").filter(|stem| stem.ends_with("kuu")).unwrap_or(&name);
    // Two letters are a name only with their full stop, as Catalan's `ag.` is.
    (name.len() >= 3 || word.next()?.is(&["."])).then(|| MONTHS.get(name).copied())?
}

/// A day, or a year, with the token that ends or begins the date.
type Part<'a, T> = (T, Token<'a>);

/// Reads the date around `name`, if that is a month's.
pub(super) fn read(name: Token<'_>, found: &mut Found<'_>) {
    // Most words have no digits near, and looking for those is cheaper than looking the word up.
    let near = std::iter::successors(name.next(), |token| token.next()).take(4).any(Token::is_digits);
    if !near && !name.back_over(&["."]).previous().is_some_and(Token::is_digits) {
        return;
    }
    let Some(months) = months(name) else { return };
    let mut add = |year: Year, day: Option<i16>, span| {
        for month in (1..=12).filter(|month| months & 1 << month != 0) {
            match day {
                Some(day) => found.date(year, month, day, span, months.count_ones() > 1),
                None => found.month(year, month, span, months.count_ones() > 1),
            }
        }
    };
    let (before, after) = (day_before(name), day_after(name));
    let year_after_day = |year| after.and_then(|(day, end)| Some((day, year_after(end, year)?)));
    if let Some(((day, first), (year, last))) = before.zip(year_after(name, Year::full)) {
        add(year, Some(day), (first, last));
        // `1–15 March 2025`.
        if let Some((start, first)) = range_before(first).and_then(day_ending_at).filter(|(start, _)| *start < day) {
            add(year, Some(start), (first, last));
        }
    } else if let Some((day, (year, last))) = year_after_day(Year::full) {
        add(year, Some(day), (name, last));
    } else if let Some((start, (end, (year, last)))) = after.and_then(|(day, end)| Some((day, days_range(end)?))) {
        // `March 1–15, 2025`.
        [start, end].into_iter().for_each(|day| add(year, Some(day), (name, last)));
    } else if let Some(((day, first), year)) = before.zip(shared_year(name, months)) {
        add(year, Some(day), (first, name));
    } else if let Some(((day, last), year)) = after.and_then(|(day, end)| Some(((day, end), shared_year(end, months)?)))
    {
        add(year, Some(day), (name, last));
    } else if let Some(((year, first), (day, last))) = year_before(name).zip(after) {
        add(year, Some(day), (first, last));
    } else if let Some(((day, first), (year, last))) = before.zip(year_after(name, short_year)) {
        add(year, Some(day), (first, last));
    } else if let Some((day, (year, last))) = year_after_day(short_year) {
        add(year, Some(day), (name, last));
    } else if let Some((day, (year, first))) = before.and_then(|(day, first)| Some((day, year_before(first)?))) {
        // Latvian: `2025. gada 14. marts`.
        add(year, Some(day), (first, name));
    } else if let Some((year, last)) = year_after(name, Year::full) {
        add(year, None, (name, last));
    }
}

/// Digits that are no part of an amount or a time.
fn stands_alone(digits: Token<'_>) -> bool {
    let year_follows = || digits.digits_after(&[",", "."]).and_then(Year::full).is_some();
    digits.digits_before(&[".", ",", ":"]).is_none()
        && (digits.digits_after(&[".", ",", ":"]).is_none() || year_follows())
}

fn day(digits: Token<'_>) -> Option<i16> {
    digits.number(1..=2).filter(|day| (1..=31).contains(day) && stands_alone(digits))
}

/// The day that ends at `last`, which may be its ordinal's ending.
fn day_ending_at(last: Token<'_>) -> Option<Part<'_, i16>> {
    let digits = if last.is(&ORDINALS) { last.back_over(&[".", ":"]).previous()? } else { last };
    let digits = if digits.is(&JOINS) { digits.previous()? } else { digits };
    Some((day(digits)?, digits))
}

fn day_before(name: Token<'_>) -> Option<Part<'_, i16>> {
    day_ending_at(name.back_over(&["'"]).back_over(&["of", "de", "d", "di"]).back_over(&["day"]).previous()?)
}

fn day_after(name: Token<'_>) -> Option<Part<'_, i16>> {
    let digits = name.over(&JOINS).over(&["the"]).next()?;
    Some((day(digits)?, digits.after(Gap::None).filter(|ending| ending.is(&ORDINALS)).unwrap_or(digits)))
}

fn year_after<'a>(end: Token<'a>, year: fn(Token<'_>) -> Option<Year>) -> Option<Part<'a, Year>> {
    let digits = end.over(&["."]).over(&JOINS).over(&["of", "de", "del", "'"]).next()?;
    Some((
        year(digits)
            .filter(|_| digits.digits_after(&[".", ","]).is_none_or(|time| time.digits_after(&[":"]).is_some()))?,
        digits,
    ))
}

/// Two digits are no year where they begin a time or the next date, or stand on another line.
fn short_year(digits: Token<'_>) -> Option<Year> {
    let begins_date = digits.over(&ORDINALS).over(&["."]).after(Gap::Space).and_then(months).is_some();
    Year::short(digits).filter(|_| digits.gap() <= Gap::Space && digits.digits_after(&[":"]).is_none() && !begins_date)
}

/// `2025-Mar-14`, `2025. március 14.` and `2025 m. kovo 14 d.`.
fn year_before(start: Token<'_>) -> Option<Part<'_, Year>> {
    let digits = start.back_over(&JOINS).back_over(&["m", "gada"]).back_over(&["."]).previous()?;
    Some((Year::full(digits)?, digits))
}

fn range_before(first: Token<'_>) -> Option<Token<'_>> {
    first.previous().filter(|join| join.is(&RANGES))?.previous()
}

fn range_after(end: Token<'_>) -> Option<Token<'_>> {
    end.over(&["."]).next().filter(|join| join.is(&RANGES))?.next()
}

/// The second day and the year of `March 1–15, 2025`.
fn days_range(end: Token<'_>) -> Option<(i16, Part<'_, Year>)> {
    let second = range_after(end)?;
    Some((day(second)?, year_after(second.over(&ORDINALS), Year::full)?))
}

/// The year of the first date of `1 March – 15 April 2025` or `March 1 – April 15, 2025`.
fn shared_year(end: Token<'_>, first_months: u16) -> Option<Year> {
    let start = range_after(end)?;
    let name = if day(start).is_some() { start.over(&ORDINALS).over(&[".", "of"]).next()? } else { start };
    let end = if start.is_digits() { name } else { day_after(name)?.1 };
    let (year, _) = year_after(end, Year::full)?;
    Some(Year::exactly(year.likely - i16::from(months(name)? < first_months)))
}
