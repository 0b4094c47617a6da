//! Strings: a date or a time, a plain enum, or a `String` with its constraints.

use std::collections::HashSet;

use extract_core::__private::{Bound, Format, Json, LOCAL_DATE_TIME, LOCAL_TIME, YEAR_MONTH};
use extract_syntax::pattern::{self, Refusal};

use super::cases::Case;
use super::convert::{Converter, Place};
use super::model::{Data, Value, Variant};
use super::numbers;
use crate::rust_source::literals;
use crate::schema_file::keywords::{FORMATS, Kind, format_named};
use crate::text::excerpt;

/// How zod's pattern for a calendar date begins. It writes that beside `format`.
const ZOD_DATE: &str = r"^(?:(?:\d\d[2468][048]|\d\d[13579][26]|";

/// A pattern's attribute, or why the derive would refuse it.
pub(super) fn pattern_check(pattern: &str) -> Result<String, String> {
    let taken = match pattern::parse(pattern) {
        Ok(_) => pattern.to_owned(),
        Err(Refusal::Respell(mended)) => mended,
        Err(Refusal::Unusable(reason)) => return Err(excerpt(&reason)),
    };
    Ok(format!("pattern = {}", literals::raw_string(&taken)))
}

impl<'a> Converter<'a> {
    pub(super) fn is_plain_enum(&self, case: &Case<'a>) -> bool {
        self.is_literal(case) && case.values.as_ref().is_some_and(|values| values.len() > 1)
    }

    /// Whether the case is some given strings, and no keyword could rule one of them out.
    pub(super) fn is_literal(&self, case: &Case<'a>) -> bool {
        let has = |keyword| case.parts.iter().any(|part| self.ledger.refs.member(part, keyword).is_some());
        case.kind == Some(Kind::String)
            && case.values.is_some()
            && !["pattern", "format", "minLength", "maxLength"].into_iter().any(has)
    }

    pub(super) fn unit_variants(&mut self, case: &Case<'a>, lost: &mut Vec<String>) -> Vec<Variant> {
        self.lose_inexpressible(case, lost);
        let refs = self.ledger.refs;
        let described = case.parts.iter().find(|part| refs.holds_object(part, "enumDescriptions"));
        let descriptions = described.and_then(|part| self.ledger.take(part, "enumDescriptions"));
        let names: Vec<&str> = case.values.iter().flatten().filter_map(|value| value.as_str()).collect();
        let known: HashSet<&str> = names.iter().copied().collect();
        for (name, description) in descriptions.and_then(Json::as_object).unwrap_or_default() {
            if !known.contains(name.as_str()) || description.as_str().is_none() {
                self.ledger.change(description, "left out: this describes none of the values");
            }
        }
        let doc = |name| refs.member(descriptions?, name)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        names.into_iter().map(|name| Variant::new(name, Vec::from_iter(doc(name)), Data::Unit)).collect()
    }

    pub(super) fn string(&mut self, case: &Case<'a>, place: &Place<'a>) -> Value {
        if let Some(decimal) = self.decimal_string(case, place) {
            return decimal;
        }
        let mut value = Value::builtin("String");
        let format = self.format(case, &mut value.lost);
        let mut seen = HashSet::new();
        let mut patterns = self.ledger.take_all(&case.parts, "pattern");
        patterns.retain(|pattern| seen.insert(*pattern));
        let len = self.len(case, ["minLength", "maxLength"], (0, None), &mut value.lost);
        if len.is_none()
            && case.values.is_none()
            && let Some(spelled) = self.spelled(case, format, &patterns, &mut value.lost)
        {
            return spelled;
        }
        value.checks.extend(len);
        value.checks.extend(format.map(|format| format!("format = \"{format}\"")));
        value.one_of = case.values.iter().flatten().copied().cloned().collect();
        for (bound, _) in self.date_bounds(case).into_iter().flatten() {
            value.lost.push(self.ledger.lose(bound, "only a `Date` takes a range"));
        }
        let mut checks = Vec::new();
        for pattern in patterns {
            match pattern.as_str().ok_or_else(|| "expected a string".to_owned()).and_then(pattern_check) {
                Ok(check) => checks.push(check),
                Err(why) => value.lost.push(self.ledger.lose(pattern, &why)),
            }
        }
        self.stack(value, checks, place)
    }

    /// The one format that is asserted. Azure has `date` among its types.
    fn format(&mut self, case: &Case<'a>, lost: &mut Vec<String>) -> Option<&'a str> {
        let mut chosen = self.has_type(case, "date").then_some("date");
        for format in self.ledger.take_all(&case.parts, "format") {
            match format.as_str().filter(|name| format_named(name).is_some()) {
                Some(name) if *chosen.get_or_insert(name) == name => {}
                Some(_) => lost.push(self.ledger.lose(format, "the string has another format already")),
                None => lost.push(
                    self.ledger.lose(format, &format!("the formats are {}", FORMATS.map(Format::name).join(", "))),
                ),
            }
        }
        chosen
    }

    fn has_type(&self, case: &Case<'a>, name: &str) -> bool {
        let declared = case.parts.iter().filter_map(|part| self.ledger.refs.member(part, "type"));
        let mut names = declared.flat_map(|names| names.as_array().unwrap_or(std::slice::from_ref(names)));
        names.any(|declared| declared.as_str() == Some(name))
    }

    /// The type for a date or a time, if that says all that the keywords do.
    fn spelled(
        &mut self,
        case: &Case<'a>,
        format: Option<&str>,
        patterns: &[&'a Json],
        lost: &mut Vec<String>,
    ) -> Option<Value> {
        let texts: Vec<&str> = patterns.iter().map(|pattern| pattern.as_str()).collect::<Option<_>>()?;
        let is_implied = |text: &&str| {
            text.starts_with(ZOD_DATE) || [r"^\d{4}-\d{2}-\d{2}$", "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"].contains(text)
        };
        let name = match (format, texts.as_slice()) {
            (Some("date"), texts) if texts.iter().all(is_implied) => "Date",
            (Some("date-time"), []) => "Timestamp",
            (Some("date-time"), [text]) if text.starts_with(ZOD_DATE) => "Timestamp",
            (None, []) if self.has_type(case, "time") => "Time",
            (None, [text]) if *text == LOCAL_DATE_TIME.source => "DateTime",
            (None, [text]) if *text == LOCAL_TIME.source => "Time",
            (None, [text]) if *text == YEAR_MONTH.source => "YearMonth",
            _ => return None,
        };
        for pattern in patterns {
            match name {
                "Date" => self.ledger.change(pattern, "left out: a `Date` is spelled so already"),
                "Timestamp" => lost.push(self.ledger.lose(pattern, "a `Timestamp` takes any offset and precision")),
                _ => {}
            }
        }
        let [mut low, mut high] = self.date_bounds(case).map(|bounds| {
            let dated = bounds.into_iter().filter_map(|(keyword, exclusive)| {
                let date = keyword.as_str().filter(|text| name == "Date" && Format::Date.matches(text));
                lost.extend(date.is_none().then(|| self.ledger.lose(keyword, "only a `Date` takes a range, of dates")));
                Some((date?, exclusive, keyword))
            });
            dated.collect::<Vec<_>>()
        });
        low.sort_by_key(|&(date, exclusive, _)| (date, exclusive));
        high.sort_by_key(|&(date, exclusive, _)| (std::cmp::Reverse(date), exclusive));
        let mut ends = [low.pop(), high.pop()];
        if let [Some(low), Some(high)] = ends
            && (low.0 > high.0 || (low.0 == high.0 && (low.1 || high.1)))
        {
            lost.extend([low.2, high.2].map(|keyword| self.ledger.lose(keyword, "no date is within both bounds")));
            ends = [None, None];
        }
        let [low, high] =
            ends.map(|end| end.map(|(date, exclusive, _)| Bound { value: literals::string(date), exclusive }));
        Some(Value { checks: numbers::range(low, high), lost: std::mem::take(lost), ..Value::builtin(name) })
    }

    /// The lower and the upper bounds, each with whether it is exclusive.
    fn date_bounds(&mut self, case: &Case<'a>) -> [Vec<(&'a Json, bool)>; 2] {
        ["Minimum", "Maximum"].map(|end| {
            let keywords = [(format!("format{end}"), false), (format!("formatExclusive{end}"), true)];
            let taken = keywords.map(|(keyword, exclusive)| (self.ledger.take_all(&case.parts, &keyword), exclusive));
            taken.into_iter().flat_map(|(all, exclusive)| all.into_iter().map(move |one| (one, exclusive))).collect()
        })
    }
}

/// An export lists what an enum's values mean in its description, as `- value: meaning`. This moves them back.
pub(super) fn lift_meanings(variants: &mut [Variant], doc: &mut Vec<String>) {
    let Some(last) = doc.last_mut() else { return };
    let (kept, list) = last.rsplit_once("\n\n").unwrap_or(("", last));
    let Some(list) = list.strip_prefix("- ") else { return };
    let mut words = variants.iter().enumerate().filter(|(_, variant)| variant.doc.is_empty());
    let meaning = |entry: &str| {
        words.find_map(|(at, variant)| {
            let text = entry.strip_prefix(&variant.name)?.strip_prefix(": ")?;
            matches!(variant.data, Data::Unit).then(|| (at, text.split("\n  ").map(str::to_owned).collect()))
        })
    };
    let Some(meanings) = list.split("\n- ").map(meaning).collect::<Option<Vec<(usize, Vec<String>)>>>() else { return };
    for (at, meaning) in meanings {
        variants.get_mut(at).into_iter().for_each(|variant| variant.doc.clone_from(&meaning));
    }
    *last = kept.to_owned();
    doc.retain(|paragraph| !paragraph.is_empty());
}
