//! Writes the types as source, laid out as rustfmt lays it out by default.

use std::collections::BTreeSet;

use extract_syntax::case::Case;

use super::model::{Body, Data, Field, Item, Tagging, Type, Value, Variant};
use super::rename_all::Spelling;
use super::type_names;
use crate::rust_source::{literals, names};

const WIDTH: usize = 100;

/// rustfmt gives each argument of an attribute a line once they are together longer than this.
const ARGUMENTS_WIDTH: usize = 70;

/// rustfmt keeps a variant on one line if its fields are no longer than this.
const SHORT_VARIANT_WIDTH: usize = 35;

/// Types that the prelude does not have.
const BEYOND_PRELUDE: [&str; 4] = ["DateTime", "Time", "Timestamp", "YearMonth"];

/// The module. The first item is the root, and `breach` is what it is past of OpenAI's limits.
pub(super) fn module(items: &[Item], names: &[String], document: &str, breach: Option<&str>) -> String {
    let mut printer = Printer { names, source: String::new(), indent: 0, imports: BTreeSet::new() };
    for (position, (item, name)) in items.iter().zip(names).enumerate() {
        printer.source.push('\n');
        printer.item(item, name, (position == 0).then_some((document, breach)));
    }
    let imports = match Vec::from_iter(printer.imports).as_slice() {
        [] => "use extract_core::prelude::*;\n".to_owned(),
        [only] => format!("use extract_core::{only};\nuse extract_core::prelude::*;\n"),
        all => format!("use extract_core::prelude::*;\nuse extract_core::{{{}}};\n", all.join(", ")),
    };
    imports + &printer.source
}

struct Printer<'m> {
    names: &'m [String],
    source: String,
    indent: usize,
    imports: BTreeSet<&'static str>,
}

impl Printer<'_> {
    fn item(&mut self, item: &Item, name: &str, root: Option<(&str, Option<&str>)>) {
        let (mut doc, mut lost) = (item.doc.clone(), item.lost.clone());
        if let Body::Newtype(value) = &item.body {
            doc.extend(value.doc.iter().cloned());
            lost.extend(marks(value, false));
        }
        if let Some((_, Some(breach))) = root {
            self.line(&format!("// `providers()` is empty, because {breach}."));
        }
        self.preface(&doc, &lost);
        let is_plain = matches!(&item.body, Body::Enum(_, all) if all.iter().all(|one| matches!(one.data, Data::Unit)));
        let derives = if is_plain { "Copy, PartialEq, Eq" } else { "PartialEq" };
        self.line(&format!("#[derive(Debug, Clone, {derives}, Extract)]"));
        if !type_names::is_camel_case(name) {
            self.line("#[allow(non_camel_case_types)]");
        }
        if let Some((document, breach)) = root {
            let providers = breach.map(|_| "providers()".to_owned());
            self.attribute(
                "extract",
                &Vec::from_iter([format!("document = \"{document}\"")].into_iter().chain(providers)),
            );
        }
        match &item.body {
            Body::Struct(fields) => self.fields(&format!("pub struct {name}"), fields, "pub ", ""),
            Body::Newtype(value) => {
                self.attribute("extract", &own_checks(value));
                self.unnamed(&format!("pub struct {name}"), value, item_checks(value), "pub ", ";");
            }
            Body::Enum(tagging, variants) => self.variants(name, tagging, variants),
        }
    }

    fn fields(&mut self, head: &str, fields: &[Field], visibility: &str, end: &str) {
        let keys: Vec<&str> = fields.iter().map(|field| field.key.as_str()).collect();
        let idents = names::fields(&keys);
        let spelling = Spelling::best(&Vec::from_iter(idents.iter().map(String::as_str).zip(keys)), Case::field);
        self.attribute("serde", &Vec::from_iter(spelling.argument()));
        let is_struct = !visibility.is_empty();
        for (field, ident) in fields.iter().zip(&idents).filter(|(field, _)| is_struct && is_map(&field.value)) {
            let rule = format!(
                "{}_keys_differ: unique({ident}, |entry| entry.key)",
                ident.replace("r#", "").trim_end_matches('_')
            );
            self.line(&format!("#[extract(rule({rule}{}))]", if field.value.nullable { ", if_known" } else { "" }));
        }
        if fields.is_empty() {
            return self.line(&format!("{head} {{}}{end}"));
        }
        self.line(&format!("{head} {{"));
        self.indent += 4;
        for (Field { key, value }, ident) in fields.iter().zip(&idents) {
            self.preface(&value.doc, &marks(value, is_struct));
            if spelling.of(ident) != *key {
                self.attribute("serde", &[format!("rename = {}", literals::string(key))]);
            }
            self.attribute("extract", &[own_checks(value), item_checks(value)].concat());
            let (head, ty) = (format!("{visibility}{ident}:"), self.ty(value, value.recursive));
            if self.indent + head.len() + ty.len() + 2 <= WIDTH {
                self.line(&format!("{head} {ty},"));
            } else {
                self.line(&head);
                self.line(&format!("    {ty},"));
            }
        }
        self.indent -= 4;
        self.line(&format!("}}{end}"));
    }

    fn variants(&mut self, name: &str, tagging: &Tagging, variants: &[Variant]) {
        let wire: Vec<&str> = variants.iter().map(|variant| variant.name.as_str()).collect();
        let idents = names::variants(&wire);
        let is_named = *tagging != Tagging::Untagged;
        let pairs = idents.iter().map(String::as_str).zip(wire).filter(|_| is_named);
        let spelling = Spelling::best(&Vec::from_iter(pairs), Case::variant);
        let renaming = is_named.then_some(spelling);
        let mut arguments = match tagging {
            Tagging::External => Vec::new(),
            Tagging::Internal(tag) => vec![format!("tag = {}", literals::string(tag))],
            Tagging::Untagged => vec!["untagged".to_owned()],
        };
        arguments.extend(spelling.argument());
        self.attribute("serde", &arguments);
        self.line(&format!("pub enum {name} {{"));
        self.indent += 4;
        // rustfmt spreads every variant over lines as soon as it has variants of both layouts.
        let start = self.source.len();
        let listed = || variants.iter().zip(&idents);
        let layouts: BTreeSet<bool> =
            listed().map(|(variant, ident)| self.variant(variant, ident, renaming, true)).collect();
        if layouts.len() > 1 {
            self.source.truncate(start);
            for (variant, ident) in listed() {
                self.variant(variant, ident, renaming, false);
            }
        }
        self.indent -= 4;
        self.line("}");
    }

    /// Gives whether the variant took one line, marks aside.
    fn variant(&mut self, variant: &Variant, ident: &str, renaming: Option<Spelling>, may_be_short: bool) -> bool {
        let held = if let Data::Newtype(value) = &variant.data { marks(value, false) } else { Vec::new() };
        self.preface(&[], &[variant.lost.clone(), held].concat());
        let start = self.source.len();
        self.preface(&variant.doc, &[]);
        if renaming.is_some_and(|spelling| spelling.of(ident) != variant.name) {
            self.attribute("serde", &[format!("rename = {}", literals::string(&variant.name))]);
        }
        match &variant.data {
            Data::Unit => self.line(&format!("{ident},")),
            Data::Struct(fields) => {
                self.fields(ident, fields, "", ",");
                if may_be_short {
                    self.shorten(start, fields.len());
                }
            }
            Data::Newtype(value) => {
                self.unnamed(ident, value, [own_checks(value), item_checks(value)].concat(), "", ",");
            }
        }
        self.source.get(start..).is_some_and(|written| written.lines().count() == 1)
    }

    /// Joins the lines of the variant that was written from `start` on, if its fields are few and bare.
    fn shorten(&mut self, start: usize, count: usize) {
        let written = self.source.split_off(start);
        let lines: Vec<&str> = written.lines().collect();
        if let Some((before, [head, fields @ .., _])) = lines.split_at_checked(lines.len().saturating_sub(count + 2))
            && let joined = Vec::from_iter(fields.iter().map(|field| field.trim())).join(" ")
            && head.ends_with('{')
            && !head.trim_start().starts_with('/')
            && (1..=SHORT_VARIANT_WIDTH + 1).contains(&joined.len())
        {
            self.source.extend(before.iter().flat_map(|line| [line, "\n"]));
            self.source += &format!("{head} {} }},\n", joined.trim_end_matches(','));
        } else {
            self.source += &written;
        }
    }

    /// The one field of a newtype or a variant.
    fn unnamed(&mut self, head: &str, value: &Value, checks: Vec<String>, visibility: &str, end: &str) {
        let field = format!("{visibility}{}", self.ty(value, value.recursive));
        let attribute = if checks.is_empty() { String::new() } else { format!("#[extract({})] ", checks.join(", ")) };
        let (line, has_doc) =
            (format!("{head}({attribute}{field}){end}"), visibility.is_empty() && !value.doc.is_empty());
        if !has_doc && self.indent + line.len() <= WIDTH && attribute.len() <= ARGUMENTS_WIDTH {
            return self.line(&line);
        }
        self.line(&format!("{head}("));
        self.indent += 4;
        self.preface(if has_doc { &value.doc } else { &[] }, &[]);
        self.attribute("extract", &checks);
        self.line(&format!("{field},"));
        self.indent -= 4;
        self.line(&format!("){end}"));
    }

    fn ty(&mut self, value: &Value, boxed: bool) -> String {
        let name = |id: &usize| self.names.get(*id).map_or("", String::as_str);
        let ty = match &value.ty {
            Type::Named(id) if boxed => format!("Box<{}>", name(id)),
            Type::Named(id) => name(id).to_owned(),
            Type::Entries(id) => format!("Vec<{}>", name(id)),
            Type::List(item) => format!("Vec<{}>", self.ty(item, false)),
            Type::Builtin(name) => {
                self.imports.extend(BEYOND_PRELUDE.iter().find(|beyond| *beyond == name));
                (*name).to_owned()
            }
        };
        if value.nullable { format!("Option<{ty}>") } else { ty }
    }

    /// The marks of what is lost, and the doc comment.
    fn preface(&mut self, doc: &[String], lost: &[String]) {
        let mut seen = BTreeSet::new();
        for mark in lost.iter().filter(|mark| seen.insert(*mark)) {
            self.line(&format!("// TODO: not checked: {mark}"));
        }
        for line in literals::doc_comment(&doc.join("\n\n"), WIDTH - self.indent) {
            self.line(&line);
        }
    }

    fn attribute(&mut self, name: &str, arguments: &[String]) {
        let joined = arguments.join(", ");
        let fits = self.indent + name.len() + joined.len() + "#[()]".len() <= WIDTH;
        match arguments {
            [] => {}
            _ if fits && (arguments.len() == 1 || joined.len() <= ARGUMENTS_WIDTH) => {
                self.line(&format!("#[{name}({joined})]"));
            }
            _ => {
                self.line(&format!("#[{name}("));
                for (position, argument) in arguments.iter().enumerate() {
                    self.line(&format!("    {argument}{}", if position + 1 < arguments.len() { "," } else { "" }));
                }
                self.line(")]");
            }
        }
    }

    fn line(&mut self, text: &str) {
        self.source.extend([&" ".repeat(self.indent), text, "\n"]);
    }
}

fn is_map(value: &Value) -> bool {
    matches!(value.ty, Type::Entries(_))
}

/// What is lost of a value. The keys of a map differ, which only a struct can state as a rule on its field.
fn marks(value: &Value, has_rule: bool) -> Vec<String> {
    match &value.ty {
        Type::List(item) => [value.lost.clone(), marks(item, false)].concat(),
        Type::Entries(_) if !has_rule => {
            [value.lost.clone(), vec!["the keys of the entries differ".to_owned()]].concat()
        }
        _ => value.lost.clone(),
    }
}

fn own_checks(value: &Value) -> Vec<String> {
    let listed: Vec<String> = value.one_of.iter().map(literals::scalar).collect();
    value.checks.iter().cloned().chain((!listed.is_empty()).then(|| format!("one_of({})", listed.join(", ")))).collect()
}

/// What only a field can say.
fn item_checks(value: &Value) -> Vec<String> {
    let inner =
        if let Type::List(item) = &value.ty { [own_checks(item), item_checks(item)].concat() } else { Vec::new() };
    let each = (!inner.is_empty()).then(|| format!("each({})", inner.join(", ")));
    each.into_iter().chain(value.recursive.then(|| "recursive".to_owned())).collect()
}
