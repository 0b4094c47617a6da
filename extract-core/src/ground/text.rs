//! Finds a string in a source: whole tokens, however they are spaced or broken across lines.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::amounts::SEPARATORS;
use super::printings::Hit;
use super::tokens::{Gap, Kind, Token, Tokens};
use super::units::is_currency;

/// So few places are compared again, and not remembered.
const FEW: usize = 4;

/// Strings that agree for this many bytes are told apart by comparing them.
const MAX_DEPTH: usize = 256;

/// A trie of what follows the start of each token, grown only where searches have gone. A search therefore takes no
/// pass over the text, and strings that begin alike share their work.
pub(super) struct TextSearch {
    /// The folded text, without the marks that a line break may add or remove.
    squeezed: Vec<u8>,
    /// Each token's offset in `squeezed`, and its index. Those of a node stand together.
    starts: Vec<(u32, u32)>,
    /// The root comes first.
    nodes: Vec<Node>,
    known: HashMap<String, Arc<[Hit]>>,
}

struct Node {
    /// The byte that leads to it from its parent.
    byte: u8,
    starts: Range<u32>,
    /// Empty until a search passes through it.
    children: Range<u32>,
}

fn squeeze(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !matches!(byte, b',' | b'-'))
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl TextSearch {
    pub(super) fn new(tokens: &Tokens) -> TextSearch {
        let mut squeezed = Vec::with_capacity(tokens.folded().len());
        let starts = tokens.iter().map(|token| {
            let start = squeezed.len() as u32;
            squeezed.extend(squeeze(token.text()));
            (start, token.index)
        });
        let starts: Vec<_> = starts.collect();
        let root = Node { byte: 0, starts: 0..starts.len() as u32, children: 0..0 };
        TextSearch { squeezed, starts, nodes: vec![root], known: HashMap::new() }
    }

    /// The places that print `value`, in order.
    pub(super) fn find(&mut self, tokens: &Tokens, value: &str) -> Arc<[Hit]> {
        if let Some(hits) = self.known.get(value) {
            return Arc::clone(hits);
        }
        let wanted = Tokens::new(value);
        let candidates = self.candidates(wanted.folded()).unwrap_or_default();
        let mut hits: Vec<Hit> =
            candidates.iter().filter_map(|(_, index)| compare(&wanted, tokens.get(*index)?)).collect();
        hits.sort_unstable();
        hits.dedup_by(|later, earlier| later.first <= earlier.last);
        let hits: Arc<[Hit]> = hits.into();
        if candidates.len() > FEW {
            self.known.insert(value.to_owned(), Arc::clone(&hits));
        }
        hits
    }

    fn candidates(&mut self, folded: &str) -> Option<&[(u32, u32)]> {
        let mut at = 0;
        for (depth, byte) in squeeze(folded).take(MAX_DEPTH).enumerate() {
            let node = self.nodes.get(at)?;
            if node.starts.len() == 1 {
                break;
            }
            let children =
                widen(&if node.children.is_empty() { self.split(at, depth)? } else { node.children.clone() });
            at = children.start + self.nodes.get(children)?.iter().position(|child| child.byte == byte)?;
        }
        self.starts.get(widen(&self.nodes.get(at)?.starts))
    }

    /// Gives a node a child for each byte that its starts have at `depth`.
    fn split(&mut self, at: usize, depth: usize) -> Option<Range<u32>> {
        let (range, first_child) = (self.nodes.get(at)?.starts.clone(), self.nodes.len() as u32);
        let run = self.starts.get_mut(widen(&range))?;
        let byte = |(start, _): &(u32, u32)| self.squeezed.get(*start as usize + depth).copied().unwrap_or(0);
        sort_by_byte(run, byte);
        let mut start = range.start;
        for alike in run.chunk_by(|one, other| byte(one) == byte(other)) {
            let starts = start..start + alike.len() as u32;
            start = starts.end;
            self.nodes.push(Node { byte: byte(alike.first()?), starts, children: 0..0 });
        }
        let children = first_child..self.nodes.len() as u32;
        self.nodes.get_mut(at)?.children = children.clone();
        Some(children)
    }
}

/// A counting sort where the run is long, so that the time grows no faster than the text.
fn sort_by_byte(run: &mut [(u32, u32)], byte: impl Fn(&(u32, u32)) -> u8) {
    if run.len() < 64 || run.is_sorted_by_key(&byte) {
        return run.sort_by_key(byte);
    }
    let mut next = [0_usize; 256];
    run.iter().for_each(|start| next[usize::from(byte(start))] += 1);
    next.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
    let unsorted: Vec<_> = run.into();
    for start in unsorted {
        let slot = &mut next[usize::from(byte(&start))];
        run[*slot] = start;
        *slot += 1;
    }
}

/// The place that prints `wanted` from `first` on.
fn compare(wanted: &Tokens, first: Token<'_>) -> Option<Hit> {
    let (mut value, mut printed) = (wanted.get(0)?, first);
    let (mut value_rest, mut printed_rest) = (value.text().as_bytes(), printed.text().as_bytes());
    // Either may leave out spaces that the other has, as in an IBAN; but `12 34` is not `1 234`.
    let (mut spaces_added, mut spaces_dropped) = (false, false);
    loop {
        let shared = value_rest.len().min(printed_rest.len());
        let ((left, value_after), (right, printed_after)) =
            (value_rest.split_at(shared), printed_rest.split_at(shared));
        if left != right {
            return None;
        }
        (value_rest, printed_rest) = (value_after, printed_after);
        let (ended, mut value_gap, mut printed_gap) = (printed, Gap::None, Gap::None);
        if value_rest.is_empty() {
            let Some(next) = value.next() else {
                let whole = printed_rest.is_empty() && !(spaces_added && spaces_dropped) && is_whole(first, printed);
                return whole.then_some(Hit { first: first.index, last: printed.index, open: false });
            };
            (value, value_gap) = (next, next.gap());
        }
        if printed_rest.is_empty() {
            printed = printed.next()?;
            // A line may end in a comma or a hyphen that the value lacks, and a comma may stand for a line's end.
            let broken = printed.next().filter(|next| next.gap() == Gap::Line && printed.text() != value.text());
            let hyphenates = printed.is(&["-"]) && printed.gap() == Gap::None && ended.kind() == Kind::Word;
            if let Some(next) = broken.filter(|_| hyphenates || printed.is(&[","]) && value_gap != Gap::None) {
                printed = next;
            } else if printed.gap() >= Gap::Column && value_rest.is_empty() && value.is(&[","]) && !printed.is(&[","]) {
                (value, value_gap) = (value.next()?, Gap::Space);
            }
            (printed_rest, printed_gap) = (printed.text().as_bytes(), printed.gap());
        }
        if value_rest.is_empty() {
            value_rest = value.text().as_bytes();
        }
        if ended.kind() == printed.kind() && matches!(ended.kind(), Kind::Word | Kind::Digits) {
            if value_gap == Gap::None && printed_gap == Gap::Column {
                return None;
            }
            spaces_added |= value_gap != Gap::None && printed_gap == Gap::None;
            spaces_dropped |= value_gap == Gap::None && matches!(printed_gap, Gap::Thin | Gap::Space);
        }
    }
}

/// Whether the tokens are no mere part of a code or of a number.
fn is_whole(first: Token<'_>, last: Token<'_>) -> bool {
    let joined =
        |inner: Token<'_>, outer: Option<Token<'_>>| match outer.map(|outer| (inner.kind(), outer.kind(), outer)) {
            Some((Kind::Word, Kind::Digits, _)) => !is_currency(inner),
            Some((Kind::Digits, Kind::Word, outer)) => !is_currency(outer),
            _ => false,
        };
    // A comma between digits also parts a list, or a postcode from a house number: only three digits make it a group.
    let splits = |left: Token<'_>, right: Option<Token<'_>>| {
        right.is_some_and(|right| {
            left.is_digits() && right.is_digits() && (right.text().len() <= 3 || !left.over(&[","]).is(&[","]))
        })
    };
    !joined(first, first.before(Gap::None))
        && !joined(last, last.after(Gap::None))
        && !first.digits_before(&SEPARATORS).is_some_and(|before| splits(before, Some(first)))
        && !splits(last, last.digits_after(&SEPARATORS))
}
