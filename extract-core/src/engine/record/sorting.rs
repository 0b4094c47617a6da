//! What a file of unknown content was found to hold, and how each of its parts points back at it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Record;
use crate::engine::key::Key;
use crate::engine::source::Pictured;

/// What stands for the type in the key of a file's own record.
pub(crate) const FILES: &str = "_inbox";
/// What stands for the type of pages that are of none.
pub(crate) const OTHER: &str = "other";

/// Some pages of a sorted file, which are one document and have one record.
///
/// It serializes as `{"type", "first_page", "last_page", "id"}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    #[serde(rename = "type")]
    document: String,
    first_page: u32,
    last_page: u32,
    id: String,
}

impl Part {
    /// A part of the file `file`, which has `count` pages.
    pub(crate) fn new(document: &str, pages: &RangeInclusive<u32>, file: &str, count: u32) -> Part {
        let (first_page, last_page) = (*pages.start(), *pages.end());
        let id = if *pages == (1..=count) { file.to_owned() } else { format!("{file}#{first_page}-{last_page}") };
        Part { document: document.to_owned(), first_page, last_page, id }
    }

    /// The name of its type, or `other`.
    pub fn document(&self) -> &str {
        &self.document
    }

    /// Its first and its last page, counted from the file's first.
    pub fn pages(&self) -> RangeInclusive<u32> {
        self.first_page..=self.last_page
    }

    /// The key of its record. The id is the file's and then `#3-5`, or the file's alone if it is the only part.
    pub fn key(&self) -> Key {
        Key::new(&self.document, &self.id)
    }

    pub(crate) fn overlaps(&self, other: &Part) -> bool {
        self.first_page <= other.last_page && other.first_page <= self.last_page
    }
}

/// What a file's own record keeps.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sorting {
    /// Each page is in one of them. There are none until the file has been sorted.
    pub(crate) parts: Vec<Part>,
    /// The parts before the last change, which come back if that change cannot be carried out.
    pub(crate) previous: Vec<Part>,
    /// Every other record that has held pages of the file.
    pub(crate) former: Vec<Part>,
    /// The types that the model could choose from.
    pub(crate) among: Vec<String>,
    pub(crate) pictured: Pictured,
}

impl Sorting {
    pub(crate) fn replace_parts(&mut self, parts: Vec<Part>) {
        self.previous = std::mem::replace(&mut self.parts, parts);
        self.former.extend(self.previous.iter().cloned());
        self.former.retain(|part| !self.parts.contains(part));
    }
}

/// What a part's record keeps of its file.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PartOf {
    /// The file's id.
    pub(crate) file: String,
    pub(crate) pictured: Pictured,
}

impl Record {
    /// The parts that a [sorted](crate::engine::Inbox) file holds, in the order of their pages. Other records have none.
    pub fn sorting(&self) -> &[Part] {
        self.body.sorting.as_ref().map_or(&[], |sorting| &sorting.parts)
    }

    /// If it came of sorting a file, the key of that file's own record.
    pub fn part_of(&self) -> Option<Key> {
        self.body.part_of.as_ref().map(|part| Key::new(FILES, &part.file))
    }

    /// Whether it is rejected because its pages were sorted into other records. Only sorting them back reopens it.
    pub fn is_replaced(&self) -> bool {
        self.body.is_replaced
    }
}
