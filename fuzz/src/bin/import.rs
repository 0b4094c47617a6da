//! The input is a schema file.

#![no_main]
#![allow(dead_code, unused_imports)]

include!("../derive.rs");

use std::collections::HashSet;

use extract_schema::import::{Imported, import};
use extract_schema::schema_file;
use quote::ToTokens;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    extract_fuzz::mutate(data, size, max_size, seed, include_str!("../../donors/schemas.json"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match schema_file::read(bytes).and_then(|file| import(&file, None, "-".as_ref())) {
        Ok(Imported { module, notices }) => {
            module.split('\n').chain(notices.iter().map(String::as_str)).for_each(assert_printable);
            assert_only_declares(&module);
        }
        Err(error) => assert_printable(&format!("{error:#}")),
    }
});

/// A schema's text steers neither a terminal nor an editor, and ends no comment.
fn assert_printable(line: &str) {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!line.contains(steers), "{line:?}");
}

/// The module is Rust, holds nothing but imports and types, and the derive takes each type.
fn assert_only_declares(module: &str) {
    let file = syn::parse_file(module).unwrap_or_else(|error| panic!("{error}\n{module}"));
    let mut names = HashSet::new();
    for item in file.items.iter().map(ToTokens::to_token_stream) {
        if item.to_string().starts_with("use extract_core ::") {
            continue;
        }
        let input: syn::DeriveInput = syn::parse2(item).unwrap_or_else(|error| panic!("{error}\n{module}"));
        assert!(input.ident.to_string().is_ascii() && names.insert(input.ident.clone()), "{module}");
        let known = ["doc", "cfg_attr", "derive", "allow", "extract", "serde"];
        assert!(input.attrs.iter().all(|attr| known.iter().any(|name| attr.path().is_ident(name))), "{module}");
        derive(&input).unwrap_or_else(|error| panic!("{error}\n{module}"));
    }
}
