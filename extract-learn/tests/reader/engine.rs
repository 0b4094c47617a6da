//! A reader in the engine.

use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Engine, Record};
use extract_core::prelude::*;
use extract_learn::{Learner, Reader, SecondReader};

use crate::{claim, examples, reader};

#[derive(Extract)]
#[extract(document = "claim", version = 2, providers())]
struct Claim {
    loss: Date,
    sums: Option<Sums>,
}

#[derive(Extract)]
struct Sums {
    payable: Decimal,
}

async fn added(reader: Reader, sums: &str) -> (Engine<Claim>, Record) {
    let engine = Engine::<Claim>::new(Sqlite::in_memory().unwrap());
    let engine = engine.clone().with_check(SecondReader::new(reader, engine).unwrap());
    let value = format!(r#"{{"loss": {}, "sums": {sums}}}"#, claim(100).at("/loss"));
    let record = engine.add("one", Input::text(claim(100).text), "ann", &value).await.unwrap();
    (engine, record)
}

fn blocking(record: &Record) -> Vec<(&str, &str)> {
    record
        .findings()
        .iter()
        .filter(|finding| finding.blocks())
        .map(|finding| (finding.path(), finding.code()))
        .collect()
}

#[tokio::test]
async fn a_doubted_value_blocks_until_a_person_sets_it() {
    let (right, wrong) = (claim(100).at("/sums/payable").to_string(), claim(100).at("/items/0/cost"));
    let (engine, record) = added(reader(&["/loss", "/sums/payable"]), &format!(r#"{{"payable": {wrong}}}"#)).await;
    assert_eq!(blocking(&record), [("/sums/payable", "doubted")]);
    let finding = &record.findings()[0];
    assert!(finding.explanation().unwrap().contains(&right) && !finding.message().contains(&right));
    assert!(engine.submit("one", record.revision(), "ann").await.is_err());

    let revision = engine.record("one").await.unwrap().unwrap().revision();
    let record = engine.amend("one", revision, "ann", "/sums/payable", "1.25").await.unwrap();
    assert_eq!(blocking(&record), []);
    assert!(engine.submit("one", record.revision(), "ann").await.is_ok());
}

#[tokio::test]
async fn a_field_of_a_null_object_is_doubted_at_that_object() {
    assert_eq!(blocking(&added(reader(&["/sums/payable"]), "null").await.1), [("/sums", "doubted")]);
}

#[test]
fn a_reader_for_another_type_or_a_later_version_is_refused() {
    let refusal = |learner: Learner| {
        let engine = Engine::<Claim>::new(Sqlite::in_memory().unwrap());
        SecondReader::new(learner.learn(examples(3)).unwrap(), engine).unwrap_err().to_string()
    };
    assert_eq!(refusal(Learner::new("receipt", 2)), "the reader was learned for `receipt`, not for `claim`");
    assert_eq!(refusal(Learner::new("claim", 3)), "the reader is for version 3 of its type, not for version 2");
}

#[derive(Extract)]
#[extract(document = "claim", version = 3, providers())]
struct RenamedClaim {
    #[extract(renamed_from("sums", before = 3))]
    amounts: Option<Amounts>,
    items: Vec<Item>,
}

#[derive(Extract)]
struct Amounts {
    #[extract(renamed_from("payable", before = 3))]
    due: Decimal,
}

#[derive(Extract)]
struct Item {
    #[extract(renamed_from("cost", before = 3))]
    price: Decimal,
}

#[test]
fn a_reader_follows_renamed_from_and_refuses_a_field_that_is_gone() {
    let check = |fields| SecondReader::new(reader(fields), Engine::<RenamedClaim>::new(Sqlite::in_memory().unwrap()));
    let followed = check(&["/items/*/cost", "/sums/payable"]).unwrap();
    assert_eq!(Vec::from_iter(followed.reader().fields()), ["/items/*/price", "/amounts/due"]);
    assert!(check(&["/loss"]).unwrap_err().to_string().contains("takes the place of `/loss`"));
}
