//! The text that a glyph stands for, where its font does not simply say so.

use std::borrow::Cow;

use hayro_interpret::font::Glyph as Drawn;
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::Shape as _;
use unicode_normalization::UnicodeNormalization as _;

use super::Budget;
use super::glyph::{Glyph, Ink};
use super::layout::runs_from_right;

const UNKNOWN: char = char::REPLACEMENT_CHARACTER;
/// Most glyphs borrow their text from here.
const ASCII: &str = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~";
/// How many glyphs before or after its letter an accent may be drawn.
const ACCENT_REACH: usize = 200;

/// The text of a glyph. One whose font gives none is judged by its outline, if it is painted.
pub(super) fn text_of(drawn: &Drawn<'_>, has_width: bool, is_painted: bool) -> Cow<'static, str> {
    let text = match drawn.as_unicode() {
        Some(BfString::Char(c @ ' '..='~')) => {
            let at = c as usize - 0x20;
            return Cow::Borrowed(ASCII.get(at..=at).unwrap_or_default());
        }
        Some(BfString::Char('\u{ad}')) if !has_width => String::new(),
        Some(BfString::Char(character)) => as_shown(character.encode_utf8(&mut [0; 4])),
        Some(BfString::String(text)) => as_shown(&text),
        None => String::from(UNKNOWN),
    };
    if let Drawn::Outline(glyph) = drawn
        && is_painted
        && (text.contains(is_unknown) || text == "\u{ad}")
        // The first glyph of a font stands in for any that it lacks.
        && glyph.glyph_id().to_u32() != 0
    {
        let outline = glyph.outline();
        let ink = outline.bounding_box();
        let is_bar =
            ink.height() < 150.0 && ink.width() > 2.0 * ink.height() && (150.0..450.0).contains(&ink.center().y);
        if outline.is_empty() || is_bar {
            return Cow::Borrowed(if is_bar { "-" } else { " " });
        }
    }
    Cow::Owned(text)
}

/// The characters that a person sees, in the order of the page.
fn as_shown(text: &str) -> String {
    let plain = |c: char| match c {
        // Fonts give these for the glyph of a hyphen or a minus. A search would not take them for a sign.
        '\u{ad}' | '\u{2d7}' | '\u{2043}' | '\u{2796}' => '-',
        // The private codes of the bullets and boxes in Symbol and Wingdings.
        '\u{f020}' => ' ',
        '\u{f0a7}' | '\u{f0b7}' => '•',
        '\u{f06f}' | '\u{f0a8}' => '☐',
        '\u{f0fc}' => '✓',
        '\u{f0fd}' => '☒',
        '\u{f0fe}' => '☑',
        // Adobe's private codes for old-style digits and small capitals.
        '\u{f730}'..='\u{f739}' | '\u{f761}'..='\u{f77a}' => char::from_u32(u32::from(c) - 0xf700).unwrap_or(c),
        _ if c.is_whitespace() && (c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) => ' ',
        // A gap in a number must show, or `1?0` would be read as 10.
        _ if c.is_control() => UNKNOWN,
        _ => c,
    };
    if text.contains(runs_from_right) {
        text.chars().rev().map(plain).collect()
    } else {
        text.chars().map(plain).collect()
    }
}

fn is_private(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

fn is_unknown(c: char) -> bool {
    c == UNKNOWN || is_private(c)
}

/// Gives the glyphs from `first` on the text that the file states for them (`ActualText`), as one glyph.
///
/// A statement does not replace digits or a minus that the glyphs themselves show.
pub(super) fn restate(glyphs: &mut Vec<Glyph>, first: usize, stated: &str) {
    let Some(span @ [head, ..]) = glyphs.get(first..) else { return };
    let (own, stated) = (span.iter().map(|glyph| &*glyph.text).collect::<String>(), as_shown(stated));
    let figures = |text: &str| text.chars().filter(|c| c.is_ascii_digit() || *c == '-').collect::<String>();
    let is_same = own.split_whitespace().flat_map(str::chars).eq(stated.split_whitespace().flat_map(str::chars));
    let is_contradicted = stated.trim().is_empty() || !figures(&own).is_empty() && figures(&own) != figures(&stated);
    let is_one_line = span.iter().all(|glyph| head.offset_of(glyph.origin).1.abs() < head.size);
    if !own.contains(is_unknown) && (is_same || is_contradicted || !is_one_line) {
        return;
    }
    let starts = span.iter().map(|glyph| (head.offset_of(glyph.origin).0, glyph.advance));
    let (start, end) = starts.fold((0.0, 0.0), |(start, end), (at, width)| (at.min(start), (at + width).max(end)));
    let whole = Glyph {
        text: Cow::Owned(stated),
        bounds: span.iter().fold(head.bounds, |bounds, glyph| bounds.union(glyph.bounds)),
        origin: head.origin + head.along * start,
        advance: end - start,
        ink: span.iter().map(|glyph| glyph.ink).find(|ink| *ink != Ink::Lost).unwrap_or(Ink::Lost),
        ..*head
    };
    glyphs.truncate(first);
    glyphs.push(whole);
}

/// Joins each accent that is drawn as a glyph of its own, as TeX does, to the letter that it stands over or under.
pub(super) fn attach_accents(glyphs: &mut Vec<Glyph>, budget: &Budget) {
    let mut attached = false;
    for at in 0..glyphs.len() {
        let Some((accent, mark)) = glyphs.get(at).and_then(|glyph| Some((glyph, combining(&glyph.text)?))) else {
            continue;
        };
        budget.check();
        let bears = |letter: &Glyph| {
            let (after, below) = letter.offset_of(accent.point(0.5, 0.0));
            (0.15 * letter.advance..0.85 * letter.advance).contains(&after)
                && below.abs() < 0.5 * letter.size
                && letter.text.starts_with(char::is_alphabetic)
                && combining(&letter.text).is_none()
        };
        let mut near = (1..=ACCENT_REACH).flat_map(|step| [at + step, at.wrapping_sub(step)]);
        if let Some(base) = near.find(|other| glyphs.get(*other).is_some_and(bears))
            && let Ok([letter, accent]) = glyphs.get_disjoint_mut([base, at])
        {
            letter.text = Cow::Owned(letter.text.replace('ı', "i").chars().chain([mark]).nfc().collect());
            accent.ink = Ink::Lost;
            attached = true;
        }
    }
    if attached {
        glyphs.retain(|glyph| glyph.ink != Ink::Lost || glyph.is_space());
    }
}

fn combining(accent: &str) -> Option<char> {
    let mut characters = accent.chars();
    match characters.next().filter(|_| characters.as_str().is_empty())? {
        '`' | 'ˋ' => Some('\u{300}'),
        '´' | 'ˊ' => Some('\u{301}'),
        '^' | 'ˆ' => Some('\u{302}'),
        '~' | '˜' => Some('\u{303}'),
        '¯' | 'ˉ' => Some('\u{304}'),
        '˘' => Some('\u{306}'),
        '˙' => Some('\u{307}'),
        '¨' => Some('\u{308}'),
        '˚' => Some('\u{30a}'),
        '˝' => Some('\u{30b}'),
        'ˇ' => Some('\u{30c}'),
        '¸' => Some('\u{327}'),
        '˛' => Some('\u{328}'),
        _ => None,
    }
}

/// Counts the glyphs without known text, and writes each as U+FFFD.
///
/// A private code that stands alone is an icon, and stays. One that touches a digit or another such code is text.
pub(super) fn mark_unknown(glyphs: &mut [Glyph]) -> usize {
    let touches = |left: &Glyph, right: &Glyph| left.gap_to(right).is_some_and(|gap| gap.abs() < 0.14);
    let is_figure = |glyph: &Glyph| glyph.text.contains(|c: char| c.is_ascii_digit() || is_unknown(c));
    let is_letter = |glyph: &Glyph| glyph.text.contains(char::is_alphabetic);
    let mut count = 0;
    for at in 0..glyphs.len() {
        let Some(glyph) = glyphs.get(at).filter(|glyph| !glyph.text.is_ascii() && glyph.text.contains(is_unknown))
        else {
            continue;
        };
        let before = glyphs.get(at.wrapping_sub(1)).filter(|before| touches(before, glyph));
        let after = glyphs.get(at + 1).filter(|after| touches(glyph, after));
        let is_text = before.into_iter().chain(after).any(is_figure) || before.is_some_and(is_letter);
        if let Some(glyph) = glyphs.get_mut(at).filter(|glyph| is_text || glyph.text.contains(UNKNOWN)) {
            glyph.text = Cow::Owned(glyph.text.replace(is_private, "\u{fffd}"));
            count += 1;
        }
    }
    count
}
