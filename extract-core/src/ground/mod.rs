//! Finding a document's values in its source.
//!
//! A [`Source`] is a document's text, with pages and word boxes where they are known. The gates ask it whether a
//! `grounded` value is printed, and `locate` gives each value's [`Location`].

mod amounts;
mod arrangement;
mod cents;
mod convention;
mod dates;
mod index;
mod label;
mod layout;
mod lenient;
mod location;
mod page;
#[cfg(feature = "engine")]
mod page_text;
mod printings;
mod punctuation;
mod rank;
#[cfg(feature = "engine")]
mod recognized;
mod rows;
mod sign;
mod source;
mod stored;
pub(crate) mod table;
mod text;
mod tokens;
mod transcript;
mod typed;
mod units;

pub use convention::{DateOrder, DecimalMark};
pub use layout::LayoutError;
pub use location::{Location, Place, Region};
pub use page::{Page, PageWords};
#[cfg(feature = "engine")]
pub(crate) use page_text::PageText;
pub use source::Source;
pub use transcript::{Reading, Transcript, Word};
pub use typed::{read_amount, read_date};

use crate::leaf::Leaf;

/// What the engine and `extract-xtask` call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use super::stored::{Conventions, is_newer, restore, restore_locations, store};

    /// Where each leaf is printed: a location for each, in their order.
    pub fn locate(source: &super::Source, leaves: &[crate::leaf::Leaf]) -> Vec<super::Location> {
        source.locate_leaves(leaves)
    }

    /// Every number and date that it prints, in no order: the first byte, the value, and whether the reading is open.
    pub fn readings(source: &super::Source) -> impl Iterator<Item = (usize, crate::leaf::Scalar, bool)> {
        let index = source.index();
        index.printings.iter().filter_map(|(key, hit)| Some((index.range(hit).start, key.scalar()?, hit.open)))
    }

    /// `text` without what a search is blind to: case, compatibility forms, invisible characters and spacing.
    pub fn folded(text: &str) -> String {
        super::tokens::Tokens::new(text).folded().to_owned()
    }

    /// The boxes of a page, each with its bytes of the source's text.
    pub fn words(page: &super::Page) -> impl Iterator<Item = (std::ops::Range<usize>, super::Region)> {
        page.words.iter().map(|word| (word.range.clone(), word.region))
    }
}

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
    /// Whether it prints the leaf's value.
    pub(crate) fn prints(&self, leaf: &Leaf) -> Printed {
        let index = self.index();
        if index.tokens.get(0).is_none() {
            return Printed::Unknown;
        }
        match &*index.find(leaf) {
            [] => Printed::No,
            hits if hits.iter().all(|hit| hit.open) => Printed::Ambiguous,
            _ => Printed::Yes,
        }
    }

    /// Every date that it prints, under any open reading: sorted, each once.
    pub(crate) fn printed_dates(&self) -> Vec<jiff::civil::Date> {
        let mut dates: Vec<_> = self.index().printings.dates().collect();
        dates.sort_unstable();
        dates
    }

    /// Where each leaf is printed.
    pub(crate) fn locate_leaves(&self, leaves: &[Leaf]) -> Vec<Location> {
        rank::locate(self, self.index(), leaves)
    }
}
