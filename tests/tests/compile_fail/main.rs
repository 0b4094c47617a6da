//! Wrong declarations, and the compiler's words for each. `TRYBUILD=overwrite` records them anew.
#![cfg(feature = "compile_fail")]

#[test]
fn each_mistake_is_an_error_on_its_own_tokens() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/cases/*.rs");
}

#[test]
fn one_mistake_gives_one_error() {
    let mut cases = 0;
    for entry in std::fs::read_dir(extract_tests::repo("tests/tests/compile_fail/cases")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "stderr") {
            let words = std::fs::read_to_string(&path).unwrap();
            assert_eq!(
                words.lines().filter(|line| line.starts_with("error") || line.starts_with("warning")).count(),
                1,
                "{}",
                path.display()
            );
            assert!(
                words.lines().nth(1).is_some_and(|place| place.contains("--> tests/compile_fail/cases/")),
                "{}",
                path.display()
            );
            cases += 1;
        }
    }
    assert!(cases >= 40);
}
