//! What `init` writes, and what it keeps.

use extract_tests::repo;

use crate::TYPES;
use crate::folder::{Folder, Ran, run};
use crate::scratch::{quoted, turn};

const PACKAGE: &str = "[package]\nname = \"my-bills\"\nedition = \"2021\"\n\n[dependencies]\n";

fn init(folder: &Folder) -> Ran {
    run(&mut folder.building(env!("CARGO_BIN_EXE_test-cargo-extract"), &["extract", "init"]))
}

fn by_path() -> String {
    format!("extract-core = {{ path = {} }}\n", quoted(repo("extract-core")))
}

#[test]
fn the_xtask_comes_from_where_the_core_does() {
    for (core, expected) in [
        (r#"extract-core = "0.1""#, r#"{ version = "0.1" }"#),
        (
            r#"docs = { package = "extract-core", version = "0.1", features = ["uuid", "engine"] }"#,
            r#"{ version = "0.1", features = ["engine"] }"#,
        ),
        (r#"extract-core = { git = "file:///extract", tag = "v1" }"#, r#"{ git = "file:///extract", tag = "v1" }"#),
        (
            "extract-core.workspace = true\n[workspace.dependencies]\nextract-core = \"=0.1.0\"",
            r#"{ version = "=0.1.0" }"#,
        ),
        (
            "[dependencies.extract-core]\npath = \"vendor/extract-core\"\n[workspace]\nexclude = [\"vendor\"]",
            r#"{ path = "../vendor/xtask" }"#,
        ),
    ] {
        let (_guard, folder) = Folder::project();
        folder.write("Cargo.toml", &format!("{PACKAGE}{core}\n"));
        folder.write("src/lib.rs", "");
        folder.write("vendor/xtask/Cargo.toml", "[package]\nname = \"extract-xtask\"");
        // With no document yet, nothing is built or fetched.
        init(&folder).ends(0, &["Declare a type"]);
        let manifest = folder.read("xtask/Cargo.toml");
        assert!(
            manifest.contains(&format!("extract-xtask = {expected}\nmy-bills = {{ path = \"..\" }}")),
            "{manifest}"
        );
    }
}

#[test]
fn a_new_xtask_gets_the_features_that_are_asked_for() {
    let (_guard, folder) = Folder::project();
    folder.write("Cargo.toml", &format!("{PACKAGE}extract-core = \"0.1\"\n"));
    folder.write("src/lib.rs", "");
    let init = |features| {
        run(&mut folder
            .building(env!("CARGO_BIN_EXE_test-cargo-extract"), &["extract", "init", "--features", features]))
    };
    init("server").ends(2, &["serve"]);
    init("postgres,serve").ends(0, &[]);
    assert!(folder.read("xtask/Cargo.toml").contains(r#"{ version = "0.1", features = ["serve", "postgres"] }"#));
    init("azure").ends(2, &["cargo add extract-xtask --package xtask --features azure"]);
}

#[test]
fn the_store_and_the_review_page_stay_out_of_git_and_the_engine_is_named() {
    for (before, after) in [
        (None, "# These hold document data.\nrecords.db*\nreview.html\n"),
        (Some("/target"), "/target\n# These hold document data.\nrecords.db*\nreview.html\n"),
        (Some("review.html\r\n"), "review.html\r\n# These hold document data.\r\nrecords.db*\r\n"),
        (Some("review.html\nrecords.db*"), "review.html\nrecords.db*"),
    ] {
        let (_guard, folder) = Folder::project();
        folder.write("Cargo.toml", &format!("{PACKAGE}{}", by_path()));
        folder.write("src/lib.rs", "");
        before.into_iter().for_each(|text| folder.write(".gitignore", text));
        let said = init(&folder).ends(0, &[]).stdout;
        assert_eq!(folder.read(".gitignore"), after);
        assert_eq!(said.contains(".gitignore"), before != Some(after), "{said}");
        assert!(folder.read("xtask/Cargo.toml").contains("need the feature \"engine\".\nextract-xtask = "));
    }
}

#[test]
fn a_workspace_keeps_what_it_holds_and_a_second_run_changes_nothing() {
    let _turn = turn();
    let (_guard, folder) = Folder::project();
    let manifest = "# Ours.\r\n[workspace]\r\nresolver = \"2\"\r\nmembers = [\r\n  \"crates/*\", # all\r\n]\r\n";
    let config = "# Shortcuts.\n[alias]\nb   = \"build\" # short\n\n[env]\nA = \"1\"\n";
    folder.write("Cargo.toml", manifest);
    folder.write(".cargo/config.toml", config);
    folder.write("crates/bills/Cargo.toml", &format!("{PACKAGE}{}", by_path()));
    folder.write("crates/bills/src/lib.rs", TYPES);
    init(&Folder(folder.0.join("crates/bills/src"))).ends(0, &["created crates/bills/schemas/bill.lock"]);

    for (file, before) in [("Cargo.toml", manifest), (".cargo/config.toml", config)] {
        let after = folder.read(file);
        let mut lines = after.split_inclusive('\n');
        assert!(before.split_inclusive('\n').all(|kept| lines.any(|line| line == kept)), "{after}");
    }
    let built = folder.cargo(&["tree", "--edges", "normal"]).ends(0, &["my-bills"]).stdout;
    assert!(!built.contains("xtask"), "{built}");

    folder.edit("crates/bills/src/lib.rs", "100", "99");
    let before = folder.contents("");
    init(&folder).ends(0, &["The project is set up"]);
    assert_eq!(folder.contents(""), before);
}

#[test]
fn a_projects_own_xtask_is_left_alone_and_errors_name_the_other_alias() {
    let _turn = turn();
    let (_guard, folder) = Folder::project();
    folder.write("Cargo.toml", &format!("{PACKAGE}{}[workspace]\nmembers = [\"xtask\"]\n", by_path()));
    folder.write("src/lib.rs", TYPES);
    folder.write("xtask/Cargo.toml", "[package]\nname = \"xtask\"\nedition = \"2021\"\n");
    folder.write("xtask/src/main.rs", "fn main() { println!(\"our own\") }");
    folder.write(".cargo/config.toml", "[alias]\nxtask = \"run -p xtask --\"\n");
    let before = folder.contents("xtask");

    init(&folder).ends(0, &["run_from", "created schemas/bill.lock"]);
    assert_eq!(folder.contents("xtask"), before);
    folder.cargo(&["xtask"]).ends(0, &["our own"]);
    folder.edit("src/lib.rs", "100", "99");
    folder.cargo(&["check"]).ends(101, &["`cargo schemas export`"]);
    folder.cargo(&["schemas", "check"]).ends(1, &["`cargo schemas export`"]);
}

#[test]
fn a_project_that_cannot_be_set_up_is_told_why_and_left_as_it_was() {
    let with_core = format!("{PACKAGE}{}", by_path());
    for (files, cause) in [
        (&[("src/lib.rs", "")][..], "could not find `Cargo.toml`"),
        (&[("Cargo.toml", PACKAGE), ("src/lib.rs", "")], "depends on extract-core"),
        (&[("Cargo.toml", &with_core), ("src/main.rs", TYPES)], "Move them to src/lib.rs"),
        (&[("Cargo.toml", &with_core), ("src/lib.rs", TYPES), (".cargo/config.toml", "[alias")], "config.toml"),
        (&[("Cargo.toml", &with_core), ("src/lib.rs", TYPES), (".cargo", "a file")], ".cargo"),
    ] {
        let (_guard, folder) = Folder::project();
        files.iter().for_each(|(file, text)| folder.write(file, text));
        let before = folder.contents("");
        init(&folder).ends(2, &[cause]);
        assert_eq!(folder.contents(""), before);
        assert!(!folder.0.join("xtask").exists());
    }
}
