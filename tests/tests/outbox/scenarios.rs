//! What the engine does on any store that has every capability. Each scenario is given an empty store.

use extract_core::engine::model::{self, ModelError, Scripted};
use extract_core::engine::source::{Decoder, Input, InputFile, SourceError};
use extract_core::engine::store::{Query, Sqlite};
use extract_core::engine::{
    Action, Again, Check, CheckError, CheckFinding, Engine, ErrorKind, Event, Job, Record, Records, Status, Subject,
    Summary, WaiverRequest,
};
use extract_core::prelude::*;
use futures_util::future::{BoxFuture, join, join_all};

use crate::documents::{Bill, bill, reply, wrong_total};

/// Gives the scenarios' names to a macro.
macro_rules! each {
    ($make:ident) => {
        $make!(
            a_records_events_keep_their_order,
            acknowledging_twice_is_once,
            an_acknowledgement_gives_no_reviewer_a_conflict,
            a_tombstone_keeps_its_events_without_their_values,
            a_copy_keeps_events_and_words,
            an_upload_is_paid_for_once,
            only_the_providers_fault_leaves_a_file_queued,
            the_parts_of_a_container_are_queued_in_its_place,
            a_search_follows_the_record,
            a_reviewer_cannot_waive_for_an_approver
        );
    };
}
pub(crate) use each;

pub async fn add(engine: &Engine<Bill>, id: &str, value: &str) -> Record {
    engine.add(id, Input::text(bill(1) + "Grüße aus Köln, 螺栓"), "ada", value).await.unwrap()
}

pub async fn submitted(records: &Records, id: &str) -> Engine<Bill> {
    let engine = Engine::new(records.clone());
    add(&engine, id, &reply(1)).await;
    engine.submit(id, 1, "ada").await.unwrap();
    engine
}

pub async fn pending(records: &Records) -> Vec<Event> {
    records.events(None).await.unwrap().events().to_vec()
}

pub async fn kinds(records: &Records) -> Vec<String> {
    pending(records).await.iter().map(|event| format!("{} {} {}", event.id(), event.kind(), event.revision())).collect()
}

pub async fn listed(records: &Records, query: Query) -> Vec<Record> {
    let mut found = records.page(&query, None).await.unwrap().records().to_vec();
    found.sort_by(|a, b| (a.name(), a.id()).cmp(&(b.name(), b.id())));
    found
}

pub async fn found(records: &Records, text: &str) -> Vec<String> {
    listed(records, Query::new().with_search(text)).await.iter().map(|record| record.id().to_owned()).collect()
}

pub async fn a_records_events_keep_their_order(records: Records) {
    let engine = submitted(&records, "z").await;
    submitted(&records, "a").await;
    engine.submit("z", 1, "ada").await.unwrap();
    engine.reopen("z", 2, "ada").await.unwrap();
    engine.amend("z", 3, "ada", "/note", r#""paid""#).await.unwrap();
    engine.submit("z", 4, "ada").await.unwrap();
    assert_eq!(kinds(&records).await, ["z submitted 2", "z withdrawn 3", "z submitted 5", "a submitted 2"]);

    let events = pending(&records).await;
    let first = events[0].event();
    let members = r#""type":"submitted","document":"bill","id":"z","revision":2,"supersedes":null"#;
    let printed = format!(r#"{{"event":"{first}",{members},"value":{}}}"#, reply(1));
    assert_eq!(serde_json::to_string(&events[0]).unwrap(), printed);
    assert_eq!((events[1].supersedes(), events[1].value(), events[2].supersedes()), (Some(first), None, Some(first)));
    assert!(events[2].value().unwrap().contains("paid") && !format!("{events:?}").contains("paid"));
    let counts = records.counts().await.unwrap();
    assert_eq!((counts.of(Status::Submitted), counts.pending_events()), (2, 4));
    assert_eq!(counts.oldest_pending_event().unwrap().as_microsecond(), events[0].at().as_microsecond());
}

pub async fn acknowledging_twice_is_once(records: Records) {
    let engine = submitted(&records, "a").await;
    let (before, event) = (engine.record("a").await.unwrap(), pending(&records).await.remove(0));
    for outcome in join_all((0..6).map(|_| records.acknowledge(event.event(), "erp", Some("P-7")))).await {
        outcome.unwrap();
    }
    records.acknowledge(event.event(), "erp", Some("P-8")).await.unwrap();
    assert_eq!((pending(&records).await, engine.record("a").await.unwrap()), (vec![], before));
    let trail = records.trail(&engine.key("a")).await.unwrap();
    let [_, _, entry] = &trail[..] else { panic!("{trail:?}") };
    assert_eq!(
        (entry.action(), entry.event(), entry.reference()),
        (Action::Acknowledge, Some(event.event()), Some("P-7"))
    );
    for unknown in ["", "-", "a\0-b", "nothing", &format!("{}0", event.event()), &format!("0{}", event.event())] {
        assert_eq!(records.acknowledge(unknown, "erp", None).await.unwrap_err().kind(), ErrorKind::NotFound);
    }
}

/// Acknowledges an event between an act's read and its write.
struct Acknowledges(Records);

impl Check for Acknowledges {
    fn name(&self) -> &str {
        "acknowledges"
    }

    fn run<'a>(&'a self, _: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        Box::pin(async {
            self.0.acknowledge(pending(&self.0).await[0].event(), "erp", None).await.unwrap();
            Ok(Vec::new())
        })
    }
}

pub async fn an_acknowledgement_gives_no_reviewer_a_conflict(records: Records) {
    let engine = submitted(&records, "a").await.with_check(Acknowledges(records.clone()));
    engine.reopen("a", 2, "ada").await.unwrap();
    engine.amend("a", 3, "ada", "/note", r#""paid""#).await.unwrap();
    assert_eq!(kinds(&records).await, ["a withdrawn 3"]);
    engine.submit("a", 4, "ada").await.unwrap();
    assert_eq!(kinds(&records).await, ["a submitted 5"]);
    assert_eq!(found(&records, "paid").await, ["a"]);
}

pub async fn a_tombstone_keeps_its_events_without_their_values(records: Records) {
    let engine = submitted(&records, "a").await.with_model(Scripted::new().reply(reply(1)));
    add(&engine, "never submitted", &reply(1)).await;
    engine.erase("never submitted", 1, "ada").await.unwrap();
    let first = pending(&records).await.remove(0);
    engine.reopen("a", 2, "ada").await.unwrap();
    engine.erase("a", 3, "ada").await.unwrap();
    engine.erase("a", 4, "ada").await.unwrap();
    assert_eq!(kinds(&records).await, ["a withdrawn 3", "a erased 4"]);
    records.acknowledge(first.event(), "erp", Some("on its way")).await.unwrap();
    assert_eq!(records.trail(&engine.key("a")).await.unwrap().last().unwrap().reference(), Some("on its way"));

    let job = Job::new("a", || async { Ok(Input::text(bill(1))) });
    engine.batch("robot").with_again(Again::AllAndErased).run([job], |_, _| ()).await.unwrap();
    engine.submit("a", 5, "ada").await.unwrap();
    assert_eq!(kinds(&records).await, ["a withdrawn 3", "a erased 4", "a submitted 6"]);
    assert!(pending(&records).await.iter().all(|event| event.supersedes() == Some(first.event())));
}

pub async fn a_copy_keeps_events_and_words(target: Records) {
    let records = Records::new(Sqlite::in_memory().unwrap());
    let engine = submitted(&records, "a").await;
    let first = pending(&records).await.remove(0);
    records.acknowledge(first.event(), "erp", Some("P-7")).await.unwrap();
    engine.reopen("a", 2, "ada").await.unwrap();
    let queued = engine.enqueue(upload(2), "ada").await.unwrap();
    records.copy_all(&target, Query::new(), |_, copied| assert!(copied.is_ok())).await.unwrap();
    assert_eq!(pending(&target).await, pending(&records).await);
    target.acknowledge(first.event(), "erp", None).await.unwrap();
    assert_eq!(target.trail(&engine.key("a")).await.unwrap(), records.trail(&engine.key("a")).await.unwrap());
    assert_eq!(found(&target, "koln").await, ["a"]);
    assert_eq!(target.original(&queued).await.unwrap().unwrap().bytes(), bill(2).as_bytes());
}

fn upload(number: usize) -> InputFile {
    InputFile::from_bytes(bill(number)).with_name(format!("{number}.txt"))
}

pub async fn queue(records: &Records) -> Vec<Job> {
    let queued = listed(records, Query::new().with_status(Status::Queued)).await;
    queued.iter().map(|record| Job::queued(records, record, |file| file.decode())).collect()
}

pub async fn work(engine: &Engine<Bill>, jobs: Vec<Job>) -> Summary {
    engine.batch("worker").with_concurrency(1).run(jobs, |_, _| ()).await.unwrap()
}

pub async fn states(records: &Records) -> Vec<String> {
    let state =
        |record: &Record| format!("{} {} {}", record.name().unwrap(), record.status(), record.failure().unwrap_or("-"));
    listed(records, Query::new()).await.iter().map(state).collect()
}

pub async fn an_upload_is_paid_for_once(records: Records) {
    let engine = Engine::<Bill>::new(records.clone()).with_model(Scripted::new().reply(reply(1)).reply("prose"));
    for record in join_all((0..4).map(|_| engine.enqueue(upload(1), "client"))).await {
        assert_eq!(record.unwrap().id(), upload(1).hash());
    }
    let (one, other) = (queue(&records).await, queue(&records).await);
    let (one, other) = join(work(&engine, one), work(&engine, other)).await;
    assert_eq!((one.clean() + other.clean(), one.skipped() + other.skipped()), (1, 1));
    let record = engine.enqueue(upload(1), "client").await.unwrap();
    assert_eq!((record.status(), record.revision(), record.name()), (Status::Extracted, 1, Some("1.txt")));
    assert_eq!(records.trail(record.key()).await.unwrap().len(), 2);
    assert_eq!(records.original(&record).await.unwrap().unwrap().bytes(), bill(1).as_bytes());

    engine.enqueue(upload(2), "client").await.unwrap();
    let (one, late) = (queue(&records).await, queue(&records).await);
    assert_eq!((work(&engine, one).await.failed(), work(&engine, late).await.skipped()), (1, 1));
    let failed = engine.enqueue(upload(2), "client").await.unwrap();
    assert_eq!(failed.failure(), Some("wrong_shape"));
    engine.reject(failed.id(), 0, "ada", "try again").await.unwrap();
    assert_eq!(engine.reopen(failed.id(), 1, "ada").await.unwrap().status(), Status::Queued);
}

pub async fn only_the_providers_fault_leaves_a_file_queued(records: Records) {
    use model::ErrorKind::{NotAuthorised, RateLimited, Transport};
    let faults = [(Transport, "transport"), (RateLimited, "rate_limited"), (NotAuthorised, "not_authorised")];
    let model = faults.iter().fold(Scripted::new(), |model, (kind, _)| model.fail(ModelError::new(*kind)));
    let engine = Engine::<Bill>::new(records.clone()).with_model(model.reply(reply(1)));
    engine.enqueue(upload(1), "client").await.unwrap();
    engine.enqueue(InputFile::from_bytes([0, 0xFF]).with_name("binary"), "client").await.unwrap();
    engine.enqueue(InputFile::from_bytes("").with_name("empty"), "client").await.unwrap();
    for (_, code) in faults {
        work(&engine, queue(&records).await).await;
        let queued = format!("1.txt queued {code}");
        assert_eq!(states(&records).await, [&queued, "binary failed unsupported", "empty failed no_text"]);
    }
    work(&engine, queue(&records).await).await;
    assert_eq!(states(&records).await[0], "1.txt extracted -");
}

/// Takes text that begins with `+` for a container of the rest, cut at each `|`.
pub struct Unpacks;

impl Decoder for Unpacks {
    fn decode(&self, _: &InputFile) -> Result<Option<Input>, SourceError> {
        Ok(None)
    }

    fn unpack(&self, file: &InputFile) -> Result<Option<Vec<InputFile>>, SourceError> {
        let parts = |bytes: &[u8]| bytes.split(|byte| *byte == b'|').map(InputFile::from_bytes).collect();
        Ok(file.bytes().strip_prefix(b"+").map(parts))
    }
}

pub async fn the_parts_of_a_container_are_queued_in_its_place(records: Records) {
    let model = Scripted::new().reply(reply(1)).reply(reply(2));
    let engine = Engine::<Bill>::new(records.clone()).with_model(model).with_decoder(Unpacks);
    let mail = InputFile::from_bytes(format!("+{0}|+{1}|{0}", bill(1), bill(2))).with_name("mail");
    let queued = engine.enqueue(mail.clone(), "client").await.unwrap();
    assert_eq!(work(&engine, queue(&records).await).await.clean(), 2);
    let expected = ["mail unpacked -", "mail/1 extracted -", "mail/2 unpacked -", "mail/2/1 extracted -"];
    assert_eq!(states(&records).await, expected);
    let unpacked = engine.enqueue(mail, "client").await.unwrap();
    assert_eq!((unpacked.parts().len(), &*unpacked.parts()[0]), (2, upload(1).hash()));
    assert!(records.original(&queued).await.unwrap().is_none(), "erasing a part would leave its bytes");

    engine.enqueue(InputFile::from_bytes("+".repeat(30)).with_name("nested"), "client").await.unwrap();
    work(&engine, queue(&records).await).await;
    assert_eq!(states(&records).await.last().unwrap(), &format!("nested{} failed too_large", "/1".repeat(8)));
}

pub async fn a_search_follows_the_record(records: Records) {
    let engine = Engine::<Bill>::new(records.clone());
    add(&engine, "order-4711", &wrong_total(1)).await;
    add(&engine, "b", &reply(1).replace("null", r#""Überweisung""#)).await;
    let upload = engine.enqueue(upload(2).with_name("Scan März.pdf"), "ada").await.unwrap();
    let (both, none): (&[&str], &[&str]) = (&["b", "order-4711"], &[]);
    for (text, ids) in [
        ("GRÜSSE köln", both),
        ("螺栓", both),
        ("\"april\" OR NOT*", none),
        ("'april'\0 (2026)*", both),
        ("uberw", &["b"]),
        ("59.00", &["order-4711"]),
        ("ORDER-471", &["order-4711"]),
        ("marz", &[upload.id()]),
        (&upload.id()[..12], &[upload.id()]),
        ("amount", none),
    ] {
        assert_eq!(found(&records, text).await, ids, "{text}");
    }
    let counts = records.counts().await.unwrap();
    assert_eq!((counts.of(Status::Extracted), counts.of(Status::Queued), counts.flagged()), (2, 1, 1));
    assert_eq!(listed(&records, Query::new().with_flagged().with_search("bolts")).await.len(), 1);
    let marz = Query::new().with_search("marz");
    for (query, count) in [
        (marz.clone().with_document("bill"), 1),
        (marz.clone().with_document("other"), 0),
        (marz.clone().with_status(Status::Queued), 1),
        (marz.with_status(Status::Extracted), 0),
    ] {
        assert_eq!(listed(&records, query).await.len(), count);
    }

    engine.amend("order-4711", 1, "ada", "/total", "9.50").await.unwrap();
    engine.erase("b", 1, "ada").await.unwrap();
    assert_eq!(found(&records, "59").await, none);
    assert_eq!(found(&records, "koln").await, ["order-4711"]);
    assert_eq!(listed(&records, Query::new().with_flagged()).await, []);
}

#[derive(Debug, Extract)]
#[extract(document = "expense", rule(small: cents <= 100, waive = approver))]
struct Expense {
    cents: u32,
}

pub async fn a_reviewer_cannot_waive_for_an_approver(records: Records) {
    let engine = Engine::<Expense>::new(records);
    let record = engine.add("a", Input::text("500"), "ada", r#"{"cents":500}"#).await.unwrap();
    let request = WaiverRequest::new(record.findings()[0].path(), "small", "agreed");
    let refusal = engine.waive_finding("a", 1, "ada", &request.clone().as_reviewer()).await.unwrap_err();
    assert_eq!((refusal.kind(), refusal.is_callers_fault()), (ErrorKind::Forbidden, true));
    assert_eq!(engine.value(&engine.waive_finding("a", 1, "bea", &request).await.unwrap()).unwrap().cents, 500);
}
