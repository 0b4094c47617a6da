//! Makes documents from a schema alone: valid ones, and ones with a slip or two.

use std::collections::HashMap;
use std::fmt::Write;

use extract_core::__private::Json;
use fastrand::Rng;

use crate::{candidates, oracle};

/// Past this depth the smallest choice is taken, so that recursive types end.
const DEEP: usize = 7;

enum Plan {
    Scalar { right: Vec<Json>, wrong: Vec<Json> },
    List { item: Box<Plan>, min: usize, max: usize },
    Object(Vec<(String, Plan)>),
    AnyOf(Vec<Plan>),
    Reference(String),
}

/// A schema's plans, by the `$ref` that names each.
pub struct Generator(HashMap<String, Plan>);

impl Generator {
    pub fn new(schema: &Json, rng: &mut Rng) -> Generator {
        let definitions = schema.get("$defs").and_then(Json::as_object).unwrap_or_default();
        let named = definitions.iter().map(|(name, schema)| (format!("#/$defs/{name}"), schema));
        Generator(named.chain([("#".into(), schema)]).map(|(name, schema)| (name, plan(schema, rng))).collect())
    }

    /// A document that is meant to be valid, but for a slip at about `slips` of its values.
    pub fn document(&self, slips: f64, rng: &mut Rng) -> Json {
        let size = count(&self.value(&self.0["#"], 0, 0.0, rng));
        self.value(&self.0["#"], 0, slips / size as f64, rng)
    }

    fn value(&self, plan: &Plan, depth: usize, risk: f64, rng: &mut Rng) -> Json {
        let slip = rng.f64() < risk;
        let value = match plan {
            Plan::Reference(name) => return self.value(&self.0[name], depth, risk, rng),
            Plan::AnyOf(plans) => {
                let ends = plans.iter().min_by_key(|plan| weight(plan)).filter(|_| depth > DEEP);
                return self.value(ends.or(rng.choice(plans)).unwrap(), depth, risk, rng);
            }
            Plan::Scalar { wrong, .. } if slip && !wrong.is_empty() && rng.bool() => {
                return rng.choice(wrong).unwrap().clone();
            }
            Plan::Scalar { right, .. } => rng.choice(right).unwrap().clone(),
            Plan::List { item, min, max } => {
                let length = if depth > DEEP { *min } else { rng.usize(*min..=*max) };
                Json::Array((0..length).map(|_| self.value(item, depth + 1, risk, rng)).collect())
            }
            Plan::Object(members) => Json::Object(
                members.iter().map(|(key, plan)| (key.clone(), self.value(plan, depth + 1, risk, rng))).collect(),
            ),
        };
        if slip { spoiled(value, rng) } else { value }
    }
}

fn plan(schema: &Json, rng: &mut Rng) -> Plan {
    if let Some(name) = schema.get("$ref").and_then(Json::as_str) {
        return Plan::Reference(name.into());
    }
    if let Some(branches) = schema.get("anyOf").and_then(Json::as_array) {
        return Plan::AnyOf(branches.iter().map(|branch| plan(branch, rng)).collect());
    }
    let types = schema.get("type").unwrap_or_else(|| panic!("no type in {schema}"));
    let types = types.as_array().unwrap_or(std::slice::from_ref(types));
    let size = |keyword| schema.get(keyword).map(|size| size.to_string().parse::<usize>().unwrap());
    let plans = types.iter().map(|name| match name.as_str().unwrap() {
        "object" => {
            let members = schema.get("properties").and_then(Json::as_object).unwrap();
            Plan::Object(members.iter().map(|(key, schema)| (key.clone(), plan(schema, rng))).collect())
        }
        "array" => {
            let min = size("minItems").unwrap_or(0);
            let max = size("maxItems").unwrap_or(usize::MAX).min(min + 3);
            Plan::List { item: Box::new(plan(schema.get("items").unwrap(), rng)), min, max }
        }
        scalar => {
            let validator = oracle::validator(&schema.to_string());
            let (right, wrong): (Vec<_>, _) = candidates::scalars(schema, scalar, rng)
                .into_iter()
                .partition(|value| oracle::takes(&validator, &value.to_string()));
            assert!(!right.is_empty(), "no {scalar} was found for {schema}");
            Plan::Scalar { right, wrong }
        }
    });
    Plan::AnyOf(plans.collect())
}

fn weight(plan: &Plan) -> usize {
    match plan {
        Plan::Scalar { .. } | Plan::List { min: 0, .. } => 1,
        Plan::List { item, .. } => weight(item),
        Plan::Object(members) => members.iter().map(|(_, plan)| weight(plan)).sum(),
        Plan::AnyOf(plans) => plans.iter().map(weight).min().unwrap(),
        Plan::Reference(_) => 100,
    }
}

fn count(value: &Json) -> usize {
    1 + match value {
        Json::Array(items) => items.iter().map(count).sum(),
        Json::Object(members) => members.iter().map(|(_, value)| count(value)).sum(),
        _ => 0,
    }
}

fn spoiled(value: Json, rng: &mut Rng) -> Json {
    match (value, rng.u8(..10)) {
        (Json::String(text), ..7) => Json::String(candidates::mutated(&text, rng)),
        (Json::String(name), 7) => Json::object([(name, Json::Null)]),
        (Json::Array(mut items), ..8) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            if rng.bool() {
                items.push(items[at].clone())
            } else {
                items.truncate(at)
            }
            Json::Array(items)
        }
        (Json::Object(mut members), kind @ ..8) if !members.is_empty() => {
            let at = rng.usize(..members.len());
            match kind {
                0 | 1 => _ = members.remove(at),
                2 => members[at].0 = candidates::mutated(&members[at].0, rng),
                3 => members.push(members[at].clone()),
                4 => return Json::Array(members.into_iter().map(|(_, value)| value).collect()),
                5 => return members.swap_remove(at).0.as_str().into(),
                // Keys that a sibling variant or a skipped field has.
                _ => members
                    .push((rng.choice(["c", "amount", "term", "kind", "cache", "Post"]).unwrap().into(), Json::Null)),
            }
            Json::Object(members)
        }
        (value, 8) => Json::Array(vec![value]),
        (value @ (Json::Number(_) | Json::Bool(_) | Json::Null), ..3) => Json::String(value.to_string()),
        _ => Json::parse(rng.choice(["null", "true", "0", "1.5", "\"\"", "[]", "{}"]).unwrap()).unwrap(),
    }
}

/// Writes `value` in one of the many ways that mean the same: any order of keys, spaces, escapes and exponents.
pub fn spell(value: &Json, rng: &mut Rng, out: &mut String) {
    let space = |rng: &mut Rng| if rng.u8(..8) == 0 { rng.choice([" ", "\r\n", "\t "]).unwrap() } else { "" };
    out.push_str(space(rng));
    match value {
        Json::String(text) if rng.u8(..6) == 0 => {
            out.push('"');
            text.encode_utf16().for_each(|unit| write!(out, "\\u{unit:04X}").unwrap());
            out.push('"');
        }
        Json::Number(digits) if !digits.contains('e') && rng.u8(..3) == 0 => {
            let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
            let (sign, whole) = whole.split_at(usize::from(whole.starts_with('-')));
            match rng.u8(..5) {
                0 => write!(out, "{digits}e0"),
                1 => write!(out, "{sign}0.{whole}{decimals}E+{}", whole.len()),
                2 if whole != "0" => write!(out, "{sign}{whole}{decimals}0e-{}", decimals.len() + 1),
                3 if digits == "0" => write!(out, "-0"),
                _ => write!(out, "{sign}{whole}.{decimals}{}", "0".repeat(rng.choice([1, 2, 45]).unwrap())),
            }
            .unwrap();
        }
        Json::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                spell(item, rng, out);
            }
            out.push(']');
        }
        Json::Object(members) => {
            let mut members = Vec::from_iter(members);
            if rng.bool() {
                rng.shuffle(&mut members);
            }
            out.push('{');
            for (index, (key, value)) in members.into_iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                spell(&key.as_str().into(), rng, out);
                out.push(':');
                spell(value, rng, out);
            }
            out.push('}');
        }
        _ => write!(out, "{value}").unwrap(),
    }
    out.push_str(space(rng));
}
