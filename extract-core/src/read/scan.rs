//! Tokens. The usual spellings are read in place; `jiter` unescapes strings and skips values.

use std::borrow::Cow;

use jiter::Jiter;

use super::Reader;
use crate::number::Number;

impl<'j> Reader<'j> {
    #[inline]
    pub(super) fn rest(&self) -> &'j [u8] {
        self.text.as_bytes().get(self.position..).unwrap_or_default()
    }

    /// Moves to the next byte that is no white space, and gives it; 0 at the end.
    #[inline]
    pub(super) fn peek(&mut self) -> u8 {
        loop {
            match self.text.as_bytes().get(self.position) {
                Some(&byte) if byte > b' ' => return byte,
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.position += 1,
                _ => return 0,
            }
        }
    }

    /// Consumes `byte` if it comes next.
    #[inline]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        // Not `position += usize::from(found)`: optimizing, Rust 1.95 drops a comparison that is also branched on.
        if self.peek() != byte {
            return false;
        }
        self.position += 1;
        true
    }

    /// Consumes `word` if it stands here.
    #[inline]
    pub(super) fn eat_word(&mut self, word: &[u8]) -> bool {
        let found = self.rest().starts_with(word);
        self.position += if found { word.len() } else { 0 };
        found
    }

    /// Consumes `null` if it comes next.
    #[inline]
    pub(crate) fn null(&mut self) -> bool {
        self.peek() == b'n' && self.eat_word(b"null")
    }

    /// Consumes any one value.
    pub(super) fn skip(&mut self) -> Option<()> {
        self.skipped_deeply |= matches!(self.peek(), b'[' | b'{');
        let mut jiter = Jiter::new(self.rest());
        if jiter.next_skip().is_err() {
            return self.give_up();
        }
        self.position += jiter.current_index();
        Some(())
    }

    /// Consumes a string, or notes that `expected` is not there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string(&mut self, expected: &str) -> Option<Cow<'j, str>> {
        match self.plain_string() {
            Some(text) => Some(Cow::Borrowed(text)),
            None => self.escaped_string(expected).map(Cow::Owned),
        }
    }

    /// Consumes a string that has no escape. On anything else it gives `None`, and consumes no value.
    #[inline]
    fn plain_string(&mut self) -> Option<&'j str> {
        if self.peek() != b'"' {
            return None;
        }
        let rest = self.text.get(self.position + 1..)?;
        let length = plain_len(rest.as_bytes());
        if rest.as_bytes().get(length) != Some(&b'"') {
            return None;
        }
        self.position += length + 2;
        rest.get(..length)
    }

    /// Consumes a string of `length` bytes, if `parse` takes them. It must refuse a quote, an escape and a control
    /// character.
    #[inline]
    pub(super) fn fixed_string<T>(&mut self, length: usize, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let [b'"', .., b'"'] = self.rest().get(..length + 2)? else { return None };
        let value = parse(self.text.get(self.position + 1..self.position + 1 + length)?)?;
        self.position += length + 2;
        Some(value)
    }

    #[inline(never)]
    fn escaped_string(&mut self, expected: &str) -> Option<String> {
        if self.peek() != b'"' {
            return self.mismatch(expected);
        }
        let mut jiter = Jiter::new(self.rest());
        let Ok(text) = jiter.next_str().map(str::to_owned) else { return self.give_up() };
        self.position += jiter.current_index();
        Some(text)
    }

    /// Consumes a number that has at most 19 characters and no exponent: its sign, its digits and how many are decimals.
    /// On anything else it gives `None`, and consumes no value.
    #[inline(always)]
    pub(super) fn short_number(&mut self) -> Option<(bool, u64, u32)> {
        self.peek();
        let (negative, unsigned) = match self.rest() {
            [b'-', rest @ ..] => (true, rest),
            rest => (false, rest),
        };
        let (mut digits, mut rest) = match unsigned {
            [b'0', rest @ ..] => (0, rest),
            [first @ b'1'..=b'9', rest @ ..] => take_digits(u64::from(first - b'0'), rest),
            _ => return None,
        };
        let mut decimals = 0;
        if let [b'.', fraction @ ..] = rest
            && let [first @ b'0'..=b'9', others @ ..] = fraction
        {
            (digits, rest) = take_digits(digits.wrapping_mul(10).wrapping_add(u64::from(first - b'0')), others);
            decimals = fraction.len() - rest.len();
        }
        // Only white space, a comma or a bracket may follow a number.
        if unsigned.len() - rest.len() > 19 || !matches!(rest, [..=b',' | b'}' | b']', ..]) {
            return None;
        }
        self.position = self.text.len() - rest.len();
        Some((negative, digits, decimals as u32))
    }

    /// Consumes any number, or notes that `expected` is not there.
    #[inline]
    pub(super) fn number(&mut self, expected: &str) -> Option<Number> {
        match self.short_number() {
            Some((negative, digits, decimals)) => Some(Number::new(negative, digits.into(), -(decimals as i32))),
            None => self.long_number(expected),
        }
    }

    #[inline(never)]
    fn long_number(&mut self, expected: &str) -> Option<Number> {
        if !matches!(self.peek(), b'-' | b'0'..=b'9') {
            return self.mismatch(expected);
        }
        let start = self.position;
        self.skip()?;
        self.text.get(start..self.position).map(Number::parse)
    }
}

/// Appends the digits at the start of `bytes` to `digits`. The caller refuses a number long enough to wrap.
#[inline(always)]
fn take_digits(mut digits: u64, mut bytes: &[u8]) -> (u64, &[u8]) {
    while let [digit @ b'0'..=b'9', rest @ ..] = bytes {
        (digits, bytes) = (digits.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), rest);
    }
    (digits, bytes)
}

/// How many bytes come before the first quote, backslash or control character. It tests eight at a time.
#[inline]
fn plain_len(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        // A subtraction sets the high bit of each byte that is below its limit. With one bit flipped, a quote comes
        // straight after the control characters, so one test finds them all.
        let below = |flipped: u64, limit: u64| (word ^ (ONES * flipped)).wrapping_sub(ONES * limit);
        let stops = (below(0x02, 0x21) | below(0x5c, 1)) & !word & (ONES * 0x80);
        if stops != 0 {
            return index * 8 + stops.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + tail.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..0x20)).count()
}
