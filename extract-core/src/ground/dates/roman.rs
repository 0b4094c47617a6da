//! Dates with a Roman month: `14.III.2025`, `14 III 2025`, `14-III-25`, `2025. III. 14.`.

use super::named::day;
use super::{Found, Year};
use crate::ground::tokens::{Gap, Token};

const MONTHS: [&str; 12] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"];

/// Reads the date around `numeral`, if that is a month's, in the source `text`.
pub(super) fn read(text: &str, numeral: Token<'_>, found: &mut Found<'_>) -> Option<()> {
    if !numeral.text().starts_with(['i', 'v', 'x']) {
        return None;
    }
    let (_, month) = MONTHS.iter().zip(1..).find(|(form, _)| **form == numeral.text())?;
    let (left, first) = digits_beside(numeral, Token::before)?;
    let (right, last) = digits_beside(numeral, Token::after)?;
    // One letter without marks is more often a word or a product: `2 x 2000`, `12V 2000`, `5 i 2025`.
    let bare_letter = numeral.text().len() == 1 && left.is_empty() && right.is_empty();
    let lower_case = text.get(numeral.range())?.starts_with(char::is_lowercase);
    if bare_letter && (lower_case || numeral.gap() == Gap::None || last.gap() == Gap::None) {
        return None;
    }
    let full = |digits| Year::full(digits).filter(|year| (1900..2100).contains(&year.likely));
    let short = Year::short(last).filter(|_| left == right && !right.is_empty());
    let continued = last.digits_after(&[".", ",", ":", "/"]).is_some_and(|next| next.digits_after(&[":"]).is_none());
    let (year, day) = match full(last).or(short.filter(|_| last.digits_after(&[":"]).is_none())).zip(day(first)) {
        Some(date) => Some(date).filter(|_| !continued)?,
        None => full(first).zip(day(last)).filter(|_| !bare_letter)?,
    };
    found.date(year, month, day, (first, last), bare_letter && month == 10);
    Some(())
}

/// The separator on one side of `numeral`, empty for none, and the digits beyond it.
fn digits_beside<'a>(
    numeral: Token<'a>,
    step: fn(Token<'a>, Gap) -> Option<Token<'a>>,
) -> Option<(&'a str, Token<'a>)> {
    let near = step(numeral, Gap::Space)?;
    let (separator, digits) =
        if near.is(&[".", "/", "-"]) { (near.text(), step(near, Gap::Space)?) } else { ("", near) };
    digits.is_digits().then_some((separator, digits))
}
