//! The acts and the gates over HTTP.

use serde_json::{Value, json};

use crate::documents::{reply, wrong_total};
use crate::office::{MISREAD, Office, each, extracted};

const MEND: &str = r#"[{"op": "replace", "path": "/total", "value": 9.50}]"#;

#[test]
fn an_act_needs_the_current_etag_and_the_consent_of_the_gates() {
    let office = Office::new();
    let served = office.serve("");
    let reviewer = office.user(&served, "reviewer");
    let path = extracted(&reviewer, MISREAD);
    let (seen, patch) = (reviewer.with("if-match", reviewer.get(&path).header("etag")), format!("PATCH {path}"));

    reviewer.send(&patch, MEND).problem(428, "if_match_required");
    let refusal = seen.send(&format!("POST {path}/submit"), "").problem(422, "rejected");
    assert_eq!(each(&refusal["findings"], "code"), ["adds_up"]);
    let refusal = seen.send(&patch, MEND.replace("9.50", "\"SECRET\"")).problem(422, "rejected");
    assert!(refusal["findings"][0]["path"] == "/total" && !refusal.to_string().contains("SECRET"));

    let mended = seen.send(&patch, format!("\u{feff}{MEND}\r\n"));
    assert!(mended.json()["findings"] == json!([]) && mended.text().contains(r#""total":9.50"#));
    seen.send(&format!("POST {path}/submit"), "").problem(412, "conflict");
    let current = reviewer.with("if-match", mended.header("etag"));
    assert_eq!(current.send(&format!("POST {path}/submit"), "").json()["status"], "submitted");
    reviewer.act("PATCH", &path, "", MEND).problem(409, "wrong_status");
}

#[test]
fn of_racing_acts_on_one_revision_one_wins() {
    let office = Office::new();
    let served = office.serve("");
    let reviewer = office.user(&served, "reviewer");
    let path = extracted(&reviewer, 1);
    let seen = reviewer.with("if-match", reviewer.get(&path).header("etag"));
    let patch = |note| format!(r#"[{{"op": "replace", "path": "/note", "value": "{note}"}}]"#);
    let mut statuses = std::thread::scope(|scope| {
        let racers =
            ["a", "b", "c", "d"].map(patch).map(|body| scope.spawn(|| seen.send(&format!("PATCH {path}"), body)));
        racers.map(|racer| racer.join().unwrap().status)
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 412, 412, 412]);

    for note in ["e", "f"].repeat(10) {
        reviewer.act("PATCH", &path, "", &patch(note)).is(200);
    }
    let first = reviewer.get(&format!("{path}/trail")).json();
    let last = reviewer.get(&format!("{path}/trail?after={}", first["next"].as_str().unwrap())).json();
    let numbers = [&first, &last].map(|page| page["trail"].as_array().unwrap()).into_iter().flatten();
    assert!(numbers.map(|entry| entry["number"].as_u64().unwrap()).eq(1..=23) && last["next"].is_null());
}

#[test]
fn the_outbox_is_worked_over_http_and_erasing_empties_it_of_data() {
    let office = Office::new();
    let served = office.serve("");
    let (admin, client) = (office.user(&served, "admin"), office.user(&served, "client"));
    let path = extracted(&admin, 1);
    for act in ["/submit", "/reopen", "/submit"] {
        admin.act("POST", &path, act, "").is(200);
    }
    let events = client.get("/v1/outbox").json()["events"].take();
    assert_eq!(each(&events, "type"), ["submitted", "withdrawn", "submitted"]);
    let acknowledge = format!("POST /v1/outbox/{}/ack", each(&events, "event")[0]);
    client.send(&acknowledge, r#"{"reference": "posting 7"}"#).is(200);
    client.send(&acknowledge, "").is(200);
    let trail = admin.get(&format!("{path}/trail")).json();
    assert_eq!(trail["trail"].as_array().unwrap().last().unwrap()["reference"], "posting 7");

    assert!(office.desk.stores("records.db", "B1X"));
    assert_eq!(admin.act("DELETE", &path, "", "").json()["status"], "erased");
    let pending = client.get("/v1/outbox");
    assert!(each(&pending.json()["events"], "type").last().unwrap() == "erased" && !pending.text().contains("B1X"));
    assert!(!office.desk.stores("records.db", "B1X"));
    admin.get(&format!("{path}/file")).problem(404, "not_found");
}

#[test]
fn the_types_their_schemas_and_their_gates_are_those_of_the_commands() {
    let office = Office::new();
    let served = office.serve_bare("");
    let client = served.owner();
    let listed = Value::from(office.desk.xtask(0, "list --json").lines());
    assert_eq!(each(&client.get("/v1/types").json()["types"], "document"), each(&listed, "document"));
    for dialect in ["full", "openai"] {
        let printed = office.desk.xtask(0, &format!("schema bill --json --dialect {dialect}")).lines();
        assert_eq!([client.get(&format!("/v1/types/bill/schema?dialect={dialect}")).json()], *printed);
    }
    for (status, value) in [(0, reply(1)), (1, wrong_total(1)), (1, String::from("{\"number\": ["))] {
        office.desk.write("value.json", &value);
        let mut printed = office.desk.xtask(status, "validate bill value.json --json").lines().remove(0);
        printed.as_object_mut().unwrap().remove("input");
        assert_eq!(client.send("POST /v1/types/bill/validate", &value).json(), printed);
    }

    let described = client.get("/openapi.json");
    let (text, described) = (described.text(), described.json());
    assert_eq!(described["components"]["schemas"]["bill.Value"]["properties"]["total"]["type"], "number");
    for reference in text.split(r##""$ref":"#"##).skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(described.pointer(reference).is_some(), "{reference}");
    }
}
