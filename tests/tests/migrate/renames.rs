//! `renamed_from`.

use extract_core::prelude::*;

use crate::{opened, refused};

#[derive(Extract)]
#[extract(document = "chain", version = 20_270_101, max_bytes = 60)]
struct Chain {
    #[extract(renamed_from("n", before = 2), renamed_from("number", before = 5))]
    #[extract(renamed_from("no", before = 20_270_101))]
    the_number_that_the_supplier_gave_to_this_invoice_of_theirs: Decimal,
}

#[test]
fn each_version_has_its_own_name_and_every_digit_stays() {
    let digits = "1234567890123456789.012345670";
    let today = format!(r#"{{"the_number_that_the_supplier_gave_to_this_invoice_of_theirs":{digits}}}"#);
    for (version, name) in [(0, "n"), (1, "n"), (2, "number"), (4, "number"), (5, "no"), (20_270_100, "no")] {
        assert_eq!(opened::<Chain>(&format!("\u{feff}{{\"{name}\": {digits}}}\r\n"), version), today);
    }
}

#[test]
fn a_name_that_was_given_up_is_unknown_from_then_on() {
    for (version, name) in [(2, "n"), (5, "number"), (20_270_101, "no"), (u32::MAX, "no")] {
        assert!(refused::<Chain>(&format!(r#"{{"{name}": 1}}"#), version).contains(&"unknown_key ".to_owned()));
    }
    assert!(Chain::accept(r#"{"no": 1}"#).is_err());
}

#[test]
fn older_data_passes_the_same_gates() {
    let field = "/the_number_that_the_supplier_gave_to_this_invoice_of_theirs";
    for (json, finding) in [
        (r#"{"n": 1"#.to_owned(), "invalid_json ".to_owned()),
        (format!(r#"{{"n": 1}}{}"#, " ".repeat(60)), "input_limit ".to_owned()),
        ("[]".to_owned(), "type ".to_owned()),
        (r#"{"n": "1"}"#.to_owned(), format!("type {field}")),
        (r#"{"n": 1, "n": 2}"#.to_owned(), format!("duplicate_key {field}")),
        (r#"{"n": 1, "number": 2}"#.to_owned(), "unknown_key ".to_owned()),
    ] {
        assert_eq!(refused::<Chain>(&json, 1), [finding]);
        // The findings are about today's names, and can still be drawn beside the stored text.
        assert!(Chain::open(&json, 1).err().unwrap().report().show(&json).to_string().contains("error["));
    }
}

#[derive(Extract)]
#[extract(document = "swapped", version = 3)]
struct Swapped {
    #[extract(renamed_from("seller", before = 2))]
    buyer: Side,
    #[extract(renamed_from("buyer", before = 2))]
    seller: Side,
    #[extract(renamed_from("total", before = 3))]
    net: u8,
    #[extract(since = 3)]
    total: Option<u8>,
}

#[derive(Extract)]
enum Side {
    #[extract(renamed_from("Credit", before = 3))]
    Debit,
    #[extract(renamed_from("Debit", before = 3))]
    Credit,
    #[extract(renamed_from("Other", before = 2))]
    Unknown,
    Other,
}

#[test]
fn names_may_be_swapped_and_used_again() {
    let old = r#"{"buyer":"Other","seller":"Debit","total":7}"#;
    assert_eq!(opened::<Swapped>(old, 1), r#"{"buyer":"Credit","seller":"Unknown","net":7,"total":null}"#);
    assert_eq!(opened::<Swapped>(old, 2), r#"{"buyer":"Other","seller":"Credit","net":7,"total":null}"#);
    let today = r#"{"buyer":"Other","seller":"Debit","net":7,"total":8}"#;
    assert_eq!(opened::<Swapped>(today, 3), today);
}

#[derive(Extract)]
struct Line {
    #[extract(renamed_from("a/b~", before = 2))]
    qty: u8,
}

#[derive(Extract)]
struct Lines(Vec<Option<Line>>);

#[derive(Extract)]
struct Part {
    #[extract(recursive, renamed_from("children", before = 3))]
    parts: Vec<Part>,
    #[serde(flatten)]
    line: Line,
}

#[derive(Extract)]
#[extract(document = "nested", version = 3, providers())]
#[serde(rename_all = "camelCase")]
struct Nested {
    #[extract(renamed_from("tables", before = 3))]
    all_lines: Vec<Lines>,
    part: Option<Box<Part>>,
    #[serde(flatten)]
    line: Line,
    #[extract(since = 2, len = 1..)]
    tags: Vec<String>,
}

#[test]
fn renames_reach_into_lists_options_newtypes_cycles_and_flattened_structs() {
    let old = r#"{"tables":[[{"a/b~":1},null],[]],"part":{"children":[{"children":[],"a/b~":2}],"a/b~":3},"a/b~":4}"#;
    assert_eq!(
        opened::<Nested>(old, 1),
        r#"{"allLines":[[{"qty":1},null],[]],"part":{"parts":[{"parts":[],"qty":2}],"qty":3},"qty":4,"tags":[]}"#
    );
    assert_eq!(refused::<Nested>(r#"{"tables":[],"part":null,"qty":4}"#, 2), ["missing_key /tags"]);
}

macro_rules! tagged {
    ($test:ident, $name:literal, $old:literal, $new:literal $(, $($tagging:tt)+)?) => {
        #[test]
        fn $test() {
            #[derive(Extract)]
            $(#[serde($($tagging)+)])?
            enum Payment {
                #[extract(renamed_from("Coins", before = 2))]
                Cash,
                #[extract(renamed_from("Visa", before = 2), renamed_from("Plastic", before = 3))]
                Card {
                    #[extract(renamed_from("pan", before = 3))]
                    number: u8,
                },
                #[extract(renamed_from("Goods", before = 3))]
                Barter(Line),
            }

            #[derive(Extract)]
            #[serde(untagged)]
            enum Either {
                Count(u8),
                Payment(Payment),
            }

            #[derive(Extract)]
            #[extract(document = $name, version = 3, providers())]
            struct Paid {
                by: Vec<Payment>,
                or: Vec<Either>,
            }

            let document = |list: &str| format!(r#"{{"by":{list},"or":{list}}}"#);
            assert_eq!(opened::<Paid>(&document($old), 1), document($new));
            assert!(Paid::open(document($old), 2).is_err());
        }
    };
}

tagged!(
    an_externally_tagged_variant_is_renamed,
    "external",
    r#"["Coins",{"Visa":{"pan":1}},{"Goods":{"a/b~":2}}]"#,
    r#"["Cash",{"Card":{"number":1}},{"Barter":{"qty":2}}]"#
);

tagged!(
    an_internally_tagged_variant_is_renamed,
    "internal",
    r#"[{"t":"Coins"},{"pan":1,"t":"Visa"},{"t":"Goods","a/b~":2}]"#,
    r#"[{"t":"Cash"},{"t":"Card","number":1},{"t":"Barter","qty":2}]"#,
    tag = "t"
);

tagged!(
    an_adjacently_tagged_variant_is_renamed,
    "adjacent",
    r#"[{"t":"Coins"},{"c":{"pan":1},"t":"Visa"},{"t":"Goods","c":{"a/b~":2}}]"#,
    r#"[{"t":"Cash"},{"t":"Card","c":{"number":1}},{"t":"Barter","c":{"qty":2}}]"#,
    tag = "t",
    content = "c"
);

#[derive(Extract)]
#[serde(untagged)]
enum Amount {
    Nothing,
    Gross {
        #[extract(one_of("gross"))]
        kind: String,
        #[extract(renamed_from("value", before = 2))]
        gross: u8,
    },
    Few {
        kind: String,
        #[extract(renamed_from("value", before = 2), len = ..=2, each(range = 0..=9))]
        few: Vec<u8>,
    },
    Many {
        kind: String,
        #[extract(renamed_from("value", before = 2))]
        many: Vec<u8>,
    },
    Due {
        kind: String,
        #[extract(renamed_from("value", before = 2))]
        due: Date,
    },
    Net {
        kind: String,
        #[extract(renamed_from("value", before = 2))]
        net: u8,
    },
    Words {
        kind: String,
        #[extract(renamed_from("value", before = 2))]
        words: String,
        #[extract(since = 2)]
        language: Option<String>,
    },
}

#[derive(Extract)]
#[extract(document = "untagged", version = 2, providers())]
struct Untagged {
    amount: Amount,
}

#[test]
fn an_untagged_value_takes_the_names_of_the_variant_that_it_was() {
    for (kind, value, new) in [
        ("gross", "1", r#""gross":1"#),
        ("net", "1", r#""net":1"#),
        ("", "[1,2]", r#""few":[1,2]"#),
        ("", "[1,2,3]", r#""many":[1,2,3]"#),
        ("", "[10]", r#""many":[10]"#),
        ("", r#""2026-04-13""#, r#""due":"2026-04-13""#),
        ("", r#""soon""#, r#""words":"soon","language":null"#),
    ] {
        let old = format!(r#"{{"amount":{{"kind":"{kind}","value":{value}}}}}"#);
        assert_eq!(opened::<Untagged>(&old, 1), format!(r#"{{"amount":{{"kind":"{kind}",{new}}}}}"#));
    }
    assert_eq!(opened::<Untagged>(r#"{"amount":null}"#, 1), r#"{"amount":null}"#);
    assert_eq!(refused::<Untagged>(r#"{"amount":{"kind":"","value":true}}"#, 1), ["variant /amount"]);
}
