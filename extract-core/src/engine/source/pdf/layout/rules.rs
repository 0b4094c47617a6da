//! The straight lines of a page that run along its text or across it.

use hayro_interpret::kurbo::{Line, Vec2};

use super::Span;
use super::words::Word;

/// A line whose ends differ by no more than this, in points, is straight.
const STRAIGHT: f64 = 1.0;

pub(super) struct Rules {
    /// The height and the extent of each line along the text, from the top.
    level: Vec<(f64, Span)>,
    /// The place and the heights of each line across it, from the left.
    upright: Vec<(f64, Span)>,
}

impl Rules {
    pub(super) fn new(lines: &[Line], along: Vec2) -> Rules {
        let mut rules = Rules { level: Vec::new(), upright: Vec::new() };
        for line in lines {
            let span = |a: f64, b: f64| Span { start: a.min(b), end: a.max(b) };
            let (from, to) = (line.p0.to_vec2(), line.p1.to_vec2());
            let (length, height) = (span(along.dot(from), along.dot(to)), span(along.cross(from), along.cross(to)));
            if height.width() <= STRAIGHT && length.width() > STRAIGHT {
                rules.level.push((height.start, length));
            } else if length.width() <= STRAIGHT {
                rules.upright.push((length.start, height));
            }
        }
        rules.level.sort_by(|a, b| a.0.total_cmp(&b.0));
        rules.upright.sort_by(|a, b| a.0.total_cmp(&b.0));
        rules
    }

    /// Whether a rule runs under the text at `span`, between two baselines. An underline is no longer than its text.
    pub(super) fn is_under(&self, span: Span, upper: f64, lower: f64, size: f64) -> bool {
        between(&self.level, upper, lower - 0.4 * size)
            .any(|rule| rule.shared(span) > span.width() / 2.0 && rule.width() > span.width() + 0.7 * size)
    }

    /// Whether a rule stands in the gap between two texts on `baseline`.
    pub(super) fn is_between(&self, left: Span, right: Span, baseline: f64, size: f64) -> bool {
        let height = baseline - 0.3 * size;
        between(&self.upright, left.end - 0.1 * size, right.start + 0.1 * size)
            .any(|rule| rule.start < height && height < rule.end)
    }

    /// Gives a number the minus that is drawn before it as a short line.
    pub(super) fn sign(&self, word: &mut Word) {
        let (size, start) = (word.size, word.span.start);
        if !word.text.trim_start_matches(['$', '€', '£', '¥']).starts_with(|c: char| c.is_ascii_digit()) {
            return;
        }
        // The last piece of a dashed line has others before it.
        let near = Span { start: start - 1.6 * size, end: word.span.end };
        let rules = between(&self.level, word.baseline - 0.45 * size, word.baseline - 0.18 * size);
        let mut rules = rules.filter(|rule| rule.overlaps(near));
        if let (Some(rule), None) = (rules.next(), rules.next())
            && (0.2..0.9).contains(&(rule.width() / size))
            && (-0.05..0.35).contains(&((start - rule.end) / size))
        {
            word.text.insert(0, '-');
            word.span.start = rule.start;
        }
    }
}

fn between(rules: &[(f64, Span)], from: f64, to: f64) -> impl Iterator<Item = Span> {
    let first = rules.partition_point(|(at, _)| *at < from);
    rules.iter().skip(first).take_while(move |(at, _)| *at <= to).map(|(_, span)| *span)
}
