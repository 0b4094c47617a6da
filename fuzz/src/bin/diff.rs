//! The input is a list of two schemas: the old and the new.

#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../../xtask/src/diff/mod.rs"]
mod diff;
include!("../xtask.rs");

use diff::{Change, Class};
use extract_core::__private::Json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(Json::Array(pair)) = Json::parse(bytes) else { return };
    let read = |json: &Json| schema_file::parse(json.to_string().as_bytes()).ok().map(|file| file.schema);
    let [Some(old), Some(new)] = [0, 1].map(|index| pair.get(index).and_then(read)) else { return };
    let compare = |old, new| diff::compare((old, "old"), (new, "new"));
    let Ok(changes) = compare(&old, &new) else { return };
    assert!(compare(&old, &old).expect("it was read before").is_empty());

    // What the new schema lets in, going back shuts out.
    let has = |changes: &[Change], class| changes.iter().any(|change| change.classes.contains(&class));
    let back = compare(&new, &old).expect("both were read before");
    assert!(!has(&changes, Class::BreaksConsumers) || has(&back, Class::BreaksRecords), "{changes:?}\n{back:?}");

    // Equal files take a short cut. With a comment added, the proof itself must find that nothing breaks.
    if let (Json::Object(members), None) = (&old, old.get("$comment")) {
        let commented = Json::Object([members.clone(), vec![("$comment".into(), "new".into())]].concat());
        let changes = compare(&old, &commented).expect("it was read before");
        assert!(!changes.iter().any(Change::alters_contract), "{changes:?}");
    }
});
