//! Chinese, Japanese and Korean dates: `2025年3月14日`, `二〇二五年三月十四日`, `令和7年3月14日`, `2025년 3월 14일`.

use super::{Found, Year};
use crate::ground::tokens::{Gap, Token};

// The Korean words are decomposed, as tokens are.
const YEAR: [&str; 2] = ["年", "\u{1102}\u{1167}\u{11ab}"];
const MONTH: [&str; 2] = ["月", "\u{110b}\u{116f}\u{11af}"];
const DAY: [&str; 4] = ["日", "号", "號", "\u{110b}\u{1175}\u{11af}"];

/// Each era's two characters and its letter, and the year before its first.
const ERAS: [([&str; 3], i16); 6] = [
    (["令", "和", "r"], 2018),
    (["平", "成", "h"], 1988),
    (["昭", "和", "s"], 1925),
    (["大", "正", ""], 1911),
    (["民", "国", ""], 1911),
    (["民", "國", ""], 1911),
];

/// Reads the date around `sign`, if that is the word for a year.
pub(super) fn read(sign: Token<'_>, found: &mut Found<'_>) -> Option<()> {
    if sign.text().is_ascii() || !sign.is(&YEAR) {
        return None;
    }
    let last_numeral = sign.previous()?;
    let numerals = std::iter::successors(Some(last_numeral), |token| token.previous());
    let first = numerals.take(4).take_while(|token| numeral(*token).is_some()).last().unwrap_or(last_numeral);
    let count = if first.is(&["元"]) { 1 } else { number(first)?.0 };
    let era = first.previous().and_then(|second| {
        let initial = second.previous()?;
        let (_, start) = ERAS.iter().find(|([a, b, _], _)| initial.is(&[a]) && second.is(&[b]))?;
        Some((Year::exactly(start + count), initial))
    });
    let (year, start) = era.or(lettered_era(first).zip(first.previous())).or(match count {
        1000.. => Some((Year::exactly(count), first)),
        ..100 => Some((Year::of_century(count), first)),
        _ => None,
    })?;
    let (month, month_sign) = number(sign.next()?).filter(|(_, sign)| sign.is(&MONTH))?;
    match day_after(month_sign) {
        Some((day, day_sign)) => {
            found.date(year, month, day, (start, day_sign), false);
            found.take(&[sign.next()?, month_sign.next()?]);
        }
        None => found.month(year, month, (start, month_sign), false),
    }
    Some(())
}

/// The day that follows the word for a month, and the word for a day.
fn day_after(month_sign: Token<'_>) -> Option<(i16, Token<'_>)> {
    // Korean writes particles onto the word.
    number(month_sign.next()?).filter(|(_, sign)| DAY.iter().any(|day| sign.text().starts_with(day)))
}

/// The month, the day and the last token of a `3月14日` that begins at `first`.
pub(super) fn month_and_day(first: Token<'_>) -> Option<(i16, i16, Token<'_>)> {
    let (month, sign) = number(first).filter(|(_, sign)| sign.is(&MONTH))?;
    let (day, last) = day_after(sign)?;
    Some((month, day, last))
}

/// The year of `R7`, given its digits.
pub(super) fn lettered_era(digits: Token<'_>) -> Option<Year> {
    let letter = digits.before(Gap::None)?;
    let (_, start) = ERAS.iter().find(|([_, _, initial], _)| letter.is(&[initial]))?;
    Some(Year::exactly(start + digits.number(1..=2)?))
}

/// The number that begins at `first`, and the token after it.
fn number(first: Token<'_>) -> Option<(i16, Token<'_>)> {
    if first.is_digits() {
        return first.number(1..=4).zip(first.next());
    }
    let (mut tens, mut units, mut token) = (0, 0, first);
    while let Some(value) = numeral(token).filter(|_| token.index - first.index < 4) {
        (tens, units) = if value >= 10 { (value * units.clamp(1, 9), 0) } else { (tens, units * 10 + value) };
        token = token.next()?;
    }
    (token.index > first.index).then_some((tens + units, token))
}

fn numeral(token: Token<'_>) -> Option<i16> {
    const DIGITS: [&str; 11] =
        ["〇零○", "一壹", "二贰貳", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖", "十拾"];
    DIGITS.iter().zip(0..).chain([(&"廿", 20)]).find(|(forms, _)| forms.contains(token.text())).map(|(_, value)| value)
}
