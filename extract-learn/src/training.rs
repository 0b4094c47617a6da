//! Fits one field's weights by AdaGrad, one step for each document.

use crate::graph::{Graph, SLOTS, ValueId};
use crate::hash::Hash;
use crate::model::{Model, WEIGHT_STEP};
use crate::value::Kind;

const LEARNING_RATE: f32 = 0.2;

/// A large set needs fewer passes than a small one. It gets as many as make this number of steps, and at least one.
const STEPS: usize = 10_000;

/// A node with a smaller gradient is passed over, which saves most of the work once the weights are good.
const NEGLIGIBLE: f32 = 1e-4;

/// One document's candidates, and the right values among them.
pub(crate) struct Case<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) right: &'a [ValueId],
    /// Equal for copies of one document.
    pub(crate) document: Hash,
}

impl Case<'_> {
    fn needs_other_sign(&self) -> bool {
        let mut printed = vec![false; self.graph.values()];
        self.graph.candidates().iter().for_each(|candidate| printed[candidate.value()] |= !candidate.negated);
        self.right.iter().any(|value| !printed[*value])
    }
}

pub(crate) fn fit(mut cases: Vec<Case<'_>>, kind: Kind, listed: bool) -> Model {
    // One such label may be a slip.
    let any_sign = kind == Kind::Amount && cases.iter().filter(|case| case.needs_other_sign()).nth(1).is_some();
    let model = Model { weights: vec![0.0; SLOTS], listed, any_sign };
    let mut descent = Descent { model, slots: vec![Slot::default(); SLOTS], touched: Vec::new() };
    let most_passes = if kind == Kind::String { 10 } else { 20 };
    for pass in 0..(STEPS / cases.len().max(1)).clamp(1, most_passes) {
        cases.sort_by_key(|case| case.document.number(pass));
        cases.iter().for_each(|case| descent.step(case));
    }
    let mut model = descent.model;
    for weight in model.weights.iter_mut().filter(|weight| **weight != 0.0) {
        *weight = f32::from((*weight / WEIGHT_STEP).round() as i16) * WEIGHT_STEP;
    }
    model
}

struct Descent {
    model: Model,
    slots: Vec<Slot>,
    /// The slots that have a gradient in this step.
    touched: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    gradient: f32,
    squares: f32,
    seen: Seen,
}

/// A slot keeps the weight 0 until a second document has it, so that what only one prints is not learned.
#[derive(Clone, Copy, Default, PartialEq)]
enum Seen {
    #[default]
    Never,
    In(u32),
    InSeveral,
}

impl Descent {
    fn step(&mut self, case: &Case<'_>) {
        let mut nodes = self.model.predict(case.graph).gradients(case.graph, case.right);
        for node in (0..nodes.len()).rev() {
            let gradient = nodes[node];
            if gradient.abs() < NEGLIGIBLE {
                continue;
            }
            for term in case.graph.terms(node).iter().map(|term| *term as usize) {
                let Some(slot) = self.slots.get_mut(term) else {
                    nodes[term - SLOTS] += gradient;
                    continue;
                };
                if slot.gradient == 0.0 {
                    self.touched.push(term);
                }
                slot.gradient += gradient;
            }
        }
        let here = Seen::In(case.document.top(32));
        for index in self.touched.drain(..) {
            let slot = &mut self.slots[index];
            let gradient = std::mem::take(&mut slot.gradient);
            slot.seen = if slot.seen == Seen::Never || slot.seen == here { here } else { Seen::InSeveral };
            if slot.seen == Seen::InSeveral {
                slot.squares += gradient * gradient;
                self.model.weights[index] -= LEARNING_RATE * gradient / (slot.squares + 1.0).sqrt();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_of_one_document_gets_no_weight_however_often_that_is_copied() {
        let mut graph = Graph::default();
        for value in 0..3 {
            graph.add(Hash::of("feature").number(value));
            let node = graph.end_node();
            graph.add_candidate(node, value, false);
        }
        let weights = |documents: [&str; 2]| {
            let cases = documents.map(|text| Case { graph: &graph, right: &[2], document: Hash::of(text) });
            fit(cases.into(), Kind::Amount, false).weights.iter().filter(|weight| **weight != 0.0).count()
        };
        assert_eq!([weights(["one", "one"]), weights(["one", "other"])], [0, 3]);
    }
}
