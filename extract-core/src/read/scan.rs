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
        let mut jiter = Jiter::new(self.rest());
        if jiter.next_skip().is_err() {
            return self.give_up();
        }
        self.position += jiter.current_index();
        Some(())
    }

    /// Consumes a string, or notes that `expected` is not there.
    #[inline]
    pub(super) fn string(&mut self, expected: &str) -> Option<Cow<'j, str>> {
        if self.peek() != b'"' {
            return self.mismatch(expected);
        }
        let start = self.position + 1;
        let end = start + plain_len(self.text.as_bytes().get(start..).unwrap_or_default());
        if self.text.as_bytes().get(end) != Some(&b'"') {
            return self.escaped_string().map(Cow::Owned);
        }
        self.position = end + 1;
        self.text.get(start..end).map(Cow::Borrowed)
    }

    #[inline(never)]
    fn escaped_string(&mut self) -> Option<String> {
        let mut jiter = Jiter::new(self.rest());
        let Ok(text) = jiter.next_str().map(str::to_owned) else { return self.give_up() };
        self.position += jiter.current_index();
        Some(text)
    }

    /// Consumes a number that has at most 19 digits and no exponent: its sign, its digits and how many are decimals.
    /// On anything else it gives `None`, and consumes no value.
    #[inline(always)]
    pub(super) fn short_number(&mut self) -> Option<(bool, u64, u32)> {
        let negative = self.peek() == b'-';
        let bytes = self.text.as_bytes();
        let start = self.position + usize::from(negative);
        let (mut end, mut digits) = (start, 0_u64);
        let mut take_digits = |end: &mut usize| {
            while let Some(digit @ 0..=9) = bytes.get(*end).map(|byte| byte.wrapping_sub(b'0')) {
                digits = digits.wrapping_mul(10).wrapping_add(u64::from(digit));
                *end += 1;
            }
        };
        take_digits(&mut end);
        let (whole, mut decimals) = (end - start, 0);
        if bytes.get(end) == Some(&b'.') {
            end += 1;
            take_digits(&mut end);
            decimals = end - start - whole - 1;
            if decimals == 0 {
                return None;
            }
        }
        let leading_zero = whole > 1 && bytes.get(start) == Some(&b'0');
        if whole == 0 || leading_zero || whole + decimals > 19 || matches!(bytes.get(end), Some(b'e' | b'E')) {
            return None;
        }
        self.position = end;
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

/// How many bytes come before the first quote, backslash or control character. It tests eight at a time.
#[inline]
fn plain_len(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES * 0x80);
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let stops = below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5c), 1) | below(word, 0x20);
        if stops != 0 {
            return index * 8 + stops.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + tail.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..0x20)).count()
}
