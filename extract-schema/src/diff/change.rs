//! A change, and its classes.

use std::collections::{BTreeMap, BTreeSet};

use extract_core::__private::Json;

/// Whom a change concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// A document that was valid may now be invalid, or be read as another variant.
    BreaksRecords,
    /// A document that was invalid may now be valid.
    BreaksConsumers,
    /// Gate 3 changed.
    Rules,
    /// The model sees something else.
    Prompt,
}

impl Class {
    /// The name that reports give it.
    pub fn name(self) -> &'static str {
        match self {
            Class::BreaksRecords => "breaks-records",
            Class::BreaksConsumers => "breaks-consumers",
            Class::Rules => "rules",
            Class::Prompt => "prompt",
        }
    }
}

/// One difference between two versions.
#[derive(Clone, Debug)]
pub struct Change {
    /// A JSON Pointer into a document, with `*` for any item or key.
    pub path: String,
    /// Whom it concerns. A remark has no class.
    pub classes: BTreeSet<Class>,
    /// What changed, in words.
    pub message: String,
    /// For a class, a verified document that shows it.
    pub witnesses: BTreeMap<Class, Json>,
}

impl Change {
    /// A change of one class, with no witness.
    pub fn new(path: impl Into<String>, class: Class, message: impl Into<String>) -> Change {
        Change { path: path.into(), ..Change::unclassed(message) }.also(class)
    }

    /// A remark on the files, which changes nothing for a document.
    pub fn unclassed(message: impl Into<String>) -> Change {
        Change { path: String::new(), classes: BTreeSet::new(), message: message.into(), witnesses: BTreeMap::new() }
    }

    /// Adds a class.
    pub fn also(mut self, class: Class) -> Change {
        self.classes.insert(class);
        self
    }

    pub(super) fn shown_by(mut self, witness: Option<Json>) -> Change {
        self.witnesses.extend(self.classes.first().copied().zip(witness));
        self
    }

    /// Whether it calls for a new version.
    pub fn alters_contract(&self) -> bool {
        self.classes.iter().any(|class| *class != Class::Prompt)
    }
}

/// Joins what was found twice, once in each direction.
#[derive(Default)]
pub(super) struct Changes(BTreeMap<(String, String), Change>);

impl Changes {
    pub(super) fn add(&mut self, change: Change) {
        let key = (change.path.clone(), change.message.clone());
        if let Some(known) = self.0.get_mut(&key) {
            known.classes.extend(change.classes);
            for (class, witness) in change.witnesses {
                known.witnesses.entry(class).or_insert(witness);
            }
        } else {
            self.0.insert(key, change);
        }
    }

    pub(super) fn into_sorted(self) -> Vec<Change> {
        self.0.into_values().collect()
    }
}
