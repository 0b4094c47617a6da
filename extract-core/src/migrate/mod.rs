//! Brings data that was written under an earlier version up to today's, on its JSON and with its digits intact.
//!
//! The data goes through each version that changed something. For each, the `migrate` step runs first, so that it sees
//! the data as the version before wrote it. Then names change, and the fields that the version added are filled in.

mod names;
#[cfg(any(test, feature = "engine"))]
mod pointers;
mod rename;
mod stored;
mod tree;
mod untagged;

use std::collections::{BTreeSet, HashSet};

#[cfg(feature = "engine")]
pub(crate) use pointers::{Upgraded, renamed_field, upgrade};
pub use stored::{MigrationError, StoredValue};

use crate::json::{Json, without_bom};
use crate::read::{Reading, read};
use crate::report::{Collector, Finding, Report, Severity};
use crate::shape::{Body, Field, Renamed, Root, Shape};
use rename::Renaming;
use tree::Node;

/// The JSON of data from an earlier `version`, in today's form; `None` if no rename and no step concerns it.
pub(crate) fn rewrite(root: &Root, bytes: &[u8], version: u32) -> Result<Option<String>, Report> {
    let history = History::after(root, version);
    if !history.rewrites {
        return Ok(None);
    }
    Ok(Some(history.apply(parse(root, bytes)?)?.to_json().to_string()))
}

/// Gate 1.
fn parse(root: &Root, bytes: &[u8]) -> Result<Json, Report> {
    match (without_bom(bytes).len() <= root.max_bytes).then(|| Json::parse(bytes)) {
        Some(Ok(json)) => Ok(json),
        // A reading that takes no value gives the finding that says what is wrong with the text.
        _ => read(bytes, Reading { max_bytes: root.max_bytes, version: None, cap: 1 }, |_, _| None),
    }
}

/// Drops the findings' places in the rewritten text, which the caller never sees.
pub(crate) fn without_spans(report: &Report) -> Report {
    let mut collector = Collector::new(usize::MAX);
    collector.truncated = report.truncated();
    collector.errors.extend(report.findings().iter().map(|finding| Finding { span: None, ..finding.clone() }));
    collector.finish()
}

/// What a document type has changed since some data was written.
struct History<'a> {
    root: &'a Root,
    /// The version that the data was written under.
    written: u32,
    /// Each later version that changed something, up to today's.
    versions: BTreeSet<u32>,
    /// Whether there is a rename or a step among the changes. The reader copes with added fields by itself.
    rewrites: bool,
}

impl<'a> History<'a> {
    fn after(root: &'a Root, written: u32) -> History<'a> {
        let mut history = History { root, written, versions: BTreeSet::new(), rewrites: false };
        history.note(root.version);
        for step in root.migrations {
            history.rewrites |= history.note(step.from.saturating_add(1));
        }
        history.visit(root.shape, &mut HashSet::new());
        history
    }

    /// Notes a version that changed something, and tells whether the data is older.
    fn note(&mut self, version: u32) -> bool {
        // A nested type may name a version that this document has not reached. Today's data has that change already.
        let version = version.min(self.root.version);
        if self.written < version {
            self.versions.insert(version);
        }
        self.written < version
    }

    fn note_renames(&mut self, renames: &[Renamed]) {
        for renamed in renames {
            self.rewrites |= self.note(renamed.before);
        }
    }

    /// A link leads to a type around this one, which has been visited.
    fn visit(&mut self, shape: &Shape, visited: &mut HashSet<u64>) {
        match shape {
            Shape::Nullable(inner) | Shape::List(inner) => self.visit(inner, visited),
            Shape::Named(named) if visited.insert(named.id) => match named.body {
                Body::Struct(_) | Body::Newtype(_) => self.visit_fields(shape.own_fields(0), visited),
                Body::Enum(_, variants) => {
                    for variant in variants {
                        self.note_renames(variant.renamed_from);
                        self.visit_fields(variant.data.fields(), visited);
                    }
                }
            },
            _ => {}
        }
    }

    fn visit_fields(&mut self, fields: &[Field], visited: &mut HashSet<u64>) {
        for field in fields {
            self.note(field.since);
            self.note_renames(field.renamed_from);
            self.visit(field.shape, visited);
        }
    }

    fn apply(&self, json: Json) -> Result<Node, Report> {
        let mut value = StoredValue(Node::stored(json));
        for &version in &self.versions {
            let from = version - 1;
            for step in self.root.migrations.iter().filter(|step| step.from == from) {
                (step.run)(&mut value).map_err(|error| error.into_report(from))?;
            }
            let to = if version == self.root.version { names::TODAY } else { version };
            Renaming { written: self.written, from, to }.value(&mut value.0, self.root.shape);
        }
        Ok(value.0)
    }
}

impl MigrationError {
    /// The report on data whose step from this version has failed.
    fn into_report(self, from: u32) -> Report {
        let message = format!("the step from version {from} to {} failed: {}", from + 1, self.reason);
        let mut collector = Collector::new(1);
        collector.add(Severity::Error, || Finding::new(2, "migration", self.path, message));
        collector.finish()
    }
}
