//! The keywords that look at one value and at no other schema.

use std::cmp::Ordering;
use std::collections::HashSet;

use extract_core::__private::{Format, Json, Number};

use super::regex::Regex;
use super::value::{Kinds, brief, canonical};
use crate::schema_file::keywords::format_named;

pub(super) struct Check<'a> {
    /// The values that it applies to. Others pass.
    pub(super) kinds: Kinds,
    pub(super) test: Test<'a>,
    /// What it is about, in words. Two checks with one subject are two versions of one demand.
    pub(super) subject: &'static str,
    written: &'a Json,
}

pub(super) enum Test<'a> {
    /// Of a number's value, or of the size of a string, a list or an object.
    Limit(End, Number),
    Day(End, &'a str),
    MultipleOf(Number),
    Pattern(Regex<'a>),
    Format(&'a str),
    Unique,
    /// The values, and their canonical spellings.
    Among(&'a [Json], HashSet<String>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct End {
    pub(super) upper: bool,
    pub(super) exclusive: bool,
}

impl End {
    /// Whether a value that compares so with the limit is within it.
    fn admits(self, order: Ordering) -> bool {
        if order.is_eq() { !self.exclusive } else { order.is_lt() == self.upper }
    }

    /// Whether this end lets nothing through that `other` stops, if its limit compares so with the other's.
    fn is_within(self, other: End, order: Ordering) -> bool {
        self.upper == other.upper && (other.admits(order) || (order.is_eq() && self.exclusive))
    }
}

impl<'a> Check<'a> {
    /// The check that `keyword` makes in `schema`, if any. The error says what its value must be.
    pub(super) fn read(schema: &Json, keyword: &str, written: &'a Json) -> Result<Option<Check<'a>>, &'static str> {
        let number = || if let Json::Number(digits) = written { Ok(Number::parse(digits)) } else { Err("a number") };
        let text = || written.as_str().ok_or("a string");
        // Draft 4 makes an end exclusive with a flag beside it.
        let flagged = |name, flag| keyword == name && schema.get(flag) == Some(&Json::Bool(true));
        let end = End {
            upper: keyword.starts_with("max") || keyword.ends_with("Maximum"),
            exclusive: keyword.contains("xclusive")
                || flagged("minimum", "exclusiveMinimum")
                || flagged("maximum", "exclusiveMaximum"),
        };
        let limit = || number().map(|limit| Test::Limit(end, limit));
        let among = |values: &'a [Json]| Test::Among(values, values.iter().map(canonical).collect());
        let (kinds, subject, test) = match (keyword, written) {
            ("exclusiveMinimum" | "exclusiveMaximum", Json::Bool(_)) | ("uniqueItems", Json::Bool(false)) => {
                return Ok(None);
            }
            ("minimum" | "exclusiveMinimum", _) => (Kinds::NUMBER, "the minimum", limit()?),
            ("maximum" | "exclusiveMaximum", _) => (Kinds::NUMBER, "the maximum", limit()?),
            ("minLength", _) => (Kinds::STRING, "the minimum length", limit()?),
            ("maxLength", _) => (Kinds::STRING, "the maximum length", limit()?),
            ("minItems", _) => (Kinds::ARRAY, "the minimum number of items", limit()?),
            ("maxItems", _) => (Kinds::ARRAY, "the maximum number of items", limit()?),
            ("minProperties", _) => (Kinds::OBJECT, "the minimum number of keys", limit()?),
            ("maxProperties", _) => (Kinds::OBJECT, "the maximum number of keys", limit()?),
            ("formatMinimum" | "formatExclusiveMinimum", _) => {
                (Kinds::STRING, "the first date", Test::Day(end, text()?))
            }
            ("formatMaximum" | "formatExclusiveMaximum", _) => {
                (Kinds::STRING, "the last date", Test::Day(end, text()?))
            }
            ("multipleOf", _) if number()? <= Number::ZERO => return Err("a number above 0"),
            ("multipleOf", _) => (Kinds::NUMBER, "the step", Test::MultipleOf(number()?)),
            ("pattern", _) => (Kinds::STRING, "the pattern", Test::Pattern(Regex::new(text()?))),
            ("format", _) => (Kinds::STRING | Kinds::NUMBER, "the format", Test::Format(text()?)),
            ("uniqueItems", Json::Bool(true)) => (Kinds::ARRAY, "the demand for distinct items", Test::Unique),
            ("uniqueItems", _) => return Err("true or false"),
            ("enum", _) => (Kinds::ALL, "the list of allowed values", among(written.as_array().ok_or("a list")?)),
            ("const", _) => (Kinds::ALL, "the list of allowed values", among(std::slice::from_ref(written))),
            _ => return Ok(None),
        };
        // `int32` and its like speak of numbers, and the standard formats of strings alone.
        let kinds =
            if matches!(test, Test::Format(name) if format_named(name).is_some()) { Kinds::STRING } else { kinds };
        Ok(Some(Check { kinds, test, subject, written }))
    }

    /// Its value, for a message.
    pub(super) fn words(&self) -> String {
        match self.test {
            Test::Limit(end, _) | Test::Day(end, _) if end.exclusive => format!("{} (exclusive)", brief(self.written)),
            Test::Unique => String::new(),
            _ => brief(self.written),
        }
    }

    /// Whether the value passes; `None` if that cannot be told.
    pub(super) fn holds(&self, value: &Json) -> Option<bool> {
        if !self.kinds.meets(Kinds::of(value)) {
            return Some(true);
        }
        match (&self.test, value) {
            (Test::Limit(end, limit), _) => {
                let measure = measure(value);
                (!(measure.inexact && limit.inexact)).then(|| end.admits(measure.cmp(limit)))
            }
            (Test::Day(end, limit), Json::String(text)) => (Format::Date.matches(text) && Format::Date.matches(limit))
                .then(|| end.admits(text.as_str().cmp(limit))),
            (Test::MultipleOf(step), _) => {
                (!step.inexact && !measure(value).inexact).then(|| measure(value).is_multiple_of(*step))
            }
            (Test::Pattern(regex), Json::String(text)) => regex.matches(text),
            (Test::Format(name), Json::String(text)) => {
                Some(format_named(name).is_none_or(|format| format.matches(text)))
            }
            (Test::Unique, Json::Array(items)) => {
                Some(items.iter().map(canonical).collect::<HashSet<_>>().len() == items.len())
            }
            (Test::Among(_, spellings), _) => Some(spellings.contains(&canonical(value))),
            _ => Some(true),
        }
    }

    /// Whether all that passes this check is known to pass `other`. `whole` says that only integers are measured.
    pub(super) fn implies(&self, other: &Check<'_>, whole: bool) -> bool {
        if self.subject != other.subject {
            return false;
        }
        match (&self.test, &other.test) {
            (Test::Limit(end, limit), Test::Limit(other_end, other_limit)) if !limit.inexact => {
                let (end, limit) = if whole { last_whole(*end, *limit) } else { (*end, *limit) };
                end.is_within(*other_end, limit.cmp(other_limit))
            }
            (Test::Day(end, day), Test::Day(other_end, other_day))
                if Format::Date.matches(day) && Format::Date.matches(other_day) =>
            {
                end.is_within(*other_end, day.cmp(other_day))
            }
            (Test::MultipleOf(step), Test::MultipleOf(other)) if !other.inexact => step.is_multiple_of(*other),
            (Test::Pattern(ours), Test::Pattern(theirs)) => ours.same(theirs),
            _ => self.words() == other.words() && self.written == other.written,
        }
    }

    /// Whether nothing passes both this check and `other`, as they are opposite ends that have crossed.
    pub(super) fn crosses(&self, other: &Check<'_>) -> bool {
        match (&self.test, &other.test) {
            (Test::Limit(end, limit), Test::Limit(other_end, other_limit)) if self.kinds == other.kinds => {
                let order = limit.cmp(other_limit);
                end.upper != other_end.upper
                    && !limit.inexact
                    && !(other_end.admits(order) && end.admits(order.reverse()))
            }
            _ => false,
        }
    }
}

fn measure(value: &Json) -> Number {
    let size = match value {
        Json::Number(digits) => return Number::parse(digits),
        Json::String(text) => text.chars().count(),
        Json::Array(items) => items.len(),
        Json::Object(members) => members.len(),
        Json::Null | Json::Bool(_) => 0,
    };
    Number::new(false, size as u128, 0)
}

/// The same end for integers, as the last one that it admits.
fn last_whole(end: End, limit: Number) -> (End, Number) {
    let inclusive = End { exclusive: false, ..end };
    let admitted = super::scalars::multiples_around(limit, Number::integer(1), 1).filter(|n| end.admits(n.cmp(&limit)));
    let last = if end.upper { admitted.max() } else { admitted.min() };
    last.map_or((end, limit), |last| (inclusive, last))
}
