//! Arrays: a `Vec`, or a struct for a tuple whose positions differ.

use anyhow::Result;
use extract_core::__private::Json;

use super::cases::{self, Case};
use super::chain::Chain;
use super::convert::{Converter, Place};
use super::model::{Body, Field, Hint, Type, Value};
use super::numbers;
use crate::rust_source::words;

impl<'a> Converter<'a> {
    pub(super) fn list(&mut self, case: &Case<'a>, place: &Place<'a>) -> Result<Value> {
        let refs = self.ledger.refs;
        let at = case.parts.last().copied().unwrap_or(place.schema);
        let listed = ["prefixItems", "items"].map(|keyword| self.ledger.take_all(&case.parts, keyword)).concat();
        let (tuples, mut schemas): (Vec<&Json>, Vec<&Json>) = listed.iter().partition(|json| json.as_array().is_some());
        if !tuples.is_empty() {
            schemas.extend(self.ledger.take_all(&case.parts, "additionalItems"));
        }
        if schemas.is_empty() {
            schemas = self.ledger.take_all(&case.parts, "unevaluatedItems");
        }
        let (mut lost, mut most) = (Vec::new(), None);
        lost.extend(tuples.iter().skip(1).map(|tuple| self.ledger.lose(tuple, "only the first tuple is followed")));
        if let Some(positions @ [first, ..]) = tuples.first().and_then(|tuple| tuple.as_array()) {
            let count = positions.len() as u64;
            let limits = case.parts.iter().filter_map(|part| numbers::count(refs.member(part, "maxItems")?));
            let ends = limits.min().is_some_and(|most| most <= count)
                || schemas.iter().any(|rest| cases::allows_nothing(refs, rest));
            let goes_on = !ends && !schemas.is_empty() && schemas.iter().all(|rest| *rest == first);
            if !ends && !goes_on {
                self.ledger.change(at, "the open tuple is closed: it has no items after those that are listed");
                schemas.retain(|rest| cases::constrains(rest));
                lost.extend(schemas.iter().map(|rest| self.ledger.lose(rest, "the items after the tuple's own")));
            }
            if positions.iter().any(|position| position != first) {
                return self.tuple(case, positions, place, lost);
            }
            (schemas, most) = (vec![first], Some(count).filter(|_| !goes_on));
        }
        if schemas.is_empty() {
            self.ledger.change(at, "the list holds any value, which strict mode cannot say: its items become strings");
        }
        let words = words::singular(&place.hint.words).unwrap_or_else(|| format!("{} item", place.hint.words));
        let item_place = Place { schema: at, hint: Hint { words, owner: place.hint.owner } };
        let fresh = self.items.len();
        let mut item = self.value(&schemas, &item_place.hint)?.unwrap_or_else(|| {
            most = Some(0);
            Value::builtin("String")
        });

        // Only a type can carry the description of a list's items.
        let mut doc = Vec::new();
        let is_own = schemas.iter().all(|schema| Chain::from(refs, schema).definition.is_none());
        match item.ty {
            _ if item.doc.is_empty() => {}
            Type::Named(id) => match self.items.get_mut(id).filter(|_| id >= fresh && is_own) {
                Some(own) => drop(own.doc.splice(..0, std::mem::take(&mut item.doc))),
                None => doc = std::mem::take(&mut item.doc),
            },
            _ => item = self.wrap(item, &item_place),
        }
        lost.append(&mut item.lost);
        let mut checks = Vec::from_iter(self.len(case, ["minItems", "maxItems"], (0, most), &mut lost));
        if self.ledger.take_all(&case.parts, "uniqueItems").contains(&&Json::Bool(true)) {
            checks.push("unique".to_owned());
        }
        Ok(Value { checks, doc, lost, ..Value::of(Type::List(Box::new(item))) })
    }

    fn tuple(
        &mut self,
        case: &Case<'a>,
        positions: &'a [Json],
        place: &Place<'a>,
        mut lost: Vec<String>,
    ) -> Result<Value> {
        let at = case.parts.last().copied().unwrap_or(place.schema);
        self.ledger.change(at, "the tuple becomes an object, with the keys \"item_0\", \"item_1\" and so on");
        let id = self.reserve(place);
        let [least, most] = ["minItems", "maxItems"].map(|keyword| self.ledger.take_all(&case.parts, keyword));
        let least = least.into_iter().filter_map(numbers::count).max().unwrap_or(0);
        let most = most.into_iter().filter_map(numbers::count).min().unwrap_or(u64::MAX);
        let mut fields = Vec::new();
        for (index, position) in (0..most).zip(positions) {
            let hint = Hint { words: format!("{} item {index}", place.hint.words), owner: Some(id) };
            let Some(mut value) = self.value(&[position], &hint)? else { break };
            if index >= least && !self.is_null(&value) {
                self.ledger.change(position, "the optional item becomes required and nullable");
                value.nullable = true;
            }
            fields.push(Field { key: format!("item_{index}"), value });
        }
        for unique in self.ledger.take_all(&case.parts, "uniqueItems") {
            lost.extend((*unique == Json::Bool(true)).then(|| self.ledger.lose(unique, "the tuple is now an object")));
        }
        self.define(id, Body::Struct(fields), Vec::new(), lost);
        Ok(Value::of(Type::Named(id)))
    }

    /// The tightest counts that the two keywords and `known` give.
    fn counts(
        &mut self,
        case: &Case<'a>,
        keywords: [&str; 2],
        known: (u64, Option<u64>),
        lost: &mut Vec<String>,
    ) -> (u64, Option<u64>) {
        let written = keywords.map(|keyword| self.ledger.take_all(&case.parts, keyword));
        for wrong in written.iter().flatten().filter(|count| numbers::count(count).is_none()) {
            lost.push(self.ledger.lose(wrong, "expected a whole number, from 0 to 2^64 - 1"));
        }
        let [least, most] = written.each_ref().map(|counts| counts.iter().copied().filter_map(numbers::count));
        let (least, most) = (least.fold(known.0, u64::max), most.chain(known.1).min());
        if most.is_some_and(|most| most < least) {
            lost.extend(written.iter().flatten().map(|count| self.ledger.lose(count, "no length fits both limits")));
            return known;
        }
        (least, most)
    }

    /// The attribute for [`Converter::counts`].
    pub(super) fn len(
        &mut self,
        case: &Case<'a>,
        keywords: [&str; 2],
        known: (u64, Option<u64>),
        lost: &mut Vec<String>,
    ) -> Option<String> {
        Some(match self.counts(case, keywords, known, lost) {
            (0, None) => return None,
            (least, None) => format!("len = {least}.."),
            (least, Some(most)) if least == most => format!("len = {most}"),
            (0, Some(most)) => format!("len = ..={most}"),
            (least, Some(most)) => format!("len = {least}..={most}"),
        })
    }
}
