//! Cuts lines into phrases: the words that stand together in one column.

use std::ops::Range;

use super::words::Word;
use super::{Budget, Rules, Span};

/// Edges this close are in line. A stray space before a word stays within it.
pub(super) const ALIGNED: f64 = 0.7;
/// The widest step between the lines of one cell.
pub(super) const LEADING: f64 = 1.75;

/// What a phrase says, as far as that tells rows apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Words, or a code such as an article's number.
    Text,
    /// A number with a fraction or a currency.
    Amount,
    /// A date, or a small whole number with at most a short unit.
    Figure,
}

pub(super) struct Phrase {
    /// From the left. There is at least one.
    pub(super) words: Vec<Word>,
    pub(super) span: Span,
    pub(super) baseline: f64,
    pub(super) size: f64,
    pub(super) kind: Kind,
    pub(super) line: usize,
    /// The place of its first word in the order of drawing.
    pub(super) drawn: usize,
}

impl Phrase {
    fn new(words: Vec<Word>, line: usize) -> Option<Phrase> {
        let largest = words.iter().rev().max_by(|a, b| a.size.total_cmp(&b.size))?;
        let (baseline, size) = (largest.baseline, largest.size);
        let span = words.iter().map(|word| word.span).reduce(Span::union)?;
        let drawn = words.iter().map(|word| word.drawn.0).min()?;
        Some(Phrase { kind: kind(&words), words, span, baseline, size, line, drawn })
    }

    pub(super) fn is_value(&self) -> bool {
        self.kind != Kind::Text
    }

    pub(super) fn characters(&self) -> impl DoubleEndedIterator<Item = char> {
        self.words.iter().flat_map(|word| word.text.chars())
    }

    /// The step down to `lower`, in ems.
    pub(super) fn step_to(&self, lower: &Phrase) -> f64 {
        (lower.baseline - self.baseline) / self.size.max(lower.size)
    }

    /// Whether the two share their left edge, their right edge or their middle.
    pub(super) fn is_aligned_with(&self, other: &Phrase) -> bool {
        let (left, right) = (self.span.start - other.span.start, self.span.end - other.span.end);
        left.abs() <= ALIGNED * self.size || right.abs().min((left + right).abs()) <= 0.2 * self.size
    }

    fn join(self, right: Phrase) -> Option<Phrase> {
        let mut words = self.words;
        words.extend(right.words);
        Phrase::new(words, self.line)
    }
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '\u{20a0}'..='\u{20c0}')
}

fn kind(words: &[Word]) -> Kind {
    if words.len() > 4
        || words.iter().any(|word| word.text.ends_with(':'))
        || !words.iter().any(|word| word.text.contains(char::is_numeric))
    {
        return Kind::Text;
    }
    let characters = || words.iter().flat_map(|word| word.text.chars());
    let letters = characters().filter(|c| c.is_alphabetic()).count();
    let numbers = || words.iter().map(|word| &word.text).filter(|word| word.contains(char::is_numeric));
    let has_fraction = numbers().any(|number| {
        let mut parts = number.trim_end_matches(|c: char| !c.is_numeric()).rsplit(['.', ',', '\u{66b}']);
        let (fraction, whole) = (parts.next().unwrap_or_default(), parts.next());
        // The year of `14.03.2025` is no fraction.
        whole.is_some()
            && fraction.chars().all(char::is_numeric)
            && (number.matches('.').count() != 2 || number.contains(','))
    });
    let is_code = |number: &String| {
        number.contains(char::is_alphabetic)
            || number.split(|c: char| !c.is_numeric()).any(|run| run.chars().count() > 4)
    };
    match (letters, numbers().count()) {
        (..=3, _) if has_fraction || characters().any(is_currency) => Kind::Amount,
        _ if numbers().any(is_code) => Kind::Text,
        (..=3, _) => Kind::Figure,
        // A day and a year around the name of a month.
        (..=9, 2) if words.len() == 3 && numbers().next_back().is_some_and(|year| year.len() == 4) => Kind::Figure,
        _ => Kind::Text,
    }
}

/// The phrases of a page, line by line and from the left.
pub(super) struct Phrases {
    pub(super) all: Vec<Phrase>,
    pub(super) lines: Vec<Range<usize>>,
}

impl Phrases {
    pub(super) fn new(lines: Vec<Vec<Word>>, rules: &Rules, budget: &Budget) -> Phrases {
        // First cut wherever the page was not drawn from one word to the next, and then mend the cuts that part no columns.
        let mut runs = Vec::new();
        for (line, words) in lines.into_iter().enumerate() {
            budget.check();
            let mut run = Vec::<Word>::new();
            for word in words {
                let follows =
                    |last: &Word| last.drawn.1.checked_add(1) == Some(word.drawn.0) && is_close(last, &word, rules);
                if !run.last().is_none_or(follows) {
                    runs.extend(Phrase::new(std::mem::take(&mut run), line));
                }
                run.push(word);
            }
            runs.extend(Phrase::new(run, line));
        }
        let mates = mates(&runs);
        let mut all = Vec::<Phrase>::with_capacity(runs.len());
        let mut left_mates = None::<Span>;
        for (run, own_mates) in runs.into_iter().zip(mates) {
            budget.check();
            let belongs = |left: &mut Phrase| {
                let mut ends = left.words.last().zip(run.words.first()).into_iter();
                let is_column = left_mates.is_some_and(|mates| mates.end < run.span.start)
                    || own_mates.is_some_and(|mates| mates.start > left.span.end);
                left.line == run.line && !is_column && ends.any(|(last, first)| is_close(last, first, rules))
            };
            let phrase = match all.pop_if(belongs) {
                Some(left) => left.join(run),
                None => Some(run),
            };
            all.extend(phrase);
            left_mates = own_mates;
        }
        let all = with_currencies(all, rules);
        let mut start = 0;
        let lines = all.chunk_by(|a, b| a.line == b.line).map(|line| {
            start += line.len();
            start - line.len()..start
        });
        Phrases { lines: lines.collect(), all }
    }

    pub(super) fn line(&self, line: usize) -> &[Phrase] {
        self.lines.get(line).and_then(|range| self.all.get(range.clone())).unwrap_or_default()
    }

    /// Whether `lower` goes on from `upper` because its first word had no room there, and not after a line break.
    /// The column is taken to be as wide as its longest text nearby that ends before `limit`.
    pub(super) fn wraps(&self, upper: &Phrase, lower: &Phrase, limit: f64) -> bool {
        let near = (upper.line.saturating_sub(12)..upper.line + 12).flat_map(|line| self.line(line));
        let column = near.filter(|other| other.span.end < limit && other.is_aligned_with(upper));
        let width = column.map(|other| other.span.width()).fold(0.0, f64::max);
        lower.words.first().is_some_and(|word| upper.span.width() + 0.6 * upper.size + word.span.width() > width)
    }
}

fn is_close(left: &Word, right: &Word, rules: &Rules) -> bool {
    !left.is_apart_from(right) && !rules.is_between(left.span, right.span, right.baseline, left.size.min(right.size))
}

/// The places of the phrases in the order of drawing.
pub(super) fn as_drawn(phrases: &[Phrase]) -> Vec<(usize, &Phrase)> {
    let mut order: Vec<_> = phrases.iter().enumerate().collect();
    order.sort_by_key(|(_, phrase)| phrase.drawn);
    order
}

/// For each run, the extent of those that were drawn just before and after it, straight above and below it.
fn mates(runs: &[Phrase]) -> Vec<Option<Span>> {
    let mut mates = vec![None::<Span>; runs.len()];
    for [(above, upper), (below, lower)] in as_drawn(runs).array_windows() {
        let is_flush = (upper.span.start - lower.span.start).abs() <= ALIGNED * upper.size;
        if is_flush && (0.5..=LEADING).contains(&upper.step_to(lower)) {
            for (at, mate) in [(above, lower.span), (below, upper.span)] {
                if let Some(mates) = mates.get_mut(*at) {
                    *mates = Some(mates.map_or(mate, |other| other.union(mate)));
                }
            }
        }
    }
    mates
}

/// Accounts put a currency at the left edge of a cell and its amount at the right. They are one phrase.
fn with_currencies(phrases: Vec<Phrase>, rules: &Rules) -> Vec<Phrase> {
    let mut joined = Vec::<Phrase>::with_capacity(phrases.len());
    for phrase in phrases {
        let is_its_own = |sign: &mut Phrase| {
            sign.line == phrase.line
                && phrase.is_value()
                && !phrase.characters().any(is_currency)
                && sign.characters().all(|c| is_currency(c) || "-−(".contains(c))
                && sign.characters().any(|c| is_currency(c) || c == '(')
                && !rules.is_between(sign.span, phrase.span, phrase.baseline, phrase.size)
        };
        // In `5.00  €  7.00  €` each currency follows its amount.
        let trails = matches!(joined.as_slice(), [.., amount, sign] if amount.line == sign.line
            && amount.kind == Kind::Amount
            && !amount.characters().any(is_currency)
            && sign.span.start - amount.span.end < phrase.span.start - sign.span.end);
        let whole = match joined.pop_if(|sign| !trails && is_its_own(sign)) {
            Some(sign) => sign.join(phrase),
            None => Some(phrase),
        };
        joined.extend(whole);
    }
    joined
}
