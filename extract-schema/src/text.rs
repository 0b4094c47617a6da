//! Text for people: escaped for a terminal or a comment, and cut short.

use std::borrow::Cow;

/// Control characters, line separators, and the marks that change the direction of text, which rustc refuses too.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that cannot steer a terminal or break its line. The escapes are JSON's, so printed JSON can still be copied.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

/// The first `most` characters, and `...` if there are more.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => Cow::Owned(format!("{}...", text.split_at(end).0)),
        None => Cow::Borrowed(text),
    }
}

/// A file's text as it may stand in a message or a comment: one printable line, however long the text is.
pub fn excerpt(text: &str) -> String {
    printable(&shortened(text, 200)).into_owned()
}
