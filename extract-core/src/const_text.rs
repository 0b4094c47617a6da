//! Text built during constant evaluation, where `format!` is not to be had: the messages of build errors.

const CAPACITY: usize = 1024;

/// Up to 1,024 bytes of text. What does not fit is left off.
#[derive(Clone, Copy, Debug)]
pub struct ConstText {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl ConstText {
    /// The parts, one after the other.
    pub const fn of(mut parts: &[&str]) -> ConstText {
        let mut text = ConstText { bytes: [0; CAPACITY], len: 0 };
        while let [part, rest @ ..] = parts {
            text = text.and(part);
            parts = rest;
        }
        text
    }

    /// Appends text.
    pub const fn and(mut self, text: &str) -> ConstText {
        let room = CAPACITY - self.len;
        let fits = if text.len() <= room { text.len() } else { text.floor_char_boundary(room) };
        self.bytes.split_at_mut(self.len).1.split_at_mut(fits).0.copy_from_slice(text.as_bytes().split_at(fits).0);
        self.len += fits;
        self
    }

    /// Appends a number.
    pub const fn and_number(self, number: usize) -> ConstText {
        let before = if number >= 10 { self.and_number(number / 10) } else { self };
        before.and("0123456789".split_at(number % 10).1.split_at(1).0)
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        match std::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => "",
        }
    }
}

/// `==` on strings, for constant code.
pub(crate) const fn same(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    if left.len() != right.len() {
        return false;
    }
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    true
}
