//! A change, its classes, and how it is printed.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use extract_core::__private::Json;

/// A longer witness is left to `--json`.
const MAX_WITNESS_SHOWN: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    BreaksRecords,
    BreaksConsumers,
    Rules,
    Prompt,
}

impl Class {
    fn name(self) -> &'static str {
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
    witnesses: BTreeMap<Class, Json>,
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

/// Writes to standard output, in words or as JSON Lines.
pub(crate) struct Printer {
    json: bool,
    out: io::Stdout,
}

impl Printer {
    pub(crate) fn new(json: bool) -> Printer {
        Printer { json, out: io::stdout() }
    }

    /// A line for people, which JSON Lines leave out.
    pub(crate) fn heading(&mut self, text: &str) -> io::Result<()> {
        if self.json { Ok(()) } else { writeln!(self.out, "{}", plain(text)) }
    }

    pub(crate) fn change(&mut self, document: &str, status: &str, change: &Change) -> io::Result<()> {
        let classes = change.classes.iter().map(|class| class.name());
        if self.json {
            let witnesses = change.witnesses.iter().map(|(class, witness)| (class.name(), witness.clone()));
            let line = Json::object([
                ("document", document.into()),
                ("path", change.path.as_str().into()),
                ("classes", Json::Array(classes.map(Json::from).collect())),
                ("message", change.message.as_str().into()),
                ("status", status.into()),
                ("witnesses", Json::object(witnesses)),
            ]);
            return writeln!(self.out, "{line}");
        }
        let path = if change.path.is_empty() { String::new() } else { format!("{}: ", change.path) };
        let classes = classes.collect::<Vec<_>>().join(", ");
        let classes = if classes.is_empty() { classes } else { format!(" [{classes}]") };
        self.heading(&format!("  {path}{}{classes}", change.message))?;
        change.witnesses.iter().try_for_each(|(class, witness)| {
            let verdicts = if *class == Class::BreaksRecords { "was valid, is not" } else { "is valid, was not" };
            let mut text = witness.to_string();
            if text.len() > MAX_WITNESS_SHOWN {
                text = format!("a document of {} bytes, which --json prints", text.len());
            }
            self.heading(&format!("      {verdicts}: {text}"))
        })
    }
}

/// A schema's text must not steer the terminal. The escapes are JSON's, so a witness can still be copied.
fn plain(text: &str) -> String {
    let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    text.chars().map(escaped).collect()
}
