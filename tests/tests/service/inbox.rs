//! Files of unknown content, and the cap on attempts.

use extract_tests::loopback::Reply;

use crate::documents::bill;
use crate::office::{Office, UPLOAD, each, outcome};
use crate::post::{answer, mixed, text_of};

#[test]
fn each_page_of_an_upload_ends_in_one_record_and_goes_with_its_file() {
    let office = Office::with_model(|request| Reply::chat(&answer(&text_of(request))));
    let served = office.serve("--types bill,payment");
    let admin = office.user(&served, "admin");
    let path = admin.send("POST /v1/inbox?name=post.txt", mixed()).is(202).header("location").to_owned();
    let file = outcome(&admin, &path);
    assert_eq!(each(&file["sorting"], "type"), ["bill", "other", "payment", "bill"]);
    let parts = each(&file["sorting"], "type").into_iter().zip(each(&file["sorting"], "id"));
    let parts = Vec::from_iter(parts.map(|(name, id)| format!("/v1/types/{name}/records/{}", id.replace('#', "%23"))));
    let statuses = || Vec::from_iter(parts.iter().map(|part| outcome(&admin, part)["status"].clone()));
    assert_eq!(statuses(), ["extracted", "other", "extracted", "extracted"]);
    assert_eq!(admin.send("POST /v1/inbox", mixed()).is(202).json()["status"], "sorted");
    admin.send(UPLOAD, mixed()).problem(409, "wrong_status");
    assert_eq!(office.desk.server.count(), 4);
    assert_eq!(each(&admin.get("/v1/records?type=other").json()["records"], "part_of"), [file["id"].as_str().unwrap()]);

    let resort = |role: &str| {
        let whole = r#"{"documents": [{"type": "bill", "first_page": 1, "last_page": 5}]}"#;
        let route = format!("POST /app/records/_inbox/{}/sorting", file["id"].as_str().unwrap());
        office.user(&served, role).with("if-match", "*").send(&route, whole)
    };
    admin.act("POST", &parts[0], "/submit", "").is(200);
    resort("client").problem(403, "forbidden");
    resort("reviewer").problem(409, "wrong_status");
    admin.act("POST", &parts[1], "/submit", "").problem(404, "not_found");
    admin.act("DELETE", &path, "", "").is(200);
    assert_eq!(statuses(), ["erased"; 4]);
}

#[test]
fn an_upload_that_breaks_the_provider_is_given_up() {
    let office = Office::with_model(|_| Reply::json(500, "{}"));
    let served = office.serve("--max-attempts 2");
    let client = office.user(&served, "client");
    let record = outcome(&client, client.send(UPLOAD, bill(1)).is(202).header("location"));
    assert_eq!((&record["status"], office.desk.server.count()), (&"failed".into(), 2));
}
