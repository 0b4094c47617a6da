//! Turns a crate's rustdoc JSON into lines: one for each public item, and some for promises that no signature shows.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use public_api::PublicItem;
use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, StructKind, VariantKind};

/// Joins a trait and a member that its implementations must have.
pub const REQUIRES: &str = " requires ";
/// Joins a further path of a type and its first one.
pub const IS_ALSO: &str = " is also ";

/// Traits that the compiler implements and that no program on stable Rust can name.
const UNSTABLE: [&str; 3] = ["::Freeze for", "::UnsafeUnpin for", "::StructuralPartialEq for"];

pub fn lines(json: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let docs: Crate = serde_json::from_slice(&std::fs::read(json)?)?;
    let (mut lines, mut first_paths) = (Vec::new(), HashMap::new());
    for public in api.items() {
        let line = public.to_string();
        if UNSTABLE.iter().any(|name| line.contains(name)) || is_method_of_trait_impl(&docs, public) {
            continue;
        }
        let path = own_path(&line).to_owned();
        lines.push(line);
        let Some(item) = docs.index.get(&public.id()) else { continue };
        if matches!(item.inner, ItemEnum::Struct(_) | ItemEnum::Enum(_) | ItemEnum::Trait(_) | ItemEnum::TypeAlias(_)) {
            let first = first_paths.entry(item.id).or_insert_with(|| path.clone());
            lines.extend((*first != path).then(|| format!("{path}{IS_ALSO}{first}")));
        }
        if let ItemEnum::Trait(declared) = &item.inner {
            lines.extend(declared.is_dyn_compatible.then(|| format!("{path} is dyn compatible")));
            let required = declared.items.iter().filter_map(|id| docs.index.get(id)).filter(|it| is_required(it));
            lines.extend(required.filter_map(|member| Some(format!("{path}{REQUIRES}{}", member.name.as_ref()?))));
        }
        if let Some(members) = exhaustive_members(item) {
            let mut names: Vec<_> = members.iter().filter_map(|id| docs.index.get(id)?.name.as_deref()).collect();
            names.sort_unstable();
            lines.push(format!("{path} has exactly {{{}}}", names.join(", ")));
        }
    }
    Ok(lines)
}

/// The trait settles such a method's signature, so the line of the `impl` says all.
fn is_method_of_trait_impl(docs: &Crate, public: &PublicItem) -> bool {
    let inner = |id| docs.index.get(&id).map(|item| &item.inner);
    matches!(inner(public.id()), Some(ItemEnum::Function(_)))
        && matches!(public.parent_id().and_then(inner), Some(ItemEnum::Impl(block)) if block.trait_.is_some())
}

/// The first path in the line, which for a type, a trait or a variant is its own.
fn own_path(line: &str) -> &str {
    line.split([' ', '<', '(']).find(|word| word.contains("::")).unwrap_or_default().trim_end_matches(':')
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        ItemEnum::AssocType { type_, .. } => type_.is_none(),
        _ => false,
    }
}

/// The variants or fields of an item, if a user may rely on there being no others.
fn exhaustive_members(item: &Item) -> Option<Vec<Id>> {
    if item.attrs.contains(&Attribute::NonExhaustive) {
        return None;
    }
    match &item.inner {
        ItemEnum::Enum(declared) => (!declared.has_stripped_variants).then(|| declared.variants.clone()),
        ItemEnum::Struct(declared) => match &declared.kind {
            StructKind::Unit => Some(Vec::new()),
            StructKind::Tuple(fields) => fields.iter().copied().collect(),
            StructKind::Plain { fields, has_stripped_fields } => (!has_stripped_fields).then(|| fields.clone()),
        },
        ItemEnum::Variant(declared) => match &declared.kind {
            VariantKind::Plain => Some(Vec::new()),
            VariantKind::Tuple(fields) => fields.iter().copied().collect(),
            VariantKind::Struct { fields, has_stripped_fields } => (!has_stripped_fields).then(|| fields.clone()),
        },
        _ => None,
    }
}
