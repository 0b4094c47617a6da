//! Fetching a document's chunks, and joining them with its layout.

use extract_core::engine::azure::{Credential, Search};
use extract_core::engine::source::Input;
use extract_core::engine::{Error, ErrorKind};
use extract_tests::loopback::{Fault, Reply, Server};
use serde_json::{Value, json};

use crate::desk::{CHUNKS, Desk, layout, receipt};
use crate::index::{self, KEY, chunk};

fn search(server: &Server) -> Search {
    Search::new(&index::url(server), Credential::key(KEY)).unwrap()
}

fn numbered(places: impl IntoIterator<Item = u64>) -> Vec<Value> {
    places.into_iter().map(|place| chunk("a", place, &format!("SECRET {place}"))).collect()
}

#[track_caller]
fn fails(outcome: Result<Vec<String>, Error>, kind: ErrorKind, words: &str) {
    let error = outcome.unwrap_err();
    let text = format!("{error} {error:?}");
    assert!(error.kind() == kind && text.contains(words) && !text.contains("SECRET"), "{text}");
}

#[tokio::test]
async fn azure_search_gives_every_chunk_in_order_across_pages() {
    // The number of chunks, the most in a page, whether they are numbered by strings, and the requests that it takes.
    let cases = [(1, 1000, false, 1), (1000, 1000, false, 1), (1001, 1000, false, 2), (2500, 1000, false, 3)];
    for (count, most, as_text, requests) in cases.into_iter().chain([(2500, 1000, true, 3), (1200, 250, false, 5)]) {
        let place = |place: u64| if as_text { json!(place.to_string()) } else { json!(place) };
        let both = |n| [chunk("a", place(n), &format!("text {n}")), chunk("ab", place(n), "of another document")];
        let mut chunks: Vec<Value> = (0..count).flat_map(both).collect();
        fastrand::Rng::with_seed(count).shuffle(&mut chunks);
        let server = Server::start(move |request| index::answer(&chunks, most, request));
        let texts = search(&server).chunks("a").await.unwrap();
        assert!(texts.into_iter().eq((0..count).map(|n| format!("text {n}"))), "{count} chunks");
        assert_eq!(server.count(), requests);
    }
}

/// The input that an index with these chunks gives.
async fn input_of(texts: &[impl AsRef<str>]) -> Input {
    let server = index::serve(texts.iter().zip(0..).map(|(text, place)| chunk("a", place, text.as_ref())).collect());
    search(&server).input("a").await.unwrap()
}

/// Cuts `text` as Azure's Text Split skill does, though at any character.
fn split(text: &str, length: usize, overlap: usize) -> Vec<String> {
    let letters: Vec<char> = text.chars().collect();
    let starts = (0..letters.len() - overlap).step_by(length - overlap);
    starts.map(|start| letters[start..].iter().take(length).collect::<String>().trim().to_owned()).collect()
}

fn rows(numbers: std::ops::Range<u32>) -> String {
    numbers.map(|n| format!("{n} | Schraube Größe {} | {}.50 €\n", n % 7, n * 37 % 100)).collect()
}

#[tokio::test]
async fn azure_search_gives_the_overlap_of_chunks_once() {
    let document = rows(0..300);
    for (length, overlap) in [(2000, 500), (8000, 500), (1000, 100), (300, 200), (500, 50)] {
        let input = input_of(&split(&document, length, overlap)).await;
        assert_eq!(input.source().text(), document.trim(), "{length}, {overlap}");
        assert_eq!(input.warnings(), [""; 0]);
    }
    let by_rows = input_of(&[rows(0..10), rows(8..20), rows(19..30)]).await;
    assert_eq!(by_rows.source().text(), rows(0..30));
}

#[tokio::test]
async fn azure_search_keeps_a_row_that_the_document_repeats() {
    let row = "Steel bolt M8 | 2 | 4.50\n";
    let whole_rows = [rows(0..5) + row, row.to_owned() + &rows(5..9)];
    let within_a_row = [rows(0..5) + row + &row[..10], row[10..].to_owned() + row + &rows(5..9)];
    let whole_pages = [rows(0..20), rows(0..20)];
    for [first, second] in [whole_rows, within_a_row, whole_pages] {
        // Two chunks cannot show whether the index overlaps. A third can.
        let (two, three) = (input_of(&[&first, &second]).await, input_of(&[&first, &second, "Total 9.00"]).await);
        assert_eq!((two.source().text(), two.warnings().len()), (&*format!("{first}\n\n{second}"), 1));
        assert_eq!(
            (three.source().text(), three.warnings().len()),
            (&*format!("{first}\n\n{second}\n\nTotal 9.00"), 0)
        );
    }
    // Where a run of equal rows spans an overlap, the other overlaps tell its length.
    let document = rows(0..200) + &row.repeat(100) + &rows(200..400);
    let input = input_of(&split(&document, 2000, 500)).await;
    assert_eq!(input.source().text().matches(row).count(), 100);
    assert!(input.warnings()[0].contains("equal rows"));
}

#[tokio::test]
async fn azure_search_takes_any_id_as_text() {
    let ids = ["a", "o'neil", "'", "''", "a' or parent_id ne '", "a\"\\\n", "a and b", "螺栓/1?#%27"];
    let server = index::serve(ids.iter().map(|id| chunk(id, 0, id)).collect());
    for id in ids {
        assert_eq!(search(&server).chunks(id).await.unwrap(), [id]);
    }
}

#[tokio::test]
async fn azure_search_takes_the_names_of_the_fields() {
    let chunk = |place: u64| json!({"file": "a", "seq": place, "content": format!("text {place}"), "of": 2});
    let server = index::serve(vec![chunk(2), chunk(1)]);
    fails(search(&server).chunks("a").await, ErrorKind::Service, "a filterable string field parent_id");
    let named = search(&server).with_id_field("file").with_order_field("seq").with_text_field("content");
    let named = named.with_total_field("of").with_first_chunk(1);
    assert_eq!(named.chunks("a").await.unwrap(), ["text 1", "text 2"]);
    fails(named.with_id_field("file ne '' or file").chunks("a").await, ErrorKind::Usage, "a field's name");
}

#[tokio::test]
async fn azure_search_refuses_a_document_that_is_not_whole() {
    let cases = [
        (vec![chunk("b", 0, "")], "the index has no chunks"),
        (numbered([0, 1, 3]), "chunk 2 of the document is missing"),
        (numbered((0..1500).filter(|place| *place != 1000)), "chunk 1000 of the document is missing"),
        (numbered([1, 2]), "begins at chunk 1, not 0"),
        (numbered([0, 1, 1]), "two chunks numbered 1"),
        (numbered((0..1500).chain([999])), "should have 1501 chunks, and 1500 came"),
        (vec![chunk("a", "SECRET", "")], "no whole number in its field chunk_index"),
        (vec![json!({"parent_id": "a", "chunk_index": 0, "chunk": null})], "chunk 0 has no text"),
        ((0..9).map(|place| chunk("a", place, &"x".repeat(1 << 20))).collect(), "more than 8 MiB"),
    ];
    for (chunks, words) in cases {
        fails(search(&index::serve(chunks)).chunks("a").await, ErrorKind::Input, words);
    }
    let server = index::serve(vec![json!({"parent_id": "a", "chunk_index": 0, "chunk": "", "total": 2})]);
    fails(
        search(&server).with_total_field("total").chunks("a").await,
        ErrorKind::Input,
        "chunk 1 of the document is missing",
    );
}

#[tokio::test]
async fn azure_search_names_a_wrong_key_and_a_missing_index_at_once() {
    let server = index::serve(receipt("a"));
    let with = |url: &str, key| Search::new(url, Credential::key(key)).unwrap();
    fails(with(&index::url(&server), "SECRET").chunks("a").await, ErrorKind::Service, "check the key");
    let other = format!("{}/indexes/other/", server.url());
    fails(with(&other, KEY).chunks("a").await, ErrorKind::Service, "there is no index other");
    assert_eq!(server.count(), 2);
    assert!(Search::new(&server.url(), Credential::key(KEY)).unwrap_err().to_string().contains("it names no index"));
    assert!(!format!("{:?}", search(&server)).contains(KEY));
}

#[tokio::test]
async fn azure_search_retries_a_page_and_then_says_why_it_gave_up() {
    let at_once = |status, body: &str| Reply::json(status, body).header("retry-after-ms", "1");
    let faults = [at_once(429, ""), at_once(503, ""), at_once(206, r#"{"value":[]}"#), at_once(200, "<html>")];
    for fault in faults.into_iter().chain([Fault::Drop, Fault::DropInBody].map(Reply::fault)) {
        let chunks = numbered(0..1500);
        let server =
            Server::start(
                move |request| if request.index == 1 { fault.clone() } else { index::answer(&chunks, 1000, request) },
            );
        assert_eq!((search(&server).chunks("a").await.unwrap().len(), server.count()), (1500, 3));
    }
    for (fault, words) in [(at_once(429, ""), "rate limit"), (Reply::fault(Fault::Drop), "the connection was lost")] {
        fails(search(&Server::script([fault])).chunks("a").await, ErrorKind::Service, words);
    }
}

#[test]
fn azure_layouts_give_pages_only_to_their_own_document() {
    let desk = Desk::new(Vec::new());
    for name in ["in/a.layout.json", "in/2026/b.ocr.json", "outside.layout.json"] {
        desk.write(name, &layout(&CHUNKS));
    }
    desk.write("in/part.layout.json", &layout(&CHUNKS[..2]));
    desk.write("in/broken.layout.json", "{");
    let outside = desk.path("outside");
    let cases = [
        ("a", None),
        ("2026/b.pdf", None),
        ("part", Some("only a part")),
        ("broken", Some("not used")),
        ("none", Some("no layout file")),
        ("../outside", Some("no layout file")),
        (outside.to_str().unwrap(), Some("no layout file")),
    ];
    for (id, warning) in cases {
        let input = Input::chunks(CHUNKS).with_layout_in(desk.path("in"), id);
        assert_eq!(input.message(false).unwrap().text(), CHUNKS.join("\n\n"));
        assert_eq!(input.source().pages().len(), if warning.is_none() { 3 } else { 1 }, "{id}");
        let warnings = input.warnings().concat();
        assert!(warning.map_or(warnings.is_empty(), |words| warnings.contains(words)), "{id}: {warnings}");
    }
}

#[tokio::test]
#[ignore = "needs a real index: set EXTRACT_TEST_SEARCH_URL and EXTRACT_TEST_SEARCH_ID"]
async fn azure_search_reads_a_real_index() {
    let [url, id] = ["EXTRACT_TEST_SEARCH_URL", "EXTRACT_TEST_SEARCH_ID"].map(|name| std::env::var(name).unwrap());
    let search = Search::new(&url, Credential::from_env(Search::KEY_VARIABLE).unwrap()).unwrap();
    assert!(!search.chunks(&id).await.unwrap().concat().is_empty());
    fails(search.chunks(&format!("{id}' or parent_id ne '")).await, ErrorKind::Input, "the index has no chunks");
}
