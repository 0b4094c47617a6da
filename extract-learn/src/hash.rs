//! The hash of features. Learned files depend on every bit of it, so a change needs a new file format.

/// A hash to which more can be added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Hash(u64);

impl Hash {
    pub(crate) const EMPTY: Hash = Hash(0xcbf2_9ce4_8422_2325);

    #[inline]
    pub(crate) const fn of(text: &str) -> Hash {
        Hash::EMPTY.text(text)
    }

    /// Adds text by FNV-1a, so that it makes no difference how the text is cut into parts.
    #[inline]
    pub(crate) const fn text(mut self, text: &str) -> Hash {
        let mut rest = text.as_bytes();
        while let [byte, after @ ..] = rest {
            self.0 = (self.0 ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
            rest = after;
        }
        self
    }

    #[inline]
    pub(crate) const fn and(self, other: Hash) -> Hash {
        let product = (self.0.rotate_left(23) ^ other.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Hash(product ^ (product >> 32))
    }

    #[inline]
    pub(crate) const fn number(self, number: usize) -> Hash {
        self.and(Hash(number as u64))
    }

    #[inline]
    pub(crate) const fn flag(self, flag: bool) -> Hash {
        self.number(flag as usize)
    }

    /// A number of `bits` bits that depends on the whole hash.
    #[inline]
    pub(crate) const fn top(self, bits: u32) -> u32 {
        (self.and(Hash::EMPTY).0 >> (64 - bits)) as u32
    }
}
