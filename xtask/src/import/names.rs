//! Gives types, fields and variants distinct Rust names, and finds the `rename_all` that needs the fewest renames.

use std::collections::{HashMap, HashSet};

use super::model::{Item, TypeId};
use super::words;

/// Names that the module uses, or that a glob import of it would take from its user.
const TAKEN_TYPES: &[&str] = &[
    "Self",
    "Option",
    "Some",
    "None",
    "Result",
    "Ok",
    "Err",
    "Vec",
    "String",
    "Box",
    "Default",
    "Clone",
    "Copy",
    "Debug",
    "From",
    "Into",
    "Iterator",
    "Send",
    "Sync",
    "Sized",
    "Drop",
    "Eq",
    "Ord",
    "Fn",
    "Extract",
    "Document",
    "Dialect",
    "Date",
    "Decimal",
    "DateTime",
    "Time",
    "Timestamp",
    "YearMonth",
];

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

const RULES: [&str; 8] = [
    "lowercase",
    "UPPERCASE",
    "snake_case",
    "camelCase",
    "PascalCase",
    "SCREAMING_SNAKE_CASE",
    "kebab-case",
    "SCREAMING-KEBAB-CASE",
];

/// Words that say too little to name a type without its owner's name.
const VAGUE: &[&str] = &["Type", "Kind", "Value", "Data", "Item", "Entry", "Key", "Other", "Info", "Detail", "Details"];

/// Hands each name out once.
#[derive(Default)]
pub(crate) struct Scope {
    taken: HashSet<String>,
    next_numbers: HashMap<String, usize>,
}

impl Scope {
    pub(crate) fn of_types() -> Scope {
        Scope { taken: TAKEN_TYPES.iter().map(|name| (*name).to_owned()).collect(), ..Scope::default() }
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

    /// A name for a type that has no owner to be told apart by.
    pub(crate) fn type_name(&mut self, name: &str) -> String {
        let suffix = if TAKEN_TYPES.contains(&name) { "Type" } else { "" };
        self.numbered(&format!("{name}{suffix}"), "")
    }
}

/// The name of each type. The root, which is the first, chooses first, then the definitions. With `verbatim`, the names that an export
/// gives generic instances and namesakes (`Page_Line`, `Address_2`) stay as they are.
pub(super) fn types(items: &[Item], document: &str, verbatim: bool) -> Vec<String> {
    let root = 0;
    let (mut scope, mut names) = (Scope::of_types(), vec![String::new(); items.len()]);
    let mut order: Vec<(TypeId, &Item)> = items.iter().enumerate().collect();
    order.sort_by_key(|(id, item)| (*id != root, item.hint.owner.is_some()));
    let mut wishes: HashMap<String, usize> = HashMap::new();
    for item in items {
        *wishes.entry(words::camel(&item.hint.words)).or_default() += 1;
    }
    for (id, Item { hint, .. }) in order {
        let wish = words::camel(if id == root { document } else { &hint.words });
        let owner = hint.owner.filter(|_| id != root).and_then(|owner| names.get(owner));
        let is_clear = wishes.get(&wish) == Some(&1) && !starts_with_digit(&wish) && !VAGUE.contains(&wish.as_str());
        let name = match owner {
            Some(owner) => is_clear.then(|| scope.claim(&wish)).flatten().unwrap_or_else(|| {
                // Each level of namesakes would lengthen the name.
                let owner: String = owner.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
                scope.type_name(&if wish.starts_with(&owner) && owner != wish { wish } else { owner + &wish })
            }),
            None if id != root && is_type_name(&hint.words, verbatim) => scope.type_name(&hint.words),
            None => scope.type_name(&type_name(&wish)),
        };
        if let Some(slot) = names.get_mut(id) {
            *slot = name;
        }
    }
    names
}

pub(crate) fn type_name(text: &str) -> String {
    let name = words::camel(text);
    if starts_with_digit(&name) { format!("Type{name}") } else { name }
}

fn is_type_name(text: &str, verbatim: bool) -> bool {
    text.starts_with(|first: char| first.is_ascii_uppercase())
        && text.contains(|letter: char| letter.is_ascii_lowercase())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || (verbatim && letter == '_'))
        && !text.ends_with('_')
}

/// Whether rustc takes the name of a type as camel case: any underscore stands between digits.
pub(super) fn is_camel_case(name: &str) -> bool {
    name.as_bytes().windows(2).all(|pair| !pair.contains(&b'_') || !pair.iter().any(u8::is_ascii_alphabetic))
}

fn starts_with_digit(name: &str) -> bool {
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

/// How serde's `rename_all` spells a field, or a variant.
#[derive(Clone, Copy)]
pub(super) struct Spelling {
    pub rule: Option<&'static str>,
    is_variant: bool,
}

impl Spelling {
    /// The spelling that gives most of these Rust names their wire names. A rule must serve all, or save a line.
    pub(super) fn best(names: &[(&str, &str)], is_variant: bool) -> Spelling {
        let misses = |spelling: Spelling| names.iter().filter(|(name, wire)| spelling.of(name) != *wire).count();
        let rules = std::iter::once(None).chain(RULES.map(Some));
        let lines = |spelling: &Spelling| misses(*spelling) + usize::from(spelling.rule.is_some());
        let plain = Spelling { rule: None, is_variant };
        let spellings = rules.map(|rule| Spelling { rule, is_variant });
        let serves_all = |spelling: &Spelling| names.iter().all(|(name, wire)| spelling.of(name) == *wire);
        spellings.clone().find(serves_all).or_else(|| spellings.min_by_key(lines)).unwrap_or(plain)
    }

    pub(super) fn of(self, name: &str) -> String {
        let name = name.trim_start_matches("r#");
        let (mut snake, mut pascal) = (name.to_owned(), name.to_owned());
        if self.is_variant {
            let parted = name.char_indices().map(|(at, letter)| (at > 0 && letter.is_uppercase(), letter));
            snake = parted.flat_map(|(parts, letter)| parts.then_some('_').into_iter().chain([letter])).collect();
            snake.make_ascii_lowercase();
        } else {
            pascal = name.split('_').map(|word| with_first(word, str::to_ascii_uppercase)).collect();
        }
        match self.rule {
            Some("lowercase") => name.to_ascii_lowercase(),
            Some("UPPERCASE") => name.to_ascii_uppercase(),
            Some("PascalCase") => pascal,
            Some("camelCase") => with_first(&pascal, str::to_ascii_lowercase),
            Some("snake_case") => snake,
            Some("SCREAMING_SNAKE_CASE") => snake.to_ascii_uppercase(),
            Some("kebab-case") => snake.replace('_', "-"),
            Some("SCREAMING-KEBAB-CASE") => snake.to_ascii_uppercase().replace('_', "-"),
            _ => name.to_owned(),
        }
    }
}

fn with_first(word: &str, change: fn(&str) -> String) -> String {
    word.split_at_checked(1).map(|(first, rest)| change(first) + rest).unwrap_or_default()
}
