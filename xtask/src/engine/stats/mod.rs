//! `stats`: how much passes untouched, what people correct, what it costs, and what the audits show.

mod audits;

use std::collections::{BTreeMap, btree_map};
use std::io::{self, Write};

use extract_core::engine::{Action, DynEngine, Entry, Record, Status};
use serde::Serialize;

use self::audits::Series;
use super::engines::engine;
use super::filter::OfType;
use super::json::write_line;
use super::store_args::StoreArgs;
use crate::project::Project;
use crate::table::Table;
use crate::text::{count, percent, printable};
use crate::verdict::Verdict;

/// Give the share that passed untouched, the corrections, the tokens, and the bound from the audits
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    of_type: OfType,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    _learned: crate::learned::LearnedArgs,
    /// Print a line of JSON for each type
    #[arg(long)]
    json: bool,
}

/// The figures of one type.
#[derive(Default, Serialize)]
struct Figures {
    document: String,
    /// The records that have an outcome and are not erased.
    documents: usize,
    submitted: usize,
    /// Submitted, and no person changed a value or waived a finding.
    untouched: usize,
    automatic: usize,
    /// For each field, in how many of the documents that a person submitted it was changed.
    corrections: BTreeMap<String, usize>,
    /// For each field, in how many documents the second reader replaced it.
    reader_corrections: BTreeMap<String, usize>,
    input_tokens: u64,
    output_tokens: u64,
    audits: Vec<Series>,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let records = self.store.open_to_read().await?;
        let mut listing = records.list(self.of_type.query(project, &records).await?);
        let mut types = BTreeMap::<String, Option<(DynEngine, Figures)>>::new();
        while let Some(record) = listing.next().await? {
            let name = record.document();
            let known = match types.entry(name.to_owned()) {
                btree_map::Entry::Occupied(known) => known.into_mut(),
                btree_map::Entry::Vacant(place) if project.document(name).is_ok() => {
                    let figures = Figures { document: name.to_owned(), ..Figures::default() };
                    place.insert(Some((engine(project, name, records.clone(), None)?, figures)))
                }
                btree_map::Entry::Vacant(place) => {
                    anstream::eprintln!("note: left out the records of `{}`, no type of this project", printable(name));
                    place.insert(None)
                }
            };
            if let Some((engine, figures)) = known {
                figures.add(engine, &record, &records.trail(record.key()).await?);
            }
        }
        let mut is_contradicted = false;
        for (engine, mut figures) in types.into_values().flatten() {
            let reader = project.extensions.learned().check(&engine)?;
            figures.audits = Series::all(&records.audits(engine.document()).await?, reader.as_ref());
            is_contradicted |= figures.audits.iter().any(Series::is_contradicted);
            if self.json { write_line(&mut io::stdout(), &figures) } else { figures.print(&mut io::stdout().lock()) }?;
        }
        Ok(Verdict::passed_if(!is_contradicted))
    }
}

impl Figures {
    fn add(&mut self, engine: &DynEngine, record: &Record, trail: &[Entry]) {
        for usage in trail.iter().map(Entry::usage) {
            self.input_tokens = self.input_tokens.saturating_add(usage.input_tokens());
            self.output_tokens = self.output_tokens.saturating_add(usage.output_tokens());
        }
        if !matches!(record.status(), Status::Extracted | Status::Submitted | Status::Rejected | Status::Failed) {
            return;
        }
        self.documents += 1;
        let is_edit = |entry: &Entry| matches!(entry.action(), Action::Amend | Action::Patch | Action::Add);
        let before_edits = trail.split(is_edit).next().unwrap_or_default();
        let last = |wanted: &[Action]| before_edits.iter().rfind(|entry| wanted.contains(&entry.action()));
        let (extraction, unedited) = (last(&[Action::Extract]), last(&[Action::Extract, Action::Correct]));
        if let Some((extraction, unedited)) = extraction.zip(unedited) {
            tally(&mut self.reader_corrections, changed(engine, extraction, unedited.value(), unedited.version()));
        }
        if record.status() != Status::Submitted {
            return;
        }
        self.submitted += 1;
        self.untouched += usize::from(!trail.iter().any(|entry| is_edit(entry) || entry.action() == Action::Waive));
        let submit = trail.iter().rfind(|entry| entry.action() == Action::Submit);
        self.automatic += usize::from(submit.and_then(Entry::is_automatic) == Some(true));
        if let Some(unedited) = unedited {
            tally(&mut self.corrections, changed(engine, unedited, record.value(), record.version()));
        }
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Figures { documents, submitted, untouched, automatic, input_tokens, output_tokens, .. } = *self;
        writeln!(out, "{}: {}, {submitted} submitted", self.document, count(documents as u64, "document"))?;
        let share = percent(untouched, documents);
        writeln!(out, "Passed untouched: {untouched} ({share}), {automatic} of them with no person at all")?;
        let each = input_tokens.saturating_add(output_tokens).checked_div(submitted as u64);
        let each = each.map(|each| format!(", {each} for each submitted document")).unwrap_or_default();
        writeln!(out, "Tokens: {input_tokens} in and {output_tokens} out{each}")?;

        let mut fields = Vec::from_iter(self.corrections.keys().chain(self.reader_corrections.keys()));
        fields.sort();
        fields.dedup();
        if !fields.is_empty() {
            let row = |field: &String| {
                let times = |counts: &BTreeMap<String, usize>| counts.get(field).unwrap_or(&0).to_string();
                vec![field.clone(), times(&self.corrections), times(&self.reader_corrections)]
            };
            let heading = ["corrected", "by people", "by the second reader"].map(str::to_owned).to_vec();
            writeln!(out)?;
            Table::of_figures()
                .write(out, &Vec::from_iter([heading].into_iter().chain(fields.into_iter().map(row))))?;
        }
        if self.audits.is_empty() {
            writeln!(out, "\nNo record was drawn by --audit, so nothing bounds the share that is wrong.")?;
        }
        self.audits.iter().try_for_each(|series| writeln!(out, "\n{series}"))?;
        writeln!(out)
    }
}

fn changed(engine: &DynEngine, before: &Entry, value: Option<&str>, version: u32) -> Vec<String> {
    let values = before.value().zip(value);
    values
        .map(|(earlier, later)| engine.changed_fields((earlier, before.version()), (later, version)))
        .unwrap_or_default()
}

fn tally(counts: &mut BTreeMap<String, usize>, fields: Vec<String>) {
    fields.into_iter().for_each(|field| *counts.entry(field).or_default() += 1);
}
