//! Names the imported types, and tells namesakes apart by their owners.

use std::collections::HashMap;

use super::model::{Item, TypeId};
use crate::rust_source::names::{Scope, starts_with_digit, type_name};
use crate::rust_source::words;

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

/// Words that say too little to name a type without its owner's name.
const VAGUE: &[&str] = &["Type", "Kind", "Value", "Data", "Item", "Entry", "Key", "Other", "Info", "Detail", "Details"];

/// The name of each type. The root, which is the first, chooses first, then the definitions. With `verbatim`, the
/// names that an export gives generic instances and namesakes (`Page_Line`, `Address_2`) stay as they are.
pub(super) fn of(items: &[Item], document: &str, verbatim: bool) -> Vec<String> {
    let root = 0;
    let (mut scope, mut names) = (Scope::without(TAKEN_TYPES), vec![String::new(); items.len()]);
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
                claim(&mut scope, &if wish.starts_with(&owner) && owner != wish { wish } else { owner + &wish })
            }),
            None if id != root && is_type_name(&hint.words, verbatim) => claim(&mut scope, &hint.words),
            None => claim(&mut scope, &type_name(&wish)),
        };
        if let Some(slot) = names.get_mut(id) {
            *slot = name;
        }
    }
    names
}

fn claim(scope: &mut Scope, name: &str) -> String {
    let suffix = if TAKEN_TYPES.contains(&name) { "Type" } else { "" };
    scope.numbered(&format!("{name}{suffix}"), "")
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
