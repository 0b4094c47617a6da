//! `--store postgres://…`.

use extract_tests::loopback::Reply;

use crate::database::{Schema, Server};
use crate::desk::{Desk, Printed, read_bill};
use crate::documents::wrong_total;

#[test]
fn copy_moves_a_sqlite_store_in_and_the_commands_go_on_there() {
    let Some(schema) = Schema::new() else { return };
    let desk = Desk::new(3, read_bill);
    let there = |status, line: &str| desk.xtask(status, &format!("{line} --store {}", schema.url));
    there(2, "records").says("there is no store");
    desk.xtask(0, "run bill in --submit");
    desk.xtask(0, &format!("copy records.db {}", schema.url)).says("3 copied");
    desk.xtask(0, &format!("copy records.db {}", schema.url)).says("3 already there");
    let id = desk.id();
    for line in ["records --json", "outbox --json", &format!("show {id} --json")] {
        assert_eq!(there(0, line).out, desk.xtask(0, line).out, "{line}");
    }
    there(0, "run bill in").says("3 already done");
    for act in
        [format!("reopen {id}"), format!("amend {id} /note \"paid\""), format!("submit {id}"), format!("erase {id}")]
    {
        there(0, &act);
    }
    desk.xtask(0, &format!("copy {} records.db", schema.url)).says("1 updated");
    assert_eq!(there(0, "outbox --json").out, desk.xtask(0, "outbox --json").says("erased").out);
}

#[test]
fn four_processes_pay_for_each_document_once() {
    let Some(schema) = Schema::new() else { return };
    let desk = Desk::new(80, read_bill);
    let line = format!("run bill in --submit --lease 600 --store {}", schema.url);
    for worker in [(); 4].map(|()| desk.command(&line).spawn().unwrap()) {
        Printed::of(worker, 0).says("0 flagged, 0 failed");
    }
    let events = desk.xtask(0, &format!("outbox --json --store {}", schema.url)).lines();
    assert_eq!((desk.server.count(), events.len()), (80, 80));
}

#[test]
fn a_suggested_command_has_no_password_and_works_with_the_variable() {
    let Some(server) = Server::start() else { return };
    let password = server.url.split([':', '@']).nth(2).unwrap();
    let bare = server.url.replace(&format!(":{password}"), "");
    let desk = Desk::new(1, |_| Reply::chat(&wrong_total(0)));
    for url in [&server.url, &format!("{bare}?password={password}"), &format!("{bare}?p%61ssword={password}")] {
        let printed = desk.xtask(0, &format!("run bill in --again --store {url}"));
        assert!(!format!("{}{}", printed.says(&bare).out, printed.err).contains(password), "{}", printed.out);
    }
    let mut list = desk.command(&format!("records --json --store {bare}"));
    Printed::of(list.env_remove("PGPASSWORD").spawn().unwrap(), 2).says("PGPASSWORD");
    assert_eq!(Printed::of(list.env("PGPASSWORD", password).spawn().unwrap(), 0).lines().len(), 1);
}
