//! Reports hold no document data, and `show` is the one call that draws it.

use extract_core::prelude::*;

use crate::report;

#[derive(Extract)]
enum Colour {
    Red,
}

#[derive(Extract)]
#[extract(document = "private", rule(same: name == "x" && amount * 2 == 1))]
struct Private {
    #[extract(pattern = "^[A-Za-z0-9-]+$", len = ..=10)]
    name: String,
    amount: Decimal,
    colour: Colour,
    #[extract(from_str)]
    port: Option<u16>,
}

#[test]
fn no_form_of_a_report_holds_data() {
    for reply in [
        r#"{"name": "SECRET-123 ", "amount": "SECRET-123", "colour": "SECRET-123", "port": "SECRET-123", "SECRET-123": 1}"#,
        r#"{"name": "SECRET-123", "amount": 1, "colour": "Red", "port": null}"#,
        r#"{"name": SECRET-123}"#,
        "SECRET-123",
    ] {
        let rejection = Private::accept(reply).err().unwrap();
        let report = rejection.report();
        let forms = format!(
            "{rejection} {rejection:?} {rejection:#?} {} {:?}",
            serde_json::to_string(report).unwrap(),
            report.show(reply)
        );
        assert!(!forms.contains("SECRET"), "{forms}");
        assert!(report.show(reply).to_string().contains("SECRET-123"));
    }
}

#[test]
fn show_draws_the_finding_and_the_compared_values() {
    let reply = "\u{feff}{\r\n  \"name\": \"x\",\r\n  \"amount\": 1.50,\r\n  \"colour\": \"Red\", \"port\": null\r\n}";
    let expected = r#"error[same]: expected name == "x" && amount * 2 == 1
  --> a.json:12:13
   |
12 |   "amount": 1.50,
   |             ^^^^ /amount
   = name is "x"
   = amount is 1.50
   = amount * 2 is 3.00

"#;
    assert_eq!(report::<Private>(reply).show(reply).in_file("a.json", 10).to_string(), expected);
}

#[test]
fn show_keeps_lines_short_and_the_terminal_safe() {
    let reply =
        format!("{{\"name\": \"{}\u{202e}\u{9b}\", \"amount\": \u{1b}[2J{}", "é".repeat(5000), "x".repeat(5000));
    let shown = report::<Private>(&reply).show(&reply).to_string();
    assert!(shown.lines().all(|line| line.chars().count() < 140), "{shown}");
    assert!(!shown.contains(['\u{1b}', '\u{202e}', '\u{9b}']));
}
