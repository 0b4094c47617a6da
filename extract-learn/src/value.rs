//! The values of fields, taken from JSON text with their digits intact.

use std::collections::{BTreeMap, BTreeSet};

use extract_core::{Date, Decimal, Source};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::hash::Hash;

const MAX_DEPTH: usize = 128;

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Amount,
    Date,
    String,
}

impl Kind {
    /// The narrowest kind that holds all of `leaves`. There is none for no leaves, or for numbers among strings.
    pub(crate) fn of_all<'a>(leaves: impl Iterator<Item = &'a Leaf<'a>>) -> Option<Kind> {
        let mut kinds = leaves.map(Leaf::kind);
        let first = kinds.next()??;
        kinds.try_fold(first, |all, kind| {
            let kind = kind?;
            ((all == Kind::Amount) == (kind == Kind::Amount)).then_some(all.max(kind))
        })
    }
}

/// A value in the form in which two are compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Null,
    /// No source can print it: it is of another kind than its field, or has too many digits.
    Unprinted,
    Amount(Decimal),
    Date(Date),
    /// The hash of its letters and digits, in lower case.
    String(Hash),
}

/// A scalar that is not null, and its JSON Pointer.
pub(crate) struct Leaf<'a> {
    pub(crate) path: String,
    json: &'a str,
}

impl Leaf<'_> {
    fn kind(&self) -> Option<Kind> {
        match self.json.as_bytes().first()? {
            b'"' => Some(if self.date().is_some() { Kind::Date } else { Kind::String }),
            b'-' | b'0'..=b'9' => Some(Kind::Amount),
            _ => None,
        }
    }

    fn string(&self) -> Option<String> {
        serde_json::from_str(self.json).ok()
    }

    /// The parser also takes `20250403` and a date with a time, which are other things here.
    fn date(&self) -> Option<Date> {
        let text = self.string()?;
        text.parse().ok().filter(|date: &Date| date.to_string() == text)
    }

    pub(crate) fn value(&self, kind: Kind) -> Value {
        let value = match kind {
            Kind::Amount if self.json.contains(['e', 'E']) => {
                Decimal::from_scientific(self.json).ok().map(Value::Amount)
            }
            Kind::Amount => Decimal::from_str_exact(self.json).ok().map(Value::Amount),
            Kind::Date => self.date().map(Value::Date),
            Kind::String => self.string().map(|text| Value::String(letters_and_digits(&text))),
        };
        value.unwrap_or(Value::Unprinted)
    }

    /// Equal for two values that differ only in case, spaces and punctuation.
    pub(crate) fn group(&self) -> Hash {
        letters_and_digits(self.string().as_deref().unwrap_or(self.json))
    }
}

fn letters_and_digits(text: &str) -> Hash {
    let source = Source::new(text);
    source.transcript().words().iter().fold(Hash::EMPTY, |hash, word| with_word(hash, word.folded()))
}

/// Adds a folded word to the hash of a string, unless it is a mark.
pub(crate) fn with_word(hash: Hash, word: &str) -> Hash {
    if word.starts_with(char::is_alphanumeric) { hash.text(word) } else { hash }
}

/// Whether a field is in a list, as `/lines/*/amount` is.
pub(crate) fn is_listed(field: &str) -> bool {
    field.split('/').any(|segment| segment == "*")
}

/// A document's leaves, by field.
pub(crate) struct Leaves<'a> {
    by_field: BTreeMap<String, Vec<Leaf<'a>>>,
    /// The fields that are null or an empty list, and so say that there is nothing within them.
    empty: BTreeSet<String>,
}

impl<'a> Leaves<'a> {
    pub(crate) fn parse(json: &'a str) -> Option<Leaves<'a>> {
        let mut leaves = Leaves { by_field: BTreeMap::new(), empty: BTreeSet::new() };
        leaves.add(serde_json::from_str(json.trim_start_matches('\u{feff}')).ok()?, String::new(), String::new(), 0)?;
        Some(leaves)
    }

    fn add(&mut self, raw: &'a RawValue, field: String, path: String, depth: usize) -> Option<()> {
        let json = raw.get();
        match json.as_bytes().first().filter(|_| depth <= MAX_DEPTH)? {
            b'{' => {
                for (key, member) in serde_json::from_str::<BTreeMap<String, &RawValue>>(json).ok()? {
                    let key = key.replace('~', "~0").replace('/', "~1");
                    self.add(member, format!("{field}/{key}"), format!("{path}/{key}"), depth + 1)?;
                }
            }
            b'[' => {
                let items = serde_json::from_str::<Vec<&RawValue>>(json).ok()?;
                self.empty.extend(items.is_empty().then(|| field.clone()));
                for (index, item) in items.into_iter().enumerate() {
                    self.add(item, format!("{field}/*"), format!("{path}/{index}"), depth + 1)?;
                }
            }
            b'n' => drop(self.empty.insert(field)),
            _ => self.by_field.entry(field).or_default().push(Leaf { path, json }),
        }
        Some(())
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        self.by_field.keys().map(String::as_str)
    }

    pub(crate) fn at(&self, field: &str) -> &[Leaf<'a>] {
        self.by_field.get(field).map_or(&[], Vec::as_slice)
    }

    /// Whether it says anything of a field, if only that it is null.
    pub(crate) fn has(&self, field: &str) -> bool {
        let mut outwards = std::iter::successors(Some(field), |field| Some(field.rsplit_once('/')?.0));
        self.by_field.contains_key(field) || outwards.any(|field| self.empty.contains(field))
    }

    /// A field's values with their paths. Outside a list there is always one, as what is missing is null.
    pub(crate) fn values<'s>(&'s self, field: &'s str, kind: Kind) -> Vec<(&'s str, Value)> {
        match self.at(field) {
            [] if !is_listed(field) => vec![(field, Value::Null)],
            leaves => leaves.iter().map(|leaf| (leaf.path.as_str(), leaf.value(kind))).collect(),
        }
    }
}
