//! Where the tests work: a folder with a user for each role, a model on loopback, and `serve` processes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead as _, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use extract_server::UsersFile;
use extract_tests::loopback::{Received, Reply};
use serde_json::Value;

use crate::client::Client;
use crate::desk::{Desk, read_bill, wait_until};
use crate::documents::{bill, number_in, wrong_total};

pub const ROLES: [&str; 4] = ["client", "reviewer", "approver", "admin"];
pub const UPLOAD: &str = "POST /v1/types/bill/records";
pub const WEBHOOK_SECRET: &str = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
pub const PROXY_SECRET: &str = "what-only-the-proxy-knows";
/// The model gets the total wrong on the bills from this number on.
pub const MISREAD: usize = 900_000;

pub struct Office {
    pub desk: Desk,
    /// Each role has one user, of the role's name.
    pub secrets: HashMap<&'static str, String>,
}

/// A running server. It is killed when dropped.
pub struct Served {
    child: Child,
    /// The line that it printed first.
    pub greeting: String,
    pub anyone: Client,
}

impl Office {
    pub fn new() -> Office {
        Office::with_model(|request| match number_in(&request.body) {
            number @ MISREAD.. => Reply::chat(&wrong_total(number)),
            _ => read_bill(request),
        })
    }

    pub fn with_model(respond: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> Office {
        let desk = Desk::new(0, respond);
        let users = UsersFile::new(desk.path("users.json"));
        Office { desk, secrets: ROLES.map(|role| (role, users.add(role, role.parse().unwrap()).unwrap())).into() }
    }

    /// Arguments are split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.desk.command(line.trim());
        command.env("EXTRACT_WEBHOOK_SECRET", WEBHOOK_SECRET).env("EXTRACT_PROXY_SECRET", PROXY_SECRET);
        command
    }

    /// A server with the users and the model.
    pub fn serve(&self, options: &str) -> Served {
        let model = format!("--model chat:test --base-url {}/v1 --retries 0", self.desk.server.url());
        self.serve_bare(&format!("--users users.json {model} {options}"))
    }

    pub fn serve_bare(&self, options: &str) -> Served {
        let log = File::options().create(true).append(true).open(self.desk.path("log")).unwrap();
        let served = Served::start(self.command(&format!("serve --listen 127.0.0.1:0 {options}")).stderr(log));
        served.ok_or_else(|| self.log()).unwrap()
    }

    pub fn user(&self, served: &Served, role: &str) -> Client {
        served.anyone.bearing(&self.secrets[role])
    }

    /// What the servers have written to standard error.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.desk.path("log")).unwrap()
    }
}

impl Served {
    /// There is none if the program ends before it listens.
    pub fn start(command: &mut Command) -> Option<Served> {
        let mut served = Served {
            child: command.stdout(Stdio::piped()).spawn().unwrap(),
            greeting: String::new(),
            anyone: Client::new(([127, 0, 0, 1], 0).into()),
        };
        served.greeting = served.line();
        let address = served.greeting.strip_prefix("listening on http://")?.split('/').next()?;
        served.anyone = Client::new(address.parse().unwrap());
        Some(served)
    }

    /// The next line of its standard output.
    pub fn line(&mut self) -> String {
        let mut line = String::new();
        BufReader::with_capacity(1, self.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    /// The user of a server that has no file of users.
    pub fn owner(&self) -> Client {
        self.anyone.bearing(self.greeting.split_once("?token=").unwrap().1)
    }

    pub fn terminate(&self) {
        let kill = format!("kill -TERM {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        wait_until("the server has ended", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }

    pub fn kill(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A PDF of one page.
pub fn sample_pdf() -> Vec<u8> {
    std::fs::read(extract_tests::repo("examples/samples/supplier_invoice/source.pdf")).unwrap()
}

/// Uploads a bill, and gives its record's path.
#[track_caller]
pub fn upload(client: &Client, number: usize) -> String {
    client.send(&format!("{UPLOAD}?name={number}.txt"), bill(number)).is(202).header("location").to_owned()
}

/// The record at `path`, once it has left the queue.
pub fn outcome(client: &Client, path: &str) -> Value {
    eventually("the upload has an outcome", || client.get(path).json()["status"] != "queued");
    client.get(path).json()
}

/// Uploads a bill, waits for its value, and gives its record's path.
#[track_caller]
pub fn extracted(client: &Client, number: usize) -> String {
    let path = upload(client, number);
    assert_eq!(outcome(client, &path)["status"], "extracted");
    path
}

/// As `wait_until`, for a question that costs a request.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    wait_until(what, || {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    });
}

/// The `key` of each item of a list, as text.
pub fn each(items: &Value, key: &str) -> Vec<String> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

/// Holds a mock's reply back until the test lets it go.
#[derive(Clone, Default)]
pub struct Latch(Arc<(Mutex<bool>, Condvar)>);

impl Latch {
    pub fn wait(&self) {
        drop(self.0.1.wait_while(self.0.0.lock().unwrap(), |is_open| !*is_open));
    }

    pub fn open(&self) {
        *self.0.0.lock().unwrap() = true;
        self.0.1.notify_all();
    }
}
