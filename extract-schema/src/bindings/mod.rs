//! Plain serde types for the documents' schemas, for a service that does not depend on this library.
//!
//! typify lays the types out, and boxes their cycles. It is given an `outline` of each schema, whose names cannot
//! collide and whose numbers are no floats; `finish` then puts the real names in.

mod finish;
mod history;
mod outline;

use anyhow::{Context, Result};
use extract_core::__private::Root;
use typify::{TypeSpace, TypeSpaceSettings};

use outline::Outline;

/// The Rust source of the types of these documents.
pub fn module(roots: impl Iterator<Item = &'static Root>) -> Result<String> {
    let outline = Outline::of(roots);
    let mut settings = TypeSpaceSettings::default();
    for (name, path) in &outline.natives {
        settings.with_replacement(name, path, std::iter::empty());
    }
    let mut space = TypeSpace::new(&settings);
    space.add_ref_types(outline.definitions()?).context("typify refused a schema")?;
    finish::module(syn::parse2(space.to_stream())?, &outline)
}
