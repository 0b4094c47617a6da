//! `identifier`, on the examples that each standard's keepers publish.

use extract_core::__private::Quoted;
use extract_core::prelude::*;

use crate::{expect, field};

/// Declares a field of one kind, and holds it against right and wrong codes, which commas part.
macro_rules! codes {
    ($kind:literal, $right:expr, $wrong:expr) => {{
        #[derive(Extract)]
        #[extract(document = "code", providers())]
        struct Code {
            #[extract(identifier = $kind)]
            v: String,
        }
        let holds = |code: &str| Code::accept(format!(r#"{{"v": {}}}"#, Quoted(code))).is_ok();
        for code in $right.split(',') {
            assert!(holds(code) && holds(&code.to_lowercase().replace(' ', "\u{a0}")), "{code}");
        }
        for code in $wrong.split(',').chain(["", " ", "é", "１２", &"0".repeat(5000).replacen('0', "1", 1)]) {
            assert!(!holds(code), "{code}");
        }
        holds
    }};
}

/// Each code that differs from `code` in one digit.
fn misreadings(code: &str) -> impl Iterator<Item = String> {
    let digits = code.match_indices(|c: char| c.is_ascii_digit());
    let others = digits
        .flat_map(move |(at, _)| ('0'..='9').map(move |digit| format!("{}{digit}{}", &code[..at], &code[at + 1..])));
    others.filter(move |other| other != code)
}

#[test]
fn an_iban_has_its_countrys_form_and_no_misread_digit() {
    // From the IBAN registry.
    let right = "DE89 3704 0044 0532 0130 00,GB29 NWBK 6016 1331 9268 19,FR14 2004 1010 0505 0001 3M02 606,NO93 8601 1117 947,\
        MT84 MALT 0110 0001 2345 MTLC AST0 01S,XK05 1212 0123 4567 8906,HN88 CABF 0000 0000 0002 5000 5469";
    // The second and the third have the right check digits, with a digit too few and with no country.
    let holds = codes!(
        "iban",
        right,
        "DE89 3704 0044 0532 0130 0,DE5137040044053201300,QQ33370400440532013000,DE89-3704-0044-0532-0130-00"
    );
    assert!(!right.split(',').flat_map(misreadings).any(|code| holds(&code)));
}

#[test]
fn a_bic_has_a_country() {
    _ = codes!(
        "bic",
        "DEUTDEFF,DEUT DE FF 500,NEDSZAJJXXX,RBKOXKPR,E097AEXXXXX",
        "DEUTDEF,DEUTDEFF5,DEUTD3FF,DEUTQQFF,DEUTDEF-"
    );
}

#[test]
fn a_gtin_and_a_luhn_number_have_no_misread_digit() {
    // The first is GS1's worked example.
    let right = "6291041500213,9638 5074,0 36000 29145 2,10614141000415";
    let holds = codes!("gtin", right, "629104150021,6291041500213X,00000000000");
    assert!(!right.split(',').flat_map(misreadings).any(|code| holds(&code)));
    let right = "79927398713,4111 1111 1111 1111,490154203237518";
    let holds = codes!("luhn", right, "0,4111-1111-1111-1111,A79927398713");
    assert!(!right.split(',').flat_map(misreadings).any(|code| holds(&code)));
}

#[test]
fn a_creditor_reference_has_no_misread_digit() {
    let right = "RF18 5390 0754 7034,RF71 2348 231,RF45 G72U UR";
    let holds =
        codes!("creditor_reference", right, "RF04,GB18 5390 0754 7034,RF18 5390-0754 7034,RF291111111111111111111111");
    assert!(!right.split(',').flat_map(misreadings).any(|code| holds(&code)));
}

#[test]
fn currencies_and_countries_are_in_their_registers() {
    _ = codes!("currency", "EUR,USD,CHF,XCG,ZWG", "EU,EURO,€,ABC,978");
    let holds = codes!("country", "DE,GB,SS,CW,XK", "UK,EU,DEU,D");
    let pairs = ('A'..='Z').flat_map(|first| ('A'..='Z').map(move |second| format!("{first}{second}")));
    assert_eq!(pairs.filter(|code| holds(code)).count(), 249 + 1);
}

#[test]
fn a_vat_number_has_its_states_check_digit() {
    let right = "ATU 13585627,BE 0403019261,BG 175074752,CY 10259033P,CZ 25123891,CZ 7103192745,\
        CZ 640903926,DE 136695976,DK 13585628,EE 100931558,EL 094259216,ES B58378431,\
        ES 54362315K,ES X2482300W,FI 20774740,FR 40 303265045,FR K7 399859412,HR 33392005961,\
        HU 12892312,IE 6433435F,IE 6433435OA,IE 8D79739I,IT 00743110157,LT 119511515,\
        LT 100001919017,LU 15027442,LV 40003521600,MT 11679112,NL 004495445B01,NL 002455799B11,\
        PL 8567346215,PT 501964843,RO 18547290,SE 123456789701,SI 50223054,SK 2022749619,\
        XI 980780684";
    let holds = codes!(
        "eu_vat",
        right,
        "136695976,GB980780684,CHE107787577,DE13669597,DE1366959760,ATX13585627,NL004495445B00"
    );
    // A wrong last digit. Some states end their numbers with a part that nothing checks.
    for code in right.split(',').filter(|code| !["NL", "SE"].contains(&&code[..2])) {
        let wrong = misreadings(code).filter(|other| other[..other.len() - 1] == code[..code.len() - 1]);
        assert_eq!(wrong.filter(|other| holds(other)).collect::<Vec<_>>(), [""; 0]);
    }
    assert!(holds("EU372022452") && !holds("EU999022452"));
    assert!(!holds("NL004495446B01") && !holds("SE123456789801"));
}

#[test]
fn it_reaches_through_options_lists_and_newtypes() {
    #[derive(Extract)]
    #[extract(identifier = "country")]
    struct Country(String);
    field!(Vec<Option<Country>>; r#"["DE", null, "QQ"]"# => "identifier /v/2");
    field!(#[extract(identifier = "country")] Option<Vec<String>>; "null" => "", r#"["QQ", "DE", "ZZ"]"# => "identifier /v/0, identifier /v/2");
    field!(#[extract(from_str, identifier = "luhn")] u64; r#""79927398713""# => "", r#""79927398714""# => "identifier /v");
}

#[test]
fn a_wrong_code_leaves_a_value_for_a_reviewer_and_a_right_one_allocates_nothing() {
    #[derive(Extract)]
    #[extract(document = "payee")]
    struct Payee {
        #[extract(identifier = "iban")]
        iban: String,
    }
    let wrong = r#"{"iban": "DE89 3704 0044 0532 0130 01"}"#;
    expect::<Payee>(&[(wrong, "identifier /iban")]);
    assert!(Payee::parse(wrong).is_ok());
    let right = wrong.replace("01\"", "00\"");
    assert_eq!(allocation_counter::measure(|| assert!(Payee::accept(&right).is_ok())).count_total, 1);
}
