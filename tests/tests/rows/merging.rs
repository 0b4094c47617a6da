//! Merging the replies of a long document's parts.

use extract_core::__private::{Merged, Part};
use extract_core::Source;
use serde_json::{Value, json};

use crate::parts::ledger;

/// Each reply is for one page.
fn merge(text: &str, replies: &[String]) -> Merged {
    let parts = Vec::from_iter(replies.iter().zip(1..).map(|(reply, page)| Part { pages: page..=page, reply }));
    replies.iter().for_each(|reply| ledger().check(reply).unwrap());
    ledger().merge(&Source::new(text), &parts)
}

/// Rows such as `2/Tea/2.50`, with the day first.
fn rows(rows: &str) -> Value {
    let row = |row: &str| {
        let [day, text, amount] = row.split('/').collect::<Vec<_>>()[..] else { panic!("{row}") };
        json!({"date": (!day.is_empty()).then(|| format!("2026-03-0{day}")), "text": text, "amount": amount.parse::<f64>().ok()})
    };
    rows.split(", ").filter(|row| !row.is_empty()).map(row).collect()
}

#[test]
fn a_row_comes_once_for_each_time_that_it_is_printed() {
    let equal = "2026-03-01  Rent  900.00\n2026-03-02  Tea  2.50\n\u{c}2026-03-02  Tea  2.50\n2026-03-03  Jam  4.75";
    let wrapped = "2026-03-01  Rent  900.00\n2026-03-02  Gas and\n\u{c}power  60.10\n2026-03-03  Jam  4.75";
    let trailing = "2026-03-01  Rent  900.00\n2026-03-02  Gas and  60.10\n\u{c}power\n2026-03-03  Jam  4.75";
    let same_day = "2026-03-01  Rent  900.00\n2026-03-02  Tea  2.50\n\u{c}Tea  2.50\n2026-03-03  Jam  4.75";
    let (twice, once) = ("2/Tea/2.50, 2/Tea/2.50", "2/Gas and power/60.10");
    for (text, last, first, expected) in [
        (equal, "2/Tea/2.50", "2/Tea/2.50", twice),
        (equal, twice, "2/Tea/2.50", twice),
        (equal, "2/Tea/2.50", twice, twice),
        (equal, "2/Tea/2.50, 2/Tea/2.50, 3/Jam/4.75", "2/Tea/2.50", twice),
        (same_day, "2/Tea/2.50", "/Tea/2.50", "2/Tea/2.50, /Tea/2.50"),
        ("\u{c}", "2/Tea/2.50", "2/Tea/2.50", twice),
        (wrapped, once, "", once),
        (wrapped, once, once, once),
        (wrapped, once, "/power/60.10", once),
        (wrapped, "2/Gas and/", once, once),
        (wrapped, "2/Gas and/", "/power/60.10", once),
        (trailing, once, once, once),
        (trailing, once, "/power/", once),
        (trailing, "2/Gas and/60.10", "/power/", once),
        ("\u{c}", "2/Gas and/", "/power/60.10", once),
    ] {
        let lists = [format!("1/Rent/900, {last}"), format!("{first}, 3/Jam/4.75")];
        let replies = lists
            .map(|list| json!({"account": null, "balances": null, "notes": null, "rows": rows(&list)}).to_string());
        let merged: Value = serde_json::from_str(&merge(text, &replies).value).unwrap();
        assert_eq!(
            merged["rows"],
            rows(&format!("1/Rent/900, {expected}, 3/Jam/4.75")),
            "{last} | {first} in {text:?}"
        );
    }
}

#[test]
fn pages_of_nothing_but_equal_rows_keep_them_all() {
    let text = vec!["2026-03-02  Tea  2.50\n".repeat(40); 5].join("\u{c}");
    let reply = json!({"account": null, "balances": null, "notes": null, "rows": rows(&"2/Tea/2.50, ".repeat(40))});
    assert_eq!(merge(&text, &vec![reply.to_string(); 5]).value.matches("Tea").count(), 200);
}

#[test]
fn a_null_is_no_disagreement_and_digits_stay_as_written() {
    let row = r#"{"date":null,"text":"Gold","amount":12345678901234567890.10}"#;
    let merged = merge(
        "\u{c}\u{c}x",
        &[
            r#"{"account": "GB 12", "balances": {"opening": 0.10, "closing": null}, "notes": [], "rows": []}"#
                .to_owned(),
            format!(r#"{{"rows": [{row}], "account": "", "balances": null, "notes": ["Final"]}}"#),
            r#"{"account": "gb  12", "balances": {"opening": 0.1, "closing": 7.00}, "notes": null, "rows": []}"#
                .to_owned(),
        ],
    );
    let expected = format!(
        r#"{{"account":"GB 12","balances":{{"opening":0.10,"closing":7.00}},"notes":["Final"],"rows":[{row}]}}"#
    );
    assert_eq!((merged.value, merged.disagreements.len()), (expected, 0));
}

#[test]
fn parts_that_disagree_are_named_with_their_pages() {
    let reply =
        |closing| json!({"account": "A", "balances": {"opening": 1, "closing": closing}, "notes": null, "rows": []});
    let merged = merge("\u{c}\u{c}x", &[5, 7, 7].map(|closing| reply(closing).to_string()));
    assert_eq!(merged.value, r#"{"account":"A","balances":{"opening":1,"closing":7},"notes":[],"rows":[]}"#);
    let [only] = &merged.disagreements[..] else { panic!("{}", merged.disagreements.len()) };
    assert_eq!(only.path, "/balances/closing");
    assert!(only.words.contains("differ on Balances, Closing: 7 on page 2; 5 on page 1."), "{}", only.words);
}
