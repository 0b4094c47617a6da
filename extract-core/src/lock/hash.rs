//! 64-bit FNV-1a. It guards against accidents, and is cheap enough for constant evaluation.

use super::rule_text::RuleText;
use crate::number::Number;
use crate::shape::{Bound, Check, Constraint, Description, Renamed};

const PRIME: u128 = 0x0100_0000_01b3;

/// No UTF-8 holds this byte, so it ends a text beyond doubt.
const END: u8 = 0xff;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hash(u64);

impl Hash {
    pub(super) const NEW: Hash = Hash(0xcbf2_9ce4_8422_2325);

    pub(super) const fn finish(self) -> u64 {
        self.0
    }

    // Calls are what constant evaluation is slow at. So this widens instead of calling `wrapping_mul`, and the loops
    // over long texts repeat it in place.
    const fn byte(self, byte: u8) -> Hash {
        Hash(((self.0 ^ byte as u64) as u128 * PRIME) as u64)
    }

    /// Takes a whole word in one step. The shift carries its high bits down.
    pub(super) const fn word(self, word: u64) -> Hash {
        let mixed = ((self.0 ^ word) as u128 * PRIME) as u64;
        Hash(mixed ^ (mixed >> 29))
    }

    pub(super) const fn text(self, text: &str) -> Hash {
        let (mut hash, mut bytes) = (self.0, text.as_bytes());
        while let [byte, rest @ ..] = bytes {
            hash = ((hash ^ *byte as u64) as u128 * PRIME) as u64;
            bytes = rest;
        }
        Hash(((hash ^ END as u64) as u128 * PRIME) as u64)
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
        self.byte(END)
    }

    pub(super) const fn description(self, description: Description) -> Hash {
        let (mut hash, mut bytes) = (self.0, description.bytes());
        while let Some(byte) = bytes.next_byte() {
            hash = ((hash ^ byte as u64) as u128 * PRIME) as u64;
            if byte > b' ' {
                let unread = bytes.rest();
                let mut line = *unread;
                while let [byte, rest @ ..] = line
                    && (*byte > b' ' || matches!(line, [b' ', b'!'..=u8::MAX, ..]))
                {
                    hash = ((hash ^ *byte as u64) as u128 * PRIME) as u64;
                    line = rest;
                }
                *unread = line;
            }
        }
        Hash(hash).byte(END)
    }

    pub(super) const fn rule(mut self, text: &str) -> Hash {
        let mut bytes = RuleText::new(text);
        while let Some(byte) = bytes.next_byte() {
            self = self.byte(byte);
        }
        self.byte(END)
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

#[cfg(test)]
mod tests {
    use super::{Description, Hash};

    #[test]
    fn a_description_has_the_hash_of_its_text() {
        let pieces = [" ", " ", "\n", "\r", "\t", "\u{1}", "a", "é", "- ", "1.", "```", "#", "|"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let written = String::from_iter((0..rng.usize(..14)).map(|_| pieces[rng.usize(..pieces.len())]));
            let description = Description(written.leak());
            assert_eq!(Hash::NEW.description(description).0, Hash::NEW.text(&description.text()).0, "{description:?}");
        }
    }
}
