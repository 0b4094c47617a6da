//! Finds which variant of an untagged enum an older value is. The reader cannot tell, as it knows only today's names.

use super::rename::Renaming;
use super::tree::{Node, Value};
use crate::extract::Extract;
use crate::format::Format;
use crate::json::Json;
use crate::read::{Checks, Reader, Reading, read};
use crate::shape::{Body, Data, Field, Shape, Spelling, Tagging, Variant, keyed};
use crate::{Date, DateTime, Time, Timestamp, YearMonth};

impl Renaming {
    /// The first variant that the value fits, as in the reader. A value that a later step has yet to mend fits none, and
    /// is then taken for the only variant that has its keys.
    pub(super) fn untagged(&self, node: &Node, variants: &'static [Variant]) -> Option<&'static Variant> {
        let has_its_keys = |variant: &&Variant| {
            struct_fields(variant.data).is_some_and(|fields| self.members(node, fields, None).is_some())
        };
        variants.iter().find(|variant| self.fits_data(node, variant.data)).or_else(|| {
            let mut candidates = variants.iter().filter(has_its_keys);
            candidates.next().filter(|_| candidates.next().is_none())
        })
    }

    /// Whether gate 2 would take the value once it is renamed. A `from_str` type is taken to parse any string.
    pub(super) fn fits(&self, node: &Node, shape: &Shape, checks: &Checks<'_>) -> bool {
        match (*shape, &node.value) {
            (Shape::Nullable(inner), _) => node.is_null() || self.fits(node, inner, checks),
            (Shape::Link(link), _) => self.fits(node, (link.target)(), checks),
            (Shape::Named(named), _) => match named.body {
                Body::Struct(fields) => self.fits_object(node, fields, None),
                Body::Newtype(field) => self.fits(node, field.shape, &checks.and(field)),
                Body::Enum(tagging, variants) => self.fits_enum(node, tagging, variants) == Some(true),
            },
            (Shape::List(item), Value::List(items)) => self.fits_list(items, item, checks),
            (_, Value::Scalar(scalar)) => passes(scalar, |reader| read_scalar(reader, shape, checks)),
            _ => false,
        }
    }

    /// The reader knows which constraints are the list's and which are its items'. It is given a list of the items'
    /// indices, as it cannot read the items themselves under their old names.
    fn fits_list(&self, items: &[Node], item: &Shape, checks: &Checks<'_>) -> bool {
        let indices = Json::Array((0..items.len()).map(|index| Json::Number(index.to_string())).collect());
        let read_item = |reader: &mut Reader<'_>, checks: &Checks<'_>| {
            self.fits(items.get(usize::__read(reader, &Checks::NONE)?)?, item, checks).then_some(())
        };
        passes(&indices, |reader| reader.list(checks, read_item, |(), _| {}).map(drop))
    }

    fn fits_enum(&self, node: &Node, tagging: Tagging, variants: &'static [Variant]) -> Option<bool> {
        let data = |name: &str| self.variant_named(name, variants).map(|(variant, _)| variant.data);
        Some(match (tagging, &node.value) {
            (Tagging::Untagged, _) => variants.iter().any(|variant| self.fits_data(node, variant.data)),
            (Tagging::External, Value::Object(members)) => {
                let [(name, content)] = members.as_slice() else { return None };
                let data = data(name)?;
                !matches!(data, Data::Unit) && self.fits_data(content, data)
            }
            (Tagging::External, _) => matches!(data(node.as_str()?)?, Data::Unit),
            (Tagging::Internal(tag), _) => {
                self.fits_object(node, struct_fields(data(node.child(tag)?.as_str()?)?).unwrap_or_default(), Some(tag))
            }
            (Tagging::Adjacent(tag, content), Value::Object(members)) => match data(node.child(tag)?.as_str()?)? {
                Data::Unit => members.len() == 1,
                data => members.len() == 2 && self.fits_data(node.child(content)?, data),
            },
            (Tagging::Adjacent(..), _) => false,
        })
    }

    fn fits_data(&self, node: &Node, data: Data) -> bool {
        match data {
            Data::Unit => node.is_null(),
            Data::Newtype(field) => self.fits(node, field.shape, &Checks::of(field)),
            Data::Struct(fields) => self.fits_object(node, fields, None),
        }
    }

    fn fits_object(&self, node: &Node, fields: &'static [Field], tag: Option<&str>) -> bool {
        let fits = |(field, node): (&'static Field, &Node)| self.fits(node, field.shape, &Checks::of(field));
        self.members(node, fields, tag).is_some_and(|members| members.into_iter().all(fits))
    }

    /// Each field with its value, if the object has the keys of these fields and no other but the `tag`.
    fn members<'n>(
        &self,
        node: &'n Node,
        fields: &'static [Field],
        tag: Option<&str>,
    ) -> Option<Vec<(&'static Field, &'n Node)>> {
        let Value::Object(members) = &node.value else { return None };
        let fields = keyed(fields);
        // A step may have written the next version's names already.
        [self.from, self.to].into_iter().find_map(|version| {
            let mut found = Vec::new();
            for (field, name) in fields.iter().zip(Field::names_in(&fields, version)) {
                match name.and_then(|name| node.child(name)) {
                    Some(value) => found.push((*field, value)),
                    None if self.written < field.since => {}
                    None => return None,
                }
            }
            (found.len() + usize::from(tag.is_some()) == members.len()).then_some(found)
        })
    }
}

/// The fields of a variant that is an object on the wire.
fn struct_fields(data: Data) -> Option<&'static [Field]> {
    match data {
        Data::Unit => None,
        Data::Newtype(field) => field.shape.resolved().fields(),
        Data::Struct(fields) => Some(fields),
    }
}

fn passes(json: &Json, read_value: impl FnOnce(&mut Reader<'_>) -> Option<()>) -> bool {
    let reading = Reading { max_bytes: usize::MAX, version: None, cap: 1 };
    read(json.to_string().as_bytes(), reading, |reader, _| read_value(reader)).is_ok()
}

fn read_scalar(reader: &mut Reader<'_>, shape: &Shape, checks: &Checks<'_>) -> Option<()> {
    match *shape {
        Shape::Bool => reader.boolean(checks).map(drop),
        Shape::Integer(least, greatest) => reader.integer(checks, least.digits, greatest.digits).map(drop),
        Shape::Float => reader.float(checks).map(drop),
        Shape::Decimal => reader.decimal(checks).map(drop),
        Shape::Text | Shape::Parsed => reader.text(checks).map(drop),
        Shape::Spelled(Spelling::Date) => Date::__read(reader, checks).map(drop),
        Shape::Spelled(Spelling::Instant) => Timestamp::__read(reader, checks).map(drop),
        Shape::Spelled(Spelling::LocalDateTime) => DateTime::__read(reader, checks).map(drop),
        Shape::Spelled(Spelling::LocalTime) => Time::__read(reader, checks).map(drop),
        Shape::Spelled(Spelling::YearMonth) => YearMonth::__read(reader, checks).map(drop),
        Shape::Spelled(Spelling::Uuid) => reader.text(checks).filter(|text| Format::Uuid.matches(text)).map(drop),
        Shape::Nullable(_) | Shape::List(_) | Shape::Named(_) | Shape::Link(_) => None,
    }
}
