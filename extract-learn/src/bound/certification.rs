//! Finds a threshold that meets a target, by testing a fixed list from the strictest and stopping at the first failure.
//!
//! The order is fixed before any error is seen, so the many tests together risk no more than one does.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::binomial::{count_needed, shows_below};
use super::{Point, Rate, Trial};

/// In thousandths.
const THRESHOLDS: [u16; 10] = [999, 995, 990, 980, 950, 900, 800, 700, 600, 500];

/// Whether the examples showed a threshold at which few enough accepted documents are wrong.
///
/// `Display` says so in plain words, with what the bound covers and what not, or with how many more labels it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certification(pub(crate) Evidence);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Evidence {
    max_wrong_per_million: u32,
    basis: Basis,
    group: Option<String>,
    sample: usize,
    /// The next three are of the certified threshold, or else of the one that is nearest to passing.
    threshold_per_thousand: u16,
    accepted: usize,
    wrong: usize,
    /// It is 0 if the threshold is certified.
    more_labels: usize,
}

impl Evidence {
    /// Whether a certification can have given these numbers. A checksum does not show that, as anyone can compute one.
    pub(crate) fn is_possible(&self) -> bool {
        Rate::from_millionths(self.max_wrong_per_million).is_some()
            && (1..=1000).contains(&self.threshold_per_thousand)
            && [self.wrong, self.accepted, self.sample].is_sorted()
    }
}

/// Whose values were tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    Replies,
    OwnChoice,
    Corrections,
}

impl Certification {
    pub(crate) fn new(trials: &[Trial], target: Rate, basis: Basis, group: Option<&str>) -> Certification {
        let rate = target.fraction();
        let (fewest, mut passed, mut nearest) = (count_needed(0, rate), None, Vec::new());
        for threshold in THRESHOLDS {
            let point = Point::new(trials, fraction(threshold));
            if shows_below(point.wrong, point.accepted, rate) {
                passed = Some((0, threshold, point));
                continue;
            }
            nearest.push((more_labels(point, trials.len(), rate), threshold, point));
            // One that accepts too few to pass even without an error was no test, and does not end the walk.
            if point.accepted >= fewest {
                break;
            }
        }
        let nearest = nearest.into_iter().min_by_key(|(more, _, point)| (point.accepted == 0, *more));
        let (more_labels, threshold, point) = passed.or(nearest).unwrap_or((fewest, 0, Point::new(&[], 0.0)));
        Certification(Evidence {
            max_wrong_per_million: target.0,
            basis,
            group: group.map(str::to_owned),
            sample: trials.len(),
            threshold_per_thousand: threshold,
            accepted: point.accepted,
            wrong: point.wrong,
            more_labels,
        })
    }

    /// The target.
    pub fn max_wrong(&self) -> Rate {
        Rate(self.0.max_wrong_per_million)
    }

    /// The certified threshold, if there is one.
    pub fn threshold(&self) -> Option<f64> {
        (self.0.more_labels == 0).then(|| fraction(self.0.threshold_per_thousand))
    }

    /// If no threshold is certified, about how many more labelled documents that takes, should none of them be wrong.
    pub fn more_labels(&self) -> Option<usize> {
        Some(self.0.more_labels).filter(|more| *more > 0)
    }

    /// How many distinct documents it was tried on.
    pub fn sample(&self) -> usize {
        self.0.sample
    }

    /// How many of those the threshold accepts; without one, the threshold that came nearest to passing.
    pub fn accepted(&self) -> usize {
        self.0.accepted
    }

    /// How many of the accepted are wrong.
    pub fn wrong(&self) -> usize {
        self.0.wrong
    }
}

fn fraction(thousandths: u16) -> f64 {
    f64::from(thousandths) / 1000.0
}

/// New labels are taken to be accepted as often as the present ones.
fn more_labels(point: Point, sample: usize, rate: f64) -> usize {
    let missing = count_needed(point.wrong, rate).saturating_sub(point.accepted).max(1);
    if point.accepted == 0 { missing } else { missing.saturating_mul(sample).div_ceil(point.accepted) }
}

impl fmt::Display for Certification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Evidence { basis, ref group, sample, accepted, wrong, .. } = self.0;
        let (target, threshold) = (self.max_wrong(), fraction(self.0.threshold_per_thousand));
        let evidence =
            format!("the threshold {threshold} accepts {accepted} of {sample} labelled documents, with {wrong} wrong");
        if let Some(more) = self.more_labels() {
            writeln!(
                f,
                "not certified: the labels do not show that at most {target} of the accepted documents are wrong."
            )?;
            if accepted > 0 {
                writeln!(f, "At best, {evidence}.")?;
            }
            let labels = if more == 1 { "label" } else { "labels" };
            write!(f, "It needs about {more} more {labels}, drawn at random, if no wrong one among them is accepted.")?;
            if wrong as f64 > target.fraction() * accepted as f64 {
                write!(f, "\nThe share that is wrong is above the target, so more labels may not be enough.")?;
            }
            return Ok(());
        }
        writeln!(
            f,
            "certified: with 95% confidence, at most {target} of the accepted documents have a wrong learned field."
        )?;
        writeln!(f, "Scored by readers that had not seen them, {evidence}.")?;
        f.write_str(match basis {
            Basis::Replies => "It covers the model that gave the replies, on documents like the labelled ones.\n",
            Basis::OwnChoice => {
                "Not every label had a model's reply, so it covers the reader's own choice on documents like \
                 the labelled ones, and no model's values.\n"
            }
            Basis::Corrections => "It covers corrected values, on documents like the labelled ones.\n",
        })?;
        match group {
            Some(group) => {
                writeln!(f, "Documents with the same `{group}` were held out together, as a new issuer's would be.")?
            }
            None => writeln!(f, "It does not cover new issuers, as the documents were not grouped by issuer.")?,
        }
        writeln!(f, "It does not cover other fields, nor the case, spacing and punctuation of strings.")?;
        write!(
            f,
            "It assumes right labels, drawn at random. It is approximate, as the reader then learned from them \
             all; audits give an exact bound."
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certify(groups: &[(usize, f64, bool)], target: &str) -> Certification {
        let trials: Vec<_> = groups.iter().flat_map(|&(count, p, wrong)| vec![Trial::new(p, wrong); count]).collect();
        Certification::new(&trials, target.parse().unwrap(), Basis::Replies, None)
    }

    #[test]
    fn the_walk_skips_small_counts_and_stops_at_the_first_failure() {
        assert_eq!(certify(&[(10, 1.0, false), (49, 0.96, false), (9, 0.75, true)], "5%").threshold(), Some(0.8));
        assert_eq!(certify(&[(59, 1.0, false), (1, 0.96, true), (900, 0.6, false)], "5%").threshold(), Some(0.98));
        assert_eq!(certify(&[(59, 1.0, false), (1, 1.0, true), (900, 0.6, false)], "5%").threshold(), None);
    }

    #[test]
    fn the_labels_that_it_asks_for_are_enough() {
        assert_eq!(certify(&[], "1%").more_labels(), Some(299));
        assert_eq!(certify(&[(58, 1.0, false)], "5%").more_labels(), Some(1));
        assert_eq!(certify(&[(50, 1.0, false), (50, 0.1, true)], "5%").more_labels(), Some(18));
        assert_eq!(certify(&[(69, 1.0, false), (1, 1.0, true)], "5%").more_labels(), Some(23));
        assert_eq!(certify(&[(92, 1.0, false), (1, 1.0, true)], "5%").more_labels(), None);
    }

    /// Confidences are uniform from 0.5 to 1, and the chance of an error is linear in them. So the true rate above a
    /// threshold is the chance halfway between it and 1.
    #[test]
    fn a_certified_target_is_exceeded_in_at_most_5_percent_of_trials() {
        let mut rng = fastrand::Rng::with_seed(1);
        // The chance of an error at 1 and at 0.5. The first is just above the target everywhere: the hardest case.
        for (best, worst, size) in [(0.0501, 0.0501, 600), (0.0, 0.25, 600), (0.03, 0.12, 600), (0.0, 0.04, 300)] {
            let chance = |confidence: f64| best + (worst - best) * 2.0 * (1.0 - confidence);
            let (mut certified, mut exceeded) = (0, 0);
            for _ in 0..2000 {
                let mut trial = |_| {
                    let confidence = 0.5 + rng.f64() / 2.0;
                    Trial::new(confidence, rng.f64() < chance(confidence))
                };
                let trials: Vec<_> = (0..size).map(&mut trial).collect();
                if let Some(threshold) = Certification::new(&trials, Rate(50_000), Basis::Replies, None).threshold() {
                    certified += 1;
                    exceeded += usize::from(chance(f64::midpoint(threshold, 1.0)) > 0.05);
                }
            }
            println!("{best} to {worst}: of 2000 trials, {certified} certified and {exceeded} exceeded the target");
            assert!(exceeded <= 100 && (best > 0.0 || certified > 500), "{certified}, {exceeded}");
        }
    }

    #[test]
    fn a_failure_reports_the_nearest_threshold_that_accepts_anything() {
        let nearest = certify(&[(49, 0.96, false), (1, 0.96, true)], "5%");
        assert_eq!((nearest.accepted(), nearest.wrong(), nearest.more_labels()), (50, 1, Some(43)));
        let words = nearest.to_string();
        assert!(
            words.contains("At best, the threshold 0.95 accepts 50 of 50 labelled documents, with 1 wrong"),
            "{words}"
        );
        assert!(!certify(&[(50, 0.1, false)], "5%").to_string().contains("At best"));
    }

    #[test]
    fn it_says_when_more_labels_may_not_help_and_what_a_certificate_leaves_out() {
        let warns = |wrong| {
            let words = certify(&[(20 - wrong, 1.0, false), (wrong, 1.0, true)], "25%").to_string();
            words.contains("more labels may not be enough")
        };
        assert_eq!([4, 5, 6].map(warns), [false, false, true]);
        assert!(certify(&[(59, 1.0, false)], "5%").to_string().contains("It does not cover other fields"));
    }
}
