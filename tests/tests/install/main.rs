//! `cargo extract init`, and the packages as a new user gets them.
#![cfg(feature = "projects")]

#[path = "../drift/folder.rs"]
mod folder;
mod init;
mod packages;
#[path = "../drift/scratch.rs"]
mod scratch;

const TYPES: &str = r#"use extract_core::prelude::*;

#[derive(Debug, Extract)]
#[extract(document = "bill", locked)]
pub struct Bill {
    #[extract(range = 0..=100)]
    pub rate: Decimal,
}
"#;
