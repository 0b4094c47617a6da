//! International labels of a host name: Punycode (RFC 3492), and the rules of IDNA 2008 (RFC 5891 and 5892) as far as
//! the Unicode tables that this crate already links can tell. The rule on mixing directions is not checked.

use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_normalization::{UnicodeNormalization, is_nfc};

const VIRAMA: u8 = 9;

/// Whether `punycode`, the letters, digits and hyphens after `xn--`, spells a label that may be registered.
pub(super) fn is_label(punycode: &str) -> bool {
    let Some(label) = decode(&punycode.to_ascii_lowercase()) else { return false };
    !matches!(label[..], [] | ['-', ..] | [.., '-'] | [_, _, '-', '-', ..])
        && !label.first().is_some_and(|&first| is_combining_mark(first))
        && is_nfc(&String::from_iter(&label))
        && (0..label.len()).all(|at| is_allowed(&label[..at], label[at], &label[at + 1..]))
}

fn decode(punycode: &str) -> Option<Vec<char>> {
    let (plain, deltas) = punycode.rsplit_once('-').filter(|(plain, _)| !plain.is_empty()).unwrap_or(("", punycode));
    let mut label: Vec<char> = plain.chars().collect();
    let mut digits = deltas.chars().map(|digit| digit.to_digit(36).map(|value| (value + 26) % 36)).peekable();
    let (mut point, mut at, mut bias, mut damping) = (0x80_u32, 0_u32, 72_u32, 700);
    while digits.peek().is_some() {
        let (mut delta, mut weight) = (0_u32, 1_u32);
        for level in (36_u32..).step_by(36) {
            let (digit, threshold) = (digits.next()??, level.saturating_sub(bias).clamp(1, 26));
            delta = delta.checked_add(digit.checked_mul(weight)?)?;
            if digit < threshold {
                break;
            }
            weight = weight.checked_mul(36 - threshold)?;
        }
        let places = label.len() as u32 + 1;
        at = at.checked_add(delta)?;
        point = point.checked_add(at / places)?;
        at %= places;
        label.insert(at as usize, char::from_u32(point)?);
        at += 1;

        delta /= std::mem::replace(&mut damping, 2);
        delta += delta / places;
        bias = 0;
        while delta > 455 {
            delta /= 35;
            bias += 36;
        }
        bias += 36 * delta / (delta + 38);
    }
    Some(label)
}

fn is_allowed(before: &[char], character: char, after: &[char]) -> bool {
    let mut others = before.iter().chain(after);
    let after_virama = before.last().is_some_and(|&last| canonical_combining_class(last) == VIRAMA);
    match character {
        '-' | 'ß' | 'ς' | '\u{6FD}' | '\u{6FE}' | '\u{F0B}' | '\u{3007}' => true,
        '\u{640}' | '\u{7FA}' | '\u{302E}' | '\u{302F}' | '\u{3031}'..='\u{3035}' | '\u{303B}' => false,
        // Case folding keeps the dotless i, and folds Cherokee to its capitals.
        'ı' | '\u{13A0}'..='\u{13F5}' => true,
        '\u{13F8}'..='\u{13FD}' | '\u{AB70}'..='\u{ABBF}' => false,
        '\u{B7}' => matches!((before, after), ([.., 'l'], ['l', ..])),
        '\u{375}' => matches!(after, ['\u{370}'..='\u{3FF}' | '\u{1F00}'..='\u{1FFF}', ..]),
        '\u{5F3}' | '\u{5F4}' => matches!(before, [.., '\u{591}'..='\u{5F4}']),
        '\u{30FB}' => others.any(|other| {
            matches!(u32::from(*other), 0x3005..=0x3007 | 0x3041..=0x30FA | 0x31F0..=0x9FFF | 0x20000..=0x3FFFF)
        }),
        '\u{660}'..='\u{669}' => !others.any(|other| matches!(other, '\u{6F0}'..='\u{6F9}')),
        '\u{6F0}'..='\u{6F9}' => !others.any(|other| matches!(other, '\u{660}'..='\u{669}')),
        '\u{200D}' => after_virama,
        '\u{200C}' => after_virama || parts_joined_letters(before, after),
        _ => {
            (character.is_alphanumeric() || is_combining_mark(character))
                && !is_ignored(character)
                && !character.is_uppercase()
                && character.to_uppercase().flat_map(char::to_lowercase).nfkc().eq([character])
        }
    }
}

/// Old Hangul letters, invisible marks, and the marks of symbols and of music.
fn is_ignored(character: char) -> bool {
    matches!(
        u32::from(character),
        0x34F | 0x1100..=0x11FF | 0x17B4..=0x17B5 | 0x180B..=0x180F | 0x20D0..=0x20FF | 0xA960..=0xA97F
            | 0xD7B0..=0xD7FF | 0xFE00..=0xFE0F | 0x1D100..=0x1D24F | 0xE0000..
    )
}

/// Whether the letters on both sides, marks aside, are of the Arabic script and would join.
fn parts_joined_letters(before: &[char], after: &[char]) -> bool {
    let is_base = |character: &&char| !is_combining_mark(**character);
    let joins_back = |letter: &&char| matches!(letter, '\u{622}'..='\u{6FF}') && letter.is_alphabetic();
    let never_joins_on = |letter: &char| {
        matches!(
            u32::from(*letter),
            0x622..=0x625 | 0x627 | 0x629 | 0x62F..=0x632 | 0x648 | 0x671..=0x677 | 0x688..=0x699 | 0x6C0
                | 0x6C3..=0x6CB | 0x6CD | 0x6CF | 0x6D2..=0x6D5 | 0x6EE..=0x6EF
        )
    };
    before.iter().rfind(is_base).filter(joins_back).is_some_and(|letter| !never_joins_on(letter))
        && after.iter().find(is_base).filter(joins_back).is_some()
}
