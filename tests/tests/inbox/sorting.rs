//! What a model is asked about a file, and which records come of its answer.

use extract_core::Dialect;
use extract_core::engine::model::{ErrorKind as Fault, Scripted};
use extract_core::engine::source::{Decoder, Input, InputFile, SourceError};
use extract_core::engine::{Again, DynEngine, Inbox, Job, Status};
use serde_json::json;

use crate::documents::{bill, reply};
use crate::post::{LETTER, Office, answer, mixed, text};

pub const SORTED: [&str; 5] =
    [" _inbox sorted", "#1-2 bill extracted", "#3-3 other other", "#4-4 payment extracted", "#5-5 bill extracted"];

fn job(text: String) -> Job {
    Job::new(InputFile::from_bytes(&*text).hash(), move || std::future::ready(Ok(Input::text(&text))))
}

#[tokio::test]
async fn each_page_of_an_upload_ends_in_one_record_and_nothing_is_paid_for_twice() {
    let (office, file) = Office::with_mixed().await;
    assert_eq!(office.states().await, SORTED);
    assert_eq!(office.actions(&file).await, ["enqueue", "sort", "split"]);
    let (requests, last) = (office.model.requests(), office.part(&file, 3).await);
    assert_eq!(requests.len(), 4);
    assert!(requests[1..].iter().all(|request| !text(request).contains(LETTER)), "a part is asked about alone");
    assert_eq!((last.value(), last.part_of().as_ref()), (Some(&*reply(2)), Some(file.key())));
    assert_eq!(last.locations()[0].places()[0].page(), 5, "pages keep their numbers");
    assert_eq!(office.records.original(&last).await.unwrap().unwrap().bytes(), mixed().as_bytes());
    assert_eq!(office.records.source(&file.sorting()[1].key()).await.unwrap().unwrap().text(), LETTER);

    assert_eq!(office.upload(&mixed()).await, file);
    let summary = office.inbox.batch("ada").run([job(mixed())], |_, _| ()).await.unwrap();
    assert_eq!((summary.skipped(), summary.other(), office.model.requests().len()), (3, 1, 4));
}

#[tokio::test]
async fn the_schema_is_strict_and_offers_the_types_in_every_dialect() {
    for dialect in [Dialect::Full, Dialect::OpenAi, Dialect::Anthropic, Dialect::Gemini, Dialect::LlamaCpp] {
        let office = Office::new(Scripted::new().with_dialect(dialect));
        office.upload(&bill(1)).await;
        office.work().await;
        let request = office.model.requests().remove(0);
        let (schema, prompt) = (request.schema().to_value(), request.instructions());
        let item = &schema["properties"]["documents"]["items"];
        assert_eq!(item["properties"]["type"]["enum"], json!(["bill", "payment", "other"]), "{schema}");
        assert_eq!(item["required"], json!(["type", "first_page", "last_page"]));
        assert!(prompt.contains("- payment: It states: iban.") && !prompt.contains("adds_up"), "{prompt}");
        assert_eq!(office.states().await, [" _inbox sorted", " bill extracted"], "one document keeps the file's id");
    }
}

#[tokio::test]
async fn an_answer_that_does_not_cover_each_page_once_fails_the_file() {
    for (ranges, kind, fault) in [
        (&[(1, 2), (2, 5)][..], "bill", "page 2 is in two documents"),
        (&[(1, 5), (1, 5)], "bill", "page 1 is in two documents"),
        (&[(1, 2), (4, 5)], "bill", "page 3 is in no document"),
        (&[(2, 5)], "bill", "page 1 is in no document"),
        (&[(1, 4)], "other", "page 5 is in no document"),
        (&[(1, 6)], "bill", "from 1 to 5"),
        (&[(0, 5)], "bill", "from 1 to 5"),
        (&[(1, 5), (4, 3)], "bill", "from 1 to 5"),
        (&[(1, u32::MAX)], "bill", "from 1 to 5"),
        (&[(1, 5)], "SECRET", "expected one of bill, payment, other"),
        (&[], "bill", "at least 1"),
    ] {
        let documents =
            ranges.iter().map(|(first, last)| json!({"type": kind, "first_page": first, "last_page": last}));
        let office = Office::new(Scripted::new().reply(json!({"documents": Vec::from_iter(documents)}).to_string()));
        let file = office.upload(&mixed()).await;
        assert_eq!(office.work().await.failed(), 1);
        assert_eq!(office.states().await, [" _inbox failed"]);
        let trail = office.records.trail(file.key()).await.unwrap();
        let error = trail[1].call().unwrap().answers()[0].error().unwrap();
        assert!(error.contains(fault) && !error.contains("SECRET"), "{error}");

        office.inbox.batch("ada").run([job(mixed())], |_, _| ()).await.unwrap();
        assert_eq!(office.states().await, SORTED);
    }
}

#[tokio::test]
async fn a_part_that_fails_is_the_only_thing_that_the_next_run_pays_for() {
    let sorting = answer(&format!("=== Page {}", mixed().replace('\u{c}', "=== Page")));
    let office = Office::new(Scripted::new().reply(sorting).fail(Fault::Refused));
    let batch = office.inbox.batch("ada").with_concurrency(1);
    assert_eq!(batch.run([job(mixed())], |_, _| ()).await.unwrap().failed(), 1);
    assert_eq!(office.states().await[1], "#1-2 bill failed");
    assert_eq!(batch.run([job(mixed())], |_, _| ()).await.unwrap().clean(), 1);
    assert_eq!((office.states().await, office.model.requests().len()), (SORTED.map(String::from).to_vec(), 5));
}

#[tokio::test]
async fn a_model_with_a_small_context_is_shown_the_top_and_the_foot_of_each_page() {
    let office = Office::new(Scripted::new().fail(Fault::TooLarge));
    let file = office.upload(&format!("{}{}Page 1/1\u{c}{LETTER}", bill(1), "Grüße ".repeat(900))).await;
    assert_eq!(office.work().await.other(), 1);
    let requests = office.model.requests();
    let [first, second, part] = [0, 1, 2].map(|index| text(&requests[index]));
    assert!(second.len() < first.len() / 3 && second.contains("Bill B1X") && second.contains("Page 1/1"), "{second}");
    assert_eq!(part.matches("Grüße").count(), 900, "a part is extracted from all of its text");
    assert_eq!(office.actions(&file).await, ["enqueue", "extract_part", "sort", "split"]);
}

#[tokio::test]
async fn a_file_that_was_read_as_one_document_gives_way_to_its_parts_unless_it_is_submitted() {
    let (office, id) = (Office::new(Scripted::new().reply(reply(1))), InputFile::from_bytes(mixed()).hash().to_owned());
    office.bills.extract(&id, Input::text(mixed()), "ada").await.unwrap();
    office.bills.submit(&id, 1, "ada").await.unwrap();
    let batch = office.inbox.batch("ada");
    assert_eq!(batch.run([job(mixed())], |_, _| ()).await.unwrap().failed(), 1);
    assert_eq!(office.states().await, [" _inbox failed", " bill submitted"]);

    office.bills.reopen(&id, 2, "ada").await.unwrap();
    batch.run([job(mixed())], |_, _| ()).await.unwrap();
    assert_eq!(office.states().await[..3], [" _inbox sorted", " bill rejected", "#1-2 bill extracted"]);
    assert_eq!(office.model.requests().len(), 5, "the sorting was kept");
}

#[tokio::test]
async fn a_file_that_was_erased_is_not_sorted() {
    let (office, id) = (Office::new(Scripted::new()), InputFile::from_bytes(bill(1)).hash().to_owned());
    office.bills.extract(&id, Input::text(bill(1)), "ada").await.unwrap();
    office.bills.erase(&id, 1, "ada").await.unwrap();
    office.inbox.batch("ada").run([job(bill(1))], |_, _| ()).await.unwrap();
    assert_eq!(office.states().await, [" bill erased"]);
}

#[tokio::test]
async fn pages_that_were_of_no_type_are_sorted_again_only_on_request_and_among_more_types() {
    let among_bills = answer(&format!("=== Page {}", mixed().replace('\u{c}', "=== Page"))).replace("payment", "other");
    let office = Office::new(Scripted::new().reply(among_bills));
    let narrow = Inbox::new([office.bills.clone()]).unwrap().batch("ada");
    assert_eq!(narrow.run([job(mixed())], |_, _| ()).await.unwrap().other(), 2);
    let wide = office.inbox.batch("ada");
    for (batch, other, calls) in [
        (narrow.with_again(Again::Stale), 2, 3),
        (wide.clone(), 2, 3),
        (wide.clone().with_again(Again::Stale), 1, 5),
        (wide.with_again(Again::Stale), 1, 5),
    ] {
        let summary = batch.run([job(mixed())], |_, _| ()).await.unwrap();
        assert_eq!((summary.other(), office.model.requests().len()), (other, calls));
    }
}

/// Takes `+a|b` for a container, and `scan` for a file of two scanned pages.
pub struct Scanner;

impl Decoder for Scanner {
    fn decode(&self, file: &InputFile) -> Result<Option<Input>, SourceError> {
        Ok((file.bytes() == b"scan").then(|| Input::scan(2)))
    }

    fn unpack(&self, file: &InputFile) -> Result<Option<Vec<InputFile>>, SourceError> {
        let parts = |bytes: &[u8]| bytes.split(|byte| *byte == b'|').map(InputFile::from_bytes).collect();
        Ok(file.bytes().strip_prefix(b"+").map(parts))
    }

    fn draw(&self, file: &InputFile, page: u32, _: u32) -> Result<Option<Vec<u8>>, SourceError> {
        Ok((file.bytes() == b"scan").then(|| [&b"\x89PNG"[..], &[page as u8]].concat()))
    }
}

fn with_scanner(script: Scripted) -> Office {
    let office = Office::new(script);
    let bills: DynEngine = office.bills.with_decoder(Scanner);
    Office { inbox: Inbox::new([bills.clone()]).unwrap(), bills, ..office }
}

#[tokio::test]
async fn the_attachments_of_a_mail_are_sorted_and_go_when_it_is_erased() {
    let office = with_scanner(Scripted::new());
    let mail = office.upload(&format!("+{}\u{c}{}|{LETTER}", bill(1), bill(2))).await;
    let summary = office.work().await;
    assert_eq!((summary.clean(), summary.other()), (2, 1));
    let mail = office.file(mail.id()).await;
    assert_eq!(mail.status(), Status::Unpacked);
    office.records.erase(mail.key(), mail.revision(), "ada").await.unwrap();
    let states = office.states().await;
    assert!(states.len() == 6 && states.iter().all(|state| state.ends_with("erased")), "{states:?}");
}

#[tokio::test]
async fn a_scanned_part_is_shown_its_own_pages_alone() {
    let sorting = answer("=== Page 1 === Page 2 Bill B");
    let office = with_scanner(Scripted::new().with_files().reply(sorting).reply(reply(1)));
    office.upload("scan").await;
    office.work().await;
    let pages = |index: usize| {
        let request = office.model.requests().remove(index);
        Vec::from_iter(request.messages().iter().map(|message| message.file().unwrap().bytes()[4]))
    };
    assert_eq!((pages(0), pages(1)), (vec![1, 2], vec![2]));
}
