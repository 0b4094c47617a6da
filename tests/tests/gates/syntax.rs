//! Gate 1.

use extract_core::prelude::*;

use crate::{expect, field, listed, report};

#[derive(Debug, Extract)]
#[extract(document = "note", max_bytes = 200_000)]
struct Note {
    lines: Vec<String>,
}

#[derive(Debug, Extract)]
#[extract(document = "tree")]
struct Tree {
    #[extract(recursive)]
    next: Option<Box<Tree>>,
}

#[test]
fn bad_input_gets_one_finding_that_names_the_cause() {
    let padded = format!(r#"{{"lines":[{}"#, " ".repeat(100_000));
    let large = format!(r#"{{"lines":["{}"]}}"#, "x".repeat(200_000));
    let deep = format!(r#"{{"lines":{}"#, "[".repeat(100_000));
    let utf16: Vec<u8> = r#"{"lines":[]}"#.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let long = format!(r#"{{"lines":{}}}"#, "1".repeat(5000));
    let cases: &[(&[u8], &str, &str)] = &[
        (b"", "invalid_json", "empty"),
        (b"\xEF\xBB\xBF \r\n", "invalid_json", "empty"),
        (br#"{"lines":["a"#, "invalid_json", "cut off"),
        (b"{\"lines\":[\"a\n", "invalid_json", "cut off"),
        (b"{\"lines\":[\"\xC3", "invalid_json", "cut off"),
        (br#"{"lines":nu"#, "invalid_json", "cut off"),
        (padded.as_bytes(), "invalid_json", "cut off"),
        (b"{\"lines\":[\"\xE9\"]}", "invalid_json", "not UTF-8"),
        (&utf16, "invalid_json", "not UTF-8"),
        (b"```json\n{\"lines\":[]}\n```", "invalid_json", "the input is fenced in Markdown"),
        (b"Here it is:\n```json\n{\"lines\":[]}\n```", "invalid_json", "Markdown"),
        (b"{\"lines\":[]}\n{\"lines\":[]}", "invalid_json", "second document"),
        (b"{\"lines\":[]} Hope that helps", "invalid_json", "other text"),
        (br#"{"lines":[],}"#, "invalid_json", "trailing comma"),
        (br#"{"lines":["\ud800"]}"#, "invalid_json", "lone surrogate"),
        (br#"{"other":"\udc00"}"#, "invalid_json", "lone surrogate"),
        (br#"{"lines":[1, 2], "x": NaN}"#, "invalid_json", "line 1, column 23"),
        ("{\"lines\":\n[\"é€😀\" 1]}".as_bytes(), "invalid_json", "`,` or `]` (line 2, column 8)"),
        (b"Sorry", "invalid_json", "starts with other text"),
        (br#"{"lines":None}"#, "invalid_json", "a JSON value"),
        (br#"{"lines" []}"#, "invalid_json", "`:` after a key"),
        (br#"{"lines":[] "x":1}"#, "invalid_json", "`,` or `}`"),
        (b"{lines:[]}", "invalid_json", "double quotes"),
        (br#"{"lines":[01]}"#, "invalid_json", "a number as JSON spells it"),
        (br#"{"lines":["\x"]}"#, "invalid_json", "after the backslash"),
        (b"{\"lines\":[\"a\nb\"]}", "invalid_json", "raw line break"),
        (long.as_bytes(), "input_limit", "too many digits"),
        (large.as_bytes(), "input_limit", "200000 bytes"),
        (deep.as_bytes(), "input_limit", "64 levels"),
    ];
    for &(reply, code, cause) in cases {
        let report = report::<Note>(reply);
        let [finding] = report.findings() else { panic!("{cause}: {report}") };
        assert_eq!((finding.gate(), finding.code(), finding.path()), (1, code, ""), "{cause}");
        assert!(finding.message().contains(cause), "{cause}: {report}");
        assert!(report.show(reply).to_string().contains(cause));
    }
}

#[test]
fn a_reply_that_ends_anywhere_early_is_called_cut_off() {
    let reply = r#"{"lines": ["é\n\u00e9\ud83d\ude00"], "x": [-1.5e+3, true, false, null, {}]}"#.as_bytes();
    for end in 1..reply.len() {
        let report = report::<Note>(&reply[..end]);
        assert!(report.to_string().contains("cut off"), "{end}: {report}");
    }
}

#[test]
fn a_byte_order_mark_and_line_ends_change_nothing() {
    let note = Note::accept("\u{feff}\r\n{\r\n\t\"lines\" : [ \"a\" ,\r\n\"b\" ]\r\n}\r\n\r\n").unwrap();
    assert_eq!(note.lines, ["a", "b"]);
}

#[test]
fn the_limits_are_exact() {
    let nested = |depth: usize| format!("{}null{}", r#"{"next":"#.repeat(depth), "}".repeat(depth));
    expect::<Tree>(&[(&nested(64), ""), (&nested(65), "input_limit")]);
    let sized = |bytes: usize| format!(r#"{{"lines":[]}}{}"#, " ".repeat(bytes - 12));
    expect::<Note>(&[(&sized(200_000), ""), (&sized(200_001), "input_limit")]);
}

#[test]
fn depth_counts_levels_and_not_neighbours() {
    #[derive(Extract)]
    struct Pair {
        a: Vec<u8>,
        b: u8,
    }
    let many = |item: &str| format!("[{}]", [item; 70].join(","));
    field!(Vec<Pair>; many(r#"{"a": [], "b": 1}"#) => "", many(r#"{"b": 1, "a": []}"#) => "");
}

#[test]
fn depth_counts_inside_a_value_of_the_wrong_kind() {
    let nested = |depth: usize| format!("[1, {}{}]", "[".repeat(depth - 2), "]".repeat(depth - 2));
    field!(#[extract(unique)] Vec<u8>; nested(64) => "type /v/1", nested(65) => "input_limit", nested(200) => "input_limit",
        nested(100_000) => "input_limit");
}

/// Gate 1 passes exactly what `serde_json` parses, whatever the fast paths do with the text.
#[test]
fn mutated_replies_agree_with_serde_json() {
    let seed = include_bytes!("../../../examples/samples/en16931/right.json");
    let mut random = fastrand::Rng::with_seed(1);
    let mut verdicts = [0, 0];
    for _ in 0..4000 {
        let mut reply = seed.to_vec();
        for _ in 0..random.usize(1..3) {
            let (at, byte) =
                (random.usize(..reply.len()), random.choice(b"{}[]\",:.-+0019 \n\\utn\x00\x1f\xc3").unwrap());
            match random.u8(..3) {
                0 => reply[at] = *byte,
                1 => reply.insert(at, *byte),
                _ => drop(reply.remove(at)),
            }
        }
        let report = report::<extract_examples::En16931>(&reply);
        let is_json = serde_json::from_slice::<serde_json::Value>(&reply).is_ok();
        assert_eq!(listed(&report) != ["invalid_json"], is_json, "{}", String::from_utf8_lossy(&reply));
        assert!(report.show(&reply).to_string().lines().count() >= report.findings().len());
        verdicts[usize::from(is_json)] += 1;
    }
    assert!(verdicts.iter().all(|count| *count > 500), "{verdicts:?}");
}
