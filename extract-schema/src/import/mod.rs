//! A JSON Schema as a module of `#[derive(Extract)]` types.
//!
//! `convert` makes a model of types from the schema, with a module for each kind of value, while the `ledger` accounts
//! for each keyword. `cycles`, `type_names` and `print` make source of the model.

mod cases;
mod chain;
mod convert;
mod cycles;
mod ledger;
mod limits;
mod lists;
mod model;
mod numbers;
mod objects;
mod print;
mod rename_all;
mod repeats;
mod strings;
mod tags;
mod type_names;
mod unions;

use std::path::Path;

use anyhow::{Result, bail};
use extract_core::__private::Json;

use crate::rust_source::words;
use crate::schema_file::SchemaFile;
use crate::schema_file::refs::Refs;
use crate::text::excerpt;
use chain::Chain;
use convert::Converter;
use ledger::Ledger;

const MAX_NAME: usize = 64;

/// What [`import`] makes of a schema.
#[derive(Debug)]
pub struct Imported {
    /// The Rust source.
    pub module: String,
    /// A line for each change that made the schema strict, and for each keyword that has no equivalent.
    pub notices: Vec<String>,
}

/// The name, if a document may have it.
pub fn document_name(name: &str) -> Result<String> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    if !(1..=MAX_NAME).contains(&name.len()) || !name.chars().all(is_allowed) {
        bail!("a name is 1 to {MAX_NAME} ASCII letters, digits, `_` and `-`");
    }
    Ok(name.to_owned())
}

/// Imports the schema as the document `name`. Without one, the name comes from the file, or else from its `path`.
pub fn import(file: &SchemaFile, name: Option<String>, path: &Path) -> Result<Imported> {
    let refs = Refs::new(&file.schema, file.origin.clone())?;
    let mut converter = Converter::new(Ledger::new(&refs));
    let schema = root_schema(&mut converter.ledger, &file.schema, name.as_deref())?;
    let document = name.unwrap_or_else(|| {
        let chain = Chain::from(&refs, schema);
        let titled = || chain.links.iter().find_map(|link| converter.short_title(link));
        let stem = || path.file_name()?.to_str()?.split('.').next().filter(|stem| !["", "-"].contains(stem));
        let given = file.name.as_deref().or_else(titled).or_else(|| refs.name(chain.core)).or_else(stem);
        let given = given.unwrap_or("imported");
        let kept = document_name(given).ok().filter(|name| file.name.is_some() || *name == name.to_lowercase());
        kept.unwrap_or_else(|| words::snake(given).chars().take(MAX_NAME).collect())
    });
    let root = converter.root(schema, &document)?;
    let Converter { mut ledger, mut items, sources, .. } = converter;
    // An export has a type for each of its schemas and a name for each definition, and must come out the same again.
    let is_export = ledger.is_clean()
        && file.schema.get("title").and_then(Json::as_str).is_some_and(|title| document_name(title).is_ok());
    if !is_export {
        repeats::share(&mut items);
    }
    let mut items = cycles::arrange(&items, &sources, root, &mut ledger)?;
    if let (Some(root), Some(description)) = (items.first_mut(), &file.description)
        && !root.doc.contains(description)
    {
        root.doc.insert(0, description.clone());
    }
    let mut notices = [file.left_out.clone(), ledger.close()].concat();
    let names = type_names::of(&items, &document, is_export);
    let breach = limits::breach(&items, &names, &document).map(|breach| excerpt(&breach));
    if let Some(breach) = &breach {
        let path = refs.path(schema);
        notices.push(format!("{path}: {breach}; it gets `providers()`, so that the build checks no provider's limits"));
    }
    Ok(Imported { module: print::module(&items, &names, &document, breach.as_deref()), notices })
}

/// The root, or, in a file of definitions alone, the one that `name` names or that no other uses.
fn root_schema<'a>(ledger: &mut Ledger<'a>, root: &'a Json, name: Option<&str>) -> Result<&'a Json> {
    if cases::constrains(root) {
        return Ok(root);
    }
    let groups = [root.get("$defs"), root.get("definitions"), root.pointer("/components/schemas")];
    let definitions: Vec<_> = groups.into_iter().flatten().filter_map(Json::as_object).flatten().collect();
    if definitions.is_empty() {
        bail!("{}: the schema says nothing about a value: expected a keyword such as \"type\"", ledger.path(root));
    }
    let named = definitions.iter().find(|(key, _)| name.is_some_and(|name| words::are_same(key, name)));
    let unused: Vec<_> = definitions.iter().filter(|(_, schema)| !ledger.refs.is_definition(schema)).collect();
    let Some((_, schema)) = named.or(unused.first().copied().filter(|_| unused.len() == 1)) else {
        let keys: Vec<&str> = definitions.iter().map(|(key, _)| key.as_str()).collect();
        bail!(
            "{}: there are only definitions; choose one with --name: {}",
            ledger.path(root),
            excerpt(&keys.join(", "))
        );
    };
    ledger.meet(root)?;
    ledger.change(schema, "the file has only definitions, and this one is taken as the root");
    Ok(schema)
}
