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

#[test]
fn punctuation_between_words_makes_no_difference() {
    for (one, other) in [
        ("NO 2 JALAN SATU, TAMAN DUA", "NO. 2, JALAN SATU TAMAN DUA"),
        ("NO.2,JALAN 7/4,81200 JOHOR", "NO: 2 JALAN 7/4. 81200, JOHOR"),
        ("NO1, JALAN 16/11,,46350 PJ", "No. 1 Jalan 16/11 46350 PJ"),
        ("ENW (M) SDN. BHD.", "ENW M SDN BHD"),
        ("Via Roma 5 - 20100 Milano", "Via Roma, 5, 20100 Milano"),
        ("81750.JOHOR BAHRU", "81750-JOHOR BAHRU"),
        ("Acme S.A.", "Acme SA"),
        ("McDonald’s", "MCDONALDS"),
        ("Coca-Cola", "Coca Cola"),
        ("\"Blue\" Café; Leeds", "Blue Café / Leeds"),
        ("東京都、港区", "東京都港区"),
    ] {
        check(text, &[(one, other, Found), (other, one, Found)]);
    }
    assert_eq!(text(&Source::new("to (Acme Ltd.), Leeds"), "Acme, Ltd."), (Found, "Acme Ltd.".to_owned()));
    check(text, &[("a -- b", "--", Found), ("a - b", "--", Missing), ("Acme\n--------\nLeeds", "Acme Leeds", Missing)]);
}

#[test]
fn punctuation_within_a_number_or_a_code_does() {
    for (one, other) in [
        ("Lot 12.50 Main", "Lot 1250 Main"),
        ("Lot 12.50 Main", "Lot 12,50 Main"),
        ("Lot 12.50 Main", "Lot 12 50 Main"),
        ("Lot 1,250 Main", "Lot 1.250 Main"),
        ("Jalan 7/4", "Jalan 7-4"),
        ("Jalan 7/4", "Jalan 74"),
        ("Jalan 7/4", "Jalan 7 4"),
        ("INV-1001", "INV/1001"),
        ("ORDER-1001", "ORDER1001"),
        ("AB-CD-12", "ABCD-12"),
        ("at -5 degrees", "at 5 degrees"),
        ("cal .50 round", "cal 50 round"),
        ("only $.50 each", "only $50 each"),
        ("pipe 2\" long", "pipe 2' long"),
        ("jo.ann@acme.com", "joann@acme.com"),
        ("acme-corp.com", "acmecorp.com"),
        ("A & B", "A B"),
    ] {
        check(text, &[(one, other, Missing), (other, one, Missing)]);
    }
    check(text, &[("5 Main", "-5 Main", Missing), ("Lot 100.50", "Lot 100,", Missing)]);
}
