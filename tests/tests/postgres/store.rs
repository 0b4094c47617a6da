//! What is PostgreSQL's own: its tables, its locks and its search.

use extract_core::engine::source::InputFile;
use extract_core::engine::store::{Query, Store as _, StoreErrorKind, conformance};
use extract_core::engine::{Engine, Status};
use extract_postgres::Postgres;
use futures_util::future::{join, join_all};

use crate::database::Schema;
use crate::documents::{Bill, bill, reply};
use crate::scenarios::{add, found, kinds, submitted};

#[tokio::test]
async fn it_conforms_with_every_capability_whatever_the_default_isolation() {
    let Some(schema) = Schema::new() else { return };
    let url = format!("{}%20-cdefault_transaction_isolation%3Dserializable", schema.url);
    let store = Postgres::connect(&url).await.unwrap();
    assert!(store.file_store().is_some() && store.key_index().is_some());
    assert!(store.outbox().is_some() && store.catalog().is_some());
    conformance::run(&store).await.unwrap_or_else(|failures| panic!("{failures}"));
    let totals = "SELECT sum(records), sum(flagged), sum(pending) FROM extract_counts";
    assert_eq!(schema.sql(totals), schema.sql("SELECT count(*), sum(flagged::int), sum(pending) FROM extract_records"));
}

#[tokio::test]
async fn racing_processes_make_the_tables_once_and_a_newer_format_is_left_untouched() {
    let Some(schema) = Schema::new() else { return };
    assert!(Postgres::connect_existing(&schema.url).await.unwrap().is_none());
    let stores = join_all((0..6).map(|_| schema.records())).await;
    let engine = submitted(&stores[0], "a").await;
    assert_eq!(kinds(&stores[5]).await, ["a submitted 2"]);

    schema.sql("UPDATE extract_format SET format = format + 1");
    assert_eq!(Postgres::connect(&schema.url).await.unwrap_err().kind(), StoreErrorKind::NewerFormat);
    assert!(engine.reopen("a", 2, "ada").await.unwrap_err().to_string().contains("newer release"));
    assert_eq!(schema.sql("SELECT format, status FROM extract_format, extract_records"), "2|submitted");
}

#[tokio::test]
async fn a_session_that_may_only_read_can_list_and_search() {
    let Some(schema) = Schema::new() else { return };
    submitted(&schema.records().await, "a").await;
    let url = format!("{}%20-cdefault_transaction_read_only%3Don", schema.url);
    let records = Postgres::connect(&url).await.unwrap().into();
    assert_eq!((found(&records, "bolts").await, kinds(&records).await.len()), (vec!["a".to_owned()], 1));
    assert!(Engine::<Bill>::new(records).reopen("a", 2, "ada").await.unwrap_err().to_string().contains("read-only"));
}

#[tokio::test]
async fn an_erasure_leaves_the_data_in_no_table() {
    let Some(schema) = Schema::new() else { return };
    let engine = Engine::<Bill>::new(schema.records().await);
    let input = InputFile::from_bytes(bill(1) + "marker").decode().unwrap();
    engine.add("a", input, "ada", &reply(1).replace("null", r#""marker""#)).await.unwrap();
    engine.submit("a", 1, "ada").await.unwrap();
    schema.sql("ANALYZE extract_records, extract_entries, extract_sources, extract_files, extract_words");
    let tables = schema.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
    let holding = || {
        let hit = "WHERE t::text LIKE '%' || encode('marker', 'hex') || '%'";
        let select = |table| format!("SELECT '{table}' FROM {table} t {hit}");
        schema.sql(&Vec::from_iter(tables.lines().chain(["pg_stats"]).map(select)).join(" UNION ")).lines().count()
    };
    // The source is deflated, so its rows are counted instead.
    let sources = || schema.sql("SELECT 1 FROM extract_sources").lines().count();
    assert_eq!((holding(), sources()), (4, 1));
    engine.erase("a", 2, "ada").await.unwrap();
    assert_eq!((holding(), sources()), (0, 0));
}

#[tokio::test]
async fn a_file_that_one_record_loses_while_another_gains_it_is_kept() {
    let Some(schema) = Schema::new() else { return };
    let engine = Engine::<Bill>::new(schema.records().await);
    let (input, value) = (InputFile::from_bytes(bill(1)).decode().unwrap(), reply(1));
    engine.add("0", input.clone(), "ada", &value).await.unwrap();
    for number in 1..30 {
        let (last, next) = ((number - 1).to_string(), number.to_string());
        let (erased, added) =
            join(engine.erase(&last, 1, "ada"), engine.add(&next, input.clone(), "ada", &value)).await;
        erased.unwrap();
        assert!(engine.records().original(&added.unwrap()).await.unwrap().is_some());
    }
}

#[tokio::test]
async fn an_erasure_that_waits_holds_up_no_other_write_and_waiting_writes_no_read() {
    let Some(schema) = Schema::new() else { return };
    let records = schema.records().await;
    let engine = submitted(&records, "a").await;
    let mut holder = schema.hold("SELECT FROM extract_entries FOR UPDATE");
    let erase = || {
        let (records, key) = (records.clone(), engine.key("a"));
        tokio::spawn(async move { records.erase(&key, 2, "ada").await })
    };
    let mut erasures = vec![erase()];
    submitted(&records, "b").await;
    erasures.extend((0..20).map(|_| erase()));
    for _ in 0..20 {
        assert_eq!(records.counts().await.unwrap().of(Status::Submitted), 2);
    }
    assert!(!erasures[0].is_finished());
    holder.wait().unwrap();
    assert!(join_all(erasures).await.into_iter().any(|outcome| outcome.unwrap().is_ok()));
    let counts = records.counts().await.unwrap();
    assert_eq!((counts.of(Status::Erased), counts.of(Status::Submitted), counts.pending_events()), (1, 1, 2));
}

#[tokio::test]
async fn a_search_gives_each_match_once_and_the_newest_first_however_far_apart_they_are() {
    let Some(schema) = Schema::new() else { return };
    let records = schema.records().await;
    let engine = Engine::<Bill>::new(records.clone());
    // The first page then takes every step of a search, and the later ones end within a step.
    schema.sql("ALTER TABLE extract_records ALTER record SET INCREMENT BY 128 RESTART WITH 128");
    for number in 0..210 {
        add(&engine, &number.to_string(), &reply(number)).await;
    }
    let ids = async |query: Query| {
        let (mut listing, mut ids) = (records.list(query.with_search("bolts")), Vec::new());
        while let Some(record) = listing.next().await.unwrap() {
            ids.push(record.id().parse::<usize>().unwrap());
        }
        ids
    };
    let (all, open) = (Vec::from_iter((0..210).rev()), Query::new().with_status(Status::Extracted));
    assert_eq!((&ids(Query::new()).await, &ids(open.clone()).await), (&all, &all));
    // The totals decide whether a search begins with its words or with its other conditions.
    schema.sql("UPDATE extract_counts SET records = records * 100");
    assert_eq!(
        (&ids(open.clone()).await, ids(open.with_flagged()).await),
        (&all, Vec::from_iter(all.iter().copied().filter(|id| *id != 1)))
    );
    assert_eq!(found(&records, "b0x bolts").await, ["0"]);
    for cursor in ["", "-9223372036854775808", "9223372036854775807", "\0:\0:\0", "1:\0:\0"] {
        records.page(&Query::new().with_search("bolts").with_document("\0"), Some(cursor)).await.unwrap();
        records.page(&Query::new().with_flagged(), Some(cursor)).await.unwrap();
        records.events(Some(cursor)).await.unwrap();
    }
}
