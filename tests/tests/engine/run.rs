//! `run` as a user runs it.

use extract_tests::loopback::Reply;
use serde_json::json;

use crate::desk::{Desk, read_bill};
use crate::documents::{PURCHASE, bill, number_in, reply, wrong_total};

#[test]
fn one_bad_file_stops_nothing_and_running_again_does_what_is_missing() {
    let desk = Desk::new(3, |request| match number_in(&request.body) {
        1 => Reply::chat(&wrong_total(1)),
        2 if request.index < 4 => Reply::chat("{}"),
        _ => read_bill(request),
    });
    desk.write("in/deeper/3.md", bill(3));
    desk.write("in/copy of 0.txt", bill(0));
    desk.write("in/broken.pdf", "%PDF-1.7 and no more");
    desk.write("in/list.xlsx", "other");
    desk.write("in/.hidden.txt", bill(9));
    let first = desk.xtask(1, "run bill in");
    first.says("2 clean, 1 flagged, 2 failed, 1 already done; 480 tokens (400 in, 80 out)");
    first.says("passed over 1 file").says("broken.pdf").says("failed[wrong_shape]").says("error[adds_up] at /total");
    assert_eq!(desk.records().len(), 3);
    let failed = desk.xtask(0, "records --status failed --json").lines();
    desk.xtask(0, &format!("show {} --audit", failed[0]["id"].as_str().unwrap())).says(r#""reply": "{}""#);

    std::fs::remove_file(desk.path("in/broken.pdf")).unwrap();
    let mut outcomes: Vec<_> =
        desk.xtask(0, "run bill in --json").lines().iter().map(|line| line["outcome"].to_string()).collect();
    outcomes.sort();
    assert_eq!(outcomes.join(","), r#""clean","skipped","skipped","skipped","skipped""#);
    assert_eq!((desk.server.count(), desk.records().len()), (5, 4));
    desk.xtask(0, "run bill --again in/0.txt").says("1 clean");
    desk.xtask(0, "run bill in --submit").says("; 3 submitted");
    desk.xtask(0, "run bill in --submit").says("; 0 submitted");
}

#[test]
fn globs_are_expanded_and_a_layout_is_no_document() {
    let desk = Desk::new(12, read_bill);
    desk.write("in/10.txt.layout.json", "not JSON");
    desk.xtask(0, "run bill in/1?.*").says("1 clean, 1 flagged, 0 failed").says("the layout file is not used");
}

#[test]
fn wrong_use_makes_no_store_and_no_call() {
    let desk = Desk::new(1, read_bill);
    desk.write("empty/.keep", "");
    for (line, words) in [
        ("run bill nowhere", "no file or folder nowhere"),
        ("run bill in/*.pdf", "no file or folder"),
        ("run bill empty", "found no PDF"),
        ("run bil in", "bill"),
        ("run purchase in", "--context"),
        ("run bill in --model nobody:x", "openai"),
        ("run bill in --concurrency 0", "concurrency"),
        ("run bill in --reask 4", "reask"),
        ("run bill in --timeout inf", "seconds"),
        ("run bill in --store no/folder.db", "folder exists"),
        ("records", "there is no store"),
    ] {
        desk.xtask(2, line).says(words);
    }
    assert!(!desk.path("records.db").exists() && desk.server.count() == 0);
}

#[test]
fn a_wrong_key_stops_the_run_and_a_dead_server_is_no_rejection() {
    let desk = Desk::new(20, |_| Reply::json(401, json!({"error": {"message": "no"}})));
    desk.xtask(2, "run bill in --concurrency 2").says("not authorised").says("the run stopped");
    assert!(desk.server.count() <= 2 && desk.records().is_empty());
    Desk::new(1, |_| Reply::html(502, "<html>")).xtask(2, "run bill in --retries 0").says("no answer for 1 document");
}

#[test]
fn a_429_is_waited_out() {
    let desk = Desk::new(8, |request| match request.index {
        0..4 => Reply::json(429, json!({"error": {"message": "slow down"}})).header("retry-after-ms", "10"),
        _ => read_bill(request),
    });
    desk.xtask(0, "run bill in --retries 4").says("8 clean");
}

#[test]
fn conventions_narrowing_pages_and_asking_again_reach_the_engine() {
    let desk = Desk::new(0, |request| match request.index {
        0 => Reply::chat("[]"),
        _ => Reply::chat(&reply(1).replace("2026-04-13", "2026-03-04")),
    });
    desk.write("a.txt", bill(1).replace("13 April 2026", "03/04/2026") + "\u{c}Terms and conditions");
    let line = desk.xtask(0, "run bill a.txt --dates dmy --narrow --reask 1 --pages 1 --json").lines().remove(0);
    assert_eq!(line["findings"][0]["code"], "not_in_source");
    let sent = desk.server.received().remove(0);
    assert!(sent.body.contains("2026-04-03") && !sent.body.contains("2026-03-04") && !sent.body.contains("Terms"));
    let shown = desk.xtask(0, &format!("show {} --json", desk.id())).lines().remove(0);
    assert_eq!(shown["trail"][0]["call"]["schema"], sent.json()["response_format"]["json_schema"]["schema"]);

    let lines = desk.xtask(0, "run bill a.txt --dates mdy --decimals comma --again --json").lines();
    assert!(lines[0]["findings"].as_array().unwrap().iter().all(|finding| finding["path"] != "/date"));
}

#[cfg(feature = "data")]
#[test]
fn values_in_a_pdf_are_stored_with_their_page_regions() {
    let desk = Desk::new(0, |_| Reply::chat(&reply(1).replace("B1X", "Total")));
    let mut command = desk.command("run bill --json");
    let pattern = extract_tests::data("pdf-invoices/**/*.pdf");
    let output = command.arg(pattern).output().unwrap();
    assert!(desk.records().len() > 5, "{}", String::from_utf8_lossy(&output.stderr));
    let regions = desk.records().into_iter().map(|record| {
        let shown = desk.xtask(0, &format!("show {} /number --json", record["id"].as_str().unwrap())).lines();
        shown[0]["locations"][0]["places"][0]["regions"][0].clone()
    });
    assert!(regions.filter(|region| region["right"].as_f64() > region["left"].as_f64()).count() > 2);
}

#[test]
fn asking_again_is_advised_only_where_it_is_off() {
    let desk = Desk::new(1, |_| Reply::chat("{}"));
    desk.xtask(1, "run bill in").says("allow asking again");
    assert!(!desk.xtask(1, "run bill in --reask 1").says("enforce schemas").err.contains("asking again"));
}

#[test]
fn an_erased_record_is_not_called_done() {
    let desk = Desk::new(1, read_bill);
    desk.xtask(0, "run bill in");
    desk.xtask(0, &format!("erase {}", desk.id()));
    desk.xtask(0, "run bill in --again").says("0.txt: the record is erased").says("0 already done, 1 erased;");
    desk.xtask(0, "run bill in --again=all-and-erased").says("1 clean");
}

#[test]
fn the_closing_hints_are_commands_that_work() {
    let desk = Desk::new(1, |_| Reply::chat(PURCHASE));
    desk.write("prices.json", "{}");
    let ran = desk.xtask(0, "run purchase in --store other.db --context prices.json");
    let hints: Vec<_> = ran.out.lines().filter_map(|line| Some(line.split_once(": cargo xtask ")?.1)).collect();
    let [records, review] = hints[..] else { panic!("{}", ran.out) };
    desk.xtask(0, records).says("1 error");
    assert_eq!(desk.xtask(0, review).says("wrote review.html: 1 record, 1 flagged").err, "");
    assert!(!Desk::new(1, read_bill).xtask(0, "run bill in").out.contains("cargo xtask"));
}
