//! Originals, and the store's file: its size, its permissions, and what erasing and copying cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use extract_core::engine::model::{self, Scripted};
use extract_core::engine::source::Input;
use extract_core::engine::store::{Query, Sqlite};
use extract_core::engine::{Engine, Records};

use crate::desk::{Desk, engine, read_bill, script};
use crate::documents::{Bill, Payment, bill, reply};
use crate::store::{Hooks, Watched, released};

fn scan(bytes: usize) -> Vec<u8> {
    b"\x89PNG MARKER".iter().copied().chain(std::iter::repeat_n(7, bytes)).collect()
}

async fn sent_file(records: &Records, engine: &Engine<Bill>) -> Option<String> {
    let trail = records.trail(&engine.key("a")).await.unwrap();
    trail.last()?.call()?.messages()[0].file().map(|(_, base64)| base64[..8].to_owned())
}

#[tokio::test]
async fn a_file_is_stored_once_and_goes_with_its_last_record() {
    let (desk, scan) = (Desk::new(0, read_bill), scan(1 << 20));
    let model = Scripted::new().with_files().otherwise(|_| Err(model::ErrorKind::CutOff.into()));
    let bills = Engine::<Bill>::new(Sqlite::open(desk.path("records.db")).unwrap()).with_model(model);
    let (payments, input) = (Engine::<Payment>::new(bills.records().clone()), Input::from_bytes(scan.clone()).unwrap());
    for _ in 0..5 {
        bills.extract("a", input.clone(), "robot").await.unwrap_err();
    }
    let payment = payments.add("a", input, "ada", r#"{"iban":"x"}"#).await.unwrap();
    assert_eq!(sent_file(bills.records(), &bills).await.as_deref(), Some("iVBORyBN"));

    bills.erase("a", 0, "ada").await.unwrap();
    assert!(desk.path("records.db").metadata().unwrap().len() < 3 << 19);
    let original = payments.records().original(&payment).await.unwrap().unwrap();
    assert!(original.media_type() == "image/png" && original.bytes() == scan);
    payments.erase("a", 1, "ada").await.unwrap();
    assert!(!desk.stores("records.db", "MARKER"));
}

#[tokio::test]
async fn a_sent_file_survives_a_copy_through_a_store_that_keeps_no_files() {
    let engine = engine(&script(&[reply(1)]).with_files());
    let record = engine.extract("a", Input::from_bytes(scan(9)).unwrap(), "robot").await.unwrap();
    let with_files = || Records::new(Sqlite::in_memory().unwrap());
    let stores = [engine.records().clone(), with_files(), Records::new(released()), with_files()];
    for (pair, has_original) in stores.windows(2).zip([true, false, false]) {
        pair[0].copy_to(&pair[1], record.key()).await.unwrap();
        assert_eq!(sent_file(&pair[1], &engine).await.as_deref(), Some("iVBORyBN"));
        assert_eq!(pair[1].original(&record).await.unwrap().is_some(), has_original);
    }
}

#[tokio::test]
async fn a_copy_of_many_erasures_scrubs_once() {
    let (engine, scrubs) = (engine(&Scripted::new()), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&scrubs);
    let on_scrub = Box::new(move || {
        counter.fetch_add(1, SeqCst);
        Ok(())
    });
    let target = Records::new(Watched(Sqlite::in_memory().unwrap(), Hooks { on_scrub, ..Hooks::default() }));
    for number in 0..20 {
        let record = engine.add(&number.to_string(), Input::text(bill(1)), "ada", &reply(1)).await.unwrap();
        engine.records().copy_to(&target, record.key()).await.unwrap();
        engine.records().erase_unscrubbed(record.key(), 1, "ada").await.unwrap();
    }
    engine.records().copy_all(&target, Query::new(), |_, _| ()).await.unwrap();
    assert_eq!(scrubs.load(SeqCst), 1);
}

#[cfg(unix)]
#[test]
fn an_erasure_without_room_says_so_and_the_next_one_finishes_the_job() {
    let desk = Desk::new(1, read_bill);
    // Random words, so that the store is large although it deflates them.
    let mut rng = fastrand::Rng::with_seed(1);
    let filler = (1..700_000).map(|at| if at % 20 == 0 { ' ' } else { rng.alphabetic() });
    desk.write("in/large.txt", bill(1) + &String::from_iter(filler));
    let lines = desk.xtask(0, "run bill in --concurrency 1 --json").lines();
    let id = lines[0]["id"].as_str().unwrap();
    // No file may grow past 512 kB at the most, which leaves room for the erasure but not for rewriting the store.
    let script = format!(r#"trap "" XFSZ; ulimit -f 512; exec "$0" erase {id}"#);
    let mut command = std::process::Command::new("sh");
    let output =
        command.args(["-c", &script, env!("CARGO_BIN_EXE_test-engine-xtask")]).current_dir(desk.path("")).output();
    let (status, said) = output.map(|output| (output.status, String::from_utf8(output.stderr).unwrap())).unwrap();
    assert!(
        status.code() == Some(2) && said.contains("still in the store's files") && said.contains("not full"),
        "{said}"
    );
    desk.xtask(0, &format!("erase {id}"));
    assert!(!desk.stores("records.db", "B0X"));
}

#[cfg(unix)]
#[test]
fn a_new_store_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt as _;
    let desk = Desk::new(1, read_bill);
    let _held_open = Sqlite::open(desk.path("records.db")).unwrap();
    desk.xtask(0, "run bill in");
    for name in ["records.db", "records.db-wal", "records.db-shm"] {
        assert_eq!(desk.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600, "{name}");
    }
}

#[tokio::test]
async fn a_record_is_named_after_the_file_that_was_extracted() {
    let desk = Desk::new(0, read_bill);
    desk.write("april.txt", bill(1));
    let engine = Engine::<Bill>::new(Sqlite::in_memory().unwrap()).with_model(Scripted::new().reply(reply(1)));
    let input = Input::read(desk.path("april.txt")).unwrap();
    let record = engine.extract("a", input, "robot").await.unwrap();
    assert_eq!(record.name(), desk.path("april.txt").to_str());
}
