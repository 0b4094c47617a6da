//! A person changes a file's sorting, or erases the file or a part.

use std::ops::RangeInclusive;
use std::time::Duration;

use extract_core::engine::model::{ErrorKind as Fault, Scripted};
use extract_core::engine::source::{Input, InputFile};
use extract_core::engine::store::{Sqlite, Store as _};
use extract_core::engine::{DynEngine, Error, ErrorKind, Inbox, Record, Records, Status};

use crate::documents::{bill, reply};
use crate::post::{LETTER, Office, mixed};
use crate::sorting::{SORTED, Scanner};

type Parts<'a> = &'a [(&'a str, RangeInclusive<u32>)];

const AS_SORTED: Parts = &[("bill", 1..=2), ("other", 3..=3), ("payment", 4..=4), ("bill", 5..=5)];
const MOVED: Parts = &[("bill", 1..=1), ("other", 2..=3), ("payment", 4..=4), ("bill", 5..=5)];

async fn resort(office: &Office, file: &Record, parts: Parts<'_>) -> Result<Record, Error> {
    office.inbox.resort(file.id(), file.revision(), "ada", parts.to_vec()).await
}

#[tokio::test]
async fn a_moved_boundary_replaces_the_parts_beside_it_and_can_be_moved_back() {
    let (office, file) = Office::with_mixed().await;
    let moved = resort(&office, &file, MOVED).await.unwrap();
    let states = office.states().await;
    assert_eq!(states[1..5], ["#1-1 bill queued", "#1-2 bill rejected", "#2-3 other other", "#3-3 other rejected"]);
    assert_eq!((office.work().await.clean(), office.model.requests().len()), (1, 5));
    let trail = office.records.trail(file.key()).await.unwrap();
    assert_eq!((trail[3].actor(), trail[3].value_at("/documents/1/first_page").as_deref()), ("ada", Some("2")));

    let replaced = office.part(&file, 0).await;
    let refusal = office.bills.reopen(replaced.id(), replaced.revision(), "ada").await.unwrap_err();
    assert!(replaced.is_replaced() && refusal.kind() == ErrorKind::WrongStatus, "its pages would be in two records");
    assert_eq!(resort(&office, &file, AS_SORTED).await.unwrap_err().kind(), ErrorKind::Conflict);

    resort(&office, &moved, AS_SORTED).await.unwrap();
    let mut states = office.states().await;
    states.retain(|state| !state.ends_with("rejected"));
    assert_eq!((states, office.model.requests().len()), (SORTED.map(String::from).to_vec(), 5));
}

#[tokio::test]
async fn a_submitted_part_keeps_its_type_and_its_pages() {
    let (office, file) = Office::with_mixed().await;
    let part = office.part(&file, 0).await;
    office.bills.submit(part.id(), part.revision(), "ada").await.unwrap();
    let before = office.states().await;
    for (parts, kind) in [
        (MOVED, ErrorKind::WrongStatus),
        (&[("payment", 1..=2), ("other", 3..=5)], ErrorKind::WrongStatus),
        (&[("bill", 1..=2), ("other", 4..=5)], ErrorKind::Rejected),
        (&[("bill", 1..=2), ("purchase", 3..=5)], ErrorKind::Rejected),
        (&[], ErrorKind::Rejected),
    ] {
        assert_eq!(resort(&office, &file, parts).await.unwrap_err().kind(), kind, "{parts:?}");
        assert_eq!((&office.states().await, &office.file(file.id()).await), (&before, &file));
    }
    resort(&office, &file, &[("bill", 1..=2), ("other", 3..=4), ("bill", 5..=5)]).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn of_a_submit_and_a_move_at_the_same_moment_only_one_succeeds() {
    for _ in 0..10 {
        let (office, file) = Office::with_mixed().await;
        let part = office.part(&file, 0).await;
        let submit = office.bills.submit(part.id(), part.revision(), "bea");
        let (submitted, moved) = tokio::join!(submit, resort(&office, &file, MOVED));
        assert_ne!(submitted.is_ok(), moved.is_ok());
        let file = office.file(file.id()).await;
        let mut states = office.states().await;
        states.retain(|state| !state.ends_with("rejected"));
        let last = if moved.is_ok() { 1 } else { 2 };
        assert_eq!((states.len(), file.sorting()[0].pages()), (5, 1..=last), "{states:?}");
        assert!(states[1].starts_with(&format!("#1-{last} bill")), "{states:?}");
    }
}

#[tokio::test]
async fn a_person_can_sort_a_file_that_the_model_failed_at() {
    let office = Office::new(Scripted::new().fail(Fault::Refused));
    let queued = office.upload(&mixed()).await;
    assert_eq!(resort(&office, &queued, AS_SORTED).await.unwrap_err().kind(), ErrorKind::WrongStatus);
    office.work().await;
    resort(&office, &office.file(queued.id()).await, AS_SORTED).await.unwrap();
    office.work().await;
    assert_eq!(office.states().await, SORTED);
}

#[tokio::test]
async fn erasing_a_part_leaves_its_text_nowhere_and_the_other_parts_whole() {
    let folder = tempfile::tempdir().unwrap();
    let stores = |words: &str| {
        let mut files = folder.path().read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains(words))
    };
    let (office, records) =
        (Office::new(Scripted::new()), Records::new(Sqlite::open(folder.path().join("db")).unwrap()));
    let engine = |name| DynEngine::new(name, records.clone()).unwrap().with_model(office.model.clone());
    let (inbox, bills) = (Inbox::new([engine("bill"), engine("payment")]).unwrap(), engine("bill"));
    let office = Office { inbox, bills, records, ..office };
    let queued = office.upload(&mixed()).await;
    office.work().await;
    // The letter is then in the file, in its part, and in the part that this one replaced.
    let file = resort(&office, &office.file(queued.id()).await, MOVED).await.unwrap();
    assert!(stores(LETTER));

    let letter = office.part(&file, 1).await;
    office.records.erase(letter.key(), letter.revision(), "ada").await.unwrap();
    assert!(!stores("Quay") && !stores("quay") && !stores("continued"));
    let (file, last) = (office.file(file.id()).await, office.part(&file, 3).await);
    assert_eq!(office.records.source(last.key()).await.unwrap().unwrap().text(), bill(2));
    assert!(office.records.original(&last).await.unwrap().is_none());
    assert_eq!(office.work().await.clean(), 1, "a part that was still queued has its own text");
    assert_eq!(resort(&office, &file, AS_SORTED).await.unwrap_err().kind(), ErrorKind::WrongStatus);

    office.bills.submit(last.id(), last.revision(), "ada").await.unwrap();
    office.records.erase(file.key(), file.revision(), "ada").await.unwrap();
    assert!(office.states().await.iter().all(|state| state.ends_with("erased")));
    assert!(!stores("Bolts") && !stores("DE44") && !stores("post.txt"));
    assert_eq!(office.records.events(None).await.unwrap().events()[0].kind().name(), "erased");
}

#[tokio::test]
async fn erasing_the_only_part_erases_the_file() {
    let office = Office::new(Scripted::new());
    let queued = office.upload(&bill(1)).await;
    office.work().await;
    office.bills.erase(queued.id(), 1, "ada").await.unwrap();
    assert_eq!(office.states().await, [" _inbox erased", " bill erased"]);
}

#[tokio::test]
async fn erasing_a_record_that_was_read_before_its_file_was_sorted_erases_the_file() {
    let office = Office::new(Scripted::new());
    let queued = office.upload(&bill(1)).await;
    office.bills.extract(queued.id(), Input::text(bill(1)), "ada").await.unwrap();
    office.work().await;
    office.bills.erase(queued.id(), 1, "ada").await.unwrap();
    assert_eq!(office.states().await, [" _inbox erased", " bill erased"]);
}

#[tokio::test]
async fn erasing_a_file_leaves_the_tombstones_of_its_parts_as_they_are() {
    let (office, file) = Office::with_mixed().await;
    let moved = resort(&office, &file, MOVED).await.unwrap();
    let replaced = office.part(&file, 0).await;
    let tombstone = office.records.erase(replaced.key(), replaced.revision(), "ada").await.unwrap();
    let actions = office.actions(&tombstone).await;
    assert!(tombstone.is_replaced());
    office.records.erase(moved.key(), moved.revision(), "ada").await.unwrap();
    assert_eq!(office.actions(&tombstone).await, actions);
}

#[tokio::test]
async fn no_value_is_added_for_the_whole_of_a_file_whose_parts_have_records() {
    let (office, file) = Office::with_mixed().await;
    let refusal = office.bills.add(file.id(), Input::text(mixed()), "ada", &reply(1)).await.unwrap_err();
    assert_eq!((refusal.kind(), office.states().await), (ErrorKind::WrongStatus, SORTED.map(String::from).to_vec()));
}

#[tokio::test]
async fn a_file_is_not_erased_while_a_worker_may_write_its_parts() {
    let (office, store) = (Office::new(Scripted::new().reply(reply(1))), Sqlite::in_memory().unwrap());
    let records = Records::new(store.clone());
    let engine = |name| DynEngine::new(name, records.clone()).unwrap().with_model(office.model.clone());
    let bills = engine("bill").with_decoder(Scanner);
    let office = Office { inbox: Inbox::new([bills.clone(), engine("payment")]).unwrap(), bills, records, ..office };
    // The attachment was submitted as one bill, so its sorting is stored and its parts are not written.
    let id = InputFile::from_bytes(mixed()).hash().to_owned();
    office.bills.extract(&id, Input::text(mixed()), "ada").await.unwrap();
    office.bills.submit(&id, 1, "ada").await.unwrap();
    let mail = office.upload(&format!("+{}", mixed())).await;
    office.work().await;
    let file = office.file(&id).await;
    assert_eq!((file.status(), file.sorting().len()), (Status::Failed, 4));

    let erase =
        async |id: &str| office.records.erase(&office.inbox.key(id), office.file(id).await.revision(), "ada").await;
    assert!(store.claim(file.key(), "worker", Duration::from_secs(3600)).await.unwrap());
    for id in [file.id(), mail.id()] {
        assert_eq!(erase(id).await.unwrap_err().kind(), ErrorKind::Busy);
        assert_eq!(office.file(file.id()).await, file);
    }
    store.release(file.key(), "worker").await.unwrap();
    erase(mail.id()).await.unwrap();
    assert!(office.states().await.iter().all(|state| state.ends_with("erased")));
}
