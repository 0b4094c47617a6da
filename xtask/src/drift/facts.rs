//! What a lock records because no schema shows it: gate 3, the key, the prompt, how older data is opened, and where
//! the reader is stricter than a schema.
//!
//! A fact stands at every path where it holds, so moving a type's first use changes none.

use std::collections::HashSet;

use extract_core::__private::lock::rule_text;
use extract_core::__private::{
    Body, Data, Field, Json, Named, Quoted, Renamed, Root, Rule, Shape, Tagging, Waive, escape_segment,
};
use extract_syntax::lock::digest;

/// Paths can be exponentially many. Past this many fields, a type is entered no second time.
const MAX_FIELDS: usize = 20_000;

pub(super) const FROM_STR: &str = "from_str";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fact {
    pub(super) kind: String,
    pub(super) path: String,
    /// Tells facts of one kind and path apart: a rule's name, and the variants around it.
    pub(super) name: String,
    pub(super) text: String,
}

impl Fact {
    /// The JSON list that stands for it in a lock.
    pub(super) fn to_line(&self) -> String {
        let parts = [&self.kind, &self.path, &self.name, &self.text];
        Json::Array(parts.map(|part| Json::from(part.as_str())).into()).to_string()
    }

    pub(super) fn from_line(line: &str) -> Option<Fact> {
        let json = Json::parse(line).ok()?;
        let parts = json.as_array()?.iter().map(|part| part.as_str().map(str::to_owned));
        let [kind, path, name, text] = parts.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some(Fact { kind, path, name, text })
    }
}

pub(super) fn of(root: &'static Root) -> Vec<Fact> {
    let mut collector = Collector::default();
    let top = Place::default();
    collector.add("max_bytes", &top, "", root.max_bytes);
    if !root.prompt.is_empty() {
        collector.add("prompt", &top, "", format_args!("{:016x}", digest(root.prompt.replace('\r', "").bytes())));
    }
    if !root.key.is_empty() {
        collector.add("key", &top, "", root.key_pointers().join(", "));
    }
    for step in root.migrations {
        collector.add("migrate", &top, &format!("from version {}", step.from), step.function);
    }
    collector.shape(root.shape, top);
    collector.facts
}

#[derive(Clone, Default)]
struct Place {
    path: String,
    variants: String,
}

impl Place {
    fn at(&self, key: &str) -> Place {
        Place { path: format!("{}/{}", self.path, escape_segment(key)), ..self.clone() }
    }
}

#[derive(Default)]
struct Collector {
    facts: Vec<Fact>,
    fields: usize,
    entered: HashSet<u64>,
}

impl Collector {
    fn add(&mut self, kind: &str, place: &Place, name: &str, text: impl ToString) {
        let name = format!("{name}{}", place.variants).trim().to_owned();
        self.facts.push(Fact { kind: kind.to_owned(), path: place.path.clone(), name, text: text.to_string() });
    }

    fn renames(&mut self, renames: &[Renamed], place: &Place, owner: &str) {
        for Renamed { name, before } in renames {
            self.add("renamed_from", place, &format!("before version {before}{owner}"), Quoted(name));
        }
    }

    fn shape(&mut self, shape: &'static Shape, place: Place) {
        match shape {
            Shape::Nullable(inner) => self.shape(inner, place),
            Shape::List(item) => self.shape(item, place.at("*")),
            Shape::Named(named) => self.named(named, place),
            Shape::Decimal => self.add("number", &place, "", "Decimal"),
            Shape::Float => self.add("number", &place, "", "f64"),
            Shape::Parsed => self.add("string", &place, "", FROM_STR),
            Shape::Text | Shape::Spelled(_) => self.add("string", &place, "", "built-in"),
            _ => {}
        }
    }

    fn named(&mut self, named: &'static Named, place: Place) {
        if !self.entered.insert(named.id) && self.fields > MAX_FIELDS {
            return;
        }
        named.rules.iter().for_each(|rule| self.add("rule", &place, rule.name, wording(rule)));
        match named.body {
            Body::Struct(fields) => self.data(Data::Struct(fields), &place),
            Body::Newtype(field) => self.field(field, place),
            Body::Enum(tagging, variants) => {
                for (number, variant) in (1..).zip(variants) {
                    self.renames(variant.renamed_from, &place, &format!(" of variant {}", variant.name));
                    let mut inner = match tagging {
                        Tagging::External => place.at(variant.name),
                        Tagging::Adjacent(_, content) => place.at(content),
                        Tagging::Internal(_) | Tagging::Untagged => place.clone(),
                    };
                    match tagging {
                        Tagging::External => {}
                        Tagging::Untagged => inner.variants += &format!(" in variant {number}"),
                        _ => inner.variants += &format!(" in variant {}", variant.name),
                    }
                    self.data(variant.data, &inner);
                }
            }
        }
    }

    fn data(&mut self, data: Data, place: &Place) {
        for field in data.fields() {
            let keyed = matches!(data, Data::Struct(_)) && !field.flatten;
            self.field(field, if keyed { place.at(field.name) } else { place.clone() });
        }
    }

    fn field(&mut self, field: &'static Field, place: Place) {
        self.fields += 1;
        let local = field.constraints.iter().filter(|constraint| constraint.local).count();
        for (kind, holds, text) in [
            ("needed", field.needed, String::new()),
            ("grounded", field.grounded, String::new()),
            ("any_sign", field.any_sign, String::new()),
            ("any_year", field.any_year, String::new()),
            ("long", field.long, String::new()),
            ("complete", field.complete, String::new()),
            ("since", field.since > 0, field.since.to_string()),
            ("local", local > 0, local.to_string()),
        ] {
            if holds {
                self.add(kind, &place, "", text);
            }
        }
        if let Some(identifier) = field.identifier {
            self.add("identifier", &place, "", identifier.name());
        }
        self.renames(field.renamed_from, &place, "");
        self.shape(field.shape, place);
    }
}

fn wording(rule: &Rule) -> String {
    let mut text = rule_text(rule.text);
    if !rule.at.is_empty() {
        text += &format!(", at = {}", rule.at.join("."));
    }
    text += if rule.if_known { ", if_known" } else { "" };
    if let Some(message) = rule.message {
        text += &format!(", message = {}", Json::from(message.replace('\r', "").as_str()));
    }
    text += match rule.waive {
        Waive::Reviewer => "",
        Waive::Approver => ", waive = approver",
        Waive::Never => ", waive = never",
    };
    // What an expression reads follows from its text.
    if rule.function().is_some() && !rule.reads.is_empty() {
        text += &format!(", reads({})", rule.reads.join(", "));
    }
    if !rule.explain.is_empty() {
        text += &format!(", explain = {}", Quoted(&explanation(rule.explain)));
    }
    format!("{}({text})", if rule.advisory { "warn" } else { "rule" })
}

/// The text of `explain`, from its words and its expressions by turns.
fn explanation(pieces: &[&str]) -> String {
    let piece = |(index, piece): (usize, &&str)| match index % 2 {
        0 => piece.replace('\r', "").replace('{', "{{").replace('}', "}}"),
        _ => format!("{{{}}}", rule_text(piece)),
    };
    pieces.iter().enumerate().map(piece).collect()
}
