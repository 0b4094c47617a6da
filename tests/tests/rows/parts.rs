//! A part of a long document: its schema, its gate and its text.

use extract_core::__private::Long;
use extract_core::Source;
use extract_core::prelude::*;
use serde_json::{Value, json};

#[derive(Extract)]
#[extract(document = "ledger", providers(openai, anthropic))]
struct Ledger {
    account: String,
    balances: Balances,
    #[extract(len = 1..)]
    notes: Vec<String>,
    #[extract(long, len = 2..)]
    rows: Vec<Row>,
}

#[derive(Extract)]
struct Balances {
    opening: Decimal,
    closing: Decimal,
}

#[derive(Extract)]
struct Row {
    date: Option<Date>,
    text: String,
    amount: Option<Decimal>,
}

pub fn ledger() -> Long {
    Long::of(Ledger::__ANY).unwrap()
}

#[test]
fn a_part_has_the_keys_of_the_whole_and_those_outside_the_list_are_nullable() {
    for dialect in
        [Dialect::Full, Dialect::OpenAi, Dialect::Anthropic, Dialect::Gemini, Dialect::LlamaCpp, Dialect::Basic]
    {
        let (whole, part) =
            (Ledger::schema(dialect).unwrap().to_value(), ledger().schema(dialect, &[]).unwrap().to_value());
        let keys = &part["properties"];
        assert_eq!(part["required"], whole["required"]);
        assert_eq!(keys["account"]["type"], json!(["string", "null"]));
        assert_eq!(keys["notes"]["type"], json!(["array", "null"]));
        assert_eq!(keys["balances"]["anyOf"][0]["properties"]["closing"]["type"], json!(["number", "null"]));
        assert_eq!(keys["rows"], json!({"type": "array", "items": whole["properties"]["rows"]["items"]}));
    }
    assert!(ledger().instructions().contains("- account (string, or null)"));
}

#[test]
fn inner_keys_stay_required_where_a_provider_takes_no_more_nulls() {
    #[derive(Extract)]
    #[extract(document = "wide", providers(anthropic))]
    struct Wide {
        head: Head,
        #[extract(long)]
        rows: Vec<u8>,
    }
    macro_rules! head {
        ($($name:ident)*) => { #[derive(Extract)] struct Head { $($name: bool),* } };
    }
    head!(a b c d e f g h i j k l m n o p);
    let inner = |dialect| {
        let schema = Long::of(Wide::__ANY).unwrap().schema(dialect, &[]).unwrap().to_value();
        schema["properties"]["head"]["anyOf"][0]["properties"]["a"]["type"].clone()
    };
    assert_eq!([Dialect::Anthropic, Dialect::OpenAi].map(inner), [json!("boolean"), json!(["boolean", "null"])]);
}

#[test]
fn the_gate_of_a_part_forgives_only_what_its_pages_may_lack() {
    let faults = |reply: &str| {
        let report = ledger().check(reply).err().unwrap_or_default();
        Vec::from_iter(report.findings().iter().map(|it| format!("{} {}", it.code(), it.path()))).join(", ")
    };
    for (key, value, expected) in [
        ("account", json!("A-1"), ""),
        ("balances", json!({"opening": 1, "closing": null}), ""),
        ("notes", json!([]), ""),
        ("notes", json!([null]), "type /notes/0"),
        ("account", json!(1), "type /account"),
        ("balances", json!({"opening": 1}), "missing_key /balances/closing"),
        ("rows", Value::Null, "type /rows"),
        ("rows", json!([{"date": null, "text": null, "amount": 1}]), "type /rows/0/text"),
        ("extra", Value::Null, "unknown_key "),
    ] {
        let mut reply = json!({"account": null, "balances": null, "notes": null, "rows": []});
        reply[key] = value;
        assert_eq!(faults(&reply.to_string()), expected, "{reply}");
    }
    assert_eq!([r#"{"account": null"#, "null"].map(faults), ["invalid_json ", "type "]);
}

#[test]
fn a_part_is_given_the_header_that_its_pages_lack() {
    for (header, gap) in [
        ("Date  Text  Amount", "  "),
        ("Datum | Buchung | Betrag", " | "),
        ("Tag Buchung Betrag", " "),
        ("day,memo,value", ","),
    ] {
        let rows =
            |page: u8| (1..=4).map(|row| format!("2026-03-0{row}{gap}Payment{gap}{page}.{row}0\n")).collect::<String>();
        let text =
            format!("Northern Bank\nAccount 12\n{header}\n{}\u{c}{}\u{c}{header}\n{}", rows(1), rows(2), rows(3));
        let excerpts = ledger().excerpts(&Source::new(text));
        assert_eq!(excerpts.text(1..=1), format!("Northern Bank\nAccount 12\n{header}\n{}", rows(1)));
        let carried =
            format!("[The table's header, from an earlier page]\n{header}\n\n[The pages to read]\n{}", rows(2));
        assert_eq!(excerpts.text(2..=2), carried);
        assert_eq!(excerpts.text(3..=9), format!("{header}\n{}", rows(3)));
        assert_eq!(excerpts.text(4..=5), "");
    }
}

#[test]
fn a_part_is_given_the_rest_of_its_last_row() {
    let rows = "2026-03-01  Rent  900.00\n2026-03-02  Tea  2.50\n2026-03-03  Jam  4.75\n2026-03-04  Gas  60.10\n";
    let text = format!("Page 1\nDate  Text  Amount\n{rows}\u{c}Page 2\nDate  Text  Amount\nand power\n{rows}");
    let part = ledger().excerpts(&Source::new(text)).text(1..=1);
    assert!(part.ends_with("Gas  60.10\n\n[The next page begins]\nand power"), "{part}");
}

#[test]
fn a_line_that_begins_otherwise_than_the_rows_may_finish_one() {
    let rows = "01 Apr  Water  35.89\n02 Apr  Bakery  9.26\n03 Apr  Garage  53.54\n05 Apr  Long name";
    let source = Source::new(format!("{rows}\n\u{c}Ref 99812 London  12.30\n06 Apr  Cafe  25.13"));
    assert!(ledger().excerpts(&source).text(1..=1).ends_with("[The next page begins]\nRef 99812 London  12.30"));
}
