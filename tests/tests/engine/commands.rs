//! The record commands as a reviewer runs them.

use extract_tests::loopback::Reply;
use serde_json::{Value, json};

use crate::desk::{Desk, read_bill};
use crate::documents::{PURCHASE, reply, wrong_total};

fn flagged() -> (Desk, String) {
    let desk = Desk::new(1, |_| Reply::chat(&wrong_total(0)));
    desk.xtask(0, "run bill in --actor robot").says("1 flagged");
    let id = desk.id()[..12].to_owned();
    (desk, id)
}

fn trail(desk: &Desk, line: &str) -> Vec<Value> {
    desk.xtask(0, &format!("show {line} --json")).lines()[0]["trail"].as_array().unwrap().clone()
}

#[test]
fn a_folder_becomes_a_submitted_record_that_explains_itself() {
    let (desk, id) = flagged();
    desk.xtask(0, "records --flagged").says(&format!("{id}  bill      extracted  1 error"));
    desk.xtask(1, &format!("submit {id}")).says("error[adds_up] at /total");
    desk.xtask(1, &format!("amend {id} /total \"9.50\"")).says("error[type] at /total");
    desk.xtask(2, &format!("amend {id} /date 2026-04-13")).says("double quotes");
    desk.xtask(0, &format!("amend {id} /total -5 --actor ada")).says("adds_up");
    desk.xtask(2, &format!("amend {id} /total 1 --revision 1")).says("conflict");
    desk.xtask(0, &format!("amend {id} /total 9.50 --actor bob --revision 2"));
    desk.xtask(0, &format!("submit {id} {id}")).says("submitted");
    desk.xtask(2, &format!("amend {id} /total 1")).says("reopen");
    desk.xtask(0, "records --json").says(&format!(r#""status":"submitted","value":{},"findings":[]"#, reply(0)));

    let total = desk.xtask(0, &format!("show {id} /total"));
    total.says("/total = 9.50").says("Set by\n  bob").says("page 1: Total [9.50]").says("-> 59.00").says("-5 -> 9.50");
    let date = desk.xtask(0, &format!("show {id} /date"));
    assert!(!date.says("the model chat:test, run by robot").out.contains("amend by"));
    let shown = desk.xtask(0, &format!("show {id} /total --json")).lines().remove(0);
    assert_eq!((&shown["path"], &shown["set_by"]["number"]), (&json!("/total"), &shown["trail"][3]["number"]));
    desk.xtask(2, &format!("show {id} /nothing")).says("no value at /nothing");

    desk.xtask(0, &format!("reopen {id}")).says("extracted");
    let trail = trail(&desk, &id);
    let actions: Vec<_> = trail.iter().map(|entry| entry["action"].as_str().unwrap()).collect();
    assert_eq!(actions, ["extract", "submit_blocked", "amend", "amend", "submit", "reopen"]);
    assert_ne!(trail[5]["actor"], "");
    assert_eq!(trail[0]["call"]["answers"][0]["response"]["usage"]["prompt_tokens"], 100);
}

#[test]
fn a_waiver_shows_with_its_reason_and_lets_the_record_pass() {
    let (desk, id) = flagged();
    desk.xtask(2, &format!("waive {id} /total sums --reason x")).says("adds_up");
    desk.xtask(0, &format!("waive {id} /total adds_up --reason misprint --actor ada"));
    desk.xtask(0, &format!("show {id} /lines/0/amount")).says("waived error[adds_up]").says(": misprint");
    assert_eq!(desk.records()[0]["findings"][0]["waived"], true);
    desk.xtask(0, "records --flagged").says("no records");
    desk.xtask(0, &format!("submit {id}"));
}

#[test]
fn a_price_that_changes_between_run_and_submit_blocks_the_submit() {
    let desk = Desk::new(1, |_| Reply::chat(PURCHASE));
    desk.write("prices.json", r#"{"M8": 40}"#);
    desk.xtask(0, "run purchase in --context prices.json").says("1 clean");
    let (id, before) = (desk.id(), desk.records()[0]["context_version"].clone());
    desk.xtask(0, "recheck --context prices.json").says("1 record checked: 0 blocked");
    desk.xtask(2, "recheck").says("--context");

    desk.write("prices.json", r#"{"M8": 45}"#);
    desk.xtask(2, &format!("submit {id}")).says("--context");
    desk.xtask(1, &format!("submit {id} --context prices.json")).says("list_price");
    assert_eq!(desk.records()[0]["status"], "extracted");
    assert_ne!(desk.records()[0]["context_version"], before);
    desk.xtask(1, "recheck --context prices.json").says("1 blocked");

    desk.xtask(0, &format!("waive {id} /cents list_price --reason quoted"));
    desk.xtask(0, &format!("amend {id} /sku \"M9\" --context prices.json")).says("\n  error[list_price]");
    desk.xtask(0, &format!("waive {id} /cents list_price --reason quoted"));
    desk.xtask(0, &format!("submit {id} --context prices.json --context-version May"));
    assert_eq!(desk.records()[0]["context_version"], "May");
}

#[test]
fn an_id_names_one_record_or_the_command_says_why_not() {
    let desk = Desk::new(1, |request| if request.index == 0 { read_bill(request) } else { Reply::chat(PURCHASE) });
    desk.write("prices.json", "{}");
    desk.xtask(0, "run bill in");
    desk.xtask(0, "run purchase in --context prices.json");
    let id = desk.id();
    desk.xtask(2, &format!("show {id}")).says("(bill, purchase)");
    desk.xtask(2, &format!("erase {}", &id[..2])).says("6 characters");
    desk.xtask(2, &format!("erase {id} missing")).says("no record has the id missing");
    desk.xtask(0, &format!("show {id} --document purchase")).says("M8");
    desk.xtask(1, "recheck --context prices.json").says("2 records checked: 1 blocked");
    desk.xtask(0, &format!("erase {id}"));
    assert!(desk.records().iter().all(|record| record["status"] == "erased" && record["value"].is_null()));
}

#[test]
fn text_stays_text_in_csv_and_in_a_terminal() {
    let notes = ["=SUM(A1)", " @x", "+1", "-1", "'q", "007", "a,\"b\"\nc", "\u{1b}[2J\u{9b}"];
    let desk = Desk::new(notes.len(), move |request| {
        let text = reply(0).replace("null", &json!(notes[request.index]).to_string()).replace("9.50", "-9.50");
        Reply::chat(&text)
    });
    desk.xtask(0, "run bill in");
    let csv = desk.xtask(0, "records --csv");
    csv.says(r#""id","document","status","revision","name","findings","/number","/date","/note","/lines","/total""#);
    for cell in ["'=SUM(A1)", "' @x", "'+1", "'-1", "''q", "007", "a,\"\"b\"\"\nc"] {
        csv.says(&format!(",\"2026-04-13\",\"{cell}\",\"[{{"));
    }
    csv.says("]\",-9.50\n");
    for record in desk.records() {
        let shown = desk.xtask(0, &format!("show {} --audit", record["id"].as_str().unwrap()));
        assert!(!shown.out.contains(['\u{1b}', '\u{9b}']));
    }
}

#[test]
fn a_copy_brings_trails_and_erasures_and_overwrites_no_history() {
    let desk = Desk::new(3, read_bill);
    desk.xtask(0, "run bill in");
    let ids: Vec<String> = desk.records().iter().map(|record| record["id"].as_str().unwrap().to_owned()).collect();
    let erased = desk.records()[1]["value"]["number"].as_str().unwrap().to_owned();
    desk.xtask(0, "copy records.db new.db").says("3 copied");
    desk.xtask(0, "copy records.db new.db").says("0 copied, 0 updated, 3 already there");

    desk.xtask(0, &format!("amend {} /note \"paid\"", ids[0]));
    desk.xtask(0, &format!("erase {}", ids[1]));
    assert!(desk.stores("new.db", &erased));
    desk.xtask(0, "copy records.db new.db").says("2 updated");
    assert!(!desk.stores("new.db", &erased));
    for id in &ids {
        let show = |store| desk.xtask(0, &format!("show {id} --audit --store {store}")).out;
        assert_eq!(show("new.db"), show("records.db"));
    }

    desk.xtask(0, &format!("submit {} --store new.db", ids[2]));
    desk.xtask(0, &format!("amend {} /note \"other\"", ids[2]));
    desk.xtask(1, "copy records.db new.db").says("1 in conflict");
    assert_eq!(trail(&desk, &format!("{} --store new.db", ids[2]))[1]["action"], "submit");
}

#[tokio::test]
async fn the_commands_run_inside_a_projects_own_runtime() {
    let desk = Desk::new(0, read_bill);
    let store = desk.path("records.db");
    drop(extract_core::engine::store::Sqlite::open(&store).unwrap());
    let status =
        extract_xtask::Xtask::new().run_from(["xtask", "records", "--json", "--store", store.to_str().unwrap()]);
    assert_eq!(status, std::process::ExitCode::SUCCESS);
}

#[test]
fn a_mistyped_type_is_no_type_without_records() {
    let (desk, id) = flagged();
    for command in ["records", "review", "recheck", "copy records.db new.db", &format!("show {id}")] {
        desk.xtask(2, &format!("{command} --document bil")).says("no document type `bil`; the types are: bill");
    }
    assert!(!desk.path("new.db").exists() && !desk.path("review.html").exists());
    desk.xtask(0, "records --document purchase").says("no records");

    // This binary has the example types, and only the store knows `bill`.
    let mut other = std::process::Command::new(env!("CARGO_BIN_EXE_test-xtask"));
    let listed = other.args(["records", "--document", "bill"]).current_dir(desk.path("")).output().unwrap();
    assert!(listed.status.success() && String::from_utf8_lossy(&listed.stdout).contains(&id));
}

#[test]
fn removing_an_item_hides_no_finding_of_another() {
    let invented = r#"5.50},{"item":"Glue","amount":7.10},{"item":"Tape","amount":8.20}]"#;
    let desk = Desk::new(1, move |_| Reply::chat(&reply(0).replace("5.50}]", invented)));
    desk.xtask(0, "run bill in");
    let amend = |status, rest: &str| desk.xtask(status, &format!("amend {} {rest}", desk.id()));
    for pointer in ["/lines/4", "/lines/-", "/lines/01", "/lines/0/amount", "/total", "lines"] {
        amend(2, &format!("{pointer} --remove")).says("has no list's item at");
    }
    amend(2, "/lines/3").says("<JSON>");
    amend(2, "/lines/3 null --remove").says("cannot be used with");

    desk.xtask(0, &format!("waive {} /lines/2/amount not_in_source --reason handwritten", desk.id()));
    amend(2, "/lines/2 --remove --revision 1").says("conflict");
    amend(0, "/lines/2 --remove").says("\n  error[not_in_source] at /lines/2/amount").says("adds_up");
    amend(0, "/lines/2 --remove --json").says(&format!(r#""value":{},"findings":[]"#, reply(0)));
}
