//! A choice among cases: a plain enum, a tagged one, or an untagged one.

use std::collections::HashSet;

use anyhow::Result;

use super::cases::{self, Case, Cases};
use super::chain::Chain;
use super::convert::{Converter, Place};
use super::model::{Body, Data, Hint, Tagging, Type, TypeId, Value, Variant};
use super::strings::lift_meanings;
use crate::schema_file::keywords::Kind;
use crate::schema_file::refs::address;

impl<'a> Converter<'a> {
    pub(super) fn union(
        &mut self,
        cases: &Cases<'a>,
        id: TypeId,
        place: &Place<'a>,
        lost: &mut Vec<String>,
    ) -> Result<Body> {
        if let Some(body) = self.internally_tagged(&cases.list, id)? {
            return Ok(body);
        }
        if let Some(variants) = self.externally_tagged(&cases.list, id, lost)? {
            return Ok(Body::Enum(Tagging::External, variants));
        }
        if self.may_overlap(&cases.list)? {
            for keyword in &cases.exclusive {
                lost.push(self.ledger.lose(keyword, "that no more than one branch fits; the first that fits is taken"));
            }
        }
        let (mut variants, mut shared) = (Vec::new(), HashSet::new());
        for case in cases.list.iter().filter(|case| case.shared.is_none_or(|branch| shared.insert(address(branch)))) {
            variants.push(self.untagged_variant(case, id, place)?);
        }
        Ok(Body::Enum(Tagging::Untagged, variants))
    }

    fn untagged_variant(&mut self, case: &Case<'a>, id: TypeId, place: &Place<'a>) -> Result<Variant> {
        let refs = self.ledger.refs;
        let chain = case.shared.or(case.branch).map(|branch| Chain::from(refs, branch));
        let given = chain.as_ref().and_then(|chain| refs.name(chain.definition?));
        let given = given.or_else(|| self.short_title(chain.as_ref()?.core));
        let words = given.map_or_else(|| format!("{} {}", place.hint.words, kind_name(case)), str::to_owned);
        let hint = Hint { words, owner: Some(id) };
        let mut variant = Variant::new(given.unwrap_or(kind_name(case)), Vec::new(), Data::Unit);
        let shared = case.shared.map(|branch| self.value(&[branch], &hint)).transpose()?.flatten();
        let mut value = match shared {
            Some(value) => Value { nullable: false, ..value },
            None => {
                variant.doc = self.describe_branch(case, &variant.name);
                if self.is_struct(case) {
                    let fields = self.fields(case, id, None, &mut variant.lost)?;
                    if let Some(first) = fields.first().filter(|_| given.is_none()) {
                        variant.name.clone_from(&first.key);
                    }
                    return Ok(Variant { data: Data::Struct(fields), ..variant });
                }
                let hint = Hint {
                    words: if case.kind == Some(Kind::Array) { place.hint.words.clone() } else { hint.words },
                    ..hint
                };
                self.inline(case, &Place { schema: case.branch.unwrap_or(place.schema), hint })?
            }
        };
        if let Type::Builtin(name @ ("Date" | "Time" | "DateTime" | "Timestamp" | "YearMonth")) = value.ty
            && given.is_none()
        {
            name.clone_into(&mut variant.name);
        }
        variant.doc.append(&mut value.doc);
        variant.lost.append(&mut value.lost);
        Ok(Variant { data: Data::Newtype(value), ..variant })
    }

    pub(super) fn describe_branch(&mut self, case: &Case<'a>, name: &str) -> Vec<String> {
        let links = case.branch.map(|branch| Chain::from(self.ledger.refs, branch).links);
        self.describe(&links.unwrap_or_default(), &[name])
    }

    /// Strings, and objects of one key: `"cash"` or `{"card": {...}}`.
    fn externally_tagged(
        &mut self,
        cases: &[Case<'a>],
        id: TypeId,
        lost: &mut Vec<String>,
    ) -> Result<Option<Vec<Variant>>> {
        let mut keys = HashSet::new();
        for case in cases.iter().filter(|case| case.kind == Some(Kind::String)) {
            keys.extend(case.values.iter().flatten().filter_map(|value| value.as_str()));
        }
        for case in cases {
            if self.is_literal(case) {
                continue;
            }
            let is_wrapper = self.is_struct(case) && case.shared.is_none();
            let properties = if is_wrapper { self.properties(case)? } else { Vec::new() };
            let required = case.parts.iter().filter_map(|part| self.ledger.refs.member(part, "required")?.as_array());
            match (properties.as_slice(), required.flatten().collect::<Vec<_>>().as_slice()) {
                ([(key, _)], [required]) if required.as_str() == Some(key) && keys.insert(key) => {}
                _ => return Ok(None),
            }
        }
        let (mut variants, mut names) = (Vec::new(), HashSet::new());
        for case in cases {
            let mut own = Vec::new();
            if self.is_literal(case) {
                own = self.unit_variants(case, lost);
            }
            for field in if own.is_empty() { self.fields(case, id, None, lost)? } else { Vec::new() } {
                own.push(Variant::new(&field.key, Vec::new(), Data::Newtype(field.value)));
            }
            if let [only] = own.as_mut_slice() {
                let mut doc = self.describe_branch(case, &only.name);
                lift_meanings(std::slice::from_mut(only), &mut doc);
                only.doc.splice(..0, doc);
            } else if let Some(branch) = case.branch {
                let mut doc = self.describe_branch(case, "");
                lift_meanings(&mut own, &mut doc);
                if !doc.is_empty() {
                    self.ledger.change(branch, "left out: the description of these values, which join the others");
                }
            }
            variants.extend(own.into_iter().filter(|variant| names.insert(variant.name.clone())));
        }
        Ok(Some(variants).filter(|variants| !variants.is_empty()))
    }

    /// Whether some value could fit two of the cases. Structs are closed and need all their keys.
    fn may_overlap(&mut self, cases: &[Case<'a>]) -> Result<bool> {
        let (mut open, mut listed, mut values, mut key_sets) = (Vec::new(), Vec::new(), HashSet::new(), HashSet::new());
        for case in cases {
            let kind = match case.kind {
                None => return Ok(true),
                Some(Kind::Integer) => Kind::Number,
                Some(Kind::Object) if !self.is_struct(case) => Kind::Array,
                Some(kind) => kind,
            };
            let is_new = if kind == Kind::Object {
                let mut keys: Vec<&str> = self.properties(case)?.into_iter().map(|(key, _)| key).collect();
                keys.sort_unstable();
                let constants: Vec<_> = self.constants(case)?.into_iter().map(|(key, names, _)| (key, names)).collect();
                key_sets.insert((keys, constants))
            } else if let Some(own) = &case.values {
                listed.push(kind);
                own.iter().all(|value| values.insert(cases::by_value(value)))
            } else {
                let is_new = !open.contains(&kind);
                open.push(kind);
                is_new
            };
            if !is_new {
                return Ok(true);
            }
        }
        Ok(listed.iter().any(|kind| open.contains(kind)))
    }
}

fn kind_name(case: &Case<'_>) -> &'static str {
    match case.kind {
        Some(Kind::String) if case.values.is_some() => "Known",
        Some(Kind::String) => "Text",
        Some(Kind::Integer) => "Integer",
        Some(Kind::Number) => "Number",
        Some(Kind::Boolean) => "Boolean",
        Some(Kind::Array) => "List",
        Some(Kind::Object) => "Object",
        Some(Kind::Null) | None => "Other",
    }
}
