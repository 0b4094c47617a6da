//! Documents whose right values are known, and how they fare under each threshold.

/// One document whose right value is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trial {
    confidence: f64,
    wrong: bool,
}

impl Trial {
    /// `confidence` is the least of its [scores](crate::Score), and it is `wrong` if any of those values is.
    pub(crate) fn new(confidence: f64, wrong: bool) -> Trial {
        Trial { confidence: if confidence.is_nan() { 0.0 } else { confidence }, wrong }
    }

    /// The trial of a document that has the fields of both.
    pub(crate) fn and(self, other: Trial) -> Trial {
        Trial { confidence: self.confidence.min(other.confidence), wrong: self.wrong || other.wrong }
    }
}

/// What one threshold accepts of some trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub(crate) accepted: usize,
    /// How many of the accepted are wrong.
    pub(crate) wrong: usize,
}

impl Point {
    pub(crate) fn new(trials: &[Trial], threshold: f64) -> Point {
        let accepted = trials.iter().filter(|trial| trial.confidence >= threshold);
        let wrong = accepted.clone().filter(|trial| trial.wrong).count();
        Point { accepted: accepted.count(), wrong }
    }
}
