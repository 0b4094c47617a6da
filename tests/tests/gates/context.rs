//! Function rules, and the trusted state that is lent down to them.

use std::borrow::Borrow;

use extract_core::__private::{Options, documents};
use extract_core::prelude::*;

use crate::listed;

struct World {
    names: Vec<String>,
    most: u8,
}

impl Borrow<[String]> for World {
    fn borrow(&self) -> &[String] {
        &self.names
    }
}

#[derive(Debug, Extract)]
#[extract(document = "shelf", context = World, rule(small, with = Self::is_small), warn(sized, with = is_sized, at = size))]
struct Shelf {
    size: Option<u8>,
    top: Page<Part>,
}

#[derive(Debug, Extract)]
#[extract(context = [String])]
struct Page<T> {
    items: Vec<T>,
}

#[derive(Debug, Extract)]
#[extract(context = [String], rule(known, with = is_known))]
struct Part {
    name: String,
    #[extract(recursive)]
    parts: Vec<Part>,
}

impl Shelf {
    fn is_small(&self, world: &World) -> Option<bool> {
        Some(self.size? <= world.most)
    }
}

fn is_sized(shelf: &Shelf) -> bool {
    shelf.size != Some(0)
}

fn is_known(part: &Part, names: &[String]) -> bool {
    names.contains(&part.name)
}

#[test]
fn a_context_reaches_nested_generic_and_recursive_types() {
    let world = World { names: vec!["a".to_owned()], most: 5 };
    for (size, inner, expected) in [
        ("5", "a", ""),
        ("0", "a", "sized /size"),
        ("6", "b", "known /top/items/0/parts/0, small"),
        ("null", "a", "unchecked"),
    ] {
        let reply = format!(
            r#"{{"size": {size}, "top": {{"items": [{{"name": "a", "parts": [{{"name": "{inner}", "parts": []}}]}}]}}}}"#
        );
        let report = Shelf::gate(&world).check(&Shelf::parse(&reply).unwrap());
        assert_eq!(listed(&report).join(", "), expected);
        assert_eq!(Shelf::gate(&world).accept(&reply).is_ok(), report.is_accepted());
    }
}

/// The commands and the engine find a type by its name, so the compiler cannot demand its context.
#[test]
fn a_document_that_is_run_by_name_blocks_without_its_context() {
    let shelf = documents().into_iter().find(|document| document.root.name == "shelf").unwrap();
    let outcome = shelf.run(r#"{"size": 1, "top": {"items": []}}"#, &Options::default());
    assert_eq!(listed(&outcome.report), ["unchecked"]);
}
