//! The documents' schemas as typify takes them: no constraints, and every type, key and variant known by its number.
//!
//! typify sorts keys, and panics on values such as `"+"` and `"-"` whose Rust names would collide. It also guesses an
//! enum's tagging, which the shape knows, so every enum is outlined as externally tagged.

use std::collections::{BTreeMap, HashMap};

use extract_core::__private::{Body, Data, Field, Named, Root, Shape, Spelling, Variant, keyed};
use serde_json::{Map, Value, json};
use typify_schemars::schema::Schema;

#[derive(Default)]
pub(super) struct Outline {
    /// The type at position 7 is `T7`.
    pub types: Vec<(&'static Named, Value)>,
    /// The document that each root type is, by position.
    pub roots: HashMap<usize, &'static Root>,
    /// Definitions that stand for a type of the language or of another crate.
    pub natives: BTreeMap<String, String>,
    positions: HashMap<u64, usize>,
}

impl Outline {
    pub(super) fn of(roots: impl Iterator<Item = &'static Root>) -> Outline {
        let mut outline = Outline::default();
        for root in roots {
            if let Shape::Named(named) = root.shape {
                let position = outline.define(named);
                outline.roots.insert(position, root);
            }
        }
        outline
    }

    pub(super) fn definitions(&self) -> serde_json::Result<Vec<(String, Schema)>> {
        let natives = self.natives.keys().map(|name| Ok((name.clone(), Schema::Bool(true))));
        let types = self.types.iter().enumerate();
        natives
            .chain(types.map(|(at, (_, schema))| Ok((format!("T{at}"), serde_json::from_value(schema.clone())?))))
            .collect()
    }

    fn define(&mut self, named: &'static Named) -> usize {
        let next = self.types.len();
        let position = *self.positions.entry(named.id).or_insert(next);
        if position == next {
            self.types.push((named, Value::Null));
            let schema = match named.body {
                Body::Struct(fields) => self.object(fields),
                Body::Newtype(field) => self.value(field.shape),
                Body::Enum(_, variants) => self.variants(variants),
            };
            self.types[position].1 = schema;
        }
        position
    }

    fn value(&mut self, shape: &'static Shape) -> Value {
        let native = match *shape {
            Shape::Named(Named { body: Body::Newtype(field), .. }) => return self.value(field.shape),
            Shape::Named(named) => return reference(&format!("T{}", self.define(named))),
            // Only a newtype that holds itself stays a type.
            Shape::Link(link) => match (link.target)() {
                Shape::Named(named) => return reference(&format!("T{}", self.define(named))),
                other => return self.value(other),
            },
            Shape::Nullable(inner) => return json!({"oneOf": [self.value(inner), {"type": "null"}]}),
            Shape::List(item) => return json!({"type": "array", "items": self.value(item)}),
            Shape::Bool => return json!({"type": "boolean"}),
            Shape::Text | Shape::Parsed | Shape::Spelled(Spelling::YearMonth | Spelling::Uuid) => {
                return json!({"type": "string"});
            }
            Shape::Integer(least, greatest) => {
                let bits = (u128::BITS - greatest.digits.leading_zeros()).next_multiple_of(8);
                format!("{}{bits}", if least.negative { 'i' } else { 'u' })
            }
            Shape::Decimal => "Decimal".to_owned(),
            Shape::Float => "f64".to_owned(),
            Shape::Spelled(Spelling::Date) => "jiff::civil::Date".to_owned(),
            Shape::Spelled(Spelling::Instant) => "jiff::Timestamp".to_owned(),
            Shape::Spelled(Spelling::LocalDateTime) => "jiff::civil::DateTime".to_owned(),
            Shape::Spelled(Spelling::LocalTime) => "jiff::civil::Time".to_owned(),
        };
        let known = self.natives.iter().find(|(_, path)| **path == native).map(|(name, _)| name.clone());
        let name = known.unwrap_or_else(|| format!("N{}", self.natives.len()));
        self.natives.insert(name.clone(), native);
        reference(&name)
    }

    fn object(&mut self, fields: &'static [Field]) -> Value {
        let numbered = keyed(fields).into_iter().enumerate();
        closed(numbered.map(|(position, field)| (format!("k{position:06}"), self.value(field.shape))).collect())
    }

    fn variants(&mut self, variants: &'static [Variant]) -> Value {
        let name = |position| format!("V{position}");
        if variants.iter().all(|variant| matches!(variant.data, Data::Unit)) {
            return json!({"type": "string", "enum": Vec::from_iter((0..variants.len()).map(name))});
        }
        let branches = variants.iter().enumerate().map(|(position, variant)| {
            let data = match variant.data {
                Data::Unit => return json!({"type": "string", "enum": [name(position)]}),
                Data::Newtype(field) => self.value(field.shape),
                Data::Struct(fields) => self.object(fields),
            };
            closed(Map::from_iter([(name(position), data)]))
        });
        json!({"oneOf": Vec::from_iter(branches)})
    }
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

fn closed(properties: Map<String, Value>) -> Value {
    let required = Vec::from_iter(properties.keys());
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
