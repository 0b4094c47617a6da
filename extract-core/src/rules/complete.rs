//! The check of `complete`: whether the source prints a row that no item of a list covers.

use std::collections::{BTreeMap, HashMap};

use super::{Grounding, Path, Run};
use crate::ground::table::{Item, Missed, hash};
use crate::ground::{Place, Source};
use crate::leaf::{Leaf, leaves_under};
use crate::report::{Finding, Severity, Skipped};
use crate::write::Tokens;

pub(crate) const ROW_MISSED: &str = "row_missed";

/// The row behind a `row_missed`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MissedRow {
    pub(crate) place: Place,
    /// Such as `page 3, line 12`. It tells apart the rows that are missed at one index.
    pub(crate) name: String,
    /// This is document data.
    pub(crate) text: String,
}

/// A place has no float that could differ from itself.
impl Eq for MissedRow {}

/// The lists of one field. There are several where the field is in a list's item, and they share a table.
#[derive(Default)]
struct Table<'a> {
    pointers: Vec<&'a str>,
    items: Vec<Item>,
    /// The list and the index of each item.
    owners: Vec<(&'a str, usize)>,
}

impl Run<'_> {
    /// Notes a `complete` list. It is checked last, since any other value of the document may account for a line.
    pub fn complete(&mut self, path: &Path<'_>) {
        self.lists.push(path.pointer());
    }

    /// Checks the lists that were noted. `document` gives the whole value.
    #[cold]
    pub(crate) fn check_lists(&mut self, document: &Tokens<'_>) {
        let (mut lists, leaves) = (std::mem::take(&mut self.lists), leaves_under(String::new(), None, document));
        let mut order = HashMap::new();
        // A newtype and the field that holds it may both say `complete`.
        lists.dedup();
        let mut fields = BTreeMap::<usize, Vec<&str>>::new();
        for pointer in &lists {
            let way = Vec::from_iter(pointer.split('/').filter(|segment| segment.parse::<usize>().is_err()));
            let next = order.len();
            fields.entry(*order.entry(way).or_insert(next)).or_default().push(pointer);
        }
        for pointers in fields.into_values() {
            let (table, elsewhere) = Table::of(pointers, &leaves);
            let first = table.pointers.first().copied().unwrap_or_default();
            match self.grounding {
                Grounding::Source(source) if !table.items.is_empty() => self.check_table(source, &table, &elsewhere),
                Grounding::Required => self.cannot_check(
                    first,
                    "expected a source to look for missed rows in; give one with `source`, or say `without_source`",
                ),
                _ => self.found.skipped.push(Skipped { path: first.to_owned(), code: ROW_MISSED }),
            }
        }
    }

    fn check_table(&mut self, source: &Source, table: &Table<'_>, elsewhere: &[&Leaf]) {
        let coverage = source.coverage(&table.items, elsewhere.iter().map(|leaf| &leaf.value));
        let unplaced = table.items.len() - coverage.placed;
        if coverage.placed == 0 || unplaced > 2 && 3 * unplaced > table.items.len() {
            let message = "expected a source that prints the items on lines of their own, to look for missed rows in";
            return self.cannot_check(table.pointers.first().copied().unwrap_or_default(), message);
        }
        for missed in coverage.missed {
            self.found.add(Severity::Error, || {
                let (path, name) = (table.gap(&missed), format!("page {}, line {}", missed.place.page(), missed.line));
                let message = format!("expected an item for the row that the source prints on {name}");
                let row = Some(Box::new(MissedRow { place: missed.place, name, text: missed.text }));
                Finding { row, ..Finding::new(3, ROW_MISSED, path, message) }
            });
        }
    }

    fn cannot_check(&mut self, list: &str, message: &'static str) {
        self.found.add(Severity::Error, || Finding::new(3, "unchecked", list.to_owned(), message));
    }
}

impl<'a> Table<'a> {
    /// The table of the lists at `pointers`, which are all as deep, and the leaves outside them.
    fn of(mut pointers: Vec<&'a str>, leaves: &'a [Leaf]) -> (Table<'a>, Vec<&'a Leaf>) {
        let depth = pointers.first().map_or(0, |pointer| pointer.matches('/').count());
        let (mut table, mut elsewhere) = (Table { pointers: pointers.clone(), ..Table::default() }, Vec::new());
        pointers.sort_unstable();
        for leaf in leaves {
            let owner = leaf.path.match_indices('/').nth(depth).and_then(|(at, _)| {
                let (list, rest) = leaf.path.split_at_checked(at)?;
                let (index, within) = rest.get(1..)?.split_once('/').unwrap_or((rest.get(1..)?, ""));
                pointers.binary_search(&list).ok().and(Some(((list, index.parse().ok()?), within)))
            });
            let Some((owner, within)) = owner else {
                elsewhere.push(leaf);
                continue;
            };
            if table.owners.last() != Some(&owner) {
                table.owners.push(owner);
                table.items.push(Item::new());
            }
            table.items.last_mut().into_iter().for_each(|item| item.push((hash(within), leaf.value.clone())));
        }
        (table, elsewhere)
    }

    /// The pointer at which a JSON Patch would insert the row. Between two lists, it goes to the nearer one.
    fn gap(&self, missed: &Missed) -> String {
        let owner = |neighbour: Option<(usize, usize)>| Some((*self.owners.get(neighbour?.0)?, neighbour?.1));
        match (owner(missed.above), owner(missed.below)) {
            (Some(((upper, _), up)), Some(((list, index), down))) if upper != list && down < up => {
                format!("{list}/{index}")
            }
            (Some(((list, index), _)), _) => format!("{list}/{}", index + 1),
            (None, Some(((list, index), _))) => format!("{list}/{index}"),
            (None, None) => String::new(),
        }
    }
}
