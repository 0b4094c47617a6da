//! A type's fields as a person edits them, as JSON.

use std::fmt;

use serde_core::ser::{Serialize, Serializer};

use super::InOrder;
use super::keyword::{Keyword, intersect};
use crate::any::documents;
use crate::json::Json;
use crate::number::Number;
use crate::shape::{
    Body, Bound, Constraint, Data, Description, Field, Identifier, Named, Shape, Spelling, Tagging, Variant, keyed,
};
use crate::words::label_at;

/// A type is written out at each use, which can double the size at each level. Past this many fields it is referred to.
const MAX_FIELDS: usize = 20_000;

/// What an editor needs to know of a document type: each field's wire name, label, description, kind and constraints.
///
/// It displays and serializes as JSON, whose keys `docs/attributes.md` lists under "Forms".
///
/// ```
/// use extract_core::{Form, prelude::*};
///
/// #[derive(Extract)]
/// #[extract(document = "fee")]
/// struct Fee {
///     #[extract(label = "Total due", scale = 2, grounded)]
///     total: Decimal,
/// }
///
/// let form = Form::of("fee").unwrap().to_string();
/// assert!(form.contains(r#"{"name":"total","label":"Total due","value":{"kind":"number","scale":2,"grounded":true}}"#));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form(Json);

impl Form {
    /// The form of the type whose `document` is `name`; `None` if this program has no such type, or several.
    pub fn of(name: &str) -> Option<Form> {
        let mut named = documents().into_iter().filter(|document| document.root.name == name);
        let root = named.next().filter(|_| named.next().is_none())?.root;
        let mut writer = Writer::default();
        let (value, mut types) = (writer.value(root.shape, Said::default()), Vec::new());
        while let Some(&named) = writer.referred.get(types.len()) {
            types.push(writer.named(named, Said::default()));
        }
        Some(Form(Json::object([
            ("name", root.name.into()),
            ("label", Json::String(label_at(root, ""))),
            ("version", count(root.version as usize)),
            ("value", value),
            ("types", Json::Array(types)),
        ])))
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Form {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        InOrder(&self.0).serialize(serializer)
    }
}

type Members = Vec<(&'static str, Json)>;

/// What the fields, newtypes and `Option`s around a value say of it.
#[derive(Default)]
struct Said {
    /// The outermost one.
    description: String,
    nullable: bool,
    needed: bool,
    long: bool,
    complete: bool,
    grounded: bool,
    identifier: Option<Identifier>,
    /// Each with the number of lists that it has yet to enter.
    constraints: Vec<(u8, &'static Constraint)>,
}

impl Said {
    fn described(mut self, description: Description) -> Said {
        if self.description.is_empty() {
            self.description = description.text();
        }
        self
    }

    /// Takes what is about the items of a list.
    fn take_for_items(&mut self) -> Said {
        let inner = self.constraints.iter().filter_map(|(lists, it)| Some((lists.checked_sub(1)?, *it))).collect();
        let (grounded, identifier) = (std::mem::take(&mut self.grounded), self.identifier.take());
        Said { grounded, identifier, constraints: inner, ..Said::default() }
    }

    /// `keywords` are those of the Rust type itself.
    fn finish(self, kind: &str, mut keywords: Vec<Keyword>, parts: Members) -> Json {
        for (_, constraint) in self.constraints.iter().filter(|(lists, _)| *lists == 0) {
            Keyword::of(&constraint.check, kind == "list").into_iter().for_each(|it| intersect(&mut keywords, it));
        }
        let mut members = vec![("kind", kind.into())];
        for (key, value) in keywords.iter().map(member) {
            // Of two patterns or steps, neither of which implies the other, an editor gets one. Gate 2 checks both.
            if members.iter().all(|(earlier, _)| *earlier != key) {
                members.push((key, value));
            }
        }
        members.extend(self.identifier.map(|identifier| ("identifier", identifier.name().into())));
        let flags = [
            ("nullable", self.nullable),
            ("needed", self.needed),
            ("grounded", self.grounded),
            ("long", self.long),
            ("complete", self.complete),
        ];
        members.extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| (key, Json::Bool(true))));
        Json::object(members.into_iter().chain(description(self.description)).chain(parts))
    }
}

#[derive(Default)]
struct Writer {
    fields: usize,
    /// The types that a reference leads to, by their index in `types`.
    referred: Vec<&'static Named>,
}

impl Writer {
    fn field(&mut self, field: &'static Field, said: Said) -> Json {
        self.fields += 1;
        let mut said = said.described(field.description);
        said.needed |= field.needed;
        said.long |= field.long;
        said.complete |= field.complete;
        said.grounded |= field.grounded;
        said.identifier = said.identifier.or(field.identifier);
        said.constraints.extend(field.constraints.iter().map(|constraint| (constraint.depth, constraint)));
        self.value(field.shape, said)
    }

    fn value(&mut self, shape: &'static Shape, mut said: Said) -> Json {
        let kind = match *shape {
            Shape::Nullable(inner) => return self.value(inner, Said { nullable: true, ..said }),
            Shape::Named(named) if self.fields <= MAX_FIELDS || matches!(named.body, Body::Newtype(_)) => {
                return self.named(named, said);
            }
            Shape::Named(named) => return self.reference(named, said),
            Shape::Link(link) => {
                return match (link.target)() {
                    Shape::Named(named) => self.reference(named, said),
                    other => self.value(other, said),
                };
            }
            Shape::List(item) => {
                let item = self.value(item, said.take_for_items());
                return said.finish("list", Vec::new(), vec![("item", item)]);
            }
            Shape::Integer(least, greatest) => {
                let [least, greatest] = [least, greatest].map(|value| Bound { value, exclusive: false });
                return said.finish("integer", vec![Keyword::Minimum(least), Keyword::Maximum(greatest)], Vec::new());
            }
            Shape::Bool => "boolean",
            Shape::Float | Shape::Decimal => "number",
            Shape::Text | Shape::Parsed => "text",
            Shape::Spelled(Spelling::Date) => "date",
            Shape::Spelled(Spelling::Instant) => "instant",
            Shape::Spelled(Spelling::LocalDateTime) => "date_time",
            Shape::Spelled(Spelling::LocalTime) => "time",
            Shape::Spelled(Spelling::YearMonth) => "year_month",
            Shape::Spelled(Spelling::Uuid) => "uuid",
        };
        said.finish(kind, Vec::new(), Vec::new())
    }

    fn reference(&mut self, named: &'static Named, said: Said) -> Json {
        let index = self.referred.iter().position(|known| known.id == named.id).unwrap_or(self.referred.len());
        self.referred.extend((index == self.referred.len()).then_some(named));
        said.finish("reference", Vec::new(), vec![("type", count(index))])
    }

    fn named(&mut self, named: &'static Named, said: Said) -> Json {
        let said = said.described(named.description);
        let (tagging, variants) = match named.body {
            Body::Newtype(field) => return self.field(field, said),
            Body::Struct(fields) => return self.object(fields, said),
            Body::Enum(tagging, variants) => (tagging, variants),
        };
        let listed = Json::Array(variants.iter().map(|variant| self.variant(variant)).collect());
        let mut parts = match tagging {
            Tagging::External if variants.iter().all(|variant| matches!(variant.data, Data::Unit)) => {
                return said.finish("choice", Vec::new(), vec![("choices", listed)]);
            }
            Tagging::External => vec![("tagging", "external".into())],
            Tagging::Internal(tag) => vec![("tagging", "internal".into()), ("tag", tag.into())],
            Tagging::Adjacent(tag, content) => {
                vec![("tagging", "adjacent".into()), ("tag", tag.into()), ("content", content.into())]
            }
            Tagging::Untagged => vec![("tagging", "untagged".into())],
        };
        parts.push(("variants", listed));
        said.finish("variants", Vec::new(), parts)
    }

    fn object(&mut self, fields: &'static [Field], said: Said) -> Json {
        let fields = keyed(fields).into_iter().map(|field| {
            let (label, value) = (Json::String(field.label_or_name()), self.field(field, Said::default()));
            Json::object([("name", field.name.into()), ("label", label), ("value", value)])
        });
        said.finish("object", Vec::new(), vec![("fields", Json::Array(fields.collect()))])
    }

    fn variant(&mut self, variant: &'static Variant) -> Json {
        let value = match variant.data {
            Data::Unit => None,
            Data::Newtype(field) => Some(self.field(field, Said::default())),
            Data::Struct(fields) => Some(self.object(fields, Said::default())),
        };
        let names = [("name", variant.name.into()), ("label", Json::String(variant.label_or_name()))];
        let described = names.into_iter().chain(description(variant.description.text()));
        Json::object(described.chain(value.map(|value| ("value", value))))
    }
}

/// Bounds and choices are strings, since JavaScript would round a number's digits.
fn member(keyword: &Keyword) -> (&'static str, Json) {
    let digits = |value| if let Json::Number(digits) = value { Json::String(digits) } else { value };
    let (key, value) = keyword.member();
    match *keyword {
        Keyword::OneOf(ref values) => ("one_of", Json::Array(values.iter().cloned().map(digits).collect())),
        Keyword::Minimum(Bound { exclusive: true, .. }) => ("above", digits(value)),
        Keyword::Maximum(Bound { exclusive: true, .. }) => ("below", digits(value)),
        Keyword::Minimum(_) | Keyword::Earliest(_) => ("minimum", digits(value)),
        Keyword::Maximum(_) | Keyword::Latest(_) => ("maximum", digits(value)),
        Keyword::MultipleOf(step) => match step.normalized() {
            Number { digits: 1, exponent: ..=0, .. } => ("scale", count(step.scale() as usize)),
            _ => ("multiple_of", digits(value)),
        },
        Keyword::MinLength(_) | Keyword::MinItems(_) => ("min_length", value),
        Keyword::MaxLength(_) | Keyword::MaxItems(_) => ("max_length", value),
        Keyword::Unique => ("unique", value),
        Keyword::Format(_) | Keyword::Pattern(_) | Keyword::FromStr => (key, value),
    }
}

fn description(text: String) -> Option<(&'static str, Json)> {
    (!text.is_empty()).then_some(("description", Json::String(text)))
}

fn count(count: usize) -> Json {
    Json::Number(count.to_string())
}
