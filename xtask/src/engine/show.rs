//! `show`: why a record, or one value of it, is what it is.

use std::io::{self, Write};

use anyhow::{Context as _, anyhow};
use extract_core::Source;
use extract_core::engine::source::Pages;
use extract_core::engine::{Action, Entry, ErrorKind, Provenance};
use extract_core::ground::Location;

use super::json::{pretty, write_line};
use super::lookup::Lookup;
use super::versions::OlderRecords;
use super::words::{heading, short_id};
use crate::project::Project;
use crate::text::{printable, shortened};
use crate::verdict::Verdict;

/// Explain a record or one value: its findings, its origin, its place in the source and its history
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The record's id, or the start of it
    id: String,
    /// One value, such as /lines/0/amount
    #[arg(default_value = "", hide_default_value = true)]
    pointer: String,
    #[command(flatten)]
    lookup: Lookup,
    /// Also print each audit entry in full, with the messages sent and the whole response
    #[arg(long)]
    audit: bool,
    /// Print all of it, the audit entries included, as one line of JSON
    #[arg(long)]
    json: bool,
    /// Print only the model's last reply, to mend and give to `add`
    #[arg(long, conflicts_with_all = ["pointer", "audit", "json"])]
    reply: bool,
    /// Write only the document's original file, to standard output
    #[arg(long, conflicts_with_all = ["pointer", "audit", "json", "reply"])]
    original: bool,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let records = self.lookup.store.open_to_read().await?;
        let record = self.lookup.find(project, &records, &self.id).await?;
        let mut older = OlderRecords::new(&records);
        older.meet(&record);
        older.note();
        let provenance = records.provenance(&record, &self.pointer).await.map_err(|error| match error.kind() {
            ErrorKind::Usage => {
                anyhow!("the record, which is {}, has no value at {}", record.status(), printable(&self.pointer))
            }
            _ => error.into(),
        })?;

        let mut out = io::BufWriter::new(io::stdout().lock());
        if self.original {
            let none =
                "the store has no file of this record: it was erased, given as text, or read by the first release";
            out.write_all(records.original(&record).await?.context(none)?.bytes())?;
        } else if self.reply {
            let reply = provenance.trail().iter().rev().filter(|entry| entry.pages().is_none()).find_map(Entry::reply);
            let reply = reply.context("the trail has no complete reply; --audit shows what came back")?;
            // A reply that is no JSON is printed line by line.
            let lines = || reply.lines().map(printable).collect::<Vec<_>>().join("\n");
            writeln!(out, "{}", pretty(reply).unwrap_or_else(|_| lines()))?;
        } else if self.json {
            write_line(&mut out, &provenance)?;
        } else {
            self.write(&mut out, &provenance, records.source(record.key()).await?.as_ref())?;
            for entry in provenance.trail().iter().filter(|_| self.audit) {
                writeln!(out, "\n{}", pretty(&serde_json::to_string(entry)?)?)?;
            }
        }
        out.flush()?;
        Ok(Verdict::Passed)
    }

    fn write(&self, out: &mut impl Write, provenance: &Provenance, source: Option<&Source>) -> io::Result<()> {
        let record = provenance.record();
        writeln!(out, "{}", heading(record))?;
        if let Some(value) = provenance.value() {
            let label =
                if self.pointer.is_empty() { String::new() } else { format!("{} = ", printable(&self.pointer)) };
            writeln!(out, "\n{label}{}", pretty(value)?)?;
        }

        let parts = record
            .sorting()
            .iter()
            .map(|part| format!("pages {}: {} {}", Pages::from(part.pages()), short_id(&part.key()), part.document()));
        section(out, "Parts", parts)?;
        section(out, "Part of", record.part_of().iter().map(|file| format!("{} {}", short_id(file), file.document())))?;

        let origin = provenance.set_by().map(|entry| match entry.model() {
            Some(model) => format!("the model {model}, run by {} at {:.0}", entry.actor(), entry.at()),
            None if entry.action() == Action::Correct => {
                format!("the check {}, run by {} at {:.0}", entry.rule().unwrap_or_default(), entry.actor(), entry.at())
            }
            None => format!("{}, at {:.0}", entry.actor(), entry.at()),
        });
        let parts =
            provenance.amended_parts().map(|part| format!("{}: {}, at {:.0}", part.path(), part.actor(), part.at()));
        section(out, "Set by", origin.into_iter().chain(parts))?;

        let findings = provenance.findings().flat_map(|finding| {
            let waiver = record.waivers().iter().find(|waiver| waiver.covers(finding));
            let waiver =
                waiver.map(|waiver| format!("  by {} at {:.0}: {}", waiver.actor(), waiver.at(), waiver.reason()));
            [Some(finding.to_string()), finding.explanation().map(|words| format!("  {words}")), waiver]
                .into_iter()
                .flatten()
        });
        section(out, "Findings", findings)?;
        section(out, "Not checked", provenance.skipped().map(|(path, code)| format!("{code} at {path}")))?;
        if let Some(source) = source.filter(|_| !self.pointer.is_empty()) {
            section(out, "Printed", provenance.locations().iter().map(|location| printed(location, source)))?;
        }
        section(out, "History", provenance.history().into_iter().map(|(entry, value)| self.step(entry, value)))
    }

    /// One line of the history. `value` is what the entry changed the value to.
    fn step(&self, entry: &Entry, value: Option<String>) -> String {
        let value = value.filter(|_| !self.pointer.is_empty() && entry.path() != Some(&self.pointer));
        let value = value.map(|value| format!(" -> {value}")).unwrap_or_default();
        let (at, action, actor) = (entry.at(), entry.action(), entry.actor());
        let automatic = if entry.is_automatic() == Some(true) { " (automatic)" } else { "" };
        format!("{:>2}. {at:.0} {action} by {actor}{automatic}{}{value}", entry.number(), particulars(entry))
    }
}

fn particulars(entry: &Entry) -> String {
    let context = entry.context_version().map(|version| format!(" (context {version})")).unwrap_or_default();
    let words = match (entry.model(), entry.path(), entry.code()) {
        (Some(model), ..) => {
            let failure = entry.failure().map(|code| format!(", {code}")).unwrap_or_default();
            let pages = entry.pages().map(|pages| format!("pages {}, ", Pages::from(pages))).unwrap_or_default();
            format!(": {pages}{model}, {} tokens{failure}", entry.usage().total_tokens())
        }
        (_, Some(path), Some(code)) => format!(": {code} at {path}: {}", entry.reason().unwrap_or_default()),
        (_, Some(path), None) => {
            let new = entry.value_at(path).unwrap_or_default();
            format!(": {path} {} -> {new}", entry.previous().unwrap_or("(absent)"))
        }
        _ if entry.action() == Action::Acknowledge => {
            let reference = entry.reference().map(|reference| format!(" as {}", shortened(reference, 200)));
            format!(": {}{}", entry.event().unwrap_or_default(), reference.unwrap_or_default())
        }
        _ if let Some(text) = entry.reason().or(entry.patch()) => format!(": {}", shortened(text, 200)),
        _ => {
            let mut codes: Vec<_> =
                entry.findings().iter().filter(|found| found.blocks()).map(|found| found.code()).collect();
            codes.dedup();
            if codes.is_empty() { String::new() } else { format!(": {}", codes.join(", ")) }
        }
    };
    words + &context
}

/// The likeliest place of a value, marked in its line.
fn printed(location: &Location, source: &Source) -> String {
    const AROUND: usize = 40;
    let Some(place) = location.places().first() else { return format!("{}: nowhere", location.path()) };
    let (text, range) = (source.text(), place.range());
    let in_line = |c: &char| !matches!(c, '\n' | '\r' | '\u{c}');
    let before: Vec<char> =
        text.get(..range.start).unwrap_or_default().chars().rev().take_while(in_line).take(AROUND).collect();
    let after: String = text.get(range.end..).unwrap_or_default().chars().take_while(in_line).take(AROUND).collect();
    let quote = format!("{}[{}]{after}", before.iter().rev().collect::<String>(), text.get(range).unwrap_or_default());
    let others = if location.count() > 1 { format!(", the likeliest of {}", location.count()) } else { String::new() };
    let quote = quote.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("{}: page {}{others}: {quote}", location.path(), place.page())
}

fn section(out: &mut impl Write, title: &str, lines: impl Iterator<Item = String>) -> io::Result<()> {
    for (position, line) in lines.enumerate() {
        if position == 0 {
            writeln!(out, "\n{title}")?;
        }
        writeln!(out, "  {}", printable(&line))?;
    }
    Ok(())
}
