//! Writes a tree as the JSON of one dialect.

use std::collections::BTreeMap;

use super::keyword::Keyword;
use super::narrow::Narrowing;
use super::tree::{Kind, Node, ROOT, Tree};
use super::{Dialect, names, support};
use crate::json::Json;

type Members = Vec<(&'static str, Json)>;

pub(super) struct Renderer<'a> {
    tree: &'a Tree,
    dialect: Dialect,
    narrowing: Narrowing<'a>,
    names: Vec<Option<String>>,
    /// What stands before a definition's name in a `$ref`.
    base: String,
    /// Whether `#` may stand for the document. Otherwise a document that holds itself is also a definition.
    bare_root: bool,
    /// The types that were referred to, by index.
    definitions: BTreeMap<usize, Json>,
}

/// A schema whose description is still open, as an enclosing node may add to it.
#[derive(Default)]
struct Draft {
    notes: Vec<String>,
    members: Members,
}

impl<'a> Renderer<'a> {
    pub(super) fn new(tree: &'a Tree, dialect: Dialect, narrowing: Narrowing<'a>) -> Renderer<'a> {
        let (base, bare_root) = ("#/$defs/".to_owned(), dialect != Dialect::LlamaCpp);
        Renderer { tree, dialect, narrowing, names: names::of(tree), base, bare_root, definitions: BTreeMap::new() }
    }

    /// The schema as a document of its own.
    pub(super) fn document(mut self, name: &str) -> Json {
        let mut members = match self.dialect {
            Dialect::Full => {
                vec![("$schema", "https://json-schema.org/draft/2020-12/schema".into()), ("title", name.into())]
            }
            _ => Members::new(),
        };
        members.extend(self.root());
        let definitions = self.into_definitions();
        members.extend((!definitions.is_empty()).then_some(("$defs", Json::Object(definitions))));
        Json::object(members)
    }

    /// The schema as a part of another, and apart from it the definitions, which the caller keeps under `base`.
    #[cfg(feature = "schemars")]
    pub(super) fn embedded(self, base: String) -> (Json, Vec<(String, Json)>) {
        let mut renderer = Renderer { base, bare_root: false, ..self };
        (Json::object(renderer.root()), renderer.into_definitions())
    }

    fn root(&mut self) -> Members {
        let tree = self.tree;
        tree.types.get(ROOT).map(|root| self.node(&root.node, 0).finish()).unwrap_or_default()
    }

    fn into_definitions(mut self) -> Vec<(String, Json)> {
        self.definitions.into_iter().filter_map(|(index, json)| Some((self.names[index].take()?, json))).collect()
    }

    /// `depth` is counted as in `measure`.
    fn node(&mut self, node: &Node, depth: usize) -> Draft {
        let mut draft = match &node.kind {
            Kind::Use(index) => self.used(*index, node, depth + usize::from(node.nullable)),
            Kind::Union(branches) => {
                Draft::any_of(branches.iter().map(|branch| self.node(branch, depth + 1).into_json()).collect())
            }
            Kind::Null => Draft::of_type("null"),
            Kind::Boolean => Draft::of_type("boolean"),
            Kind::Integer(..) => Draft::of_type("integer"),
            Kind::Number => Draft::of_type("number"),
            Kind::String => Draft::of_type("string"),
            Kind::List(item) => Draft::of_type("array").with("items", self.node(item, depth + 1).into_json()),
            Kind::Object(keys) => self.object(keys, depth),
        };
        match self.narrowing.offer(node, depth) {
            Some(dates) => draft.members.push(dates.member()),
            None => self.constrain(&mut draft, node),
        }
        if node.nullable {
            draft = draft.or_null(matches!(node.kind, Kind::Use(_)));
        }
        draft.notes.retain(|note| !node.notes.contains(note));
        draft.notes.splice(..0, node.notes.iter().cloned());
        draft
    }

    fn object(&mut self, keys: &[(&'static str, Node)], depth: usize) -> Draft {
        let names = || keys.iter().map(|(key, _)| Json::from(*key));
        if !support::takes_keys(keys, self.dialect) {
            return Draft {
                notes: vec![format!("Has the keys {}.", Json::Array(names().collect()))],
                ..Draft::of_type("object")
            };
        }
        let properties = Json::object(keys.iter().map(|(key, node)| (*key, self.node(node, depth + 1).into_json())));
        Draft::of_type("object")
            .with("properties", properties)
            .with("required", Json::Array(names().collect()))
            .with("additionalProperties", Json::Bool(false))
    }

    fn used(&mut self, index: usize, at: &Node, depth: usize) -> Draft {
        let target = &self.tree.types[index].node;
        // Providers refuse a `$ref` with a sibling, so a description needs an `anyOf` to stand on. Anthropic would
        // count that among its 16 unions, and has no recursion, so there the type is written out.
        let needs_wrapper = !at.notes.is_empty() && !at.nullable;
        let reference = match &self.names[index] {
            None => return self.node(target, depth),
            Some(_) if needs_wrapper && self.dialect == Dialect::Anthropic => return self.node(target, depth),
            Some(_) if index == ROOT && self.bare_root => "#".to_owned(),
            Some(name) => format!("{}{name}", self.base),
        };
        if reference != "#" && !self.definitions.contains_key(&index) {
            // The entry comes first, so that a type that holds itself finds it.
            self.definitions.insert(index, Json::Null);
            let definition = self.node(target, 1).into_json();
            self.definitions.insert(index, definition);
        }
        let reference = Draft::default().with("$ref", Json::String(reference));
        if needs_wrapper { Draft::any_of(vec![reference.into_json()]) } else { reference }
    }

    fn constrain(&self, draft: &mut Draft, node: &Node) {
        let plan = support::plan(node, self.dialect);
        let mut repeated = Vec::new();
        for (name, value) in plan.members {
            if draft.has(name) {
                repeated.push(Json::object([(name, value)]));
            } else {
                draft.members.push((name, value));
            }
        }
        draft.members.extend((!repeated.is_empty()).then_some(("allOf", Json::Array(repeated))));
        let words = plan.restated.into_iter().map(Keyword::words).collect::<Vec<_>>().join("; ");
        if let Some((first, rest)) = words.split_at_checked(1) {
            draft.notes.push(format!("{}{rest}.", first.to_ascii_uppercase()));
        }
    }
}

impl Draft {
    fn of_type(name: &str) -> Draft {
        Draft::default().with("type", name.into())
    }

    fn any_of(branches: Vec<Json>) -> Draft {
        Draft::default().with("anyOf", Json::Array(branches))
    }

    fn with(mut self, name: &'static str, value: Json) -> Draft {
        self.members.push((name, value));
        self
    }

    fn has(&self, name: &str) -> bool {
        self.members.iter().any(|(member, _)| *member == name)
    }

    /// Beside an `enum`, a list of types leaves most decoders unable to write null, so that takes an `anyOf`.
    fn or_null(mut self, derived: bool) -> Draft {
        let plain = !derived && !self.has("enum");
        if plain && let Some(("type", name)) = self.members.first_mut() {
            *name = Json::Array(vec![name.clone(), "null".into()]);
            return self;
        }
        let branches = vec![Json::object(self.members), Draft::of_type("null").into_json()];
        Draft { notes: self.notes, ..Draft::any_of(branches) }
    }

    fn finish(mut self) -> Members {
        if !self.notes.is_empty() {
            self.members.insert(0, ("description", Json::String(self.notes.join("\n\n"))));
        }
        self.members
    }

    fn into_json(self) -> Json {
        Json::object(self.finish())
    }
}
