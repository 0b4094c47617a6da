//! The providers' limits as build errors, in a scratch crate with a module for each limit.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Checks a crate with this source, and gives each error with the text that it underlines.
fn errors(name: &str, source: &str) -> Vec<(String, String)> {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (project, core) = (scratch.join("limits").join(name), extract_tests::repo("extract-core"));
    fs::create_dir_all(project.join("src")).unwrap();
    let package = format!("[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]");
    fs::write(project.join("Cargo.toml"), format!("{package}\n[dependencies]\nextract-core.path = {core:?}\n"))
        .unwrap();
    fs::write(project.join("src/lib.rs"), format!("#![allow(dead_code)]\n{source}")).unwrap();
    fs::copy(extract_tests::repo("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .args(["check", "--message-format", "json"])
        .current_dir(project)
        .env("CARGO_TARGET_DIR", scratch.join("target"))
        .envs(extract_tests::shared_build(env!("CARGO_TARGET_TMPDIR")))
        .output()
        .unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    let messages = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["message"].take());
    let errors: Vec<_> = messages.filter(|message| message["level"] == "error").map(|it| underlined(&it)).collect();
    assert_eq!(output.status.success(), errors.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    errors
}

fn underlined(message: &Value) -> (String, String) {
    let mut span = &message["spans"][0];
    while span["file_name"] != "src/lib.rs" && span["expansion"].is_object() {
        span = &span["expansion"]["span"];
    }
    let (line, column) = (&span["text"][0], |key: &str| span["text"][0][key].as_u64().unwrap_or(1) as usize - 1);
    let text = &line["text"].as_str().unwrap_or("")[column("highlight_start")..column("highlight_end")];
    (message["message"].as_str().unwrap().to_owned(), text.to_owned())
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| item(index) + ",\n").collect()
}

/// A module whose document has these attributes and fields, after these other items.
fn module(name: &str, providers: &str, fields: &str, items: &str) -> String {
    let attribute = format!("#[extract(document = {name:?}, providers({providers}))]");
    format!(
        "mod {name} {{ use extract_core::prelude::*; {items}\n#[derive(Extract)]\n{attribute}\nstruct Root {{ {fields} }} }}\n"
    )
}

fn choice(count: usize, length: usize) -> String {
    format!("#[extract(one_of({}))] choice: String", list(count, |index| format!("\"{index:0length$}\"")))
}

/// 50 keys that hold an object of 99 each, as generic instances so that there is little to compile, and `more` keys.
fn five_thousand_and(name: &str, more: usize) -> String {
    let mut items =
        format!("#[derive(Extract)] struct Wide<T> {{ {} }}", list(99, |index| format!("field_{index}: T")));
    for index in 0..50 {
        write!(items, "#[derive(Extract)] struct Text{index}(String);").unwrap();
    }
    let fields = list(50, |it| format!("group_{it}: Wide<Text{it}>")) + &list(more, |it| format!("more_{it}: bool"));
    module(name, "openai", &fields, &items)
}

#[test]
fn a_type_at_each_limit_builds() {
    let source = [
        five_thousand_and("properties", 0),
        module("unions", "anthropic", &list(16, |index| format!("f{index}: Option<bool>")), ""),
        module("values", "openai", &choice(1000, 15), ""),
        module("long", "openai", &choice(250, 400), ""),
        module("basic", "basic", &list(100, |index| format!("f{index}: bool")), ""),
        module("none", "", &choice(1001, 20), ""),
    ];
    assert_eq!(errors("within", &source.concat()), []);
}

#[test]
fn a_type_past_a_limit_gets_one_error_on_the_provider_with_the_count_the_limit_and_a_way_out() {
    let (nullables, flags) = (list(30, |it| format!("f{it}: Option<bool>")), list(101, |it| format!("f{it}: bool")));
    let deep = format!("cube: {}bool{}", "Vec<".repeat(10), ">".repeat(10));
    let cases = [
        (five_thousand_and("wide", 1), "openai", "5001 properties, and the limit of `openai` is 5000: turn"),
        (
            module("a", "openai, anthropic", &nullables, ""),
            "anthropic",
            "30 unions, and the limit of `anthropic` is 16",
        ),
        (module("b", "basic", &flags, ""), "basic", "101 properties, and the limit of `basic` is 100"),
        (module("c", "openai", &deep, ""), "openai", "11 levels of nesting at the field `cube`"),
        (module("d", "openai", &choice(1001, 4), ""), "openai", "1001 enum values, and the limit of `openai` is 1000"),
        (module("e", "openai", &choice(251, 60), ""), "openai", "15060 characters in one enum"),
        (module("f", "openai", &choice(250, 480), ""), "openai", "120006 characters in its keys"),
        (module("g", "gemini", "#[extract(recursive)] kids: Vec<Root>", ""), "gemini", "recursion at the field `kids`"),
    ];
    let errors = errors("past", &cases.iter().map(|(source, ..)| source.as_str()).collect::<String>());
    assert_eq!(errors.len(), cases.len(), "{errors:#?}");
    for (_, provider, expected) in cases {
        let way_out = format!("or declare `providers(...)` without `{provider}`");
        let found =
            errors.iter().any(|(text, at)| text.contains(expected) && text.ends_with(&way_out) && at == provider);
        assert!(found, "no {expected:?} in {errors:#?}");
    }
}
