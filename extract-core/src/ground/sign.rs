//! Reads an amount's sign from what stands around its digits.

use super::tokens::{Gap, Kind, Token};
use super::units::is_currency;

/// How surely a spelling means a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Firm,
    Open,
    None,
}

/// Whether an amount reads as positive, and as negative.
pub(super) struct Sign<'a> {
    pub(super) positive: Reading,
    pub(super) negative: Reading,
    /// The tokens of the negative amount, its sign included.
    pub(super) span: (Token<'a>, Token<'a>),
}

type Readings = (Reading, Reading);
const MINUS: Readings = (Reading::None, Reading::Firm);
const EITHER: Readings = (Reading::Open, Reading::Open);
const LIKELY_PLUS: Readings = (Reading::Firm, Reading::Open);
const LIKELY_MINUS: Readings = (Reading::Open, Reading::Firm);

/// The sign of the digits from `first` to `last`, in the source `text`.
pub(super) fn read<'a>(text: &str, first: Token<'a>, last: Token<'a>) -> Sign<'a> {
    let left = currency_before(first).unwrap_or(first);
    let right = last.after(Gap::Space).filter(|next| next.is(&["%"]) || is_currency(*next)).unwrap_or(last);
    let money = first.index != last.index || left.index != first.index || is_currency(right);
    let found = leading(text, left, right, money)
        .map(|(readings, dash)| (readings, (dash, last)))
        .or_else(|| trailing(last, right, money).map(|(readings, dash)| (readings, (first, dash))))
        .or_else(|| bracketed(left, right, money));
    let ((positive, negative), span) = found.unwrap_or(((Reading::Firm, Reading::None), (first, last)));
    Sign { positive, negative, span }
}

/// The start of a currency such as `€`, `RM`, `Rs.` or `US$` before `first`.
pub(super) fn currency_before(first: Token<'_>) -> Option<Token<'_>> {
    let near = first.before(Gap::Column)?;
    let sign = if near.is(&["."]) { near.before(Gap::None)? } else { near };
    let country = |word: &Token<'_>| sign.is(&["$"]) && word.kind() == Kind::Word && word.text().len() <= 3;
    is_currency(sign).then(|| sign.before(Gap::None).filter(country).unwrap_or(sign))
}

/// Whether a number ends here, perhaps with its unit, so that a dash after it makes a range.
fn ends_number(token: Token<'_>) -> bool {
    let unit = || token.is(&["%"]) || token.kind() == Kind::Glyph || is_currency(token);
    token.is_digits() || token.before(Gap::Space).is_some_and(Token::is_digits) && unit()
}

fn leading<'a>(text: &str, left: Token<'a>, right: Token<'a>, money: bool) -> Option<(Readings, Token<'a>)> {
    let dash = left.before(Gap::Column).filter(|dash| dash.is(&["-", "▲", "△"]))?;
    if !dash.is(&["-"]) {
        return (left.gap() <= Gap::Space).then_some((MINUS, dash));
    }
    let touching = left.gap() <= Gap::Thin;
    let readings = match dash.before(Gap::Space) {
        // In `1 $-5.20` the currency is this amount's, and in `10 €-20 €` the first one's.
        Some(before) if touching && before.gap() != Gap::None && is_currency(before) && !is_currency(right) => MINUS,
        Some(before) if dash.gap() == Gap::None && (ends_number(before) || before.is(&["-", ")"])) => return None,
        Some(before) if dash.gap() == Gap::None && before.is(&[".", ","]) && !touching => return None,
        Some(before) if dash.gap() == Gap::None && before.kind() == Kind::Word && !is_currency(before) => {
            money.then_some(EITHER)?
        }
        _ if touching => MINUS,
        // A dash alone in a column is an empty cell.
        _ if left.gap() == Gap::Column && !money => return None,
        _ if left.gap() == Gap::Column => LIKELY_PLUS,
        Some(before) if ends_number(before) => money.then_some(LIKELY_PLUS)?,
        _ if text.get(dash.range()) == Some("\u{2212}") => MINUS,
        _ if !money => LIKELY_PLUS,
        Some(before) if before.is(&[":", "=", "("]) || is_currency(before) => MINUS,
        None if dash.gap() == Gap::Column => MINUS,
        // `Discount - 5.00` and `Widget - 5.00` look alike.
        _ => EITHER,
    };
    Some((readings, dash))
}

fn trailing<'a>(last: Token<'a>, right: Token<'a>, money: bool) -> Option<(Readings, Token<'a>)> {
    let dash = right.after(Gap::Space)?;
    // `S` is the German `Soll` only after a decimal comma. After a point it is a till's tax code.
    let is_soll = dash.is(&["s"]) && last.before(Gap::None).is_some_and(|mark| mark.is(&[","]));
    if money && (is_soll || dash.is(&["cr", "dr", "od"])) {
        // A credit or a debit is negative in one party's books and positive in the other's.
        return Some(((Reading::Firm, Reading::Firm), dash));
    }
    if !dash.is(&["-"]) {
        return None;
    }
    let readings = match dash.after(Gap::Space) {
        None if dash.gap() != Gap::None => money.then_some(LIKELY_PLUS)?,
        _ if dash.gap() != Gap::None => return None,
        Some(next) if next.gap() == Gap::None => {
            let closes = next.is(&[")", "|", ",", ";", "."]) || is_currency(next) && right.index == last.index;
            (closes && !next.after(Gap::Space).is_some_and(|then| then.is_digits() && is_currency(next)))
                .then_some(MINUS)?
        }
        Some(next) if !money && next.is_digits() => return None,
        // `3- and 5-day`.
        Some(next) if !money && !is_currency(next) => LIKELY_PLUS,
        // A range may be broken after its dash.
        None if !money && dash.next().is_some_and(|next| next.gap() == Gap::Line && next.is_digits()) => EITHER,
        _ => MINUS,
    };
    Some((readings, dash))
}

fn bracketed<'a>(left: Token<'a>, right: Token<'a>, money: bool) -> Option<(Readings, (Token<'a>, Token<'a>))> {
    let open = left.before(Gap::Column).filter(|open| open.is(&["("]))?;
    let close = right.after(Gap::Space).filter(|close| close.is(&[")"]))?;
    let in_prose = open.before(Gap::Space).is_some_and(|word| word.kind() != Kind::Mark && !is_currency(word));
    let readings = if right.is(&["%"]) {
        LIKELY_PLUS
    } else if !money && currency_before(open).is_none() {
        // A count or an area code, unless accounts are printed without decimals.
        if open.gap() == Gap::Column { LIKELY_MINUS } else { (Reading::Firm, Reading::Firm) }
    } else if in_prose && (!left.is_digits() || !right.is_digits()) {
        // `ten dollars ($10.00)`.
        LIKELY_MINUS
    } else {
        MINUS
    };
    Some((readings, (open, close)))
}
