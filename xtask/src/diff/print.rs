//! Changes in words, or as JSON Lines.

use std::io::{self, Write as _};

use extract_core::__private::Json;
use extract_schema::diff::{Change, Class};

use crate::text::printable;

/// A longer witness is left to `--json`.
const MAX_WITNESS_SHOWN: usize = 2000;

/// Writes to standard output.
pub(crate) struct Printer {
    json: bool,
    out: io::Stdout,
}

impl Printer {
    pub(crate) fn new(json: bool) -> Printer {
        Printer { json, out: io::stdout() }
    }

    /// A line for people, which JSON Lines leave out.
    pub(crate) fn text(&mut self, text: &str) -> io::Result<()> {
        if self.json { Ok(()) } else { writeln!(self.out, "{}", printable(text)) }
    }

    /// A document's changes under its heading, if it has any.
    pub(crate) fn changes(&mut self, document: &str, status: &str, changes: &[Change]) -> io::Result<()> {
        if !changes.is_empty() {
            self.text(&format!("{document}: {status}"))?;
        }
        changes.iter().try_for_each(|change| self.change(document, status, change))
    }

    fn change(&mut self, document: &str, status: &str, change: &Change) -> io::Result<()> {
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
        self.text(&format!("  {path}{}{classes}", change.message))?;
        change.witnesses.iter().try_for_each(|(class, witness)| {
            let verdicts = if *class == Class::BreaksRecords { "was valid, is not" } else { "is valid, was not" };
            let mut text = witness.to_string();
            if text.len() > MAX_WITNESS_SHOWN {
                text = format!("a document of {} bytes, which --json prints", text.len());
            }
            self.text(&format!("      {verdicts}: {text}"))
        })
    }
}
