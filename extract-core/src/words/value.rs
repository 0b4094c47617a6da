//! A value as it stands in a sentence.

use crate::json::Json;
use crate::shape::{Body, Named, Shape, Tagging};
use crate::show::clipped;

/// The most characters of a value that words repeat.
const LONGEST: usize = 80;

/// The value, with free text in quotation marks. An object has no words, unless it is a variant.
pub(crate) fn quoted(value: &Json, shape: Option<&Shape>) -> Option<String> {
    let is_spelled = matches!(shape.map(Shape::resolved), Some(Shape::Spelled(_)));
    let is_free_text = matches!(value, Json::String(_)) && !is_spelled && variant(value, shape).is_none();
    bare(value, shape).map(|words| if is_free_text || words.is_empty() { format!("“{words}”") } else { words })
}

/// The value without quotation marks, for a sentence that an author wrote.
pub(super) fn bare(value: &Json, shape: Option<&Shape>) -> Option<String> {
    variant(value, shape).or_else(|| match value {
        Json::Null => Some("empty".to_owned()),
        Json::Bool(flag) => Some(if *flag { "yes" } else { "no" }.to_owned()),
        Json::Number(text) | Json::String(text) => Some(clipped(text, LONGEST)),
        Json::Array(items) => Some(format!("a list of {}", items.len())),
        Json::Object(_) => None,
    })
}

pub(super) fn rows(count: usize) -> String {
    if count == 1 { "1 row".to_owned() } else { format!("{count} rows") }
}

/// The label of the variant that `value` is, or is the tag of.
fn variant(value: &Json, shape: Option<&Shape>) -> Option<String> {
    let Shape::Named(Named { body: Body::Enum(tagging, variants), .. }) = shape?.resolved() else { return None };
    let name = match (tagging, value) {
        (Tagging::Untagged, _) => return None,
        (Tagging::External, Json::Object(members)) => members.first()?.0.as_str(),
        (Tagging::Internal(tag) | Tagging::Adjacent(tag, _), Json::Object(_)) => value.get(tag)?.as_str()?,
        _ => value.as_str()?,
    };
    Some(variants.iter().find(|variant| variant.name == name)?.label_or_name())
}
