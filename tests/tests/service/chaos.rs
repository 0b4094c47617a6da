//! Three servers that are killed at random, on a store that restarts, with a receiver that fails a third of the time.
//! Nothing may be lost, doubled or out of order.
//!
//! With `EXTRACT_CHAOS=full` it is 2,000 uploads and 50 kills.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use extract_tests::loopback::{Fault, Reply, Server};
use serde_json::Value;

use crate::client::{Answer, Client};
use crate::desk::read_bill;
use crate::documents::bill;
use crate::office::{Office, UPLOAD, each};

const CLERKS: usize = 4;
/// One bill of so many is reopened and submitted again, so that its record has three events.
const REOPENED: usize = 5;

/// The events that the receiver has posted for each record, in order.
type Postings = Arc<Mutex<HashMap<String, Vec<String>>>>;

/// It keeps the keys. Half of its failures come after it has posted the event.
fn receiver(postings: Postings) -> Server {
    let random = Mutex::new(fastrand::Rng::with_seed(16));
    Server::start(move |request| {
        let roll = random.lock().unwrap().u8(..6);
        if roll == 0 {
            return Reply::json(503, "");
        }
        let (key, mut postings) = (request.header("webhook-id").unwrap().to_owned(), postings.lock().unwrap());
        let posted = postings.entry(request.json()["id"].as_str().unwrap().to_owned()).or_default();
        if !posted.contains(&key) {
            posted.push(key);
        }
        if roll == 1 { Reply::fault(Fault::Drop) } else { Reply::json(200, "") }
    })
}

/// Clients that try another server whenever one fails.
struct Clients {
    servers: Mutex<Vec<Client>>,
    turn: AtomicUsize,
    deadline: Instant,
}

impl Clients {
    fn until<T>(&self, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        loop {
            if let Some(outcome) = attempt() {
                return outcome;
            }
            assert!(Instant::now() < self.deadline, "gave up waiting until {what}");
            thread::sleep(Duration::from_millis(20));
        }
    }

    fn send(&self, route: &str, etag: &str, body: &str) -> Answer {
        self.until("a server answers", || {
            let client = self.servers.lock().unwrap()[self.turn.fetch_add(1, SeqCst) % 3].with("if-match", etag);
            client.try_send(route, body).ok().filter(|answer| answer.status != 503)
        })
    }

    fn get(&self, path: &str) -> Value {
        self.send(&format!("GET {path}"), "", "").json()
    }

    /// Waits for the automatic submit, reopens the record, and submits it again.
    fn reopen(&self, path: &str) {
        let submitted = || Some(self.get(path)).filter(|record| record["status"] == "submitted");
        let revision = self.until("the upload is submitted", submitted)["revision"].as_u64().unwrap();
        for (act, revision) in [("reopen", revision), ("submit", revision + 1)] {
            // An act whose answer was lost is stale when it is repeated, and so is one that met an acknowledgement.
            self.until("the act is done", || {
                let answer = self.send(&format!("POST {path}/{act}"), &format!("\"{revision}\""), "");
                assert!(matches!(answer.status, 200 | 412), "{}", answer.text());
                (self.get(path)["revision"] == revision + 1).then_some(())
            });
        }
    }

    fn ids(&self) -> Vec<String> {
        let mut page = self.get("/v1/records");
        let mut ids = each(&page["records"], "id");
        while let Some(next) = page["next"].as_str() {
            page = self.get(&format!("/v1/records?after={next}"));
            ids.extend(each(&page["records"], "id"));
        }
        ids
    }
}

fn demonstrate(store: &str, restart_store: &dyn Fn()) {
    let is_full = std::env::var("EXTRACT_CHAOS").is_ok_and(|size| size == "full");
    let (uploads, kills, patience) = if is_full { (2_000, 50, 1_800) } else { (40, 4, 240) };
    let office = Office::with_model(|request| read_bill(request).after(Duration::from_millis(20)));
    let postings = Postings::default();
    let receiver = receiver(Arc::clone(&postings));
    let options = format!("--store {store} --submit --lease 2 --deliver-to {}", receiver.url());
    let mut servers = [(); 3].map(|()| office.serve(&options));
    let clients = Clients {
        servers: Mutex::new(servers.iter().map(|served| office.user(served, "admin")).collect()),
        turn: AtomicUsize::new(0),
        deadline: Instant::now() + Duration::from_secs(patience),
    };
    let (next, killed, accepted) = (AtomicUsize::new(0), AtomicUsize::new(0), Mutex::new(Vec::new()));

    let clerk = || {
        let mut reopening = Vec::new();
        while let Some(number) = Some(next.fetch_add(1, SeqCst)).filter(|number| *number < uploads) {
            // The uploads and the kills keep step, so that each kill meets work.
            clients.until("the kills have caught up", || {
                (killed.load(SeqCst) + 1 >= number * kills / uploads).then_some(())
            });
            let path = clients.send(UPLOAD, "", &bill(number)).is(202).header("location").to_owned();
            accepted.lock().unwrap().push((number, path.clone()));
            reopening.extend((number % REOPENED == 0).then_some(path));
            for path in reopening.extract_if(.., |path| clients.get(path)["status"] == "submitted").take(1) {
                clients.reopen(&path);
            }
        }
        reopening.iter().for_each(|path| clients.reopen(path));
    };
    thread::scope(|scope| {
        (0..CLERKS).for_each(|_| drop(scope.spawn(clerk)));
        let mut random = fastrand::Rng::with_seed(50);
        for kill in 0..kills {
            let due = kill * uploads / kills + random.usize(1..uploads / kills);
            clients.until("the uploads have caught up", || (accepted.lock().unwrap().len() >= due).then_some(()));
            thread::sleep(Duration::from_millis(random.u64(..40)));
            let victim = random.usize(..3);
            servers[victim].kill();
            if kill == kills / 2 {
                restart_store();
            }
            servers[victim] = office.serve(&options);
            clients.servers.lock().unwrap()[victim] = office.user(&servers[victim], "admin");
            killed.fetch_add(1, SeqCst);
        }
    });
    clients.until("all is submitted and delivered", || {
        if !is_full {
            // It does not sit out the servers' waits.
            drop(office.command(&format!("deliver --store {store} --to {}", receiver.url())).output());
        }
        thread::sleep(Duration::from_millis(200));
        let metrics = clients.send("GET /metrics", "", "").text();
        let submitted = format!("extract_records{{status=\"submitted\"}} {uploads}\n");
        (metrics.contains(&submitted) && metrics.contains("extract_pending_events 0\n")).then_some(())
    });

    let (accepted, postings) = (accepted.into_inner().unwrap(), postings.lock().unwrap());
    let id = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    let (listed, expected) = (clients.ids(), BTreeSet::from_iter(accepted.iter().map(|(_, path)| id(path))));
    assert_eq!((listed.len(), postings.len(), BTreeSet::from_iter(listed)), (uploads, uploads, expected));
    for (number, path) in &accepted {
        assert_eq!(clients.get(path)["value"]["number"], format!("B{number}X"));
        let mut trail = clients.get(&format!("{path}/trail"))["trail"].as_array().unwrap().clone();
        trail.retain(|entry| entry["action"] != "acknowledge" && entry["action"] != "extract_failed");
        let actions = ["enqueue", "extract", "submit", "reopen", "submit"];
        assert_eq!(each(&trail.clone().into(), "action"), actions[..if number % REOPENED == 0 { 5 } else { 3 }]);
        assert_eq!(postings[&id(path)], each(&trail[2..].into(), "event"), "the postings of bill {number}");
    }
    let (events, requests) = (postings.values().map(Vec::len).sum::<usize>(), receiver.count());
    assert!(requests > events, "the receiver has never failed");
    let calls = office.desk.server.count();
    println!(
        "{uploads} uploads, {kills} kills, {calls} calls to the model; {events} events posted, of {requests} requests"
    );
}

#[test]
fn chaos_on_sqlite_loses_and_doubles_nothing() {
    demonstrate("records.db", &|| ());
}

#[cfg(feature = "postgres")]
#[test]
fn chaos_on_postgres_loses_and_doubles_nothing() {
    let Some(server) = crate::database::Server::start() else { return };
    demonstrate(&server.url, &|| assert!(server.control("restart").status().unwrap().success()));
}
