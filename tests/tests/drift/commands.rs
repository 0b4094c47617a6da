//! `export` and `check` on the example types, in an empty package that has the name of theirs.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::folder::{Folder, Ran, run};

const SCHEMA: &str = "schemas/invoice.schema.json";
const LOCK: &str = "schemas/invoice.lock";

fn empty() -> (TempDir, Folder) {
    let guard = tempfile::tempdir().unwrap();
    let folder = Folder(guard.path().to_owned());
    folder.write("Cargo.toml", "[package]\nname = \"extract-examples\"\nedition = \"2024\"\n[workspace]\n");
    folder.write("src/lib.rs", "// #[extract(document = \"retired\")]\n");
    (guard, folder)
}

fn exported() -> (TempDir, Folder) {
    let (guard, folder) = empty();
    xtask(&folder, &["export"]).ends(0, &["created schemas/invoice.openai.json", "created schemas/invoice.lock"]);
    (guard, folder)
}

fn xtask(folder: &Folder, args: &[&str]) -> Ran {
    run(&mut folder.command(env!("CARGO_BIN_EXE_test-xtask"), args))
}

/// The files of a document that the code no longer has.
fn add_retired(folder: &Folder) {
    for kind in ["lock", "schema.json", "openai.json"] {
        let text = folder.read(&format!("schemas/invoice.{kind}")).replace("invoice", "retired");
        folder.write(&format!("schemas/retired.{kind}"), &text);
    }
}

#[test]
fn an_export_is_the_same_anywhere_and_a_second_one_touches_nothing() {
    let ((_first, first), (_second, second)) = (exported(), exported());
    assert!(first.contents("schemas").into_values().eq(second.contents("schemas").into_values()));
    let printed = xtask(&first, &["schema", "invoice"]).stdout;
    assert_eq!(printed.parse::<Value>().unwrap(), first.read(SCHEMA).parse::<Value>().unwrap());

    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    let paths: Vec<_> = first.contents("schemas").into_keys().collect();
    paths.iter().for_each(|path| fs::File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap());
    xtask(&Folder(first.0.join("src")), &["export"]).ends(0, &["up to date"]);
    assert!(paths.iter().all(|path| path.metadata().unwrap().modified().unwrap() == long_ago));
    assert_eq!(xtask(&first, &["check", "--json"]).ends(0, &[]).stdout, "");
}

#[test]
fn line_ends_a_byte_order_mark_and_indents_are_no_drift() {
    let (_guard, folder) = exported();
    for (path, text) in folder.contents("schemas") {
        fs::write(path, format!("\u{feff}{}\r\n", text.replace("\n  ", "\n\t").replace('\n', "\r\n"))).unwrap();
    }
    xtask(&folder, &["check"]).ends(0, &[]);
    xtask(&folder, &["export"]).ends(0, &["up to date"]);
}

#[test]
fn check_tells_missing_changed_and_orphaned_apart() {
    let (_guard, folder) = exported();
    add_retired(&folder);
    fs::remove_file(folder.0.join("schemas/order.openai.json")).unwrap();
    folder.edit(SCHEMA, "\"maxItems\": 100", "\"maxItems\": 2");
    let before = folder.contents("schemas");

    let lines = xtask(&folder, &["check", "--json"]).ends(1, &[]).stdout;
    let lines: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    let mut statuses: Vec<_> = lines.iter().map(|line| format!("{} {}", line["document"], line["status"])).collect();
    statuses.dedup();
    assert_eq!(statuses, [r#""invoice" "changed""#, r#""order" "missing""#, r#""retired" "orphaned""#]);
    assert_eq!((&lines[0]["path"], &lines[0]["classes"][0]), (&"/lines".into(), &"breaks-consumers".into()));
    assert_eq!(lines[0]["witnesses"]["breaks-consumers"]["lines"].as_array().unwrap().len(), 3);

    xtask(&folder, &["check"]).ends(1, &["invoice.schema.json was edited", "Run `cargo xtask export`"]);
    assert_eq!(folder.contents("schemas"), before);
    xtask(&folder, &["export", "--json"]).ends(0, &[r#""file":"schemas/retired.lock","outcome":"removed""#]);
    xtask(&folder, &["check"]).ends(0, &[]);
}

#[test]
fn export_removes_its_own_orphans_and_no_other_file() {
    let (_guard, folder) = exported();
    for file in ["README.md", "partner.schema.json", "yarn.lock", "retired.gemini.json", "old/retired.lock"] {
        folder.write(&format!("schemas/{file}"), "theirs");
    }
    let before = folder.contents("");
    add_retired(&folder);
    folder.edit("schemas/retired.lock", "version ", "file 0 ../Cargo.toml\nfile 0 README.md\nversion ");
    xtask(&folder, &["export"]).ends(0, &["removed schemas/retired.schema.json"]);
    assert_eq!(folder.contents(""), before);
}

#[test]
fn a_document_that_the_xtask_does_not_link_keeps_its_files() {
    let (_guard, folder) = exported();
    add_retired(&folder);
    folder.write(
        "src/old/mod.rs",
        "#[cfg(feature = \"old\")]\n#[extract(version = 2, document = \"retired\")]\nstruct Old;",
    );
    let before = folder.contents("schemas");
    xtask(&folder, &["export"]).ends(0, &["retired is passed over", "use extract_examples as _;"]);
    assert_eq!(folder.contents("schemas"), before);
}

#[test]
fn a_damaged_file_is_named_with_the_cause_and_export_mends_it() {
    let (_guard, folder) = exported();
    let before = folder.contents("schemas");
    let conflict = |file| format!("<<<<<<< HEAD\n{0}=======\n{0}>>>>>>> theirs\n", folder.read(file));
    for (file, text, cause) in [
        (LOCK, conflict(LOCK), "has merge markers"),
        (SCHEMA, conflict(SCHEMA), "has merge markers"),
        (LOCK, folder.read(LOCK).replace("\nversion 1", "\nversion 7"), "is not as it was exported"),
        (LOCK, String::new(), "is not as it was exported"),
        (SCHEMA, "{\"type\": ".to_owned(), "cannot be read as JSON"),
        (SCHEMA, "[]".to_owned(), "no JSON Schema"),
        ("schemas/invoice.openai.json", "{}".to_owned(), "was edited"),
    ] {
        folder.write(file, &text);
        xtask(&folder, &["check"]).ends(1, &[file, cause]);
        xtask(&folder, &["export"]).ends(0, &[&format!("updated {file}")]);
        assert_eq!(folder.contents("schemas"), before);
    }
}

#[test]
fn a_lock_of_a_newer_format_stops_both_commands_before_any_write() {
    let (_guard, folder) = exported();
    folder.write(SCHEMA, "stale");
    folder.edit("schemas/order.lock", "format 1", "format 2");
    let before = folder.contents("schemas");
    for command in ["check", "export"] {
        xtask(&folder, &[command]).ends(2, &["schemas/order.lock has format 2", "upgrade"]);
    }
    assert_eq!(folder.contents("schemas"), before);
}

#[test]
fn a_file_that_cannot_be_replaced_leaves_the_others_as_they_were() {
    let (_guard, folder) = exported();
    folder.write(SCHEMA, "stale");
    fs::remove_file(folder.0.join("schemas/order.lock")).unwrap();
    folder.write("schemas/order.lock/in the way", "");
    let before = folder.contents("schemas");
    xtask(&folder, &["export"]).ends(2, &["schemas/order.lock"]);
    assert_eq!(folder.contents("schemas"), before);
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_named_and_nothing_is_written() {
    use std::os::unix::fs::PermissionsExt;

    let (_guard, folder) = exported();
    folder.write(SCHEMA, "stale");
    let (schemas, before) = (folder.0.join("schemas"), folder.contents("schemas"));
    fs::set_permissions(&schemas, fs::Permissions::from_mode(0o555)).unwrap();
    let ran = if tempfile::tempfile_in(&schemas).is_err() {
        xtask(&folder, &["export"])
    } else {
        // Root writes anywhere, unless it gives that right up.
        let args = ["--bounding-set=-dac_override", env!("CARGO_BIN_EXE_test-xtask"), "export"];
        let mut probe = folder.command("setpriv", &[args[0], "test", "!", "-w", "schemas"]);
        if !probe.status().is_ok_and(|status| status.success()) {
            return extract_tests::skip("no folder is read-only for this user");
        }
        run(&mut folder.command("setpriv", &args))
    };
    fs::set_permissions(&schemas, fs::Permissions::from_mode(0o755)).unwrap();
    ran.ends(2, &["cannot write", SCHEMA, "Permission denied"]);
    assert_eq!(folder.contents("schemas"), before);
}

#[test]
fn another_workspace_is_refused() {
    let (_guard, folder) = empty();
    folder.edit("Cargo.toml", "extract-examples", "other");
    xtask(&folder, &["export"]).ends(2, &["no member of the workspace"]);
    assert!(!folder.0.join("schemas").exists());
}
