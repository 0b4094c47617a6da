//! Files of several documents, a model that reads them rightly, and an inbox to put them through.

use extract_core::engine::model::{Request, Response, Scripted, Usage};
use extract_core::engine::source::InputFile;
use extract_core::engine::store::{Query, Sqlite};
use extract_core::engine::{DynEngine, Inbox, Job, Record, Records, Status, Summary};
use extract_tests::loopback::Received;
use serde_json::{Value, json};

use crate::documents::{bill, number_in, reply};

pub const LETTER: &str = "Dear Ada, our office has moved to Quay Street.";

/// Bill 1 on two pages, a letter, a payment and bill 2.
pub fn mixed() -> String {
    [&bill(1), "Terms, continued", LETTER, "Pay to IBAN DE44", &bill(2)].join("\u{c}")
}

/// What a model answers that reads `text` rightly.
pub fn answer(text: &str) -> String {
    if !text.starts_with("=== Page") {
        return if text.contains("IBAN") { r#"{"iban":"DE44"}"#.to_owned() } else { reply(number_in(text)) };
    }
    let mut documents = Vec::<Value>::new();
    for (page, number) in text.split("=== Page").skip(1).zip(1..) {
        let kind = [("Bill B", "bill"), ("IBAN", "payment")].into_iter().find(|(sign, _)| page.contains(sign));
        match documents.last_mut().filter(|_| page.contains("continued")) {
            Some(last) => last["last_page"] = json!(number),
            None => documents
                .push(json!({"type": kind.map_or("other", |kind| kind.1), "first_page": number, "last_page": number})),
        }
    }
    json!({"documents": documents}).to_string()
}

/// The document that a request on loopback holds.
pub fn text_of(request: &Received) -> String {
    request.json()["messages"][1]["content"].as_str().unwrap().to_owned()
}

pub fn text(request: &Request) -> &str {
    request.messages()[0].text()
}

/// Follows `script`, and then reads rightly at 120 tokens a call.
pub fn reading(script: Scripted) -> Scripted {
    script.otherwise(|request| Ok(Response::new(answer(text(request))).with_usage(Usage::new(100, 20))))
}

pub struct Office {
    pub model: Scripted,
    pub records: Records,
    pub inbox: Inbox,
    pub bills: DynEngine,
}

impl Office {
    pub fn new(script: Scripted) -> Office {
        let (model, records) = (reading(script), Records::new(Sqlite::in_memory().unwrap()));
        let engine = |name| DynEngine::new(name, records.clone()).unwrap().with_model(model.clone());
        let (inbox, bills) = (Inbox::new([engine("bill"), engine("payment")]).unwrap(), engine("bill"));
        Office { model, records, inbox, bills }
    }

    /// An office that has sorted and extracted [`mixed`], with that file's record.
    pub async fn with_mixed() -> (Office, Record) {
        let office = Office::new(Scripted::new());
        let queued = office.upload(&mixed()).await;
        office.work().await;
        let file = office.file(queued.id()).await;
        (office, file)
    }

    pub async fn upload(&self, text: &str) -> Record {
        self.inbox.enqueue(InputFile::from_bytes(text).with_name("post.txt"), "client").await.unwrap()
    }

    /// Does what is in the queue.
    pub async fn work(&self) -> Summary {
        let queued = self.list(Query::new().with_status(Status::Queued)).await;
        let jobs = queued.iter().map(|record| Job::queued(&self.records, record, |file| file.decode()));
        self.inbox.batch("worker").run(jobs, |_, _| ()).await.unwrap()
    }

    pub async fn file(&self, id: &str) -> Record {
        self.records.get(&self.inbox.key(id)).await.unwrap().unwrap()
    }

    pub async fn part(&self, file: &Record, index: usize) -> Record {
        self.records.get(&file.sorting()[index].key()).await.unwrap().unwrap()
    }

    pub async fn list(&self, query: Query) -> Vec<Record> {
        let (mut listing, mut records) = (self.records.list(query), Vec::new());
        while let Some(record) = listing.next().await.unwrap() {
            records.push(record);
        }
        records
    }

    /// Each record's pages, type and status.
    pub async fn states(&self) -> Vec<String> {
        let state = |record: &Record| format!("{} {} {}", &record.id()[64..], record.document(), record.status());
        let mut states: Vec<_> = self.list(Query::new()).await.iter().map(state).collect();
        states.sort();
        states
    }

    pub async fn actions(&self, record: &Record) -> Vec<&'static str> {
        self.records.trail(record.key()).await.unwrap().iter().map(|entry| entry.action().name()).collect()
    }
}
