//! `check --against --migrations`: opens the witness of each break of records with today's type.

use std::collections::HashSet;

use anyhow::Result;
use extract_core::__private::schema::schema;
use extract_core::__private::{AnyDocument, Json, Options};
use extract_core::{Dialect, Finding};
use extract_schema::diff::{self, Change, Class};

use super::changes::{self, Exported};
use super::earlier::named_as_in;
use super::facts::{self, FROM_STR};

/// What became of each break of records.
#[derive(Default)]
pub(super) struct Trials {
    /// Its witness opens.
    pub(super) migrated: Vec<Change>,
    /// It has no witness, and a step may deal with it.
    pub(super) untried: Vec<Change>,
    /// Its witness does not open, or it has neither a witness nor a step.
    pub(super) stranded: Vec<Change>,
}

/// `listed` are the changes since `old`, as `check` reports them.
pub(super) fn try_all(document: &AnyDocument, old: &Exported, listed: &[Change]) -> Result<Trials> {
    let (root, version) = (document.root, old.lock.version);
    // A renamed key hides what else has changed in its value, so the schemas are also compared under the old names.
    let renamed_back = named_as_in(root, version);
    let schema = Json::parse(schema(renamed_back, Dialect::Full)?.as_str())?;
    let mut beyond_names = diff::compare((&old.schema, "the old schema"), (&schema, "the type's schema"))?;
    beyond_names.extend(changes::of_facts(root, &old.lock));

    let witness = |change: &'_ Change| change.witnesses.get(&Class::BreaksRecords).cloned();
    let trial = |change: &Change, outcome: &str| Change {
        witnesses: witness(change).map(|witness| (Class::BreaksRecords, witness)).into_iter().collect(),
        ..Change::new(&change.path, Class::BreaksRecords, format!("{}; {outcome}", change.message))
    };
    let (mut trials, mut tried) = (Trials::default(), HashSet::new());
    let parsed = still_parsed(document, old);
    for change in listed.iter().chain(&beyond_names) {
        let Some(witness) = witness(change).filter(|witness| tried.insert(witness.clone())) else { continue };
        let outcome = document.run(witness.to_string(), &Options { version: Some(version), ..Options::default() });
        let fault = outcome.report.findings().iter().find(|finding| !is_unparsed(finding, &parsed));
        match (outcome.value, fault) {
            (Some(value), _) => trials.migrated.push(trial(change, &format!("the witness opens as {}", brief(&value)))),
            (None, None) => {
                trials.migrated.push(trial(change, "the witness opens, but for its made-up `from_str` text"))
            }
            (None, Some(fault)) => trials.stranded.push(trial(change, &format!("the witness does not open: {fault}"))),
        }
    }

    let has_step = root.migrations.iter().any(|step| step.from >= version);
    let lacks_witness = |change: &&Change| change.classes.contains(&Class::BreaksRecords) && witness(change).is_none();
    for change in beyond_names.iter().filter(lacks_witness) {
        if has_step {
            trials.untried.push(trial(change, "there is no witness to try the step on"));
        } else {
            let advice = format!("there is no witness and no step: write `migrate(from = {version}, with = FUNCTION)`");
            trials.stranded.push(trial(change, &advice));
        }
    }
    Ok(trials)
}

fn brief(value: &str) -> String {
    crate::text::shortened(value, 500).into_owned()
}

/// The paths of the fields that had `from_str` and still have it. No schema says which strings those take, so a witness
/// has any string there.
fn still_parsed(document: &AnyDocument, old: &Exported) -> Vec<String> {
    let pairs = facts::of(named_as_in(document.root, old.lock.version)).into_iter().zip(facts::of(document.root));
    let kept =
        pairs.filter(|(then, _)| then.kind == "string" && then.text == FROM_STR && old.lock.facts.contains(then));
    kept.map(|(_, now)| now.path).collect()
}

/// Whether the finding only says that a string at one of these paths does not parse.
fn is_unparsed(finding: &Finding, paths: &[String]) -> bool {
    let leads_there = |path: &String| {
        let (steps, found) = (path.split('/'), finding.path().split('/'));
        steps.clone().count() == found.clone().count()
            && steps.zip(found).all(|(step, found)| [found, "*"].contains(&step))
    };
    finding.code() == "format" && paths.iter().any(leads_there)
}
