//! What is kept of an example while learning: its features, and its values among them, without its text.

use std::collections::BTreeMap;

use extract_core::Source;

use crate::bound::Trial;
use crate::candidates::{Candidates, Sheet};
use crate::graph::{Graph, UNPRINTED, ValueId};
use crate::hash::Hash;
use crate::model::Prediction;
use crate::training::Case;
use crate::value::{Kind, Leaves, is_listed};

pub(crate) struct Lesson {
    /// The hash of the source's words, which copies of a document share.
    pub(crate) document: Hash,
    graphs: BTreeMap<Kind, Graph>,
    /// One for each field.
    pub(crate) answers: Vec<Answer>,
}

/// The values of one field.
pub(crate) struct Answer {
    kind: Kind,
    listed: bool,
    /// Without a label, the field is neither learned nor tried on this example.
    pub(crate) is_labelled: bool,
    pub(crate) right: Vec<ValueId>,
    /// The model's values, and whether they are wrong.
    reply: Option<(Vec<ValueId>, bool)>,
}

impl Lesson {
    pub(crate) fn new(source: &Source, right: &Leaves<'_>, reply: Option<&str>, fields: &[(String, Kind)]) -> Lesson {
        let (sheet, reply) = (Sheet::new(source), reply.map(Leaves::parse));
        let mut by_kind = BTreeMap::new();
        let answers = fields.iter().map(|(field, kind)| {
            let candidates = by_kind.entry(*kind).or_insert_with(|| Candidates::new(&sheet, *kind));
            let ids = |values: &[(&str, _)]| values.iter().map(|(_, value)| candidates.id(*value)).collect();
            let (is_labelled, right) = (right.has(field), right.values(field, *kind));
            let reply = reply.as_ref().map(|reply| match reply.as_ref().map(|reply| reply.values(field, *kind)) {
                Some(values) => (ids(&values), values != right),
                // The gates stop a reply that is not JSON, so it is never accepted.
                None => (vec![UNPRINTED], true),
            });
            Answer { kind: *kind, listed: is_listed(field), is_labelled, right: ids(&right), reply }
        });
        let answers = answers.collect();
        Lesson {
            document: sheet.words().iter().fold(Hash::EMPTY, |hash, word| hash.text(word.folded()).number(word.row())),
            graphs: by_kind.into_iter().map(|(kind, candidates)| (kind, candidates.graph.shrunk())).collect(),
            answers,
        }
    }

    pub(crate) fn case(&self, field: usize) -> Case<'_> {
        let answer = &self.answers[field];
        Case { graph: &self.graphs[&answer.kind], right: &answer.right, document: self.document }
    }
}

impl Answer {
    pub(crate) fn has_reply(&self) -> bool {
        self.reply.is_some()
    }

    /// How the model's values fare.
    pub(crate) fn trial_of_reply(&self, prediction: &Prediction) -> Option<Trial> {
        self.reply.as_ref().map(|(values, wrong)| trial(prediction, values, *wrong))
    }

    /// How the reader's own choice fares.
    pub(crate) fn trial_of_choice(&self, prediction: &Prediction) -> Trial {
        let mut right = self.right.clone();
        right.sort_unstable();
        right.dedup();
        let chosen = if self.listed { prediction.members() } else { vec![prediction.choice()] };
        trial(prediction, &chosen, chosen != right)
    }
}

fn trial(prediction: &Prediction, values: &[ValueId], wrong: bool) -> Trial {
    Trial::new(values.iter().map(|value| prediction.confidence(*value)).fold(1.0, f64::min), wrong)
}
