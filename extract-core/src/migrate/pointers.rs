//! Where the values of a stored document have gone, so that a record's amendments, waivers and locations can follow.

use std::collections::HashMap;

use super::tree::{Node, Value};
use super::{History, parse};
use crate::json::{escape_segment, push_segment, segments};
use crate::report::Report;
#[cfg(feature = "engine")]
use crate::shape::{Data, Variant};
use crate::shape::{Field, Root, Shape, keyed};

/// A stored document in today's version.
pub(crate) struct Upgraded {
    /// Its JSON. Gate 2 has not seen it, and its keys may be out of order.
    pub(crate) text: String,
    /// The version that it was stored under.
    written: u32,
    /// By the pointer that a value had.
    places: HashMap<String, Place>,
}

/// Where a stored value is now.
struct Place {
    pointer: String,
    /// For a null, the shape of the value that may stand there.
    shape: Option<&'static Shape>,
}

/// Applies the renames and steps since `version` to `text`, and fills in the fields that were added since.
///
/// It fails if the text is no JSON within the limits, or if a step fails.
pub(crate) fn upgrade(root: &Root, text: &str, version: u32) -> Result<Upgraded, Report> {
    let json = parse(root, text.as_bytes())?;
    let mut old_pointers = Vec::new();
    visit(&Node::stored(json.clone()), "", &mut |_, pointer| old_pointers.push(pointer.to_owned()));

    let node = History::after(root, version).apply(json)?;
    let mut places = HashMap::new();
    visit(&node, "", &mut |node, pointer| {
        if let Some(old) = node.origin.and_then(|origin| old_pointers.get_mut(origin)) {
            places.insert(std::mem::take(old), Place { pointer: pointer.to_owned(), shape: node.shape });
        }
    });
    // The whole document stays the whole document, even if a step has wrapped or replaced it.
    places.insert(String::new(), Place { pointer: String::new(), shape: None });
    Ok(Upgraded { text: node.to_json().to_string(), written: version, places })
}

/// Today's pointer of the field that had the pointer `field` in `version`, going by the type's renames alone.
#[cfg(feature = "engine")]
pub(crate) fn renamed_field(mut shape: &'static Shape, field: &str, version: u32) -> Option<String> {
    let mut pointer = String::new();
    for segment in segments(field)? {
        let in_object = |fields: &'static [Field]| {
            let fields = keyed(fields);
            let mut named = fields.iter().zip(Field::names_in(&fields, version));
            named.find(|(_, name)| *name == Some(&*segment)).map(|(field, _)| (field.name, field.shape))
        };
        let in_variant = |variant: &Variant| match variant.data {
            Data::Newtype(field) => in_object(field.shape.resolved().fields()?),
            data => in_object(data.fields()),
        };
        let (name, inner) = match shape.resolved() {
            Shape::List(item) => (&*segment, *item),
            outer => outer.fields().map_or_else(|| outer.variants().iter().find_map(in_variant), in_object)?,
        };
        push_segment(&mut pointer, name);
        shape = inner;
    }
    Some(pointer)
}

/// Calls `each` on every value with its pointer, in the order of the text.
fn visit(node: &Node, pointer: &str, each: &mut dyn FnMut(&Node, &str)) {
    each(node, pointer);
    match &node.value {
        Value::Scalar(_) => {}
        Value::List(items) => {
            (0..).zip(items).for_each(|(index, item)| visit(item, &format!("{pointer}/{index}"), each))
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, value)| visit(value, &format!("{pointer}/{}", escape_segment(key)), each));
        }
    }
}

impl Upgraded {
    /// The pointer of the value that was stored at `old`; `None` if there was none, or if a step removed or replaced it.
    /// An object or a list keeps its pointer when a step changes something inside it.
    pub(crate) fn pointer(&self, old: &str) -> Option<String> {
        if let Some(place) = self.places.get(old) {
            return Some(place.pointer.clone());
        }
        // A rule may point at a field of an object that is null.
        let mut splits = old.rmatch_indices('/').map(|(at, _)| old.split_at(at));
        let (place, below) = splits.find_map(|(start, below)| Some((self.places.get(start)?, below)))?;
        let (mut pointer, mut shape) = (place.pointer.clone(), place.shape?);
        for segment in segments(below)? {
            let fields = keyed(shape.resolved().fields()?);
            let mut named = fields.iter().zip(Field::names_in(&fields, self.written));
            let (field, _) = named.find(|(_, name)| *name == Some(&segment))?;
            push_segment(&mut pointer, field.name);
            shape = field.shape;
        }
        Some(pointer)
    }
}

#[cfg(test)]
mod tests {
    use super::upgrade;
    use crate::prelude::*;
    use crate::{MigrationError, StoredValue};

    #[derive(Extract)]
    #[extract(document = "renamed", version = 3, providers())]
    struct Renamed {
        #[extract(renamed_from("b", before = 2))]
        a: u8,
        #[extract(renamed_from("a", before = 2))]
        b: u8,
        #[extract(renamed_from("rows/all", before = 2), renamed_from("items", before = 3))]
        lines: Vec<Line>,
        #[extract(renamed_from("extra", before = 3))]
        surcharge: Option<Line>,
        paid: Paid,
        #[extract(since = 2)]
        notes: Vec<String>,
    }

    #[derive(Extract)]
    struct Line {
        #[extract(renamed_from("sum", before = 2))]
        amount: Decimal,
    }

    #[derive(Extract)]
    enum Paid {
        #[extract(renamed_from("Visa", before = 2))]
        Card(Line),
    }

    #[test]
    fn a_pointer_follows_every_rename() {
        let old = r#"{"a":1,"b":2,"rows/all":[{"sum":1.50},{"sum":2}],"extra":null,"paid":{"Visa":{"sum":3.50}}}"#;
        let upgraded = upgrade(Renamed::__ROOT, old, 1).unwrap();
        assert_eq!(
            upgraded.text,
            r#"{"b":1,"a":2,"lines":[{"amount":1.50},{"amount":2}],"surcharge":null,"paid":{"Card":{"amount":3.50}},"notes":[]}"#
        );
        for (old, new) in [
            ("", Some("")),
            ("/a", Some("/b")),
            ("/b", Some("/a")),
            ("/rows~1all", Some("/lines")),
            ("/rows~1all/1/sum", Some("/lines/1/amount")),
            ("/extra/sum", Some("/surcharge/amount")),
            ("/paid/Visa/sum", Some("/paid/Card/amount")),
            ("/rows~1all/2/sum", None),
            ("/extra/amount", None),
            ("/lines", None),
            ("a", None),
        ] {
            assert_eq!(upgraded.pointer(old).as_deref(), new, "{old}");
        }
    }

    #[test]
    fn data_of_today_stays_as_it_is() {
        let upgraded = upgrade(Renamed::__ROOT, r#"{"a":1.0,"b":2}"#, 3).unwrap();
        assert_eq!((upgraded.text.as_str(), upgraded.pointer("/a").as_deref()), (r#"{"a":1.0,"b":2}"#, Some("/a")));
    }

    #[derive(Extract)]
    #[extract(document = "stepped", version = 2, providers(), migrate(from = 1, with = restructure))]
    struct Stepped {
        lines: Vec<Line>,
        fee: Line,
        total: Decimal,
        currency: String,
    }

    fn restructure(value: &mut StoredValue) -> Result<(), MigrationError> {
        value.remove("/lines/0")?;
        value.move_to("/fee", "/fee/amount")?;
        value.set("/total", Decimal::new(value.get("/total")?, 2))?;
        value.set("/currency", value.get::<String>("/currency")?.to_uppercase())
    }

    #[test]
    fn a_pointer_survives_a_step_that_leaves_or_moves_its_value() {
        let old = r#"{"lines":[{"sum":7},{"sum":7}],"fee":7,"total":700,"currency":"EUR"}"#;
        let upgraded = upgrade(Stepped::__ROOT, old, 1).unwrap();
        for (old, new) in [
            ("/lines", Some("/lines")),
            ("/lines/0/sum", None),
            ("/lines/1/sum", Some("/lines/0/amount")),
            ("/fee", Some("/fee/amount")),
            ("/total", None),
            ("/currency", Some("/currency")),
        ] {
            assert_eq!(upgraded.pointer(old).as_deref(), new, "{old}");
        }
    }
}
