//! Follows the references within one schema file, and gives the path of any value in it. Nothing is fetched.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::{Result, anyhow, bail};
use extract_core::__private::{Json, escape_segment, segments};

use super::Origin;
use super::keywords::{REFERENCES, subschemas};
use crate::text::excerpt;

/// The most `$ref`, `allOf` and the like that may stand in a row for one value, so that code may recurse over them.
const MAX_IN_PLACE: usize = 64;

/// The longest `$id` that counts as one: every `$id` and `$ref` below it is joined to it.
const MAX_URI: usize = 2048;

/// Tells the values of one tree apart, equal ones too.
pub(crate) type Address = *const Json;

pub(crate) fn address(json: &Json) -> Address {
    json
}

/// The references of a schema, all checked. Its methods take values that are borrowed from that schema: a clone is a
/// stranger to them.
pub(crate) struct Refs<'a> {
    root: &'a Json,
    origin: Origin,
    parents: HashMap<Address, (&'a Json, usize)>,
    members: HashMap<(Address, &'a str), &'a Json>,
    targets: HashMap<Address, &'a Json>,
    referred: HashSet<Address>,
}

impl<'a> Refs<'a> {
    /// Fails, with the path, on a reference that is remote, dangling or endless.
    pub(crate) fn new(root: &'a Json, origin: Origin) -> Result<Refs<'a>> {
        let (parents, members, targets, referred) = Default::default();
        let mut refs = Refs { root, origin, parents, members, targets, referred };
        refs.index(root);
        let mut scan = Scan::default();
        scan.resources.insert(Rc::from(""), root);
        scan.visit(root, &Rc::from(""));
        let components = root.pointer("/components/schemas").and_then(Json::as_object).unwrap_or_default();
        components.iter().for_each(|(_, schema)| scan.visit(schema, &Rc::from("")));
        // A target may stand under a key that is no keyword, such as OpenAPI's `components`, and add to the list.
        let mut referrers = Vec::new();
        while let Some((referrer, reference, base)) = scan.pending.get(referrers.len()).cloned() {
            let target = refs.find(&scan, reference, &base)?;
            refs.targets.insert(address(referrer), target);
            refs.referred.insert(address(target));
            referrers.push(referrer);
            scan.visit(target, &base);
        }
        let mut heights = HashMap::new();
        referrers.into_iter().try_for_each(|referrer| refs.height(referrer, 0, &mut heights).map(drop))?;
        Ok(refs)
    }

    /// Where the `$ref` of this schema leads, if it has one. Following targets, `allOf`, `anyOf` and `oneOf` ends
    /// within 64 steps.
    pub(crate) fn target(&self, schema: &Json) -> Option<&'a Json> {
        self.targets.get(&address(schema)).copied()
    }

    /// Where a value stands, for a message: `#/properties/total`.
    pub(crate) fn path(&self, mut json: &'a Json) -> String {
        let mut steps = Vec::new();
        while let Some(&(parent, position)) = self.parents.get(&address(json)) {
            let renamed = |key| self.origin.renamed.iter().find(|(ours, _)| *ours == key && self.is_root(parent));
            steps.push(match self.key(json) {
                Some(key) => escape_segment(&excerpt(renamed(key).map_or(key, |(_, theirs)| theirs))),
                None => position.to_string(),
            });
            json = parent;
        }
        steps.iter().rev().fold(format!("#{}", self.origin.pointer), |path, step| path + "/" + step)
    }

    /// The key under which a value stands.
    pub(crate) fn key(&self, json: &Json) -> Option<&'a str> {
        let &(parent, position) = self.parents.get(&address(json))?;
        parent.as_object()?.get(position).map(|(key, _)| key.as_str())
    }

    pub(crate) fn parent(&self, json: &Json) -> Option<&'a Json> {
        self.parents.get(&address(json)).map(|&(parent, _)| parent)
    }

    /// As [`Json::get`], in constant time.
    pub(crate) fn member(&self, object: &Json, key: &str) -> Option<&'a Json> {
        // Most look-ups are for a keyword that a small schema lacks, and hashing is the slower way to learn that.
        let keys = object.as_object()?;
        if keys.len() <= 8 && !keys.iter().any(|(own, _)| own == key) {
            return None;
        }
        let members: &HashMap<(Address, &str), &'a Json> = &self.members;
        members.get(&(address(object), key)).copied()
    }

    /// How many values the schema's file has, long texts counting as several.
    pub(crate) fn size(&self) -> usize {
        self.parents.len() + self.members.values().filter_map(|value| value.as_str()).map(text_weight).sum::<usize>()
    }

    pub(crate) fn is_root(&self, json: &Json) -> bool {
        std::ptr::eq(json, self.root)
    }

    /// Whether the schema is to have a type of its own, whatever it holds: it is referred to, and either stands among
    /// definitions or is a list or a map, which could contain itself.
    pub(crate) fn is_definition(&self, schema: &Json) -> bool {
        let is_collection = || ["items", "additionalProperties"].iter().any(|key| self.holds_object(schema, key));
        self.referred.contains(&address(schema)) && (self.group(schema).is_some() || is_collection())
    }

    /// The name of a definition, unless it is one that zod made up.
    pub(crate) fn name(&self, definition: &Json) -> Option<&'a str> {
        self.group(definition).and(self.key(definition)).filter(|name| !name.starts_with("__schema"))
    }

    fn group(&self, schema: &Json) -> Option<&'a str> {
        self.key(self.parent(schema)?).filter(|key| ["$defs", "definitions", "schemas"].contains(key))
    }

    pub(crate) fn holds_object(&self, schema: &Json, key: &str) -> bool {
        matches!(self.member(schema, key), Some(Json::Object(_)))
    }

    fn index(&mut self, json: &'a Json) {
        for (position, item) in json.as_array().unwrap_or_default().iter().enumerate() {
            self.parents.insert(address(item), (json, position));
            self.index(item);
        }
        for (position, (key, value)) in json.as_object().unwrap_or_default().iter().enumerate() {
            self.parents.insert(address(value), (json, position));
            self.members.insert((address(json), key), value);
            self.index(value);
        }
    }

    fn find(&self, scan: &Scan<'a>, reference: &'a Json, base: &str) -> Result<&'a Json> {
        let Some(text) = reference.as_str() else { bail!("{}: a reference must be a string", self.path(reference)) };
        let fault = |what| anyhow!("{}: the reference \"{}\" {what}", self.path(reference), excerpt(text));
        let (uri, fragment) = text.split_once('#').unwrap_or((text, ""));
        let Some(&resource) = scan.resources.get(join(base, uri).as_str()) else {
            return Err(fault("is to another file, and nothing is fetched; copy that schema into \"$defs\""));
        };
        let within = |resource: &'a Json, fragment: &str| match segments(fragment) {
            Some(mut steps) => steps.try_fold(resource, |json, step| match json {
                Json::Array(items) => items.get(step.parse::<usize>().ok()?),
                _ => self.member(json, &step),
            }),
            None => scan.anchors.get(&(address(resource), fragment)).copied(),
        };
        // Generators give inner schemas an `$id` and still mean the file by `#`, and some leave a `%` unencoded.
        let decoded = percent_decoded(fragment);
        let resources = [Some(resource), uri.is_empty().then_some(self.root)];
        let found =
            resources.into_iter().flatten().find_map(|at| within(at, &decoded).or_else(|| within(at, fragment)));
        match found {
            Some(target @ (Json::Object(_) | Json::Bool(_))) => Ok(target),
            Some(_) => Err(fault("leads to something that is no schema")),
            None => Err(fault("is dangling: the file has nothing there")),
        }
    }

    /// The longest run of schemas that apply to the same value as this one. `None` in `known` marks the current run.
    fn height(&self, schema: &'a Json, depth: usize, known: &mut HashMap<Address, Option<usize>>) -> Result<usize> {
        let height = match known.get(&address(schema)) {
            Some(None) => bail!("{}: the reference is endless: it leads back to itself", self.path(schema)),
            Some(Some(height)) => *height,
            None if depth > MAX_IN_PLACE => 0,
            None => {
                known.insert(address(schema), None);
                let inner = subschemas(schema).into_iter().filter_map(|(inner, in_place)| in_place.then_some(inner));
                let mut height = 0;
                for next in inner.chain(self.target(schema)) {
                    height = height.max(1 + self.height(next, depth + 1, known)?);
                }
                known.insert(address(schema), Some(height));
                height
            }
        };
        if depth + height > MAX_IN_PLACE {
            bail!("{}: more than the limit of {MAX_IN_PLACE} references and combinations in a row", self.path(schema));
        }
        Ok(height)
    }
}

/// A long text is copied or parsed at each use, and so counts as several keywords.
pub(crate) fn text_weight(text: &str) -> usize {
    text.len() / 32
}

/// What a walk over the schemas of a file finds.
#[derive(Default)]
struct Scan<'a> {
    seen: HashSet<Address>,
    resources: HashMap<Rc<str>, &'a Json>,
    anchors: HashMap<(Address, &'a str), &'a Json>,
    /// Each schema that refers to another, its reference, and the URI that this is relative to.
    pending: Vec<(&'a Json, &'a Json, Rc<str>)>,
}

impl<'a> Scan<'a> {
    fn visit(&mut self, schema: &'a Json, base: &Rc<str>) {
        if !self.seen.insert(address(schema)) {
            return;
        }
        let text = |key| schema.get(key).and_then(Json::as_str);
        let id = text("$id").or_else(|| text("id")).unwrap_or_default();
        let (uri, fragment) = id.split_once('#').unwrap_or((id, ""));
        let mut base = Rc::clone(base);
        if !uri.is_empty() && base.len() + uri.len() <= MAX_URI {
            base = Rc::from(join(&base, uri));
            self.resources.entry(Rc::clone(&base)).or_insert(schema);
        }
        if let Some(&resource) = self.resources.get(&base) {
            for anchor in [Some(fragment), text("$anchor"), text("$dynamicAnchor")].into_iter().flatten() {
                self.anchors.entry((address(resource), anchor)).or_insert(schema);
            }
        }
        if let Some(reference) = REFERENCES.iter().find_map(|key| schema.get(key)) {
            self.pending.push((schema, reference, Rc::clone(&base)));
        }
        for (inner, _) in subschemas(schema) {
            self.visit(inner, &base);
        }
    }
}

/// A URI reference made absolute, as far as is needed to match it with an `$id` of the same file.
fn join(base: &str, reference: &str) -> String {
    if reference.is_empty() {
        return base.to_owned();
    }
    if reference.split('/').next().is_some_and(|first| first.contains(':')) {
        return reference.to_owned();
    }
    let mut parts: Vec<&str> = base.split('/').collect();
    let authority = if base.contains("://") { 3 } else { 0 };
    parts.truncate(if reference.starts_with('/') { authority } else { (parts.len() - 1).max(authority) });
    for part in reference.trim_start_matches('/').split('/') {
        match part {
            "." => {}
            ".." if parts.len() > authority => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_at_checked(2).and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend(b"%".iter().copied().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
