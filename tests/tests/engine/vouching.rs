//! A person vouches only for the leaves that an act names or changes, and waivers follow their values.

use extract_core::engine::{Engine, ErrorKind, Record};

use crate::desk::{actions, codes, engine, extract, script};
use crate::documents::{Bill, LINES, reply};

const BOLTS: &str = r#"{"item":"Bolts","amount":4.00}"#;
const NUTS: &str = r#"{"item":"Nuts","amount":5.50}"#;
/// The bill prints neither of these.
const GLUE: &str = r#"{"item":"Glue","amount":7.10}"#;
const TAPE: &str = r#"{"item":"Tape","amount":8.20}"#;

fn with_lines(lines: &[&str]) -> String {
    reply(1).replace(LINES, &format!("[{}]", lines.join(",")))
}

/// An engine whose record `a` has the lines bolts, glue and nuts, and whose model will say the same again.
async fn with_glue() -> Engine<Bill> {
    let engine = engine(&script(&[with_lines(&[BOLTS, GLUE, NUTS]), with_lines(&[BOLTS, GLUE, NUTS])]));
    assert_eq!(unprinted(&extract(&engine).await.unwrap()), ["/lines/1/amount"]);
    engine
}

/// The values that block because the source does not print them.
fn unprinted(record: &Record) -> Vec<&str> {
    let blocking = record.findings().iter().filter(|found| found.blocks() && found.code() == "not_in_source");
    blocking.map(|found| found.path()).collect()
}

#[tokio::test]
async fn writing_back_an_object_or_a_list_keeps_the_findings_of_its_unchanged_leaves() {
    let list = |lines: &[&str]| format!("[{}]", lines.join(","));
    for (pointer, json, expected) in [
        ("", with_lines(&[BOLTS, GLUE, NUTS]).replace("null", r#""paid""#), &["/lines/1/amount"][..]),
        ("/lines", list(&[BOLTS, GLUE, NUTS]), &["/lines/1/amount"]),
        ("/lines", list(&[GLUE, BOLTS, NUTS]), &["/lines/0/amount"]),
        ("/lines", list(&[TAPE, NUTS, &GLUE.replace("Glue", "Wood glue")]), &["/lines/2/amount"]),
        ("/lines/1", GLUE.replace("7.10", "7.1"), &["/lines/1/amount"]),
        ("/lines/1", GLUE.replace("Glue", "Wood glue"), &["/lines/1/amount"]),
        ("/lines/1", GLUE.replace("7.10", "7.20"), &[]),
        ("/lines/1/amount", "7.10".to_owned(), &[]),
    ] {
        let engine = with_glue().await;
        assert_eq!(unprinted(&engine.amend("a", 1, "ada", pointer, &json).await.unwrap()), expected, "{json}");
        assert_eq!(unprinted(&extract(&engine).await.unwrap()), expected, "after extracting again: {json}");
    }
}

#[tokio::test]
async fn a_patch_vouches_for_what_it_names_or_changes() {
    let (remove, add_glue) = (r#"{"op":"remove","path":"/lines/1"}"#, r#"{"op":"add","path":"/lines/-","value":GLUE}"#);
    for (operations, lines, expected) in [
        (r#"{"op":"move","from":"/lines/1","path":"/lines/0"}"#, &[GLUE, BOLTS, NUTS][..], &["/lines/0/amount"][..]),
        (r#"{"op":"add","path":"/lines/0","value":TAPE}"#, &[TAPE, BOLTS, GLUE, NUTS], &["/lines/2/amount"]),
        (r#"{"op":"remove","path":"/lines/0"}"#, &[GLUE, NUTS], &["/lines/0/amount"]),
        (&format!("{remove},{add_glue}"), &[BOLTS, NUTS, GLUE], &["/lines/2/amount"]),
        (
            r#"{"op":"copy","from":"/lines/1","path":"/lines/-"}"#,
            &[BOLTS, GLUE, NUTS, GLUE],
            &["/lines/1/amount", "/lines/3/amount"],
        ),
        (
            r#"{"op":"copy","from":"/lines/1/amount","path":"/lines/1/amount"}"#,
            &[BOLTS, GLUE, NUTS],
            &["/lines/1/amount"],
        ),
        (
            r#"{"op":"move","from":"/lines/1/amount","path":"/t"},{"op":"move","from":"/t","path":"/lines/1/amount"}"#,
            &[BOLTS, GLUE, NUTS],
            &["/lines/1/amount"],
        ),
        (r#"{"op":"test","path":"/lines/1/amount","value":7.1}"#, &[BOLTS, GLUE, NUTS], &["/lines/1/amount"]),
        (
            r#"{"op":"replace","path":"/lines/1/amount","value":7.10},{"op":"move","from":"/lines/1","path":"/lines/2"}"#,
            &[BOLTS, NUTS, GLUE],
            &[],
        ),
    ] {
        let engine = with_glue().await;
        let patch = format!("[{}]", operations.replace("GLUE", GLUE).replace("TAPE", TAPE));
        let patched = engine.patch("a", 1, "ada", &patch).await.unwrap();
        for record in [patched, extract(&engine).await.unwrap()] {
            assert_eq!(
                (record.value().unwrap(), unprinted(&record)),
                (&*with_lines(lines), expected.to_vec()),
                "{patch}"
            );
        }
    }
}

#[tokio::test]
async fn vouching_and_waivers_follow_their_row_and_pass_to_no_other() {
    let engine = engine(&script(&[with_lines(&[BOLTS, GLUE, &GLUE.replace("Glue", "Paste"), TAPE])]));
    extract(&engine).await.unwrap();
    engine.waive("a", 1, "ada", "/lines/1/amount", "not_in_source", "handwritten").await.unwrap();
    engine.amend("a", 2, "ada", "/lines/3/amount", "8.20").await.unwrap();

    let record = engine.remove_item("a", 3, "bob", "/lines/0").await.unwrap();
    assert_eq!((unprinted(&record), record.waivers()[0].path()), (vec!["/lines/1/amount"], "/lines/0/amount"));
    assert_eq!(record.amendment_at("/lines/2/amount").unwrap().actor(), "ada");
    assert!(record.amendment_at("/lines/2/item").is_none());
    let shown = engine.records().provenance(&record, "/lines/2/amount").await.unwrap();
    assert_eq!(shown.set_by().unwrap().number(), 3);

    // The paste has the glue's amount, and now its place too.
    let record = engine.remove_item("a", 4, "bob", "/lines/0").await.unwrap();
    assert_eq!((unprinted(&record), record.waivers().len()), (vec!["/lines/0/amount"], 0));
}

#[tokio::test]
async fn a_bad_patch_says_why_and_leaves_the_record_as_it_was() {
    let engine = with_glue().await;
    let before = engine.record("a").await.unwrap();
    let after_a_good_one = |operation: &str| format!(r#"[{{"op":"replace","path":"/note","value":"x"}},{operation}]"#);
    let copies =
        |count: usize, to: &str| vec![format!(r#"{{"op":"copy","from":"/lines","path":"{to}"}}"#); count].join(",");
    let long = "1".repeat(1 << 20);
    let doubled =
        |value: String| format!(r#"[{{"op":"add","path":"/lines/-","value":{value}}},{}]"#, copies(15, "/lines/-"));
    let deeper = r#"{"op":"add","path":"/a","value":[]},{"op":"move","from":"/lines","path":"/a/0"},{"op":"move","from":"/a","path":"/lines"}"#;
    for (patch, words) in [
        ("SECRET".to_owned(), "is not JSON"),
        (r#"{"op":"remove","path":"/note"}"#.to_owned(), "a list of operations"),
        (after_a_good_one(r#""SECRET""#), "operation 2: it is not an object"),
        (after_a_good_one(r#"{"op":"SECRET","path":"/note"}"#), "is none of add"),
        (after_a_good_one(r#"{"op":"add","op":"remove","path":"/note"}"#), "`op` twice"),
        (after_a_good_one(r#"{"op":"add","path":"/note"}"#), "no `value`"),
        (after_a_good_one(r#"{"op":"remove","path":"SECRET"}"#), "no JSON Pointer"),
        (after_a_good_one(r#"{"op":"remove","path":"/a~2"}"#), "no JSON Pointer"),
        (after_a_good_one(r#"{"op":"replace","path":"/SECRET","value":1}"#), "names nothing"),
        (after_a_good_one(r#"{"op":"remove","path":"/lines/-"}"#), "names nothing"),
        (after_a_good_one(r#"{"op":"remove","path":"/lines/01"}"#), "names nothing"),
        (after_a_good_one(r#"{"op":"remove","path":""}"#), "names nothing"),
        (after_a_good_one(r#"{"op":"add","path":"/lines/4","value":1}"#), "names no place"),
        (after_a_good_one(r#"{"op":"move","from":"/lines","path":"/lines/0"}"#), "into itself"),
        (after_a_good_one(r#"{"op":"copy","from":"/lines/9","path":"/lines/0"}"#), "`from` names nothing"),
        (after_a_good_one(r#"{"op":"test","path":"/total","value":"SECRET"}"#), "its test fails"),
        (after_a_good_one(r#"{"op":"replace","path":"/total","value":"SECRET"}"#), "error[type] at /total"),
        (after_a_good_one(r#"{"op":"remove","path":"/total"}"#), "error[missing_key] at /total"),
        (
            after_a_good_one(&format!(r#"{{"op":"add","path":"/note","value":{{"{long}":{:?}}}}}"#, [0; 50_000])),
            "error[type] at /note",
        ),
        (format!("[{}]", copies(10_001, "/x")), "more than 10000 operations"),
        (format!("[{}]", copies(40, "/lines/-")), "more than 2000000 values"),
        (doubled(format!(r#""{long}""#)), "more than 256 MiB of text"),
        (doubled(format!(r#"{{"{long}":null}}"#)), "more than 256 MiB of text"),
        (format!("[{}]", vec![deeper; 300].join(",")), "deeper than 256"),
    ] {
        let error = engine.patch("a", 1, "ada", &patch).await.unwrap_err();
        let text = format!("{error} {error:?}");
        assert!(text.contains(words) && !text.contains("SECRET") && error.is_callers_fault(), "{words}: {text}");
    }
    assert_eq!(engine.patch("a", 0, "ada", "[]").await.unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(engine.patch("a", 1, "ada", "\u{feff}[]\r\n").await.ok(), before);
    assert_eq!((engine.record("a").await.unwrap(), actions(&engine).await), (before, vec!["extract"]));
}

#[tokio::test]
async fn a_patch_is_one_revision_and_may_pass_through_a_wrong_shape() {
    let engine = with_glue().await;
    let patch = r#"[{"op":"remove","path":"/total"},{"op":"remove","path":"/lines/1"},{"op":"add","path":"/total","value":9.50}]"#;
    let record = engine.patch("a", 1, "ada", patch).await.unwrap();
    assert_eq!((record.revision(), record.value(), codes(record.findings())), (2, Some(&*reply(1)), vec![]));
    assert_eq!(engine.records().trail(record.key()).await.unwrap()[1].patch(), Some(patch));
}
