//! The instructions: the type's prompt, and a guide to its fields for models that never see the schema.

use super::Extent;
use super::keyword::Keyword;
use super::tree::{Kind, Node, ROOT, Tree};
use crate::shape::Root;

/// The prompt, and a guide to the fields. It holds no Rust name and nothing `local`.
pub fn instructions(root: &'static Root) -> String {
    of_extent(root, Extent::Whole)
}

pub(super) fn of_extent(root: &'static Root, extent: Extent) -> String {
    let tree = Tree::of(root).for_extent(extent);
    let mut guide = Guide { tree: &tree, first_use: vec![None; tree.types.len()], nullable: false, lines: Vec::new() };
    let mut paragraphs = vec![root.prompt.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n")];
    if let Some(document) = tree.types.get(ROOT) {
        guide.first_use[ROOT] = Some("the whole answer".to_owned());
        guide.children(&document.node, "", 0);
        paragraphs.extend(document.node.notes.iter().cloned());
    }
    let nulls =
        if guide.nullable { " Where null is allowed, write it for what the source does not state." } else { "" };
    paragraphs
        .push(format!("Answer with one JSON object that has all of these keys.{nulls}\n{}", guide.lines.join("\n")));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

struct Guide<'a> {
    tree: &'a Tree,
    /// Where each type was spelled out. Later uses point there.
    first_use: Vec<Option<String>>,
    nullable: bool,
    lines: Vec<String>,
}

/// What one line says of a value, and the node whose parts follow on lines of their own.
#[derive(Default)]
struct Entry<'a> {
    notes: Vec<&'a str>,
    parts: Option<(&'a Node, String)>,
}

impl<'a> Guide<'a> {
    fn children(&mut self, node: &'a Node, path: &str, level: usize) {
        match &node.kind {
            Kind::Object(keys) => {
                for (key, value) in keys {
                    self.entry(
                        key,
                        value,
                        &if path.is_empty() { (*key).to_owned() } else { format!("{path}.{key}") },
                        level,
                    );
                }
            }
            Kind::Union(branches) => {
                for (position, branch) in branches.iter().enumerate() {
                    let label = format!("form {}", position + 1);
                    self.entry(&label, branch, &format!("{path} ({label})"), level);
                }
            }
            _ => {}
        }
    }

    fn entry(&mut self, label: &str, node: &'a Node, path: &str, level: usize) {
        let (mut entry, indent) = (Entry::default(), "  ".repeat(level));
        let mut line = format!("{indent}- {label} ({})", self.phrase(node, path, &mut entry));
        entry.notes.dedup();
        for (position, text) in entry.notes.iter().flat_map(|note| note.lines()).filter(|it| !it.is_empty()).enumerate()
        {
            // A list in a description is set deeper than the keys that may follow it.
            let lead =
                if position == 0 && !text.starts_with("- ") { ": ".to_owned() } else { format!("\n{indent}    ") };
            line.extend([lead.as_str(), text]);
        }
        self.lines.push(line);
        if let Some((node, path)) = entry.parts {
            self.children(node, &path, level + 1);
        }
    }

    fn phrase(&mut self, node: &'a Node, path: &str, entry: &mut Entry<'a>) -> String {
        entry.notes.extend(node.notes.iter().map(String::as_str));
        self.nullable |= node.nullable;
        let kind = match &node.kind {
            Kind::Null => "null".to_owned(),
            Kind::Boolean => "true or false".to_owned(),
            Kind::Integer(..) => "integer".to_owned(),
            Kind::Number => "number".to_owned(),
            Kind::String => "string".to_owned(),
            Kind::List(item) => match self.phrase(item, &format!("{path}[]"), entry) {
                phrase if phrase.contains([',', ' ']) => format!("list of [{phrase}]"),
                word => format!("list of {word}s"),
            },
            Kind::Object(_) | Kind::Union(_) => {
                entry.parts = Some((node, path.to_owned()));
                if matches!(node.kind, Kind::Object(_)) { "object" } else { "one of the forms below" }.to_owned()
            }
            Kind::Use(index) => self.used(*index, path, entry),
        };
        let is_set = matches!(node.public.first(), Some(Keyword::OneOf(_)));
        let demands = node.public.iter().filter(|keyword| node.worth_saying(keyword)).map(Keyword::words);
        let words = (!is_set).then_some(kind).into_iter().chain(demands);
        words.chain(node.nullable.then(|| "or null".to_owned())).collect::<Vec<_>>().join(", ")
    }

    fn used(&mut self, index: usize, path: &str, entry: &mut Entry<'a>) -> String {
        /// A set of up to this many values is shorter to repeat than to point at.
        const SHORT: usize = 8;
        let node = &self.tree.types[index].node;
        match (&self.first_use[index], node.public.as_slice()) {
            (Some(_), [set @ Keyword::OneOf(values)]) if values.len() <= SHORT => set.words(),
            (Some(earlier), _) => format!("same form as {earlier}"),
            (None, _) => {
                self.first_use[index] = Some(path.to_owned());
                self.phrase(node, path, entry)
            }
        }
    }
}
