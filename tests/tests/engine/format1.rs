//! A store as the first release wrote it. `format1.sql` never changes: a later format adds a file of its own.

use std::process::Stdio;

use serde_json::json;

use crate::desk::{Desk, Printed, read_bill};

fn restored() -> Desk {
    let desk = Desk::new(5, read_bill);
    rusqlite::Connection::open(desk.path("records.db")).unwrap().execute_batch(include_str!("format1.sql")).unwrap();
    desk
}

#[test]
fn a_store_of_format_1_opens_and_goes_on() {
    let desk = restored();
    let records = desk.records();
    let mut statuses: Vec<_> = records.iter().map(|record| record["status"].as_str().unwrap()).collect();
    statuses.sort_unstable();
    assert_eq!(statuses, ["erased", "extracted", "submitted"]);

    let open = records.iter().find(|record| record["status"] == "extracted").unwrap();
    assert_eq!((&open["value"]["note"], &open["findings"][0]["waived"]), (&json!("paid"), &json!(true)));
    let id = open["id"].as_str().unwrap();
    desk.xtask(0, &format!("show {id} /note")).says("Set by\n  ada");
    desk.xtask(0, &format!("show {id} /date --audit")).says("[13 April 2026]").says("prompt_tokens").says("misprint");
    desk.xtask(0, &format!("submit {id}"));
    desk.xtask(0, "records --status failed").says("wrong_shape");
    desk.xtask(0, "run bill in").says("2 clean, 0 flagged, 0 failed, 2 already done, 1 erased");
}

fn format(desk: &Desk) -> i32 {
    rusqlite::Connection::open(desk.path("records.db"))
        .unwrap()
        .query_row("PRAGMA user_version", [], |row| row.get(0))
        .unwrap()
}

/// A command that opens the store for writing, and finds nothing to write.
const MIGRATES: &str = "recheck --document payment";

#[test]
fn reading_a_store_of_format_1_or_backing_it_up_does_not_migrate_it() {
    let desk = restored();
    let show = format!("show {}", desk.records()[0]["id"].as_str().unwrap());
    for command in ["records --flagged", &show, "outbox", "stats", "review", "copy records.db backup.db"] {
        desk.xtask(0, command);
        assert_eq!(format(&desk), 1, "{command}");
    }
    assert_eq!(desk.xtask(0, "records --json --store backup.db").lines(), desk.records());
}

#[test]
fn an_erasure_that_a_conflict_keeps_from_a_copy_is_named() {
    let desk = restored();
    let open = desk.records().into_iter().find(|record| record["status"] == "extracted").unwrap();
    let id = open["id"].as_str().unwrap();
    desk.xtask(0, "copy records.db backup.db");
    desk.xtask(0, &format!("submit {id} --store backup.db"));
    desk.xtask(0, &format!("erase {id}"));
    desk.xtask(1, "copy records.db backup.db").says("erase it there too");
}

#[test]
fn a_migration_that_is_broken_off_leaves_the_store_as_it_was() {
    let (desk, whole) = (restored(), restored().records());
    let execute = |sql| rusqlite::Connection::open(desk.path("records.db")).unwrap().execute_batch(sql).unwrap();
    // The migration makes this table after most of its other work.
    execute("CREATE TABLE unscrubbed (a)");
    desk.xtask(2, MIGRATES);
    assert_eq!(format(&desk), 1);
    execute("DROP TABLE unscrubbed");
    desk.xtask(0, MIGRATES);
    assert_eq!((desk.records(), format(&desk)), (whole, 2));
}

#[test]
fn a_kill_at_any_moment_of_the_migration_damages_nothing() {
    let (whole, started) = (restored().records(), std::time::Instant::now());
    restored().xtask(0, MIGRATES);
    let (whole_time, mut rng) = (started.elapsed(), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        let desk = restored();
        let mut child = desk.command(MIGRATES).spawn().unwrap();
        std::thread::sleep(whole_time.mul_f64(rng.f64()));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(desk.records(), whole);
        desk.xtask(0, MIGRATES);
        assert_eq!((&desk.records(), format(&desk)), (&whole, 2));
    }
}

#[cfg(unix)]
#[test]
fn a_store_that_cannot_be_written_is_read_as_it_is() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{MetadataExt as _, PermissionsExt as _};
    use std::os::unix::process::CommandExt as _;

    for (file_mode, folder_mode) in [(0o444, 0o555), (0o444, 0o777), (0o666, 0o555)] {
        let (desk, whole) = (restored(), restored().records());
        rusqlite::Connection::open(desk.path("records.db"))
            .unwrap()
            .execute_batch("PRAGMA journal_mode = WAL")
            .unwrap();
        // Permissions do not bind root, so root runs a copy of the program as another user.
        let (program, built) = (desk.path("xtask"), env!("CARGO_BIN_EXE_test-engine-xtask"));
        let linked = std::process::Command::new("cp").arg(built).arg(&program).status();
        assert!(linked.unwrap().success());
        set_permissions(desk.path("records.db"), Permissions::from_mode(file_mode)).unwrap();
        set_permissions(desk.path(""), Permissions::from_mode(folder_mode)).unwrap();
        let run = |status, arguments: &[&str]| {
            let mut command = std::process::Command::new(&program);
            if desk.path("").metadata().unwrap().uid() == 0 {
                command.uid(65534);
            }
            command.args(arguments).current_dir(desk.path("")).env("USER", "ada");
            Printed::of(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(), status)
        };
        assert_eq!(run(0, &["records", "--json"]).lines(), whole);
        let id = whole.iter().find(|record| record["status"] == "extracted").unwrap()["id"].as_str().unwrap();
        run(0, &["show", id, "--audit"]).says("misprint");
        run(2, &["submit", id]).says("read-only");
        assert!(!desk.path("records.db-wal").exists());
        set_permissions(desk.path(""), Permissions::from_mode(0o700)).unwrap();
        assert_eq!(format(&desk), 1);
    }
}

#[test]
fn a_person_who_touched_a_record_under_format_1_still_has_it() {
    let desk = restored();
    desk.xtask(0, "run bill in --again --submit").says("2 submitted");
    let open: Vec<_> = desk.records().into_iter().filter(|record| record["status"] == "extracted").collect();
    assert_eq!(json!([open.len(), open[0]["value"]["note"]]), json!([1, "paid"]));
}
