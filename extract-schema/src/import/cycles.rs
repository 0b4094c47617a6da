//! Puts the types in the order of their first use, and marks the edges that close a cycle.
//!
//! The target of a `recursive` field must be its ancestor on every path from the root. Where a cycle can be entered at
//! two places, that takes a copy of some of its types.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use extract_core::__private::Json;

use super::ledger::Ledger;
use super::model::{Body, Data, Item, Tagging, Type, TypeId, Value};
use crate::rust_source::names;

const MAX_TYPES: usize = 10_000;

/// rustc follows nested types only so far, by default 128 steps. A struct takes two, an enum three, and each `Option`
/// or `Vec` one.
const MAX_STEPS: usize = 120;

/// The types that the root reaches, itself first. `sources` has the schema of each.
pub(super) fn arrange<'a>(
    items: &[Item],
    sources: &[&'a Json],
    root: TypeId,
    ledger: &mut Ledger<'a>,
) -> Result<Vec<Item>> {
    let mut walk = Walk { old: items, sources, ledger, new: Vec::new(), path: Vec::new(), done: HashMap::new() };
    walk.visit(root, 0)?;
    Ok(walk.new)
}

struct Walk<'w, 'a> {
    old: &'w [Item],
    sources: &'w [&'a Json],
    ledger: &'w mut Ledger<'a>,
    new: Vec<Item>,
    /// The ancestors, each by its old and its new number.
    path: Vec<(TypeId, TypeId)>,
    done: HashMap<TypeId, Vec<Placed>>,
}

#[derive(Clone)]
struct Placed {
    id: TypeId,
    /// The types outside it that it leads back to.
    needs: BTreeSet<TypeId>,
    height: usize,
}

impl Walk<'_, '_> {
    /// `depth`, like a height, is in the steps of [`MAX_STEPS`].
    fn visit(&mut self, old: TypeId, depth: usize) -> Result<Placed> {
        let (Some(item), Some(&source)) = (self.old.get(old), self.sources.get(old)) else {
            bail!("a type is missing")
        };
        let copies = self.done.get(&old).map_or(&[][..], Vec::as_slice);
        self.ledger.spend(source, copies.len())?;
        let fits = |placed: &&Placed| placed.needs.iter().all(|need| self.path.iter().any(|(_, new)| new == need));
        let placed = copies.iter().find(fits).cloned();
        let own = if let Body::Enum(..) = item.body { 3 } else { 2 };
        if depth + placed.as_ref().map_or(own, |placed| placed.height) > MAX_STEPS {
            bail!("{}: types nest deeper than the limit of the compiler, 30 to 60 levels", self.ledger.path(source));
        } else if let Some(placed) = placed {
            return Ok(placed);
        } else if self.new.len() == MAX_TYPES {
            bail!("{}: the schema needs more than the limit of {MAX_TYPES} types", self.ledger.path(source));
        } else if !copies.is_empty() {
            self.ledger.change(source, "its cycle is entered at more than one place, so it has a type for each");
        }

        let mut item = item.clone();
        let mut placed = Placed { id: self.new.len(), needs: BTreeSet::new(), height: own };
        let owner = |owner| self.path.iter().find(|(old, _)| *old == owner).or(self.path.last()).map(|(_, new)| *new);
        item.hint.owner = item.hint.owner.and_then(owner);
        self.new.push(Item::default());
        self.path.push((old, placed.id));
        self.spell_out_ancestors(&mut item.body);
        for value in item.body.values_mut() {
            self.ledger.spend(source, 1)?;
            let steps = own + wrappers(value);
            placed.height = placed.height.max(steps);
            let Some(target) = value.item() else { continue };
            let new = if let Some(&(_, ancestor)) = self.path.iter().find(|(old, _)| *old == target) {
                value.recursive = true;
                placed.needs.insert(ancestor);
                ancestor
            } else {
                let inner = self.visit(target, depth + steps)?;
                placed.height = placed.height.max(inner.height + steps);
                placed.needs.extend(inner.needs);
                inner.id
            };
            if let Type::Named(id) | Type::Entries(id) = &mut value.innermost().ty {
                *id = new;
            }
        }
        self.path.pop();
        if let Body::Enum(tagging @ Tagging::Untagged, variants) = &mut item.body
            && !placed.needs.is_empty()
        {
            *tagging = Tagging::External;
            let words: Vec<&str> = variants.iter().map(|variant| variant.name.as_str()).collect();
            let keys: Vec<String> = names::fields(&words).iter().map(|key| key.replace("r#", "")).collect();
            let example = format!("{{\"{}\": ...}}", keys.first().map_or("", String::as_str));
            let what = format!("a union in a cycle needs a tag: each branch is put under a key, as in {example}");
            self.ledger.change(source, &what);
            variants.iter_mut().zip(keys).for_each(|(variant, key)| variant.name = key);
        }
        placed.needs.remove(&placed.id);
        if let Some(slot) = self.new.get_mut(placed.id) {
            *slot = item;
        }
        self.done.entry(old).or_default().push(placed.clone());
        Ok(placed)
    }

    /// A variant's keys stand beside its tag, so they cannot come from behind a `recursive` field.
    fn spell_out_ancestors(&self, body: &mut Body) {
        let Body::Enum(Tagging::Internal(_), variants) = body else { return };
        for variant in variants {
            if let Data::Newtype(value) = &variant.data
                && let Some(&(held, _)) = self.path.iter().find(|(old, _)| Some(*old) == value.item())
                && let Some(Item { body: Body::Struct(fields), doc, .. }) = self.old.get(held)
            {
                variant.data = Data::Struct(fields.clone());
                variant.doc.extend(doc.iter().cloned());
            }
        }
    }
}

/// How many `Option`s and `Vec`s stand around the value's type.
fn wrappers(value: &Value) -> usize {
    usize::from(value.nullable)
        + match &value.ty {
            Type::List(item) => 1 + wrappers(item),
            Type::Entries(_) => 1,
            Type::Builtin(_) | Type::Named(_) => 0,
        }
}
