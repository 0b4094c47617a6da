//! Where gate 3 is in a value. The steps stand on the stack, and become a pointer only for a finding.

use crate::json::escape_segment;
use crate::shape::Shape;

/// The way from the root to a value.
pub enum Path<'a> {
    /// The document itself.
    Root,
    /// The value of a key.
    Key(&'a Path<'a>, &'static str),
    /// An item of a list.
    Index(&'a Path<'a>, usize),
}

impl Path<'_> {
    /// One step further, to the value of a key.
    #[inline]
    pub fn key(&self, key: &'static str) -> Path<'_> {
        Path::Key(self, key)
    }

    #[inline]
    pub(crate) fn index(&self, index: usize) -> Path<'_> {
        Path::Index(self, index)
    }

    pub(crate) fn pointer(&self) -> String {
        match self {
            Path::Root => String::new(),
            Path::Key(parent, key) => parent.pointer() + "/" + &escape_segment(key),
            Path::Index(parent, index) => format!("{}/{index}", parent.pointer()),
        }
    }

    /// The pointer of the field that these Rust names lead to, from this value, whose shape is `shape`.
    pub(super) fn pointer_to<'i>(&self, shape: &Shape, idents: impl IntoIterator<Item = &'i str>) -> String {
        self.pointer() + &shape.pointer(idents)
    }
}
