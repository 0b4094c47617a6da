//! Processes that share a store, and processes that die.

use std::process::Stdio;
use std::time::Duration;

use extract_core::engine::store::{Query, Sqlite};
use extract_core::engine::{Action, Records};
use extract_tests::loopback::Reply;

use crate::desk::{Desk, Printed, read_bill, wait_until};

/// How many records the store has. Each must have its source and exactly its one audit entry.
async fn whole_records(desk: &Desk) -> usize {
    let records = Records::new(Sqlite::open(desk.path("records.db")).unwrap());
    let (mut listing, mut count) = (records.list(Query::new()), 0);
    while let Some(record) = listing.next().await.unwrap() {
        let [entry] = &records.trail(record.key()).await.unwrap()[..] else { panic!("not one entry: {record:?}") };
        assert_eq!((entry.action(), entry.value()), (Action::Extract, record.value()));
        assert!(records.source(record.key()).await.unwrap().is_some() && !record.is_flagged());
        count += 1;
    }
    let sql = "SELECT integrity_check, (SELECT count(*) FROM entries) FROM pragma_integrity_check";
    let connection = rusqlite::Connection::open(desk.path("records.db")).unwrap();
    let checked = connection.query_row(sql, [], |row| Ok((row.get::<_, String>(0)?, row.get::<_, i64>(1)?))).unwrap();
    assert_eq!(checked, ("ok".to_owned(), count as i64));
    count
}

#[tokio::test]
async fn fifty_kills_lose_nothing_and_the_next_run_finishes() {
    const KILLS: usize = 50;
    const CONCURRENCY: usize = 4;
    let (desk, mut random) = (Desk::new(0, read_bill), fastrand::Rng::with_seed(50));
    let (line, mut bills, mut kept) = (format!("run bill in --lease 1 --concurrency {CONCURRENCY}"), 0, 0);
    for kill in 0..KILLS {
        // There is always more to do than a run is given time for.
        while bills < kept + 40 {
            desk.write(&format!("in/{}.txt", 9999 - bills), crate::documents::bill(bills));
            bills += 1;
        }
        let calls = desk.server.count();
        let mut child = desk.command(&line).stdout(Stdio::null()).spawn().unwrap();
        // The first kills fall while the store is being made, and the others among the writes.
        let awaited = if kill < 8 { 0 } else { random.usize(1..8) };
        wait_until("the batch is under way", || desk.server.count() >= calls + awaited);
        std::thread::sleep(Duration::from_micros(random.u64(..15_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        if kill >= 8 {
            let before = std::mem::replace(&mut kept, whole_records(&desk).await);
            assert!(kept >= before);
        }
    }
    assert!(kept > 0);
    desk.xtask(0, "run bill in");
    assert_eq!(whole_records(&desk).await, bills);
    assert!(desk.server.count() <= bills + KILLS * CONCURRENCY, "{} calls for {bills}", desk.server.count());
}

#[tokio::test]
async fn four_workers_pay_for_each_document_once() {
    let desk = Desk::new(200, |request| read_bill(request).after(Duration::from_millis(20)));
    let workers = [(); 4].map(|()| desk.command("run bill in --lease 600").spawn().unwrap());
    for worker in workers {
        Printed::of(worker, 0).says("0 flagged, 0 failed");
    }
    assert_eq!((desk.server.count(), whole_records(&desk).await), (200, 200));
}

#[cfg(unix)]
fn signal(name: &str, child: &std::process::Child) {
    let status = std::process::Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status();
    assert!(status.unwrap().success());
}

#[cfg(unix)]
#[tokio::test]
async fn ctrl_c_keeps_finished_work_and_the_calls_under_way() {
    let desk = Desk::new(400, |request| {
        read_bill(request).after(Duration::from_millis(if request.index < 30 { 200 } else { 0 }))
    });
    let child = desk.command("run bill in").spawn().unwrap();
    wait_until("some are done", || desk.server.count() > 4);
    signal("INT", &child);
    Printed::of(child, 2).says("interrupted").says("clean");
    assert_eq!(whole_records(&desk).await, desk.server.count());
    desk.xtask(0, "run bill in");
    assert_eq!(desk.server.count(), 400);
}

#[cfg(unix)]
#[tokio::test]
async fn a_worker_that_wakes_after_its_lease_has_gone_writes_nothing() {
    let desk = Desk::new(1, |request| match request.index {
        0 => Reply::chat(&crate::documents::wrong_total(0)).after(Duration::from_secs(5)),
        _ => read_bill(request),
    });
    let sleeper = desk.command("run bill in --lease 4").spawn().unwrap();
    wait_until("it has asked", || desk.server.count() == 1);
    // With the write lock held here, it cannot be frozen while it holds it.
    let lock = rusqlite::Connection::open(desk.path("records.db")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    signal("STOP", &sleeper);
    drop(lock);
    let other = desk.command("run bill in").output().unwrap();
    signal("CONT", &sleeper);
    Printed::of(sleeper, 0).says("1 already done");
    assert!(other.status.success());
    assert_eq!(whole_records(&desk).await, 1);
}
