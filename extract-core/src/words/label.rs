//! What a person calls a field, a variant, or the place that a JSON Pointer leads to.

use super::{capitalized, listed, value};
use crate::json::{Json, segments};
use crate::shape::{Body, Data, Field, Named, Root, Shape, Tagging, Variant, keyed};

/// The most variants that words list.
const CHOICES: usize = 12;

impl Field {
    /// Its `label`, or else its Rust name in words.
    pub fn label_or_name(&self) -> String {
        self.label.map_or_else(|| in_words(self.ident), str::to_owned)
    }
}

impl Variant {
    /// Its `label`, or else its wire name in words.
    pub fn label_or_name(&self) -> String {
        self.label.map_or_else(|| in_words(self.name), str::to_owned)
    }
}

/// What a person calls the place at `pointer`, such as `Lines, row 3, Amount`. The whole document has its type's name,
/// and a key that the type lacks has its own name in words.
pub fn label_at(root: &'static Root, pointer: &str) -> String {
    Spot::find(root, pointer, None).label
}

/// `due_date`, `dueDate` and `DUE_DATE` are `Due date`. A single word in capitals, such as `EUR`, stays as it is.
pub(super) fn in_words(name: &str) -> String {
    let mut words = String::new();
    for c in name.trim_start_matches("r#").trim_matches('_').chars() {
        if c.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(if c == '_' || c == '-' { ' ' } else { c });
    }
    capitalized(&if words.contains(' ') { words.to_lowercase() } else { words })
}

/// A place in a document.
pub(super) struct Spot<'a> {
    pub(super) label: String,
    shape: Option<&'static Shape>,
    value: Option<&'a Json>,
}

impl<'a> Spot<'a> {
    /// Where variants share a key, the tags in `value` say which is meant; without them it is the first.
    pub(super) fn find(root: &'static Root, pointer: &str, mut value: Option<&'a Json>) -> Spot<'a> {
        let (mut labels, mut holders) = (Vec::new(), vec![Holder::Value(root.shape)]);
        for segment in segments(pointer).into_iter().flatten() {
            let mut steps = Vec::new();
            holders.iter().for_each(|holder| holder.step(&segment, value, &mut steps));
            labels.extend(steps.first().map_or_else(|| Some(in_words(&segment)), |(label, _)| label.clone()));
            holders = steps.into_iter().map(|(_, holder)| holder).collect();
            // Each type is followed once, or the work could double at each level of a recursive enum.
            let mut seen = std::collections::HashSet::new();
            holders.retain(|holder| seen.insert(holder.address()));
            value = value.and_then(|value| match value {
                Json::Array(items) => items.get(segment.parse::<usize>().ok()?),
                _ => value.get(&segment),
            });
        }
        let label = if labels.is_empty() { in_words(root.name) } else { labels.join(", ") };
        let shape = if let Some(Holder::Value(shape)) = holders.first() { Some(*shape) } else { None };
        Spot { label, shape, value }
    }

    /// The value in words, unless it is an object or absent.
    pub(super) fn value(&self) -> Option<String> {
        value::quoted(self.value?, self.shape)
    }

    /// Such as `Total is 12.50`.
    pub(super) fn stated(&self) -> String {
        match (self.value, self.value()) {
            (Some(Json::Array(items)), _) => format!("{} has {}", self.label, value::rows(items.len())),
            (_, Some(value)) => format!("{} is {value}", self.label),
            (_, None) => format!("{} has another form", self.label),
        }
    }

    /// The labels of the variants, if this is an enum whose variants have names on the wire.
    pub(super) fn choices(&self) -> Option<String> {
        let Shape::Named(Named { body: Body::Enum(tagging, variants), .. }) = self.shape?.resolved() else {
            return None;
        };
        let mut labels: Vec<_> = variants.iter().take(CHOICES).map(Variant::label_or_name).collect();
        labels.extend((variants.len() > CHOICES).then(|| format!("one of {} more", variants.len() - CHOICES)));
        (!matches!(tagging, Tagging::Untagged)).then(|| listed(&labels, "or"))
    }
}

/// What may stand at a place.
#[derive(Clone, Copy)]
enum Holder {
    Value(&'static Shape),
    /// The fields of a variant.
    Fields(&'static [Field]),
}

/// The label of a key or an index, if it needs one, and what stands there.
type Step = (Option<String>, Holder);

impl Holder {
    fn of(data: Data) -> Holder {
        if let Data::Newtype(field) = data { Holder::Value(field.shape) } else { Holder::Fields(data.fields()) }
    }

    fn address(self) -> usize {
        match self {
            Holder::Value(shape) => std::ptr::from_ref(shape).addr(),
            Holder::Fields(fields) => fields.as_ptr().addr(),
        }
    }

    /// Adds each way in which `segment` can lead on from here.
    fn step(self, segment: &str, value: Option<&Json>, steps: &mut Vec<Step>) {
        let shape = match self {
            Holder::Value(shape) => shape.resolved(),
            Holder::Fields(fields) => {
                let field = keyed(fields).into_iter().find(|field| field.name == segment);
                return steps.extend(field.map(|field| (Some(field.label_or_name()), Holder::Value(field.shape))));
            }
        };
        let (tagging, variants) = match shape {
            Shape::List(item) => {
                let row = segment.parse::<usize>().ok().and_then(|index| index.checked_add(1));
                let label = row.map_or_else(|| "a row".to_owned(), |row| format!("row {row}"));
                return steps.push((Some(label), Holder::Value(item)));
            }
            Shape::Named(Named { body: Body::Enum(tagging, variants), .. }) => (*tagging, *variants),
            _ => return Holder::Fields(shape.fields().unwrap_or_default()).step(segment, value, steps),
        };
        let chosen = match tagging {
            Tagging::Internal(tag) | Tagging::Adjacent(tag, _) if tag == segment => {
                return steps.push((Some(in_words(tag)), Holder::Value(shape)));
            }
            Tagging::Internal(tag) | Tagging::Adjacent(tag, _) => value.and_then(|value| value.get(tag)?.as_str()),
            Tagging::External => Some(segment),
            Tagging::Untagged => None,
        };
        for variant in variants.iter().filter(|variant| chosen.is_none_or(|name| name == variant.name)) {
            let data = Holder::of(variant.data);
            match tagging {
                Tagging::External => steps.push((Some(variant.label_or_name()), data)),
                Tagging::Adjacent(_, content) => steps.extend((content == segment).then_some((None, data))),
                Tagging::Internal(_) | Tagging::Untagged => data.step(segment, value, steps),
            }
        }
    }
}
