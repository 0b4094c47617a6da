//! 64-bit FNV-1a. It guards against accidents, and is cheap enough for constant evaluation.

use super::rule_text::RuleText;
use crate::number::Number;
use crate::shape::{Bound, Check, Constraint, Description, Renamed};

const PRIME: u128 = 0x0100_0000_01b3;

/// No UTF-8 holds this byte, so it ends a text beyond doubt.
const END: &[u8] = &[0xff];

#[derive(Clone, Copy, Debug)]
pub(super) struct Hash(u64);

impl Hash {
    pub(super) const NEW: Hash = Hash(0xcbf2_9ce4_8422_2325);

    pub(super) const fn finish(self) -> u64 {
        self.0
    }

    // Calls are what constant evaluation is slow at, so the loops here widen instead of calling `wrapping_mul`.
    pub(super) const fn bytes(mut self, mut bytes: &[u8]) -> Hash {
        while let [byte, rest @ ..] = bytes {
            self.0 = ((self.0 ^ *byte as u64) as u128 * PRIME) as u64;
            bytes = rest;
        }
        self
    }

    /// Takes a whole word in one step. The shift carries its high bits down.
    pub(super) const fn word(self, word: u64) -> Hash {
        let mixed = ((self.0 ^ word) as u128 * PRIME) as u64;
        Hash(mixed ^ (mixed >> 29))
    }

    pub(super) const fn text(self, text: &str) -> Hash {
        self.bytes(text.as_bytes()).bytes(END)
    }

    /// Text whose carriage returns do not count.
    pub(super) const fn lines(mut self, text: &str) -> Hash {
        let mut bytes = text.as_bytes();
        while let [byte, rest @ ..] = bytes {
            if *byte != b'\r' {
                self.0 = ((self.0 ^ *byte as u64) as u128 * PRIME) as u64;
            }
            bytes = rest;
        }
        self.bytes(END)
    }

    pub(super) const fn description(mut self, description: Description) -> Hash {
        let mut bytes = description.bytes();
        while let Some(byte) = bytes.next_byte() {
            self.0 = ((self.0 ^ byte as u64) as u128 * PRIME) as u64;
        }
        self.bytes(END)
    }

    pub(super) const fn rule(mut self, text: &str) -> Hash {
        let mut bytes = RuleText::new(text);
        while let Some(byte) = bytes.next_byte() {
            self = self.bytes(&[byte]);
        }
        self.bytes(END)
    }

    pub(super) const fn texts(mut self, mut texts: &[&str]) -> Hash {
        self = self.word(texts.len() as u64);
        while let [text, rest @ ..] = texts {
            self = self.text(text);
            texts = rest;
        }
        self
    }

    /// Adds nothing if there is no earlier name.
    pub(super) const fn renames(mut self, mut renames: &[Renamed]) -> Hash {
        while let [Renamed { name, before }, rest @ ..] = renames {
            self = self.text("renamed_from").text(name).word(*before as u64);
            renames = rest;
        }
        self
    }

    pub(super) const fn number(self, number: Number) -> Hash {
        let Number { digits, exponent, negative, .. } = number.normalized();
        self.word(digits as u64).word((digits >> 64) as u64).word(exponent as u64).word(negative as u64)
    }

    /// The order in which constraints are written does not count.
    pub(super) const fn constraints(self, mut constraints: &[Constraint]) -> Hash {
        let mut sum = 0_u64;
        while let [constraint, rest @ ..] = constraints {
            sum = sum.wrapping_add(Hash::NEW.constraint(constraint).0);
            constraints = rest;
        }
        self.word(sum)
    }

    const fn constraint(self, constraint: &Constraint) -> Hash {
        let hash = match constraint.check {
            Check::Min(Bound { value, exclusive }) => self.text("min").number(value).word(exclusive as u64),
            Check::Max(Bound { value, exclusive }) => self.text("max").number(value).word(exclusive as u64),
            Check::MinDate(Bound { exclusive, .. }) => {
                self.text("from").word(constraint.day as u64).word(exclusive as u64)
            }
            Check::MaxDate(Bound { exclusive, .. }) => {
                self.text("until").word(constraint.day as u64).word(exclusive as u64)
            }
            Check::MinLen(len) => self.text("min_len").word(len as u64),
            Check::MaxLen(len) => self.text("max_len").word(len as u64),
            Check::Pattern(pattern) => self.text("pattern").text(pattern.source),
            Check::Format(format) => self.text("format").text(format.name()),
            Check::Scale(scale) => self.text("scale").word(scale as u64),
            Check::MultipleOf(step) => self.text("multiple_of").number(step),
            Check::Unique => self.text("unique"),
            Check::OneOfText(texts) => self.text("texts").texts(texts),
            Check::OneOfNumber(mut numbers) => {
                let mut hash = self.text("numbers");
                while let [number, rest @ ..] = numbers {
                    hash = hash.number(*number);
                    numbers = rest;
                }
                hash
            }
            Check::Is(value) => self.text("is").word(value as u64),
        };
        hash.word(constraint.depth as u64).word(constraint.local as u64)
    }
}
