//! The limits on bodies, on slow clients and on the queue.

use crate::documents::bill;
use crate::office::{Office, UPLOAD, upload};

const MIB: usize = 1 << 20;

#[test]
fn a_body_past_its_limit_gets_413() {
    let office = Office::new();
    let served = office.serve_bare("--max-upload 1");
    let client = served.owner();
    client.send(UPLOAD, vec![b'a'; MIB]).is(202);
    for (route, limit) in [(UPLOAD, MIB), ("POST /v1/types/bill/validate", 4 * MIB), ("POST /app/sign-in", 4096)] {
        // The refusal does not wait for the body.
        let head = client.head(route, &format!("content-length: {}", limit + 1));
        client.connect().unwrap().exchange(head.as_bytes()).unwrap().problem(413, "too_large");
        let chunk = format!("{:x}\r\n{}\r\n0\r\n\r\n", limit + 1, "b".repeat(limit + 1));
        let request = client.head(route, "transfer-encoding: chunked") + &chunk;
        client.connect().unwrap().exchange(request.as_bytes()).unwrap().problem(413, "too_large");
    }
    client.with("x-padding", &"c".repeat(200_000)).get("/healthz").is(431);
    assert_eq!(client.get("/v1/records").json()["records"].as_array().unwrap().len(), 1);
}

#[test]
fn a_client_that_stalls_gets_408() {
    let office = Office::new();
    let served = office.serve_bare("--client-timeout 1");
    let client = served.owner();
    let starts = [client.head(UPLOAD, "content-length: 100") + "Bill", String::from("GET /healthz HTTP/1.1\r\nhost: ")];
    let stalled = starts.map(|start| {
        let mut connection = client.connect().unwrap();
        connection.write(start.as_bytes()).unwrap();
        connection
    });
    for mut connection in stalled {
        connection.exchange(b"").unwrap().problem(408, "too_slow");
    }
    assert_eq!(client.get("/v1/records").json()["records"], serde_json::json!([]));
}

#[test]
fn a_full_queue_gets_429_but_an_upload_can_be_repeated() {
    let office = Office::new();
    let served = office.serve_bare("--max-queue 2");
    let client = served.owner();
    let paths = [upload(&client, 1), upload(&client, 2)];
    let refusal = client.send(UPLOAD, bill(3));
    refusal.problem(429, "queue_full");
    assert_eq!(refusal.header("retry-after"), "5");
    assert_eq!(upload(&client, 1), paths[0]);

    client.act("POST", &paths[1], "/reject", r#"{"reason": "junk"}"#).is(200);
    upload(&client, 3);
}

#[test]
fn a_wrong_request_gets_a_problem_that_quotes_none_of_it() {
    let office = Office::new();
    let served = office.serve_bare("");
    let client = served.owner();
    let path = upload(&client, 1);
    let long_name = format!("{UPLOAD}?name={}", "SECRET".repeat(200));
    for (route, body, status, code) in [
        ("GET /SECRET", "", 404, "not_found"),
        ("PUT /v1/types", "", 405, "usage"),
        ("GET /v1/types/SECRET/schema", "", 404, "not_found"),
        ("GET /v1/types/bill/records/SECRET", "", 404, "not_found"),
        ("GET /v1/types/bill/records/%FF", "", 400, "usage"),
        ("GET /v1/records?type=SECRET", "", 400, "usage"),
        ("GET /v1/records?status=SECRET", "", 400, "usage"),
        ("GET /v1/records?flagged=SECRET", "", 400, "usage"),
        ("GET /v1/records?SECRET=1", "", 400, "usage"),
        ("GET /v1/records?q=a&q=SECRET", "", 400, "usage"),
        ("POST /v1/outbox/SECRET/ack", "", 404, "not_found"),
        (UPLOAD, "", 400, "usage"),
        (&long_name, "text", 400, "usage"),
        (&format!("GET {path}/trail?after=SECRET"), "", 400, "usage"),
        (&format!("POST {path}/reject"), r#"{"SECRET": 1}"#, 400, "usage"),
        (&format!("POST {path}/reject"), r#"["SECRET"]"#, 400, "usage"),
        (&format!("POST {path}/submit"), "", 409, "wrong_status"),
    ] {
        let problem = client.with("if-match", "*").send(route, body).problem(status, code);
        assert!(!problem.to_string().contains("SECRET"), "{problem}");
    }
    let form = client.with("content-type", "multipart/form-data; boundary=x");
    assert!(form.send(UPLOAD, "--x--").problem(400, "usage").to_string().contains("--data-binary"));
}
