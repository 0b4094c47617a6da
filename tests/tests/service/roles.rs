//! Every route with every role and with none, and the file of users.

use std::collections::BTreeSet;

use extract_server::{Access, Role, UsersFile};

use crate::desk::Printed;
use crate::documents::{bill, reply};
use crate::office::{MISREAD, Office, PROXY_SECRET, ROLES, UPLOAD, each, extracted, outcome, sample_pdf};

const ALL: &[&str] = &ROLES;
const REVIEWERS: &[&str] = &["reviewer", "approver", "admin"];
const WAIVER: &str = r#"{"path": "/total", "code": "adds_up", "reason": "agreed"}"#;

/// The state of the record that a route is tried on.
#[derive(Clone, Copy, PartialEq)]
enum On {
    Clean,
    Flagged,
    Submitted,
    Pdf,
}

/// A route, its body, its record, the roles that may call it, and the status that they get.
type Case = (&'static str, String, On, &'static [&'static str], u16);

fn cases() -> Vec<Case> {
    let read = |route| (route, String::new(), On::Clean, ALL, 200);
    vec![
        read("GET /v1/types"),
        read("GET /v1/types/bill/schema"),
        read("GET /v1/records"),
        read("GET /v1/types/bill/records/{id}"),
        read("GET /v1/types/bill/records/{id}/trail"),
        read("GET /v1/types/bill/records/{id}/file"),
        read("GET /metrics"),
        read("GET /openapi.json"),
        read("GET /"),
        ("GET /v1/types/bill/records/{id}/pages/{number}", String::new(), On::Pdf, ALL, 200),
        ("POST /v1/types/bill/validate", reply(1), On::Clean, ALL, 200),
        ("POST /v1/types/bill/records", bill(0), On::Clean, ALL, 202),
        ("POST /v1/inbox", bill(0), On::Clean, ALL, 202),
        (
            "PATCH /v1/types/bill/records/{id}",
            r#"[{"op": "replace", "path": "/note", "value": "seen"}]"#.into(),
            On::Clean,
            REVIEWERS,
            200,
        ),
        ("POST /v1/types/bill/records/{id}/waivers", WAIVER.into(), On::Flagged, REVIEWERS, 200),
        ("POST /v1/types/bill/records/{id}/submit", String::new(), On::Clean, REVIEWERS, 200),
        ("POST /v1/types/bill/records/{id}/reject", r#"{"reason": "junk"}"#.into(), On::Clean, REVIEWERS, 200),
        ("POST /v1/types/bill/records/{id}/reopen", String::new(), On::Submitted, &["approver", "admin"], 200),
        ("DELETE /v1/types/bill/records/{id}", String::new(), On::Clean, &["admin"], 200),
        ("GET /v1/outbox", String::new(), On::Clean, &["client", "admin"], 200),
        ("POST /v1/outbox/{event}/ack", String::new(), On::Submitted, &["client", "admin"], 200),
    ]
}

#[test]
fn each_route_admits_its_roles_and_no_one_else() {
    let office = Office::new();
    let served = office.serve("--types bill");
    let (admin, mut numbers) = (office.user(&served, "admin"), 1..);
    let mut record_in = |state| {
        if state == On::Pdf {
            let path = admin.send(UPLOAD, sample_pdf()).header("location").to_owned();
            outcome(&admin, &path);
            return path;
        }
        let path = extracted(&admin, numbers.next().unwrap() + if state == On::Flagged { MISREAD } else { 0 });
        if state == On::Submitted {
            admin.act("POST", &path, "/submit", "").is(200);
        }
        path
    };
    let trail = |path: &str| admin.get(&format!("{path}/trail")).json()["trail"].take();
    for (route, body, state, allowed, status) in cases() {
        let mut path = record_in(state);
        for role in ["nobody", "a stranger"].into_iter().chain(ROLES) {
            let caller = match role {
                "nobody" => served.anyone.clone(),
                "a stranger" => served.anyone.bearing(&"0".repeat(64)),
                role => office.user(&served, role),
            };
            let (id, before) = (path.rsplit('/').next().unwrap(), trail(&path));
            let event = before.as_array().unwrap().iter().find_map(|entry| entry["event"].as_str()).unwrap_or_default();
            let route = route.replace("{id}", id).replace("{event}", event).replace("{number}", "1");
            let answer = caller.with("if-match", admin.get(&path).header("etag")).send(&route, &body);
            let expected = if allowed.contains(&role) {
                status
            } else if ROLES.contains(&role) {
                403
            } else {
                401
            };
            assert_eq!(answer.status, expected, "{route} as {role}: {}", answer.text());
            let is_act = allowed != ALL && !route.starts_with("GET");
            if is_act && allowed.contains(&role) {
                assert_eq!(each(&trail(&path), "actor").last().unwrap(), role, "{route}");
                path = record_in(state);
            } else {
                assert_eq!(trail(&path), before, "{route} as {role}");
            }
        }
    }

    // A route that is added to the service must be added to the table.
    let described = admin.get("/openapi.json").json();
    let mut routes = BTreeSet::from(["GET /".to_owned()]);
    for (path, methods) in described["paths"].as_object().unwrap() {
        let path = path.replace("/_inbox/", "/bill/").replace("/other/", "/bill/");
        routes.extend(methods.as_object().unwrap().keys().map(|method| format!("{} {path}", method.to_uppercase())));
    }
    assert_eq!(routes, cases().iter().map(|case| case.0).chain(["GET /healthz"]).map(str::to_owned).collect());
    served.anyone.get("/healthz").is(200);
    served.anyone.get("/app/sign-in").is(200);
}

#[test]
fn each_request_sees_the_current_file_of_users() {
    let office = Office::new();
    let served = office.serve("");
    let printed = office.desk.xtask(0, "user add ada --role reviewer --users users.json");
    let secret = printed.out.strip_suffix('\n').unwrap();
    assert_eq!((secret.len(), printed.err.as_str()), (64, ""));
    let file = std::fs::read_to_string(office.desk.path("users.json")).unwrap();
    assert!(file.contains("ada") && !file.contains(secret));
    served.anyone.bearing(secret).get("/v1/types").is(200);

    office.desk.write("users.json", format!("\u{feff}{}\r\n", file.replace('\n', "\r\n")));
    served.anyone.bearing(secret).get("/v1/types").is(200);
    office.desk.xtask(2, "user add ada --role admin --users users.json").says("already");
    office.desk.xtask(2, "user add bob --role boss --users users.json").says("client, reviewer, approver, admin");
    office.desk.xtask(0, "user remove ada --users users.json");
    office.desk.xtask(2, "user remove ada --users users.json").says("no user `ada`");
    served.anyone.bearing(secret).get("/v1/types").problem(401, "not_signed_in");

    office.desk.write("newer.json", file.replace("\"format\": 1", "\"format\": 2, \"groups\": []"));
    office.desk.xtask(2, "user add bob --role admin --users newer.json").says("written by a newer release");

    office.desk.write("users.json", "{\"users\": [");
    let problem = office.user(&served, "admin").get("/v1/types").problem(500, "internal");
    assert!(!problem.to_string().contains("users.json") && office.log().contains("users.json is no file of users"));
    served.anyone.get("/healthz").is(200);
}

#[test]
fn a_proxy_names_the_user_only_with_its_secret() {
    let office = Office::new();
    let served = office.serve("--user-header X-User");
    let proxy = served.anyone.with("x-extract-proxy-secret", PROXY_SECRET);
    proxy.with("x-user", "client").get("/v1/outbox").is(200);
    proxy.with("x-user", "reviewer").get("/v1/outbox").problem(403, "forbidden");
    for caller in [
        proxy.clone(),
        proxy.with("x-user", "no one"),
        proxy.with("x-user", "admin").with("X-USER", "client"),
        served.anyone.with("x-user", "admin"),
        served.anyone.with("x-user", "admin").with("x-extract-proxy-secret", "something-else-entirely"),
    ] {
        caller.get("/v1/types").problem(401, "not_signed_in");
    }

    let mut without = office.command("serve --listen 127.0.0.1:0 --users users.json --user-header X-User");
    Printed::of(without.env_remove("EXTRACT_PROXY_SECRET").spawn().unwrap(), 2).says("EXTRACT_PROXY_SECRET");
}

#[test]
fn each_route_of_the_review_app_admits_its_roles_and_no_one_else() {
    let office = Office::new();
    let served = office.serve("--types bill");
    let path = extracted(&office.user(&served, "admin"), 1);
    let record = format!("/app/records/bill/{}", path.rsplit('/').next().unwrap());
    for (route, allowed) in [
        ("POST /app/sign-out", ALL),
        ("GET /app/assets/app.js", ALL),
        ("GET /app/session", ALL),
        ("GET /app/queue", ALL),
        ("GET {record}", ALL),
        ("GET {record}/history", ALL),
        ("GET {record}/printed", ALL),
        ("GET {record}/pages/1", ALL),
        ("POST {record}/viewers", ALL),
        ("DELETE {record}/viewers", ALL),
        ("POST /app/readings", REVIEWERS),
        ("POST {record}/preview", REVIEWERS),
        ("POST {record}/value", REVIEWERS),
        ("POST {record}/sorting", REVIEWERS),
    ] {
        let route = route.replace("{record}", &record);
        assert_eq!(served.anyone.send(&route, "").status, 401, "{route}");
        for role in ROLES {
            let refusal =
                Some(office.user(&served, role).send(&route, "").status).filter(|status| [401, 403].contains(status));
            assert_eq!(refusal, (!allowed.contains(&role)).then_some(403), "{route} as {role}");
        }
    }
    let reviewer = office.user(&served, "reviewer");
    reviewer.send("POST /app/readings", r#"{"kind": "decimal", "text": "1,5"}"#).is(200);
}

#[test]
fn a_refusal_names_the_callers_role_and_those_that_may() {
    let office = Office::new();
    let served = office.serve("");
    let problem = office.user(&served, "approver").get("/v1/outbox").problem(403, "forbidden");
    assert_eq!(problem["detail"], "the role `approver` may not do this; these may: client, admin");
}

#[test]
fn access_needs_a_file_of_users_that_can_be_read_and_a_proxys_secret_of_16_characters() {
    let office = Office::new();
    let access = || Access::users(UsersFile::new(office.desk.path("users.json")));
    let is_taken = |secret: &str| access().unwrap().with_proxy("x-user", secret).is_ok();
    assert_eq!([0, 15, 16, 17].map(|length| is_taken(&"s".repeat(length))), [false, false, true, true]);
    assert!(!is_taken(&" ".repeat(16)));
    office.desk.write("users.json", "{\"users\": [");
    assert!(access().is_err());
}

#[test]
fn a_name_that_could_pass_for_another_in_the_trail_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let users = UsersFile::new(folder.path().join("users.json"));
    for name in ["", " ada", "ada ", "a\nda", "ada\u{8}", &"a".repeat(257)] {
        assert!(users.add(name, Role::Client).is_err(), "{name:?}");
    }
    users.add(&"a".repeat(256), Role::Client).unwrap();
}
