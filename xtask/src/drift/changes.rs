//! The changes between two exports of one document.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use extract_core::__private::{Json, Root};
use extract_core::Dialect;
use extract_schema::diff::{self, Change, Class};
use extract_syntax::lock::refuse_merge_markers;

use super::earlier::named_as_in;
use super::facts::{self, FROM_STR, Fact};
use super::files::{self, Files};
use super::lock::{self, Locked};
use super::renames;

/// What can be told from the files that both have.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) list: Vec<Change>,
    /// The old version, if the old lock can be read.
    pub(super) old_version: Option<u32>,
    /// The old export, if both its schema and its lock can be read.
    pub(super) old: Option<Exported>,
    /// Why an old file says nothing.
    pub(super) faults: Vec<anyhow::Error>,
}

/// What was exported for a document.
pub(super) struct Exported {
    pub(super) schema: Json,
    pub(super) lock: Locked,
}

impl Changes {
    /// `new` has the files of `root`, and `show` names an old file.
    pub(super) fn between(root: &'static Root, old: &Files, new: &Files, show: &dyn Fn(&str) -> String) -> Changes {
        let mut changes = Changes::default();
        let both = |file: &String| old.get(file).zip(new.get(file));
        let (schema_name, lock_name) = (files::schema_name(root.name, Dialect::Full), files::lock_name(root.name));
        let schema = both(&schema_name).map(|texts| changes.schemas(texts, &show(&schema_name)));
        let schema = changes.unless_faulty(schema);
        let lock = changes.unless_faulty(old.get(&lock_name).map(|text| lock::read(&show(&lock_name), text)));
        if let Some(lock) = lock {
            changes.list.extend(of_facts(root, &lock));
            changes.list.extend(schema.iter().flat_map(|schema| renames::suggest(root, schema, lock.version)));
            changes.list.sort_by(|a, b| a.path.cmp(&b.path));
            changes.old_version = Some(lock.version);
            changes.old = schema.map(|schema| Exported { schema, lock });
        }
        // A provider's schema follows from the rest. Alone, it changes when this library writes it another way.
        if changes.list.is_empty() && changes.faults.is_empty() {
            let differs = |file: &&String| both(file).is_some_and(|(old, new)| !files::same(file, old, new));
            let reworded = new.keys().filter(|file| **file != lock_name).filter(differs);
            let change =
                |file: &String| Change::new("", Class::Prompt, format!("{} is written differently", show(file)));
            changes.list.extend(reworded.map(change));
        }
        changes
    }

    /// Lists the changes of the schema, and gives the old one.
    fn schemas(&mut self, (old, new): (&String, &String), file: &str) -> Result<Json> {
        refuse_merge_markers(old).map_err(|fault| lock::error(file, fault))?;
        let old = Json::parse(old).with_context(|| format!("{file} cannot be read as JSON"))?;
        self.list.extend(diff::compare((&old, file), (&Json::parse(new)?, "the type's schema"))?);
        Ok(old)
    }

    /// What an old file says, if it is there and can be read. If it cannot, that is noted.
    fn unless_faulty<T>(&mut self, outcome: Option<Result<T>>) -> Option<T> {
        outcome?.map_err(|fault| self.faults.push(fault)).ok()
    }
}

/// The facts of one kind, path and name, on both sides.
#[derive(Default)]
struct Sides<'a> {
    old: BTreeSet<&'a str>,
    /// Under the old version's names, so that a rename alone changes no other fact.
    new: BTreeSet<&'a str>,
    /// The same under today's names, for the message.
    today: Vec<&'a Fact>,
}

/// The changes from the facts of a lock to those of the type.
pub(super) fn of_facts(root: &'static Root, lock: &Locked) -> Vec<Change> {
    let (renamed_back, today) = (facts::of(named_as_in(root, lock.version)), facts::of(root));
    let mut all: BTreeMap<_, Sides<'_>> = BTreeMap::new();
    for Fact { kind, path, name, text } in &lock.facts {
        all.entry((path, kind, name)).or_default().old.insert(text);
    }
    for (Fact { kind, path, name, text }, today) in renamed_back.iter().zip(&today) {
        let sides = all.entry((path, kind, name)).or_default();
        sides.new.insert(text);
        sides.today.push(today);
    }
    let mut changes = Vec::new();
    for ((path, kind, name), sides) in all.into_iter().filter(|(_, sides)| sides.old != sides.new) {
        let (path, name) = sides.today.first().map_or((path, name), |fact| (&fact.path, &fact.name));
        let texts = [sides.old, sides.today.iter().map(|fact| fact.text.as_str()).collect()];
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
            "local" | "long" => Change::new(path, Class::Prompt, format!("{subject} {fate}")),
            "max_bytes" | "since" if number(&new) < number(&old) => Change::new(path, Class::BreaksRecords, message),
            "max_bytes" | "since" => Change::new(path, Class::BreaksConsumers, message),
            // Like `since`, a rename or a step lets older data open, which is stranded again without it.
            "renamed_from" | "migrate" if old.is_none() => Change::new(path, Class::BreaksConsumers, message),
            "renamed_from" | "migrate" => Change::new(path, Class::BreaksRecords, message),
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
