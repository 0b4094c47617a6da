//! Asking for a `long` list in parts: a part's schema and its gate, its text, and the merge of the parts' replies.

mod fields;
mod rows;

use std::fmt;
use std::ops::RangeInclusive;

use jiff::civil::Date;

use crate::any::{AnyDocument, Options};
use crate::ground::Source;
use crate::ground::table::Surroundings;
use crate::json::{Json, escape_segment};
use crate::report::{Collector, Finding, MAX_FINDINGS, Report, Severity};
use crate::rules::Grounding;
use crate::schema::{self, Dialect, Schema, SchemaError};
use crate::shape::{Field, Shape, keyed};

const HEADER_MARK: &str = "[The table's header, from an earlier page]";
const PAGES_MARK: &str = "[The pages to read]";
const RUN_ON_MARK: &str = "[The next page begins]";

/// A document type with a `long` list.
#[derive(Clone, Copy, Debug)]
pub struct Long {
    document: &'static AnyDocument,
    list: &'static Field,
}

/// The reply for some pages, which has passed [`Long::check`].
pub struct Part<'a> {
    /// The numbers of its pages.
    pub pages: RangeInclusive<u32>,
    /// Its JSON.
    pub reply: &'a str,
}

/// The parts' replies as one.
pub struct Merged {
    /// JSON with the digits of the replies. It has yet to pass the gates.
    pub value: String,
    /// The places outside the list for which the parts gave different values.
    pub disagreements: Vec<Disagreement>,
}

/// A place for which the parts gave different values. The merged value has the most frequent, or else the first.
pub struct Disagreement {
    /// Its JSON Pointer.
    pub path: String,
    /// The values and their pages, for a clerk. This is document data.
    pub words: String,
}

impl Disagreement {
    /// The code of its finding.
    pub const CODE: &str = "parts_disagree";
    /// The message of its finding.
    pub const MESSAGE: &str = "expected the same value, or null, from each part of the document";
}

impl Long {
    /// `None` if the type has no `long` list.
    pub fn of(document: &'static AnyDocument) -> Option<Long> {
        let list = keyed(document.root.shape.fields()?).into_iter().find(|field| field.long)?;
        Some(Long { document, list })
    }

    /// The schema of a part: the type's own keys, of which those outside the list are nullable. Each `grounded` date is
    /// narrowed to `dates`, if there are any.
    pub fn schema(self, dialect: Dialect, dates: &[Date]) -> Result<Schema, SchemaError> {
        schema::of_part(self.document.root, dialect, dates)
    }

    /// The system message for a part.
    pub fn instructions(self) -> String {
        let (guide, list) = (schema::part_instructions(self.document.root), self.list.name);
        format!(
            "{guide}\n\nYou are given only some pages of the document. In `{list}`, give each row that begins on these \
             pages, in the printed order. Headers, subtotals and amounts carried forward are not rows. Lines after \
             {RUN_ON_MARK} serve only to finish the last row. For every other key, write null unless these pages state \
             its value for the whole document."
        )
    }

    /// Gates 1 and 2 on a part's reply.
    ///
    /// # Errors
    ///
    /// What the gates hold against a whole reply, but for a null or an empty list where a part may have nothing to say.
    pub fn check(self, reply: &str) -> Result<(), Report> {
        let options = Options { grounding: Grounding::Skipped, uncapped: true, ..Options::default() };
        let outcome = self.document.run(reply, &options);
        if outcome.value.is_some() {
            return Ok(());
        }
        let faults = outcome.report.findings();
        // What gate 1 has refused may be past the input limit, so it is not read.
        let json = faults.iter().all(|fault| fault.gate == 2).then(|| Json::parse(reply).ok()).flatten();
        let mut found = Collector::new(MAX_FINDINGS);
        for fault in faults.iter().filter(|fault| !json.as_ref().is_some_and(|json| self.excuses(fault, json))) {
            found.add(Severity::Error, || fault.clone());
        }
        Some(found.finish()).filter(|report| !report.is_accepted()).map_or(Ok(()), Err)
    }

    fn excuses(self, fault: &Finding, reply: &Json) -> bool {
        let list = format!("/{}", escape_segment(self.list.name));
        if fault.path.strip_prefix(&list).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')) {
            // The list's length is that of all parts together.
            return fault.path == list && fault.code == "length";
        }
        fields::is_key(self.document.root.shape, &fault.path)
            && match reply.pointer(&fault.path) {
                Some(Json::Null) => matches!(fault.code, "type" | "variant"),
                Some(Json::Array(items)) => items.is_empty() && fault.code == "length",
                _ => false,
            }
    }

    /// Prepares the texts of the parts, in time linear in the source.
    pub fn excerpts(self, source: &Source) -> Excerpts {
        let item = if let Shape::List(item) = self.list.shape.resolved() { item.resolved().fields() } else { None };
        let names = Vec::from_iter(keyed(item.unwrap_or_default()).into_iter().map(Field::label_or_name));
        Excerpts { source: source.clone(), surroundings: source.surroundings(&names) }
    }

    /// Merges the replies of `parts`, which are in the order of their pages.
    pub fn merge(self, source: &Source, parts: &[Part<'_>]) -> Merged {
        let mut replies = Vec::from_iter(parts.iter().map(|part| Json::parse(part.reply).unwrap_or(Json::Null)));
        let pointer = format!("/{}", escape_segment(self.list.name));
        let lists = parts.iter().zip(&mut replies).filter_map(|(part, reply)| match reply.pointer_mut(&pointer)? {
            Json::Array(items) => Some((part.pages.clone(), std::mem::take(items))),
            _ => None,
        });
        let rows = rows::join(source, lists.collect());
        let given = Vec::from_iter(parts.iter().map(|part| &part.pages).zip(&replies));
        let (mut value, disagreements) = fields::merge(self.document.root, &given);
        if let Some(Json::Array(items)) = value.pointer_mut(&pointer) {
            *items = rows;
        }
        Merged { value: value.to_string(), disagreements }
    }
}

/// Whether the type has a list that could be `long`, and none that is.
#[cfg(feature = "engine")]
pub(crate) fn could_be_declared(root: &crate::shape::Root) -> bool {
    let fields = keyed(root.shape.fields().unwrap_or_default());
    fields.iter().all(|field| !field.long)
        && fields.iter().any(|field| matches!(field.shape.resolved(), Shape::List(_)))
}

/// A document, ready to be cut into parts.
pub struct Excerpts {
    source: Source,
    surroundings: Vec<Surroundings>,
}

impl Excerpts {
    /// What the model is given of these pages: the table's header if they lack it, their text, and the first lines of the
    /// next page if a row may run on there.
    pub fn text(&self, pages: RangeInclusive<u32>) -> String {
        let all = self.source.pages();
        let start = all.partition_point(|page| page.number() < *pages.start());
        let own = start..all.partition_point(|page| page.number() <= *pages.end());
        let around = self.surroundings.get(own.clone()).unwrap_or_default();
        let texts = all.get(own).unwrap_or_default().iter().filter_map(|page| self.source.text().get(page.range()));
        let mut text = Vec::from_iter(texts).join("\n\n");
        if let Some(first) = around.first().filter(|first| !first.header.is_empty()) {
            text = format!("{HEADER_MARK}\n{}\n\n{PAGES_MARK}\n{text}", first.header);
        }
        if let Some(last) = around.last().filter(|last| !last.run_on.is_empty()) {
            text = format!("{}\n\n{RUN_ON_MARK}\n{}", text.trim_end(), last.run_on);
        }
        text
    }
}

impl fmt::Debug for Excerpts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Excerpts").field("source", &self.source).finish_non_exhaustive()
    }
}

/// Whether a part says nothing with this value.
fn is_silent(value: &Json) -> bool {
    match value {
        Json::Null => true,
        Json::String(text) => text.trim().is_empty(),
        Json::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// A value as it is compared: `9.5` is `9.50`, and neither spacing, letter case nor the order of keys counts.
fn plain(value: &Json) -> Json {
    match value {
        Json::Number(digits) => Json::Number(crate::number::Number::parse(digits).normalized().to_string()),
        Json::String(text) => Json::String(Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase()),
        Json::Array(items) => Json::Array(items.iter().map(plain).collect()),
        Json::Object(members) => {
            let mut members = Vec::from_iter(members.iter().map(|(key, member)| (key.clone(), plain(member))));
            members.sort_by(|one, other| one.0.cmp(&other.0));
            Json::Object(members)
        }
        other => other.clone(),
    }
}
