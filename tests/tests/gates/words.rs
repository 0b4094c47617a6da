//! Findings in a clerk's words.

use extract_core::Source;
use extract_core::prelude::*;

use crate::report;

fn words<T: Document<Context = ()>>(reply: &str) -> String {
    report::<T>(reply).words::<T>(reply).join("\n")
}

#[derive(Extract)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Sale,
    #[extract(label = "Credit")]
    CreditNote,
}

#[derive(Extract)]
struct Party {
    #[extract(label = "VAT number")]
    vat_id: String,
}

#[derive(Extract)]
struct Line {
    sku: String,
    date: Date,
    amount: Decimal,
    balance: Option<Decimal>,
}

const LIMIT: u8 = 10;

const BILL: &str = r#"{"kind": "credit_note", "supplier": {"vat_id": "FR 1"}, "date": "2026-04-13", "paid": false, "lines": [
    {"sku": "a", "date": "2026-04-02", "amount": 10.00, "balance": null},
    {"sku": "a", "date": "2026-04-01", "amount": 5.50, "balance": 99}], "net": 20.00, "tax": null, "total": 23.80}"#;

/// Holds the words of each rule on [`BILL`].
macro_rules! on_bill {
    ($([$($rule:tt)*] $expected:literal)+) => {
        let found = [$({
            #[derive(Extract)]
            #[extract(document = "bill", providers(), rule(adds_up $($rule)*))]
            struct Bill {
                kind: Kind,
                supplier: Party,
                date: Date,
                paid: bool,
                lines: Vec<Line>,
                net: Decimal,
                #[extract(label = "VAT")]
                tax: Option<Decimal>,
                total: Decimal,
            }
            (words::<Bill>(BILL), $expected)
        }),+];
        let wrong: Vec<_> = found.iter().filter(|(words, expected)| words != expected).map(|(words, _)| words).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    };
}

#[test]
fn a_comparison_gives_both_sides_and_the_difference() {
    on_bill! {
        [: sum(lines, |l| l.amount) == net] "Net is 20.00, but the sum of Amount in Lines is 15.50. The difference is 4.50."
        [: net + or(tax, 0) == total, within = 0.01]
            "Total is 23.80, but Net (20.00) + VAT (empty, so 0) is 20.00. The difference is 3.80; 0.01 is allowed."
        [: total == (net - 1) * 1.5, within_percent = 2]
            "Total is 23.80, but (Net (20.00) - 1) × 1.5 is 28.500. The difference is 4.700; 2% is allowed."
        [: sum(lines, |l| l.amount) == 0] "The sum of Amount in Lines is 15.50, but should be 0. The difference is 15.50."
        [: total <= net] "Total is 23.80, but should be at most Net, which is 20.00. The difference is 3.80."
        [: 30 < total] "Total is 23.80, but should be more than 30."
        [: total <= self::LIMIT] "Total is 23.80, but should be at most LIMIT."
        [: date < "2026-04-13"] "Date is 2026-04-13, but should be before 2026-04-13."
        [: date <= max(lines, |l| l.date)]
            "Date is 2026-04-13, but should be no later than the highest Date in Lines, which is 2026-04-02."
        [: kind == Kind::Sale] "Kind is Credit, but should be Sale."
        [: supplier.vat_id != "FR 1"] "VAT number of Supplier is “FR 1”, but should be other than “FR 1”."
        [: count(lines, |l| l.amount > 6) >= 2] "The number of rows in Lines where Amount is more than 6 is 1, but should be at least 2."
    }
}

#[test]
fn a_finding_about_an_item_names_its_row() {
    on_bill! {
        [: all(lines, |l| l.amount > 6)] "Lines, row 2: Amount is 5.50, but should be more than 6."
        [: unique(lines, |l| l.sku)] "Lines, row 2: An earlier row has the same Sku (“a”)."
        [: pairs(lines, |a, b| b.date >= a.date)]
            "Lines, row 2: Date is 2026-04-01, but should be no earlier than Date of the row before, which is 2026-04-02."
        [: running(lines, net, |l| l.amount, |l| l.balance)]
            "Lines, row 2: Balance is 99, but Net (20.00) plus each Amount so far is 35.50. The difference is 63.50."
    }
}

#[test]
fn any_other_condition_is_spelled_out_with_its_values() {
    on_bill! {
        [: net > 0 && total < 20 && paid] "Total is 23.80, but should be less than 20."
        [: if kind == Kind::CreditNote { present(tax) }]
            "VAT is empty, but should be given. That matters because Kind (Credit) is Credit note."
        [: paid || net > 50] "Expected that Paid (no) is yes or Net (20.00) is more than 50."
        [: present(net) != present(total)] "Expected that either Net (20.00) is given or Total (23.80) is given, and not both."
        [: matches!(net, -5..=-1 | 30.5..)] "Expected that Net (20.00) is at least -5 and at most -1 or at least 30.5."
        [: starts_with(supplier.vat_id, "D\"E")] "VAT number of Supplier is “FR 1”, but should start with “D\"E”."
        [: any(lines, |l| l.sku == "b"), message = "expected a bolt"] "Expected that Sku is “b” in some row of Lines. Expected a bolt."
    }
}

#[test]
fn a_rule_without_a_result_says_what_it_lacks() {
    on_bill! {
        [: net + tax == total, explain = "Not this."] "The check “Adds up” cannot be made, because VAT is empty."
        [: sum(lines, |l| l.balance) > 0] "The check “Adds up” cannot be made, because a value is missing for the sum of Balance in Lines."
        [: net / 0 > 0] "The check “Adds up” cannot be made: a number is too large, or a divisor is 0."
    }
}

fn is_known<T>(_: &T) -> bool {
    false
}

fn has_words<T>(_: &T) -> Result<(), String> {
    Err("No such supplier.".to_owned())
}

fn is_right<T>(_: &T) -> Result<(), String> {
    Ok(())
}

#[test]
fn an_author_gives_words_with_explain_or_from_a_function() {
    on_bill! {
        [: sum(lines, |l| l.amount) == net, explain = "The lines add up to {sum(lines, |l| l.amount)}, not {net}."]
            "The lines add up to 15.50, not 20.00."
        [: paid, explain = "{{{kind}}} of {supplier.vat_id}, {date}: {tax}, {paid}, {if paid { \"}\" } else { \"{\" }}"]
            "{Credit} of FR 1, 2026-04-13: empty, no, {"
        [: all(lines, |l| l.amount > 6), explain = "{l.amount} is {round(l.amount / net * 100, 0)}% of it."] "5.50 is 28% of it."
        [: running(lines, net, |l| l.amount, |l| l.balance), explain = "{l.balance} is wrong."] "99 is wrong."
        [, with = is_known] "Bill fails the check “Adds up”."
        [, with = is_known, at = net, message = "expected the order's amount"]
            "Net is 20.00, which fails the check “Adds up”. Expected the order's amount."
        [, with = is_known, explain = "{total} is too much."] "23.80 is too much."
        [, with = has_words, explain = "Not this."] "No such supplier."
        [, with = is_right] ""
    }
}

#[test]
fn a_nested_rule_names_its_object() {
    #[derive(Extract)]
    #[extract(rule(positive: self > 0))]
    struct Price(Decimal);
    #[derive(Extract)]
    #[extract(rule(adds_up: quantity * price == amount))]
    struct Item {
        quantity: u8,
        price: Price,
        amount: Decimal,
    }
    #[derive(Extract)]
    #[extract(document = "basket")]
    struct Basket {
        items: Vec<Item>,
    }
    assert_eq!(
        words::<Basket>(r#"{"items": [{"quantity": 3, "price": -1.50, "amount": 4.50}]}"#),
        "Items, row 1, Price: The value is -1.50, but should be more than 0.\n\
         Items, row 1: Amount is 4.50, but Quantity (3) × Price (-1.50) is -4.50. The difference is 9.00."
    );
}

#[test]
fn the_other_findings_of_every_gate_have_words() {
    #[derive(Extract)]
    #[extract(document = "form")]
    struct Form {
        #[extract(range = ..=100, scale = 1)]
        rate: Decimal,
        kind: Kind,
        #[extract(unique, len = ..=2)]
        tags: Vec<u8>,
        #[extract(label = "IBAN", needed, grounded, identifier = "iban")]
        iban: Option<String>,
    }
    assert_eq!(
        words::<Form>("{"),
        "The data cannot be read: expected a complete JSON document; the input is cut off (line 1, column 2)."
    );
    assert_eq!(
        words::<Form>(r#"{"rate": 190.25, "kind": "gift", "tags": [1, "2", 1], "x": 1, "rate": 1}"#)
            .lines()
            .collect::<Vec<_>>(),
        [
            "Rate is 190.25, but should be at most 100.",
            "Rate is 190.25, but should have at most 1 decimal.",
            "Kind is “gift”, but should be Sale or Credit.",
            "Tags, row 2 is “2”, but should be an integer.",
            "Rows 1 and 3 of Tags are the same.",
            "Tags has 3 rows, but should have at most 2 rows.",
            "IBAN is missing.",
            "Form has an entry that does not belong there.",
            "Rate is given twice.",
        ]
    );
    let reply = r#"{"rate": 1, "kind": "sale", "tags": [], "iban": null}"#;
    assert_eq!(words::<Form>(reply), "IBAN is needed, but was not found.");
    let (reply, source) = (reply.replace("null", r#""DE00\u001b""#), Source::new("Nothing"));
    assert_eq!(
        Form::gate(&()).source(&source).accept(&reply).err().unwrap().report().words::<Form>(&reply),
        [
            "IBAN is “DE00�”, but should be an IBAN with its country's length and the right check digits.",
            "IBAN is “DE00�”, but the document does not print that.",
        ]
    );
}

#[test]
fn words_are_drawn_by_show_and_are_in_no_other_form_of_a_report() {
    fn tells(note: &Note) -> Result<(), String> {
        Err(format!("Said {}\u{1b}", note.text))
    }
    #[derive(Extract)]
    #[extract(document = "note", rule(told, with = tells), rule(empty: false, explain = "Explained {text}"))]
    struct Note {
        text: String,
    }
    let reply = r#"{"text": "SECRET"}"#;
    let rejection = Note::accept(reply).err().unwrap();
    let report = rejection.report();
    let forms =
        format!("{rejection} {rejection:#?} {} {:?}", serde_json::to_string(report).unwrap(), report.show(reply));
    assert!(!forms.contains("SECRET"), "{forms}");
    let shown = report.show(reply).to_string();
    assert!(shown.contains("  = Said SECRET�\n") && shown.contains("  = Explained SECRET\n"), "{shown}");
}

#[test]
fn a_valid_reply_computes_nothing_of_explain() {
    #[derive(Extract)]
    #[extract(document = "quiet", rule(positive: n > 0, explain = "It is {n}, with {kind}."))]
    struct Quiet {
        n: u8,
        kind: Kind,
    }
    let counted = allocation_counter::measure(|| assert!(Quiet::accept(r#"{"n": 1, "kind": "sale"}"#).is_ok()));
    assert_eq!(counted.count_total, 0);
}
