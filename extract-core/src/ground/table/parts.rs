//! Where the items of a document's parts are printed, so that a row which two parts give is known for one row.

use super::Item;
use super::placing::{Finder, Identity, Value, place};
use super::sheet::Sheet;
use crate::ground::Source;

/// The line that prints an item.
pub(crate) struct Printing {
    pub(crate) line: usize,
    /// The number of its page.
    pub(crate) page: u32,
    /// The item's fields that it prints.
    pub(crate) columns: Vec<u64>,
}

impl Source {
    /// The line of each item of each part, which comes with the number of its first page. Two items share a line only
    /// if they are of different parts.
    pub(crate) fn printings(&self, parts: &[(u32, Vec<Item>)]) -> Vec<Vec<Option<Printing>>> {
        let readings = Sheet::readings(self).map(|sheet| {
            let mut finder = Finder::new(&sheet);
            let of_part = |(first_page, items): &(u32, Vec<Item>)| {
                let values = Vec::from_iter(items.iter().map(|item| finder.values(item)));
                let start = sheet.lines_of_page(self.pages().partition_point(|page| page.number < *first_page)).start;
                let placed = place(&sheet, &values, Identity::of(&sheet, &values), start);
                Vec::from_iter(values.iter().zip(placed).map(|(values, placed)| {
                    let line = placed?.line;
                    // A text that runs on into the next line is one printing, whichever part gives it.
                    let is_here = |value: &&Value| value.hits_on(line).any(|hit| sheet.line_of(hit.last) == line);
                    let columns = values.iter().filter(is_here).map(|value| value.column).collect();
                    Some(Printing { line, page: self.pages().get(sheet.lines.get(line)?.page)?.number, columns })
                }))
            };
            Vec::from_iter(parts.iter().map(of_part))
        });
        let printed = |parts: &Vec<Vec<Option<Printing>>>| -> usize {
            parts.iter().flatten().flatten().map(|printing| printing.columns.len()).sum()
        };
        readings.reduce(|one, next| if printed(&next) > printed(&one) { next } else { one }).unwrap_or_default()
    }
}
