//! Dates, times and durations as RFC 3339 spells them, and the same without an offset. jiff's own parsers take many
//! more spellings than a schema does.

use jiff::civil::{Date, DateTime, Time};

const MINUTES_A_DAY: i32 = 24 * 60;

#[inline]
fn two(tens: u8, ones: u8) -> Option<i8> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| ((tens - b'0') * 10 + (ones - b'0')) as i8)
}

/// `2026-04`.
#[inline]
pub(crate) fn year_month(text: &[u8]) -> Option<(i16, i8)> {
    let &[a, b, c, d, b'-', e, f] = text else { return None };
    Some((i16::from(two(a, b)?) * 100 + i16::from(two(c, d)?), two(e, f).filter(|month| (1..=12).contains(month))?))
}

/// `2026-04-13`.
#[inline]
pub(crate) fn date(text: &str) -> Option<Date> {
    let [head @ .., b'-', tens, ones] = text.as_bytes() else { return None };
    let (year, month) = year_month(head)?;
    Date::new(year, month, two(*tens, *ones)?).ok()
}

/// `09:30`.
fn hour_minute(text: &[u8]) -> Option<(i8, i8)> {
    let &[a, b, b':', c, d] = text else { return None };
    Some((two(a, b)?, two(c, d)?)).filter(|&(hour, minute)| hour < 24 && minute < 60)
}

/// `:05` or `:05.25`, as seconds and nanoseconds. Decimals past the ninth are dropped.
fn seconds(text: &[u8]) -> Option<(i8, i32)> {
    let (tens, ones, decimals) = match text {
        [b':', tens, ones] => (tens, ones, &[][..]),
        [b':', tens, ones, b'.', decimals @ ..] if !decimals.is_empty() => (tens, ones, decimals),
        _ => return None,
    };
    decimals.iter().all(u8::is_ascii_digit).then_some(())?;
    let padded = decimals.iter().chain(&[b'0'; 9]).take(9);
    Some((two(*tens, *ones)?, padded.fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0'))))
}

/// `09:30`, `09:30:05` or the same with up to nine decimals.
pub(crate) fn local_time(text: &str) -> Option<Time> {
    let (head, tail) = text.as_bytes().split_at_checked(5).filter(|(_, tail)| tail.len() <= ":05.123456789".len())?;
    let (hour, minute) = hour_minute(head)?;
    let (second, nanosecond) = if tail.is_empty() { (0, 0) } else { seconds(tail)? };
    Time::new(hour, minute, second, nanosecond).ok()
}

/// A date, `T` and a [`local_time`].
pub(crate) fn local_date_time(text: &str) -> Option<DateTime> {
    let (day, rest) = text.split_at_checked(10)?;
    Some(date(day)?.to_datetime(local_time(rest.strip_prefix('T')?)?))
}

/// `09:30:05+02:00`, as the time and its offset in seconds. A leap second, which ends a day of UTC, is read as the
/// second before it.
pub(crate) fn time(text: &str) -> Option<(Time, i32)> {
    let minutes = |(hour, minute): (i8, i8)| i32::from(hour) * 60 + i32::from(minute);
    let (head, tail) = text.as_bytes().split_at_checked(5)?;
    let (tail, offset) = match tail {
        [tail @ .., b'Z' | b'z'] => (tail, 0),
        _ => match tail.split_last_chunk::<6>()? {
            (tail, [b'+', offset @ ..]) => (tail, minutes(hour_minute(offset)?)),
            (tail, [b'-', offset @ ..]) => (tail, -minutes(hour_minute(offset)?)),
            _ => return None,
        },
    };
    let ((hour, minute), (second, nanosecond)) = (hour_minute(head)?, seconds(tail)?);
    let leap = second == 60 && (minutes((hour, minute)) - offset).rem_euclid(MINUTES_A_DAY) == MINUTES_A_DAY - 1;
    Some((Time::new(hour, minute, if leap { 59 } else { second }, nanosecond).ok()?, offset * 60))
}

/// A date, `T` and a [`time`].
pub(crate) fn date_time(text: &str) -> Option<(DateTime, i32)> {
    let (day, rest) = text.split_at_checked(10)?;
    let (time, offset) = time(rest.strip_prefix(['T', 't'])?)?;
    Some((date(day)?.to_datetime(time), offset))
}

/// The grammar of the RFC's appendix A: whole numbers, no unit skipped between two others, and weeks alone.
pub(crate) fn is_duration(text: &str) -> bool {
    let Some(body) = text.strip_prefix('P') else { return false };
    match body.split_once('T') {
        Some((days, clock)) => (days.is_empty() || counts(days, "YMD")) && counts(clock, "HMS"),
        None => counts(body, "YMD") || counts(body, "W"),
    }
}

/// Whether `text` is one or more numbers whose units are neighbours in `units`.
fn counts(text: &str, units: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let Some(first) = text.trim_start_matches(is_digit).chars().next() else { return false };
    let mut expected = units.chars().skip_while(|&unit| unit != first);
    text.split_inclusive(|c| !is_digit(c))
        .all(|count| count.starts_with(is_digit) && expected.next().is_some_and(|unit| count.ends_with(unit)))
}
