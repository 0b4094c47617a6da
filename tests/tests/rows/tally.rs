//! Deletes items from a right reply, and counts what `complete` makes of that.

use std::fmt;

use extract_core::Source;
use extract_core::prelude::*;
use serde_json::{Value, json};

/// Any table: each row is its values, and `other` has those outside the list.
#[derive(Extract)]
#[extract(document = "any_table", providers())]
struct AnyTable {
    other: Vec<Option<Cell>>,
    #[extract(complete)]
    rows: Vec<Vec<Option<Cell>>>,
}

#[derive(Extract)]
#[serde(untagged)]
enum Cell {
    Number(f64),
    Date(Date),
    Text(String),
}

pub struct Labelled {
    pub source: Source,
    pub other: Value,
    pub rows: Vec<Value>,
}

#[derive(Default)]
pub struct Tally {
    pub rows: usize,
    pub deleted: usize,
    /// A deletion counts as found only if its finding has the index where the row belongs.
    pub found: usize,
    /// The words of each other finding.
    pub false_alarms: Vec<String>,
}

fn cells(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(cells).collect(),
        Value::Object(members) => members.values().flat_map(cells).collect(),
        scalar => vec![scalar.clone()],
    }
}

impl Tally {
    /// `deleted` are indices, in order.
    pub fn add(&mut self, table: &Labelled, deleted: &[usize]) {
        let kept = table.rows.iter().enumerate().filter(|(index, _)| !deleted.contains(index));
        let reply = json!({"other": cells(&table.other), "rows": Vec::from_iter(kept.map(|(_, row)| cells(row)))});
        let reply = reply.to_string();
        let report = AnyTable::gate(&()).source(&table.source).check(&AnyTable::parse(&reply).unwrap());
        let mut gaps = Vec::from_iter(deleted.iter().enumerate().map(|(gone, at)| format!("/rows/{}", at - gone)));
        for (finding, words) in report.findings().iter().zip(report.words::<AnyTable>(&reply)) {
            match gaps.iter().position(|gap| gap == finding.path()) {
                Some(at) => drop(gaps.remove(at)),
                None => self.false_alarms.push(words),
            }
        }
        self.rows += table.rows.len();
        self.deleted += deleted.len();
        self.found += deleted.len() - gaps.len();
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { rows, deleted, found, false_alarms } = self;
        write!(f, "{found} of {deleted} deletions found, {} false alarms in {rows} rows", false_alarms.len())?;
        false_alarms.iter().take(3).try_for_each(|words| write!(f, "\n    {words}"))
    }
}
