//! Turns schemas into values and types: one type for one definition, and each description in its place.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use extract_core::__private::Json;

use super::cases::{self, Case};
use super::chain::Chain;
use super::ledger::Ledger;
use super::model::{Body, Data, Field, Hint, Item, Tagging, Type, TypeId, Value, Variant};
use super::strings::lift_meanings;
use crate::rust_source::words;
use crate::schema_file::keywords::{Kind, REFERENCES};
use crate::schema_file::refs::{Address, address};

/// How deep values may nest. The reader takes no deeper document.
const MAX_DEPTH: usize = 64;

/// A longer title is a description, and no name.
const MAX_TITLE_WORDS: usize = 4;

pub(super) struct Converter<'a> {
    pub ledger: Ledger<'a>,
    pub items: Vec<Item>,
    /// The schema that each item came from.
    pub sources: Vec<&'a Json>,
    /// The type that was made for some schemas, and whether they allow null.
    pub known: HashMap<Key<'a>, (TypeId, bool)>,
    depth: usize,
}

/// What a type was made for.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    Schemas(BTreeSet<Address>),
    /// An object's other keys, beside this tag.
    Variant(BTreeSet<Address>, &'a str),
    /// A choice among these definitions, which pydantic spells out again at each use.
    Union(Vec<Address>),
    Null,
}

/// Where a value stands.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub schema: &'a Json,
    pub hint: Hint,
}

impl<'a> Converter<'a> {
    pub(super) fn new(ledger: Ledger<'a>) -> Converter<'a> {
        Converter { ledger, items: Vec::new(), sources: Vec::new(), known: HashMap::new(), depth: 0 }
    }

    /// The root type. It is a struct, made around the value if that is anything else.
    pub(super) fn root(&mut self, schema: &'a Json, name: &str) -> Result<TypeId> {
        let Some(mut value) = self.value(&[schema], &Hint { words: name.to_owned(), owner: None })? else {
            bail!("{}: the schema allows no value at all", self.ledger.path(schema));
        };
        let mut doc = std::mem::take(&mut value.doc);
        if let Type::Named(id) = value.ty
            && let Some(item @ Item { body: Body::Struct(_), .. }) = self.items.get_mut(id)
            && !value.nullable
        {
            doc.retain(|paragraph| !item.doc.contains(paragraph));
            item.doc.splice(..0, doc);
            return Ok(id);
        }
        if let Some(held) = value.item().and_then(|id| self.items.get_mut(id))
            && words::are_same(&held.hint.words, name)
        {
            held.hint.words += " value";
        }
        let key = match value.ty {
            Type::List(_) => "items",
            Type::Entries(_) => "entries",
            _ => "value",
        };
        self.ledger.change(schema, &format!("the root is no plain object: it is wrapped in one, under \"{key}\""));
        let id = self.reserve(&Place { schema, hint: Hint::default() });
        self.define(id, Body::Struct(vec![Field { key: key.to_owned(), value }]), doc, Vec::new());
        Ok(id)
    }

    /// The value that fits all these schemas; `None` if nothing does.
    pub(super) fn value(&mut self, schemas: &[&'a Json], hint: &Hint) -> Result<Option<Value>> {
        let Some(&first) = schemas.first() else { return Ok(Some(Value::builtin("String"))) };
        if self.depth > MAX_DEPTH {
            bail!("{}: values nest deeper than the limit of {MAX_DEPTH}", self.ledger.path(first));
        }
        let mut bearing: Vec<&Json> = schemas.iter().copied().filter(|schema| cases::constrains(schema)).collect();
        let chain = match bearing.as_slice() {
            [] => Chain::from(self.ledger.refs, first),
            [only] => Chain::from(self.ledger.refs, only),
            _ => Chain { links: Vec::new(), core: first, definition: None },
        };
        if bearing.len() < 2 {
            bearing = vec![chain.core];
        }
        schemas.iter().chain(&chain.links).try_for_each(|schema| self.ledger.meet(schema))?;
        let (nullable, remarks) = self.pass_through(&chain)?;

        // What stands before a definition describes this use of it. So does a property that another one refers to.
        let mut links = chain.links.as_slice();
        let mut outer: Vec<&Json> = schemas.iter().copied().filter(|s| !self.ledger.refs.is_definition(s)).collect();
        while let [link, rest @ ..] = links
            && chain.definition.map_or(self.is_outer(link, &chain), |definition| !std::ptr::eq(*link, definition))
        {
            outer.push(link);
            links = rest;
        }
        outer.extend(remarks);
        let mut place = Place { schema: chain.core, hint: hint.clone() };
        let name = chain.definition.and_then(|definition| self.ledger.refs.name(definition));
        if let Some(name) = name {
            place.hint = Hint { words: name.to_owned(), owner: None };
        } else if let Some(title) = self.short_title(chain.core) {
            place.hint.words = title.to_owned();
        }
        let fresh = self.items.len();
        self.depth += 1;
        let value = self.core(&bearing, &place, chain.definition.is_some(), links);
        self.depth -= 1;
        let Some(mut value) = value?.or_else(|| nullable.then(|| self.null(&place))) else { return Ok(None) };
        value.nullable |= nullable && !self.is_null(&value);
        let type_name = if matches!(value.ty, Type::Named(_)) { &place.hint.words } else { "" };
        let mut doc = self.describe(&outer, &[&hint.words, type_name]);
        value.doc.retain(|paragraph| !doc.contains(paragraph));
        doc.append(&mut value.doc);
        value.doc = doc;
        if matches!(value.ty, Type::Named(id) if id == fresh)
            && let Some(Item { body: Body::Enum(Tagging::External, variants), doc, .. }) = self.items.get_mut(fresh)
        {
            lift_meanings(variants, if doc.is_empty() && chain.definition.is_none() { &mut value.doc } else { doc });
        }
        Ok(Some(value))
    }

    fn is_outer(&self, link: &'a Json, chain: &Chain<'a>) -> bool {
        let refs = self.ledger.refs;
        let is_property = refs.parent(link).and_then(|parent| refs.key(parent)) == Some("properties");
        is_property || chain.links.first().is_some_and(|first| std::ptr::eq(*first, link))
    }

    /// Uses up the links before the core. Gives whether they allow null, and their members that only describe.
    fn pass_through(&mut self, chain: &Chain<'a>) -> Result<(bool, Vec<&'a Json>)> {
        let (mut nullable, mut remarks) = (false, Vec::new());
        for (&link, &next) in chain.links.iter().zip(chain.links.iter().skip(1)) {
            nullable |= cases::take_nullable(&mut self.ledger, link);
            for keyword in REFERENCES.iter().chain(&["type", "allOf", "anyOf", "oneOf"]) {
                let members = self.ledger.take(link, keyword).and_then(Json::as_array).filter(|_| *keyword != "type");
                for member in members.unwrap_or_default().iter().filter(|member| !std::ptr::eq(*member, next)) {
                    self.ledger.meet(member)?;
                    self.ledger.take(member, if cases::is_null(member) { "type" } else { "not" });
                    nullable |= cases::is_null(member);
                    remarks.push(member);
                }
            }
        }
        Ok((nullable, remarks))
    }

    fn core(
        &mut self,
        schemas: &[&'a Json],
        place: &Place<'a>,
        is_definition: bool,
        links: &[&'a Json],
    ) -> Result<Option<Value>> {
        let key = Key::Schemas(schemas.iter().map(|schema| address(schema)).collect());
        if let Some(&(id, nullable)) = self.known.get(&key) {
            return Ok(Some(Value { nullable, ..Value::of(Type::Named(id)) }));
        }
        let mut cases = cases::expand(&mut self.ledger, schemas)?;
        self.fold_numbers(&mut cases, place.schema);
        let (nullable, mut lost) = (cases.nullable, std::mem::take(&mut cases.lost));
        let mut doc = self.describe(links, &[&place.hint.words]);
        let only = match cases.list.as_slice() {
            [] => return Ok(nullable.then(|| self.null(place))),
            [only] => Some(only),
            _ => None,
        };
        let is_struct = only.is_some_and(|case| self.is_struct(case));
        if let Some(case) = only {
            // A struct that extends a definition is not what that definition describes.
            let refs = self.ledger.refs;
            let is_own = |part: &&Json| !(is_struct && refs.is_definition(part));
            let parts = case.parts.iter().copied().filter(|part| !schemas.iter().any(|own| std::ptr::eq(*own, *part)));
            let mut merged = self.describe(&parts.filter(is_own).collect::<Vec<_>>(), &[&place.hint.words]);
            merged.retain(|paragraph| !doc.contains(paragraph));
            doc.append(&mut merged);
        }
        if let Some(case) = only.filter(|case| !is_definition && !is_struct && !self.is_plain_enum(case)) {
            let mut value = self.inline(case, place)?;
            value.doc.splice(..0, doc);
            value.lost.append(&mut lost);
            return Ok(Some(Value { nullable, ..value }));
        }
        let shared = cases.list.iter().map(|case| Some(address(Chain::from(self.ledger.refs, case.shared?).core)));
        let union = shared.collect::<Option<_>>().filter(|_| !is_definition && doc.is_empty()).map(Key::Union);
        if let Some(&(id, _)) = union.as_ref().and_then(|union| self.known.get(union)) {
            self.ledger.take_all(schemas, "discriminator");
            return Ok(Some(Value { nullable, lost, ..Value::of(Type::Named(id)) }));
        }
        let id = self.reserve(place);
        self.known.extend(union.into_iter().chain([key]).map(|key| (key, (id, nullable))));
        let body = match only {
            Some(case) => self.body(case, id, place, &mut lost)?,
            None => self.union(&cases, id, place, &mut lost)?,
        };
        self.define(id, body, doc, lost);
        Ok(Some(Value { nullable, ..Value::of(Type::Named(id)) }))
    }

    /// What a type for one case holds.
    fn body(&mut self, case: &Case<'a>, id: TypeId, place: &Place<'a>, lost: &mut Vec<String>) -> Result<Body> {
        Ok(if self.is_struct(case) {
            Body::Struct(self.fields(case, id, None, lost)?)
        } else if self.is_plain_enum(case) {
            Body::Enum(Tagging::External, self.unit_variants(case, lost))
        } else {
            let hint = Hint { words: place.hint.words.clone(), owner: Some(id) };
            let mut value = self.inline(case, &Place { schema: place.schema, hint })?;
            // A tuple has become a struct, which needs no newtype around it.
            if let (Type::Named(held), Some(Kind::Array)) = (&value.ty, case.kind)
                && let Some(tuple) = self.items.get_mut(*held)
            {
                lost.extend(tuple.lost.drain(..).chain(value.lost.drain(..)));
                return Ok(std::mem::take(&mut tuple.body));
            }
            Body::Newtype(value)
        })
    }

    /// The value of one case, which is a type of its own only where it has to be.
    pub(super) fn inline(&mut self, case: &Case<'a>, place: &Place<'a>) -> Result<Value> {
        let mut lost = Vec::new();
        if self.is_struct(case) || self.is_plain_enum(case) {
            let id = self.reserve(place);
            let body = self.body(case, id, place, &mut lost)?;
            self.define(id, body, Vec::new(), lost);
            return Ok(Value::of(Type::Named(id)));
        }
        let mut value = match case.kind {
            Some(Kind::Object) => self.map(case, place)?,
            Some(Kind::Array) => self.list(case, place)?,
            Some(Kind::String) => self.string(case, place),
            Some(Kind::Integer | Kind::Number) => self.number(case, place),
            Some(Kind::Boolean) => match case.values.as_deref() {
                Some(&[only]) => Value { one_of: vec![only.clone()], ..Value::builtin("bool") },
                _ => Value::builtin("bool"),
            },
            Some(Kind::Null) | None => {
                let at = case.parts.last().copied().unwrap_or(place.schema);
                self.ledger.change(at, "any value is allowed, which strict mode cannot say: it becomes a string");
                Value::builtin("String")
            }
        };
        self.lose_inexpressible(case, &mut value.lost);
        Ok(value)
    }

    /// Marks the keywords that apply to this case and have no attribute.
    pub(super) fn lose_inexpressible(&mut self, case: &Case<'a>, lost: &mut Vec<String>) {
        let particular: &[&str] = match case.kind {
            Some(Kind::Object) => &["dependencies", "dependentRequired", "dependentSchemas", "enum", "const"],
            Some(Kind::Array) => &["contains", "minContains", "maxContains", "enum", "const"],
            _ => &[],
        };
        for keyword in ["not", "if", "then", "else"].iter().chain(particular) {
            for value in self.ledger.take_all(&case.parts, keyword) {
                lost.push(self.ledger.lose(value, "no attribute says this; write a rule"));
            }
        }
    }

    /// The descriptions of these schemas, and those of their titles that say more than a name does.
    pub(super) fn describe(&mut self, schemas: &[&'a Json], names: &[&str]) -> Vec<String> {
        let (refs, mut doc, mut seen) = (self.ledger.refs, Vec::new(), BTreeSet::new());
        for &schema in schemas {
            let title = refs.member(schema, "title").and_then(Json::as_str).unwrap_or_default();
            let repeats = title.is_empty()
                || names.iter().copied().chain(refs.key(schema)).any(|name| words::are_same(name, title));
            let is_name = (refs.is_root(schema) || refs.is_definition(schema)) && self.short_title(schema).is_some();
            let title = if repeats || !is_name { self.ledger.take_text(schema, "title") } else { None };
            let texts = [title.filter(|_| !repeats), self.ledger.take_text(schema, "description")];
            let texts = texts.into_iter().flatten().map(str::trim_ascii);
            doc.extend(texts.filter(|text| !text.is_empty() && seen.insert(*text)).map(str::to_owned));
        }
        doc
    }

    pub(super) fn short_title(&self, schema: &Json) -> Option<&'a str> {
        let title = self.ledger.refs.member(schema, "title")?.as_str()?;
        (1..=MAX_TITLE_WORDS).contains(&title.split_whitespace().take(MAX_TITLE_WORDS + 1).count()).then_some(title)
    }

    /// The type whose one value is null.
    fn null(&mut self, place: &Place<'a>) -> Value {
        let id = self.known.get(&Key::Null).map(|&(id, _)| id).unwrap_or_else(|| {
            let id =
                self.reserve(&Place { schema: place.schema, hint: Hint { words: "Null".to_owned(), owner: None } });
            let body = Body::Enum(Tagging::Untagged, vec![Variant::new("Null", Vec::new(), Data::Unit)]);
            self.define(id, body, Vec::new(), Vec::new());
            self.known.insert(Key::Null, (id, false));
            id
        });
        Value::of(Type::Named(id))
    }

    pub(super) fn is_null(&self, value: &Value) -> bool {
        matches!((&value.ty, self.known.get(&Key::Null)), (Type::Named(id), Some((null, _))) if id == null)
    }

    /// Moves the value into a newtype, with its constraints and its description.
    pub(super) fn wrap(&mut self, mut value: Value, place: &Place<'a>) -> Value {
        let (id, nullable) = (self.reserve(place), std::mem::take(&mut value.nullable));
        let doc = std::mem::take(&mut value.doc);
        self.define(id, Body::Newtype(value), doc, Vec::new());
        Value { nullable, ..Value::of(Type::Named(id)) }
    }

    /// Adds constraints of one name. An attribute takes each name once, so all but the first go on newtypes.
    pub(super) fn stack(&mut self, mut value: Value, checks: Vec<String>, place: &Place<'a>) -> Value {
        for (position, check) in checks.into_iter().rev().enumerate() {
            if position > 0 {
                value = self.wrap(value, place);
            }
            value.checks.push(check);
        }
        value
    }

    /// Gives a type its number before its fields are known, since they may lead back to it.
    pub(super) fn reserve(&mut self, place: &Place<'a>) -> TypeId {
        self.items.push(Item { hint: place.hint.clone(), ..Item::default() });
        self.sources.push(place.schema);
        self.items.len() - 1
    }

    pub(super) fn define(&mut self, id: TypeId, body: Body, doc: Vec<String>, lost: Vec<String>) {
        if let Some(item) = self.items.get_mut(id) {
            item.body = body;
            item.doc = doc;
            item.lost = lost;
        }
    }
}
