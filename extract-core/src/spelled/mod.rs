//! Types that are a string with a fixed spelling on the wire.

use std::fmt::{Display, Write as _};
use std::hash::Hash;

use jiff::civil::Date;

use crate::shape::Spelling;

/// A type with a fixed spelling.
pub trait Spelled: Sized {
    /// How it is spelled.
    const SPELLING: Spelling;
    /// What rules compare.
    type Civil: Copy + Ord + Hash + Display;
    /// Reads exactly that spelling.
    fn parse(text: &str) -> Option<Self>;
    /// The value for a rule; `None` if it is out of that type's range.
    fn civil(&self) -> Option<Self::Civil>;
    /// Appends the spelling.
    fn write(&self, out: &mut String);
}

impl Spelled for Date {
    const SPELLING: Spelling = Spelling::Date;
    type Civil = Date;

    #[inline]
    fn parse(text: &str) -> Option<Date> {
        crate::format::rfc3339::date(text)
    }

    fn civil(&self) -> Option<Date> {
        Some(*self)
    }

    fn write(&self, out: &mut String) {
        let _ = write!(out, "{self}");
    }
}

crate::types::spelled!(Date);
