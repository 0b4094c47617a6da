//! The input is a JSON list of acts on one record. A list in it is a JSON Patch, `{"amend": POINTER, "value": VALUE}`
//! and `{"remove": POINTER}` are amendments, and `{"waive": N}` waives the finding at that position.

#![no_main]

use std::cell::RefCell;
use std::sync::LazyLock;

use extract_core::__private::Json;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{DynEngine, Error, ErrorKind, Record, WaiverRequest, model::Scripted};
use extract_core::prelude::*;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

#[derive(Extract)]
#[extract(document = "bill", providers(), rule(adds_up: sum(lines, |line| line.amount) == total))]
struct Bill {
    note: Option<String>,
    #[extract(grounded)]
    total: Decimal,
    lines: Vec<Line>,
    credits: Vec<Line>,
    best: Option<Line>,
}

#[derive(Extract)]
struct Line {
    item: String,
    #[extract(grounded)]
    amount: Decimal,
    tags: Vec<String>,
}

const TEXT: &str = "SECRET bill\nBolts 4.00\nNuts 5.50\nTotal 9.50";
const REPLY: &str = r#"{"note":"SECRET","total":9.50,"lines":[{"item":"Bolts","amount":4.00,"tags":["a","b"]},
    {"item":"Glue","amount":7.10,"tags":[]},{"item":"Nuts","amount":5.50,"tags":["a"]}],
    "credits":[{"item":"Tape","amount":8.20,"tags":[]},{"item":"Glue","amount":7.10,"tags":[]}],"best":null}"#;
/// The amounts of the reply that the text does not print.
const UNPRINTED: [&str; 2] = ["7.1", "8.2"];
/// A store is replaced after this many records, so that memory stays level.
const RECORDS: usize = 500;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());
thread_local!(static ENGINE: RefCell<Option<(DynEngine, usize)>> = const { RefCell::new(None) });

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    extract_fuzz::mutate(data, size, max_size, seed, include_str!("../../donors/acts.json"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(Json::Array(acts)) = Json::parse(bytes) else { return };
    let (engine, count) = ENGINE.take().filter(|(_, count)| *count < RECORDS).unwrap_or_else(|| {
        let model = Scripted::new().otherwise(|_| Ok(extract_core::engine::model::Response::new(REPLY)));
        (DynEngine::new("bill", Sqlite::in_memory().unwrap()).unwrap().with_model(model), 0)
    });
    RUNTIME.block_on(play(&engine, &count.to_string(), &acts[..acts.len().min(6)]));
    ENGINE.set(Some((engine, count + 1)));
});

async fn play(engine: &DynEngine, id: &str, acts: &[Json]) {
    let mut record = engine.extract(id, Input::text(TEXT), "model").await.unwrap();
    let (mut given, mut waived) = (Vec::new(), Vec::new());
    for act in acts {
        let (revision, before) = (record.revision(), value(record.value().unwrap()));
        let text = |key: &str| act.get(key).and_then(Json::as_str);
        let (result, patch) = if let (Some(pointer), Some(new)) = (text("amend"), act.get("value")) {
            // A pointer that names nothing yet adds a key, or an item if it ends in a dash.
            let is_index = pointer.rsplit('/').next().is_some_and(|last| last.parse::<usize>().is_ok());
            let op = if is_index || before.pointer(pointer).is_some() { "replace" } else { "add" };
            let patch = plain(new).map(|new| json!([{"op": op, "path": pointer, "value": new}]));
            (engine.amend(id, revision, "ada", pointer, &new.to_string()).await, patch)
        } else if let Some(pointer) = text("remove") {
            let patch = json!([{"op": "remove", "path": pointer}]);
            (engine.remove_item(id, revision, "ada", pointer).await, Some(patch))
        } else if let Some(position) = act.get("waive") {
            let Some(found) = position.to_string().parse().ok().and_then(|at: usize| record.findings().get(at)) else {
                continue;
            };
            waived.extend(before.pointer(found.path()).cloned());
            let request = WaiverRequest::new(found.path(), found.code(), "seen");
            record = engine.waive(id, revision, "bob", &request).await.unwrap_or(record);
            continue;
        } else {
            let preview = engine.preview(id, revision, "ada", &act.to_string()).await;
            let result = engine.patch(id, revision, "ada", &act.to_string()).await;
            assert_eq!(shown(&preview), shown(&result), "a preview shows what the patch does");
            (result, plain(act))
        };
        if let Some(patch) = patch {
            let expected = by_the_standard(engine, before, &patch);
            let got = result.as_ref().map(|record| value(record.value().unwrap())).map_err(Error::kind);
            // An amendment may be refused for its pointer, where a patch would be for its result.
            let are_both_refused = act.as_array().is_none() && got.is_err() && expected.is_err();
            assert!(got == expected || are_both_refused, "{got:?}, and not {expected:?}");
        }
        match result {
            Ok(edited) => record = edited,
            Err(error) => {
                assert!(error.is_callers_fault(), "{error}");
                assert!(!format!("{error} {error:?}").contains("SECRET"), "{error}");
            }
        }
        assert!(engine.record(id).await.unwrap().as_ref() == Some(&record), "a refusal changes nothing");
        numbers(act, &mut given);
        check_pointers(&record, &given, &waived);
    }
}

/// What another implementation of JSON Patch makes of `value`, once the gates have read it.
fn by_the_standard(engine: &DynEngine, mut value: Value, patch: &Value) -> Result<Value, ErrorKind> {
    // Serde would also read an operation from a list, and its name from a number.
    let is_named = |operations: &Vec<Value>| operations.iter().all(|operation| operation["op"].is_string());
    patch.as_array().filter(|operations| is_named(operations)).ok_or(ErrorKind::Usage)?;
    let patch: json_patch::Patch = serde_json::from_str(&patch.to_string()).map_err(|_| ErrorKind::Usage)?;
    // Its `patch` also undoes a patch that fails, and may panic in doing so.
    json_patch::patch_unsafe(&mut value, &patch).map_err(|_| ErrorKind::Usage)?;
    engine.validate(value.to_string().as_bytes()).1.map(|wire| self::value(&wire)).ok_or(ErrorKind::Rejected)
}

/// Amendments and waivers point into the value, and no act lets an unprinted amount pass that nobody gave or waived.
fn check_pointers(record: &Record, given: &[Value], waived: &[Value]) {
    let now = value(record.value().unwrap());
    for amendment in record.amendments() {
        assert!(now.pointer(amendment.path()).is_some(), "an amendment is at {}", amendment.path());
    }
    for waiver in record.waivers() {
        let part = now.pointer(waiver.path()).expect("a waiver has a place");
        assert!(waiver.code() != "not_in_source" || waived.contains(part), "a waiver has passed to {part}");
    }
    let rows = ["lines", "credits"].into_iter().flat_map(|list| {
        (0..now[list].as_array().map_or(0, Vec::len)).map(move |index| format!("/{list}/{index}/amount"))
    });
    for pointer in rows.chain(["/best/amount", "/total"].map(String::from)) {
        let Some(amount) = now.pointer(&pointer) else { continue };
        if UNPRINTED.contains(&&*amount.to_string()) && !given.contains(amount) {
            let found = record.findings().iter().find(|it| it.path() == pointer && it.code() == "not_in_source");
            assert!(found.is_some_and(|found| found.blocks() || waived.contains(amount)), "{pointer} passes");
        }
    }
}

/// The value, and each finding with whether it blocks.
fn shown(result: &Result<Record, Error>) -> Result<(Value, Vec<String>), ErrorKind> {
    let record = result.as_ref().map_err(Error::kind)?;
    let findings =
        record.findings().iter().map(|found| format!("{} {} {}", found.path(), found.code(), found.blocks()));
    Ok((value(record.value().unwrap()), findings.collect()))
}

fn value(wire: &str) -> Value {
    plain(&Json::parse(wire).unwrap()).unwrap()
}

/// The value with each number in one spelling, as the other implementation compares spellings. It is `None` where that
/// one cannot judge: for a key that stands twice, and for a number that is no plain decimal.
fn plain(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(digits) => Decimal::from_str_exact(digits).ok()?.normalize().to_string().parse().ok()?,
        Json::String(text) => Value::from(text.as_str()),
        Json::Array(items) => items.iter().map(plain).collect::<Option<_>>()?,
        Json::Object(members) => {
            let pairs = members.iter().map(|(key, member)| Some((key.clone(), plain(member)?)));
            Value::Object(pairs.collect::<Option<serde_json::Map<_, _>>>().filter(|map| map.len() == members.len())?)
        }
    })
}

/// Collects the numbers within `json`.
fn numbers(json: &Json, found: &mut Vec<Value>) {
    match json {
        Json::Number(digits) => found.push(digits.parse::<f64>().unwrap().into()),
        Json::Array(items) => items.iter().for_each(|item| numbers(item, found)),
        Json::Object(members) => members.iter().for_each(|(_, member)| numbers(member, found)),
        _ => {}
    }
}
