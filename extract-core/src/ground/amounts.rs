//! Finds the numbers that a source prints, under each decimal mark and grouping.

use smallvec::SmallVec;

use super::DecimalMark;
use super::cents::{self, BareMark, Holds, MinorUnit};
use super::printings::{Key, Printings};
use super::sign::{self, Reading, Signs};
use super::tokens::{Gap, Kind, Token, Tokens};
use super::units;
use crate::number::Number;

/// What may stand between the digits of one number.
pub(super) const SEPARATORS: [&str; 4] = [".", ",", "'", "·"];

/// More groups of digits than any amount has.
const MAX_GROUPS: usize = 12;

/// The separator before digits that are cents under either convention, as in `35€99`.
const CENTS: u8 = b'$';

/// Digits, and what stands before them: a separator's first byte, a space, [`CENTS`], or zero at the start.
#[derive(Clone, Copy)]
struct Group<'a> {
    separator: u8,
    digits: Token<'a>,
}

/// Adds every amount to `printings`. Tokens that are `taken` belong to a date or a time.
pub(super) fn scan(
    text: &str,
    tokens: &Tokens,
    taken: &[bool],
    stated: Option<DecimalMark>,
    printings: &mut Printings,
) {
    let signs = Signs::new(text, tokens);
    let mut scan = Scan { text, signs, stated, printings, twofold: Vec::new(), point: false, comma: false };
    let free = |token: &Token<'_>| token.is_digits() && taken.get(token.index as usize) != Some(&true);
    let (mut groups, mut reached) = (Vec::new(), 0);
    for first in tokens.iter().filter(free) {
        if first.index < reached {
            continue;
        }
        groups.clear();
        let mut next = Some(Group { separator: 0, digits: first });
        while let Some(group) = next {
            groups.push(group);
            reached = group.digits.index + 1;
            next = following(&groups).filter(|group| free(&group.digits));
        }
        scan.run(&groups);
    }
    let settled = stated.or(match (scan.point, scan.comma) {
        (true, false) => Some(DecimalMark::Point),
        (false, true) => Some(DecimalMark::Comma),
        _ => None,
    });
    for (mark, number, first, last, open) in std::mem::take(&mut scan.twofold) {
        if settled.is_none_or(|settled| settled == mark) {
            scan.signed(number, first, last, open || settled.is_none());
        }
    }
}

/// The group that continues a number.
fn following<'a>(groups: &[Group<'a>]) -> Option<Group<'a>> {
    let last = groups.last()?;
    if let Some(digits) = last.digits.digits_after(&SEPARATORS) {
        let separator = digits.previous()?.text().bytes().next().filter(u8::is_ascii).unwrap_or(b'.');
        return Some(Group { separator, digits });
    }
    if let Some(digits) = cents::after_currency(groups.first()?.digits, last.digits) {
        return is_whole(groups).then_some(Group { separator: CENTS, digits });
    }
    let digits = last.digits.after(Gap::Space).filter(|next| next.is_digits())?;
    let (before, after) = (last.digits.text().len(), digits.text().len());
    // A thin space also parts the pairs of Indian grouping.
    let fits = after == 3 || after == 2 && before <= 2 && digits.gap() == Gap::Thin && thin_group_follows(digits);
    (matches!(last.separator, 0 | b' ') && before <= 3 && fits).then_some(Group { separator: b' ', digits })
}

/// Whether `groups` spell a number without decimals.
fn is_whole(groups: &[Group<'_>]) -> bool {
    groups.len() < MAX_GROUPS && well_grouped(groups, CENTS, true)
}

fn thin_group_follows(digits: Token<'_>) -> bool {
    digits.after(Gap::Thin).is_some_and(Token::is_digits)
}

struct Scan<'a, 'p> {
    text: &'a str,
    signs: Signs<'a>,
    stated: Option<DecimalMark>,
    printings: &'p mut Printings,
    /// Readings that hold under one decimal mark, of spellings that have another reading under the other.
    twofold: Vec<(DecimalMark, Number, Token<'a>, Token<'a>, bool)>,
    /// An amount with one reading has a decimal point.
    point: bool,
    comma: bool,
}

impl<'a> Scan<'a, '_> {
    /// Reads digits that separators and spaces join.
    fn run(&mut self, groups: &[Group<'a>]) {
        let (Some(first), Some(last)) = (groups.first(), groups.last()) else { return };
        // In `Pen,1,270.54` the commas part the fields. A CSV file would put one amount of `1,270.54` in quotes.
        let comma = first.digits.before(Gap::None).filter(|before| before.is(&[","]));
        let has_comma = groups.iter().any(|group| group.separator == b',');
        let is_in_csv = has_comma && comma.is_some_and(|comma| comma.before(Gap::None).is_some());
        let whole = self.amount(groups, is_in_csv);
        self.cents_apart(groups);
        let spaced = |group: &Group<'_>| group.separator == b' ';
        if !groups.iter().any(spaced) {
            if !whole && has_comma || is_in_csv {
                self.list(groups);
            }
            return;
        }
        if !whole {
            return groups.chunk_by(|_, next| !spaced(next)).for_each(|part| _ = self.amount(part, false));
        }
        // `2 150.00` is one amount, or a quantity and a price; but not after a currency sign.
        if !spaced(last) && sign::currency_before(first.digits).is_some() {
            return;
        }
        let row = last.separator != b',' && last.digits.after(Gap::Column).is_some_and(Token::is_digits);
        let cuts = |at: &usize| {
            let parts = |group: &Group<'_>| group.digits.gap() == Gap::Space && !group.digits.text().starts_with('0');
            *at == 0 || groups.get(*at).is_none_or(parts)
        };
        for start in (0..groups.len()).filter(cuts) {
            for end in (start + 1..=groups.len()).filter(cuts).filter(|end| end - start < groups.len()) {
                self.amount(groups.get(start..end).unwrap_or_default(), !row);
            }
        }
    }

    /// Adds the other readings of `2$50`, which may be a quantity and a price, and those of `35 € 99` and `$35⁹⁹`.
    fn cents_apart(&mut self, groups: &[Group<'a>]) -> Option<()> {
        let (last, whole) = groups.split_last()?;
        if last.separator == CENTS && last.digits.previous()?.is(&["$"]) {
            self.amount(whole, true);
            self.amount(std::slice::from_ref(last), true);
        }
        let (digits, open) = cents::set_apart(groups.first()?.digits, last.digits).filter(|_| is_whole(groups))?;
        self.amount(&[groups, &[Group { separator: CENTS, digits }]].concat(), open).then_some(())
    }

    /// Reads what is no one number as values between commas, as in a CSV file.
    fn list(&mut self, groups: &[Group<'a>]) {
        groups.chunk_by(|_, next| next.separator != b',').for_each(|item| _ = self.amount(item, false));
    }

    /// Adds the readings of `groups` as one number, and says whether they spell one.
    fn amount(&mut self, groups: &[Group<'a>], open: bool) -> bool {
        let (Some(first), Some(last)) = (groups.first(), groups.last()) else { return false };
        let (first, last) = (first.digits, last.digits);
        let (point, comma) = (value(groups, b'.'), if groups.len() == 1 { None } else { value(groups, b',') });
        let Some(number) = point.or(comma) else { return false };
        if in_code(first, last, number.exponent < 0) {
            // The `50` of `50p` is no amount, but the whole is.
            if !first.before(Gap::None).is_some_and(|before| before.kind() == Kind::Word) {
                self.hundredths(number, first, last, open);
            }
            return true;
        }
        match (point, comma) {
            (Some(point), Some(comma)) if point != comma => {
                self.twofold.push((DecimalMark::Point, point, first, last, open));
                self.twofold.push((DecimalMark::Comma, comma, first, last, open));
            }
            _ if groups.len() == 1 => match cents::bare_mark(first, self.stated) {
                Some(bare) => self.after_bare_mark(number, first, &bare, open),
                None => self.signed(number, first, last, open),
            },
            _ => {
                // `v1.2` and `12.03.` are no amounts, so they settle nothing.
                let lettered =
                    first.before(Gap::None).is_some_and(|word| word.kind() == Kind::Word && !units::is_currency(word));
                let dated = point.is_some() && is_day_and_month(first, last);
                self.point |= comma.is_none() && !lettered && !dated;
                self.comma |= point.is_none() && !lettered;
                self.signed(number, first, last, open);
            }
        }
        true
    }

    /// Adds the readings of `,89`, whose `digits` are `number`.
    fn after_bare_mark(&mut self, number: Number, digits: Token<'a>, bare: &BareMark<'a>, open: bool) {
        let fraction = Number { exponent: -(digits.text().len() as i32), ..number };
        for (holds, number, first) in [(bare.fraction, fraction, bare.mark), (bare.whole, number, digits)] {
            match holds {
                Holds::Firmly => self.signed(number, first, digits, open),
                Holds::Possibly => self.signed(number, first, digits, true),
                Holds::Under(mark) => self.twofold.push((mark, number, first, digits, open)),
                Holds::Never => {}
            }
        }
        if let Some(whole) = bare.parted {
            self.amount(&[Group { separator: 0, digits: whole }, Group { separator: CENTS, digits }], true);
        }
    }

    /// Adds a number under each sign that it may have, and what it comes to if it counts cents.
    fn signed(&mut self, number: Number, first: Token<'a>, last: Token<'a>, open: bool) {
        let in_cents = self.hundredths(number, first, last, open) == Some(MinorUnit::Sign) && number.exponent == 0;
        self.add(number, first, last, open || in_cents);
    }

    /// Adds 0.99 for `99¢`.
    fn hundredths(&mut self, number: Number, first: Token<'a>, last: Token<'a>, open: bool) -> Option<MinorUnit> {
        let unit = cents::minor_unit(self.text, last)?;
        self.add(Number { exponent: number.exponent - 2, ..number }, first, last, open || unit == MinorUnit::Doubtful);
        Some(unit)
    }

    fn add(&mut self, number: Number, first: Token<'a>, last: Token<'a>, open: bool) {
        let sign = self.signs.read(first, last);
        let percent = last.after(Gap::Space).is_some_and(|next| next.is(&["%"]));
        for (negative, reading, span) in [(false, sign.positive, (first, last)), (true, sign.negative, sign.span)] {
            if reading == Reading::None {
                continue;
            }
            let number = Number { negative, ..number };
            self.printings.add(Key::number(number), span, open || reading == Reading::Open && number.digits != 0);
            if percent && number.digits != 0 {
                self.printings.add(Key::number(Number { exponent: number.exponent - 2, ..number }), span, true);
            }
        }
    }
}

fn is_day_and_month(first: Token<'_>, last: Token<'_>) -> bool {
    first.number(1..=2).is_some_and(|day| (1..=31).contains(&day))
        && last.number(1..=2).is_some_and(|month| (1..=12).contains(&month))
        && last.after(Gap::None).is_some_and(|next| next.is(&["."]))
}

/// Whether letters make the digits part of a code, such as `AB12` or `3DS`. Decimals show an amount: `9.00SR`.
fn in_code(first: Token<'_>, last: Token<'_>, decimals: bool) -> bool {
    let word = |token: &Token<'_>| token.kind() == Kind::Word;
    let alone = |word: Token<'_>, beyond: Option<Token<'_>>| word.is(&["x"]) || !beyond.is_some_and(Token::is_digits);
    let (before, after) = (first.before(Gap::None).filter(word), last.after(Gap::None).filter(word));
    !decimals
        && (before.is_some_and(|word| !units::may_precede(word) || !alone(word, word.before(Gap::None)))
            || after.is_some_and(|word| !units::may_follow(word) || !alone(word, word.after(Gap::None))))
}

/// The number that `groups` spell when `mark` is the decimal mark.
fn value(groups: &[Group<'_>], mark: u8) -> Option<Number> {
    let (whole, decimals) = match groups {
        [whole @ .., last] if [mark, CENTS].contains(&last.separator) && !whole.is_empty() => {
            (whole, last.digits.text().len())
        }
        _ => (groups, 0),
    };
    if groups.len() > MAX_GROUPS || !well_grouped(whole, mark, decimals > 0) {
        return None;
    }
    let mut digits = groups.iter().flat_map(|group| group.digits.text().bytes());
    let digits = digits.try_fold(0_u128, |sum, digit| sum.checked_mul(10)?.checked_add(u128::from(digit - b'0')))?;
    Some(Number::new(false, digits, -i32::try_from(decimals).ok()?))
}

/// In threes; in the Indian way; or in fours, where that cannot be a number with four decimals.
fn well_grouped(groups: &[Group<'_>], mark: u8, has_decimals: bool) -> bool {
    let [first, rest @ ..] = groups else { return false };
    let Some(separator) = rest.first().map(|group| group.separator) else { return true };
    if separator == mark
        || rest.iter().any(|group| group.separator != separator)
        || first.digits.text().starts_with('0')
    {
        return false;
    }
    let lengths: SmallVec<[usize; MAX_GROUPS]> = rest.iter().map(|group| group.digits.text().len()).collect();
    let all = |lengths: &[usize], length: usize| lengths.iter().all(|each| *each == length);
    match (first.digits.text().len(), lengths.as_slice()) {
        (..=3, lengths) if all(lengths, 3) => true,
        (..=2, [pairs @ .., 3]) if all(pairs, 2) => true,
        (..=4, lengths) => separator == b',' && all(lengths, 4) && (has_decimals || lengths.len() > 1),
        _ => false,
    }
}
