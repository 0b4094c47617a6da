//! Today's type under the wire names of an earlier version.
//!
//! Compared with that version's files, it shows what has changed besides the names. Shapes are `'static`, so the copy is
//! leaked; a command makes a few and ends.

use std::collections::HashMap;

use extract_core::__private::{Body, Data, Field, Named, Root, Shape, Variant, keyed};

/// The copy has the same fields, variants and rules in the same order.
pub(super) fn named_as_in(root: &'static Root, version: u32) -> &'static Root {
    if version >= root.version {
        return root;
    }
    let shape = Copier { version, copies: HashMap::new() }.shape(root.shape);
    leak(Root { shape, ..*root })
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

struct Copier {
    version: u32,
    /// By a type's id.
    copies: HashMap<u64, &'static Shape>,
}

type Names = std::vec::IntoIter<&'static str>;

impl Copier {
    /// A link stays as it is: schemas and facts find its target by id, among the types around it.
    fn shape(&mut self, shape: &'static Shape) -> &'static Shape {
        match shape {
            Shape::Nullable(inner) => leak(Shape::Nullable(self.shape(inner))),
            Shape::List(item) => leak(Shape::List(self.shape(item))),
            Shape::Named(named) => self.copies.get(&named.id).copied().unwrap_or_else(|| {
                let body = match named.body {
                    Body::Struct(fields) => Body::Struct(self.object(fields)),
                    Body::Newtype(field) => Body::Newtype(self.inner(field)),
                    Body::Enum(tagging, variants) => Body::Enum(tagging, self.variants(variants)),
                };
                let copy = with_body(named, body);
                self.copies.insert(named.id, copy);
                copy
            }),
            _ => shape,
        }
    }

    fn inner(&mut self, field: &'static Field) -> &'static Field {
        leak(Field { shape: self.shape(field.shape), ..*field })
    }

    fn variants(&mut self, variants: &'static [Variant]) -> &'static [Variant] {
        let names = distinct(Variant::names_in(variants, self.version), variants.iter().map(|variant| variant.name));
        let copy = |(variant, name): (&Variant, _)| {
            let data = match variant.data {
                Data::Unit => Data::Unit,
                Data::Newtype(field) => Data::Newtype(self.inner(field)),
                Data::Struct(fields) => Data::Struct(self.object(fields)),
            };
            Variant { name, data, ..*variant }
        };
        Vec::from_iter(variants.iter().zip(names).map(copy)).leak()
    }

    fn object(&mut self, fields: &'static [Field]) -> &'static [Field] {
        let keyed = keyed(fields);
        self.fields(fields, &mut distinct(Field::names_in(&keyed, self.version), keyed.iter().map(|field| field.name)))
    }

    /// `names` has those of the whole object, with its flattened structs.
    fn fields(&mut self, fields: &'static [Field], names: &mut Names) -> &'static [Field] {
        let copy = |field: &'static Field| match field.flatten && field.shape.fields().is_some() {
            true => self.flattened(field, names),
            false => Field { name: names.next().unwrap_or(field.name), shape: self.shape(field.shape), ..*field },
        };
        Vec::from_iter(fields.iter().map(copy)).leak()
    }

    /// A field that holds a flattened struct, perhaps inside newtypes.
    fn flattened(&mut self, field: &'static Field, names: &mut Names) -> Field {
        let Shape::Named(named) = field.shape else { return Field { ..*field } };
        let body = match named.body {
            Body::Struct(fields) => Body::Struct(self.fields(fields, names)),
            Body::Newtype(inner) => Body::Newtype(leak(self.flattened(inner, names))),
            Body::Enum(..) => named.body,
        };
        Field { shape: with_body(named, body), ..*field }
    }
}

fn with_body(named: &Named, body: Body) -> &'static Shape {
    leak(Shape::Named(leak(Named { body, ..*named })))
}

/// The earlier names. What had none keeps today's, which is marked if something else had it then.
fn distinct(earlier: Vec<Option<&'static str>>, today: impl Iterator<Item = &'static str>) -> Names {
    let name = |(then, now): (&Option<&'static str>, &'static str)| match then {
        Some(name) => *name,
        None if earlier.contains(&Some(now)) => format!("{now} (new)").leak(),
        None => now,
    };
    Vec::from_iter(earlier.iter().zip(today).map(name)).into_iter()
}
