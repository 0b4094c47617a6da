//! Strings: whole tokens, however they are cased, composed and broken.

use extract_core::Source;

use crate::probe::Verdict::{Found, Missing};
use crate::probe::{check, text};

#[test]
fn form_makes_no_difference_and_offsets_are_of_the_original() {
    for (printed, value) in [
        ("ACME GMBH", "Acme GmbH"),
        ("HAUPTSTRASSE", "Hauptstraße"),
        ("İSTANBUL", "istanbul"),
        ("ΟΔΟΣ", "οδος"),
        ("Cafe\u{301}", "Café"),
        ("Oﬃce", "office"),
        ("ＡＢＣ－１２", "abc-12"),
        ("ｶﾞｽ", "ガス"),
        ("Ac\u{200b}me Co\u{ad}rp", "Acme Corp"),
        ("O’Neil – Sons", "O'Neil - Sons"),
        ("Acme\r\n   Corp", "Acme Corp"),
        ("Rech-\nnung", "Rechnung"),
        ("Smith-\nJones", "Smith-Jones"),
        ("UN66\nAH93", "UN66AH93"),
        ("1 Main St\nLeeds", "1 Main St, Leeds"),
        ("1 Main St,\nLeeds", "1 Main St Leeds"),
        ("NL50 INGB 0683 2513 09", "NL50INGB0683251309"),
        ("NL50INGB0683251309", "NL50 INGB 0683 2513 09"),
        ("不锈钢\n螺栓", "不锈钢螺栓"),
        ("€", "€"),
    ] {
        let source = Source::new(format!("\u{feff}ẞ𝟘ﬁ: {printed} ok"));
        assert_eq!(text(&source, value), (Found, printed.to_owned()));
    }
}

#[test]
fn a_match_is_of_whole_tokens() {
    check(
        text,
        &[
            ("品名不锈钢螺栓共40箱", "螺栓", Found),
            ("品名不锈钢螺栓共40箱", "4", Missing),
            ("ガス", "カ", Missing),
            ("Acmeco", "Acme", Missing),
            ("Café", "Cafe", Missing),
            ("INV-10012", "INV-1001", Missing),
            ("INV-1001A", "INV-1001", Missing),
            ("INV1001", "INV", Missing),
            ("INV-1001.", "INV-1001", Found),
            ("INV-1001", "INV1001", Missing),
            ("100.50", "100", Missing),
            ("1,100", "100", Missing),
            ("Jalan 5,47500 Subang", "47500 Subang", Found),
            ("EUR49,99", "EUR", Found),
            ("1 234", "12 34", Missing),
            ("12   34", "1234", Missing),
            ("Acme Trading Corp", "Acme Corp", Missing),
            ("Acme", "Acme Corp", Missing),
            ("Acme", " ", Missing),
        ],
    );
}

#[test]
fn strings_that_begin_alike_are_told_apart_in_any_order_of_asking() {
    let name = |row: usize| format!("Hex bolt {} zinc", row * 7);
    let source = Source::new((0..400).map(|row| name(row) + "\n").collect::<String>());
    let mut rows: Vec<usize> = (0..450).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut rows);
    for row in rows {
        assert_eq!(text(&source, &name(row)).0, if row < 400 { Found } else { Missing }, "{row}");
        assert_eq!(text(&source, "hex").0, Found);
    }
}
