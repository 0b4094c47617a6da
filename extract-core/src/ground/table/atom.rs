//! Cuts a line into what stands between its spaces and delimiters, and tells words from dates, numbers and codes.

use std::hash::{DefaultHasher, Hash as _, Hasher as _};

use crate::ground::tokens::{self, Gap, Token};
use crate::ground::units::{is_currency, may_follow};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Word,
    Date,
    /// Digits alone.
    Integer,
    /// Digits with a decimal mark or in groups.
    Amount,
    /// Anything else with a digit in it.
    Code,
}

pub(super) struct Atom {
    pub(super) kind: Kind,
    /// Its first and last tokens.
    pub(super) first: u32,
    pub(super) last: u32,
    /// The number of its cell along the line.
    pub(super) cell: usize,
    /// Where it begins and ends along the line.
    pub(super) extent: (f64, f64),
    /// A hash of its letters and digits.
    pub(super) text: u64,
    /// A hash of how many letters and digits it has where, which `AB-123` and `XY-789` share.
    pub(super) form: u64,
    /// How many digits it has.
    pub(super) digits: usize,
    /// Its value, if it is a number. That is exact enough to recognize a sum.
    pub(super) number: Option<f64>,
    /// It is a word that may merely go with an amount, such as `EUR` or `CR`.
    pub(super) is_unit: bool,
    /// It ends in a colon.
    pub(super) is_label: bool,
}

impl Atom {
    pub(super) fn is_figure(&self) -> bool {
        self.kind != Kind::Word
    }
}

/// `date_ends` has the last token of the date that each token begins, or zero.
pub(super) fn cut(line: &[Token<'_>], date_ends: &[u32]) -> Vec<Atom> {
    let is_csv = line.iter().any(|token| is_csv_comma(*token));
    let has_cells = is_csv || line.iter().skip(1).any(|token| token.gap() >= Gap::Column || token.is(&["|"]));
    let (mut atoms, mut start, mut cell) = (Vec::new(), 0, 0);
    let (mut date_end, mut is_quoted, mut previous) = (None, false, None::<Token<'_>>);
    for (at, &token) in line.iter().enumerate() {
        is_quoted ^= is_csv && token.is(&["\""]);
        let is_in_date = date_end.is_some_and(|end| token.index <= end) && token.gap() < Gap::Column;
        let is_delimiter = !is_quoted && !is_in_date && (is_csv && token.is(&[","]) || delimits(token));
        let begins_cell = previous.is_some_and(|it| it.index + 1 != token.index || token.gap() >= Gap::Column);
        let chunk = line.get(start..at).unwrap_or_default();
        let is_joined = token.gap() <= Gap::Thin || is_in_date || has_cells && continues_number(chunk, token);
        if is_delimiter || begins_cell || !is_joined {
            atoms.extend(read(chunk, cell, date_end.take().is_some()));
            start = at + usize::from(is_delimiter);
            // An empty cell is not counted, since a text that parts its cells by spaces shows none.
            cell += usize::from((is_delimiter || begins_cell) && atoms.last().is_some_and(|it: &Atom| it.cell == cell));
        }
        date_end = date_end.max(date_ends.get(token.index as usize).copied().filter(|end| *end > 0));
        previous = Some(token);
    }
    atoms.extend(read(line.get(start..).unwrap_or_default(), cell, date_end.is_some()));
    atoms
}

/// A comma that neither prose nor a number would have.
fn is_csv_comma(token: Token<'_>) -> bool {
    let sides = token.before(Gap::None).zip(token.after(Gap::None)).filter(|_| token.is(&[","]));
    sides.is_some_and(|(before, after)| !before.is_digits() || !after.is_digits() && !after.is(&["-"]))
}

/// A bar, a semicolon that no space follows, or one of the dots that lead the eye to an amount.
fn delimits(token: Token<'_>) -> bool {
    let is_dot = |next: Option<Token<'_>>| next.is_some_and(|next| next.is(&["."]));
    token.is(&["|", "│", "║"])
        || token.is(&[";"]) && token.after(Gap::None).is_some()
        || token.is(&["."]) && (is_dot(token.after(Gap::None)) || is_dot(token.before(Gap::None)))
}

/// Whether `next` is the `234` of `1 234,50`.
fn continues_number(chunk: &[Token<'_>], next: Token<'_>) -> bool {
    let is_group = |token: &Token<'_>| token.is_digits() && token.text().len() <= 3;
    next.is_digits()
        && next.text().len() == 3
        && chunk.len() < 8
        && chunk.last().is_some_and(is_group)
        && chunk.iter().all(|token| is_group(token) || token.is(&["-", "+", "("]) || is_currency(*token))
}

/// Marks alone are no atom.
fn read(chunk: &[Token<'_>], cell: usize, has_date: bool) -> Option<Atom> {
    let is_solid = |token: &Token<'_>| token.kind() != tokens::Kind::Mark;
    let solid = chunk.get(chunk.iter().position(is_solid)?..=chunk.iter().rposition(is_solid)?)?;
    let (mut text, mut form) = (DefaultHasher::new(), DefaultHasher::new());
    for token in solid {
        token.text().hash(&mut text);
        if is_solid(token) {
            (token.is_digits(), token.text().len()).hash(&mut form)
        } else {
            token.text().hash(&mut form)
        }
    }
    let digits = chunk.iter().filter(|token| token.is_digits()).map(|token| token.text().len()).sum();
    let number = number(chunk).filter(|_| !has_date);
    let kind = match number {
        _ if digits == 0 => Kind::Word,
        _ if has_date => Kind::Date,
        Some((_, kind)) => kind,
        None => Kind::Code,
    };
    Some(Atom {
        kind,
        first: chunk.first()?.index,
        last: chunk.last()?.index,
        cell,
        extent: (0.0, 0.0),
        text: text.finish(),
        form: form.finish(),
        digits,
        number: number.map(|(value, _)| value),
        is_unit: matches!(solid, [word] if is_currency(*word) || word.is(&["cr", "dr", "od", "s", "h"])),
        is_label: chunk.last()?.is(&[":"]),
    })
}

fn number(chunk: &[Token<'_>]) -> Option<(f64, Kind)> {
    let (first, last) = (chunk.iter().position(|it| it.is_digits())?, chunk.iter().rposition(|it| it.is_digits())?);
    let (before, core, after) = (chunk.get(..first)?, chunk.get(first..=last)?, chunk.get(last + 1..)?);
    let is_mark = |token: &Token<'_>| token.kind() == tokens::Kind::Mark;
    let spells_number = before.iter().all(|token| is_mark(token) || is_currency(*token))
        && core.iter().all(|token| token.is_digits() || token.is(&[".", ",", "'"]))
        && after.iter().all(|token| is_mark(token) || may_follow(*token) || token.is(&["cr", "dr"]));
    let digits = core.iter().filter(|token| token.is_digits()).flat_map(|token| token.text().bytes());
    let whole = digits.fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
    // Three digits are taken for a group. If they are decimals, their whole column is too large alike.
    let places = match core {
        [.., mark, decimals] if mark.is(&[".", ","]) && decimals.text().len() != 3 => decimals.text().len().min(30),
        _ => 0,
    };
    let sign = if before.iter().chain(after).any(|token| token.is(&["-", "("])) { -1.0 } else { 1.0 };
    let kind = if core.len() == 1 { Kind::Integer } else { Kind::Amount };
    spells_number.then(|| (sign * whole / 10_f64.powi(places as i32), kind))
}
