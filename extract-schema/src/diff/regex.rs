//! A `pattern` with the meaning that ECMA-262 gives it: matching it, and making up text that it matches.

use std::cell::OnceCell;

use extract_syntax::pattern::{Node, Refusal, parse};

/// Made-up text stops growing here.
pub(super) const MAX_TEXT: usize = 70_000;

pub(super) struct Regex<'a> {
    pub(super) source: &'a str,
    /// `None` for syntax that the derive refuses too, such as lookaround.
    compiled: OnceCell<Option<(Node, regex_lite::Regex)>>,
}

impl<'a> Regex<'a> {
    pub(super) fn new(source: &'a str) -> Regex<'a> {
        Regex { source, compiled: OnceCell::new() }
    }

    fn compiled(&self) -> Option<&(Node, regex_lite::Regex)> {
        let compile = || {
            let (node, _) = match parse(self.source) {
                Err(Refusal::Respell(mended)) => parse(&mended).ok()?,
                parsed => parsed.ok()?,
            };
            let matcher = regex_lite::RegexBuilder::new(&spelled(&node)).nest_limit(250).build().ok()?;
            Some((node, matcher))
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    /// Whether both are one pattern, however spelled.
    pub(super) fn same(&self, other: &Regex<'_>) -> bool {
        self.source == other.source || self.compiled().zip(other.compiled()).is_some_and(|(a, b)| a.0 == b.0)
    }

    pub(super) fn matches(&self, text: &str) -> Option<bool> {
        self.compiled().map(|(_, matcher)| matcher.is_match(text))
    }

    /// Text that is likely to match, of `length` characters if it can be. Each `choice` takes other turns.
    pub(super) fn example(&self, choice: usize, length: usize) -> Option<String> {
        let (node, _) = self.compiled()?;
        let write = |spare| {
            let mut writer = Writer { text: Vec::new(), choice, spare, steps: 2 * MAX_TEXT };
            writer.write(node);
            writer.text
        };
        Some(write(length.saturating_sub(write(0).len())).into_iter().collect())
    }
}

/// In the syntax of `regex-lite`, whose own classes mean something else.
fn spelled(node: &Node) -> String {
    match node {
        Node::Set(set) => {
            let above = |low| if char::from_u32(low).is_some() { low } else { 0xE000 };
            let below = |high| if char::from_u32(high).is_some() { high } else { 0xD7FF };
            let ranges = set.iter().map(|&(low, high)| (above(low), below(high))).filter(|(low, high)| low <= high);
            let ranges: String = ranges.map(|(low, high)| format!(r"\x{{{low:x}}}-\x{{{high:x}}}")).collect();
            if ranges.is_empty() { r"(?:\b\B)".to_owned() } else { format!("[{ranges}]") }
        }
        Node::Start => "^".to_owned(),
        Node::End => "$".to_owned(),
        Node::Boundary(wanted) => (if *wanted { r"\b" } else { r"\B" }).to_owned(),
        Node::Sequence(parts) => parts.iter().map(spelled).collect(),
        Node::Either(options) => format!("(?:{})", options.iter().map(spelled).collect::<Vec<_>>().join("|")),
        Node::Repeat(inner, least, most) => {
            format!("(?:{}){{{least},{}}}", spelled(inner), most.map(|most| most.to_string()).unwrap_or_default())
        }
    }
}

struct Writer {
    text: Vec<char>,
    choice: usize,
    /// Characters still to be spent on optional repeats.
    spare: usize,
    steps: usize,
}

impl Writer {
    fn write(&mut self, node: &Node) {
        self.steps = self.steps.saturating_sub(1);
        match node {
            Node::Start | Node::End | Node::Boundary(_) => {}
            Node::Set(set) => {
                let holds = |c: &char| set.iter().any(|(low, high)| (*low..=*high).contains(&u32::from(*c)));
                let mut options: Vec<char> = "aA0zZ9b1B2c3C4-_ .?".chars().filter(holds).collect();
                if options.is_empty() {
                    options.extend(set.iter().take(8).flat_map(|(low, high)| [*low, *high]).filter_map(char::from_u32));
                    options.dedup();
                }
                let picked = self.pick(&options).copied();
                self.text.extend(picked);
            }
            Node::Sequence(parts) => parts.iter().for_each(|part| self.write(part)),
            Node::Either(options) => self.pick(options).into_iter().for_each(|option| self.write(option)),
            Node::Repeat(inner, least, most) => {
                for round in 0..most.unwrap_or(u32::MAX) {
                    if self.steps == 0 || (round >= *least && self.spare == 0) {
                        break;
                    }
                    let (length, spare) = (self.text.len(), self.spare);
                    self.write(inner);
                    if round >= *least {
                        self.spare = spare.saturating_sub((self.text.len() - length).max(1));
                    }
                }
            }
        }
    }

    /// Reads `choice` as digits, each in the base of its number of options, so that choices give distinct texts.
    fn pick<'o, T>(&mut self, options: &'o [T]) -> Option<&'o T> {
        let picked = options.get(self.choice.checked_rem(options.len())?);
        self.choice /= options.len();
        picked
    }
}
