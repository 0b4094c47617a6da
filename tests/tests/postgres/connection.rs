//! URLs, TLS, and a server or a network that fails.

use std::io::{Read as _, Write as _};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_core::engine::{Engine, Records, Status};
use extract_postgres::Postgres;
use futures_util::future::join_all;

use crate::database::Server;
use crate::documents::{Bill, bill, reply};
use crate::scenarios::{kinds, submitted};

/// All that can be printed of the failure to connect.
async fn refusal(url: &str) -> String {
    let error = Postgres::connect(url).await.unwrap_err();
    format!("{error} {error:?}")
}

#[tokio::test]
async fn a_malformed_url_is_not_repeated() {
    for url in [
        "mysql://ada:SECRET@localhost/db",
        "postgres://ada:SECRET",
        "postgres://ada:SECRET@",
        "postgres://ada:a@SECRET@localhost/db",
        "postgres://ada:a/SECRET@localhost/db",
        "postgres://ada:a?SECRET=@localhost/db",
        "postgres://localhost/db?password=a@SECRET",
        "postgres://localhost/db?password=a&SECRET=b",
        "postgres://localhost/db?sslmode=SECRET",
    ] {
        let refusal = refusal(url).await;
        assert!(refusal.contains("malformed") && !refusal.contains("SECRET"), "{refusal}");
    }
}

#[tokio::test]
async fn tls_takes_only_a_trusted_certificate_for_the_hosts_name() {
    let Some(server) = Server::start() else { return };
    let file = |name: &str| server.folder.path().join(name).display().to_string();
    let trusting = |name: &str| format!("{}?sslmode=verify-full&sslrootcert={}", server.url, file(name));
    let pem = std::fs::read_to_string(file("ca.pem")).unwrap();
    std::fs::write(file("windows.pem"), format!("\u{feff}{}\r\n", pem.replace('\n', "\r\n"))).unwrap();
    for name in ["ca.pem", "windows.pem"] {
        let store = Postgres::connect(&trusting(name)).await.unwrap();
        assert_eq!(format!("{store:?}"), "Postgres { .. }");
        submitted(&store.into(), name).await;
    }

    let password = server.url.split([':', '@']).nth(2).unwrap();
    for (url, words) in [
        (format!("{}?sslmode=require", server.url), "UnknownIssuer"),
        (trusting("ca.pem").replace("localhost", "127.0.0.1"), "not valid for name"),
        (trusting("missing.pem"), "cannot read"),
        (trusting("log"), "no certificate"),
        (server.url.replace('@', "0@"), "password authentication failed"),
        (format!("{}2", server.url), "create the database"),
    ] {
        let refusal = refusal(&url).await;
        assert!(refusal.contains(words) && !refusal.contains(password), "{refusal}");
    }
}

#[tokio::test]
async fn work_goes_on_through_a_crash_of_the_server() {
    let Some(server) = Server::start() else { return };
    let records = Records::new(Postgres::connect(&server.url).await.unwrap());
    submitted(&records, "first").await;
    let mut restart = server.control("restart").spawn().unwrap();
    let (mut count, mut has_ended) = (1, false);
    while !has_ended {
        has_ended = restart.try_wait().unwrap().is_some();
        let ids = Vec::from_iter((count..count + 4).map(|number| number.to_string()));
        join_all(ids.iter().map(|id| submitted(&records, id))).await;
        count += 4;
    }
    assert!(restart.wait().unwrap().success());
    let counts = records.counts().await.unwrap();
    assert_eq!((counts.of(Status::Submitted), counts.pending_events()), (count, count));
}

/// Relays connections to `server`, and cuts one in place of the answer to every second `COMMIT` while it `is_lossy`.
fn relay(server: String, is_lossy: Arc<AtomicBool>, commits: Arc<AtomicUsize>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut client in listener.incoming().map(Result::unwrap) {
            let (mut server, is_lossy, commits) =
                (TcpStream::connect(&server).unwrap(), is_lossy.clone(), commits.clone());
            let (mut from_client, mut to_server) = (client.try_clone().unwrap(), server.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut from_client, &mut to_server));
            std::thread::spawn(move || {
                let mut buffer = [0; 8192];
                while let Ok(length @ 1..) = server.read(&mut buffer) {
                    let is_commit = is_lossy.load(SeqCst) && buffer[..length].windows(7).any(|tag| tag == b"COMMIT\0");
                    if is_commit && commits.fetch_add(1, SeqCst) % 2 == 0
                        || client.write_all(&buffer[..length]).is_err()
                    {
                        break;
                    }
                }
                client.shutdown(Shutdown::Both)
            });
        }
    });
    address
}

#[tokio::test]
async fn a_write_whose_answer_is_lost_is_applied_once_and_succeeds() {
    let Some(server) = Server::start() else { return };
    let (is_lossy, commits) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    let address = server.url.split(['@', '/']).nth(3).unwrap();
    let url = server.url.replace(address, &relay(address.to_owned(), is_lossy.clone(), commits.clone()));
    let records = Records::new(Postgres::connect(&url).await.unwrap());
    let engine = Engine::<Bill>::new(records.clone()).with_model(Scripted::new().reply(reply(1)));
    is_lossy.store(true, SeqCst);

    // The claim loses one answer, and the commit under its lease another.
    engine.extract("a", Input::text(bill(1)), "robot").await.unwrap();
    assert!(commits.swap(0, SeqCst) >= 3);
    assert!(engine.submit("a", 1, "ada").await.unwrap().is_new());
    assert_eq!(commits.load(SeqCst), 1);
    assert_eq!(records.trail(&engine.key("a")).await.unwrap().len(), 2);
    assert_eq!(kinds(&records).await, ["a submitted 2"]);
}
