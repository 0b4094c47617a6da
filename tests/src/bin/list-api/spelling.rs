//! Spells a line of a listing without what no user can observe: private modules, the choice among a type's public
//! paths, and the number of private fields.

use std::collections::{HashMap, HashSet};

use crate::items::IS_ALSO;
use crate::listing::Listing;

pub struct Spelling<'a> {
    /// Those of the release and of today. Any other module counts as private, those of other people's crates too.
    public_modules: HashSet<&'a str>,
    /// For each further path that a type has today, its first one.
    first_paths: HashMap<&'a str, &'a str>,
}

impl<'a> Spelling<'a> {
    pub fn new(released: &'a Listing, today: &'a [String]) -> Spelling<'a> {
        let lines = released.lines().chain(today.iter().map(String::as_str));
        Spelling {
            public_modules: lines.filter_map(|line| line.strip_prefix("pub mod ")).collect(),
            first_paths: today.iter().filter_map(|line| line.split_once(IS_ALSO)).collect(),
        }
    }

    pub fn line(&self, line: &str) -> String {
        let line = match line.split_once("(_") {
            Some((head, fields)) if line.contains("pub struct ") && !fields.contains("pub ") => head,
            _ => line,
        };
        let ends_path = |c: char| !(c.is_alphanumeric() || c == '_' || c == ':');
        let spell = |piece: &str| {
            let path = piece.trim_end_matches(ends_path).trim_end_matches(':');
            self.path(path) + &piece[path.len()..]
        };
        line.split_inclusive(ends_path).map(spell).collect()
    }

    fn path(&self, path: &str) -> String {
        let segments: Vec<&str> = path.split("::").collect();
        let Some(name) = segments.iter().position(|segment| segment.starts_with(char::is_uppercase)) else {
            return path.to_owned();
        };
        let written = segments[..=name].join("::");
        let first = self.first_paths.get(&*written).copied().unwrap_or(&written);
        let Some((module, type_name)) = first.rsplit_once("::") else { return path.to_owned() };
        let module = if self.public_modules.contains(module) { module } else { segments[0] };
        [&[module, type_name], &segments[name + 1..]].concat().join("::")
    }
}
