//! The changes between two exports of one document.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use extract_core::__private::Json;
use extract_core::Dialect;
use extract_schema::diff::{self, Change, Class};
use extract_syntax::lock::refuse_merge_markers;

use super::facts::{FROM_STR, Fact};
use super::files::{self, Files};
use super::lock;

/// What can be told from the files that both have.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) list: Vec<Change>,
    /// The old version and the new, if the old lock can be read.
    pub(super) versions: Option<(u32, u32)>,
    /// Why an old file says nothing.
    pub(super) faults: Vec<anyhow::Error>,
}

impl Changes {
    /// `show` names an old file.
    pub(super) fn between(document: &str, old: &Files, new: &Files, show: &dyn Fn(&str) -> String) -> Changes {
        let mut changes = Changes::default();
        let both = |file: &String| old.get(file).zip(new.get(file));
        let (schema, lock) = (files::schema_name(document, Dialect::Full), files::lock_name(document));
        if let Some(texts) = both(&schema) {
            let outcome = changes.schemas(texts, &show(&schema));
            changes.faults.extend(outcome.err());
        }
        if let Some(texts) = both(&lock) {
            let outcome = changes.locks(texts, &show(&lock));
            changes.faults.extend(outcome.err());
        }
        // A provider's schema follows from the rest. Alone, it changes when this library writes it another way.
        if changes.list.is_empty() && changes.faults.is_empty() {
            let differs = |file: &&String| both(file).is_some_and(|(old, new)| !files::same(file, old, new));
            let reworded = new.keys().filter(|file| **file != lock).filter(differs);
            let change =
                |file: &String| Change::new("", Class::Prompt, format!("{} is written differently", show(file)));
            changes.list.extend(reworded.map(change));
        }
        changes
    }

    fn schemas(&mut self, (old, new): (&String, &String), file: &str) -> Result<()> {
        refuse_merge_markers(old).map_err(|fault| lock::error(file, fault))?;
        let old = Json::parse(old).with_context(|| format!("{file} cannot be read as JSON"))?;
        self.list.extend(diff::compare((&old, file), (&Json::parse(new)?, "the type's schema"))?);
        Ok(())
    }

    fn locks(&mut self, (old, new): (&String, &String), file: &str) -> Result<()> {
        let (old, new) = (lock::read(file, old)?, lock::read("the type's lock", new)?);
        self.list.extend(of_facts(&old.facts, &new.facts));
        self.list.sort_by(|a, b| a.path.cmp(&b.path));
        self.versions = Some((old.version, new.version));
        Ok(())
    }
}

/// The changes from one list of facts to another.
fn of_facts(old: &[Fact], new: &[Fact]) -> Vec<Change> {
    let mut versions: BTreeMap<_, [BTreeSet<&str>; 2]> = BTreeMap::new();
    for (side, facts) in [old, new].into_iter().enumerate() {
        for Fact { kind, path, name, text } in facts {
            versions.entry((path, kind, name)).or_default()[side].insert(text);
        }
    }
    let mut changes = Vec::new();
    for ((path, kind, name), texts) in versions.into_iter().filter(|(_, [old, new])| old != new) {
        let [old, new] = texts.map(|texts| (!texts.is_empty()).then(|| Vec::from_iter(texts).join(" and ")));
        let subject = match kind.as_str() {
            "rule" => format!("the rule {name}"),
            "number" | "string" => format!("the Rust type {name}"),
            _ => format!("`{kind}` {name}"),
        };
        let subject = subject.trim_end();
        let fate = if old.is_none() {
            "was added"
        } else if new.is_none() {
            "was removed"
        } else {
            "changed"
        };
        let message = match (&old, &new) {
            (Some(old), Some(new)) => format!("{subject} went from {old} to {new}"),
            (Some(text), None) | (None, Some(text)) if !text.is_empty() => format!("{subject} {fate}: {text}"),
            _ => format!("{subject} {fate}"),
        };
        let number = |text: &Option<String>| text.as_ref().and_then(|text| text.parse::<u64>().ok());
        changes.push(match kind.as_str() {
            "prompt" => Change::new(path, Class::Prompt, format!("the prompt {fate}")),
            "local" => Change::new(path, Class::Prompt, format!("{subject} {fate}")),
            "max_bytes" | "since" if number(&new) < number(&old) => Change::new(path, Class::BreaksRecords, message),
            "max_bytes" | "since" => Change::new(path, Class::BreaksConsumers, message),
            // A field that came, went or changed its JSON type shows in the schema.
            "number" | "string" if old.is_none() || new.is_none() => continue,
            "string" if new.as_deref() == Some(FROM_STR) => Change::new(path, Class::BreaksRecords, message),
            "string" => Change::new(path, Class::BreaksConsumers, message),
            "number" => Change::new(path, Class::BreaksRecords, message).also(Class::BreaksConsumers),
            _ => Change::new(path, Class::Rules, message),
        });
    }
    changes
}
