//! Four processes on one container, some of which are killed.

use std::collections::{HashMap, HashSet};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use extract_core::engine::store::Query;
use extract_core::engine::{Action, Records, Status};
use extract_tests::loopback::{Fault, Reply, Server};

use crate::account::Container;
use crate::desk::{CHUNKS, Desk, REPLY};
use crate::index;

const DOCUMENTS: usize = 1000;
const CONCURRENCY: usize = 4;
/// The worker that makes one of these calls gets no answer, and is killed.
const FATAL_CALLS: [usize; 3] = [100, 300, 500];

/// Ends with the test, if that fails.
struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        drop((self.0.kill(), self.0.wait()));
    }
}

#[tokio::test]
async fn azure_workers_that_are_killed_cost_only_their_own_calls() {
    // The emulator copies a physical partition for each batch, so they are kept small.
    let container = Container::new(64);
    let ids: Vec<String> = (0..DOCUMENTS).map(|number| format!("{}{number:04}", container.prefix)).collect();
    let chunk =
        |id: &String| (format!("parent_id eq '{id}'"), [index::chunk(id, 0, &format!("<{id}> {}", CHUNKS.join(" ")))]);
    let chunks: HashMap<_, _> = ids.iter().map(chunk).collect();
    let index =
        Server::start(move |request| index::answer(&chunks[request.json()["filter"].as_str().unwrap()], 1000, request));
    let (doom, doomed) = mpsc::channel();
    let model = Server::start(move |request| {
        if !FATAL_CALLS.contains(&request.index) {
            return Reply::responses(REPLY);
        }
        doom.send(request.json()["model"].as_str().unwrap().parse::<usize>().unwrap()).unwrap();
        Reply::fault(Fault::Stall)
    });
    let desk = Desk::new(container.variables()).with_keys(&model);
    desk.write("ids.txt", &ids.join("\n"));

    // A worker's model is named by its number, so each call says who made it.
    let start = |number: usize| {
        let run = format!("run receipt --ids ids.txt --search {} --store {}", index::url(&index), container.url);
        let line = format!("{run} --model azure:{number} --concurrency {CONCURRENCY}");
        Worker(desk.command(&line).stdout(Stdio::null()).spawn().unwrap())
    };
    let (mut workers, mut killed) =
        ((0..4).map(|number| (number, start(number))).collect::<HashMap<_, _>>(), HashSet::new());
    for successor in 4..4 + FATAL_CALLS.len() {
        let number = doomed.recv_timeout(Duration::from_secs(900)).unwrap();
        workers.remove(&number);
        killed.insert(number.to_string());
        workers.insert(successor, start(successor));
    }
    assert!(workers.values_mut().all(|worker| worker.0.wait().unwrap().success()));

    let mut callers = HashMap::<String, Vec<String>>::new();
    for call in model.received() {
        let id = call.body.split_once(&format!("<{}", container.prefix)).unwrap().1.split_once('>').unwrap().0;
        callers
            .entry(format!("{}{id}", container.prefix))
            .or_default()
            .push(call.json()["model"].as_str().unwrap().to_owned());
    }
    let repeated = model.count() - DOCUMENTS;
    assert!(
        (FATAL_CALLS.len()..=FATAL_CALLS.len() * CONCURRENCY).contains(&repeated),
        "{repeated} calls were repeated"
    );

    let records = Records::new(container.store().await);
    let (mut listing, mut listed) = (records.list(Query::new().with_id_prefix(&container.prefix)), Vec::new());
    while let Some(record) = listing.next().await.unwrap() {
        let trail = records.trail(record.key()).await.unwrap();
        assert_eq!((record.status(), trail.len(), trail[0].action()), (Status::Extracted, 1, Action::Extract));
        let mut wasted = callers[record.id()].clone();
        wasted.remove(wasted.iter().position(|caller| trail[0].model() == Some(&format!("azure:{caller}"))).unwrap());
        assert!(wasted.iter().all(|caller| killed.contains(caller)), "{wasted:?} were not among {killed:?}");
        listed.push(record.id().to_owned());
    }
    listed.sort();
    assert_eq!(listed, ids);
}
