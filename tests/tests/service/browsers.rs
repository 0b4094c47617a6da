//! What keeps a browser's user safe: cookies, Host and Origin, and files that are never markup.

use crate::client::{Answer, Client};
use crate::documents::bill;
use crate::office::{Office, UPLOAD, outcome};

fn sign_in(client: &Client, secret: &str) -> Answer {
    client
        .with("content-type", "application/x-www-form-urlencoded")
        .send("POST /app/sign-in", format!("secret={secret}"))
}

fn cookie(answer: &Answer) -> &str {
    answer.header("set-cookie").split(';').next().unwrap()
}

#[test]
fn a_sign_in_holds_on_every_server_until_its_user_is_removed() {
    let office = Office::new();
    let (first, second, secret) = (office.serve(""), office.serve(""), &office.secrets["reviewer"]);
    assert_eq!(first.anyone.with("accept", "text/html").get("/").is(303).header("location"), "/app/sign-in");
    assert_eq!(sign_in(&first.anyone, "wrong").is(401).header("set-cookie"), "");
    assert_eq!(first.anyone.get(&format!("/?token={secret}")).is(401).header("set-cookie"), "");

    let answer = sign_in(&first.anyone, secret).is(303);
    assert!(answer.header("set-cookie").ends_with("; HttpOnly; SameSite=Lax") && !cookie(&answer).contains(secret));
    let browser = second.anyone.with("cookie", &format!("other=1; {}", cookie(&answer)));
    browser.get("/v1/records").is(200);
    browser.get("/v1/outbox").problem(403, "forbidden");
    second.anyone.with("cookie", &format!("{}0", cookie(&answer))).get("/v1/records").is(401);
    assert!(browser.send("POST /app/sign-out", "").is(303).header("set-cookie").contains("=; Path=/; Max-Age=0"));

    office.desk.xtask(0, "user remove reviewer --users users.json");
    office.desk.xtask(0, "user add reviewer --role admin --users users.json");
    browser.get("/v1/records").problem(401, "not_signed_in");
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let office = Office::new();
    let served = office.serve("");
    let (admin, port) = (office.user(&served, "admin"), served.anyone.address.port());
    for host in ["other.example", "localhost.other.example", "other.example@localhost", "localhost/x", ""] {
        admin.with("host", host).get("/v1/types").problem(403, "foreign_host");
    }
    for origin in ["http://other.example", "null", "http://127.0.0.1:1", &format!("https://127.0.0.1:{port}")] {
        admin.with("origin", origin).send(UPLOAD, bill(1)).problem(403, "foreign_origin");
        sign_in(&served.anyone.with("origin", origin), &office.secrets["admin"]).problem(403, "foreign_origin");
    }
    let own = admin.with("host", &format!("localhost:{port}")).with("origin", &format!("http://localhost:{port}"));
    assert_eq!(own.get("/v1/records").json()["records"], serde_json::json!([]));
}

#[test]
fn a_public_url_names_the_one_host_and_makes_cookies_secure() {
    let office = Office::new();
    let served = office.serve("--public-url https://extract.example");
    let direct = office.user(&served, "admin");
    let public = direct.with("host", "extract.example");
    public.with("origin", "https://extract.example").get("/v1/types").is(200);
    public.with("origin", "http://extract.example").get("/v1/types").problem(403, "foreign_origin");
    assert!(sign_in(&public, &office.secrets["admin"]).header("set-cookie").ends_with("; Secure"));
    direct.get("/v1/types").problem(403, "foreign_host");
    direct.get("/healthz").is(200);
    direct.get("/metrics").is(200);
}

#[test]
fn without_users_a_link_signs_in_and_only_loopback_is_served() {
    let office = Office::new();
    let served = office.serve_bare("--actor ada");
    served.anyone.get("/v1/types").is(401);
    served.anyone.get("/?token=wrong").is(401);
    let answer = served.anyone.get(&served.greeting[served.greeting.find("/?").unwrap()..]).is(303);
    served.anyone.with("cookie", cookie(&answer)).get("/v1/outbox").is(200);
    let path = crate::office::upload(&served.owner(), 1);
    assert_eq!(served.owner().get(&format!("{path}/trail")).json()["trail"][0]["actor"], "ada");

    office.desk.xtask(2, "serve --listen 0.0.0.0:0 --store new.db").says("loopback only");
    assert!(!office.desk.path("new.db").exists());
}

#[test]
fn an_upload_is_never_served_as_markup() {
    let office = Office::new();
    let served = office.serve("");
    let client = office.user(&served, "client");
    for (name, media_type, markup) in [
        ("a.html", "text/html", "<!doctype html><p>Bill B1X</p><script>document.title = 1</script>"),
        ("a.svg", "image/svg+xml", "<svg xmlns=\"http://www.w3.org/2000/svg\"><text>Bill B2X</text></svg>"),
        ("a.xml", "text/xml", "<?xml version=\"1.0\"?><bill>Bill B3X</bill>"),
        ("a%22%0D%0Acontent-type:%20text/html", "text/html", "<html>Bill B4X</html>"),
    ] {
        let accepted = client.with("content-type", media_type).send(&format!("{UPLOAD}?name={name}"), markup).is(202);
        outcome(&client, accepted.header("location"));
        let file = client.get(&format!("{}/file", accepted.header("location"))).is(200);
        assert_eq!(file.text(), markup);
        assert!(matches!(file.header("content-type"), "text/plain" | "application/octet-stream"), "{file:?}");
        assert_eq!(
            (file.header("x-content-type-options"), file.header("content-disposition")),
            ("nosniff", "attachment")
        );
        assert!(file.header("content-security-policy").contains("sandbox"));
    }
}
