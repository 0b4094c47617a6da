//! `show`: why a record, or one value of it, is what it is.

use std::io::{self, Write};

use anyhow::Context as _;
use extract_core::__private::Json;
use extract_core::Source;
use extract_core::engine::__private::is_within;
use extract_core::engine::{Action, Entry, Record, RecordedFinding};
use extract_core::ground::Location;

use super::line;
use super::lookup::Lookup;
use super::words::heading;
use crate::project::Project;
use crate::text::printable;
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
}

/// What is known about the value at one pointer.
struct Explanation<'a> {
    record: &'a Record,
    pointer: &'a str,
    value: Json,
    trail: Vec<Entry>,
    locations: Vec<Location>,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let records = self.lookup.store.open().await?;
        let record = self.lookup.find(project, &records, &self.id).await?;
        let value = line::parsed(record.value()).pointer(&self.pointer).cloned().with_context(|| {
            format!("the record, which is {}, has no value at {}", record.status(), printable(&self.pointer))
        })?;
        let (mut trail, mut locations) = (records.trail(record.key()).await?, record.locations());
        trail.retain(|entry| entry.revision() <= record.revision());
        locations.retain(|location| is_within(location.path(), &self.pointer));
        let explanation = Explanation { record: &record, pointer: &self.pointer, value, trail, locations };

        let mut out = io::BufWriter::new(io::stdout().lock());
        if self.json {
            writeln!(out, "{}", explanation.json()?)?;
        } else {
            explanation.write(&mut out, records.source(record.key()).await?.as_ref())?;
            for entry in explanation.trail.iter().filter(|_| self.audit) {
                writeln!(out, "\n{}", pretty(&line::entry(entry)))?;
            }
        }
        out.flush()?;
        Ok(Verdict::Passed)
    }
}

impl Explanation<'_> {
    fn concerns(&self, path: &str) -> bool {
        is_within(path, self.pointer) || is_within(self.pointer, path)
    }

    /// The findings that point at the value or into it, and those of the rules that read it.
    fn findings(&self) -> impl Iterator<Item = &RecordedFinding> {
        let reads_it = |finding: &RecordedFinding| finding.__scope().iter().any(|path| self.concerns(path));
        self.record
            .findings()
            .iter()
            .filter(move |finding| is_within(finding.path(), self.pointer) || reads_it(finding))
    }

    /// The entry that gave the value as a whole: the last amendment around it, or else the last extraction.
    fn origin(&self) -> Option<&Entry> {
        let value_at = |entry: &Entry| line::parsed(entry.value()).pointer(self.pointer).cloned();
        let amended = self.record.amendment_at(self.pointer).map(|amendment| amendment.path());
        let mut newest_first = self.trail.iter().rev().filter(|entry| entry.value().is_some());
        if amended.is_some() {
            return newest_first.find(|entry| entry.action() == Action::Amend && entry.path() == amended);
        }
        // A list that was kept for a reviewer's sake holds the values of an earlier extraction.
        let replied = |entry: &Entry| {
            let reply = entry.call().and_then(|call| call.answers().last()?.reply());
            line::parsed(reply).pointer(self.pointer).cloned()
        };
        let mut extractions = newest_first.filter(|entry| entry.action() == Action::Extract);
        let was_kept = self
            .record
            .amendments()
            .iter()
            .any(|amendment| amendment.__kept().is_some_and(|kept| is_within(self.pointer, kept)));
        extractions.clone().find(|entry| was_kept && replied(entry) == value_at(entry)).or_else(|| extractions.next())
    }

    fn json(&self) -> anyhow::Result<Json> {
        let mut members = line::record(self.record);
        for (key, member) in &mut members {
            match *key {
                "value" => *member = self.value.clone(),
                "findings" => *member = line::findings(self.findings()),
                _ => {}
            }
        }
        let set_by = self.origin().map_or(Json::Null, |entry| {
            Json::object([
                ("number", line::number(entry.number())),
                ("action", entry.action().name().into()),
                ("actor", entry.actor().into()),
                ("model", line::optional(entry.model())),
                ("at", line::text(entry.at())),
            ])
        });
        members.extend([
            ("path", self.pointer.into()),
            ("set_by", set_by),
            ("locations", Json::parse(serde_json::to_string(&self.locations)?)?),
            ("trail", Json::Array(self.trail.iter().map(line::entry).collect())),
        ]);
        Ok(Json::object(members))
    }

    fn write(&self, out: &mut impl Write, source: Option<&Source>) -> io::Result<()> {
        let record = self.record;
        writeln!(out, "{}", heading(record))?;
        if record.value().is_some() {
            let label = if self.pointer.is_empty() { String::new() } else { format!("{} = ", printable(self.pointer)) };
            writeln!(out, "\n{label}{}", pretty(&self.value))?;
        }

        let origin = self.origin().map(|entry| match entry.model() {
            Some(model) => format!("the model {model}, run by {} at {:.0}", entry.actor(), entry.at()),
            None => format!("{}, at {:.0}", entry.actor(), entry.at()),
        });
        let inner = record
            .amendments()
            .iter()
            .filter(|part| part.path() != self.pointer && is_within(part.path(), self.pointer));
        let inner = inner.map(|part| format!("{}: {}, at {:.0}", part.path(), part.actor(), part.at()));
        section(out, "Set by", origin.into_iter().chain(inner))?;

        let findings = self.findings().flat_map(|finding| {
            let waiver = record.waivers().iter().find(|waiver| waiver.covers(finding));
            let waiver =
                waiver.map(|waiver| format!("  by {} at {:.0}: {}", waiver.actor(), waiver.at(), waiver.reason()));
            [Some(finding.to_string()), waiver].into_iter().flatten()
        });
        section(out, "Findings", findings)?;
        let skipped = record.skipped().filter(|(path, _)| is_within(path, self.pointer));
        section(out, "Not checked", skipped.map(|(path, code)| format!("{code} at {path}")))?;
        if let Some(source) = source.filter(|_| !self.pointer.is_empty()) {
            section(out, "Printed", self.locations.iter().map(|location| printed(location, source)))?;
        }
        section(out, "History", self.history().into_iter())
    }

    /// A line for each entry; for one value, those that changed it or decided on it.
    fn history(&self) -> Vec<String> {
        let (mut lines, mut held) = (Vec::new(), None);
        for entry in &self.trail {
            let now = entry.value().and_then(|text| line::parsed(Some(text)).pointer(self.pointer).cloned());
            let changed = now.is_some() && now != held;
            held = now.clone().or(held);
            let is_elsewhere = match entry.action() {
                Action::Amend => !entry.path().is_some_and(|path| self.concerns(path)),
                Action::Waive => !entry.findings().iter().any(|finding| {
                    (Some(finding.path()), Some(finding.code())) == (entry.path(), entry.code())
                        && (self.concerns(finding.path()) || finding.__scope().iter().any(|path| self.concerns(path)))
                }),
                _ => false,
            };
            if self.pointer.is_empty() || changed || !is_elsewhere {
                let value = now.filter(|_| changed && !self.pointer.is_empty() && entry.path() != Some(self.pointer));
                let value = value.map(|value| format!(" -> {value}")).unwrap_or_default();
                let (at, action, actor) = (entry.at(), entry.action(), entry.actor());
                lines.push(format!("{:>2}. {at:.0} {action} by {actor}{}{value}", entry.number(), particulars(entry)));
            }
        }
        lines
    }
}

fn particulars(entry: &Entry) -> String {
    let context = entry.context_version().map(|version| format!(" (context {version})")).unwrap_or_default();
    let words = match (entry.model(), entry.path(), entry.code()) {
        (Some(model), ..) => {
            let failure = entry.failure().map(|code| format!(", {code}")).unwrap_or_default();
            format!(": {model}, {} tokens{failure}", entry.usage().total_tokens())
        }
        (_, Some(path), Some(code)) => format!(": {code} at {path}: {}", entry.reason().unwrap_or_default()),
        (_, Some(path), None) => {
            let new = line::parsed(entry.value()).pointer(path).map(Json::to_string).unwrap_or_default();
            format!(": {path} {} -> {new}", entry.previous().unwrap_or("(absent)"))
        }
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

fn pretty(json: &Json) -> String {
    format!("{json:#}").lines().map(printable).collect::<Vec<_>>().join("\n")
}
