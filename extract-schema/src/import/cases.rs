//! Multiplies `$ref`, `allOf`, `anyOf`, `oneOf` and lists of types out into cases. A case is one kind of value, and
//! the schemas that all apply to it.

use std::collections::HashSet;

use anyhow::{Result, bail};
use extract_core::__private::{Json, Number};

use super::chain::Chain;
use super::ledger::Ledger;
use crate::schema_file::keywords::{self, Kind, REFERENCES};
use crate::schema_file::refs::{Refs, address};
use crate::text::excerpt;

/// A choice that would multiply the cases of another choice beyond this is given up.
const MAX_PRODUCT: usize = 64;

/// The most choices that are followed for one value, so that code may recurse over them.
const MAX_CHOICES: usize = 128;

#[derive(Clone, Default)]
pub(super) struct Case<'a> {
    /// `None` if any value will do.
    pub kind: Option<Kind>,
    pub parts: Vec<&'a Json>,
    /// What `enum` and `const` leave of this kind, if there is either.
    pub values: Option<Vec<&'a Json>>,
    /// The innermost branch of a choice that led here.
    pub branch: Option<&'a Json>,
    /// The outermost branch that is a definition and says all there is to say: its type can be used as it is.
    pub shared: Option<&'a Json>,
}

#[derive(Default)]
pub(super) struct Cases<'a> {
    /// The cases other than null.
    pub list: Vec<Case<'a>>,
    pub nullable: bool,
    pub lost: Vec<String>,
    /// Each `oneOf` that was followed.
    pub exclusive: Vec<&'a Json>,
}

/// The schemas gathered so far, and their choices that are still open.
#[derive(Clone, Default)]
struct Partial<'a> {
    case: Case<'a>,
    choices: Vec<&'a Json>,
    taken: usize,
    product: usize,
}

/// The cases of a value that must fit all these schemas.
pub(super) fn expand<'a>(ledger: &mut Ledger<'a>, schemas: &[&'a Json]) -> Result<Cases<'a>> {
    let (mut partial, mut cases) = (Partial { product: 1, ..Partial::default() }, Cases::default());
    partial.add(ledger, schemas)?;
    partial.choose(ledger, &mut cases)?;
    Ok(cases)
}

impl<'a> Partial<'a> {
    fn add(&mut self, ledger: &mut Ledger<'a>, schemas: &[&'a Json]) -> Result<()> {
        let mut seen: HashSet<_> = self.case.parts.iter().map(|part| address(part)).collect();
        let mut pending: Vec<&Json> = schemas.iter().rev().copied().collect();
        while let Some(schema) = pending.pop() {
            if !seen.insert(address(schema)) {
                continue;
            }
            ledger.meet(schema)?;
            self.case.parts.push(schema);
            for keyword in ["allOf", "anyOf", "oneOf"] {
                let Some(list) = ledger.take(schema, keyword) else { continue };
                let Some(members) = list.as_array() else { bail!("{}: expected a list of schemas", ledger.path(list)) };
                if keyword == "allOf" { pending.extend(members.iter().rev()) } else { self.choices.push(list) }
            }
            REFERENCES.iter().find_map(|keyword| ledger.take(schema, keyword));
            pending.extend(ledger.refs.target(schema));
        }
        Ok(())
    }

    fn choose(mut self, ledger: &mut Ledger<'a>, cases: &mut Cases<'a>) -> Result<()> {
        let refs = ledger.refs;
        while let Some(choice) = self.choices.pop() {
            let branches = choice.as_array().unwrap_or_default();
            let product = self.product.saturating_mul(branches.len());
            if branches.iter().all(|branch| only_ties_keys(refs, branch)) && !branches.is_empty() {
                cases.lost.push(ledger.lose(choice, "it ties keys to each other; write a rule"));
                continue;
            } else if self.taken == MAX_CHOICES || (self.product > 1 && product > MAX_PRODUCT) {
                cases.lost.push(ledger.lose(choice, "with the choices beside it, it gives too many variants"));
                continue;
            }
            if refs.key(choice) == Some("oneOf") {
                cases.exclusive.push(choice);
            }
            let alone = self.choices.is_empty() && !self.case.parts.iter().any(|part| asserts(part));
            self.taken += 1;
            self.product = if self.choices.is_empty() { self.product } else { product };
            for branch in branches {
                ledger.spend(branch, self.case.parts.len() + self.choices.len())?;
                let mut next = self.clone();
                next.case.branch = Some(branch);
                if alone && Chain::from(refs, branch).definition.is_some() {
                    next.case.shared.get_or_insert(branch);
                }
                next.add(ledger, &[branch])?;
                next.choose(ledger, cases)?;
            }
            return Ok(());
        }
        split(ledger, self.case, cases)
    }
}

/// Adds a case for each kind of value that the parts allow.
fn split<'a>(ledger: &mut Ledger<'a>, case: Case<'a>, cases: &mut Cases<'a>) -> Result<()> {
    let refs = ledger.refs;
    let parts = case.parts.as_slice();
    if parts.iter().any(|part| allows_nothing(refs, part)) {
        ledger.take_all(parts, "not");
        return Ok(());
    }
    for part in parts {
        cases.nullable |= take_nullable(ledger, part);
    }
    let (declared, values) = (declared_kinds(ledger, parts)?, listed_values(ledger, parts)?);
    let kinds = match (&declared, &values) {
        (Some(declared), _) => declared.clone(),
        (None, Some(values)) => distinct(values.iter().map(|value| kind_of(value)).collect()),
        (None, None) => {
            let keys = parts.iter().flat_map(|part| part.as_object().unwrap_or_default());
            let implied = distinct(keys.filter_map(|(key, _)| keywords::kind_implied_by(key)).collect());
            match parts.last() {
                Some(part) if !implied.is_empty() => {
                    ledger.change(part, "there is no \"type\": only the type that the keywords speak of is allowed");
                }
                _ => cases.list.push(case.clone()),
            }
            implied
        }
    };
    for kind in kinds {
        let fits = |value: &&Json| common(kind, kind_of(value)) == Some(kind_of(value));
        let values: Option<Vec<_>> = values.as_ref().map(|values| values.iter().copied().filter(fits).collect());
        if values.as_ref().is_some_and(Vec::is_empty) {
            if let (Kind::Null, Some(list)) = (kind, parts.iter().find_map(|part| refs.member(part, "enum")))
                && parts.iter().filter(|part| refs.member(part, "type").is_some()).count() == 1
            {
                ledger.change(list, "null is among the types but not among these values, so it is not allowed");
            }
        } else if kind == Kind::Null {
            cases.nullable = true;
        } else {
            cases.list.push(Case { kind: Some(kind), values, ..case.clone() });
        }
    }
    Ok(())
}

/// OpenAPI's and Swagger's ways to allow null.
pub(super) fn take_nullable<'a>(ledger: &mut Ledger<'a>, schema: &'a Json) -> bool {
    let flags = [ledger.take(schema, "nullable"), ledger.take(schema, "x-nullable")];
    flags.contains(&Some(&Json::Bool(true)))
}

fn declared_kinds<'a>(ledger: &mut Ledger<'a>, parts: &[&'a Json]) -> Result<Option<Vec<Kind>>> {
    let mut allowed: Option<Vec<Kind>> = None;
    for declared in ledger.take_all(parts, "type") {
        let mut kinds = Vec::new();
        for name in declared.as_array().unwrap_or(std::slice::from_ref(declared)) {
            let Some(kind) = name.as_str().and_then(keywords::type_named) else {
                bail!(
                    "{}: {} is no type: expected string, number, integer, boolean, array, object or null",
                    ledger.path(name),
                    excerpt(&name.to_string())
                );
            };
            kinds.push(kind);
        }
        if let Some(earlier) = allowed {
            kinds = earlier.iter().flat_map(|&one| kinds.iter().filter_map(move |&other| common(one, other))).collect();
        }
        allowed = Some(distinct(kinds));
    }
    Ok(allowed)
}

fn listed_values<'a>(ledger: &mut Ledger<'a>, parts: &[&'a Json]) -> Result<Option<Vec<&'a Json>>> {
    let mut lists: Vec<&[Json]> = ledger.take_all(parts, "const").into_iter().map(std::slice::from_ref).collect();
    for list in ledger.take_all(parts, "enum") {
        let Some(values) = list.as_array() else { bail!("{}: expected a list of values", ledger.path(list)) };
        ledger.spend(list, values.len())?;
        lists.push(values);
    }
    let Some((first, others)) = lists.split_first() else { return Ok(None) };
    let others: Vec<HashSet<Json>> = others.iter().map(|list| list.iter().map(by_value).collect()).collect();
    let mut seen = HashSet::new();
    let mut is_kept = |value: Json| others.iter().all(|list| list.contains(&value)) && seen.insert(value);
    Ok(Some(first.iter().filter(|value| is_kept(by_value(value))).collect()))
}

/// The value in a form in which `1.0` equals `1`.
pub(super) fn by_value(value: &Json) -> Json {
    match value {
        Json::Number(digits) => Json::Number(Number::parse(digits).normalized().to_string()),
        other => other.clone(),
    }
}

fn kind_of(value: &Json) -> Kind {
    match value {
        Json::Null => Kind::Null,
        Json::Bool(_) => Kind::Boolean,
        Json::Number(digits) if Number::parse(digits).scale() == 0 => Kind::Integer,
        Json::Number(_) => Kind::Number,
        Json::String(_) => Kind::String,
        Json::Array(_) => Kind::Array,
        Json::Object(_) => Kind::Object,
    }
}

/// The kind of the values that are of both kinds.
pub(super) fn common(one: Kind, other: Kind) -> Option<Kind> {
    match (one, other) {
        (Kind::Integer, Kind::Number) | (Kind::Number, Kind::Integer) => Some(Kind::Integer),
        _ => (one == other).then_some(one),
    }
}

fn distinct(mut kinds: Vec<Kind>) -> Vec<Kind> {
    let mut seen: HashSet<Kind> = kinds.contains(&Kind::Number).then_some(Kind::Integer).into_iter().collect();
    kinds.retain(|kind| seen.insert(*kind));
    kinds
}

/// Whether the schema has any keyword that bears on validity.
pub(super) fn constrains(schema: &Json) -> bool {
    *schema != Json::Bool(true)
        && schema.as_object().is_none_or(|keys| keys.iter().any(|(k, _)| keywords::constrains(k)))
}

/// Whether the schema says something itself, and does not only lead to other schemas.
pub(super) fn asserts(schema: &Json) -> bool {
    let leads = |key: &str| REFERENCES.contains(&key) || ["allOf", "anyOf", "oneOf", "nullable"].contains(&key);
    schema.as_object().unwrap_or_default().iter().any(|(key, _)| keywords::constrains(key) && !leads(key))
}

/// `false`, or `{"not": {}}` as zod writes it.
pub(super) fn allows_nothing(refs: &Refs<'_>, schema: &Json) -> bool {
    *schema == Json::Bool(false) || refs.member(schema, "not").is_some_and(|negated| !constrains(negated))
}

/// A branch such as `{"required": ["iban"]}`, which describes no value of its own.
fn only_ties_keys(refs: &Refs<'_>, branch: &Json) -> bool {
    let ties =
        |key: &str| ["required", "not", "dependencies", "dependentRequired", "if", "then", "else"].contains(&key);
    let mut keys = branch.as_object().unwrap_or_default().iter().map(|(key, _)| key);
    constrains(branch) && !allows_nothing(refs, branch) && keys.all(|key| ties(key) || !keywords::constrains(key))
}

pub(super) fn is_null(schema: &Json) -> bool {
    let mut bearing = schema.as_object().unwrap_or_default().iter().filter(|(key, _)| keywords::constrains(key));
    matches!((bearing.next(), bearing.next()), (Some((key, name)), None) if key == "type" && name.as_str() == Some("null"))
}
