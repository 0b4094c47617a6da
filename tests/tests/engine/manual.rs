//! The manual names every flag that `--help` has, and every key that `--json` prints.

use serde_json::Value;

use crate::desk::{Desk, read_bill};

fn manual(pages: &[&str]) -> String {
    pages.iter().map(|page| std::fs::read_to_string(extract_tests::repo(&format!("docs/{page}.md"))).unwrap()).collect()
}

fn flags(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_lowercase() && c != '-').filter(|word| word.starts_with("--"))
}

/// The keys of `json` at any depth, but for those of a document, a schema or a provider.
fn keys(json: &Value) -> Vec<&str> {
    let is_ours = |key: &str| !["value", "previous", "schema", "response", "enforced_by"].contains(&key);
    match json {
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        Value::Object(members) => {
            let inner = members.iter().filter(|(key, _)| is_ours(key)).flat_map(|(_, value)| keys(value));
            members.keys().map(String::as_str).chain(inner).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let (desk, overview) = (Desk::new(0, read_bill), manual(&["commands"]));
    let pages = extract_tests::repo("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let manual: String = pages.filter_map(|page| std::fs::read_to_string(page).ok()).collect();
    let help = desk.xtask(0, "--help").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"review"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(overview.contains(&format!("`{command}")), "the manual lacks {command}");
        for flag in flags(&desk.xtask(0, &format!("help {command}")).out).filter(|flag| *flag != "--help") {
            assert!(flags(&manual).any(|named| named == flag), "the manual lacks {command} {flag}");
        }
    }
}

#[test]
fn every_key_of_a_line_is_in_the_manual() {
    let (desk, manual) = (Desk::new(1, read_bill), manual(&["commands", "records"]));
    desk.write("in/empty.txt", "");
    let mut lines = desk.xtask(1, "run bill in --json").lines();
    let id = desk.id();
    for (status, command) in [
        (0, "list"),
        (0, "schema bill --explain"),
        (1, "validate bill in/0.txt"),
        (0, &format!("amend {id} /total 1.00")),
        (1, &format!("submit {id}")),
        (0, &format!("waive {id} /total adds_up --reason agreed")),
        (0, "recheck"),
        (0, &format!("show {id}")),
        (0, "copy records.db new.db"),
    ] {
        let printed = desk.xtask(status, &format!("{command} --json")).lines();
        assert!(!printed.is_empty(), "{command}");
        lines.extend(printed);
    }
    for key in lines.iter().flat_map(keys) {
        assert!(manual.contains(&format!("`{key}`")), "the manual lacks the key {key}");
    }
}
