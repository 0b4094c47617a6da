//! Distinct Rust names for types, fields and variants.

use std::collections::{HashMap, HashSet};

use super::words;

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Hands each name out once.
#[derive(Default)]
pub(crate) struct Scope {
    taken: HashSet<String>,
    next_numbers: HashMap<String, usize>,
}

impl Scope {
    pub(crate) fn without(taken: &[&str]) -> Scope {
        Scope { taken: taken.iter().map(|name| (*name).to_owned()).collect(), ..Scope::default() }
    }

    pub(crate) fn claim(&mut self, name: &str) -> Option<String> {
        self.taken.insert(name.to_owned()).then(|| name.to_owned())
    }

    /// The name, with a number after it if it is taken.
    pub(crate) fn numbered(&mut self, name: &str, separator: &str) -> String {
        let mut claimed = self.claim(name);
        let separator = if name.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { separator };
        loop {
            if let Some(claimed) = claimed {
                return claimed;
            }
            let number = *self.next_numbers.entry(name.to_owned()).and_modify(|number| *number += 1).or_insert(2);
            claimed = self.claim(&format!("{}{separator}{number}", name.trim_end_matches('_')));
        }
    }
}

pub(crate) fn type_name(text: &str) -> String {
    let name = words::camel(text);
    if starts_with_digit(&name) { format!("Type{name}") } else { name }
}

pub(crate) fn starts_with_digit(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
}

/// The names of the fields with these keys.
pub(crate) fn fields(keys: &[&str]) -> Vec<String> {
    let wish = |key: &str| match words::snake(key) {
        name if starts_with_digit(&name) => format!("field_{name}"),
        name if ["self", "super", "crate"].contains(&name.as_str()) => name + "_",
        name => name,
    };
    let raw = |name: String| if KEYWORDS.contains(&name.as_str()) { format!("r#{name}") } else { name };
    distinct(keys, wish, "_").into_iter().map(raw).collect()
}

/// The names of the variants with these wire names.
pub(crate) fn variants(names: &[&str]) -> Vec<String> {
    let wish = |name: &str| match words::camel(name) {
        name if starts_with_digit(&name) => format!("V{name}"),
        name if name == "Self" => "SelfValue".to_owned(),
        name => name,
    };
    distinct(names, wish, "")
}

/// A text that is a name as it stands keeps it. Numbers go to those that are left over.
fn distinct(texts: &[&str], wish: impl Fn(&str) -> String, separator: &str) -> Vec<String> {
    let mut scope = Scope::default();
    let wishes: Vec<String> = texts.iter().map(|text| wish(text)).collect();
    let exact = texts.iter().zip(&wishes).map(|(text, wish)| (text == wish).then(|| scope.claim(wish)).flatten());
    let exact: Vec<_> = exact.collect();
    let free: Vec<_> = exact.into_iter().zip(&wishes).map(|(name, wish)| name.or_else(|| scope.claim(wish))).collect();
    free.into_iter().zip(&wishes).map(|(name, wish)| name.unwrap_or_else(|| scope.numbered(wish, separator))).collect()
}
