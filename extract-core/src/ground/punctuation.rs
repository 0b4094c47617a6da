//! Where a string and its printing may differ in punctuation: between words, and not within a number or a code.

use super::tokens::{Gap, Kind, Token};

/// Signs that mean something, such as `&`, `+`, `%` and `@`, are no punctuation.
pub(super) fn is_punctuation(token: Token<'_>) -> bool {
    token.kind() == Kind::Mark
        && match token.text().as_bytes() {
            [byte] => b".,;:!?'\"`-_/|()[]#*".contains(byte),
            _ => token.is(&["·", "•", "«", "»", "¡", "¿", "、", "。", "・", "「", "」", "،", "؛", "।"]),
        }
}

/// The punctuation and white space between two other tokens.
#[derive(Clone, Copy)]
pub(super) struct Joint<'a> {
    left: Token<'a>,
    pub(super) right: Token<'a>,
}

impl<'a> Joint<'a> {
    /// The joint after `left`, if it has no more than `most` marks.
    pub(super) fn after(left: Token<'a>, most: usize) -> Option<Joint<'a>> {
        let following = std::iter::successors(left.next(), |token| token.next());
        let right = following.take(most.saturating_add(1)).find(|token| !is_punctuation(*token))?;
        Some(Joint { left, right })
    }

    /// How many marks it has.
    pub(super) fn len(self) -> usize {
        (self.right.index - self.left.index - 1) as usize
    }

    pub(super) fn marks(self) -> impl Iterator<Item = Token<'a>> {
        std::iter::successors(self.left.next(), |token| token.next()).take(self.len())
    }

    /// Its widest white space.
    pub(super) fn gap(self) -> Gap {
        self.marks().map(Token::gap).fold(self.right.gap(), Gap::max)
    }

    /// Whether its marks belong to a number or a code, as in `12.50`, `7/4`, `INV-1001` and `at -5`.
    pub(super) fn binds(self) -> bool {
        let Joint { left, right } = self;
        let has = |texts: &[&str]| self.marks().any(|mark| mark.is(texts));
        let tight = self.gap() == Gap::None;
        // More digits after a comma are a postcode, or the next of a list.
        let short = |token: Token<'_>| token.text().len() <= 3;
        let ends_left = |texts: &[&str]| left.is_digits() && left.after(Gap::None).is_some_and(|mark| mark.is(texts));
        let opens_right =
            |texts: &[&str]| right.is_digits() && right.before(Gap::None).is_some_and(|mark| mark.is(texts));
        let begins_number = opens_right(&["-"]) || opens_right(&[".", ","]) && short(right);
        if begins_number && (!tight || left.kind() == Kind::Mark) || ends_left(&["'", "\""]) {
            return true;
        }
        match (left.is_digits(), right.is_digits()) {
            (true, true) if tight => !has(&[",", ";"]) || self.len() == 1 && has(&[","]) && short(right),
            (true, true) => has(&["/"]) || ends_left(&["-"]),
            (true, false) => tight && has(&["-", "/", "_"]) && short(right),
            (false, true) => tight && has(&["-", "/", "_"]) && short(left),
            (false, false) => false,
        }
    }
}

/// Widens a place from `printed` over the marks that the string has beyond `value`, which is its first or last other
/// token. `step` leads outwards. They may be missing, unless one of `binding` touches digits, as the sign of `-5` does.
pub(super) fn over_edge<'a>(
    value: Token<'_>,
    printed: Token<'a>,
    step: for<'t> fn(Token<'t>, Gap) -> Option<Token<'t>>,
    binding: &[&str],
) -> Option<Token<'a>> {
    let marks = std::iter::successors(step(value, Gap::Line), |mark| step(*mark, Gap::Line));
    let beside = std::iter::successors(step(printed, Gap::Line), |mark| step(*mark, Gap::Line));
    let edge = marks.zip(beside).take_while(|(mark, beside)| mark.text() == beside.text()).last();
    let needed = value.is_digits() && step(value, Gap::None).is_some_and(|mark| mark.is(binding));
    edge.map(|(_, edge)| edge).or(Some(printed).filter(|_| !needed))
}
