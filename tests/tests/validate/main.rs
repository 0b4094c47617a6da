//! `list` and `validate`, run as commands.

use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const RIGHT: &str = include_str!("../../../examples/samples/invoice/right.json");

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn run_in(folder: &Path, arguments: &str, input: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_test-xtask"));
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn run(arguments: &str) -> Ran {
    run_in(&extract_tests::repo("examples/samples"), arguments, "")
}

fn with_file(name: &str, content: impl AsRef<[u8]>, arguments: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    run_in(folder.path(), arguments, "")
}

#[test]
fn list_shows_each_linked_type() {
    let order = run("list --json").lines().into_iter().find(|line| line["document"] == "order").unwrap();
    assert_eq!((&order["version"], &order["context"]), (&json!(1), &json!("extract_examples::order::Catalog")));
    assert!(run("list").out.lines().any(|line| line.starts_with("invoice ")));
}

#[test]
fn each_right_sample_passes_and_each_wrong_one_fails() {
    for (name, more, code) in [
        ("invoice", "", "total_adds_up"),
        ("en16931", "", "br_co_16"),
        ("order", " --context order/catalog.json", "price_mismatch"),
        ("receipt", " --source receipt/source.txt", "not_in_source"),
        ("till_receipt", " --source receipt/source.txt", "payment_adds_up"),
        ("supplier_invoice", " --source supplier_invoice/source.txt", "identifier"),
        ("bank_statement", " --source bank_statement/source.txt", "balances_follow"),
    ] {
        assert_eq!(run(&format!("validate {name} {name}/right.json{more}")).status, 0, "{name}");
        let wrong = run(&format!("validate {name} {name}/wrong.json{more}"));
        assert!(wrong.status == 1 && wrong.out.starts_with(&format!("error[{code}]")), "{}", wrong.out);
    }
}

#[test]
fn a_till_receipt_is_not_confirmed_by_a_copy_of_its_total() {
    let reply = r#"{"total": 10.50, "cash": 10.50, "change": 0, "date": "2026-03-14"}"#;
    let ran = run_in(&extract_tests::repo(""), "validate till_receipt -", reply);
    assert!(ran.status == 1 && ran.out.starts_with("error[change_confirms_total]"), "{}", ran.out);
}

#[test]
fn an_authors_words_are_drawn_and_made_ones_on_request() {
    let explained = "= The lines add up to 1089.40, but the net total is 1098.40.\n";
    assert!(run("validate supplier_invoice supplier_invoice/wrong.json").out.contains(explained));
    assert!(!run("validate supplier_invoice supplier_invoice/wrong.json --json").out.contains("add up to"));
    let ran = run("validate invoice invoice/wrong.json --words");
    assert!(
        ran.status == 1 && ran.out.contains("is 182.90. The difference is 54.00; 0.01 is allowed.\n"),
        "{}",
        ran.out
    );
}

#[test]
fn the_readme_shows_what_validate_prints() {
    let readme = std::fs::read_to_string(extract_tests::repo("README.md")).unwrap().replace('\r', "");
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo xtask validate")).unwrap();
    let ran = run_in(&extract_tests::repo(""), &format!("validate{command}"), "");
    assert!(ran.out.contains("^^^") && readme.contains(&ran.out), "{}", ran.out);
}

#[test]
fn json_has_the_stated_keys_and_every_digit() {
    let ran = run("validate invoice invoice/wrong.json --json");
    let [line] = &ran.lines()[..] else { panic!() };
    assert_eq!(
        (&line["input"], &line["accepted"], &line["skipped"]),
        (&json!("invoice/wrong.json"), &json!(false), &json!([]))
    );
    let finding = &line["findings"][0];
    assert_eq!(
        json!([finding["gate"], finding["path"], finding["code"], finding["severity"]]),
        json!([3, "/total_amount", "total_adds_up", "error"])
    );
    assert!(ran.out.contains(r#""total_amount":128.90}"#));
    assert_eq!(run("validate invoice order/right.json --json").lines()[0]["value"], Value::Null);
    assert_eq!(
        run("validate receipt receipt/wrong.json --json").lines()[0]["skipped"][0],
        json!({"path": "/date", "code": "not_in_source"})
    );
}

#[test]
fn a_bad_line_costs_that_line_alone() {
    let line = RIGHT.replace(['\r', '\n'], "");
    let huge = format!("\"{}\"", "x".repeat(9 << 20));
    let mut file = format!("\u{feff}{line}\r\n\r\n{{\"lines\": [\r\n  \r\n{huge}\r\n").into_bytes();
    file.extend(b"\xff\n");
    file.extend(line.bytes());
    let ran = with_file("a.jsonl", file, "validate invoice a.jsonl --json");
    let seen: Vec<Value> = ran.lines().iter().map(|line| json!([line["input"], line["findings"][0]["code"]])).collect();
    let expected = json!([
        ["a.jsonl:1", null],
        ["a.jsonl:3", "invalid_json"],
        ["a.jsonl:5", "input_limit"],
        ["a.jsonl:6", "invalid_json"],
        ["a.jsonl:7", null]
    ]);
    assert_eq!((ran.status, json!(seen)), (1, expected));
}

#[test]
fn pretty_json_is_named_once_as_no_json_lines() {
    let line = RIGHT.replace(['\r', '\n'], "");
    let long_list = format!("[\n{}{line}\n]", format!("{line},\n").repeat(1000));
    for file in [RIGHT.to_owned(), RIGHT.repeat(2), format!("\u{feff}\r\n[{RIGHT}]"), long_list] {
        let ran = with_file("a.jsonl", file, "validate invoice a.jsonl");
        assert_eq!((ran.status, ran.err.matches("spread over several lines").count()), (2, 1));
        assert_eq!(ran.out, "0 accepted, 0 rejected\n");
    }
    for good in 1..=3 {
        let file = format!("{{\"lines\": [\n{}", format!("{line}\n").repeat(good));
        let ran = with_file("a.jsonl", file, "validate invoice a.jsonl");
        assert!(ran.out.ends_with(&format!("{good} accepted, 1 rejected\n")), "{}{}", ran.out, ran.err);
    }
}

#[test]
fn many_lines_come_out_in_order() {
    let file: String = (0..3000)
        .map(|n| format!("{{\"company\": null, \"date\": null, \"address\": null, \"total\": {n}}}\n"))
        .collect();
    let totals: Vec<Value> = with_file("a.jsonl", file, "validate receipt a.jsonl --json")
        .lines()
        .iter()
        .map(|line| line["value"]["total"].clone())
        .collect();
    assert_eq!(json!(totals), json!((0..3000).collect::<Vec<u32>>()));
}

#[test]
fn a_file_without_a_document_is_rejected() {
    for name in ["a.json", "a.jsonl"] {
        let ran = with_file(name, "\r\n", &format!("validate invoice {name}"));
        assert!(ran.status == 1 && ran.out.contains("empty"), "{}", ran.out);
    }
}

#[test]
fn standard_input_is_one_document_unless_lines_are_asked_for() {
    let (here, twice) = (Path::new("."), format!("{0}\n{0}\n", RIGHT.replace(['\r', '\n'], "")));
    assert_eq!(run_in(here, "validate invoice -", RIGHT).status, 0);
    assert!(run_in(here, "validate invoice -", &twice).out.contains("pass --lines"));
    assert!(run_in(here, "validate invoice - --lines", &twice).out.ends_with("2 accepted, 0 rejected\n"));
}

#[cfg(not(feature = "engine"))]
#[test]
fn a_command_on_records_names_the_feature_that_it_needs() {
    for arguments in ["run invoice a.pdf --model ollama:small", "records --flagged", "review"] {
        let ran = run(arguments);
        assert!(ran.status == 2 && ran.err.contains("needs the feature `engine`"), "{arguments}: {}", ran.err);
    }
}

#[test]
fn wrong_use_is_status_two_and_says_what_to_do() {
    for (arguments, cause) in [
        ("validate invoce invoice/right.json", "the types are: "),
        ("validate invoice", "<FILE>"),
        ("validate invoice absent.json invoice/right.json", "cannot read absent.json"),
        ("validate invoice invoice", "cannot read invoice"),
        ("validate order order/right.json", "--context FILE"),
        ("validate order order/right.json --context receipt/source.txt", "it is not JSON"),
        ("validate order order/right.json --context order/right.json", "line 2"),
        ("validate order order/right.json --context order/right.json", "expected u64"),
    ] {
        let ran = run(arguments);
        assert!(ran.status == 2 && ran.err.contains(cause) && !ran.err.contains("USD"), "{arguments}: {}", ran.err);
    }
}
