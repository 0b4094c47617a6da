//! `patch`, `add`, `reject` and `waive --rule` as a reviewer runs them.

use extract_core::engine::source::{Input, InputFile};
use extract_core::engine::{DynEngine, Engine, ErrorKind, Status};
use extract_tests::loopback::Reply;
use serde_json::json;

use crate::desk::{Desk, actions, codes, engine, extract, read_bill, script};
use crate::documents::{Bill, bill, reply, wrong_total};

#[test]
fn a_patch_is_read_from_a_file_as_users_save_it() {
    let desk = Desk::new(1, |_| Reply::chat(&wrong_total(0)));
    desk.xtask(0, "run bill in");
    let id = desk.id();
    desk.write("good.json", "\u{feff}[\r\n  {\"op\": \"replace\", \"path\": \"/total\", \"value\": 9.50}\r\n]\r\n\r\n");
    desk.write("misshapen.json", r#"[{"op": "replace", "path": "/total", "value": "9.50"}]"#);
    desk.write("astray.json", r#"[{"op": "remove", "path": "/lines/7"}]"#);
    desk.xtask(0, &format!("show {id}")).says("9.50").says("49.50");
    desk.xtask(1, &format!("patch {id} misshapen.json")).says("error[type] at /total");
    desk.xtask(2, &format!("patch {id} astray.json")).says("operation 1");
    desk.xtask(2, &format!("patch {id} missing.json")).says("cannot read missing.json");
    desk.xtask(0, &format!("patch {id} good.json --revision 1 --actor ada --json")).says(&reply(0));
    desk.xtask(0, &format!("show {id} /total")).says("Set by\n  ada").says("patch by ada");

    let is_new = || desk.xtask(0, &format!("submit {id} --json")).lines()[0]["new"].clone();
    assert_eq!([is_new(), is_new()], [true, false]);
}

#[test]
fn a_reply_of_the_wrong_shape_is_counted_and_can_be_mended_and_added() {
    let desk = Desk::new(1, |_| Reply::chat(&reply(0).replace("9.50", "99999").replace("B0X", "B7X")));
    desk.xtask(1, "run bill in").says("show ID --reply");
    for command in ["records --json", "records --csv", "records --flagged", "review"] {
        let printed = desk.xtask(0, command);
        assert!(printed.err.contains("1 failed document") && !printed.out.contains("failed"), "{command}");
    }
    let id = desk.xtask(0, "records --status failed --json").lines()[0]["id"].as_str().unwrap().to_owned();
    let replied = desk.xtask(0, &format!("show {id} --reply")).out;
    desk.write("value.json", &replied);
    desk.xtask(1, "add bill in/0.txt --value value.json").says("error[range] at /total");

    desk.write("value.json", replied.replace("99999", "9.50"));
    let added = desk.xtask(0, "add bill in/0.txt --value value.json --actor ada --json").lines().remove(0);
    assert_eq!(
        json!([added["id"], added["name"], added["findings"][0]["code"]]),
        json!([id, "in/0.txt", "not_in_source"])
    );
    desk.xtask(2, "add bill in/0.txt --value value.json").says("has a value already");
    desk.xtask(0, &format!("show {id} /total")).says("Set by\n  ada").says("Total [9.50]");
    desk.xtask(0, "run bill in").says("1 already done");
    assert_eq!((desk.server.count(), desk.xtask(0, &format!("show {id} --original")).out), (1, bill(0)));
}

#[test]
fn an_added_value_is_neither_replaced_by_a_model_nor_submitted_unasked() {
    let desk = Desk::new(1, read_bill);
    desk.write("value.json", reply(0).replace("null", r#""typed""#));
    desk.xtask(0, "add bill in/0.txt --value value.json");
    desk.xtask(0, "run bill in --submit").says("0 submitted");
    desk.xtask(0, "run bill in --again").says("model_disagrees");
    assert_eq!(desk.records()[0]["value"]["note"], "typed");
}

#[test]
fn a_rejected_document_is_neither_submitted_nor_extracted_until_it_is_reopened() {
    let desk =
        Desk::new(2, |request| if request.body.contains("B0X") { read_bill(request) } else { Reply::chat("{}") });
    let lines = desk.xtask(1, "run bill in --concurrency 1 --json").lines();
    let [good, failed] = [0, 1].map(|index| lines[index]["id"].as_str().unwrap());
    desk.xtask(2, &format!("reject {good}")).says("--reason");
    for id in [good, failed] {
        desk.xtask(0, &format!("reject {id} --reason advertising")).says("rejected");
    }
    desk.xtask(2, &format!("submit {good}")).says("the record is rejected");
    desk.xtask(0, "run bill in --again=all-and-erased --submit").says("2 already done").says("0 submitted");
    desk.xtask(0, "recheck").says("0 records checked");
    desk.xtask(0, &format!("show {good}")).says("reject by").says("advertising");
    assert_eq!((desk.server.count(), desk.xtask(0, "records --status rejected --json").lines().len()), (2, 2));

    desk.xtask(0, &format!("reopen {failed}")).says("failed");
    desk.xtask(0, &format!("reopen {good}")).says("extracted");
    desk.xtask(0, &format!("submit {good}"));
    desk.xtask(2, &format!("reject {good} --reason late")).says("reopen it first");
}

#[test]
fn one_waiver_is_for_one_finding() {
    let desk = Desk::new(0, read_bill);
    desk.write("photo.png", b"\x89PNG");
    desk.write("value.json", r#"{"iban": "DE02120300000000202051"}"#);
    desk.xtask(0, "add payment photo.png --value value.json").says("expected an account of this supplier");
    let waive =
        |status, rest: &str| desk.xtask(status, &format!("waive {} /iban unchecked --reason seen{rest}", desk.id()));
    waive(2, "").says("`known_account`").says("''");
    waive(2, " --rule other").says("no finding with this pointer, code and rule");
    waive(0, " --rule=").says("\n  error[unchecked] at /iban: cannot check `known_account`");
    desk.xtask(1, &format!("submit {}", desk.id()));
    waive(0, " --rule known_account");
    desk.xtask(0, &format!("submit {}", desk.id()));
}

#[tokio::test]
async fn a_preview_gives_the_findings_of_a_patch_and_writes_nothing() {
    let model = script(&[reply(1), String::from("{}")]);
    let (typed, engine) = (engine(&model), |typed: &Engine<Bill>| DynEngine::from(typed.clone()));
    let record = extract(&typed).await.unwrap();
    let patch = r#"[{"op": "replace", "path": "/total", "value": 1}]"#;
    let preview = engine(&typed).preview("a", record.revision(), "ada", patch).await.unwrap();
    assert_eq!(codes(preview.findings()), ["adds_up /total"]);
    assert_eq!((typed.record("a").await.unwrap(), actions(&typed).await), (Some(record), vec!["extract"]));

    typed.extract("failed", Input::text(bill(2)), "robot").await.unwrap_err();
    let patch = format!(r#"[{{"op": "add", "path": "", "value": {}}}]"#, wrong_total(2));
    let preview = engine(&typed).preview("failed", 0, "ada", &patch).await.unwrap();
    assert_eq!((preview.status(), codes(preview.findings())), (Status::Extracted, vec!["adds_up /total".to_owned()]));
}

#[tokio::test]
async fn a_value_is_added_only_under_a_usable_id_and_never_over_a_submitted_one() {
    let (engine, value) = (engine(&script(&[])), reply(1));
    let add = async |id: &str| engine.add(id, Input::text(bill(1)), "ada", &value).await;
    assert!(add("").await.unwrap_err().to_string().contains("id must have 1 to"));
    add("a").await.unwrap();
    engine.submit("a", 1, "ada").await.unwrap();
    assert!(add("a").await.unwrap_err().to_string().contains("reopen it first"));
}

#[tokio::test]
async fn a_file_that_cannot_be_read_stays_with_the_value_that_is_typed_for_it() {
    let engine = engine(&script(&[]));
    let queued = engine.enqueue(InputFile::from_bytes([0, 0xFF]), "client").await.unwrap();
    let record = engine.add(queued.id(), Input::text(""), "ada", &reply(1)).await.unwrap();
    assert_eq!(engine.records().original(&record).await.unwrap().unwrap().bytes(), [0, 0xFF]);
}

#[tokio::test]
async fn no_act_is_done_on_a_revision_that_its_actor_has_not_seen() {
    let engine = engine(&script(&[reply(1)]));
    extract(&engine).await.unwrap();
    let record = engine.amend("a", 1, "bob", "/note", r#""unseen""#).await.unwrap();
    for revision in [1, 3] {
        let refusals = [
            engine.submit("a", revision, "ada").await.unwrap_err(),
            engine.reject("a", revision, "ada", "junk").await.unwrap_err(),
            engine.erase("a", revision, "ada").await.unwrap_err(),
        ];
        assert_eq!(refusals.map(|error| error.kind()), [ErrorKind::Conflict; 3]);
    }
    assert_eq!(engine.record("a").await.unwrap(), Some(record));
}

#[tokio::test]
async fn a_rejected_or_an_erased_record_is_not_rechecked() {
    let engine = engine(&script(&[reply(1)]));
    let before = extract(&engine).await.unwrap();
    engine.reject("a", 1, "ada", "junk").await.unwrap();
    assert!(engine.reject("a", 2, "ada", "junk").await.unwrap_err().to_string().contains("rejected already"));
    assert_eq!(engine.recheck("a", "ada").await.unwrap_err().kind(), ErrorKind::WrongStatus);
    let tombstone = engine.erase("a", 2, "ada").await.unwrap();
    assert_eq!((tombstone.version(), tombstone.fingerprint()), (before.version(), before.fingerprint()));
    assert_eq!(engine.recheck("a", "ada").await.unwrap_err().kind(), ErrorKind::WrongStatus);
    assert_eq!(actions(&engine).await, ["extract", "reject", "erase"]);
}
