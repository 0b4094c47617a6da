//! Parses a `pattern` as ECMA-262 does under the `u` flag. The Unicode tables are those of `regex-syntax`.

use regex_syntax::hir::{Class, HirKind};

/// The most steps that a pattern may unroll to. Matching costs at most this much for each character of the text.
const MAX_STEPS: u64 = 20_000;
const MAX_DEPTH: usize = 50;
const LAST: u32 = char::MAX as u32;

const DIGIT: &[(u32, u32)] = &[(0x30, 0x39)];
const WORD: &[(u32, u32)] = &[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
const LINE_END: &[(u32, u32)] = &[(0xA, 0xA), (0xD, 0xD), (0x2028, 0x2029)];
#[rustfmt::skip]
const SPACE: &[(u32, u32)] = &[
    (0x9, 0xD), (0x20, 0x20), (0xA0, 0xA0), (0x1680, 0x1680), (0x2000, 0x200A), (0x2028, 0x2029), (0x202F, 0x202F),
    (0x205F, 0x205F), (0x3000, 0x3000), (0xFEFF, 0xFEFF),
];

/// Inclusive ranges of code points, sorted and apart.
pub type Set = Vec<(u32, u32)>;

/// What a pattern matches. Groups leave no trace, and neither does laziness, which changes no verdict.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// One character of the set.
    Set(Set),
    /// `^`.
    Start,
    /// `$`.
    End,
    /// `\b` if true, `\B` if false.
    Boundary(bool),
    /// Each in turn; none of them is a sequence itself.
    Sequence(Vec<Node>),
    /// Any one.
    Either(Vec<Node>),
    /// At least so many times, and at most so many.
    Repeat(Box<Node>, u32, Option<u32>),
}

/// How widely regex engines share a piece of syntax, the widest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Literals, classes, `.`, `\d`, `\w`, `\s`, groups and greedy repeats.
    Everywhere,
    /// `\D`, `\W`, `\S`, `\x41`, `\u0041` and lazy repeats.
    Common,
    /// What other engines refuse, or read otherwise.
    EcmaOnly,
}

/// Why a pattern is refused.
#[derive(Debug)]
pub enum Refusal {
    /// Only the spelling is at fault, as in `a\-b`. This pattern means the same, and is taken.
    Respell(String),
    /// What is wrong, and what to write.
    Unusable(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Refusal::Respell(mended) => write!(f, "JSON Schema's regex syntax refuses this spelling; write `{mended}`"),
            Refusal::Unusable(reason) => f.write_str(reason),
        }
    }
}

/// The meaning of `source`, and the reach of its rarest syntax. The derive takes exactly the patterns that pass.
pub fn parse(source: &str) -> Result<(Node, Reach), Refusal> {
    let (node, reach, mended) = read(source)?;
    let Some(mended) = mended else { return Ok((node, reach)) };
    // An edit can change how its neighbours are read: the escaped hyphen of `[\d-a-z]` would leave a range behind it.
    if matches!(read(&mended), Ok((same, _, None)) if same == node) {
        return Err(Refusal::Respell(mended));
    }
    let advice = r"JSON Schema's regex syntax refuses this spelling; write `\-` for a hyphen in a class that is no range, and escape no other punctuation than `^$\.*+?()[]{}|/`";
    Err(Refusal::Unusable(advice.into()))
}

/// The meaning, the reach, and the source with its spelling mended, if it needs that.
fn read(source: &str) -> Result<(Node, Reach, Option<String>), Refusal> {
    let mut parser = Parser { rest: source, reach: Reach::Everywhere, edits: Vec::new(), sets: 0 };
    let node = parser.either(0).map_err(Refusal::Unusable)?;
    if !parser.rest.is_empty() {
        return Err(Refusal::Unusable(r"a `)` closes no group; for the character, write `\)`".into()));
    }
    if node.steps() > MAX_STEPS {
        return Err(Refusal::Unusable(too_large()));
    }
    if parser.edits.is_empty() {
        return Ok((node, parser.reach, None));
    }
    let mut mended = source.to_owned();
    parser.edits.sort_unstable();
    for (from_end, removed, inserted) in parser.edits {
        let at = source.len() - from_end;
        mended.replace_range(at..at + removed, inserted);
    }
    Ok((node, parser.reach, Some(mended)))
}

fn too_large() -> String {
    format!(
        "the pattern unrolls to more than {MAX_STEPS} steps; write `*` or `+` for a wide count, and bound it with `len`"
    )
}

impl Node {
    /// No fewer than the steps of its program.
    pub fn steps(&self) -> u64 {
        match self {
            Node::Sequence(nodes) => nodes.iter().map(Node::steps).fold(0, u64::saturating_add),
            Node::Either(nodes) => nodes.iter().map(|node| node.steps().saturating_add(2)).fold(0, u64::saturating_add),
            Node::Repeat(node, min, max) => {
                let copies = max.map_or(u64::from(*min) + 2, u64::from);
                node.steps().saturating_add(1).saturating_mul(copies)
            }
            _ => 1,
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    reach: Reach,
    /// Respellings: the distance from the end, the bytes to remove there, and the text to insert.
    edits: Vec<(usize, usize, &'static str)>,
    sets: u64,
}

/// What an escape or a member of a class stands for.
enum Member {
    One(u32),
    Many(Set),
}

impl Member {
    fn into_set(self) -> Set {
        match self {
            Member::One(point) => vec![(point, point)],
            Member::Many(set) => set,
        }
    }
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The text between `open`, which comes next, and the first `close`.
    fn enclosed(&mut self, open: &str, close: char) -> Option<&'a str> {
        let (inside, rest) = self.rest.strip_prefix(open)?.split_once(close)?;
        self.rest = rest;
        Some(inside)
    }

    fn needs(&mut self, reach: Reach) {
        self.reach = self.reach.max(reach);
    }

    fn either(&mut self, depth: usize) -> Result<Node, String> {
        let mut branches = vec![self.sequence(depth)?];
        while self.eat("|") {
            branches.push(self.sequence(depth)?);
        }
        Ok(<[Node; 1]>::try_from(branches).map_or_else(Node::Either, |[only]| only))
    }

    fn sequence(&mut self, depth: usize) -> Result<Node, String> {
        let mut nodes = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            match self.term(depth)? {
                Node::Sequence(inner) => nodes.extend(inner),
                node => nodes.push(node),
            }
        }
        Ok(<[Node; 1]>::try_from(nodes).map_or_else(Node::Sequence, |[only]| only))
    }

    fn term(&mut self, depth: usize) -> Result<Node, String> {
        for (text, node) in
            [("^", Node::Start), ("$", Node::End), (r"\b", Node::Boundary(true)), (r"\B", Node::Boundary(false))]
        {
            if self.eat(text) {
                self.needs(if matches!(node, Node::Boundary(_)) { Reach::EcmaOnly } else { Reach::Everywhere });
                return Ok(node);
            }
        }
        if self.count()?.is_some() {
            return Err(r"a `*`, `+`, `?` or `{n}` has nothing to repeat; for the character, put `\` before it".into());
        }
        let atom = if self.eat("(") { self.group(depth + 1)? } else { Node::Set(self.set()?) };
        let Some((min, max)) = self.count()? else { return Ok(atom) };
        if self.eat("?") {
            self.needs(Reach::Common);
        }
        Ok(Node::Repeat(Box::new(atom), min, max))
    }

    fn count(&mut self) -> Result<Option<(u32, Option<u32>)>, String> {
        for (sign, count) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(sign) {
                return Ok(Some(count));
            }
        }
        let Some(inside) = self.rest.strip_prefix('{') else { return Ok(None) };
        let after = inside.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',' || c == ' ');
        let Some(inside) = after.starts_with('}').then(|| self.enclosed("{", '}')).flatten() else { return Ok(None) };
        let number = |digits: &str| match digits.parse::<u32>() {
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Err(too_large()),
            other => {
                other.map_err(|_| format!("`{{{inside}}}` is no count; write it as `{{2}}`, `{{2,}}` or `{{0,5}}`"))
            }
        };
        let (min, max) = match inside.split_once(',') {
            None => (number(inside)?, Some(number(inside)?)),
            Some((min, "")) => (number(min)?, None),
            Some((min, max)) => (number(min)?, Some(number(max)?)),
        };
        match max {
            Some(max) if max < min => Err(format!("`{{{inside}}}` runs backwards; write `{{{max},{min}}}`")),
            _ => Ok(Some((min, max))),
        }
    }

    fn group(&mut self, depth: usize) -> Result<Node, String> {
        if depth > MAX_DEPTH {
            return Err(format!("groups nest more than {MAX_DEPTH} deep; flatten them"));
        }
        if ["?=", "?!", "?<=", "?<!"].iter().any(|open| self.rest.starts_with(open)) {
            return Err("providers refuse lookaround; write what may stand there, as `^[1-9][0-9]*$` does for \
                        `^(?!0)[0-9]+$`, or check it in a `rule(NAME, with = FUNCTION)`"
                .into());
        }
        if self.rest.starts_with("?P<") {
            self.edits.push((self.rest.len() - 1, 1, ""));
        }
        if let Some(name) = self.enclosed("?<", '>').or_else(|| self.enclosed("?P<", '>')) {
            let in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
            if !name.starts_with(|c: char| !c.is_numeric()) || !name.chars().all(in_name) {
                return Err("a group's name must be an identifier; write `(...)`, as nothing is captured".into());
            }
            self.needs(Reach::EcmaOnly);
        } else if !self.eat("?:") && self.rest.starts_with('?') {
            return Err(
                "a schema's pattern has no flags or special groups; for `(?i)`, write both cases, as in `[Aa]`".into(),
            );
        }
        let node = self.either(depth)?;
        if self.eat(")") { Ok(node) } else { Err(r"a `(` is never closed; for the character, write `\(`".into()) }
    }

    fn set(&mut self) -> Result<Set, String> {
        // Refuses a huge source before its Unicode tables fill the memory.
        self.sets += 1;
        if self.sets > MAX_STEPS {
            return Err(too_large());
        }
        if self.rest.starts_with([']', '{', '}']) {
            self.edits.push((self.rest.len(), 0, r"\"));
        }
        if self.eat(".") {
            Ok(complement(LINE_END))
        } else if self.eat("[") {
            self.class()
        } else {
            self.member(false).map(Member::into_set)
        }
    }

    fn class(&mut self) -> Result<Set, String> {
        let negated = self.eat("^");
        let (mut set, whole) = (Set::new(), self.rest);
        while !self.eat("]") {
            if self
                .rest
                .strip_prefix("[:")
                .is_some_and(|name| name.trim_start_matches(char::is_alphabetic).starts_with(":]"))
            {
                return Err("there are no POSIX classes; for `[[:alpha:]]`, write `[A-Za-z]`".into());
            }
            let first = self.member(true)?;
            let dash = self.rest.len();
            if self.rest.starts_with("-]") || !self.eat("-") {
                set.extend(first.into_set());
            } else {
                match (first, self.member(true)?) {
                    (Member::One(low), Member::One(high)) if low <= high => set.push((low, high)),
                    (Member::One(_), Member::One(_)) => {
                        return Err(r"a range in a class runs backwards; for a hyphen, write `\-`".into());
                    }
                    (first, second) => {
                        self.edits.push((dash, 0, r"\"));
                        set.extend([first.into_set(), vec![(0x2D, 0x2D)], second.into_set()].concat());
                    }
                }
            }
            set = merged(set);
        }
        // Rust's engines read these as set operations, and `[]` as the start of a class.
        let written = &whole[..whole.len() - self.rest.len()];
        if set.is_empty() || ["&&", "--", "~~"].iter().any(|operator| written.contains(operator)) {
            self.needs(Reach::EcmaOnly);
        }
        Ok(if negated { complement(&set) } else { set })
    }

    fn member(&mut self, in_class: bool) -> Result<Member, String> {
        match self.next().ok_or(r"a `[` is never closed; for the character, write `\[`")? {
            '\\' => self.escape(in_class),
            literal => {
                self.needs(if literal == '[' { Reach::EcmaOnly } else { Reach::Everywhere });
                Ok(Member::One(literal.into()))
            }
        }
    }

    fn escape(&mut self, in_class: bool) -> Result<Member, String> {
        let backslash = self.rest.len() + 1;
        let letter = self.next().ok_or(r"the pattern ends in `\`; for the character, write `\\`")?;
        self.needs(match letter {
            'D' | 'W' | 'S' | 'x' | 'u' => Reach::Common,
            'p' | 'P' | 'c' | 'b' | '0' => Reach::EcmaOnly,
            _ => Reach::Everywhere,
        });
        let signed =
            |set: &[(u32, u32)]| Member::Many(if letter.is_uppercase() { complement(set) } else { set.to_vec() });
        Ok(Member::One(match letter {
            'd' | 'D' => return Ok(signed(DIGIT)),
            'w' | 'W' => return Ok(signed(WORD)),
            's' | 'S' => return Ok(signed(SPACE)),
            'p' | 'P' => return Ok(signed(&self.property()?)),
            'b' => 0x8,
            't' => 0x9,
            'n' => 0xA,
            'v' => 0xB,
            'f' => 0xC,
            'r' => 0xD,
            'c' => self.next().filter(char::is_ascii_alphabetic).map(u32::from).ok_or(r"`\c` takes a letter")? % 32,
            'x' => self.hex(2).ok_or(r"`\x` takes two hexadecimal digits; for more, write `\u{20AC}`")?,
            'u' => self.unicode().ok_or(r"write a code point as `\u20AC` or `\u{1F600}`")?,
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => 0,
            '0' => return Err(r"there are no octal escapes; write the code as `\x0A`".into()),
            '1'..='9' | 'k' => {
                return Err("providers refuse backreferences; write out the alternatives, or check it in a \
                            `rule(NAME, with = FUNCTION)`"
                    .into());
            }
            'A' | 'Z' | 'z' => {
                return Err(format!(r"there is no `\{letter}`; write `^` for the start and `$` for the end"));
            }
            _ if letter.is_ascii_alphanumeric() => {
                return Err(format!(r"`\{letter}` is no escape here; write the characters that it stands for"));
            }
            _ => {
                if !(r"^$\.*+?()[]{}|/".contains(letter) || (in_class && letter == '-')) {
                    self.edits.push((backslash, 1, ""));
                }
                letter.into()
            }
        }))
    }

    fn hex(&mut self, length: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        let value = hexadecimal(digits)?;
        self.rest = rest;
        Some(value)
    }

    fn unicode(&mut self) -> Option<u32> {
        if let Some(digits) = self.enclosed("{", '}') {
            self.needs(Reach::EcmaOnly);
            return hexadecimal(digits).filter(|&point| point <= LAST);
        }
        let first = self.hex(4)?;
        if (0xD800..=0xDFFF).contains(&first) {
            self.needs(Reach::EcmaOnly);
            let unpaired = self.rest;
            if let (..0xDC00, Some(second @ 0xDC00..=0xDFFF)) = (first, self.eat(r"\u").then(|| self.hex(4)).flatten())
            {
                return Some(0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00));
            }
            self.rest = unpaired;
        }
        Some(first)
    }

    fn property(&mut self) -> Result<Set, String> {
        let unknown =
            || r"unknown Unicode property; write it as `\p{L}`, `\p{Uppercase}` or `\p{Script=Greek}`".to_owned();
        let brace = self.rest.len();
        let name = self.enclosed("{", '}').ok_or_else(unknown)?;
        let (key, value) = name.split_once('=').map_or((None, name), |(key, value)| (Some(key), value));
        // `regex-syntax` forgives case and spaces in a name, and ECMA-262 does not.
        let well_spelled = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && (value.starts_with(char::is_uppercase) || ["cntrl", "digit", "punct", "space"].contains(&value))
            && key.is_none_or(|key| {
                ["General_Category", "gc", "Script", "sc", "Script_Extensions", "scx"].contains(&key)
            });
        if key.is_none() && table(&format!("Script={value}")).is_some() {
            self.edits.push((brace - 1, 0, "Script="));
        }
        well_spelled.then(|| table(name)).flatten().ok_or_else(unknown)
    }
}

fn hexadecimal(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

fn table(property: &str) -> Option<Set> {
    Some(match regex_syntax::parse(&format!(r"\p{{{property}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => class.iter().map(|r| (r.start().into(), r.end().into())).collect(),
        HirKind::Literal(one) => str::from_utf8(&one.0).ok()?.chars().map(|c| (c.into(), c.into())).collect(),
        _ => return None,
    })
}

fn merged(mut ranges: Set) -> Set {
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1 + 1;
        if touches {
            kept.1 = kept.1.max(next.1);
        }
        touches
    });
    ranges
}

fn complement(set: &[(u32, u32)]) -> Set {
    let starts = std::iter::once(0).chain(set.iter().map(|range| range.1 + 1));
    let stops = set.iter().map(|range| range.0).chain([LAST + 1]);
    starts.zip(stops).filter(|(start, stop)| start < stop).map(|(start, stop)| (start, stop - 1)).collect()
}
