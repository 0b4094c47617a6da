//! A change, and its classes.

use std::collections::{BTreeMap, BTreeSet};

use extract_core::__private::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    BreaksRecords,
    BreaksConsumers,
    Rules,
    Prompt,
}

impl Class {
    pub(super) fn name(self) -> &'static str {
        match self {
            Class::BreaksRecords => "breaks-records",
            Class::BreaksConsumers => "breaks-consumers",
            Class::Rules => "rules",
            Class::Prompt => "prompt",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Change {
    /// A JSON Pointer into a document, with `*` for any item or key.
    pub(crate) path: String,
    pub(crate) classes: BTreeSet<Class>,
    pub(crate) message: String,
    /// For a class, a verified document that shows it.
    pub(super) witnesses: BTreeMap<Class, Json>,
}

impl Change {
    pub(crate) fn new(path: impl Into<String>, class: Class, message: impl Into<String>) -> Change {
        Change { path: path.into(), ..Change::unclassed(message) }.also(class)
    }

    /// A remark on the files, which changes nothing for a document.
    pub(crate) fn unclassed(message: impl Into<String>) -> Change {
        Change { path: String::new(), classes: BTreeSet::new(), message: message.into(), witnesses: BTreeMap::new() }
    }

    pub(crate) fn also(mut self, class: Class) -> Change {
        self.classes.insert(class);
        self
    }

    pub(super) fn shown_by(mut self, witness: Option<Json>) -> Change {
        self.witnesses.extend(self.classes.first().copied().zip(witness));
        self
    }

    pub(crate) fn alters_contract(&self) -> bool {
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
