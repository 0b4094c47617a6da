//! What `review` writes, read without a browser.

use serde_json::json;

use crate::stock::{ACTIVE, active, bills, blocks, empty, page, scan};

fn listed(desk: &crate::desk::Desk) -> Vec<String> {
    let records = blocks(desk, "summary");
    records.iter().map(|record| format!("{} {}", record["id"], record["standing"]).replace('"', "")).collect()
}

#[test]
fn flagged_records_come_first_and_filters_apply() {
    let desk = bills(4);
    desk.xtask(0, "submit b0");
    desk.xtask(0, "erase b1");
    desk.xtask(0, "review").says("wrote review.html: 4 records, 1 flagged");
    assert_eq!(listed(&desk), ["b2 blocked", "b3 clean", "b0 submitted", "b1 erased"]);
    assert!(page(&desk).contains("B3X") && !page(&desk).contains("B1X"));
    desk.xtask(0, "review --flagged");
    assert_eq!(listed(&desk), ["b2 blocked"]);
}

#[test]
fn values_keep_their_digits_and_say_who_set_or_waived_them() {
    let desk = bills(3);
    desk.xtask(0, "amend b2 /total 9.000000000000000000010 --actor ada");
    desk.xtask(0, "waive b2 /total adds_up --reason rounded --actor bo");
    desk.xtask(0, "review").says("0 flagged");
    let record = &blocks(&desk, "record")[2];
    assert!(record["value"].as_str().unwrap().contains(r#""total":9.000000000000000000010"#));
    assert_eq!(record["amended_by"], json!({"/total": "ada"}));
    assert_eq!(record["findings"][0]["waiver"], json!({"actor": "bo", "reason": "rounded"}));
}

#[test]
fn document_text_cannot_leave_its_block() {
    let desk = empty();
    active(&desk, "records.db");
    desk.xtask(0, "review");
    assert!(!page(&desk).contains("<img") && !page(&desk).contains("<!--<"));
    assert!(blocks(&desk, "printed")[0]["pages"][0]["text"].as_str().unwrap().contains(ACTIVE));
}

#[test]
fn images_past_the_limit_are_left_out_with_a_warning() {
    let desk = scan();
    desk.xtask(0, "review");
    assert!(blocks(&desk, "images")[0]["1"].as_str().unwrap().starts_with("data:image/jpeg;base64,/9j/"));
    desk.xtask(0, "review --images 0").says("1 image left out");
    assert_eq!(blocks(&desk, "images")[0], json!({}));
    assert_eq!(blocks(&desk, "printed")[0]["pages"][0]["words"], json!([["9.50", 0, [0.5, 0.5, 1.0, 1.0]]]));
}

#[test]
fn the_page_names_the_command_that_opens_its_records() {
    let desk = empty();
    active(&desk, "april's.db");
    desk.xtask(0, "review --store april's.db --command ours");
    assert_eq!(blocks(&desk, "session")[0]["command"], r#"ours serve --store="april's.db""#);
}

#[test]
fn only_a_review_page_is_overwritten() {
    let desk = bills(1);
    desk.xtask(2, "review --out records.db").says("is no review page");
    assert_eq!(desk.records().len(), 1);
    desk.xtask(2, "review --out .").says("it is not a file");
    desk.xtask(2, "review --out absent/page.html").says("there is no folder absent");
    desk.xtask(2, "review --store absent.db").says("there is no store at absent.db");
    assert!(!desk.path("review.html").exists());
}

#[cfg(unix)]
#[test]
fn the_page_is_for_its_owner_alone() {
    use std::os::unix::fs::PermissionsExt as _;
    let desk = bills(1);
    desk.xtask(0, "review");
    assert_eq!(desk.path("review.html").metadata().unwrap().permissions().mode() & 0o077, 0);
}
