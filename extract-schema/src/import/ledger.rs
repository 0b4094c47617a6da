//! Accounts for every keyword that the import meets: it is used, or it is listed as changed, lost or left out.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use extract_core::__private::Json;

use crate::schema_file::keywords;
use crate::schema_file::refs::{Address, Refs, address, text_weight};
use crate::text::excerpt;

/// Merging `allOf` and `anyOf` can multiply a small schema. The work may be so many steps, and so many more for each
/// value in the file.
const BASE_STEPS: usize = 200_000;
const STEPS_PER_VALUE: usize = 30;

pub(super) struct Ledger<'a> {
    pub refs: &'a Refs<'a>,
    used: HashSet<Address>,
    met: Vec<&'a Json>,
    said: HashSet<(Address, String)>,
    marks: HashMap<Address, String>,
    notices: Vec<String>,
    steps_left: usize,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(refs: &'a Refs<'a>) -> Ledger<'a> {
        let (used, met, said, marks, notices) = Default::default();
        Ledger { refs, used, met, said, marks, notices, steps_left: BASE_STEPS + STEPS_PER_VALUE * refs.size() }
    }

    /// Notes that the schema's keywords are to be accounted for.
    pub(super) fn meet(&mut self, schema: &'a Json) -> Result<()> {
        if !matches!(schema, Json::Object(_) | Json::Bool(_)) {
            bail!("{}: this is no schema: expected an object, such as {{\"type\": \"string\"}}", self.path(schema));
        }
        self.met.push(schema);

        let weights =
            schema.as_object().unwrap_or_default().iter().map(|(_, value)| value.as_str().map_or(0, text_weight));
        self.spend(schema, weights.map(|weight| 1 + weight).sum::<usize>() + 1)
    }

    pub(super) fn spend(&mut self, at: &'a Json, steps: usize) -> Result<()> {
        let Some(left) = self.steps_left.checked_sub(steps) else {
            bail!(
                "{}: the schema is past the limit of {STEPS_PER_VALUE} times its size, once its combinations are multiplied out",
                self.path(at)
            );
        };
        self.steps_left = left;
        Ok(())
    }

    /// A keyword's value, which is thereby used.
    pub(super) fn take(&mut self, schema: &'a Json, keyword: &str) -> Option<&'a Json> {
        let value = self.refs.member(schema, keyword)?;
        self.used.insert(address(value));
        Some(value)
    }

    /// A keyword's value in each schema that has it.
    pub(super) fn take_all(&mut self, schemas: &[&'a Json], keyword: &str) -> Vec<&'a Json> {
        schemas.iter().filter_map(|schema| self.take(schema, keyword)).collect()
    }

    /// As [`Ledger::take`], if the value is a string.
    pub(super) fn take_text(&mut self, schema: &'a Json, keyword: &str) -> Option<&'a str> {
        self.refs.member(schema, keyword)?.as_str()?;
        self.take(schema, keyword)?.as_str()
    }

    /// Lists a change.
    pub(super) fn change(&mut self, at: &'a Json, what: &str) {
        if self.said.insert((address(at), what.to_owned())) {
            self.notices.push(format!("{}: {what}", self.path(at)));
        }
    }

    /// Lists a constraint that the types do not check, and gives its mark for the code.
    pub(super) fn lose(&mut self, keyword: &'a Json, why: &str) -> String {
        self.used.insert(address(keyword));
        self.change(keyword, &format!("not checked: {why}"));
        let refs = self.refs;
        let quote = || match refs.key(keyword) {
            Some(key) => excerpt(&format!("\"{key}\": {keyword}")),
            None => excerpt(&keyword.to_string()),
        };
        self.marks.entry(address(keyword)).or_insert_with(quote).clone()
    }

    /// Whether nothing has been changed or lost so far.
    pub(super) fn is_clean(&self) -> bool {
        self.notices.is_empty()
    }

    pub(super) fn path(&self, json: &'a Json) -> String {
        self.refs.path(json)
    }

    /// The notices, with one for each keyword that nothing used.
    pub(super) fn close(mut self) -> Vec<String> {
        let met: HashSet<Address> = self.met.iter().map(|schema| address(schema)).collect();
        let mut closed = HashSet::new();
        for schema in std::mem::take(&mut self.met).into_iter().filter(|schema| closed.insert(address(schema))) {
            for (key, value) in schema.as_object().unwrap_or_default() {
                if key == "$defs" || key == "definitions" {
                    let definitions = value.as_object().unwrap_or_default().iter().map(|(_, definition)| definition);
                    for unused in definitions.filter(|definition| !met.contains(&address(definition))) {
                        self.change(unused, "left out: no imported field uses this definition");
                    }
                } else if !self.used.contains(&address(value)) && !keywords::is_structural(key) {
                    let why = if keywords::constrains(key) { "has no effect here" } else { "has no equivalent" };
                    self.change(value, &format!("left out: the keyword {why}"));
                }
            }
        }
        self.notices
    }
}
