//! Dates that name their month.

use super::{Found, Span, Year, month_names};
use crate::ground::tokens::{Gap, Token};

const ORDINALS: [&str; 12] = ["st", "nd", "rd", "th", "er", "re", "e", "o", "°", "ste", "de", "a"];
const JOINS: [&str; 5] = [".", "-", "/", ",", "،"];
/// What ends an abbreviation, also in Hindi and Hebrew.
const STOPS: [&str; 3] = [".", "॰", "׳"];
/// What may follow a year that comes first: Lithuanian `m.`, Latvian `gada`, Kazakh `ж.`, Basque `(e)ko`.
const AFTER_YEAR: [&str; 11] = ["m", "g", "gada", "ж", "г", "թ", "(", "e", ")", "ko", "eko"];
const RANGES: [&str; 9] = ["-", "to", "through", "until", "bis", "au", "al", "tot", "a"];

/// A day, or a year, with the token that ends or begins the date.
type Part<'a, T> = (T, Token<'a>);

/// Reads the date around the month's name that begins at `word`, if one does.
pub(super) fn read(word: Token<'_>, found: &mut Found<'_>) {
    // Most words have no digits near, and looking for those is cheaper than looking the word up.
    let near = std::iter::successors(word.next(), |token| token.next()).take(4).any(Token::is_digits);
    if !near && !word.back_over(&JOINS).previous().is_some_and(Token::is_digits) {
        return;
    }
    let Some(month_names::Name { first: name, last: name_end, months, doubtful }) = month_names::read(word) else {
        return;
    };
    let thai = name.text().starts_with(|c| matches!(c, '\u{e00}'..='\u{e7f}'));
    let mut add = |year: Year, day: Option<i16>, span: Span<'_>| {
        let year = if thai && span.1.is_digits() { year.in_thai(span.1) } else { year };
        for month in (1..=12).filter(|month| months & 1 << month != 0) {
            match day {
                Some(day) => found.date(year, month, day, span, months.count_ones() > 1),
                None => found.month(year, month, span, months.count_ones() > 1),
            }
        }
    };
    let (before, after) = (day_before(name), day_after(name_end));
    let short_year = if doubtful { joined_short_year } else { short_year };
    let year_after_day = |year| after.and_then(|(day, end)| Some((day, year_after(end, year)?)));
    if let Some(((day, first), (year, last))) = before.zip(year_after(name_end, Year::full)) {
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
    } else if let Some(((day, first), year)) = before.zip(shared_year(name_end, months)) {
        add(year, Some(day), (first, name_end));
    } else if let Some(((day, last), year)) = after.and_then(|(day, end)| Some(((day, end), shared_year(end, months)?)))
    {
        add(year, Some(day), (name, last));
    } else if let Some(((year, first), (day, last))) = year_before(name).zip(after) {
        add(year, Some(day), (first, last));
    } else if let Some(((day, first), (year, last))) = before.zip(year_after(name_end, short_year)) {
        add(year, Some(day), (first, last));
    } else if let Some((day, (year, last))) = year_after_day(short_year) {
        add(year, Some(day), (name, last));
    } else if let Some((day, (year, first))) = before.and_then(|(day, first)| Some((day, year_before(first)?))) {
        // Latvian: `2025. gada 14. marts`.
        add(year, Some(day), (first, name_end));
    } else if let Some((year, last)) = year_after(name_end, Year::full) {
        add(year, None, (name, last));
    }
}

/// Digits that are no part of an amount or a time.
fn stands_alone(digits: Token<'_>) -> bool {
    let year_follows = || digits.digits_after(&[",", "."]).and_then(Year::full).is_some();
    digits.digits_before(&[".", ",", ":"]).is_none()
        && (digits.digits_after(&[".", ",", ":"]).is_none() || year_follows())
}

pub(super) fn day(digits: Token<'_>) -> Option<i16> {
    digits.number(1..=2).filter(|day| (1..=31).contains(day) && stands_alone(digits))
}

/// The day that ends at `last`, which may be its ordinal's ending.
fn day_ending_at(last: Token<'_>) -> Option<Part<'_, i16>> {
    let digits = if last.is(&ORDINALS) { last.back_over(&[".", ":"]).previous()? } else { last };
    let digits = if digits.is(&JOINS) { digits.previous()? } else { digits };
    Some((day(digits)?, digits))
}

pub(super) fn day_before(name: Token<'_>) -> Option<Part<'_, i16>> {
    day_ending_at(name.back_over(&["'"]).back_over(&["of", "de", "d", "di", "ta"]).back_over(&["day"]).previous()?)
}

pub(super) fn day_after(name: Token<'_>) -> Option<Part<'_, i16>> {
    let digits = name.over(&STOPS[1..]).over(&JOINS).over(&["the"]).next()?;
    Some((day(digits)?, digits.after(Gap::None).filter(|ending| ending.is(&ORDINALS)).unwrap_or(digits)))
}

fn year_after<'a>(end: Token<'a>, year: fn(Token<'_>) -> Option<Year>) -> Option<Part<'a, Year>> {
    let end = end.over(&STOPS).over(&JOINS).over(&["of", "de", "del", "'", "na\u{306}m", "nam"]);
    // Thai and Lao name the era: `พ.ศ. 2568`.
    let era = end.over(&["พ", "ค", "ຄ"]).over(&["."]).next().filter(|letter| letter.is(&["ศ", "ສ"]));
    let digits = era.map_or(end, |letter| letter.over(&["."])).next()?;
    Some((
        year(digits)
            .filter(|_| digits.digits_after(&[".", ","]).is_none_or(|time| time.digits_after(&[":"]).is_some()))?,
        digits,
    ))
}

/// Two digits are no year where they begin a time or the next date, or stand on another line.
fn short_year(digits: Token<'_>) -> Option<Year> {
    let name = digits.over(&ORDINALS).over(&["."]).after(Gap::Space).and_then(month_names::read);
    let begins_date = name.is_some_and(|name| !name.doubtful);
    Year::short(digits).filter(|_| digits.gap() <= Gap::Space && digits.digits_after(&[":"]).is_none() && !begins_date)
}

/// After what is most often another word, two digits are a year only as in `14-Ion-25`.
fn joined_short_year(digits: Token<'_>) -> Option<Year> {
    short_year(digits).filter(|_| digits.gap() == Gap::None)
}

/// `2025-Mar-14`, `2025. március 14.` and `2025 m. kovo 14 d.`.
fn year_before(start: Token<'_>) -> Option<Part<'_, Year>> {
    let earlier = std::iter::successors(start.previous(), |token| token.previous());
    let digits = earlier.take(5).find(|token| !token.is(&JOINS) && !token.is(&AFTER_YEAR))?;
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
    let name = month_names::read(name)?;
    let end = if start.is_digits() { name.last } else { day_after(name.last)?.1 };
    let (year, _) = year_after(end, Year::full)?;
    Some(Year::exactly(year.likely - i16::from(name.months < first_months)))
}
