//! One field's weights, and the probabilities that they give to a document's values.

use crate::graph::{Graph, UNPRINTED, ValueId};

/// Weights are whole multiples of this, so that a file holds them exactly.
pub(crate) const WEIGHT_STEP: f32 = 1.0 / 1024.0;

#[derive(Clone)]
pub(crate) struct Model {
    /// One for each slot.
    pub(crate) weights: Vec<f32>,
    /// The field is in a list, so that any number of values may be right.
    pub(crate) listed: bool,
    /// The labels have shown that a value may be printed with the other sign.
    pub(crate) any_sign: bool,
}

impl Model {
    pub(crate) fn predict(&self, graph: &Graph) -> Prediction {
        let scores = graph.scores(&self.weights);
        let scores = graph.candidates().iter().map(|candidate| {
            let counts = (self.any_sign || !candidate.negated) && !(self.listed && candidate.value() <= UNPRINTED);
            counts.then(|| f64::from(scores[candidate.node()]))
        });
        let top = if self.listed { 0.0 } else { scores.clone().flatten().fold(f64::MIN, f64::max) };
        // The clamp keeps every sum finite, and above zero for a value that has a place.
        let odds = |score: f64| libm::exp((score - top).clamp(-300.0, 300.0));
        let places: Vec<f64> = scores.map(|score| score.map_or(0.0, odds)).collect();
        let mut values = vec![0.0; graph.values()];
        graph.candidates().iter().zip(&places).for_each(|(candidate, odds)| values[candidate.value()] += odds);
        Prediction { total: (!self.listed).then(|| values.iter().sum()), places, values }
    }
}

pub(crate) struct Prediction {
    /// The odds of each candidate, and their sum for each value.
    places: Vec<f64>,
    values: Vec<f64>,
    /// The sum over all values, which compete for the field. In a list, each is weighed against its own absence.
    total: Option<f64>,
}

impl Prediction {
    fn total_for(&self, value: ValueId) -> f64 {
        self.total.unwrap_or(1.0 + self.values[value])
    }

    /// The probability that `value` is right. The reader cannot tell one unprinted value from another, so it is 0.
    pub(crate) fn confidence(&self, value: ValueId) -> f64 {
        if value == UNPRINTED { 0.0 } else { self.values[value] / self.total_for(value) }
    }

    /// The likeliest value, which may be null.
    pub(crate) fn choice(&self) -> ValueId {
        let by_confidence = |one: &ValueId, other: &ValueId| self.confidence(*one).total_cmp(&self.confidence(*other));
        (0..self.values.len()).rev().max_by(by_confidence).unwrap_or(UNPRINTED)
    }

    /// The values that are more likely in a list than not.
    pub(crate) fn members(&self) -> Vec<ValueId> {
        (0..self.values.len()).filter(|value| self.confidence(*value) > 0.5).collect()
    }

    /// The index of the likeliest candidate that has `value`.
    pub(crate) fn best_place(&self, graph: &Graph, value: ValueId) -> Option<usize> {
        let places = graph.candidates().iter().zip(&self.places).enumerate();
        let places = places.filter(|(_, (candidate, _))| candidate.value() == value);
        places.rev().max_by(|(_, (_, one)), (_, (_, other))| one.total_cmp(other)).map(|(index, _)| index)
    }

    /// The derivative of the loss by each node's score, if `right` are the right values.
    pub(crate) fn gradients(&self, graph: &Graph, right: &[ValueId]) -> Vec<f32> {
        let mut is_right = vec![false; self.values.len()];
        for value in right {
            // A value that is printed only with the other sign may have no place that counts.
            is_right[if self.values[*value] > 0.0 { *value } else { UNPRINTED }] = true;
        }
        let mut gradients = vec![0.0; graph.nodes()];
        for (candidate, odds) in graph.candidates().iter().zip(&self.places).filter(|(_, odds)| **odds > 0.0) {
            let value = candidate.value();
            let wanted = if is_right[value] { odds / self.values[value] } else { 0.0 };
            gradients[candidate.node()] += (odds / self.total_for(value) - wanted) as f32;
        }
        gradients
    }
}
