//! Gives a document the names of the next version, and the fields that it added.
//!
//! Today's shape leads the way through the data. Whatever does not fit it is left as it is, for a later step to mend or
//! for gate 2 to report.

use super::tree::{Node, Value};
use crate::json::Json;
use crate::read::Checks;
use crate::shape::{Body, Data, Field, Shape, Tagging, Variant, keyed};

/// The change of names from one version to the next.
pub(super) struct Renaming {
    /// The version that the data was written under.
    pub(super) written: u32,
    pub(super) from: u32,
    pub(super) to: u32,
}

impl Renaming {
    pub(super) fn value(&self, node: &mut Node, shape: &'static Shape) {
        match (*shape, &mut node.value) {
            (_, Value::Scalar(Json::Null)) => node.shape = Some(shape),
            (Shape::Nullable(inner), _) => self.value(node, inner),
            (Shape::List(item), Value::List(items)) => items.iter_mut().for_each(|node| self.value(node, item)),
            (Shape::Link(link), _) => self.value(node, (link.target)()),
            (Shape::Named(named), _) => match named.body {
                Body::Struct(fields) => self.object(node, fields),
                Body::Newtype(field) => self.value(node, field.shape),
                Body::Enum(tagging, variants) => {
                    if let Some((data, node)) = self.variant(node, tagging, variants) {
                        self.data(node, data);
                    }
                }
            },
            _ => {}
        }
    }

    fn data(&self, node: &mut Node, data: Data) {
        match data {
            Data::Unit => {}
            Data::Newtype(field) => self.value(node, field.shape),
            Data::Struct(fields) => self.object(node, fields),
        }
    }

    fn object(&self, node: &mut Node, fields: &'static [Field]) {
        let Value::Object(members) = &mut node.value else { return };
        let fields = keyed(fields);
        let new_names = Field::names_in(&fields, self.to);
        let pairs = Field::names_in(&fields, self.from).into_iter().zip(&new_names);
        rename_keys(members, pairs.filter_map(|(old, new)| old.zip(*new)).filter(|(old, new)| old != new).collect());

        for (field, name) in fields.into_iter().zip(new_names).filter_map(|(field, name)| Some((field, name?))) {
            match members.iter_mut().find(|(key, _)| key == name) {
                Some((_, node)) => self.value(node, field.shape),
                None => members.extend(self.filler(field).map(|node| (name.to_owned(), node))),
            }
        }
    }

    /// The value of a field that was added after the data was written. A list that may not be empty stays absent, which
    /// the reader allows in older data.
    fn filler(&self, field: &'static Field) -> Option<Node> {
        let is_nullable = matches!(field.shape.unwrapped(), Shape::Nullable(_));
        let empty = Node::made(if is_nullable { Json::Null } else { Json::Array(Vec::new()) });
        (self.written < field.since && self.fits(&empty, field.shape, &Checks::of(field))).then_some(empty)
    }

    /// Renames the variant that `node` is. It gives what that variant holds, and the node that holds it.
    fn variant<'n>(
        &self,
        node: &'n mut Node,
        tagging: Tagging,
        variants: &'static [Variant],
    ) -> Option<(Data, &'n mut Node)> {
        let rename = |name: &mut String| {
            let (variant, new_name) = self.variant_named(name, variants)?;
            new_name.clone_into(name);
            Some(variant.data)
        };
        let rename_string = |node: &mut Node| match &mut node.value {
            Value::Scalar(Json::String(name)) => rename(name),
            _ => None,
        };
        match tagging {
            Tagging::External if node.as_str().is_some() => Some((rename_string(node)?, node)),
            Tagging::External => {
                let Value::Object(members) = &mut node.value else { return None };
                let [(name, content)] = members.as_mut_slice() else { return None };
                Some((rename(name)?, content))
            }
            Tagging::Internal(tag) => Some((rename_string(node.child_mut(tag)?)?, node)),
            Tagging::Adjacent(tag, content) => Some((rename_string(node.child_mut(tag)?)?, node.child_mut(content)?)),
            Tagging::Untagged => Some((self.untagged(node, variants)?.data, node)),
        }
    }

    /// The variant that the data calls `name`, and its next name. A step may have written that name already.
    pub(super) fn variant_named(
        &self,
        name: &str,
        variants: &'static [Variant],
    ) -> Option<(&'static Variant, &'static str)> {
        let [old_names, new_names] = [self.from, self.to].map(|version| Variant::names_in(variants, version));
        let position = |names: &[Option<&str>]| names.iter().position(|known| *known == Some(name));
        let index = position(&old_names).or_else(|| position(&new_names))?;
        Some((variants.get(index)?, (*new_names.get(index)?)?))
    }
}

/// Changes all keys at once, so that two may swap. No key takes a name that another one keeps: a step has then done the
/// work already, or else gate 2 reports the old key.
fn rename_keys(members: &mut [(String, Node)], mut renames: Vec<(&str, &str)>) {
    let has = |name: &str| members.iter().any(|(key, _)| key == name);
    renames.retain(|(old, _)| has(old));
    while let Some(blocked) = renames.iter().position(|(_, new)| has(new) && renames.iter().all(|(old, _)| old != new))
    {
        renames.swap_remove(blocked);
    }
    for (key, _) in members {
        if let Some((_, new)) = renames.iter().find(|(old, _)| old == key) {
            (*new).clone_into(key);
        }
    }
}
