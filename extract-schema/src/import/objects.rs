//! Objects: a closed struct whose keys are all required, or, for a map, a list of entries.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use extract_core::__private::Json;

use super::cases::{self, Case};
use super::convert::{Converter, Place};
use super::model::{Body, Field, Hint, Type, TypeId, Value};
use crate::rust_source::words;
use crate::schema_file::keywords::Kind;

/// Keywords that speak of the keys that `properties` does not name.
const OTHER_KEYS: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];

/// Each key of an object, with the schemas that apply to it.
pub(super) type Properties<'a> = Vec<(&'a str, Vec<&'a Json>)>;

impl<'a> Converter<'a> {
    /// Whether the case is an object with known keys, or with none at all.
    pub(super) fn is_struct(&self, case: &Case<'a>) -> bool {
        let refs = self.ledger.refs;
        let lists = |keyword| {
            case.parts.iter().filter_map(move |part| refs.member(part, keyword)).any(|listed| match listed {
                Json::Object(members) => !members.is_empty(),
                Json::Array(names) => !names.is_empty(),
                _ => false,
            })
        };
        case.kind == Some(Kind::Object)
            && (lists("properties")
                || lists("required")
                || (self.is_closed(&case.parts) && !lists("patternProperties")))
    }

    pub(super) fn is_closed(&self, parts: &[&'a Json]) -> bool {
        let refs = self.ledger.refs;
        let mut others = parts.iter().flat_map(|part| OTHER_KEYS.iter().filter_map(|key| refs.member(part, key)));
        others.any(|schema| cases::allows_nothing(refs, schema))
    }

    pub(super) fn properties(&mut self, case: &Case<'a>) -> Result<Properties<'a>> {
        let (mut properties, mut positions) = (Properties::new(), HashMap::new());
        for listed in self.ledger.take_all(&case.parts, "properties") {
            let Some(members) = listed.as_object() else {
                bail!("{}: expected an object that has a schema for each key", self.ledger.path(listed));
            };
            self.ledger.spend(listed, members.len())?;
            for (key, schema) in members {
                let position = *positions.entry(key).or_insert(properties.len());
                match properties.get_mut(position) {
                    Some((_, schemas)) => schemas.push(schema),
                    None => properties.push((key, vec![schema])),
                }
            }
        }
        Ok(properties)
    }

    /// The entries of each `required`.
    fn required(&mut self, case: &Case<'a>) -> Result<Vec<(&'a str, &'a Json)>> {
        let mut required = Vec::new();
        for list in self.ledger.take_all(&case.parts, "required") {
            // Draft 3 and many a handwritten schema have `"required": true` on the property itself.
            let entries =
                if let Json::Bool(_) = list { &[] } else { list.as_array().unwrap_or(std::slice::from_ref(list)) };
            self.ledger.spend(list, entries.len())?;
            for entry in entries {
                let Some(key) = entry.as_str() else { bail!("{}: expected a key's name", self.ledger.path(entry)) };
                required.push((key, entry));
            }
        }
        Ok(required)
    }

    /// The fields of a struct or of a variant, which leaves its tag out.
    pub(super) fn fields(
        &mut self,
        case: &Case<'a>,
        owner: TypeId,
        tag: Option<&str>,
        lost: &mut Vec<String>,
    ) -> Result<Vec<Field>> {
        let refs = self.ledger.refs;
        let (properties, entries) = (self.properties(case)?, self.required(case)?);
        let required: HashSet<&str> = entries.iter().map(|(key, _)| *key).collect();
        let mut declared: HashSet<&str> = properties.iter().map(|(key, _)| *key).collect();
        let others = self.close(case, declared.len(), lost);
        let mut fields = Vec::new();
        for (key, schemas) in properties {
            let Some(&at) = schemas.first() else { continue };
            let says_so = |schema: &&Json| refs.member(schema, "required") == Some(&Json::Bool(true));
            let is_required = required.contains(key) || schemas.iter().any(says_so);
            if Some(key) == tag {
                if !is_required {
                    self.ledger.change(at, "the optional tag becomes required");
                }
                continue;
            }
            let Some(mut value) = self.value(&schemas, &Hint { words: key.to_owned(), owner: Some(owner) })? else {
                if is_required {
                    lost.push(self.ledger.lose(at, "the key is required, and no value fits it; it is left out"));
                } else {
                    self.ledger.change(at, "left out: no value fits this key");
                }
                continue;
            };
            if schemas.iter().any(says_so) {
                self.ledger.take_all(&schemas, "required");
            }
            if !is_required {
                self.make_nullable(&mut value, at);
            }
            fields.push(Field { key: key.to_owned(), value });
        }
        for (key, entry) in entries.into_iter().filter(|(key, _)| Some(*key) != tag && declared.insert(key)) {
            let taken = if others.is_empty() { "a string" } else { "what other keys hold" };
            self.ledger.change(entry, &format!("the required key is not among the properties: it becomes {taken}"));
            let value = self.value(&others, &Hint { words: key.to_owned(), owner: Some(owner) })?;
            fields.extend(value.map(|value| Field { key: key.to_owned(), value }));
        }
        self.lose_counts(case, fields.len() + usize::from(tag.is_some()), required.len(), lost);
        self.lose_inexpressible(case, lost);
        Ok(fields)
    }

    fn make_nullable(&mut self, value: &mut Value, at: &'a Json) {
        let was_nullable = value.nullable || self.is_null(value);
        let becomes = if was_nullable { "required; it was nullable already" } else { "required and nullable" };
        self.ledger.change(at, &format!("the optional key becomes {becomes}"));
        value.nullable = !self.is_null(value);
        if self.ledger.refs.member(at, "default") == Some(&Json::Null) {
            self.ledger.take(at, "default");
        }
    }

    /// Lists what closing the object changes. Gives the schemas for its other keys.
    fn close(&mut self, case: &Case<'a>, keys: usize, lost: &mut Vec<String>) -> Vec<&'a Json> {
        let refs = self.ledger.refs;
        let mut others: Vec<&Json> = OTHER_KEYS.iter().flat_map(|key| self.ledger.take_all(&case.parts, key)).collect();
        others.retain(|schema| cases::constrains(schema) && !cases::allows_nothing(refs, schema));
        if !self.is_closed(&case.parts) {
            let has_keys = |part: &&&Json| refs.member(part, "properties").is_some();
            if let Some(at) = case.parts.iter().find(has_keys).or(case.parts.first()) {
                self.ledger.change(at, "the open object is closed");
            }
        }
        for part in &case.parts {
            let own = refs.member(part, "properties").and_then(Json::as_object).map_or(0, <[_]>::len);
            if let Some(closer @ Json::Bool(false)) = refs.member(part, "additionalProperties").filter(|_| own < keys) {
                self.ledger.change(closer, "the keys of the schemas that this one is merged with are allowed too");
            }
        }
        // zod writes a record over an enum as a map whose possible keys are all required.
        let lists_all = |part: &&Json| {
            let names = refs.member(part, "propertyNames").and_then(|names| names.get("enum"));
            names.is_some() && names == refs.member(part, "required")
        };
        let dropped = if case.parts.iter().any(lists_all) { &[] } else { others.as_slice() };
        for schema in dropped.iter().copied().chain(self.ledger.take_all(&case.parts, "patternProperties")) {
            lost.push(self.ledger.lose(schema, "only the named keys are kept; add a list of entries for the others"));
        }
        for names in self.ledger.take_all(&case.parts, "propertyNames") {
            self.ledger.change(names, "left out: the struct's keys are fixed");
        }
        others
    }

    /// A struct has all its keys, so a count of them matters only if the schema's optional keys could break it.
    fn lose_counts(&mut self, case: &Case<'a>, all: usize, required: usize, lost: &mut Vec<String>) {
        for keyword in ["minProperties", "maxProperties"] {
            for count in self.ledger.take_all(&case.parts, keyword) {
                let holds =
                    |count| if keyword == "minProperties" { count <= required as u64 } else { count >= all as u64 };
                if !super::numbers::count(count).is_some_and(holds) {
                    lost.push(self.ledger.lose(count, "every key is now present; write a rule on those that are null"));
                }
            }
        }
    }

    pub(super) fn map(&mut self, case: &Case<'a>, place: &Place<'a>) -> Result<Value> {
        let refs = self.ledger.refs;
        self.properties(case)?;
        self.required(case)?;
        let at = case.parts.last().copied().unwrap_or(place.schema);
        self.ledger.change(at, "the map becomes a list of entries, each with a \"key\" and a \"value\"");
        let entry = format!("{} entry", words::singular(&place.hint.words).unwrap_or_else(|| place.hint.words.clone()));
        let id = self.reserve(&Place { schema: at, hint: Hint { words: entry, owner: place.hint.owner } });
        let hint = |part| Hint { words: format!("{} {part}", place.hint.words), owner: Some(id) };
        let mut list = Value::of(Type::Entries(id));

        let mut schemas: Vec<&Json> =
            OTHER_KEYS.iter().flat_map(|key| self.ledger.take_all(&case.parts, key)).collect();
        schemas.retain(|schema| schema.as_object().is_some() && !cases::allows_nothing(refs, schema));
        let patterned = self.ledger.take_all(&case.parts, "patternProperties");
        let mut patterned = patterned.into_iter().flat_map(|patterns| patterns.as_object().unwrap_or_default());
        let mut key = self.map_key(case, &Place { schema: at, hint: hint("key") }, &mut list.lost)?;
        if !schemas.iter().any(|schema| cases::constrains(schema))
            && let Some((pattern, schema)) = patterned.next()
        {
            schemas = vec![schema];
            if !self.is_closed(&case.parts) {
                self.ledger.change(at, "the open object is closed: only keys that fit the pattern are allowed");
            }
            match super::strings::pattern_check(pattern) {
                Ok(check) if key.checks.is_empty() && matches!(key.ty, Type::Builtin("String")) => {
                    key.checks.push(check)
                }
                Ok(_) => list.lost.push(self.ledger.lose(schema, "the pattern of the keys, beside \"propertyNames\"")),
                Err(why) => list.lost.push(self.ledger.lose(schema, &format!("the pattern of the keys: {why}"))),
            }
        }
        for (_, schema) in patterned {
            list.lost.push(self.ledger.lose(schema, "the entries of a list have one type, which another schema gave"));
        }
        if schemas.is_empty() {
            self.ledger.change(at, "the map holds any value, which strict mode cannot say: its values become strings");
        }
        let value = self.value(&schemas, &hint("value"))?;
        let most = if value.is_none() { Some(0) } else { None };
        list.checks.extend(self.len(case, ["minProperties", "maxProperties"], (0, most), &mut list.lost));
        let value = value.unwrap_or_else(|| Value::builtin("String"));
        let fields = vec![Field { key: "key".to_owned(), value: key }, Field { key: "value".to_owned(), value }];
        self.define(id, Body::Struct(fields), Vec::new(), Vec::new());
        Ok(list)
    }

    fn map_key(&mut self, case: &Case<'a>, place: &Place<'a>, lost: &mut Vec<String>) -> Result<Value> {
        let schemas = self.ledger.take_all(&case.parts, "propertyNames");
        let mut names = cases::expand(&mut self.ledger, &schemas)?;
        lost.append(&mut names.lost);
        Ok(match names.list.as_slice() {
            [Case { kind: None, .. }] if !schemas.iter().any(|schema| cases::asserts(schema)) => {
                Value::builtin("String")
            }
            [Case { kind: Some(Kind::String), .. }] => Value {
                nullable: false,
                ..self.value(&schemas, &place.hint)?.unwrap_or_else(|| Value::builtin("String"))
            },
            _ => {
                lost.extend(schemas.iter().map(|schema| self.ledger.lose(schema, "the keys become plain strings")));
                Value::builtin("String")
            }
        })
    }
}
