//! The page in Chromium, and its commands in bash. `.ci/browser` runs these.

use std::process::{Command, Stdio};

use extract_core::engine::source::Input;
use serde_json::{Value, json};

use crate::chromium::drive;
use crate::desk::{Desk, Printed};
use crate::documents::{PURCHASE, Prices, Purchase};
use crate::stock::{ACTIVE, active, bills, empty, engine, fill, scan};

/// Runs what the page gave to copy, with `cargo xtask` standing for the tests' binary.
#[track_caller]
fn paste(desk: &Desk, status: i32, copied: &Value) -> Printed {
    let mut bash = Command::new("bash");
    bash.arg("-c").arg(format!("cargo() {{ shift; \"$XTASK\" \"$@\"; }}\n{}", copied.as_str().unwrap()));
    bash.env("XTASK", env!("CARGO_BIN_EXE_test-engine-xtask")).current_dir(desk.path(""));
    Printed::of(bash.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(), status)
}

/// A string as a script's literal.
fn literal(text: &str) -> String {
    json!(text).to_string().replace('<', "\\u003c")
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_alone_takes_a_flagged_record_to_submitted() {
    let desk = bills(3);
    desk.xtask(0, "review");
    let seen = drive(
        &desk,
        "const first = [text('h2'), text('.finding > p:first-child')];
         press('v', 'ArrowUp');
         const place = highlighted();
         press('ArrowDown'); type('9.50'); press('Escape', 'j');
         const next = text('h2');
         press('k', 'c');
         return { first, place, next, copied };",
    );
    assert_eq!(seen["first"][0], "b2");
    assert!(seen["first"][1].as_str().unwrap().starts_with("error adds_up at /total: expected sum("), "{seen}");
    assert_eq!((&seen["place"], &seen["next"]), (&json!("Nuts [5.50]"), &json!("b0")));
    let commands = "cargo xtask amend b2 /total 9.50 --document bill --revision 1 &&\n\
                    cargo xtask submit b2 --document bill --revision 2";
    assert_eq!(seen["copied"], commands);
    paste(&desk, 0, &seen["copied"]).says("submitted, revision 3");
    paste(&desk, 2, &seen["copied"]).says("conflict");

    desk.xtask(0, "review");
    paste(&desk, 0, &drive(&desk, "press('End', 'c'); return copied;")).says("b2 bill: extracted, revision 4");
}

#[test]
#[ignore = "needs Chromium"]
fn document_text_stays_text_in_the_page_and_in_the_commands() {
    let (desk, store) = (empty(), "-it's$HOME.db");
    let id = active(&desk, store);
    desk.xtask(0, &format!("review --store={store}"));
    let (note, reason) = (format!("{ACTIVE}\u{1b}[201~\u{202e}é"), format!("-{ACTIVE}\u{1b}\té"));
    let steps = format!(
        "const places = [];
         press('v', 'ArrowUp', 'ArrowUp', 'ArrowUp');
         places.push(highlighted()); press('Enter'); places.push(highlighted());
         type({}, all('.value input')[2]); type({}, all('.reason')[0]); press('Escape', 'c');
         const made = all('img, main script, aside script, nav script').length;
         return {{ places, copied, made, title: document.title, heading: text('h2'), source: text('pre') }};",
        literal(&note),
        literal(&reason),
    );
    let seen = drive(&desk, &steps);
    assert_eq!((&seen["made"], &seen["title"], &seen["heading"]), (&json!(0), &json!("Review"), &json!(id)));
    assert!(seen["source"].as_str().unwrap().contains(ACTIVE));
    // These stand after characters of two, three and four bytes.
    assert_eq!(seen["places"], json!(["Bolts [4.00]", "Paid [4.00]"]));
    assert!(!seen["copied"].as_str().unwrap().contains(['\u{1b}', '\t', '\u{202e}']));

    paste(&desk, 0, &seen["copied"]).says("submitted, revision 4");
    assert!(!desk.path("ran").exists());
    let shown = desk.command(&format!("show --store={store} --json --")).arg(&id).spawn().unwrap();
    let record = &Printed::of(shown, 0).lines()[0];
    assert_eq!((&record["value"]["note"], &record["trail"][2]["reason"]), (&json!(note), &json!(reason)));
}

#[test]
#[ignore = "needs Chromium"]
fn the_commands_of_a_finding_carry_the_context() {
    let desk = empty();
    let purchases = engine::<Purchase>(&desk, "records.db").with_context(Prices([("M8".into(), 45)].into()), "may");
    fill(purchases, vec![("po".to_owned(), Input::text("M8 at 40"), PURCHASE.to_owned())]);
    desk.xtask(0, "review").says("the commands for `purchase` need --context FILE");
    assert!(drive(&desk, "return text('footer .note');").as_str().unwrap().contains("--context FILE"));
    desk.xtask(2, "review --context absent.json").says("cannot read the context absent.json");

    desk.write("may's.json", r#"{"M8": 45}"#);
    desk.xtask(0, "review --context may's.json --context-version may");
    let seen = drive(
        &desk,
        "type('45', all('.finding .json')[0]); all('#guard')[0].click();
         return all('.command button').map(button => (button.click(), copied));",
    );
    paste(&desk, 2, &seen[1]).says("a waiver needs a reason");
    paste(&desk, 0, &seen[0]).says("extracted, revision 2");
    paste(&desk, 0, &seen[2]).says("submitted, revision 4");
    assert_eq!(desk.records()[0]["context_version"], "may");
}

#[test]
#[ignore = "needs Chromium"]
fn a_value_is_boxed_on_its_image() {
    let desk = scan();
    desk.xtask(0, "review");
    let steps = "all('.value input').at(-1).focus(); return [all('img')[0].naturalWidth, all('.box')[0].style.inset];";
    assert_eq!(drive(&desk, steps), json!([1, "50% 0% 0% 50%"]));
}

#[test]
#[ignore = "needs Chromium"]
fn of_a_thousand_records_only_the_open_one_is_drawn() {
    let desk = bills(1000);
    desk.xtask(0, "review").says("1000 records, 333 flagged");
    let seen = drive(
        &desk,
        "const listed = () => all('#records li:not([hidden])').length;
         const seen = [text('#totals'), listed()];
         press('End'); seen.push(text('h2'), all('.value').length, all('pre').length);
         press('/'); type('b701x BLOCKED'); seen.push(listed(), text('h2'));
         type('no such thing'); seen.push(text('main'));
         return seen;",
    );
    let totals = "1000 records · 333 blocked · 667 clean";
    assert_eq!(seen, json!([totals, 1000, "b999", 8, 1, 1, "b701", "No records."]));
}
