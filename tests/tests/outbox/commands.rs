//! `outbox` and `outbox ack`.

use crate::desk::{Desk, read_bill};

#[test]
fn the_commands_list_and_acknowledge() {
    let desk = Desk::new(2, read_bill);
    desk.xtask(2, "outbox").says("there is no store");
    desk.xtask(0, "run bill in --submit");
    let events = desk.xtask(0, "outbox --json").lines();
    let (event, id) = (events[0]["event"].as_str().unwrap(), events[0]["id"].as_str().unwrap());
    desk.xtask(0, "outbox").says(event).says("submitted").says(&id[..12]);
    for _ in 0..2 {
        desk.xtask(0, &format!("outbox ack {event} --reference P-7 --store records.db --actor erp"));
    }
    assert_eq!(desk.xtask(0, "outbox --json").lines(), events[1..]);
    desk.xtask(0, &format!("show {id}")).says(&format!("acknowledge by erp: {event} as P-7"));
    desk.xtask(2, "outbox ack 0-0").says("no such event");
    desk.xtask(0, &format!("outbox --store records.db ack {}", events[1]["event"].as_str().unwrap()));
    desk.xtask(0, "outbox").says("no pending events");
}

#[test]
fn a_postgres_url_is_never_taken_for_a_file_or_repeated() {
    let desk = Desk::new(1, read_bill);
    let reason = if cfg!(feature = "postgres") { "the URL is malformed" } else { "needs the feature `postgres`" };
    for store in
        ["postgres://ada:SECRET@/db", "postgresql:/ada:SECRET@localhost", "POSTGRES://ada:SECRET@", "password=SECRET"]
    {
        let printed = desk.xtask(2, &format!("run bill in --store {store}"));
        assert!(!printed.says(reason).err.contains("SECRET") && !desk.path(store).exists());
    }
}
