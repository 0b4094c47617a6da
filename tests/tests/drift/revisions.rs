//! `check` and `check --against` after real edits to real types.

use std::fs;

use serde_json::Value;

use crate::builds::{ORDERS, PARTIES, PROMPT, workspace};
use crate::folder::Folder;
use crate::scratch::turn;

/// The path and the classes of each change that has a class.
fn against(folder: &Folder, status: i32) -> Vec<String> {
    let lines = folder.cargo(&["xtask", "check", "--against", "HEAD", "--json"]).ends(status, &[]).stdout;
    let lines = lines.lines().map(|line| line.parse::<Value>().unwrap()).filter(|line| line["classes"][0].is_string());
    lines.map(|line| format!("{} {}", line["path"].as_str().unwrap(), line["classes"]).replace('"', "")).collect()
}

#[test]
fn a_changed_contract_needs_a_higher_version() {
    let _turn = turn();
    let (_guard, folder) = workspace();
    folder.cargo(&["xtask", "check", "--against", "HEAD"]).ends(2, &["HEAD", "git repository"]);
    folder.commit();
    folder.cargo(&["xtask", "check", "--against", "v9"]).ends(2, &["unknown revision v9"]);
    assert_eq!(against(&folder, 0), [""; 0]);

    for (file, old, new, status, expected) in [
        (ORDERS, "/// Net.", "/// Gross.", 0, "/lines/*/amount [prompt]"),
        (PROMPT, "All", "Most", 0, " [prompt]"),
        (ORDERS, "range = 0..=100", "local(range = 0..=100)", 0, "/lines/*/amount [prompt]"),
        (ORDERS, "0..=100", "0..=99", 1, "/lines/*/amount [breaks-records]"),
        (ORDERS, "pub total", "pub tax: Decimal, pub total", 1, "/tax [breaks-records,breaks-consumers]"),
        (ORDERS, "== total", "== total, within = 1", 1, " [rules]"),
        (ORDERS, "pub note", "#[extract(needed)] pub note", 1, "/lines/*/note [rules]"),
        (ORDERS, "locked,", "locked, max_bytes = 99,", 1, " [breaks-records]"),
        (PARTIES, "Seller", "Seller, Agent", 1, "/buyer/role [breaks-consumers]"),
        (PARTIES, "pub name: String", "#[extract(from_str)] pub name: char", 1, "/buyer/name [breaks-records]"),
    ] {
        let before = folder.read(file);
        folder.edit(file, old, new);
        assert_eq!(against(&folder, status), [expected], "{new}");
        folder.write(file, &before);
    }

    // An export accepts the drift, and does not excuse the version.
    folder.edit(ORDERS, "== total", "<= total");
    folder.cargo(&["xtask", "check"]).ends(1, &["the rule adds_up went from", "<= total", "[rules]"]);
    folder.cargo(&["xtask", "export"]).ends(0, &[]);
    folder.cargo(&["xtask", "check", "--against", "HEAD"]).ends(1, &["write `version = 2`"]);
    folder.edit(ORDERS, "version = 1", "version = 2");
    folder.cargo(&["xtask", "export"]).ends(0, &[]);
    assert_eq!(against(&folder, 0), [" [rules]"]);
    folder.commit();
    folder.edit(ORDERS, "version = 2", "version = 1");
    folder.cargo(&["xtask", "check", "--against", "HEAD"]).ends(1, &["may never fall"]);
    folder.edit(ORDERS, "version = 1", "version = 2");

    // A document keeps its history when it moves to another crate, and its files move with it.
    let parties = folder.read(PARTIES);
    let (rest, card) = parties.split_at(parties.rfind("#[derive").unwrap());
    let orders = folder.read(ORDERS);
    folder.write(PARTIES, rest);
    folder.write(ORDERS, &format!("{orders}{}", card.replace("String", "u8")));
    folder
        .cargo(&["xtask", "export"])
        .ends(0, &["removed parties/schemas/card.lock", "created orders/schemas/card.lock"]);
    assert_eq!(against(&folder, 1), ["/holder [breaks-records,breaks-consumers]"]);
    folder.write(ORDERS, &orders);
    folder.cargo(&["xtask", "check", "--against", "HEAD"]).ends(1, &["card: removed"]);

    fs::remove_dir_all(folder.0.join("orders/schemas")).unwrap();
    folder.commit();
    folder.cargo(&["xtask", "check", "--against", "HEAD"]).ends(0, &["order: added"]);
    folder.cargo(&["xtask", "export"]).ends(0, &[]);
    folder.edit("orders/schemas/order.lock", "\nversion", "\n<<<<<<< ours\nversion");
    folder.commit();
    folder
        .cargo(&["xtask", "check", "--against", "HEAD"])
        .ends(2, &["HEAD:orders/schemas/order.lock has merge markers"]);
}
