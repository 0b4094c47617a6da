//! The figures of a run, and what changed between two.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::ensure;
use serde::Serialize;

use super::score::{self, Flag, Scored, Value, ancestors};
use super::set::Case;
use crate::text::printable;

/// The fields that count; all of them if there are none.
pub(super) struct Fields(Vec<String>);

impl Fields {
    pub(super) fn new(names: &[String], cases: &[Case]) -> anyhow::Result<Fields> {
        let wanted: Vec<String> =
            names.iter().map(|name| format!("/{}", name.trim().trim_start_matches('/'))).collect();
        let labelled: BTreeSet<String> = cases.iter().flat_map(|case| score::fields(&case.labels)).collect();
        for name in &wanted {
            ensure!(
                labelled.iter().flat_map(|field| ancestors(field)).any(|field| field == name),
                "--fields: no document labels {name}; the labelled fields are {}",
                printable(&Vec::from_iter(labelled).join(", "))
            );
        }
        Ok(Fields(wanted))
    }

    pub(super) fn of<'a>(&self, scored: &'a Scored) -> impl Iterator<Item = &'a Value> {
        let wanted = |field: &str| self.0.iter().any(|wanted| wanted == field);
        // An item too many is a fault of each of its fields.
        let holds_wanted = |field: &str| self.0.iter().flat_map(|wanted| ancestors(wanted)).any(|outer| outer == field);
        scored
            .values
            .iter()
            .filter(move |value| self.0.is_empty() || ancestors(&value.field).any(wanted) || holds_wanted(&value.field))
    }

    /// `None` if none of the fields is labelled in it.
    fn fate(&self, scored: &Scored) -> Option<Fate> {
        self.of(scored).next()?;
        Some(match (scored.accepted, self.of(scored).all(|value| value.right)) {
            (true, true) => Fate::AcceptedRight,
            (true, false) => Fate::AcceptedWrong,
            (false, true) => Fate::StoppedRight,
            (false, false) => Fate::StoppedWrong,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fate {
    AcceptedWrong,
    StoppedRight,
    StoppedWrong,
    AcceptedRight,
}

#[derive(Default, Serialize)]
pub(super) struct Tally {
    pub(super) documents: usize,
    pub(super) accepted: usize,
    pub(super) accepted_wrong: usize,
    pub(super) stopped_wrong: usize,
    pub(super) stopped_right: usize,
    pub(super) fields: Vec<FieldTally>,
    /// For each code, the documents that it blocked.
    pub(super) stopped_by: BTreeMap<String, Stops>,
    /// Those of all documents, stopped ones included. They are known only for the replies of a live run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tokens_per_accepted: Option<u64>,
}

/// `caught`, `warned` and `missed` share out the wrong values.
#[derive(Default, Serialize)]
pub(super) struct FieldTally {
    pub(super) field: String,
    pub(super) right: usize,
    pub(super) wrong: usize,
    pub(super) caught: usize,
    pub(super) warned: usize,
    pub(super) missed: usize,
    pub(super) accepted_wrong: usize,
    pub(super) right_flagged: usize,
}

#[derive(Default, Serialize)]
pub(super) struct Stops {
    pub(super) wrong: usize,
    pub(super) right: usize,
}

impl Tally {
    pub(super) fn new<'a>(scores: impl IntoIterator<Item = &'a Scored>, fields: &Fields) -> Tally {
        let (mut tally, mut rows) = (Tally { tokens: Some(0), ..Tally::default() }, HashMap::new());
        for (scored, fate) in scores.into_iter().filter_map(|scored| Some((scored, fields.fate(scored)?))) {
            tally.documents += 1;
            tally.tokens = tally.tokens.zip(scored.tokens).map(|(sum, own)| sum.saturating_add(own));
            tally.accepted += usize::from(scored.accepted);
            match fate {
                Fate::AcceptedRight => {}
                Fate::AcceptedWrong => tally.accepted_wrong += 1,
                Fate::StoppedWrong => tally.stopped_wrong += 1,
                Fate::StoppedRight => tally.stopped_right += 1,
            }
            for code in &scored.stopped_by {
                let stops = tally.stopped_by.entry(code.clone()).or_default();
                *if fate == Fate::StoppedRight { &mut stops.right } else { &mut stops.wrong } += 1;
            }
            for value in fields.of(scored) {
                let row = *rows.entry(&value.field).or_insert(tally.fields.len());
                if row == tally.fields.len() {
                    let field = if value.field.is_empty() { "(pages)" } else { &value.field };
                    tally.fields.push(FieldTally { field: field.to_owned(), ..FieldTally::default() });
                }
                tally.fields[row].add(value, scored.accepted);
            }
        }
        tally.tokens = tally.tokens.filter(|_| tally.documents > 0);
        tally.tokens_per_accepted = tally.tokens.and_then(|tokens| tokens.checked_div(tally.accepted as u64));
        tally
    }
}

impl FieldTally {
    fn add(&mut self, value: &Value, accepted: bool) {
        *if value.right { &mut self.right } else { &mut self.wrong } += 1;
        self.accepted_wrong += usize::from(accepted && !value.right);
        match (value.right, value.flag) {
            (false, Flag::Error) => self.caught += 1,
            (false, Flag::Warning) => self.warned += 1,
            (false, Flag::None) => self.missed += 1,
            (true, Flag::Error) => self.right_flagged += 1,
            (true, Flag::Warning | Flag::None) => {}
        }
    }
}

/// Two runs, on the documents that both have.
#[derive(Serialize)]
pub(super) struct Comparison {
    pub(super) before: Tally,
    pub(super) after: Tally,
    pub(super) changes: Vec<Change>,
}

#[derive(Serialize)]
pub(super) struct Change {
    pub(super) name: String,
    pub(super) before: Fate,
    pub(super) after: Fate,
}

impl Comparison {
    pub(super) fn new(earlier: &[Scored], later: &[Scored], fields: &Fields) -> anyhow::Result<Comparison> {
        let earlier: HashMap<&str, &Scored> = earlier.iter().map(|scored| (scored.name.as_str(), scored)).collect();
        let both = later.iter().filter_map(|after| {
            let before = *earlier.get(after.name.as_str())?;
            Some((
                before,
                after,
                Change { name: after.name.clone(), before: fields.fate(before)?, after: fields.fate(after)? },
            ))
        });
        let both: Vec<_> = both.collect();
        ensure!(!both.is_empty(), "--against: the two runs have no document in common");
        let before = Tally::new(both.iter().map(|(before, ..)| *before), fields);
        let after = Tally::new(both.iter().map(|(_, after, _)| *after), fields);
        let mut changes: Vec<_> =
            both.into_iter().map(|(.., change)| change).filter(|change| change.before != change.after).collect();
        changes.sort_by_key(|change| (change.after, change.before));
        Ok(Comparison { before, after, changes })
    }
}
