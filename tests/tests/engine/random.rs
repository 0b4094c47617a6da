//! Random sequences of acts, held against a small model of the rules.
//!
//! Every amount that the source does not print is used for one leaf alone, so the model knows a leaf by its value. The
//! source prints 1 to 9, the reader invents amounts from 1,000, and a person types amounts from 50,000.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use extract_core::engine::model::{Response, Scripted};
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Action, Again, Engine, Error, Job, Record, Records, Status};
use extract_core::prelude::*;
use fastrand::Rng;
use serde_json::{Value, json};

#[derive(Debug, Extract)]
#[extract(document = "tab", rule(adds_up: sum(lines, |l| l.amount) == total))]
struct Tab {
    #[extract(grounded)]
    number: u64,
    lines: Vec<Line>,
    total: u64,
}

#[derive(Debug, Extract)]
struct Line {
    item: u8,
    #[extract(grounded)]
    amount: u64,
}

const SOURCE: &str = "a 1\nb 2\nc 3\nd 4\ne 5\nf 6\ng 7\nh 8\ni 9";
const TYPED: u64 = 50_000;

fn grounded_leaves(value: &Value) -> Vec<(String, u64)> {
    let lines = value["lines"].as_array().into_iter().flatten().enumerate();
    let amounts = lines.map(|(index, line)| (format!("/lines/{index}/amount"), line["amount"].as_u64().unwrap()));
    amounts.chain(value["number"].as_u64().map(|number| ("/number".to_owned(), number))).collect()
}

fn amounts(value: &Value) -> BTreeSet<u64> {
    grounded_leaves(value).into_iter().map(|(_, amount)| amount).collect()
}

fn sum(value: &Value) -> u64 {
    value["lines"].as_array().unwrap().iter().map(|line| line["amount"].as_u64().unwrap()).sum()
}

fn value_of(text: Option<&str>) -> Value {
    text.map_or(Value::Null, |text| serde_json::from_str(text).unwrap())
}

/// The few forms of RFC 6902 that the test uses.
fn patched(mut value: Value, patch: &Value) -> Value {
    for operation in patch.as_array().unwrap() {
        let index = |key: &str| operation[key].as_str().unwrap().rsplit('/').next().unwrap().parse::<usize>().unwrap();
        if operation["op"] == "replace" {
            *value.pointer_mut(operation["path"].as_str().unwrap()).unwrap() = operation["value"].clone();
            continue;
        }
        let lines = value["lines"].as_array_mut().unwrap();
        match operation["op"].as_str().unwrap() {
            "add" => lines.insert(index("path"), operation["value"].clone()),
            "remove" => drop(lines.remove(index("path"))),
            _ => {
                let line = lines.remove(index("from"));
                lines.insert(index("path"), line);
            }
        }
    }
    value
}

/// What the rules say of the record, kept apart from the engine.
#[derive(Default)]
struct Expected {
    /// Unprinted amounts that a person typed or confirmed.
    vouched: BTreeSet<u64>,
    /// Unprinted amounts whose finding a person waived.
    waived: BTreeSet<u64>,
    /// The lines and the total for which `adds_up` was waived.
    waived_sum: Option<[Value; 2]>,
    touched: bool,
}

struct Run {
    rng: Rng,
    engine: Engine<Tab>,
    model: Scripted,
    next_reply: Arc<Mutex<Value>>,
    expected: Expected,
    serial: u64,
    /// How many submits had a leaf that only a person's word let through.
    vouched_submits: usize,
}

impl Run {
    fn new(seed: u64) -> Run {
        let next_reply = Arc::new(Mutex::new(Value::Null));
        let reply = Arc::clone(&next_reply);
        let model = Scripted::new().otherwise(move |_| Ok(Response::new(reply.lock().unwrap().to_string())));
        let engine = Engine::new(Sqlite::in_memory().unwrap()).with_model(model.clone());
        let (rng, expected) = (Rng::with_seed(seed), Expected::default());
        Run { rng, engine, model, next_reply, expected, serial: 0, vouched_submits: 0 }
    }

    fn fresh(&mut self, base: u64) -> u64 {
        self.serial += 1;
        base + self.serial
    }

    fn typed(&mut self) -> u64 {
        let amount = self.fresh(TYPED);
        self.expected.vouched.insert(amount);
        amount
    }

    fn read(&mut self) -> u64 {
        if self.rng.u8(..4) == 0 { self.fresh(1000) } else { self.rng.u64(1..=9) }
    }

    /// The reader's next reply: the last one, that with its lines in another order, a new one, or one of the wrong shape.
    fn choose_reply(&mut self) {
        let mut reply = self.next_reply.lock().unwrap().clone();
        match self.rng.u8(..8) {
            0 => reply = json!([]),
            1..3 if reply.is_object() => {}
            3 if reply.is_object() => self.rng.shuffle(reply["lines"].as_array_mut().unwrap()),
            _ => {
                let lines: Vec<_> =
                    (0..self.rng.u8(..4)).map(|_| json!({"item": self.rng.u8(..3), "amount": self.read()})).collect();
                reply = json!({"number": self.read(), "lines": lines});
                reply["total"] = (sum(&reply) + u64::from(self.rng.u8(..4) == 0)).into();
            }
        }
        *self.next_reply.lock().unwrap() = reply;
    }

    /// One operation of a patch on `value`.
    fn operation(&mut self, value: &Value) -> Value {
        let (leaves, count) = (grounded_leaves(value), value["lines"].as_array().unwrap().len());
        let (pointer, amount) = leaves[self.rng.usize(..leaves.len())].clone();
        let line = |rng: &mut Rng, count| format!("/lines/{}", rng.usize(..count));
        match self.rng.u8(..8) {
            0 => json!({"op": "replace", "path": pointer, "value": self.typed()}),
            1 => {
                self.expected.vouched.insert(amount);
                json!({"op": "replace", "path": pointer, "value": amount})
            }
            2 => {
                json!({"op": "add", "path": line(&mut self.rng, count + 1), "value": {"item": 1, "amount": self.typed()}})
            }
            3 if count > 0 => json!({"op": "remove", "path": line(&mut self.rng, count)}),
            4 if count > 0 => {
                json!({"op": "move", "from": line(&mut self.rng, count), "path": line(&mut self.rng, count)})
            }
            5 | 6 => {
                let mut whole = value.clone();
                if self.rng.bool() {
                    *whole.pointer_mut(&pointer).unwrap() = self.typed().into();
                }
                let lines = whole["lines"].as_array_mut().unwrap();
                self.rng.shuffle(lines);
                lines.iter_mut().take(1).for_each(|line| line["item"] = self.rng.u8(..3).into());
                let path = if self.rng.bool() { "" } else { "/lines" };
                json!({"op": "replace", "path": path, "value": whole.pointer(path)})
            }
            _ => json!({"op": "replace", "path": "/total", "value": sum(value)}),
        }
    }

    /// Edits an open record, and holds the result against the test's own reading of the patch.
    async fn edit(&mut self, record: &Record) -> Result<Record, Error> {
        let (mut value, mut patch) = (value_of(record.value()), Vec::new());
        for _ in 0..self.rng.u8(1..=3) {
            patch.push(self.operation(&value));
            value = patched(value, &json!([patch.last()]));
        }
        let edited = match &patch[..] {
            [only] if only["op"] == "replace" => {
                let (pointer, json) = (only["path"].as_str().unwrap(), only["value"].to_string());
                self.engine.amend("a", record.revision(), "ada", pointer, &json).await
            }
            _ => self.engine.patch("a", record.revision(), "ada", &json!(patch).to_string()).await,
        };
        assert_eq!(value_of(edited.as_ref().unwrap().value()), value);
        edited
    }

    async fn waive(&mut self, record: &Record) -> Result<Record, Error> {
        let blocking: Vec<_> = record.findings().iter().filter(|finding| finding.blocks()).collect();
        let Some(finding) = self.rng.choice(blocking) else { return Ok(record.clone()) };
        let value = value_of(record.value());
        match finding.code() {
            "adds_up" => self.expected.waived_sum = Some([value["lines"].clone(), value["total"].clone()]),
            _ => drop(self.expected.waived.insert(value.pointer(finding.path()).unwrap().as_u64().unwrap())),
        }
        self.engine.waive("a", record.revision(), "ada", finding.path(), finding.code(), "seen").await
    }

    async fn stored(&self) -> Option<Record> {
        self.engine.records().get(&self.engine.key("a")).await.unwrap()
    }

    async fn step(&mut self) {
        let before = self.stored().await;
        let (mut is_edit, choice) = (false, self.rng.u8(..20));
        match (&before, choice) {
            (None, _) | (_, 0..4) => {
                self.choose_reply();
                let again = [Again::Never, Again::All, Again::AllAndErased][self.rng.usize(..3)];
                let (batch, job) = (self.engine.batch("robot"), Job::new("a", || async { Ok(Input::text(SOURCE)) }));
                let batch = if self.rng.bool() { batch.with_submit() } else { batch };
                let summary = batch.with_again(again).run([job], |_, _| ()).await.unwrap();
                assert!(summary.submitted() == 0 || !self.expected.touched, "a touched record was submitted unasked");
            }
            (Some(record), 4) => {
                let copy = Records::new(Sqlite::in_memory().unwrap());
                self.engine.records().copy_to(&copy, record.key()).await.unwrap();
                self.engine = Engine::new(copy).with_model(self.model.clone());
                assert_eq!(self.stored().await, before);
            }
            (Some(record), _) => {
                let (revision, is_open) = (record.revision(), record.status() == Status::Extracted);
                is_edit = is_open && (5..10).contains(&choice);
                let outcome = match choice {
                    _ if is_edit => self.edit(record).await,
                    10..13 if is_open => self.waive(record).await,
                    13..17 => self.engine.submit("a", revision, "ada").await.map(|done| done.record().clone()),
                    17 => self.engine.recheck("a", "ada").await,
                    18 => self.engine.reject("a", revision, "ada", "junk").await,
                    19 if self.rng.bool() => self.engine.erase("a", revision, "ada").await,
                    _ => self.engine.reopen("a", revision, "ada").await,
                };
                match outcome {
                    Ok(after) => self.expected.touched |= choice < 13 && after.revision() != revision,
                    Err(error) => assert!(error.is_callers_fault() && self.stored().await == before, "{error}"),
                }
            }
        }
        let after = self.stored().await.unwrap();
        let (was, is) = (value_of(before.as_ref().and_then(Record::value)), value_of(after.value()));
        if !is_edit && after.status() != Status::Erased {
            let kept = amounts(&is);
            assert!(
                amounts(&was).range(TYPED..).all(|amount| kept.contains(amount)),
                "an amendment is lost: {was} {is}"
            );
        }
        self.check_findings(&after, &is);
        self.check_trail(&after).await;
    }

    /// Each leaf blocks unless it is printed, vouched for or waived, and only such a record is submitted.
    fn check_findings(&mut self, record: &Record, value: &Value) {
        let (present, expected) = (amounts(value), &mut self.expected);
        expected.vouched.retain(|amount| present.contains(amount));
        expected.waived.retain(|amount| present.contains(amount));
        expected.waived_sum.take_if(|[lines, total]| (&*lines, &*total) != (&value["lines"], &value["total"]));
        if value.is_null() {
            return;
        }
        let finding = |path: &str| {
            record.findings().iter().find(|found| found.path() == path && found.code() != "model_disagrees")
        };
        for (pointer, amount) in grounded_leaves(value) {
            match finding(&pointer) {
                None => {
                    assert!(amount <= 9 || expected.vouched.contains(&amount), "{pointer} passes unseen in {value}")
                }
                Some(found) if found.is_waived() => assert!(expected.waived.contains(&amount), "{pointer} in {value}"),
                Some(_) => assert!(amount > 9 && !expected.vouched.contains(&amount), "{pointer} blocks in {value}"),
            }
        }
        assert_eq!(finding("/total").is_some(), value["total"] != sum(value));
        assert!(finding("/total").is_none_or(|found| !found.is_waived() || expected.waived_sum.is_some()), "{value}");
        if record.status() == Status::Submitted {
            assert!(!record.is_blocked());
            self.vouched_submits += usize::from(present.last() > Some(&9));
        }
    }

    async fn check_trail(&self, record: &Record) {
        let trail = self.engine.records().trail(record.key()).await.unwrap();
        let erasure = trail.iter().rposition(|entry| entry.action() == Action::Erase);
        let (mut value, mut status) = (Value::Null, if erasure.is_some() { Status::Erased } else { Status::Failed });
        for entry in &trail[erasure.map_or(0, |position| position + 1)..] {
            let stated = value_of(entry.value());
            match entry.action() {
                Action::ExtractFailed => continue,
                Action::Extract => (value, status) = (stated.clone(), Status::Extracted),
                Action::Patch => value = patched(value, &value_of(entry.patch())),
                Action::Amend => {
                    let place = value.pointer_mut(entry.path().unwrap()).unwrap();
                    assert_eq!(*place, value_of(entry.previous()));
                    *place = stated.pointer(entry.path().unwrap()).unwrap().clone();
                }
                Action::Submit => status = Status::Submitted,
                Action::Reject => status = Status::Rejected,
                Action::Reopen => status = if value.is_null() { Status::Failed } else { Status::Extracted },
                _ => {}
            }
            assert_eq!(value, stated, "entry {} does not follow from those before it", entry.number());
        }
        let replayed = (value, status, trail.last().unwrap().revision());
        assert_eq!(replayed, (value_of(record.value()), record.status(), record.revision()));
    }
}

/// `EXTRACT_SEQUENCES` sets how many sequences are run.
#[tokio::test]
async fn random_acts_submit_nothing_unseen_lose_no_amendment_and_leave_a_trail_that_replays() {
    let sequences = std::env::var("EXTRACT_SEQUENCES").map_or(60, |count| count.parse().unwrap());
    let mut vouched_submits = 0;
    for seed in 0..sequences {
        println!("seed {seed}");
        let mut run = Run::new(seed);
        for _ in 0..30 {
            run.step().await;
        }
        vouched_submits += run.vouched_submits;
    }
    assert!(vouched_submits > 0, "no sequence reached the case that matters");
}
