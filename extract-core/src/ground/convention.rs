//! The conventions that decide between two readings of one spelling.

/// The order of a numeric date such as `03/04/2025`. A date that begins with a four-digit year, or names its month,
/// is read without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DateOrder {
    /// Day, month, year.
    Dmy,
    /// Month, day, year.
    Mdy,
    /// Year, month, day, as in `25/04/03`.
    Ymd,
}

/// The mark before the decimals, which decides what `4.125` and `4,125` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1,234.50`.
    Point,
    /// `1.234,50`.
    Comma,
}
