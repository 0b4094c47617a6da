//! A store stays small, and its trail still reads whole.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::desk::{Desk, read_bill};
use crate::documents::{bill, reply};

fn bytes_of_trail(desk: &Desk) -> i64 {
    let sql = "SELECT sum(length(summary) + length(data)) FROM entries";
    Connection::open(desk.path("records.db")).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_text_file_is_stored_deflated_and_read_back_whole_until_it_is_erased() {
    let desk = Desk::new(0, read_bill);
    let text = bill(1) + &"Payment is due within thirty days.\n".repeat(100);
    desk.write("bill.txt", &text);
    desk.write("value.json", reply(1));
    desk.xtask(0, "add bill bill.txt --value value.json");
    let (id, store) = (desk.id(), Connection::open(desk.path("records.db")).unwrap());
    let stored: i64 = store.query_row("SELECT length(bytes) FROM files", [], |row| row.get(0)).unwrap();
    assert!(stored < text.len() as i64 / 10, "{stored}");
    drop(store);
    assert_eq!(desk.xtask(0, &format!("show {id} --original")).out, text);

    // Only the file has a raw line break here: the source is JSON.
    assert!(desk.stores("records.db", "days.\nPayment"));
    desk.xtask(0, &format!("erase {id}"));
    assert!(!desk.stores("records.db", "days.\nPayment"));
}

#[test]
fn an_amendment_of_a_long_record_is_stored_as_a_difference_and_read_as_a_whole_value() {
    let desk = Desk::new(0, read_bill);
    let items = Vec::from_iter((0..300).map(|row| format!("Bolt {}", row * 7919 % 10_007)));
    let lines = Vec::from_iter(items.iter().map(|item| json!({"item": item, "amount": 1})));
    let mut value = json!({"number": "B1X", "date": null, "note": null, "lines": lines, "total": 300});
    desk.write("bill.txt", format!("Bill B1X\n{} 1\n", items.join(" 1\n")));
    desk.write("value.json", value.to_string());
    desk.xtask(0, "add bill bill.txt --value value.json");
    let (id, before, mut values) = (desk.id(), bytes_of_trail(&desk), vec![value.clone()]);
    for (pointer, json) in [("/lines/0/item", "\"Nüt\""), ("/lines/299/amount", "2"), ("/total", "301")] {
        desk.xtask(0, &format!("amend {id} {pointer} {json}"));
        *value.pointer_mut(pointer).unwrap() = json.parse().unwrap();
        values.push(value.clone());
    }
    let grown = bytes_of_trail(&desk) - before;
    assert!(grown < 3 * 800, "{grown}");

    // The second copy adds a difference to a trail that is already there.
    desk.xtask(0, "copy records.db new.db");
    desk.xtask(0, &format!("submit {id}"));
    values.push(value);
    desk.xtask(0, "copy records.db new.db");
    for store in ["records.db", "new.db"] {
        let shown = desk.xtask(0, &format!("show {id} --json --store {store}")).lines().remove(0);
        let trail: Vec<Value> = shown["trail"].as_array().unwrap().iter().map(|entry| entry["value"].clone()).collect();
        assert_eq!(trail, values);
    }
    assert!(desk.stores("records.db", "Nüt") && desk.stores("records.db", r#"\"item\":\"Bolt 7919"#));
    desk.xtask(0, &format!("erase {id}"));
    assert!(!desk.stores("records.db", "Nüt") && !desk.stores("records.db", "Bolt 7919"));
}
