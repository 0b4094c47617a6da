//! A cell's value as its number format displays it.
//!
//! A workbook does not say which marks its reader's system uses, so the decimal mark is a point and groups are parted by
//! commas.

use rust_decimal::{Decimal, RoundingStrategy};

use super::date_format::{self, Epoch};

#[derive(Clone, PartialEq)]
pub(super) enum Token {
    Literal(String),
    /// `0`, `#` or `?`.
    Digit(char),
    Point,
    Comma,
    Percent,
    /// `E+` or `E-`.
    Exponent,
    General,
    /// `@`, the cell's text.
    Text,
    /// A run of one of the letters of dates and times, and its length.
    Date(char, usize),
    /// A whole count of hours, minutes or seconds, as `[h]` gives.
    Elapsed(char),
    /// `AM/PM`.
    HalfDay,
}

/// The format for one range of values.
#[derive(Default)]
struct Section {
    tokens: Vec<Token>,
    /// A comparison and its right side, as in `[>=100]`.
    condition: Option<(String, f64)>,
}

/// The formats that a workbook names by number alone. Dates whose order depends on the reader's system are written as in
/// ISO 8601, which cannot be misread.
pub(super) fn built_in(id: u32) -> &'static str {
    match id {
        1 => "0",
        2 => "0.00",
        3 => "#,##0",
        4 => "#,##0.00",
        5 | 6 | 37 | 38 | 41 | 42 => "#,##0;(#,##0)",
        7 | 8 | 39 | 40 | 43 | 44 => "#,##0.00;(#,##0.00)",
        9 => "0%",
        10 => "0.00%",
        11 | 48 => "0.00E+00",
        14 | 27..=31 | 36 | 50..=58 | 71..=74 | 81 => "yyyy-mm-dd",
        15 => "d-mmm-yy",
        16 => "d-mmm",
        17 => "mmm-yy",
        18 => "h:mm AM/PM",
        19 => "h:mm:ss AM/PM",
        20 | 32 | 34 => "h:mm",
        21 | 33 | 35 => "h:mm:ss",
        22 => "yyyy-mm-dd h:mm",
        45 => "mm:ss",
        46 => "[h]:mm:ss",
        47 => "mm:ss.0",
        _ => "General",
    }
}

pub(super) fn text(text: &str, format: &str) -> String {
    let sections = sections(format);
    let section = sections.get(3).or(sections.last().filter(|section| section.tokens.contains(&Token::Text)));
    let Some(section) = section else { return text.to_owned() };
    section.tokens.iter().map(|token| if *token == Token::Text { text } else { literal(token) }).collect()
}

pub(super) fn number(value: f64, format: &str, epoch: Epoch) -> String {
    let mut sections = sections(format);
    sections.truncate(3);
    sections.retain(|section| !section.tokens.contains(&Token::Text));
    let is_conditional = sections.iter().any(|section| section.condition.is_some());
    let position = match sections.len() {
        _ if is_conditional => sections.iter().position(|section| section.admits(value)).unwrap_or(0),
        2.. if value < 0.0 => 1,
        3.. if value == 0.0 => 2,
        _ => 0,
    };
    let Some(Section { tokens, condition }) = sections.get(position) else { return general(value) };
    if tokens.iter().any(|token| matches!(token, Token::Date(..) | Token::Elapsed(_))) {
        return date_format::display(value, tokens, epoch).unwrap_or_else(|| general(value));
    }
    let Some(shown) = magnitude(value.abs(), tokens) else { return general(value) };
    // A section for negative values spells its own sign. If it does so by colour alone, the sign is put back.
    let is_for_negatives = if is_conditional { condition.is_some() && value < 0.0 } else { position == 1 };
    let has_sign = is_for_negatives
        && shown.contains(|c: char| "-−(▲△".contains(c) || c.is_alphabetic() && !is_shared(c, &sections));
    let needs_sign = value < 0.0 && !has_sign && shown.contains(|c| matches!(c, '1'..='9'));
    format!("{}{}", if needs_sign { "-" } else { "" }, shown.trim())
}

/// Whether the section for positive values has this letter too, as it has those of a currency but not those of `CR`.
fn is_shared(letter: char, sections: &[Section]) -> bool {
    sections.first().is_some_and(|first| first.tokens.iter().any(|token| literal(token).contains(letter)))
}

impl Section {
    fn admits(&self, value: f64) -> bool {
        self.condition.as_ref().is_none_or(|(comparison, bound)| {
            let sign = if value < *bound {
                '<'
            } else if value > *bound {
                '>'
            } else {
                '='
            };
            comparison.contains(sign)
        })
    }

    /// Takes what stands in square brackets: a currency, a count of time, a condition, or a colour, which is dropped.
    fn bracket(&mut self, inside: &str) {
        let bound = inside.trim_start_matches(['<', '>', '=']);
        if let Some(currency) = inside.strip_prefix('$') {
            self.tokens.push(Token::Literal(currency.split('-').next().unwrap_or_default().to_owned()));
        } else if bound.len() < inside.len() {
            self.condition = bound.trim().parse().ok().map(|number| (inside.replace(bound, ""), number));
        } else if let Some(unit) = "hms".chars().find(|unit| inside.chars().all(|c| c.eq_ignore_ascii_case(unit))) {
            self.tokens.push(Token::Elapsed(unit));
        }
    }
}

fn sections(format: &str) -> Vec<Section> {
    let (mut sections, mut section, mut rest) = (Vec::new(), Section::default(), format);
    let words =
        [("general", Token::General), ("am/pm", Token::HalfDay), ("e+", Token::Exponent), ("e-", Token::Exponent)];
    while let Some(first) = rest.chars().next() {
        let begins_with = |word: &str| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        if let Some((word, token)) = words.iter().find(|(word, _)| begins_with(word)) {
            section.tokens.push(token.clone());
            rest = rest.split_at(word.len()).1;
            continue;
        }
        rest = rest.split_at(first.len_utf8()).1;
        let taken;
        (taken, rest) = match first {
            '"' => rest.split_once('"').unwrap_or((rest, "")),
            '[' => rest.split_once(']').unwrap_or((rest, "")),
            '\\' | '_' | '*' => rest.split_at(rest.chars().next().map_or(0, char::len_utf8)),
            _ if "ymdhsYMDHS".contains(first) => {
                rest.split_at(rest.find(|c: char| !c.eq_ignore_ascii_case(&first)).unwrap_or(rest.len()))
            }
            _ => ("", rest),
        };
        match first.to_ascii_lowercase() {
            ';' => sections.push(std::mem::take(&mut section)),
            '[' => section.bracket(taken),
            '"' | '\\' => section.tokens.push(Token::Literal(taken.to_owned())),
            '_' | '*' => section.tokens.push(Token::Literal(String::from(" "))),
            '0' | '#' | '?' => section.tokens.push(Token::Digit(first)),
            '.' => section.tokens.push(Token::Point),
            ',' => section.tokens.push(Token::Comma),
            '%' => section.tokens.push(Token::Percent),
            '@' => section.tokens.push(Token::Text),
            letter @ ('y' | 'm' | 'd' | 'h' | 's') => section.tokens.push(Token::Date(letter, taken.len() + 1)),
            _ => section.tokens.push(Token::Literal(first.to_string())),
        }
    }
    sections.push(section);
    sections
}

/// What a token shows where it has no other meaning.
pub(super) fn literal(token: &Token) -> &str {
    match token {
        Token::Literal(text) => text,
        Token::Point => ".",
        Token::Comma => ",",
        Token::Percent => "%",
        _ => "",
    }
}

/// The value to the 15 digits that a spreadsheet keeps, as far as they lie within a decimal's 28 places. What a
/// subtraction leaves in place of zero, such as 5.55e-17, has digits beyond those.
fn decimal(value: f64) -> Option<Decimal> {
    let exact = match value.abs() < 1e-14 {
        true => Decimal::from_str_exact(&format!("{value:.28}")),
        false => Decimal::from_scientific(&format!("{value:.14e}")),
    };
    exact.ok().map(|exact| exact.normalize())
}

fn general(value: f64) -> String {
    // Excel shows ten digits of a fraction, which also hides the error of binary arithmetic.
    let rounded = |exact: Decimal| exact.round_dp(if exact.abs() < Decimal::ONE { 10 } else { 9 }).normalize();
    decimal(value).map_or_else(|| value.to_string(), |exact| rounded(exact).to_string())
}

/// `None` for a fraction or an exponent, and for a value that no decimal holds. Those are shown as plain numbers.
fn magnitude(value: f64, tokens: &[Token]) -> Option<String> {
    let is_digit = |token: &Token| matches!(token, Token::Digit(_));
    let is_fraction = |pair: &[Token]| matches!(pair, [Token::Digit('?' | '#'), slash] if literal(slash) == "/");
    if tokens.contains(&Token::Exponent) || tokens.windows(2).any(is_fraction) {
        return None;
    }
    let Some(last_digit) = tokens.iter().rposition(is_digit) else {
        let general = general(value);
        return Some(
            tokens.iter().map(|token| if *token == Token::General { &general } else { literal(token) }).collect(),
        );
    };
    let (body, suffix) = tokens.split_at(last_digit + 1);
    let thousands = suffix.iter().take_while(|token| **token == Token::Comma).count();
    let percents = tokens.iter().filter(|token| **token == Token::Percent).count();
    let value = value * 100_f64.powi(percents as i32) / 1000_f64.powi(thousands as i32);
    let (whole, fraction) = body.split_at(body.iter().position(|token| *token == Token::Point).unwrap_or(body.len()));
    let places = fraction.iter().filter(|token| is_digit(token)).count() as u32;
    let digits = decimal(value)?.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero).normalize();
    let digits = digits.to_string();
    let (whole_digits, fraction_digits) = digits.split_once('.').unwrap_or((&digits, ""));

    let mut shown = whole_part(whole, whole_digits.trim_start_matches('0'));
    let (mut fraction_digits, mut decimals) = (fraction_digits.chars(), String::new());
    for token in fraction {
        match token {
            Token::Digit(place) => decimals.extend(fraction_digits.next().or((*place == '0').then_some('0'))),
            other => decimals.push_str(literal(other)),
        }
    }
    shown.push_str(if decimals == "." { "" } else { &decimals });
    shown.extend(suffix.iter().skip(thousands).map(literal));
    Some(shown)
}

/// Fills the places from the right. The first place takes all the digits that are left.
fn whole_part(tokens: &[Token], digits: &str) -> String {
    let first = tokens.iter().position(|token| matches!(token, Token::Digit(_)));
    let (prefix, places) = tokens.split_at(first.unwrap_or(tokens.len()));
    let is_grouped = places.contains(&Token::Comma);
    let (mut digits, mut backwards, mut count) = (digits.chars().rev(), Vec::new(), 0);
    let mut push = |backwards: &mut Vec<char>, digit: char| {
        backwards.extend((is_grouped && count > 0 && count % 3 == 0).then_some(','));
        backwards.push(digit);
        count += 1;
    };
    for token in places.iter().rev() {
        match token {
            Token::Digit(place) => {
                if let Some(digit) = digits.next().or((*place == '0').then_some('0')) {
                    push(&mut backwards, digit);
                }
            }
            Token::Comma => {}
            // In `##\,##\,##0`, a comma with no digit before it would read as a decimal mark.
            Token::Literal(mark) if [",", "."].contains(&mark.as_str()) && digits.clone().next().is_none() => {}
            other => backwards.extend(literal(other).chars().rev()),
        }
    }
    digits.for_each(|digit| push(&mut backwards, digit));
    prefix.iter().flat_map(|token| literal(token).chars()).chain(backwards.into_iter().rev()).collect()
}
