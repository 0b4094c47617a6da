//! The bytes of every schema. CI runs this with and without serde_json's `preserve_order` and `arbitrary_precision`.
//! After a deliberate change, run it with `UPDATE_SNAPSHOT=1`.

use std::fs;

use crate::types::CASES;

#[test]
fn the_bytes_of_the_schemas_are_those_on_file() {
    let lines =
        CASES.iter().flat_map(|case| case.schemas().map(|it| format!("{} {} {it}\n", case.root.name, it.dialect())));
    let (actual, path) = (lines.collect::<String>(), extract_tests::repo("tests/tests/dialects/snapshot.txt"));
    if std::env::var_os("UPDATE_SNAPSHOT").is_some() {
        fs::write(&path, &actual).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap();
    actual.lines().zip(expected.lines()).for_each(|(actual, expected)| assert_eq!(actual, expected));
    assert_eq!(actual.lines().count(), expected.lines().count());
}
