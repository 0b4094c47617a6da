//! Finding a document's values in its source.

use crate::leaf::{Leaf, Scalar};

/// A document's text.
pub struct Source;

/// Where a value is printed.
pub struct Location;

/// Whether a source prints a value.
pub(crate) enum Printed {
    Yes,
    /// Only under one of two open readings.
    Ambiguous,
    No,
    /// The source has no text to look in.
    Unknown,
}

impl Source {
    /// Whether it prints `value`.
    pub(crate) fn prints(&self, _value: &Scalar) -> Printed {
        todo!()
    }

    /// Every date that it prints, under any open reading: sorted, each once.
    pub(crate) fn printed_dates(&self) -> Vec<jiff::civil::Date> {
        todo!()
    }

    /// Where each leaf is printed.
    pub(crate) fn locate_leaves(&self, _leaves: &[Leaf]) -> Vec<Location> {
        todo!()
    }
}
