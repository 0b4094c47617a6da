//! Who enforces each constraint: the provider while it decodes, or gate 2 alone.

use std::fmt;

use super::keyword::Keyword;
use super::tree::{Kind, Node, ROOT, Tree};
use super::{Dialect, support};
use crate::json::escape_segment;
use crate::shape::Root;

/// A constraint that a schema does not enforce, so that a reply can break it. Gate 2 then rejects the reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unenforced {
    path: String,
    keyword: &'static str,
    words: String,
    local: bool,
}

impl Unenforced {
    /// Where it applies: a JSON Pointer in wire names, with `*` for every item of a list.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its keyword in the full schema, such as `maxLength`; or `from_str`, which no schema can say.
    pub fn keyword(&self) -> &str {
        self.keyword
    }

    /// Whether `local(...)` keeps it from the model.
    pub fn is_local(&self) -> bool {
        self.local
    }
}

/// The path and the demand, as in `/name: at most 64 characters`.
impl fmt::Display for Unenforced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", if self.path.is_empty() { "the document" } else { &self.path }, self.words)
    }
}

/// A constraint at one path.
#[derive(Debug, PartialEq)]
pub struct Row {
    /// As [`Unenforced::path`].
    pub path: String,
    /// As [`Unenforced::keyword`].
    pub keyword: &'static str,
    /// What it demands.
    pub words: String,
    /// As [`Unenforced::is_local`].
    pub local: bool,
    /// The dialects that enforce it.
    pub enforced_by: Vec<Dialect>,
}

pub(super) fn unenforced(root: &'static Root, dialect: Dialect) -> Vec<Unenforced> {
    let left = rows(root).into_iter().filter(|row| !row.enforced_by.contains(&dialect));
    left.map(|Row { path, keyword, words, local, .. }| Unenforced { path, keyword, words, local }).collect()
}

/// Every constraint of a document, at each path that leads to it. A cycle is followed once.
pub fn rows(root: &'static Root) -> Vec<Row> {
    let tree = Tree::of(root);
    let mut walk = Walk { tree: &tree, ancestors: Vec::new(), rows: Vec::new() };
    walk.used(ROOT, "", &Dialect::ALL);
    // Variants can say the same thing about the same key.
    let mut seen = std::collections::HashSet::new();
    walk.rows.retain(|row| seen.insert((row.path.clone(), row.words.clone(), row.enforced_by.clone())));
    walk.rows
}

struct Walk<'a> {
    tree: &'a Tree,
    ancestors: Vec<usize>,
    rows: Vec<Row>,
}

impl Walk<'_> {
    fn used(&mut self, index: usize, path: &str, dialects: &[Dialect]) {
        if let Some(used) = self.tree.types.get(index).filter(|_| !self.ancestors.contains(&index)) {
            self.ancestors.push(index);
            self.node(&used.node, path, dialects);
            self.ancestors.pop();
        }
    }

    /// `dialects` are those whose schemas reach this node.
    fn node(&mut self, node: &Node, path: &str, dialects: &[Dialect]) {
        let plans: Vec<_> = dialects.iter().map(|dialect| (*dialect, support::plan(node, *dialect))).collect();
        for keyword in &node.keywords {
            let implies = |other: &Keyword| other.implies(keyword);
            let enforcing = plans.iter().filter(|(_, plan)| plan.kept.iter().copied().any(implies));
            self.rows.push(Row {
                path: path.to_owned(),
                keyword: keyword.member().0,
                words: keyword.words(),
                local: !node.public.iter().any(implies),
                enforced_by: enforcing.map(|(dialect, _)| *dialect).collect(),
            });
        }
        match &node.kind {
            Kind::Use(index) => self.used(*index, path, dialects),
            Kind::List(item) => self.node(item, &format!("{path}/*"), dialects),
            Kind::Union(branches) => branches.iter().for_each(|branch| self.node(branch, path, dialects)),
            Kind::Object(keys) => {
                let inside: Vec<_> = dialects.iter().copied().filter(|it| support::takes_keys(keys, *it)).collect();
                if inside != dialects {
                    let (path, words) = (path.to_owned(), "has the declared keys".to_owned());
                    self.rows.push(Row {
                        path,
                        keyword: "properties",
                        words,
                        local: false,
                        enforced_by: inside.clone(),
                    });
                }
                for (key, value) in keys {
                    self.node(value, &format!("{path}/{}", escape_segment(key)), &inside);
                }
            }
            Kind::Null | Kind::Boolean | Kind::Integer(..) | Kind::Number | Kind::String => {}
        }
    }
}
