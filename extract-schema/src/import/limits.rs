//! Asks the build's own check whether the imported types are within OpenAI's limits.
//!
//! That check reads constant shapes, so these are leaked. The process ends once it has printed the module.

use extract_core::__private::{self as shape, Check, Constraint, Description, Json, Link, Named, Number, Root, Shape};
use extract_core::Dialect;

use super::model::{Body, Data, Field, Item, Tagging, Type, Value};

/// What the document is past, in the words of the build's error.
pub(super) fn breach(items: &[Item], names: &[String], document: &str) -> Option<String> {
    let root = Root {
        name: text(document),
        shape: Shapes { items, names, built: vec![None; items.len()] }.named(0),
        ..Root::PLAIN
    };
    let error = shape::schema::build_error(&root, Dialect::OpenAi)?;
    error.as_str().split(": ").next().map(str::to_owned)
}

struct Shapes<'m> {
    items: &'m [Item],
    names: &'m [String],
    built: Vec<Option<&'static Shape>>,
}

impl Shapes<'_> {
    fn named(&mut self, id: usize) -> &'static Shape {
        let (Some(item), Some(name)) = (self.items.get(id), self.names.get(id)) else { return &Shape::Text };
        if let Some(Some(built)) = self.built.get(id) {
            return built;
        }
        let body = match &item.body {
            Body::Struct(fields) => shape::Body::Struct(self.fields(fields)),
            Body::Newtype(value) => shape::Body::Newtype(leak(self.field("0", value))),
            Body::Enum(tagging, variants) => {
                let tagging = match tagging {
                    Tagging::External => shape::Tagging::External,
                    Tagging::Internal(tag) => shape::Tagging::Internal(text(tag)),
                    Tagging::Untagged => shape::Tagging::Untagged,
                };
                let variants = variants.iter().map(|variant| shape::Variant {
                    name: text(&variant.name),
                    description: said(&variant.doc),
                    data: match &variant.data {
                        Data::Unit => shape::Data::Unit,
                        Data::Newtype(value) => shape::Data::Newtype(leak(self.field("0", value))),
                        Data::Struct(fields) => shape::Data::Struct(self.fields(fields)),
                    },
                    ..shape::Variant::PLAIN
                });
                shape::Body::Enum(tagging, Vec::leak(variants.collect()))
            }
        };
        let (name, description) = (text(name), said(&item.doc));
        let built =
            leak(Shape::Named(leak(Named { id: id as u64, name, arguments: &[], description, body, rules: &[] })));
        if let Some(slot) = self.built.get_mut(id) {
            *slot = Some(built);
        }
        built
    }

    fn fields(&mut self, fields: &[Field]) -> &'static [shape::Field] {
        Vec::leak(fields.iter().map(|field| self.field(&field.key, &field.value)).collect())
    }

    fn field(&mut self, key: &str, value: &Value) -> shape::Field {
        let mut innermost = value;
        while let Type::List(item) = &innermost.ty {
            innermost = item;
        }
        let set = innermost.one_of.as_slice();
        let check = set.first().map(|first| match first {
            Json::String(_) => Check::OneOfText(Vec::leak(set.iter().filter_map(Json::as_str).map(text).collect())),
            _ => Check::OneOfNumber(vec![Number::ZERO; set.len()].leak()),
        });
        let name = text(key);
        shape::Field {
            name,
            ident: name,
            description: said(&value.doc),
            shape: self.shape(value, value.recursive),
            constraints: Vec::from_iter(check.map(|check| Constraint { check, depth: 0, local: false, day: 0 })).leak(),
            ..shape::Field::PLAIN
        }
    }

    /// Only what the limits count is true to the type: every scalar is text, and a link is known by its id alone.
    fn shape(&mut self, value: &Value, recursive: bool) -> &'static Shape {
        let mut item = |id: usize| match recursive {
            true => leak(Shape::Link(Link { id: id as u64, target: || &Shape::Text })),
            false => self.named(id),
        };
        let shape = match &value.ty {
            Type::Builtin(_) => &Shape::Text,
            Type::Named(id) => item(*id),
            Type::Entries(id) => leak(Shape::List(item(*id))),
            Type::List(inner) => leak(Shape::List(self.shape(inner, recursive))),
        };
        if value.nullable { leak(Shape::Nullable(shape)) } else { shape }
    }
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn text(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn said(doc: &[String]) -> Description {
    Description(if doc.is_empty() { "" } else { "described" })
}
