//! The constraints of gate 2, as data.

use crate::format::Format;
use crate::number::Number;
use crate::pattern::Pattern;

/// One constraint on a field.
#[derive(Debug)]
pub struct Constraint {
    /// What must hold.
    pub check: Check,
    /// How many `each(...)` stand around it: 0 for the field's value, 1 for its items, 2 for theirs.
    pub depth: u8,
    /// Inside `local(...)`: in the full schema, and kept from the model.
    pub local: bool,
    /// For a date bound, `year * 10000 + month * 100 + day`, since constant code cannot read a `Date`; otherwise 0.
    pub day: i32,
}

/// What a constraint demands. A `range` is up to two of these, one for each end.
#[derive(Debug)]
pub enum Check {
    /// The lower end of `range`, or `above`.
    Min(Bound<Number>),
    /// The upper end of `range`.
    Max(Bound<Number>),
    /// The lower end of a range of dates, or `above`.
    MinDate(Bound<jiff::civil::Date>),
    /// The upper end of a range of dates.
    MaxDate(Bound<jiff::civil::Date>),
    /// The fewest code points or items.
    MinLen(usize),
    /// The most code points or items.
    MaxLen(usize),
    /// `pattern`.
    Pattern(&'static Pattern),
    /// `format`.
    Format(Format),
    /// The most decimals, trailing zeros aside.
    Scale(u32),
    /// The step, which is positive.
    MultipleOf(Number),
    /// No two items are equal as JSON.
    Unique,
    /// `one_of` with strings.
    OneOfText(&'static [&'static str]),
    /// `one_of` with numbers.
    OneOfNumber(&'static [Number]),
    /// `one_of(true)` or `one_of(false)`.
    Is(bool),
}

/// An end of a range.
#[derive(Clone, Copy, Debug)]
pub struct Bound<T> {
    /// Where the range ends.
    pub value: T,
    /// The value itself is outside.
    pub exclusive: bool,
}
