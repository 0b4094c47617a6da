//! From examples to a reader: choosing the fields, fitting them, and trying them out of fold.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use extract_core::Source;

use crate::bound::{Basis, Certification, Rate, Trial};
use crate::error::{Error, Fault};
use crate::graph::{NULL, UNPRINTED};
use crate::hash::Hash;
use crate::lesson::Lesson;
use crate::model::Model;
use crate::reader::{Field, Learned, Reader};
use crate::training::fit;
use crate::value::{Kind, Leaves, is_listed};

const FOLDS: usize = 5;

/// A document, and the value that a person found right for it. `Debug` shows neither.
#[derive(Clone)]
pub struct Example {
    source: Source,
    right: String,
    reply: Option<String>,
    sampled: bool,
}

impl Example {
    /// `right` is the value, as JSON in the type's wire form. A field that it lacks is not learned from this example, which
    /// then certifies nothing; write null for a field that the document does not have.
    ///
    /// Never give a value that no person has reviewed: the reader would learn the model's mistakes.
    pub fn new(source: Source, right: impl Into<String>) -> Example {
        Example { source, right: right.into(), reply: None, sampled: true }
    }

    /// Adds what the model answered, before anyone amended it. If every example that certifies has a reply, the
    /// certification is of the model's values; otherwise it is of the reader's own choice.
    #[must_use]
    pub fn with_reply(self, reply: impl Into<String>) -> Example {
        Example { reply: Some(reply.into()), ..self }
    }

    /// Says that it was not drawn at random, as a record is not that was reviewed because it was flagged. The reader
    /// learns from it, but it certifies nothing.
    #[must_use]
    pub fn for_training_only(self) -> Example {
        Example { sampled: false, ..self }
    }
}

impl fmt::Debug for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Example").field("source", &self.source).finish_non_exhaustive()
    }
}

/// Learns a [`Reader`] for one type.
#[derive(Clone, Debug)]
pub struct Learner {
    document: String,
    version: u32,
    fields: BTreeSet<String>,
    group: Option<String>,
    max_wrong: Option<Rate>,
}

impl Learner {
    /// For the type of this name, in the version that the examples are written in.
    pub fn new(document: impl Into<String>, version: u32) -> Learner {
        Learner { document: document.into(), version, fields: BTreeSet::new(), group: None, max_wrong: None }
    }

    /// Names the fields to learn, as JSON Pointers with `*` for the items of a list: `/total`, `/lines/*/amount`.
    ///
    /// By default they are the amounts and dates outside lists that are printed in at least half of the examples
    /// that have them. The reader is weaker on strings and lists, so it learns those only by name.
    #[must_use]
    pub fn with_fields(self, fields: impl IntoIterator<Item = impl Into<String>>) -> Learner {
        Learner { fields: fields.into_iter().map(Into::into).collect(), ..self }
    }

    /// Names the field that tells who issued a document. Examples whose right values agree there are held out
    /// together, so that the certification tries the reader on issuers that it has not seen.
    #[must_use]
    pub fn with_group(self, field: impl Into<String>) -> Learner {
        Learner { group: Some(field.into()), ..self }
    }

    /// Asks for a threshold at which at most this share of the accepted documents is wrong.
    /// [`Reader::certification`] tells whether one was found.
    #[must_use]
    pub fn with_max_wrong(self, target: Rate) -> Learner {
        Learner { max_wrong: Some(target), ..self }
    }

    /// Learns. The same examples give the same reader, in any order.
    ///
    /// # Errors
    ///
    /// If a right value is not JSON, if there is nothing to learn, or if a field that was named has no values or
    /// holds neither numbers nor strings.
    pub fn learn(&self, examples: impl IntoIterator<Item = Example>) -> Result<Reader, Error> {
        let (rights, rest): (Vec<_>, Vec<_>) =
            examples.into_iter().map(|each| (each.right, (each.source, each.reply, each.sampled))).unzip();
        let leaves = rights.iter().zip(1..).map(|(right, number)| Leaves::parse(right).ok_or(Fault::Label(number)));
        let leaves = leaves.collect::<Result<Vec<_>, _>>()?;
        let fields = self.fields(&leaves)?;

        // Each source is dropped as soon as it is read, as its index is larger than its features.
        let items =
            rest.into_iter().zip(rights.iter().zip(&leaves)).map(|((source, reply, sampled), (json, right))| {
                let lesson = Lesson::new(&source, right, reply.as_deref(), &fields);
                let issuer = self.group.as_ref().and_then(|field| right.at(field).first()).map(|leaf| leaf.group());
                let values = Hash::of(json).and(Hash::of(reply.as_deref().unwrap_or_default()));
                Item { group: issuer.unwrap_or(lesson.document), values, sampled, fold: 0, lesson }
            });
        let course = Course::new(items.collect(), &fields);

        let chosen = (0..fields.len()).filter(|field| !self.fields.is_empty() || course.is_mostly_printed(*field));
        let chosen: Vec<usize> = chosen.collect();
        if chosen.is_empty() {
            return Err(Fault::NoFields.into());
        }
        let certifications = self.max_wrong.map(|target| course.certify(&chosen, target, self.group.as_deref()));
        let fields = chosen.iter().map(|field| {
            let (pointer, kind) = fields[*field].clone();
            Field { pointer, kind, model: course.fit(*field, None) }
        });
        let (document, version) = (self.document.clone(), self.version);
        Ok(Reader::new(Learned { document, version, examples: rights.len(), fields: fields.collect(), certifications }))
    }

    /// The fields that may be learned, each with the kind that its labels show.
    fn fields(&self, rights: &[Leaves<'_>]) -> Result<Vec<(String, Kind)>, Fault> {
        if rights.is_empty() {
            return Err(Fault::NoExamples);
        }
        let labelled: BTreeSet<&str> = rights.iter().flat_map(Leaves::fields).collect();
        if let Some(field) = self.fields.iter().chain(&self.group).find(|field| !labelled.contains(field.as_str())) {
            return Err(Fault::Unlabelled(field.clone()));
        }
        let with_kind =
            |field: &str| Some((field.to_owned(), Kind::of_all(rights.iter().flat_map(|right| right.at(field)))?));
        if self.fields.is_empty() {
            let fields = labelled.into_iter().filter(|field| !is_listed(field)).filter_map(with_kind);
            return Ok(fields.filter(|(_, kind)| *kind != Kind::String).collect());
        }
        self.fields.iter().map(|field| with_kind(field).ok_or_else(|| Fault::Kind(field.clone()))).collect()
    }
}

struct Item {
    lesson: Lesson,
    group: Hash,
    /// The hash of its right value and its reply, which orders the copies of one document.
    values: Hash,
    sampled: bool,
    fold: usize,
}

/// All the examples, in an order that depends on nothing but themselves, and dealt into folds.
struct Course<'a> {
    items: Vec<Item>,
    fields: &'a [(String, Kind)],
}

impl<'a> Course<'a> {
    fn new(mut items: Vec<Item>, fields: &'a [(String, Kind)]) -> Course<'a> {
        items.sort_by_key(|item| (item.lesson.document, !item.sampled, item.values));
        // Copies of a document are one piece of evidence, and none may teach the reader that is tried on another.
        for copies in items.chunk_by_mut(|one, next| one.lesson.document == next.lesson.document) {
            let group = copies[0].group;
            copies[1..].iter_mut().for_each(|copy| (copy.group, copy.sampled) = (group, false));
        }
        let mut groups = BTreeMap::<Hash, Vec<&mut Item>>::new();
        items.iter_mut().for_each(|item| groups.entry(item.group).or_default().push(item));
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| Reverse(group.len()));
        let mut sizes = [0; FOLDS];
        for group in groups {
            let smallest = (0..FOLDS).min_by_key(|fold| sizes[*fold]).unwrap_or(0);
            sizes[smallest] += group.len();
            group.into_iter().for_each(|item| item.fold = smallest);
        }
        Course { items, fields }
    }

    fn is_mostly_printed(&self, field: usize) -> bool {
        let values = self.items.iter().flat_map(|item| &item.lesson.answers[field].right).filter(|id| **id != NULL);
        2 * values.clone().filter(|id| **id != UNPRINTED).count() >= values.count()
    }

    fn fit(&self, field: usize, held_out: Option<usize>) -> Model {
        let (pointer, kind) = &self.fields[field];
        let teaches = |item: &&Item| Some(item.fold) != held_out && item.lesson.answers[field].is_labelled;
        let cases = self.items.iter().filter(teaches).map(|item| item.lesson.case(field));
        fit(cases.collect(), *kind, is_listed(pointer))
    }

    /// The certifications for doubting and for correcting, from readers that never saw the document that they score.
    fn certify(&self, fields: &[usize], target: Rate, group: Option<&str>) -> [Certification; 2] {
        let is_labelled = |item: &Item| fields.iter().all(|field| item.lesson.answers[*field].is_labelled);
        let sample = || self.items.iter().filter(|item| item.sampled && is_labelled(item));
        let replied = sample().all(|item| item.lesson.answers.iter().all(|answer| answer.has_reply()));
        let (mut doubting, mut correcting) = (Vec::new(), Vec::new());
        for fold in 0..FOLDS {
            let held_out: Vec<&Lesson> = sample().filter(|item| item.fold == fold).map(|item| &item.lesson).collect();
            let mut trials = vec![[Trial::new(1.0, false); 2]; held_out.len()];
            for field in fields.iter().copied().filter(|_| !held_out.is_empty()) {
                let model = self.fit(field, Some(fold));
                for (lesson, [doubted, corrected]) in held_out.iter().zip(&mut trials) {
                    let (answer, prediction) = (&lesson.answers[field], model.predict(lesson.case(field).graph));
                    let chosen = answer.trial_of_choice(&prediction);
                    let given = answer.trial_of_reply(&prediction).filter(|_| replied).unwrap_or(chosen);
                    // A value in a list is never replaced.
                    (*doubted, *corrected) =
                        (doubted.and(given), corrected.and(if model.listed { given } else { chosen }));
                }
            }
            doubting.extend(trials.iter().map(|[doubted, _]| *doubted));
            correcting.extend(trials.iter().map(|[_, corrected]| *corrected));
        }
        let basis = if replied { Basis::Replies } else { Basis::OwnChoice };
        [(doubting, basis), (correcting, Basis::Corrections)]
            .map(|(trials, basis)| Certification::new(&trials, target, basis, group))
    }
}
