//! What a newer release wrote is refused as newer, and left as it is.

use extract_core::engine::Engine;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_tests::store_files::set_member;
use rusqlite::Connection;

use crate::desk::{Desk, read_bill};
use crate::documents::{Bill, bill, reply};

fn contents(desk: &Desk) -> String {
    let sql = "SELECT (SELECT group_concat(status || body) FROM records) || (SELECT group_concat(source) FROM sources)
                   || (SELECT group_concat(summary || data) FROM entries)";
    Connection::open(desk.path("records.db")).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn an_unknown_format_field_action_or_source_is_refused_untouched() {
    let acts = &["amend ID /note null", "submit ID", "run bill in --again", "show ID"][..];
    let of_the_trail = &["show ID", "copy records.db new.db"][..];
    for (table, column, json_path, value, commands) in [
        ("records", "body", "$.format", "3", acts),
        ("records", "body", "$.signature", "1", acts),
        ("records", "body", "$.content.priority", "1", acts),
        ("records", "body", "$.content.amendments[0].note", "1", acts),
        ("records", "body", "$.content.conventions[0]", "'ydm'", acts),
        ("entries", "summary", "$.content.action", "'approve'", of_the_trail),
        ("entries", "data", "$.content.witness", "1", of_the_trail),
        ("sources", "source", "$.format", "99", acts),
        ("sources", "source", "$.tables", "1", acts),
        ("sources", "source", "$.decimals", "'apostrophe'", acts),
    ] {
        let desk = Desk::new(1, read_bill);
        desk.xtask(0, "run bill in");
        let id = desk.id();
        desk.xtask(0, &format!("amend {id} /note null"));
        set_member(&desk.path("records.db"), table, column, json_path, value);
        let before = contents(&desk);
        for command in commands {
            desk.xtask(2, &command.replace("ID", &id)).says("written by a newer release");
        }
        assert_eq!((contents(&desk), desk.server.count()), (before, 1), "{column} {json_path}");
    }
}

#[tokio::test]
async fn a_store_that_a_newer_release_migrates_while_it_is_open_takes_no_more_writes() {
    let desk = Desk::new(0, read_bill);
    let engine = Engine::<Bill>::new(Sqlite::open(desk.path("records.db")).unwrap());
    Connection::open(desk.path("records.db")).unwrap().execute_batch("PRAGMA user_version = 3").unwrap();
    let error = engine.add("a", Input::text(bill(1)), "ada", &reply(1)).await.unwrap_err();
    assert!(error.to_string().contains("written by a newer release"), "{error}");
}
