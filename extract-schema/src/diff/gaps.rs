//! Tries to prove that one schema accepts all that another does. Each step that fails is a gap.
//!
//! It errs in one direction alone: no gap means that nothing is lost, while a gap may hold no document.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use extract_core::__private::{Json, Number, escape_segment};

use super::branch::{Branch, distinct};
use super::check::{Check, Test};
use super::graph::{Graph, Id, Logic};
use super::regex::Regex;
use super::scalars;
use super::value::{Kinds, brief};

const MAX_DEPTH: usize = 100;
const MAX_GAPS: usize = 1000;

/// Values that the narrower side may refuse.
#[derive(Clone)]
pub(super) struct Gap<'g> {
    /// Worded from the old version to the new, so that both directions word one change alike.
    pub(super) message: String,
    pub(super) aim: Aim<'g>,
    /// The way from the value out to the root: each container, and the step into it. Gaps share those, as every
    /// level keeps its own copy of the gaps below it.
    pub(super) trail: Vec<Rc<(Branch, Step)>>,
    /// The missing key that the message is about.
    missing: Option<&'g str>,
}

/// Where to look for such a value.
#[derive(Clone)]
pub(super) enum Aim<'g> {
    Nowhere,
    Values(Vec<&'g Json>),
    /// In the branch, and outside all of the place.
    Outside(Branch, Vec<Id>),
    /// In the branch, and failing the check.
    Failing(Branch, &'g Check<'g>),
    /// In the branch, and without the key.
    Without(Branch, &'g str),
}

#[derive(Clone)]
pub(super) enum Step {
    Key(String),
    /// Any key without a schema of its own, such as this one.
    OtherKey(String),
    Index(usize),
    /// Any item from this one on.
    Items(usize),
}

impl<'g> Gap<'g> {
    fn new(message: impl Into<String>, aim: Aim<'g>) -> Gap<'g> {
        Gap { message: message.into(), aim, trail: Vec::new(), missing: None }
    }

    pub(super) fn path(&self) -> String {
        let steps = self.trail.iter().rev().map(|link| match &link.1 {
            Step::Key(key) => escape_segment(key),
            Step::Index(index) => index.to_string(),
            Step::OtherKey(_) | Step::Items(_) => "*".to_owned(),
        });
        steps.chain(self.missing.map(escape_segment)).map(|step| format!("/{step}")).collect()
    }
}

type Question = (Vec<Id>, Vec<Id>, bool);

/// In each method, `a` is to be contained in `b`, and `forward` says that `a` is the old one.
pub(super) struct Comparison<'g> {
    pub(super) graph: &'g Graph<'g>,
    answers: HashMap<Question, Rc<[Gap<'g>]>>,
    /// The open questions, each with whether a cycle has assumed that it has no gap.
    open: HashMap<Question, bool>,
    /// The questions that were found to have no gap, in order.
    proved: Vec<Question>,
    /// Every branch of a `oneOf` asks whether its options exclude each other.
    exclusive: HashMap<&'g [Id], bool>,
}

impl<'g> Comparison<'g> {
    pub(super) fn new(graph: &'g Graph<'g>) -> Comparison<'g> {
        Comparison {
            graph,
            answers: HashMap::new(),
            open: HashMap::new(),
            proved: Vec::new(),
            exclusive: HashMap::new(),
        }
    }

    pub(super) fn gaps(&mut self, a: &[Id], b: &[Id], forward: bool) -> Rc<[Gap<'g>]> {
        let question = (self.graph.followed(a), self.graph.followed(b), forward);
        if let Some(known) = self.answers.get(&question) {
            return Rc::clone(known);
        }
        if let Some(assumed) = self.open.get_mut(&question) {
            *assumed = true;
            return Rc::from([]);
        }
        let proved_before = self.proved.len();
        self.open.insert(question.clone(), false);
        let mut gaps = self.places(&question.0, &question.1, forward).unwrap_or_else(|| vec![undecided()]);
        if gaps.len() > MAX_GAPS {
            gaps.truncate(MAX_GAPS - 1);
            gaps.push(Gap::new(format!("there are more changes than the {MAX_GAPS} that are listed"), Aim::Nowhere));
        }
        let assumed = self.open.remove(&question) == Some(true);
        if gaps.is_empty() {
            self.proved.push(question.clone());
        } else if assumed {
            for doubtful in self.proved.split_off(proved_before) {
                self.answers.remove(&doubtful);
            }
        }
        Rc::clone(self.answers.entry(question).insert_entry(gaps.into()).get())
    }

    fn places(&mut self, a: &[Id], b: &[Id], forward: bool) -> Option<Vec<Gap<'g>>> {
        let graph = self.graph;
        if b.is_empty() {
            return Some(Vec::new());
        }
        graph.spend(8).filter(|()| self.open.len() < MAX_DEPTH)?;
        let (ours, theirs) = (graph.branches(a)?, graph.branches(b)?);
        let kinds = |branches: &[Branch]| branches.iter().map(|branch| branch.kinds).collect::<Kinds>();
        let (our_kinds, their_kinds) = (kinds(&ours), kinds(&theirs));
        let (mut gaps, mut lost) = (Vec::new(), Vec::new());
        for group in Kinds::GROUPS {
            let candidates: Vec<_> = theirs.iter().filter_map(|branch| branch.only(group)).collect();
            let parts: Vec<_> = ours.iter().filter_map(|branch| branch.only(group)).collect();
            for (position, part) in parts.iter().enumerate() {
                graph.spend(1)?;
                let outside = |part| Aim::Outside(part, b.to_vec());
                let stray = part.only(Kinds::ALL.without(their_kinds));
                let kind_gap = |aim| Gap::new(kinds_changed(ordered(forward, our_kinds, their_kinds)), aim);
                if let Some(values) = graph.listed(part) {
                    let values = self.lost(part, values, b);
                    if self.is_kept_anyway(part, &values, b, &candidates, forward) {
                        continue;
                    }
                    let (strays, others): (Vec<_>, Vec<_>) =
                        values.into_iter().partition(|value| !their_kinds.meets(Kinds::of(value)));
                    gaps.extend((!strays.is_empty()).then(|| kind_gap(Aim::Values(strays))));
                    lost.extend(others);
                } else if scalars::few_integers(graph, part)
                    .is_some_and(|all| self.lost(part, all.iter(), b).is_empty())
                {
                    // Several ranges, or a list, may cover a range that no one of them does.
                } else {
                    gaps.extend(stray.map(|stray| kind_gap(outside(stray))));
                    let Some(part) = part.only(their_kinds) else { continue };
                    let closest = self.closest(&part, position, &candidates, parts.len() > 1, forward);
                    // A variant that no value fits is a stranger even to itself, and nothing goes with it.
                    if closest.as_ref().is_some_and(Vec::is_empty) || graph.disjoint(&part, &part) {
                        continue;
                    }
                    gaps.extend(closest.unwrap_or_else(|| {
                        let fate = if forward { "removed" } else { "added" };
                        vec![Gap::new(format!("the variant {} was {fate}", graph.label(&part)), outside(part))]
                    }));
                }
            }
        }
        if !lost.is_empty() {
            let values = brief(distinct(lost.iter().map(ToString::to_string)).join(", "));
            let verb = if lost.len() == 1 { "is" } else { "are" };
            let message = format!("{values} {verb} {} allowed", if forward { "no longer" } else { "now" });
            gaps.push(Gap::new(message, Aim::Values(lost)));
        }
        Some(gaps)
    }

    /// Those of the values that may be in `a` and not in `b`.
    fn lost<'v>(&self, a: &Branch, values: impl IntoIterator<Item = &'v Json>, b: &[Id]) -> Vec<&'v Json> {
        let is_lost = |value: &&Json| {
            self.graph.accepts(b, value) != Some(true) && self.graph.accepts(&a.members, value) != Some(false)
        };
        values.into_iter().filter(is_lost).collect()
    }

    /// A listed value cannot be tried on a pattern that we do not read. It stays if a candidate asks no more than `a`.
    fn is_kept_anyway(&mut self, a: &Branch, lost: &[&Json], b: &[Id], candidates: &[Branch], forward: bool) -> bool {
        lost.iter().any(|value| self.graph.accepts(b, value).is_none())
            && candidates.iter().any(|b| self.graph.spend(4).is_some() && self.branches(a, b, forward).is_empty())
    }

    /// The gaps to the candidate that leaves the fewest. `None` if they are all other variants.
    fn closest(
        &mut self,
        a: &Branch,
        position: usize,
        candidates: &[Branch],
        has_fellows: bool,
        forward: bool,
    ) -> Option<Vec<Gap<'g>>> {
        let mut best: Option<Vec<Gap<'g>>> = None;
        // Most variants stay where they were.
        let (before, after) = candidates.split_at(position.min(candidates.len()));
        for b in after.iter().chain(before) {
            if self.graph.spend(4).is_none() {
                return Some(vec![undecided()]);
            }
            if (has_fellows || candidates.len() > 1) && self.graph.strangers(a, b) {
                continue;
            }
            let gaps = self.branches(a, b, forward);
            if gaps.is_empty() {
                return Some(gaps);
            }
            if best.as_ref().is_none_or(|best| gaps.len() < best.len()) {
                best = Some(gaps);
            }
        }
        best
    }

    /// Whether `b` is known to hold all of `a`. Both are of one group of kinds.
    pub(super) fn contains(&mut self, a: &Branch, b: &Branch, forward: bool) -> bool {
        match self.graph.listed(a) {
            Some(values) if values.iter().all(|value| b.kinds.meets(Kinds::of(value))) => {
                let lost = self.lost(a, values, &b.members);
                lost.is_empty() || self.is_kept_anyway(a, &lost, &b.members, std::slice::from_ref(b), forward)
            }
            Some(_) => false,
            None => self.branches(a, b, forward).is_empty(),
        }
    }

    fn branches(&mut self, a: &Branch, b: &Branch, forward: bool) -> Vec<Gap<'g>> {
        let graph = self.graph;
        let outside = |a: Branch| Aim::Outside(a, b.members.to_vec());
        let mut gaps = Vec::new();
        if let Some(stray) = a.only(Kinds::ALL.without(b.kinds)) {
            gaps.push(Gap::new(kinds_changed(ordered(forward, a.kinds, b.kinds)), outside(stray)));
        }
        for check in graph.checks(b).filter(|check| !self.implied(a, check)) {
            let counterpart = graph.checks(a).find(|ours| ours.subject == check.subject).map(Check::words);
            let message = changed(check.subject, ordered(forward, counterpart, Some(check.words())));
            gaps.push(Gap::new(message, Aim::Failing(a.clone(), check)));
        }
        let conditions = |branch| graph.nodes(branch).flat_map(|node| &node.conditions);
        for condition in conditions(b).filter(|condition| condition.kinds.meets(a.kinds)) {
            let void = matches!(&condition.logic, Logic::ExactlyOne(options) if self.exclusive(options));
            if !void && !conditions(a).any(|ours| graph.same(ours, condition)) {
                let fate = match conditions(a).any(|ours| ours.keyword == condition.keyword) {
                    true => "changed",
                    false if forward => "was added",
                    false => "was removed",
                };
                gaps.push(Gap::new(format!("the condition `{}` {fate}", condition.keyword), outside(a.clone())));
            }
        }
        if a.kinds == Kinds::ARRAY {
            self.items(a, b, forward, &mut gaps);
        } else if a.kinds == Kinds::OBJECT {
            self.named_keys(a, b, forward, &mut gaps);
            self.other_keys(a, b, forward, &mut gaps);
        }
        gaps
    }

    fn exclusive(&mut self, options: &'g [Id]) -> bool {
        *self.exclusive.entry(options).or_insert_with(|| self.graph.exclusive(options))
    }

    fn implied(&self, a: &Branch, check: &Check<'_>) -> bool {
        let whole = !a.kinds.meets(Kinds::FRACTION);
        let by_nature = match check.test {
            Test::MultipleOf(step) => whole && Number::integer(1).is_multiple_of(step),
            Test::Limit(end, limit) => check.kinds != Kinds::NUMBER && !end.upper && limit <= Number::ZERO,
            Test::Unique => self.graph.sizes(a).1 <= 1,
            _ => false,
        };
        self.graph.spend(1).is_some() && (by_nature || self.graph.checks(a).any(|ours| ours.implies(check, whole)))
    }

    /// The gaps between two places inside `container`.
    fn inside(&mut self, container: &Branch, step: &Step, (a, b): (&[Id], &[Id]), forward: bool) -> Vec<Gap<'g>> {
        let mut gaps = self.gaps(a, b, forward).to_vec();
        let link = Rc::new((container.clone(), step.clone()));
        for gap in &mut gaps {
            gap.trail.push(Rc::clone(&link));
            self.graph.spend(8 + gap.trail.len());
        }
        gaps
    }

    fn items(&mut self, a: &Branch, b: &Branch, forward: bool, gaps: &mut Vec<Gap<'g>>) {
        let (graph, prefix) = (self.graph, self.graph.prefix_len(a, b));
        for index in (0..=prefix).take(graph.sizes(a).1) {
            let step = if index < prefix { Step::Index(index) } else { Step::Items(index) };
            if gaps.len() <= MAX_GAPS {
                gaps.extend(self.inside(a, &step, (&graph.at_index(a, index), &graph.at_index(b, index)), forward));
            }
        }
    }

    fn named_keys(&mut self, a: &Branch, b: &Branch, forward: bool, gaps: &mut Vec<Gap<'g>>) {
        let graph = self.graph;
        let came_or_went = |key| match ordered(forward, graph.declares(a, key), graph.declares(b, key)) {
            (false, true) => Some("the field was added"),
            (true, false) => Some("the field was removed"),
            _ => None,
        };
        let ensured: HashSet<_> = graph.required(a).into_iter().collect();
        for key in graph.required(b).into_iter().filter(|key| !ensured.contains(key)) {
            let otherwise = if forward { "the field is now required" } else { "the field is no longer required" };
            let gap = Gap::new(came_or_went(key).unwrap_or(otherwise), Aim::Without(a.clone(), key));
            gaps.push(Gap { missing: Some(key), ..gap });
        }
        for key in distinct(graph.keys(a).into_iter().chain(graph.keys(b))) {
            if gaps.len() > MAX_GAPS {
                return;
            }
            let (ours, theirs) = (graph.at_key(a, key, false), graph.at_key(b, key, true));
            let found = self.inside(a, &Step::Key(key.to_owned()), (&ours, &theirs), forward);
            gaps.extend(summarized(found, came_or_went(key)));
        }
    }

    /// The keys that neither side names, which patterns and `additionalProperties` govern.
    fn other_keys(&mut self, a: &Branch, b: &Branch, forward: bool, gaps: &mut Vec<Gap<'g>>) {
        let graph = self.graph;
        let patterned: Vec<_> = graph.nodes(a).flat_map(|node| &node.patterned).collect();
        let unpatterned: Vec<Id> = graph.nodes(a).filter_map(|node| node.additional).collect();
        let sources = |except: &[(Regex<'_>, Id)]| {
            let kept =
                patterned.iter().filter(|(ours, _)| !except.iter().any(|(other, _)| other.source == ours.source));
            graph.spend(patterned.len() * (1 + except.len()));
            kept.map(|(ours, id)| (Some(ours), vec![*id])).chain([(None, unpatterned.clone())]).collect::<Vec<_>>()
        };
        for node in graph.nodes(b) {
            let rules = node.patterned.iter().map(|(pattern, id)| (Some(pattern), *id));
            for (pattern, id) in rules.chain(node.additional.map(|id| (None, id))) {
                let twin =
                    patterned.iter().find(|(ours, _)| pattern.is_some_and(|theirs| theirs.source == ours.source));
                let sources = match twin {
                    Some((ours, id)) => vec![(Some(ours), vec![*id])],
                    None => sources(if pattern.is_some() { &[] } else { &node.patterned }),
                };
                let closed = graph.branches(&[id]).is_some_and(|branches| branches.is_empty());
                let words = if forward { "other keys are no longer allowed" } else { "other keys are now allowed" };
                for (our_pattern, ours) in sources {
                    if gaps.len() > MAX_GAPS {
                        return;
                    }
                    let mut key = our_pattern.or(pattern).and_then(|p| p.example(0, 1)).unwrap_or("other".to_owned());
                    while graph.declares(a, &key) || graph.declares(b, &key) {
                        key.push('_');
                    }
                    let found = self.inside(a, &Step::OtherKey(key), (&ours, &[id]), forward);
                    gaps.extend(summarized(found, closed.then_some(words)));
                }
            }
        }
    }
}

/// The gaps of a key as one, if there are words for them all.
fn summarized<'g>(mut gaps: Vec<Gap<'g>>, words: Option<&str>) -> Vec<Gap<'g>> {
    if let Some(words) = words {
        gaps.sort_by_key(|gap| gap.trail.len());
        gaps.truncate(1);
        gaps.iter_mut().for_each(|gap| words.clone_into(&mut gap.message));
    }
    gaps
}

fn undecided<'g>() -> Gap<'g> {
    Gap::new("the schemas are too intricate here to be compared", Aim::Nowhere)
}

/// The old one, then the new.
fn ordered<T>(forward: bool, a: T, b: T) -> (T, T) {
    if forward { (a, b) } else { (b, a) }
}

fn kinds_changed((old, new): (Kinds, Kinds)) -> String {
    match (old.without(new), new.without(old)) {
        (Kinds::NULL, Kinds::NONE) => "null is no longer allowed".to_owned(),
        (Kinds::NONE, Kinds::NULL) => "null is now allowed".to_owned(),
        _ => format!("the type went from {} to {}", old.words(), new.words()),
    }
}

pub(super) fn changed(subject: &str, versions: (Option<String>, Option<String>)) -> String {
    let (value, fate) = match versions {
        (Some(old), Some(new)) if old == new => (String::new(), "changed"),
        (Some(old), Some(new)) => return format!("{subject} went from {old} to {new}"),
        (Some(old), None) => (old, "was removed"),
        (None, new) => (new.unwrap_or_default(), "was added"),
    };
    if value.is_empty() { format!("{subject} {fate}") } else { format!("{subject} {value} {fate}") }
}
