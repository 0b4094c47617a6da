//! A valid reply allocates only what its value owns, and memory grows in step with the rows.

use extract_core::Source;
use extract_core::prelude::*;
use extract_examples::Invoice;

const RIGHT: &str = include_str!("../../../examples/samples/invoice/right.json");

#[test]
fn the_invoice_allocates_its_currency_and_its_lines() {
    let reordered = RIGHT.replace("\"currency\": \"EUR\",", "").replace("182.90", "182.90, \"currency\": \"EUR\"");
    for reply in [RIGHT, &reordered] {
        let counted = allocation_counter::measure(|| assert!(Invoice::accept(reply).is_ok()));
        assert_eq!(counted.count_total, 2);
    }
}

#[test]
fn keys_in_order_dates_and_short_unique_lists_allocate_nothing_more() {
    // More keys than the reader can index on the stack.
    macro_rules! wide {
        ($($key:ident)*) => {
            #[derive(Extract)]
            #[extract(document = "wide", rule(distinct: unique(ids, |id| id)))]
            struct Wide {
                $($key: u8,)*
                #[extract(unique)]
                ids: Vec<u8>,
                day: Date,
            }
            const KEYS: &str = concat!($('"', stringify!($key), r#"": 0, "#),*);
        };
    }
    wide!(a b c d e f g h i j k l m n o p q r s t u v w x y z);
    let spaced = format!(r#"{{ {KEYS}"ids": [1, 2, 3], "day": "2026-04-13"}}"#);
    for reply in [spaced.replace(' ', ""), spaced] {
        let counted = allocation_counter::measure(|| assert!(Wide::accept(&reply).is_ok()));
        assert_eq!(counted.count_total, 1, "{reply}");
    }
}

#[test]
fn memory_grows_in_step_with_the_rows() {
    #[derive(Extract)]
    #[extract(document = "rows", rule(distinct: unique(ids, |id| id)), rule(named: all(ids, |id| id < "b")))]
    struct Rows {
        #[extract(unique)]
        ids: Vec<String>,
    }
    // Valid; every row of the wrong type; every row against a rule.
    for row in [r#""a#""#, "1#", r#""c#""#] {
        let [short, long] = [1900, 19_000].map(|count| {
            let rows: Vec<String> =
                (100_000..100_000 + count).map(|index| row.replace('#', &index.to_string())).collect();
            let reply = format!(r#"{{"ids": [{}]}}"#, rows.join(","));
            allocation_counter::measure(|| assert_eq!(Rows::accept(&reply).is_ok(), row.contains('a'))).bytes_max
        });
        assert_in_step(row, short, long);
    }
}

#[test]
fn the_memory_of_locate_grows_in_step_with_the_rows() {
    #[derive(Extract)]
    #[extract(document = "located_rows", providers())]
    struct Rows {
        rows: Vec<Row>,
    }
    #[derive(Extract)]
    struct Row {
        text: String,
        amount: Decimal,
    }
    let [short, long] = [1000, 10_000].map(|count| {
        let row = |index: i64| Row { text: format!("Bolt M{index}"), amount: Decimal::new(index, 2) };
        let value = Rows { rows: (100_000..100_000 + count).map(row).collect() };
        let text: String = value.rows.iter().map(|row| format!("{}  {}\n", row.text, row.amount)).collect();
        let locate = || assert!(value.locate(&Source::new(&text)).iter().all(|location| location.count() == 1));
        allocation_counter::measure(locate).bytes_max
    });
    assert_in_step("locate", short, long);
}

/// A `Vec` doubles its room, so ten times the rows may reserve sixteen times the bytes.
fn assert_in_step(case: &str, short: u64, long: u64) {
    println!("{case}: {short} bytes, then {long}: {:.1} times", long as f64 / short as f64);
    assert!(long <= 16 * short, "{case}");
}
