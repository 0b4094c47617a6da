//! What changed between two JSON Schemas, and what that breaks.
//!
//! Both files are compiled into one `graph`. `gaps` tries to prove that one accepts all that the other does, in each
//! direction, and whatever it cannot prove is a break. `witness` looks for a document that shows it. `pairs` finds
//! what changes no verdict: descriptions, orders, and which variant a value is read as.

mod branch;
mod change;
mod check;
mod compile;
mod gaps;
mod graph;
mod pairs;
mod regex;
mod sample;
mod scalars;
mod validate;
mod value;
mod witness;

use anyhow::{Context, Result};
use extract_core::__private::Json;

pub use change::{Change, Class};

/// The changes from one schema to another. Each comes with the name of its file, for errors.
pub fn compare((old, old_file): (&Json, &str), (new, new_file): (&Json, &str)) -> Result<Vec<Change>> {
    let mut graph = graph::Graph::default();
    let old_root = graph.add(old).with_context(|| old_file.to_owned())?;
    let new_root = graph.add(new).with_context(|| new_file.to_owned())?;
    if old == new {
        return Ok(Vec::new());
    }

    let mut comparison = gaps::Comparison::new(&graph);
    let mut changes = change::Changes::default();
    for (class, from, to) in [(Class::BreaksRecords, old_root, new_root), (Class::BreaksConsumers, new_root, old_root)]
    {
        graph.refuel();
        let gaps = comparison.gaps(&[from], &[to], class == Class::BreaksRecords);
        graph.refuel();
        let mut sampler = sample::Sampler::new(&graph);
        for gap in gaps.iter() {
            let witness = witness::find(&mut sampler, gap, from, to);
            changes.add(Change::new(gap.path(), class, gap.message.clone()).shown_by(witness));
        }
    }
    graph.refuel();
    pairs::compare(&mut comparison, old_root, new_root).into_iter().for_each(|change| changes.add(change));

    let mut changes = changes.into_sorted();
    if changes.is_empty() && value::canonical(old) != value::canonical(new) {
        changes.push(Change::new(
            "",
            Class::Prompt,
            "the schema is written differently, and accepts the same documents",
        ));
    }
    Ok(changes)
}
