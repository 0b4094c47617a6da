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

/// The examples switch the feature on for this workspace, so the case needs a project of its own.
#[test]
fn an_identifier_without_its_feature_is_one_error_that_names_it() {
    let project = tempfile::tempdir().unwrap();
    let core = serde_json::to_string(&extract_tests::repo("extract-core")).unwrap();
    let manifest = format!("[package]\nname = 'case'\nedition = '2024'\n[dependencies]\nextract-core.path = {core}\n");
    let source = r#"#[derive(extract_core::Extract)]
        pub struct Payee {
            #[extract(identifier = "iban")] pub iban: String,
            #[extract(identifier = "bic")] pub bic: String,
        }"#;
    std::fs::write(project.path().join("Cargo.toml"), manifest + "[lib]\npath = 'lib.rs'\n").unwrap();
    std::fs::write(project.path().join("lib.rs"), source).unwrap();
    std::fs::copy(extract_tests::repo("Cargo.lock"), project.path().join("Cargo.lock")).unwrap();
    let output = std::process::Command::new(env!("CARGO"))
        .args(["check", "--quiet", "--offline", "--message-format=short"])
        .env("CARGO_TARGET_DIR", std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("drift"))
        .current_dir(project.path())
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    let [error, _summary] = printed.lines().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    assert!(error.starts_with("lib.rs:3:23: error") && error.contains("needs the feature `identifiers`"), "{error}");
}
