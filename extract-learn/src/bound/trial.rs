//! Documents whose right values are known, and how they fare under each threshold.

/// One document whose right value is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    confidence: f64,
    wrong: bool,
}

impl Trial {
    /// `confidence` is the least of its [scores](crate::Score), and it is `wrong` if any of those values is.
    pub fn new(confidence: f64, wrong: bool) -> Trial {
        Trial { confidence: if confidence.is_nan() { 0.0 } else { confidence }, wrong }
    }

    /// The trial of a document that has the fields of both.
    pub(crate) fn and(self, other: Trial) -> Trial {
        Trial { confidence: self.confidence.min(other.confidence), wrong: self.wrong || other.wrong }
    }
}

/// What one threshold accepts of some trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    threshold: f64,
    accepted: usize,
    wrong: usize,
    trials: usize,
}

impl Point {
    /// What `threshold` accepts of `trials`.
    pub fn new(trials: &[Trial], threshold: f64) -> Point {
        let accepted = trials.iter().filter(|trial| trial.confidence >= threshold);
        let wrong = accepted.clone().filter(|trial| trial.wrong).count();
        Point { threshold, accepted: accepted.count(), wrong, trials: trials.len() }
    }

    /// The least confidence that is accepted.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// How many are accepted.
    pub fn accepted(&self) -> usize {
        self.accepted
    }

    /// How many of those are wrong.
    pub fn wrong(&self) -> usize {
        self.wrong
    }

    /// The share of the trials that is accepted, from 0 to 1.
    pub fn share_accepted(&self) -> f64 {
        self.accepted as f64 / self.trials.max(1) as f64
    }

    /// The share of the accepted that is wrong. It is what was observed, and no bound.
    pub fn error_rate(&self) -> f64 {
        self.wrong as f64 / self.accepted.max(1) as f64
    }
}

/// The share accepted against the error rate: a point for each distinct confidence, from the highest.
///
/// Do not pick a threshold from it. The best of many observed rates is too good, which a
/// [`Certification`](crate::Certification) allows for.
///
/// ```
/// use extract_learn::{Trial, curve};
///
/// let outcomes = [(0.4, true), (0.99, false), (0.4, false), (0.8, false)];
/// let points = curve(&outcomes.map(|(confidence, wrong)| Trial::new(confidence, wrong)));
/// let drawn: Vec<_> = points.iter().map(|point| (point.share_accepted(), point.error_rate())).collect();
/// assert_eq!(drawn, [(0.25, 0.0), (0.5, 0.0), (1.0, 0.25)]);
/// ```
pub fn curve(trials: &[Trial]) -> Vec<Point> {
    let mut sorted = trials.to_vec();
    sorted.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
    let (mut accepted, mut wrong) = (0, 0);
    let points = sorted.chunk_by(|one, next| one.confidence == next.confidence).map(|equals| {
        accepted += equals.len();
        wrong += equals.iter().filter(|trial| trial.wrong).count();
        Point { threshold: equals[0].confidence, accepted, wrong, trials: trials.len() }
    });
    points.collect()
}
