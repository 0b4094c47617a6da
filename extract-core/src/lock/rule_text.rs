//! A rule's text as a lock sees it: `Incoterm::Fob` is `Fob`, so that renaming or moving an enum changes no rule.
//! The path of a constant or a function stays, since another path may mean another value.

pub(super) struct RuleText<'a> {
    rest: &'a [u8],
    in_word: bool,
    quoted: bool,
    escaped: bool,
}

impl<'a> RuleText<'a> {
    pub(super) const fn new(text: &'a str) -> RuleText<'a> {
        RuleText { rest: text.as_bytes(), in_word: false, quoted: false, escaped: false }
    }

    pub(super) const fn next_byte(&mut self) -> Option<u8> {
        if !self.in_word && !self.quoted {
            self.rest = from_variant(self.rest);
        }
        let [byte, rest @ ..] = self.rest else { return None };
        self.rest = rest;
        self.in_word = in_path(*byte);
        self.quoted ^= *byte == b'"' && !self.escaped;
        self.escaped = *byte == b'\\' && !self.escaped;
        Some(*byte)
    }
}

const fn in_path(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b':' | 0x80..)
}

/// If the text begins with a path that ends in `CamelCase`, the text from that last segment on.
const fn from_variant(text: &[u8]) -> &[u8] {
    let (mut rest, mut last, mut has_lowercase) = (text, text, false);
    while let [byte, after @ ..] = rest
        && in_path(*byte)
    {
        if *byte == b':' {
            (last, has_lowercase) = (after, false);
        }
        has_lowercase |= byte.is_ascii_lowercase();
        rest = after;
    }
    if has_lowercase && matches!(last, [b'A'..=b'Z', ..]) { last } else { text }
}

/// The text, for a lock's facts.
pub fn rule_text(text: &str) -> String {
    let mut bytes = RuleText::new(text);
    String::from_utf8_lossy(&Vec::from_iter(std::iter::from_fn(|| bytes.next_byte()))).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_variant_loses_its_path() {
        let rest = r#" && n < limits::MAX && s == "\"a::Bc" && with = strict::check"#;
        let text = format!("matches!(i, terms::Incoterm::Fob | Incoterm::Dap){rest}");
        assert_eq!(super::rule_text(&text), format!("matches!(i, Fob | Dap){rest}"));
    }
}
