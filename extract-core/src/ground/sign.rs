//! Reads an amount's sign from what stands around its digits.

use std::cell::OnceCell;

use super::tokens::{Gap, Kind, Token, Tokens};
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

const FRANCS: [&str; 3] = ["chf", "sfr", "fr"];

/// Labels that say that an amount is taken off, so that its brackets are a minus and no aside.
const REDUCTIONS: [&str; 8] = ["discount", "discounts", "less", "credit", "refund", "rebate", "coupon", "loss"];

/// Reads the signs of one source's amounts.
pub(super) struct Signs<'a> {
    text: &'a str,
    tokens: &'a Tokens,
    /// Whether the source has francs, or a dash for no cents as in `9.-`. Such a source also has one for no francs.
    dashes_zeros: OnceCell<bool>,
}

impl<'a> Signs<'a> {
    pub(super) fn new(text: &'a str, tokens: &'a Tokens) -> Signs<'a> {
        Signs { text, tokens, dashes_zeros: OnceCell::new() }
    }

    /// The sign of the digits from `first` to `last`.
    pub(super) fn read(&self, first: Token<'a>, last: Token<'a>) -> Sign<'a> {
        let left = currency_before(first).unwrap_or(first);
        let right = last.after(Gap::Space).filter(|next| next.is(&["%"]) || is_currency(*next)).unwrap_or(last);
        let money = first.index != last.index || left.index != first.index || is_currency(right);
        let found = leading(self.text, left, right, money)
            .map(|(readings, dash)| (self.dash_for_zero(dash, first, right).unwrap_or(readings), (dash, last)))
            .or_else(|| trailing(last, right, money).map(|(readings, dash)| (readings, (first, dash))))
            .or_else(|| bracketed(left, right, money));
        let ((positive, negative), span) = found.unwrap_or(((Reading::Firm, Reading::None), (first, last)));
        Sign { positive, negative, span }
    }

    /// The readings of `Fr. -.89` and `-,89 €`, where the dash before the decimal `mark` may stand for a zero.
    fn dash_for_zero(&self, dash: Token<'_>, mark: Token<'_>, right: Token<'_>) -> Option<Readings> {
        let touching = mark.before(Gap::None)?.index == dash.index && dash.is(&["-"]);
        if !touching || !mark.is(&[".", ","]) || mark.next()?.text().len() != 2 || is_minus_sign(self.text, dash) {
            return None;
        }
        let comma = mark.is(&[","]);
        match currency_before(dash).or(Some(right).filter(|right| is_currency(*right))) {
            Some(currency) if comma || currency.is(&FRANCS) => Some(LIKELY_PLUS),
            Some(currency) => currency.is(&["€", "eur", "kr"]).then_some(LIKELY_MINUS),
            None if right.is(&["%"]) => None,
            None => (comma || *self.dashes_zeros.get_or_init(|| self.tokens.iter().any(dashes_zero))).then_some(EITHER),
        }
    }
}

fn dashes_zero(token: Token<'_>) -> bool {
    let mark = token.before(Gap::None).filter(|mark| token.is(&["-"]) && mark.is(&[".", ","]));
    mark.and_then(|mark| mark.before(Gap::None)).is_some_and(Token::is_digits)
        || token.is(&FRANCS) && (!token.is(&["fr"]) || token.after(Gap::None).is_some_and(|next| next.is(&["."])))
}

/// Whether it is printed as U+2212, which is nothing but a minus.
fn is_minus_sign(text: &str, dash: Token<'_>) -> bool {
    text.get(dash.range()) == Some("\u{2212}")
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
        _ if is_minus_sign(text, dash) => MINUS,
        _ if !money => LIKELY_PLUS,
        Some(before) if before.is(&[":", "=", "("]) || is_currency(before) => MINUS,
        None if dash.gap() == Gap::Column => MINUS,
        // `Discount - 5.00` and `Widget - 5.00` look alike.
        _ => EITHER,
    };
    Some((readings, dash))
}

fn trailing<'a>(last: Token<'a>, right: Token<'a>, money: bool) -> Option<(Readings, Token<'a>)> {
    let dash = right.after(Gap::Column)?;
    // `S` is the German `Soll` only after a decimal comma. After a point it is a till's tax code.
    let is_soll = dash.is(&["s"]) && last.before(Gap::None).is_some_and(|mark| mark.is(&[","]));
    if money && (is_soll || dash.is(&["cr", "dr", "od"])) {
        // A credit or a debit is negative in one party's books and positive in the other's.
        return Some(((Reading::Firm, Reading::Firm), dash));
    }
    if !dash.is(&["-"]) || dash.gap() == Gap::Column {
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

/// The number of spaces around the brackets and within them makes no difference.
fn bracketed<'a>(left: Token<'a>, right: Token<'a>, money: bool) -> Option<(Readings, (Token<'a>, Token<'a>))> {
    let open = left.before(Gap::Column).filter(|open| open.is(&["("]))?;
    let right = right.after(Gap::Column).filter(|next| next.is(&["%"]) || is_currency(*next)).unwrap_or(right);
    let close = right.after(Gap::Column).filter(|close| close.is(&[")"]))?;
    let (money, before) = (money || is_currency(right), open.before(Gap::Column));
    // A layout gives the label and the amount a line each.
    let label = open.back_over(&[":"]).previous();
    // `$(5.20)` and `$  (5.20)` are an accountant's, but the currency of `100 € (119 €)` is the first amount's.
    let aside = label.is_some_and(|label| {
        !label.is(&REDUCTIONS)
            && if is_currency(label) { ends_number(label) } else { label.kind() != Kind::Mark || label.is(&["%", "."]) }
    });
    let readings = if right.is(&["%"]) {
        LIKELY_PLUS
    } else if !money && currency_before(open).is_none() {
        // A count or an area code, unless accounts are printed without decimals.
        if open.gap() != Gap::None && before.is_some_and(Token::is_digits) {
            LIKELY_MINUS
        } else {
            (Reading::Firm, Reading::Firm)
        }
    } else if aside && (is_currency(right) || !left.is_digits() && !left.is(&[".", ","])) {
        // `ten dollars ($10.00)`, `Tax (35,13 €)`.
        LIKELY_MINUS
    } else {
        MINUS
    };
    Some((readings, (open, close)))
}
