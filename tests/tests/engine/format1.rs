//! A store as the first release wrote it. `format1.sql` never changes: a later format adds a file of its own.

use serde_json::json;

use crate::desk::{Desk, read_bill};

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

#[test]
fn a_record_of_a_later_format_is_refused() {
    let desk = restored();
    let sql = r#"UPDATE records SET body = '{"format":3,"content":[]}'"#;
    rusqlite::Connection::open(desk.path("records.db")).unwrap().execute_batch(sql).unwrap();
    desk.xtask(2, "records").says("upgrade");
    desk.xtask(2, "run bill in/0.txt --again").says("upgrade");
    assert_eq!(desk.server.count(), 0);
}
