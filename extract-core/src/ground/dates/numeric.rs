//! Dates in digits alone, and the order that settles them.

use super::{Found, Span, Year, civil, east_asian};
use crate::ground::DateOrder;
use crate::ground::tokens::{Gap, Kind, Token};

/// A date whose reading may depend on the order. Each reading is a year, a month and a day.
pub(super) struct Numeric<'a> {
    span: Span<'a>,
    dmy: Option<Parts>,
    mdy: Option<Parts>,
    ymd: Option<Parts>,
    full_year: bool,
    /// It can hardly be anything but a date, so it may settle others.
    telling: bool,
}

type Parts = (Year, i16, i16);

fn parts(year: Option<Year>, month: Option<i16>, day: Option<i16>) -> Option<Parts> {
    Some((year?, month?, day?)).filter(|(year, month, day)| civil(year.likely, *month, *day).is_some())
}

/// Reads what begins at the digits `first`.
pub(super) fn read<'a>(first: Token<'a>, stated: Option<DateOrder>, found: &mut Found<'_>) -> Option<Numeric<'a>> {
    match first.text().len() {
        8 => return compact(first),
        1 | 2 | 4 => {}
        _ => return None,
    }
    let (separator, second) = step(first)?;
    if !separator.is_empty() && first.digits_before(&[separator, ".", ":"]).is_some_and(|before| !ends_time(before)) {
        return None;
    }
    // Danish writes `14/3-2025`.
    let Some((last_separator, third)) =
        step(second).filter(|(next, _)| *next == separator || (separator, *next) == ("/", "-"))
    else {
        month(first, separator, second, found);
        return None;
    };
    let year_last = Year::full(third).or(Year::short(third));
    let full_year = first.text().len() == 4 || third.text().len() == 4;
    let padded = [first, second, third].iter().all(|part| part.text().len() >= 2);
    let spaced = second.gap() != Gap::None && second.gap() != Gap::Line;
    // Czech writes `14. 3. 25`, and Korean `25. 3. 14.`.
    let dotted = separator == "." && [second, third].iter().all(|part| matches!(part.gap(), Gap::Thin | Gap::Space));
    let continued = third.digits_after(&[last_separator, "."]).is_some_and(|next| next.digits_after(&[":"]).is_none());
    if continued && !(full_year && separator == "-" && starts_range(third))
        || separator.is_empty() && !(full_year && padded)
        || spaced && !(full_year || padded || dotted)
    {
        return None;
    }
    let [a, b, c] = [first, second, third].map(|part| part.number(1..=2));
    if let Some(year) = east_asian::lettered_era(first).filter(|_| !separator.is_empty()) {
        found.date(year, b?, c?, (first.previous()?, third), false);
    }
    let lettered = first.before(Gap::None).is_some_and(|word| word.kind() == Kind::Word);
    if lettered && !full_year && !padded {
        return None;
    }
    let korean = dotted && third.after(Gap::None).is_some_and(|stop| stop.is(&["."]));
    let short_first = padded || korean || stated == Some(DateOrder::Ymd);
    let year_first = Year::full(first).or(Year::short(first).filter(|_| short_first));
    let date = Numeric {
        span: (first, third),
        dmy: parts(year_last, b, a),
        mdy: parts(year_last, a, b),
        ymd: parts(year_first, b, c),
        full_year,
        telling: !separator.is_empty() && (full_year || separator == "/"),
    };
    date.dmy.or(date.mdy).or(date.ymd)?;
    // The parts of `1. 2. 10` and `12-1-5` may as well be numbers.
    if !separator.is_empty() && (full_year || padded || !spaced && date.dmy.or(date.mdy).is_some()) {
        found.take(&[first, second, third]);
    }
    Some(date)
}

/// `10:22-14-03-2025`.
fn ends_time(digits: Token<'_>) -> bool {
    digits.digits_before(&[":"]).is_some() && !digits.next().is_some_and(|mark| mark.is(&[":", "."]))
}

/// Whether a dash and a second date follow, as in `01-03-2025-31-03-2025`.
fn starts_range(third: Token<'_>) -> bool {
    (0..3).try_fold(third, |part, _| part.digits_after(&["-"])).is_some()
}

/// The separator after `digits`, empty for a space, and the digits after it.
fn step(digits: Token<'_>) -> Option<(&str, Token<'_>)> {
    let next = digits.after(Gap::Space)?;
    if next.is_digits() {
        return Some(("", next));
    }
    let after = next.next().filter(|after| after.is_digits() && after.gap() != Gap::Column)?;
    next.is(&["/", "-", "."]).then_some((next.text(), after))
}

/// `03/2025`, `2025-03`, and the `03/25` of a card.
fn month(first: Token<'_>, separator: &str, second: Token<'_>, found: &mut Found<'_>) {
    let short = Year::short(second).filter(|_| separator == "/" && first.text().len() == 2);
    let year_last = Year::full(second).or(short).zip(first.number(1..=2));
    if let Some((year, month)) =
        year_last.or(Year::full(first).zip(second.number(2..=2))).filter(|_| !separator.is_empty())
    {
        found.month(year, month, (first, second), false);
    }
}

/// `20250314`, or else `14032025`.
fn compact(digits: Token<'_>) -> Option<Numeric<'_>> {
    let word = |token: &Token<'_>| token.kind() == Kind::Word;
    if digits.before(Gap::None).filter(word).is_some()
        || digits.after(Gap::None).filter(word).is_some_and(|word| !word.is(&["t"]))
        || digits.digits_before(&[".", ","]).or(digits.digits_after(&[".", ","])).is_some()
    {
        return None;
    }
    let at = |start: usize, length: usize| digits.text().get(start..start + length)?.parse::<i16>().ok();
    let year = |start| at(start, 4).filter(|year| (1900..2100).contains(year)).map(Year::exactly);
    let ymd = parts(year(0), at(4, 2), at(6, 2));
    let year = year(4).filter(|_| ymd.is_none());
    let (dmy, mdy) = (parts(year, at(2, 2), at(0, 2)), parts(year, at(0, 2), at(2, 2)));
    dmy.or(mdy).or(ymd).map(|_| Numeric { span: (digits, digits), dmy, mdy, ymd, full_year: true, telling: false })
}

/// Adds each date under the readings that the stated order, or else the other dates, leave. It gives the order
/// that the dates show.
pub(super) fn settle(dates: &[Numeric<'_>], stated: Option<DateOrder>, found: &mut Found<'_>) -> Option<DateOrder> {
    let any = |shows: fn(&Numeric<'_>) -> bool| dates.iter().any(|date| date.telling && shows(date));
    let year_last = any(|date| date.full_year && date.ymd.is_none());
    let year_first = any(|date| date.full_year && date.ymd.is_some());
    let day_first = any(|date| date.dmy.is_some() && date.mdy.is_none());
    let month_first = any(|date| date.mdy.is_some() && date.dmy.is_none());
    for date in dates {
        let (mut dmy, mut mdy, mut ymd) = (date.dmy, date.mdy, date.ymd);
        match stated {
            Some(DateOrder::Dmy) if dmy.is_some() => (mdy, ymd) = (None, None),
            Some(DateOrder::Mdy) if mdy.is_some() => (dmy, ymd) = (None, None),
            Some(DateOrder::Ymd) if ymd.is_some() => (dmy, mdy) = (None, None),
            _ if dmy.is_some() && mdy.is_some() && day_first != month_first => {
                (dmy, mdy) = (dmy.filter(|_| day_first), mdy.filter(|_| month_first));
            }
            _ => {}
        }
        let has_year_last = dmy.or(mdy).is_some();
        if has_year_last && year_last && !year_first {
            ymd = None;
        }
        // Two digits of a year seldom come first, so that reading casts doubt on the others only in a source that
        // puts its full years first.
        let swaps = dmy.zip(mdy).is_some_and(|((_, month, day), _)| month != day);
        let open = swaps || ymd.is_some() && year_first && !year_last;
        for (parts, open) in [(dmy, open), (mdy, open), (ymd, has_year_last)] {
            if let Some((year, month, day)) = parts {
                found.date(year, month, day, date.span, open);
            }
        }
    }
    order_shown(day_first, month_first)
}

/// The order of day and month, if some dates show one and none the other.
pub(super) fn order_shown(day_first: bool, month_first: bool) -> Option<DateOrder> {
    (day_first != month_first).then_some(if day_first { DateOrder::Dmy } else { DateOrder::Mdy })
}
