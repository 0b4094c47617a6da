//! `check --against --migrations`, which needs git.

use extract_tests::repo;

use crate::folder::{Folder, Ran, run};
use crate::project::Project;

/// Commits the older files, and checks the types against them.
fn check(project: &Project, options: &[&str]) -> Ran {
    let settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    for args in [&["init", "--quiet"][..], &["add", "--all"], &["commit", "--quiet", "--message", "Save"]] {
        run(project.folder.command("git", &settings).args(args)).ends(0, &[]);
    }
    project.xtask(&[&["check", "--against", "HEAD"], options].concat())
}

/// The breaks that are `migrated`, `untried` and `stranded`. The command must fail if, and only if, one is stranded.
#[track_caller]
fn trials(old: &str, document: &'static str) -> [Vec<String>; 3] {
    let project = Project::changed(old, document);
    let ran = check(&project, &["--migrations", "--json"]);
    let [migrated, untried, stranded] = ["migrated", "untried", "stranded"].map(|status| project.lines(&ran, status));
    ran.ends(i32::from(!stranded.is_empty()), &[]);
    [migrated, untried, stranded]
}

#[test]
fn renames_open_every_witness() {
    for (old, document) in [("bill_old", "bill"), ("parties_old", "parties")] {
        let [migrated, untried, stranded] = trials(old, document);
        assert!(!migrated.is_empty() && untried.is_empty() && stranded.is_empty(), "{untried:?} {stranded:?}");
    }
}

#[test]
fn a_rename_that_is_not_declared_strands_records() {
    let [migrated, _, stranded] = trials("bill_old", "bill_undeclared");
    assert!(migrated.is_empty() && stranded[0].contains("error[missing_key] at /bill_number"), "{stranded:?}");
    // The version rose, which is all that the plain command asks.
    check(&Project::changed("bill_old", "bill_undeclared"), &[]).ends(0, &[]);
}

#[test]
fn a_rename_does_not_hide_a_narrower_range() {
    let [.., stranded] = trials("bill_old", "bill_narrowed");
    let [only] = &stranded[..] else { panic!("{stranded:#?}") };
    assert!(only.contains("100 to 50; the witness does not open: error[range] at /lines/0/percent"), "{only}");
}

#[test]
fn a_break_without_a_witness_needs_a_step() {
    let limit = ": `max_bytes` went from 8388608 to 99; there is no witness";
    let stranded = format!("{limit} and no step: write `migrate(from = 2, with = FUNCTION)` [breaks-records]");
    assert_eq!(trials("note_old", "note"), [vec![], vec![], vec![stranded]]);
    let untried = format!("{limit} to try the step on [breaks-records]");
    assert_eq!(trials("note_old", "note_stepped"), [vec![], vec![untried], vec![]]);
}

#[test]
fn the_example_in_the_manual_is_what_happens() {
    let manual = Folder(repo("")).read("docs/drift.md").replace('\r', "");
    let (_, section) = manual.split_once("\n## Changing a type").unwrap();
    let blocks = Vec::from_iter(section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1));
    let [old, new, printed, ..] = blocks[..] else { panic!("the example is missing") };

    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let source = squeezed(&include_str!("../../src/bin/test-history-xtask/manual.rs").replace("order_old", "order"));
    let mending = section.split('`').find(|code| code.contains("unwrap_or")).unwrap();
    for code in [old, new, mending] {
        assert!(source.contains(&squeezed(code)), "{code}");
    }

    let ran = check(&Project::changed("order_old", "order"), &["--migrations"]).ends(1, &[]);
    let (command, shown) = printed.split_once("...\n").unwrap();
    assert_eq!(command, "$ cargo xtask check --against HEAD --migrations\norder: changed\n  ");
    assert!(ran.stdout.ends_with(shown), "{}", ran.stdout);

    let opened = r#"opens as {"order_number":"a","discount":0.00}"#;
    check(&Project::changed("order_old", "order_mended"), &["--migrations"]).ends(0, &[opened]);
}
