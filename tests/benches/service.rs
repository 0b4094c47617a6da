//! `serve` on stores of 10,000 and 100,000 records: the 99th percentile of its reads, the peak of its memory, and the
//! requests a second of `validate` beside `/healthz`. Numbers as arguments are other sizes.
//!
//! `cargo bench -p extract-tests --features serve,postgres --bench service`
//!
//! PostgreSQL is measured too if `EXTRACT_TEST_POSTGRES` names a server, as `.ci/postgres` starts one.
#![expect(clippy::unwrap_used, reason = "a benchmark cannot go on without its server")]

#[path = "../tests/service/client.rs"]
#[expect(dead_code, reason = "the benchmark needs a part of it")]
mod client;
#[path = "../tests/postgres/database.rs"]
#[expect(dead_code, reason = "the benchmark needs a schema only")]
mod database;
#[path = "../tests/engine/documents.rs"]
#[expect(dead_code, reason = "the benchmark needs one of the types")]
mod documents;

use std::io::{BufRead as _, BufReader};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use client::Client;
use documents::{bill, number_in, reply, wrong_total};
use extract_core::Dialect;
use extract_core::engine::model::{BoxFuture, Model, ModelError, Request, Response};
use extract_core::engine::source::{Input, InputFile};
use extract_core::engine::store::Sqlite;
use extract_core::engine::{DynEngine, Records};
use extract_server::{Role, UsersFile};
use futures_util::StreamExt as _;
use tokio::runtime::Runtime;

const SAMPLES: usize = 1_000;
const CONNECTIONS: usize = 4;

fn main() -> ExitCode {
    // The server is this program again, so that its memory is its own.
    if std::env::args().nth(1).as_deref() == Some("serve") {
        return extract_xtask::Xtask::new().run();
    }
    let mut sizes = Vec::from_iter(std::env::args().filter_map(|argument| argument.parse().ok()));
    if sizes.is_empty() {
        sizes = vec![10_000, 100_000];
    }
    sizes.sort_unstable();
    let (runtime, scratch) = (Runtime::new().unwrap(), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let (file, schema) = (scratch.path().join("records.db"), database::Schema::new());
    let mut stores = vec![("SQLite", file.display().to_string(), Records::new(Sqlite::open(&file).unwrap()))];
    stores.extend(schema.iter().map(|schema| ("PostgreSQL", schema.url.clone(), runtime.block_on(schema.records()))));
    let secret = UsersFile::new(scratch.path().join("users.json")).add("bench", Role::Reviewer).unwrap();

    println!("the reads are milliseconds at the 99th percentile of {SAMPLES}; one record in ten is flagged");
    println!(
        "store       records  filled in   queue  rare word  common word  record  healthz/s  validate/s  peak memory"
    );
    for (name, location, records) in stores {
        let mut filled = 0;
        for &size in &sizes {
            let started = Instant::now();
            runtime.block_on(fill(&records, filled..size));
            filled = size;
            print!("{name:<10}  {size:>7}  {:>7} s", started.elapsed().as_secs());
            let (server, client) = Server::start(scratch.path(), &location);
            measure(&client.bearing(&secret), size);
            println!("  {:>11}", server.peak_memory());
        }
    }
    ExitCode::SUCCESS
}

fn measure(client: &Client, size: usize) {
    let any = || fastrand::usize(..size);
    let queue = slowest_percent(client, "adds_up", || String::from("/v1/records?flagged=true"));
    let rare = slowest_percent(client, "Bolts", || format!("/v1/records?q=B{}X", any()));
    let common = slowest_percent(client, "Bolts", || String::from("/v1/records?q=bolts"));
    let record = slowest_percent(client, "set_by", || format!("/v1/types/bill/records/{}", id(any())));
    let health = rate(client, &client.request("GET /healthz", b""));
    let validate = rate(client, &client.request("POST /v1/types/bill/validate", reply(1).as_bytes()));
    print!("  {queue:>6.2}  {rare:>9.2}  {common:>11.2}  {record:>6.2}  {health:>9.0}  {validate:>10.0}");
}

/// The 99th percentile, in milliseconds, of requests whose answers must hold `marker`.
fn slowest_percent(client: &Client, marker: &str, path: impl Fn() -> String) -> f64 {
    let mut connection = client.connect().unwrap();
    let mut times = Vec::from_iter((0..SAMPLES).map(|_| {
        let (request, started) = (client.request(&format!("GET {}", path()), b""), Instant::now());
        let (answer, time) = (connection.exchange(&request).unwrap(), started.elapsed());
        assert!(answer.is(200).text().contains(marker));
        time
    }));
    times.sort_unstable();
    times[SAMPLES * 99 / 100].as_secs_f64() * 1000.0
}

/// The requests a second, over a few connections.
fn rate(client: &Client, request: &[u8]) -> f64 {
    let started = Instant::now();
    let ask = || {
        let mut connection = client.connect().unwrap();
        let answers = std::iter::repeat_with(|| connection.exchange(request).unwrap().is(200));
        answers.take_while(|_| started.elapsed() < Duration::from_secs(3)).count()
    };
    let counts =
        std::thread::scope(|scope| [(); CONNECTIONS].map(|()| scope.spawn(ask)).map(|asker| asker.join().unwrap()));
    counts.iter().sum::<usize>() as f64 / started.elapsed().as_secs_f64()
}

fn id(number: usize) -> String {
    InputFile::from_bytes(bill(number)).hash().to_owned()
}

async fn fill(records: &Records, numbers: Range<usize>) {
    let engine = DynEngine::new("bill", records.clone()).unwrap().with_model(Reader);
    let extractions = futures_util::stream::iter(numbers).map(|number| {
        let engine = engine.clone();
        tokio::spawn(async move { engine.extract(&id(number), Input::text(bill(number)), "bench").await.unwrap() })
    });
    extractions.buffer_unordered(16).for_each(async |extracted| drop(extracted.unwrap())).await;
}

/// A model that answers at once, keeps nothing, and misreads one bill in ten.
struct Reader;

impl Model for Reader {
    fn name(&self) -> &str {
        "bench"
    }

    fn dialect(&self) -> Dialect {
        Dialect::Full
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
        let number = number_in(request.messages()[0].text());
        Box::pin(async move {
            Ok(Response::new(if number.is_multiple_of(10) { wrong_total(number) } else { reply(number) }))
        })
    }
}

/// It is killed when dropped.
struct Server(Child);

impl Server {
    fn start(folder: &Path, store: &str) -> (Server, Client) {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--users",
            "users.json",
            "--types",
            "bill",
            "--store",
            store,
        ]);
        let mut server =
            Server(command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let greeting = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (server, Client::new(greeting.rsplit('/').next().unwrap().parse().unwrap()))
    }

    fn peak_memory(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap_or_default();
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}
