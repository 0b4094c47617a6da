//! `diff`: what changed between two JSON Schemas, and what that breaks.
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
mod print;
mod regex;
mod sample;
mod scalars;
mod validate;
mod value;
mod witness;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use extract_core::__private::Json;

pub(crate) use change::{Change, Class};
pub(crate) use print::Printer;

use crate::schema_file;
use crate::verdict::Verdict;

/// Compare two JSON Schema files, and say what each change breaks
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The schema as it was
    old: PathBuf,
    /// The schema as it is
    new: PathBuf,
    /// Print a line of JSON for each change
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self) -> Result<Verdict> {
        let (old, new) = (schema_file::read(&self.old)?.schema, schema_file::read(&self.new)?.schema);
        let changes = compare((&old, &self.old.display().to_string()), (&new, &self.new.display().to_string()))?;
        let mut printer = Printer::new(self.json);
        let document = document_name(&self.new);
        printer.changes(&document, "changed", &changes)?;
        if changes.is_empty() {
            printer.text(&format!("{document}: no change"))?;
        }
        Ok(Verdict::passed_if(!changes.iter().any(Change::alters_contract)))
    }
}

fn document_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".json").trim_end_matches(".schema").to_owned()
}

/// The changes from one schema to another. Each comes with the name of its file, for errors.
pub(crate) fn compare((old, old_file): (&Json, &str), (new, new_file): (&Json, &str)) -> Result<Vec<Change>> {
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
