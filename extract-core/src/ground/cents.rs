//! The ways of printing cents other than after a whole number and its decimal mark: `,89`, `35€99` and `99¢`.

use super::DecimalMark;
use super::amounts::SEPARATORS;
use super::tokens::{Gap, Kind, Token};
use super::units::is_currency;

/// When a reading counts.
#[derive(Clone, Copy)]
pub(super) enum Holds {
    Firmly,
    Possibly,
    /// In a source that has this decimal mark.
    Under(DecimalMark),
    Never,
}

/// A point or a comma that has digits after it and none before it.
pub(super) struct BareMark<'a> {
    pub(super) mark: Token<'a>,
    /// Whether the digits are decimals.
    pub(super) fraction: Holds,
    /// Whether they are a whole number.
    pub(super) whole: Holds,
    /// The `1` of `1 ,89`, which is a quantity, or else OCR has parted it from its decimals.
    pub(super) parted: Option<Token<'a>>,
}

/// The mark of `.50` or `,89`, but not that of `No.50`, of `Leeds,12` or of a row of dots.
pub(super) fn bare_mark(digits: Token<'_>, stated: Option<DecimalMark>) -> Option<BareMark<'_>> {
    let mark = digits.before(Gap::None).filter(|mark| mark.is(&[".", ","]))?;
    let (length, comma) = (digits.text().len(), mark.is(&[","]));
    // A comma also comes before a postcode, and between the fields of a CSV file.
    let ends_field = |next: Token<'_>| next.is(&[","]) && next.next().is_none_or(|then| then.gap() != Gap::Space);
    if comma && (length > 3 || digits.after(Gap::None).is_some_and(ends_field)) {
        return None;
    }
    let parted = mark.before(Gap::Space).filter(|before| length == 2 && is_small_count(*before));
    let opens = |before: Token<'_>| before.is(&["-", "(", "[", "|", "@", "+", "="]) || is_currency(before);
    let (fraction, whole) = match mark.before(Gap::None) {
        // The point of `Rs.50` ends the abbreviation, or else begins the cents.
        Some(word) if word.kind() != Kind::Mark => {
            (length == 2 && is_currency(word)).then_some((Holds::Possibly, Holds::Firmly))?
        }
        Some(before) if before.is(&[":", "*"]) && length == 2 => (Holds::Firmly, Holds::Possibly),
        Some(before) if !opens(before) => return None,
        _ if !comma => (Holds::Firmly, Holds::Never),
        _ if length != 2 => (Holds::Under(DecimalMark::Comma), Holds::Under(DecimalMark::Point)),
        _ if parted.is_some() => (Holds::Firmly, Holds::Under(DecimalMark::Point)),
        None if stated == Some(DecimalMark::Point) => (Holds::Firmly, Holds::Possibly),
        _ => (Holds::Firmly, Holds::Never),
    };
    Some(BareMark { mark, fraction, whole, parted })
}

/// A number from 1 to 999 that ends no longer number, date or code.
fn is_small_count(digits: Token<'_>) -> bool {
    digits.number(1..=3).is_some_and(|count| count > 0)
        && digits.digits_before(&[".", ",", "'", "/", ":", "-"]).is_none()
        && digits.before(Gap::None).is_none_or(|before| before.kind() == Kind::Mark || is_currency(before))
}

/// The `99` of `35€99`, where a currency stands for the decimal mark after the digits from `first` to `last`.
pub(super) fn after_currency<'a>(first: Token<'a>, last: Token<'a>) -> Option<Token<'a>> {
    let currency = last.after(Gap::None).filter(|currency| parts_cents(*currency))?;
    // `€35€99` is two amounts.
    let repeated = first.before(Gap::None).is_some_and(is_currency);
    currency.after(Gap::None).filter(|cents| !repeated && cents.is_digits() && ends_amount(*cents))
}

/// Cents that stand apart from the digits `last`, and whether they may be another number:
/// `35€⁹⁹`, `$35⁹⁹`, `35 € 99`.
pub(super) fn set_apart<'a>(first: Token<'a>, last: Token<'a>) -> Option<(Token<'a>, bool)> {
    let next = last.after(Gap::Space)?;
    // Raised digits are tokens of the kind `Word`.
    let raised =
        |cents: Token<'_>| cents.kind() == Kind::Word && cents.text().bytes().all(|byte| byte.is_ascii_digit());
    if next.gap() == Gap::None && raised(next) {
        let priced =
            first.before(Gap::Space).is_some_and(is_currency) || next.after(Gap::Space).is_some_and(is_currency);
        return (priced && next.text().len() == 2).then_some((next, false));
    }
    let cents = next.after(Gap::Space).filter(|cents| parts_cents(next) && ends_amount(*cents))?;
    let spaced = cents.is_digits() && cents.gap() != Gap::None && !cents.after(Gap::Space).is_some_and(is_currency);
    (spaced || raised(cents)).then_some((cents, spaced))
}

fn parts_cents(currency: Token<'_>) -> bool {
    match currency.kind() {
        Kind::Mark => is_currency(currency) && !currency.is(&["¢"]),
        _ => currency.is(&["eur", "euro", "euros", "chf", "fr", "kr", "zł"]),
    }
}

/// Whether it is two characters that begin no number or code of their own.
fn ends_amount(cents: Token<'_>) -> bool {
    let continues = |next: Token<'_>| next.kind() != Kind::Mark || next.is(&["%"]) || is_currency(next);
    cents.text().len() == 2
        && !cents.after(Gap::None).is_some_and(continues)
        && cents.digits_after(&SEPARATORS).or(cents.digits_after(&["/", ":", "-"])).is_none()
}

/// A hundredth of a currency, named after a number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MinorUnit {
    /// `99¢`, which is hardly ever the amount 99.
    Sign,
    /// `99 cents`.
    Name,
    /// `99 ct`, which is also a count.
    Doubtful,
}

/// The unit after the digits `last`, in the source `text`.
pub(super) fn minor_unit(text: &str, last: Token<'_>) -> Option<MinorUnit> {
    let unit = last.after(Gap::Space)?;
    let kind = match unit.text() {
        "¢" => MinorUnit::Sign,
        "cent" | "cents" | "centime" | "centimes" | "centavos" | "centesimi" | "ce\u{301}ntimos" | "pence"
        | "rappen" | "sen" | "paise" | "øre" | "o\u{308}re" | "groszy" => MinorUnit::Name,
        "c" | "p" if unit.gap() != Gap::None => return None,
        "c" | "p" if matches!(text.get(unit.range()), Some("c" | "p")) => MinorUnit::Name,
        "c" | "p" | "ct" | "cts" | "rp" => MinorUnit::Doubtful,
        _ => return None,
    };
    unit.after(Gap::None).is_none_or(|next| !next.is_digits()).then_some(kind)
}
