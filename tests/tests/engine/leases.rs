//! A lease is held until the write ends, and a run gives every document its turn.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use extract_core::engine::model::{self, Response, Scripted};
use extract_core::engine::source::Input;
use extract_core::engine::store::{Sqlite, Store as _, StoreErrorKind};
use extract_core::engine::{Again, Engine, ErrorKind, Job};
use extract_core::prelude::*;
use extract_tests::loopback::Reply;

use crate::desk::{Desk, engine, extract, script};
use crate::documents::{Bill, bill, number_in, reply};
use crate::store::{Hooks, Watched};

/// Hooks that send a message for each claim, the first and every renewal.
fn claims() -> (Hooks, Mutex<mpsc::Receiver<()>>) {
    let (sender, receiver) = mpsc::channel();
    (Hooks { on_claim: Box::new(move || _ = sender.send(())), ..Hooks::default() }, Mutex::new(receiver))
}

/// Blocks until the lease has been renewed twice from now on.
fn outlast_renewals(claims: &Mutex<mpsc::Receiver<()>>) -> bool {
    let claims = claims.lock().unwrap();
    claims.try_iter().for_each(drop);
    (0..2).all(|_| claims.recv_timeout(Duration::from_secs(60)).is_ok())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_lease_is_renewed_during_a_slow_commit_and_ended_after_it() {
    let ((hooks, claims), store) = (claims(), Sqlite::in_memory().unwrap());
    let on_commit = Box::new(move || {
        assert!(outlast_renewals(&claims));
        Ok(())
    });
    let engine = Engine::<Bill>::new(Watched(store.clone(), Hooks { on_commit, ..hooks }));
    let engine = engine.with_model(script(&[reply(1)])).with_lease(Duration::ZERO);
    extract(&engine).await.unwrap();
    assert!(store.claim(&engine.key("a"), "next", Duration::from_secs(9)).await.unwrap());
}

#[derive(Debug, Extract)]
#[extract(document = "slow", context = Mutex<mpsc::Receiver<()>>, rule(renewed, with = is_renewed))]
struct Slow {
    cents: u32,
}

fn is_renewed(_: &Slow, claims: &Mutex<mpsc::Receiver<()>>) -> bool {
    outlast_renewals(claims)
}

#[tokio::test]
async fn the_lease_is_renewed_during_slow_gates_even_on_one_thread() {
    let (hooks, claims) = claims();
    let engine = Engine::<Slow>::new(Watched(Sqlite::in_memory().unwrap(), hooks)).with_context(claims, "");
    let engine = engine.with_model(Scripted::new().reply(r#"{"cents":1}"#)).with_lease(Duration::ZERO);
    assert!(!engine.extract("a", Input::text("1"), "robot").await.unwrap().is_flagged());
}

#[tokio::test]
async fn a_write_whose_lease_is_lost_is_not_tried_again() {
    let commits = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&commits);
    let on_commit = Box::new(move || {
        counter.fetch_add(1, SeqCst);
        Err(StoreErrorKind::LeaseLost.into())
    });
    let engine = Engine::<Bill>::new(Watched(Sqlite::in_memory().unwrap(), Hooks { on_commit, ..Hooks::default() }));
    let error = extract(&engine.with_model(script(&[reply(1)]))).await.unwrap_err();
    assert!(error.kind() == ErrorKind::Conflict && error.to_string().contains("another worker took"), "{error}");
    assert_eq!(commits.load(SeqCst), 1);
}

#[tokio::test]
async fn documents_that_always_fail_keep_no_other_from_its_turn() {
    let (broken, asked) = (Arc::new(AtomicUsize::new(25)), Arc::new(Mutex::new(Vec::new())));
    let (limit, log) = (Arc::clone(&broken), Arc::clone(&asked));
    let model = Scripted::new().otherwise(move |request| {
        let number = number_in(request.messages()[0].text());
        log.lock().unwrap().push(number);
        if number < limit.load(SeqCst) {
            Err(model::ErrorKind::Transport.into())
        } else {
            Ok(Response::new(reply(number)))
        }
    });
    let engine = engine(&model);
    let run = async |again, count: usize| {
        let jobs = (0..count).map(|n| Job::new(n.to_string(), move || async move { Ok(Input::text(bill(n))) }));
        engine.batch("robot").with_concurrency(1).with_again(again).run(jobs, |_, _| ()).await.unwrap();
        std::mem::take(&mut *asked.lock().unwrap())
    };
    assert_eq!(run(Again::Never, 25).await, Vec::from_iter(0..16));
    assert_eq!(run(Again::Never, 34).await, Vec::from_iter((16..34).chain(0..16)));
    assert_eq!(run(Again::Never, 34).await, Vec::from_iter((16..25).chain(0..7)));

    // It is the same for documents that have a value, and fail when they are extracted again.
    broken.store(0, SeqCst);
    run(Again::Never, 34).await;
    broken.store(16, SeqCst);
    assert_eq!(run(Again::All, 34).await, Vec::from_iter(0..16));
    assert_eq!(run(Again::All, 34).await, Vec::from_iter((16..34).chain(0..16)));
}

#[test]
fn a_long_retry_after_stops_the_run_and_says_when_to_go_on() {
    let slow_down = serde_json::json!({"error": {"message": "slow down"}});
    let desk = Desk::new(20, move |_| Reply::json(429, slow_down.clone()).header("retry-after", "3600"));
    desk.xtask(2, "run bill in --concurrency 1").says("the run stopped early").says("go on after 20");
    assert_eq!(desk.server.count(), 1);
}
