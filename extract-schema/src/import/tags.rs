//! A choice among objects that one key tells apart: an internally tagged enum.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use extract_core::__private::Json;

use super::cases::{self, Case};
use super::chain::Chain;
use super::convert::{Converter, Key, Place};
use super::model::{Body, Data, Hint, Tagging, Type, TypeId, Value, Variant};
use crate::schema_file::refs::address;

/// An object's keys that hold one of some given strings, each with those strings and its schemas.
type Constants<'a> = Vec<(&'a str, Vec<&'a str>, Vec<&'a Json>)>;

/// The tag, and its values for each case.
type Tag<'a> = (&'a str, Vec<Vec<&'a str>>);

impl<'a> Converter<'a> {
    pub(super) fn internally_tagged(&mut self, cases: &[Case<'a>], id: TypeId) -> Result<Option<Body>> {
        if !cases.iter().all(|case| self.is_struct(case)) {
            return Ok(None);
        }
        let constants = cases.iter().map(|case| self.constants(case)).collect::<Result<Vec<_>>>()?;
        let Some((tag, names)) = self.tag(cases, &constants) else { return Ok(None) };
        let mut variants = Vec::new();
        for ((case, names), constants) in cases.iter().zip(names).zip(&constants) {
            for name in names {
                let mut variant = self.tagged_variant(case, tag, name, id)?;
                for (_, _, schemas) in constants.iter().filter(|(key, ..)| *key == tag) {
                    variant.doc.append(&mut self.describe(schemas, &[tag]));
                }
                variants.push(variant);
            }
        }
        Ok(Some(Body::Enum(Tagging::Internal(tag.to_owned()), variants)))
    }

    /// A definition becomes a struct without the tag, which the variant holds. Other keys are the variant's own.
    fn tagged_variant(&mut self, case: &Case<'a>, tag: &'a str, name: &str, id: TypeId) -> Result<Variant> {
        let refs = self.ledger.refs;
        let mut variant = Variant::new(name, Vec::new(), Data::Unit);
        let links = case.branch.map(|branch| Chain::from(refs, branch).links).unwrap_or_default();
        let (outer, inner) =
            links.split_at(links.iter().rposition(|link| refs.name(link).is_some()).unwrap_or(links.len()));
        variant.doc = self.describe(outer, &[name]);
        let Some((definition, words)) = inner.first().and_then(|&first| Some((first, refs.name(first)?))) else {
            let fields = self.fields(case, id, Some(tag), &mut variant.lost)?;
            return Ok(Variant { data: if fields.is_empty() { Data::Unit } else { Data::Struct(fields) }, ..variant });
        };
        let bears =
            |part: &&&Json| ["properties", "required"].iter().any(|keyword| refs.member(part, keyword).is_some());
        let key = Key::Variant(case.parts.iter().filter(bears).map(|part| address(part)).collect(), tag);
        let held = if let Some(&(held, _)) = self.known.get(&key) {
            held
        } else {
            let held =
                self.reserve(&Place { schema: definition, hint: Hint { words: words.to_owned(), owner: Some(id) } });
            self.known.insert(key, (held, false));
            let (doc, mut lost) = (self.describe(inner, &[words]), Vec::new());
            let fields = self.fields(case, held, Some(tag), &mut lost)?;
            self.define(held, Body::Struct(fields), doc, lost);
            held
        };
        Ok(Variant { data: Data::Newtype(Value::of(Type::Named(held))), ..variant })
    }

    pub(super) fn constants(&mut self, case: &Case<'a>) -> Result<Constants<'a>> {
        let refs = self.ledger.refs;
        let lists = |schema: &&'a Json| {
            let core = Chain::from(refs, schema).core;
            refs.member(core, "const").or(refs.member(core, "enum")).is_some()
        };
        let mut constants = Vec::new();
        for (key, schemas) in self.properties(case)?.into_iter().filter(|(_, schemas)| schemas.iter().any(lists)) {
            let cases = cases::expand(&mut self.ledger, &schemas)?;
            if let ([only], false) = (cases.list.as_slice(), cases.nullable)
                && self.is_literal(only)
            {
                constants.push((key, only.values.iter().flatten().filter_map(|name| name.as_str()).collect(), schemas));
            }
        }
        Ok(constants)
    }

    /// The key that tells all the cases apart: the declared one, or else the first with one value for each.
    fn tag(&mut self, cases: &[Case<'a>], constants: &[Constants<'a>]) -> Option<Tag<'a>> {
        let refs = self.ledger.refs;
        let by_key: Vec<HashMap<&str, &Vec<&str>>> =
            constants.iter().map(|own| own.iter().map(|(key, names, _)| (*key, names)).collect()).collect();
        let holder = cases.first()?.parts.iter().find(|part| refs.member(part, "discriminator").is_some());
        let discriminator = holder.and_then(|holder| refs.member(holder, "discriminator"));
        let declared = discriminator.and_then(|json| json.get("propertyName").unwrap_or(json).as_str());
        for key in declared.into_iter().chain(constants.first()?.iter().map(|&(key, ..)| key)) {
            let names = by_key.iter().map(|own| own.get(key).copied().cloned()).collect::<Option<Vec<_>>>();
            let is_declared = declared == Some(key);
            if let Some(names) =
                names.filter(|names| are_distinct(names) && (is_declared || names.iter().all(|own| own.len() == 1)))
            {
                holder.filter(|_| is_declared).and_then(|holder| self.ledger.take(holder, "discriminator"));
                return Some((key, names));
            }
        }

        // In OpenAPI the tag may be any string to the schema, and the discriminator gives its values.
        let mut mapped: HashMap<&str, Vec<&str>> = HashMap::new();
        for (name, target) in discriminator?.get("mapping").and_then(Json::as_object).unwrap_or_default() {
            mapped.entry(target.as_str()?.rsplit('/').next()?).or_default().push(name);
        }
        let names = |case: &Case<'a>| {
            let definition = refs.name(Chain::from(refs, case.branch?).definition?)?;
            Some(mapped.get(definition).cloned().unwrap_or_else(|| vec![definition]))
        };
        let tag = (declared?, cases.iter().map(names).collect::<Option<Vec<_>>>().filter(|names| are_distinct(names))?);
        let at = self.ledger.take(holder?, "discriminator")?;
        self.ledger.change(at, "the tag is required, and its values are those that the discriminator gives");
        Some(tag)
    }
}

fn are_distinct(names: &[Vec<&str>]) -> bool {
    let mut seen = HashSet::new();
    names.iter().flatten().all(|name| seen.insert(name))
}
