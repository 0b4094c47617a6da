//! Batches through the library: what is skipped, how many run at once, and what stops them.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use extract_core::Dialect;
use extract_core::engine::model::{self, BoxFuture, Model, ModelError, Request, Response, Scripted};
use extract_core::engine::source::Input;
use extract_core::engine::store::{Sqlite, Store};
use extract_core::engine::{Again, Batch, Engine, Error, Job, Status, Stop, Summary};

use crate::desk::engine;
use crate::documents::{Bill, bill, number_in, reply, wrong_total};

fn job(number: usize) -> Job {
    Job::new(number.to_string(), move || async move { Ok(Input::text(bill(number))) })
}

fn reader() -> Scripted {
    Scripted::new().otherwise(|request| match number_in(request.messages()[0].text()) {
        1 => Ok(Response::new(wrong_total(1))),
        2 => Err(model::ErrorKind::Refused.into()),
        number => Ok(Response::new(reply(number))),
    })
}

async fn run(batch: Batch, bills: usize) -> Summary {
    // Spawned, because a server needs the future to be `Send`.
    tokio::spawn(async move { batch.run((0..bills).map(job), |_, _| ()).await }).await.unwrap().unwrap()
}

fn counts(summary: &Summary) -> [u64; 4] {
    [summary.clean(), summary.flagged(), summary.failed(), summary.skipped()]
}

#[tokio::test]
async fn running_again_does_only_what_is_asked_for() {
    let engine = engine(&reader());
    assert_eq!(counts(&run(engine.batch("robot"), 6).await), [4, 1, 1, 0]);
    engine.submit("3", 1, "ada").await.unwrap();
    engine.erase("4", 1, "ada").await.unwrap();
    for (again, expected) in [
        (Again::Never, [0, 0, 1, 5]),
        (Again::Stale, [0, 0, 1, 5]),
        (Again::All, [2, 1, 1, 2]),
        (Again::AllAndErased, [3, 1, 1, 1]),
    ] {
        assert_eq!(counts(&run(engine.batch("robot").with_again(again), 6).await), expected, "{again:?}");
    }
}

#[tokio::test]
async fn a_changed_type_makes_its_records_stale() {
    #[derive(extract_core::Extract)]
    #[extract(document = "bill")]
    struct Earlier {
        number: String,
    }
    let engine = engine(&reader());
    let earlier =
        Engine::<Earlier>::new(engine.records().clone()).with_model(Scripted::new().reply(r#"{"number":""}"#));
    run(earlier.batch("robot"), 1).await;
    for expected in [[1, 0, 0, 0], [0, 0, 0, 1]] {
        assert_eq!(counts(&run(engine.batch("robot").with_again(Again::Stale), 1).await), expected);
    }
}

#[tokio::test]
async fn a_document_is_loaded_and_paid_for_once() {
    let model = reader();
    let batch = engine(&model).batch("robot");
    let broken = |id: &str| Job::new(id, || async { Err(Error::input("the index is down")) });
    assert_eq!(counts(&batch.run([job(0), job(0), broken("x"), job(0)], |_, _| ()).await.unwrap()), [1, 0, 1, 2]);
    assert_eq!(counts(&batch.run([broken("0")], |_, _| ()).await.unwrap()), [0, 0, 0, 1]);
    assert_eq!(model.requests().len(), 1);
}

#[tokio::test]
async fn only_clean_and_untouched_records_are_submitted() {
    let engine = engine(&reader());
    run(engine.batch("robot").with_submit(), 2).await;
    let status = async |id| engine.record(id).await.unwrap().unwrap().status();
    assert_eq!((status("0").await, status("1").await), (Status::Submitted, Status::Extracted));
    engine.reopen("0", 2, "ada").await.unwrap();
    run(engine.batch("robot").with_submit(), 2).await;
    assert_eq!(status("0").await, Status::Extracted);
}

#[tokio::test]
async fn a_fault_that_every_document_would_share_stops_the_batch() {
    use model::ErrorKind::{Filtered, NotAuthorised, OutOfQuota, Transport};
    for (kind, calls) in [(NotAuthorised, 1), (OutOfQuota, 1), (Transport, 16), (Filtered, 30)] {
        let model = Scripted::new().otherwise(move |_| Err(kind.into()));
        let summary = run(engine(&model).batch("robot").with_concurrency(1), 30).await;
        assert_eq!(model.requests().len(), calls);
        assert_eq!((summary.is_complete(), summary.fatal().is_none()), (calls == 30, calls == 30));
    }
}

/// Notes how many calls are under way as each begins, and is throttled in those that `throttled` picks.
#[derive(Clone)]
struct Gauge {
    delay: Duration,
    throttled: fn(usize) -> bool,
    under_way: Arc<AtomicUsize>,
    seen: Arc<Mutex<Vec<usize>>>,
}

impl Gauge {
    fn new(milliseconds: u64, throttled: fn(usize) -> bool) -> Gauge {
        Gauge { delay: Duration::from_millis(milliseconds), throttled, under_way: Arc::default(), seen: Arc::default() }
    }

    fn engine(&self) -> Engine<Bill> {
        Engine::new(Sqlite::in_memory().unwrap()).with_model(self.clone())
    }

    fn seen(&self) -> Vec<usize> {
        self.seen.lock().unwrap().clone()
    }
}

impl Model for Gauge {
    fn name(&self) -> &str {
        "gauge"
    }

    fn dialect(&self) -> Dialect {
        Dialect::Full
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
        Box::pin(async move {
            let number = number_in(request.messages()[0].text());
            self.seen.lock().unwrap().push(self.under_way.fetch_add(1, SeqCst) + 1);
            if (self.throttled)(number) {
                request.report_throttle();
            }
            tokio::time::sleep(self.delay).await;
            self.under_way.fetch_sub(1, SeqCst);
            Ok(Response::new(reply(number)))
        })
    }
}

#[tokio::test]
async fn concurrency_is_bounded_backs_off_and_recovers() {
    let gauge = Gauge::new(50, |number| (10..40).contains(&number));
    assert_eq!(run(gauge.engine().batch("robot").with_concurrency(4), 80).await.clean(), 80);
    let seen = gauge.seen();
    assert!(seen.iter().all(|calls| *calls <= 4), "{seen:?}");
    assert!(seen[25..40].iter().all(|calls| *calls == 1), "{seen:?}");
    assert!(seen[40..].iter().any(|calls| *calls > 1), "{seen:?}");
}

#[tokio::test]
async fn a_stop_finishes_or_abandons_the_calls_under_way() {
    for (delay, clean) in [(300, 2), (3_600_000, 0)] {
        let (gauge, stop) = (Gauge::new(delay, |_| false), Stop::new());
        let engine = gauge.engine().with_lease(Duration::from_secs(3600));
        let running = tokio::spawn(run(engine.batch("robot").with_concurrency(2).with_stop(stop.clone()), 9));
        while gauge.seen().is_empty() {
            tokio::task::yield_now().await;
        }
        if clean == 0 {
            stop.abandon()
        } else {
            stop.finish()
        }
        let summary = running.await.unwrap();
        assert_eq!((summary.clean(), summary.is_complete()), (clean, false));
        // This would wait an hour for a lease that was not given up.
        let rest = run(engine.with_model(Gauge::new(0, |_| false)).batch("robot"), 9).await;
        assert_eq!(counts(&rest), [9 - clean, 0, 0, clean]);
    }
}

#[tokio::test]
async fn a_dead_workers_claim_expires() {
    let (store, gauge) = (Sqlite::in_memory().unwrap(), Gauge::new(0, |_| false));
    let engine = Engine::<Bill>::new(store.clone()).with_model(gauge.clone());
    assert!(store.claim(&engine.key("0"), "dead", Duration::from_secs(1)).await.unwrap());
    assert_eq!(run(engine.batch("robot"), 2).await.clean(), 2);
}

#[tokio::test]
async fn a_live_worker_keeps_its_claim_for_longer_than_the_lease() {
    let gauge = Gauge::new(7000, |_| false);
    let engine = gauge.engine().with_lease(Duration::from_secs(5));
    let (first, second) = tokio::join!(run(engine.batch("a"), 1), run(engine.batch("b"), 1));
    assert_eq!((first.clean() + second.clean(), first.skipped() + second.skipped(), gauge.seen().len()), (1, 1, 1));
}
