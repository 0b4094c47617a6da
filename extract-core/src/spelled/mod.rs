//! Types that are a string with a fixed spelling on the wire.

use std::fmt::Display;
use std::hash::Hash;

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

/// Makes a type [`Spelled`] and `Extract`: `TYPE as SPELLING in CIVIL`, then `parse`, `civil` and `write`.
macro_rules! spelling {
    ($type:ty as $spelling:ident in $civil:ty, $parse:expr, $to_civil:expr, $write:expr) => {
        impl $crate::spelled::Spelled for $type {
            const SPELLING: $crate::shape::Spelling = $crate::shape::Spelling::$spelling;
            type Civil = $civil;

            #[inline]
            fn parse(text: &str) -> Option<Self> {
                let parse: fn(&str) -> Option<Self> = $parse;
                parse(text)
            }

            #[inline]
            fn civil(&self) -> Option<$civil> {
                let to_civil: fn(&Self) -> Option<$civil> = $to_civil;
                to_civil(self)
            }

            fn write(&self, out: &mut String) {
                let write: fn(&Self, &mut dyn std::fmt::Write) -> std::fmt::Result = $write;
                _ = write(self, out);
            }
        }
        $crate::types::spelled!($type);
    };
}

#[cfg(feature = "chrono")]
mod chrono_types;
mod jiff_types;
mod text;
#[cfg(feature = "time")]
mod time_types;
mod year_month;

pub use year_month::{ParseYearMonthError, YearMonth};

#[cfg(feature = "uuid")]
spelling!(
    uuid::Uuid as Uuid in uuid::Uuid,
    |text| crate::format::Format::Uuid.matches(text).then(|| uuid::Uuid::try_parse(text).ok())?,
    |id| Some(*id),
    |id, out| write!(out, "{id}")
);
