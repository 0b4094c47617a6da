//! Compiles a schema into the graph, and checks its keywords. It reads drafts 4 to 2020-12.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use extract_core::__private::Json;

use super::check::Check;
use super::graph::{Condition, Graph, Id, Logic, NOTES, Node};
use super::regex::Regex;
use super::value::Kinds;
use crate::schema_file::Origin;
use crate::schema_file::refs::Refs;

impl<'a> Graph<'a> {
    /// Compiles a file, and gives its root.
    pub(super) fn add(&mut self, root: &'a Json) -> Result<Id> {
        let first = self.nodes.len();
        let draft = root.get("$schema").and_then(Json::as_str).unwrap_or_default();
        let (refs, lone_refs) = (Refs::new(root, Origin::default())?, draft.contains("draft-0"));
        let mut compiler = Compiler { refs, lone_refs, first, queue: Vec::new(), ids: &mut self.ids };
        compiler.id(root)?;
        while let Some(&raw) = compiler.queue.get(self.nodes.len() - first) {
            self.nodes.push(compiler.node(raw, self.nodes.len())?);
        }
        Ok(first)
    }
}

struct Compiler<'a, 'g> {
    refs: Refs<'a>,
    /// Before 2019-09, the keywords beside a `$ref` do not count.
    lone_refs: bool,
    first: Id,
    queue: Vec<&'a Json>,
    ids: &'g mut HashMap<*const Json, Id>,
}

impl<'a> Compiler<'a, '_> {
    fn wrong(&self, value: &'a Json, expected: &str) -> anyhow::Error {
        anyhow!("{}: this is no JSON Schema: expected {expected}", self.refs.path(value))
    }

    fn id(&mut self, raw: &'a Json) -> Result<Id> {
        if !matches!(raw, Json::Object(_) | Json::Bool(_)) {
            return Err(self.wrong(raw, "an object, true or false"));
        }
        Ok(*self.ids.entry(raw).or_insert_with(|| {
            self.queue.push(raw);
            self.first + self.queue.len() - 1
        }))
    }

    fn optional(&mut self, raw: Option<&'a Json>) -> Result<Option<Id>> {
        raw.map(|raw| self.id(raw)).transpose()
    }

    fn ids(&mut self, list: &'a Json) -> Result<Vec<Id>> {
        list.as_array().ok_or_else(|| self.wrong(list, "a list of schemas"))?.iter().map(|raw| self.id(raw)).collect()
    }

    fn members(&self, object: &'a Json) -> Result<&'a [(String, Json)]> {
        object.as_object().ok_or_else(|| self.wrong(object, "an object"))
    }

    fn names(&self, list: &'a Json) -> Result<Vec<&'a str>> {
        let names = list.as_array().and_then(|names| names.iter().map(Json::as_str).collect());
        names.ok_or_else(|| self.wrong(list, "a list of strings"))
    }

    fn kinds(&self, names: &'a Json) -> Result<Kinds> {
        let named = |name: &'a Json| {
            let kinds = name.as_str().and_then(Kinds::named);
            kinds.ok_or_else(|| self.wrong(name, "object, array, string, number, integer, boolean or null"))
        };
        names.as_array().unwrap_or(std::slice::from_ref(names)).iter().map(named).collect()
    }

    fn node(&mut self, raw: &'a Json, id: Id) -> Result<Node<'a>> {
        let target = self.optional(self.refs.target(raw))?;
        let mut node = Node {
            raw,
            kinds: if *raw == Json::Bool(false) { Kinds::NONE } else { Kinds::ALL },
            checks: Vec::new(),
            keys: Vec::new(),
            properties: HashMap::new(),
            patterned: Vec::new(),
            additional: None,
            required: Vec::new(),
            prefix: Vec::new(),
            items: None,
            all: Vec::from_iter(target),
            choices: Vec::new(),
            conditions: Vec::new(),
            notes: Vec::new(),
            target,
        };
        for (keyword, value) in raw.as_object().unwrap_or_default() {
            if NOTES.contains(&keyword.as_str()) {
                node.notes.push((keyword, value));
            } else if !(self.lone_refs && target.is_some()) {
                node.checks.extend(Check::read(raw, keyword, value).map_err(|expected| self.wrong(value, expected))?);
                self.structure(&mut node, keyword, value)?;
                node.conditions.extend(self.condition(raw, id, keyword, value)?);
            }
        }
        Ok(node)
    }

    fn structure(&mut self, node: &mut Node<'a>, keyword: &str, value: &'a Json) -> Result<()> {
        match (keyword, value) {
            // OpenAPI 3.0 and Gemini admit null with a flag.
            ("type", _) if node.raw.get("nullable") == Some(&Json::Bool(true)) => {
                node.kinds = self.kinds(value)? | Kinds::NULL;
            }
            ("type", _) => node.kinds = self.kinds(value)?,
            ("properties", _) => {
                for (key, raw) in self.members(value)? {
                    node.keys.push(key);
                    node.properties.insert(key, self.id(raw)?);
                }
            }
            ("patternProperties", _) => {
                for (pattern, raw) in self.members(value)? {
                    node.patterned.push((Regex::new(pattern), self.id(raw)?));
                }
            }
            ("additionalProperties", _) => node.additional = Some(self.id(value)?),
            ("required", _) => node.required = self.names(value)?,
            ("prefixItems", _) => node.prefix = self.ids(value)?,
            ("items", Json::Array(_)) => {
                node.prefix = self.ids(value)?;
                node.items = self.optional(node.raw.get("additionalItems"))?;
            }
            ("items", _) => node.items = Some(self.id(value)?),
            ("allOf", _) => node.all.extend(self.ids(value)?),
            ("anyOf" | "oneOf", _) => node.choices.push(self.ids(value)?),
            _ => {}
        }
        Ok(())
    }

    fn condition(
        &mut self,
        raw: &'a Json,
        node: Id,
        keyword: &'a str,
        value: &'a Json,
    ) -> Result<Option<Condition<'a>>> {
        let count = |key, absent| match raw.get(key) {
            Some(Json::Number(digits)) => digits.parse::<f64>().map_or(absent, |count| count as usize),
            _ => absent,
        };
        let (kinds, reads, logic): (_, &[_], _) = match keyword {
            "not" => (Kinds::ALL, &["not"], Logic::Not(self.id(value)?)),
            "oneOf" => (Kinds::ALL, &["oneOf"], Logic::ExactlyOne(self.ids(value)?)),
            "if" => {
                let (then, otherwise) = (self.optional(raw.get("then"))?, self.optional(raw.get("else"))?);
                (Kinds::ALL, &["if", "then", "else"], Logic::If(self.id(value)?, then, otherwise))
            }
            "contains" => {
                let logic = Logic::Contains(self.id(value)?, count("minContains", 1), count("maxContains", usize::MAX));
                (Kinds::ARRAY, &["contains", "minContains", "maxContains"], logic)
            }
            "propertyNames" => (Kinds::OBJECT, &["propertyNames"], Logic::Names(self.id(value)?)),
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                let needs = self.members(value)?.iter().map(|(key, need)| match need {
                    Json::Array(_) => Ok((key.as_str(), self.names(need)?, None)),
                    _ => Ok((key.as_str(), Vec::new(), Some(self.id(need)?))),
                });
                let logic = Logic::Depends(needs.collect::<Result<_>>()?);
                (Kinds::OBJECT, &["dependencies", "dependentRequired", "dependentSchemas"], logic)
            }
            "unevaluatedProperties" | "unevaluatedItems" => {
                self.id(value)?;
                (if keyword == "unevaluatedItems" { Kinds::ARRAY } else { Kinds::OBJECT }, &[], Logic::Unknown)
            }
            "$dynamicRef" | "$recursiveRef" => (Kinds::ALL, &[], Logic::Unknown),
            _ => return Ok(None),
        };
        Ok(Some(Condition { keyword, kinds, logic, reads, node }))
    }
}
