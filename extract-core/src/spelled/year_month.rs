//! A month of a year, which jiff has no type for.

use std::fmt::{self, Debug, Display, Formatter, Write};
use std::str::FromStr;

use jiff::civil::Date;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Spelled;
use crate::format::rfc3339;
use crate::shape::Spelling;

/// A month of a year from 0000 to 9999, such as a billing period or a card's expiry. It is spelled `2026-04`.
///
/// ```
/// use extract_core::YearMonth;
///
/// let period: YearMonth = "2024-02".parse()?;
/// assert_eq!(period.last_day().to_string(), "2024-02-29");
/// assert!(Some(period) < YearMonth::new(2024, 10));
/// # Ok::<(), extract_core::ParseYearMonthError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct YearMonth(Date);

impl YearMonth {
    /// `None` unless the year is from 0 to 9999 and the month from 1 to 12.
    pub const fn new(year: i16, month: i8) -> Option<YearMonth> {
        match (year, month) {
            (0..=9999, 1..=12) => Some(YearMonth(Date::constant(year, month, 1))),
            _ => None,
        }
    }

    /// The year.
    pub fn year(self) -> i16 {
        self.0.year()
    }

    /// The month, from 1 to 12.
    pub fn month(self) -> i8 {
        self.0.month()
    }

    /// The month's first day.
    pub fn first_day(self) -> Date {
        self.0
    }

    /// The month's last day.
    pub fn last_day(self) -> Date {
        self.0.last_of_month()
    }
}

impl Display for YearMonth {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}", self.year(), self.month())
    }
}

impl Debug for YearMonth {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// The text is not spelled as a [`YearMonth`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseYearMonthError(());

impl Display for ParseYearMonthError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("expected a year and month as YYYY-MM")
    }
}

impl std::error::Error for ParseYearMonthError {}

impl FromStr for YearMonth {
    type Err = ParseYearMonthError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        <Self as Spelled>::parse(text).ok_or(ParseYearMonthError(()))
    }
}

impl Serialize for YearMonth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for YearMonth {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl Spelled for YearMonth {
    const SPELLING: Spelling = Spelling::YearMonth;
    type Civil = Self;

    fn parse(text: &str) -> Option<Self> {
        rfc3339::year_month(text.as_bytes()).and_then(|(year, month)| YearMonth::new(year, month))
    }

    fn civil(&self) -> Option<Self> {
        Some(*self)
    }

    fn write(&self, out: &mut String) {
        _ = write!(out, "{self}");
    }
}

crate::types::spelled!(YearMonth);
