//! The share of documents that the second reader accepts against the share of those that is wrong.

use std::io::{self, Write};

use serde::Serialize;

use super::print::table;
use super::score::Scored;
use super::tally::Fields;
use crate::text::percent;

/// Those that `learn` tries, and 0, which doubts nothing.
const THRESHOLDS: [f64; 11] = [0.999, 0.995, 0.99, 0.98, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.0];
const BAR_WIDTH: usize = 30;

/// What one threshold accepts.
#[derive(Serialize)]
pub(super) struct Point {
    threshold: f64,
    accepted: usize,
    accepted_wrong: usize,
}

pub(super) fn points(scores: &[Scored], fields: &Fields) -> Vec<Point> {
    let trial = |scored| {
        fields.of(scored).next()?;
        Some((scored.confidence?, fields.of(scored).any(|value| !value.right)))
    };
    let trials: Vec<(f64, bool)> = scores.iter().filter_map(trial).collect();
    let point = |threshold: f64| {
        let accepted = trials.iter().filter(|(confidence, _)| *confidence >= threshold);
        let accepted_wrong = accepted.clone().filter(|(_, is_wrong)| *is_wrong).count();
        Point { threshold, accepted: accepted.count(), accepted_wrong }
    };
    THRESHOLDS.map(point).into()
}

pub(super) fn draw(out: &mut impl Write, points: &[Point], documents: usize) -> io::Result<()> {
    let row = |&Point { threshold, accepted, accepted_wrong }: &Point| {
        // Both are rounded up, so that a single wrong document shows.
        let [all, wrong] = [accepted, accepted_wrong].map(|count| (count * BAR_WIDTH).div_ceil(documents.max(1)));
        let bar = format!("{:BAR_WIDTH$}", "=".repeat(all - wrong) + &"x".repeat(wrong));
        vec![threshold.to_string(), percent(accepted, documents), percent(accepted_wrong, accepted), format!("|{bar}|")]
    };
    table(out, &["threshold", "accepted", "error rate", "= right, x wrong"], points.iter().map(row))?;
    writeln!(out, "These rates were observed, and are no bound. Let `learn --max-wrong` choose the threshold.")
}
