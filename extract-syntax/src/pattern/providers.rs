//! Which providers can take a pattern, and its spelling for llama.cpp.

use super::{Node, Reach, Set};

/// Anthropic refuses "wide" counts and names no number.
const ANTHROPIC_COUNT: u32 = 100;
/// llama.cpp drops the whole grammar once a repeat unrolls to 2,000 rules.
const LLAMA_CPP_STEPS: u64 = 1_000;
/// More ranges than these make a Unicode table, which would swamp the schema.
const LLAMA_CPP_RANGES: usize = 32;

/// Whether OpenAI takes the pattern as it is written.
pub fn openai(node: &Node, reach: Reach) -> bool {
    reach <= Reach::Common && anchors_at_edges(node, true, true)
}

/// Whether Anthropic takes the pattern as it is written.
pub fn anthropic(node: &Node, reach: Reach) -> bool {
    reach == Reach::Everywhere && anchors_at_edges(node, true, true) && widest_count(node) <= ANTHROPIC_COUNT
}

/// Grammars have no assertions: an anchor can only say that the text has no more before or after it.
fn anchors_at_edges(node: &Node, first: bool, last: bool) -> bool {
    match node {
        Node::Start => first,
        Node::End => last,
        Node::Set(_) | Node::Boundary(_) => true,
        Node::Sequence(nodes) => nodes
            .iter()
            .enumerate()
            .all(|(i, node)| anchors_at_edges(node, first && i == 0, last && i + 1 == nodes.len())),
        Node::Either(nodes) => nodes.iter().all(|node| anchors_at_edges(node, first, last)),
        Node::Repeat(node, ..) => anchors_at_edges(node, false, false),
    }
}

fn widest_count(node: &Node) -> u32 {
    match node {
        Node::Sequence(nodes) | Node::Either(nodes) => nodes.iter().map(widest_count).max().unwrap_or(1),
        Node::Repeat(node, min, max) => max.unwrap_or(*min).max(1).saturating_mul(widest_count(node)),
        _ => 1,
    }
}

/// The same language in plain groups, classes and counts between `^` and `$`.
pub fn llama_cpp(node: &Node) -> Option<String> {
    let body = (node.steps() <= LLAMA_CPP_STEPS).then(|| between_anchors(node))??;
    Some(format!("^{body}$"))
}

fn between_anchors(node: &Node) -> Option<String> {
    match node {
        Node::Sequence(nodes) => match nodes.as_slice() {
            [Node::Start, middle @ .., Node::End] => sequence(middle),
            _ => None,
        },
        Node::Either(branches) => either(branches, between_anchors),
        _ => None,
    }
}

fn sequence(nodes: &[Node]) -> Option<String> {
    nodes.iter().map(spelled).collect::<Option<String>>().filter(|text| !text.is_empty())
}

fn either(branches: &[Node], spell: fn(&Node) -> Option<String>) -> Option<String> {
    Some(format!("({})", branches.iter().map(spell).collect::<Option<Vec<_>>>()?.join("|")))
}

fn spelled(node: &Node) -> Option<String> {
    match node {
        Node::Set(set) => class(set),
        Node::Start | Node::End | Node::Boundary(_) => None,
        Node::Sequence(nodes) => sequence(nodes),
        Node::Either(branches) => either(branches, spelled),
        // A loop that can take nothing is left recursion, which llama.cpp refuses.
        Node::Repeat(inner, _, max) if *max == Some(0) || (max.is_none() && can_be_empty(inner)) => None,
        Node::Repeat(inner, min, max) => {
            let count = match (min, max) {
                (0, None) => "*".into(),
                (1, None) => "+".into(),
                (0, Some(1)) => "?".into(),
                (_, None) => format!("{{{min},}}"),
                (_, Some(max)) if min == max => format!("{{{min}}}"),
                (_, Some(max)) => format!("{{{min},{max}}}"),
            };
            let atom = spelled(inner)?;
            let is_atom = matches!(**inner, Node::Set(_) | Node::Either(_));
            Some(if is_atom { atom + &count } else { format!("({atom}){count}") })
        }
    }
}

fn can_be_empty(node: &Node) -> bool {
    match node {
        Node::Set(_) => false,
        Node::Sequence(nodes) => nodes.iter().all(can_be_empty),
        Node::Either(nodes) => nodes.iter().any(can_be_empty),
        Node::Repeat(node, min, _) => *min == 0 || can_be_empty(node),
        _ => true,
    }
}

/// llama.cpp holds the pattern against the JSON text, not the string's value, so a set with a character that JSON
/// escapes would let the model write broken JSON. It copies a class into its grammar as it stands, and misreads most
/// escapes outside one.
fn class(set: &Set) -> Option<String> {
    let escaped_in_json =
        |&(low, high): &(u32, u32)| low < 0x20 || [0x22, 0x5C].iter().any(|c| (low..=high).contains(c));
    if set.is_empty() || set.len() > LLAMA_CPP_RANGES || set.iter().any(escaped_in_json) {
        return None;
    }
    let member = |point| match char::from_u32(point)? {
        '-' | '[' | ']' | '^' | '&' | '~' | '\x7F' => Some(format!(r"\x{point:02X}")),
        other => Some(other.to_string()),
    };
    if let [(low, high)] = set[..]
        && let Some(plain) = char::from_u32(low).filter(|&c| c.is_ascii_alphanumeric() || " -_:/@,".contains(c))
        && low == high
    {
        return Some(plain.into());
    }
    let range = |&(low, high): &(u32, u32)| match low == high {
        true => member(low),
        false => Some(format!("{}-{}", member(low)?, member(high)?)),
    };
    Some(format!("[{}]", set.iter().map(range).collect::<Option<String>>()?))
}
