//! The input is a list of two schemas: the old and the new.

#![no_main]

use extract_core::__private::Json;
use extract_schema::diff::{self, Change, Class};
use extract_schema::schema_file;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    extract_fuzz::mutate(data, size, max_size, seed, include_str!("../../donors/schemas.json"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(Json::Array(pair)) = Json::parse(bytes) else { return };
    let read = |json: &Json| schema_file::read(json.to_string().as_bytes()).ok().map(|file| file.schema);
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
