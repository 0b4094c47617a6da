//! Finds a string in a source: whole tokens, however they are spaced, punctuated or broken across lines.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::amounts::SEPARATORS;
use super::printings::Hit;
use super::punctuation::{Joint, is_punctuation, over_edge};
use super::tokens::{Gap, Kind, Token, Tokens};
use super::units::is_currency;

/// So few places are compared again, and not remembered.
const FEW: usize = 4;

/// Strings that agree for this many bytes are told apart by comparing them.
const MAX_DEPTH: usize = 256;

/// A printing may have this many more marks between two words than the string has. More are a ruled line.
const EXTRA_MARKS: usize = 4;

/// A trie of what follows the start of each token, grown only where searches have gone. A search therefore takes no
/// pass over the text, and strings that begin alike share their work.
pub(super) struct TextSearch {
    /// The folded text, without its punctuation.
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

fn words(tokens: &Tokens) -> impl Iterator<Item = Token<'_>> {
    tokens.iter().filter(|token| !is_punctuation(*token))
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl TextSearch {
    pub(super) fn new(tokens: &Tokens) -> TextSearch {
        let mut squeezed = Vec::with_capacity(tokens.folded().len());
        let starts = words(tokens).map(|token| {
            let start = squeezed.len() as u32;
            squeezed.extend_from_slice(token.text().as_bytes());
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
        let (mut hits, compared): (Vec<Hit>, _) = match Wanted::new(&wanted) {
            Some(sought) => {
                let candidates = self.candidates(&wanted).unwrap_or_default();
                let hits = candidates.iter().filter_map(|(_, index)| sought.printed_from(tokens.get(*index)?));
                (hits.collect(), candidates.len())
            }
            None => (tokens.iter().filter_map(|first| same_marks(&wanted, first)).collect(), tokens.len()),
        };
        hits.sort_unstable();
        hits.dedup_by(|later, earlier| later.first <= earlier.last);
        let hits: Arc<[Hit]> = hits.into();
        if compared > FEW {
            self.known.insert(value.to_owned(), Arc::clone(&hits));
        }
        hits
    }

    fn candidates(&mut self, wanted: &Tokens) -> Option<&[(u32, u32)]> {
        let mut at = 0;
        for (depth, byte) in words(wanted).flat_map(|word| word.text().bytes()).take(MAX_DEPTH).enumerate() {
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

/// The place from `first` on that prints a string of nothing but punctuation.
fn same_marks(wanted: &Tokens, first: Token<'_>) -> Option<Hit> {
    let mut printed = std::iter::successors(Some(first), |token| token.next());
    let last =
        wanted.iter().try_fold(None, |_, mark| printed.next().filter(|at| at.text() == mark.text()).map(Some))??;
    Some(Hit { first: first.index, last: last.index, open: false })
}

/// A string that is sought, by its first and last tokens that are no punctuation.
struct Wanted<'a> {
    first: Token<'a>,
    last: Token<'a>,
    /// It has no spaces, in a script that uses them, so it may be an identifier or a web address.
    unspaced: bool,
    email: bool,
}

impl<'a> Wanted<'a> {
    fn new(tokens: &'a Tokens) -> Option<Wanted<'a>> {
        let unspaced = tokens.iter().skip(1).all(|token| token.gap() == Gap::None && token.kind() != Kind::Glyph);
        let email = unspaced && tokens.folded().contains('@');
        Some(Wanted { first: words(tokens).next()?, last: words(tokens).last()?, unspaced, email })
    }

    /// The place that prints it, with its first word at `first`.
    fn printed_from(&self, first: Token<'_>) -> Option<Hit> {
        let (mut value, mut printed) = (self.first, first);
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
            if value_rest.is_empty() && value.index == self.last.index {
                break;
            }
            // A side that is still within a token has no joint here.
            let (ended, mut value_joint, mut printed_joint) = (printed.kind(), None, None);
            if value_rest.is_empty() {
                value = value_joint.insert(Joint::after(value, usize::MAX)?).right;
                value_rest = value.text().as_bytes();
            }
            if printed_rest.is_empty() {
                let most = value_joint.map_or(0, Joint::len) + EXTRA_MARKS;
                printed = printed_joint.insert(Joint::after(printed, most)?).right;
                printed_rest = printed.text().as_bytes();
            }
            if !marks(value_joint).eq(marks(printed_joint)) && !self.may_differ(value_joint, printed_joint, ended) {
                return None;
            }
            if ended == printed.kind() && matches!(ended, Kind::Word | Kind::Digits) {
                let printed_gap = printed_joint.map(Joint::gap);
                if value_joint.is_none() && printed_gap == Some(Gap::Column) {
                    return None;
                }
                spaces_added |= printed_joint.is_none();
                spaces_dropped |= value_joint.is_none() && printed_gap != Some(Gap::Line);
            }
        }
        if !printed_rest.is_empty() || spaces_added && spaces_dropped {
            return None;
        }
        let first = over_edge(self.first, first, |token, gap| token.before(gap), &["-", ".", ","])?;
        let last = over_edge(self.last, printed, |token, gap| token.after(gap), &["-", "'", "\""])?;
        is_whole(first, last).then_some(Hit { first: first.index, last: last.index, open: false })
    }

    /// Whether it makes no difference that the two have other marks after a token of the kind `ended`.
    fn may_differ(&self, value: Option<Joint<'_>>, printed: Option<Joint<'_>>, ended: Kind) -> bool {
        let all_are = |texts: &[&str]| marks(value).chain(marks(printed)).all(|mark| texts.contains(&mark));
        let printed_gap = printed.map_or(Gap::None, Joint::gap);
        let binds = value.is_some_and(Joint::binds) || printed.is_some_and(Joint::binds);
        // `S.A.`, `O'Neil` and `co-op` are also written as one word.
        let splits_token =
            (value.is_none() || printed.is_none()) && (ended != Kind::Word || !all_are(&[".", "'", "-"]));
        let alters_code = self.unspaced && printed_gap == Gap::None && !all_are(&["'"]);
        let alters_email = self.email && !(printed_gap == Gap::Line && all_are(&["-"]));
        !(binds || splits_token || alters_code || alters_email)
    }
}

fn marks(joint: Option<Joint<'_>>) -> impl Iterator<Item = &str> {
    joint.into_iter().flat_map(Joint::marks).map(Token::text)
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
