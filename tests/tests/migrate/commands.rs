//! `check`, `schema` and `bindings` on the types of `test-history-xtask`.

use extract_tests::repo;

use crate::folder::{Folder, run};
use crate::project::Project;

/// The changes that `check` reports with this word in them.
#[track_caller]
fn changes(project: &Project, word: &str) -> Vec<String> {
    let mut lines = project.lines(&project.xtask(&["check", "--json"]).ends(1, &[]), "changed");
    lines.retain(|line| line.contains(word));
    lines
}

#[test]
fn what_gate_3_and_the_store_enforce_is_of_the_class_rules() {
    let project = Project::changed("words_old", "words");
    assert_eq!(
        changes(&project, "[rules]"),
        [
            ": `key` was added: /iban, /total [rules]",
            r#": the rule fits went from rule(total < 9, at = total) to rule(total < 9, at = total, waive = never, explain = "{{It}} is {total}.") [rules]"#,
            ": the rule known went from rule(with = is_known) to rule(with = is_known, waive = approver, reads(iban)) [rules]",
            "/due: `any_year` was added [rules]",
            "/iban: `identifier` was added: iban [rules]",
            "/total: `any_sign` was added [rules]",
        ]
    );
    // None of it is a constraint, so the model's schema and the table of who enforces what stay as they were.
    for option in ["--explain", "--json"] {
        let [old, new] =
            ["words_old", "words"].map(|name| project.xtask(&["schema", name, option]).ends(0, &[]).stdout);
        assert_eq!(old.replace("words_old", "words"), new);
    }
}

#[test]
fn a_label_is_no_drift() {
    Project::changed("words_old", "labelled").xtask(&["check"]).ends(0, &["up to date"]);
}

#[test]
fn a_rename_changes_no_rule_of_what_was_renamed() {
    let project = Project::changed("bill_old", "bill");
    assert_eq!(
        changes(&project, "renamed_from"),
        [
            r#"/bill_number: `renamed_from` before version 2 was added: "number" [breaks-consumers]"#,
            r#"/lines: `renamed_from` before version 2 was added: "rows" [breaks-consumers]"#,
            r#"/lines/*/percent: `renamed_from` before version 2 was added: "rate" [breaks-consumers]"#,
            r#"/paid: `renamed_from` before version 2 of variant Cash was added: "Coins" [breaks-consumers]"#,
            r#"/paid: `renamed_from` before version 2 of variant Card was added: "Visa" [breaks-consumers]"#,
            r#"/paid/digits: `renamed_from` before version 2 in variant Card was added: "pan" [breaks-consumers]"#,
        ]
    );
    assert_eq!(changes(&project, "[rules]"), [""; 0]);
}

#[test]
fn a_likely_rename_is_suggested() {
    let project = Project::changed("bill_old", "bill_undeclared");
    let advice = |path: &str, subject: &str, old: &str| {
        format!(
            r#"{path}: if {subject} is "{old}" under a new name, write `#[extract(renamed_from("{old}", before = 2))]` on it []"#
        )
    };
    assert_eq!(
        changes(&project, "renamed_from"),
        [
            advice("/bill_number", "this key", "number"),
            advice("/lines", "this key", "rows"),
            advice("/lines/*/percent", "this key", "rate"),
            advice("/paid", r#"the variant "Cash""#, "Coins"),
            advice("/paid", r#"the variant "Card""#, "Visa"),
            advice("/paid/digits", "this key", "pan"),
        ]
    );

    let printed = Project::changed("parties_old", "parties_replaced").xtask(&["check"]);
    let printed =
        printed.ends(1, &[r#"renamed_from("town", before = 2))]` on it, and `version = 2` on the root"#]).stdout;
    assert_eq!(printed.matches("renamed_from").count(), 1, "{printed}");
}

#[test]
fn swapped_names_are_seen_though_no_schema_shows_them() {
    let project = Project::changed("parties_old", "parties");
    let changed = changes(&project, "renamed_from");
    assert!(
        changed
            .contains(&r#"/buyer: `renamed_from` before version 2 was added: "seller" [breaks-consumers]"#.to_owned())
    );
    assert_eq!(changes(&project, "new name"), [""; 0]);
}

#[test]
fn migrations_are_tried_only_against_a_revision() {
    Project::changed("note_old", "note").xtask(&["check", "--migrations"]).ends(2, &["--against"]);
}

#[test]
fn forgetting_a_rename_or_a_step_breaks_records() {
    assert_eq!(
        changes(&Project::changed("note_old", "note_forgetful"), "[breaks"),
        [
            ": `migrate` from version 1 was removed: keep [breaks-records]",
            r#"/text: `renamed_from` before version 2 was removed: "words" [breaks-records]"#,
        ]
    );
}

/// What `bindings letter` prints.
#[rustfmt::skip]
#[path = "letter.rs"]
mod letter;

#[test]
fn bindings_read_the_older_names_or_say_that_they_cannot() {
    let bindings =
        |name| run(&mut Folder(repo("")).command(env!("CARGO_BIN_EXE_test-history-xtask"), &["bindings", name]));
    assert_eq!(bindings("letter").ends(0, &[]).stdout, include_str!("letter.rs").replace('\r', ""));
    for name in ["to", "recipient", "addressee"] {
        let read: letter::Letter = serde_json::from_str(&format!(r#"{{"{name}": "Ada", "post": "Plane"}}"#)).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), r#"{"addressee":"Ada","post":"Air"}"#);
    }
    let warning = "Do not read a record from before version 2";
    assert!(!bindings("parties").ends(0, &[warning]).stdout.contains("alias"));
    bindings("order").ends(0, &[warning, r#"alias = "number""#]);
}
