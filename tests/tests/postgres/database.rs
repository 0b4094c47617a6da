//! Where the tests keep their stores: a schema each on the shared server, or a server of their own.

use std::io::{BufRead as _, BufReader, Write as _};
use std::process::{Child, Command, Stdio};

use extract_core::engine::Records;
use extract_postgres::Postgres;

fn shared_server() -> Option<String> {
    let url = std::env::var("EXTRACT_TEST_POSTGRES").ok().filter(|url| !url.is_empty());
    if url.is_none() {
        extract_tests::skip("EXTRACT_TEST_POSTGRES names no server; `.ci/postgres` starts one");
    }
    url
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// An empty schema, which is dropped with this.
pub struct Schema {
    name: String,
    pub url: String,
}

impl Schema {
    pub fn new() -> Option<Schema> {
        let (server, name) = (shared_server()?, format!("test_{}_{:x}", std::process::id(), fastrand::u64(..)));
        let separator = if server.contains('?') { '&' } else { '?' };
        let schema = Schema { url: format!("{server}{separator}options=-csearch_path%3D{name}"), name };
        schema.sql(&format!("CREATE SCHEMA {}", schema.name));
        Some(schema)
    }

    pub async fn records(&self) -> Records {
        Records::new(Postgres::connect(&self.url).await.unwrap())
    }

    fn psql(&self) -> Command {
        let mut command = Command::new("psql");
        command.args(["-XAtq", "-vON_ERROR_STOP=1", &self.url]);
        command
    }

    #[track_caller]
    pub fn sql(&self, sql: &str) -> String {
        output(self.psql().args(["-c", sql]))
    }

    /// Runs `sql` in a transaction that stays open until the session is waited for.
    pub fn hold(&self, sql: &str) -> Child {
        let mut session = self.psql().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        writeln!(session.stdin.as_mut().unwrap(), "BEGIN; {sql}; SELECT 'held';").unwrap();
        assert!(BufReader::new(session.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap() == "held"));
        session
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        drop(self.psql().args(["-c", &format!("DROP SCHEMA {} CASCADE", self.name)]).output());
    }
}

/// A server that a test may restart, and whose certificate it knows.
pub struct Server {
    pub folder: tempfile::TempDir,
    pub url: String,
}

impl Server {
    pub fn start() -> Option<Server> {
        shared_server()?;
        let mut server = Server { folder: tempfile::tempdir().unwrap(), url: String::new() };
        server.url = output(&mut server.control("start"));
        Some(server)
    }

    pub fn control(&self, action: &str) -> Command {
        let mut command = Command::new(extract_tests::repo(".ci/postgres"));
        command.arg(action).arg(self.folder.path());
        command
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.control("stop").output());
    }
}
