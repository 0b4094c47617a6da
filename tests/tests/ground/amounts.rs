//! The spellings of amounts.

use extract_core::Source;
use extract_core::ground::DecimalMark;

use crate::probe::Verdict::{Ambiguous, Found, Missing};
use crate::probe::{amount, check};

#[test]
fn any_mark_and_grouping_is_read() {
    let spellings = [
        "1234567.50",
        "1234567,5",
        "1,234,567.50",
        "1.234.567,50",
        "1'234'567.50",
        "1’234’567,50",
        "12,34,567.50",
        "123,4567.50",
        "1 234 567,50",
        "1\u{a0}234\u{202f}567,500",
        "1\u{2009}234\u{2009}567.50",
        "１，２３４，５６７．５０",
        "١٬٢٣٤٬٥٦٧٫٥٠",
        "1,234,\u{200b}567.50",
    ];
    for printed in spellings {
        let source = Source::new(format!("Gebühr: {printed} fällig"));
        assert_eq!(amount(&source, "1234567.5"), (Found, printed.to_owned()));
        assert_eq!(amount(&source, "1234567.51").0, Missing, "{printed}");
    }
}

#[test]
fn currencies_and_units_may_touch_the_digits() {
    let nine =
        ["RM9.00", "$9", "US$9", "9€", "EUR9", "9zł", "Rs.9", "Fr. 9.-", "9,-- €", "9.00SR", "9kg", "x9", "9x2", "9%"];
    check(amount, &nine.map(|printed| (printed, "9", Found)));
    check(
        amount,
        &[
            ("$.50", "0.5", Found),
            ("Rs.50", "0.5", Ambiguous),
            ("No.50", "0.5", Missing),
            ("Total.....50", "50", Found),
            ("5,000원", "5000", Ambiguous),
        ],
    );
    check(amount, &[("19 %", "0.19", Ambiguous), ("0.00", "0", Found), ("-0.00", "0", Found), ("007", "7", Found)]);
}

#[test]
fn a_part_of_a_token_is_no_amount() {
    check(
        amount,
        &[
            ("品名不锈钢螺栓共40箱", "40", Found),
            ("品名不锈钢螺栓共40箱", "4", Missing),
            ("19.00", "9", Missing),
            ("9.05", "9", Missing),
            ("9.05", "5", Missing),
            ("1,234.50", "234.5", Missing),
            ("1,234.50", "1", Missing),
            ("INV1001", "1001", Missing),
            ("3DS", "3", Missing),
            ("A12R7", "7", Missing),
            ("100²", "1002", Missing),
            ("14/03/2025", "14", Missing),
            ("14/03/2025", "2025", Found),
            ("14.03.2025", "14.03", Missing),
            ("at 10:45", "45", Missing),
            ("192.168.1.10", "1.1", Missing),
            ("bolt,2,14.50,29.00", "14.5", Found),
            ("bolt,2,14.50,29.00", "2", Found),
        ],
    );
}

#[test]
fn a_minus_counts_wherever_it_stands() {
    let spellings = [
        "-5.20",
        "−5.20",
        "–5.20",
        "5.20-",
        "(5.20)",
        "-$5.20",
        "$-5.20",
        "€ -5,20",
        "-€ 5,20",
        "-RM5.20",
        "RM-5.20",
        "5,20- €",
        "5,20 €-",
        "$(5.20)",
        "− 5.20",
        "▲5.20",
        "－５．２０",
    ];
    for printed in spellings {
        for text in [format!("Discount {printed}"), format!("1 {printed}\n7"), format!("Discount:  {printed}  7.00")] {
            if text.starts_with("1 − ") {
                continue;
            }
            check(amount, &[(&text, "-5.2", Found), (&text, "5.2", Missing)]);
        }
    }
    check(
        amount,
        &[("Discount 5.20", "-5.2", Missing), ("Discount  ($5.20)", "5.2", Missing), ("Off: - 5,20 €", "5.2", Missing)],
    );
    assert_eq!(amount(&Source::new("Rabatt (5,20) netto"), "-5.2").1, "(5,20)");
}

#[test]
fn a_dash_is_not_always_a_minus() {
    for printed in ["10-20", "10–20", "10 - 20", "10%-20%", "$10-$20", "10€-20€", "10- 20", "10 ----20", "10個-20個"]
    {
        check(
            amount,
            &[(printed, "10", Found), (printed, "20", Found), (printed, "-10", Missing), (printed, "-20", Missing)],
        );
    }
    check(
        amount,
        &[
            ("INV-20", "-20", Missing),
            ("20-day", "-20", Missing),
            ("12.-", "-12", Missing),
            ("VAT (19%)", "19", Found),
            ("two (2) copies", "2", Found),
            ("Widget - 5.00", "5", Ambiguous),
            ("Discount - 5.00", "-5", Ambiguous),
            ("ten dollars ($10.00)", "10", Ambiguous),
        ],
    );
}

#[test]
fn other_amounts_settle_the_decimal_mark_where_they_agree() {
    check(
        amount,
        &[
            ("Unit price 4.125", "4125", Ambiguous),
            ("Unit price 4.125", "4.125", Ambiguous),
            ("Unit price 4.125\nTotal 8.25", "4125", Missing),
            ("Unit price 4.125\nTotal 8.25", "4.125", Found),
            ("Unit price 4.125\nTotal 8,25", "4125", Found),
            ("Unit price 4.125\nTotal 1.000.000", "4125", Found),
            ("Unit price 4.125\nTotal 8,25 or 8.25", "4125", Ambiguous),
            ("Unit price 4.125 on 14.03.2025, v1.2, 14.03. at 10:30", "4125", Ambiguous),
            ("4.125 and 4125", "4125", Found),
            ("0.125", "125", Missing),
            ("1234.125", "1234125", Missing),
        ],
    );
}

#[test]
fn a_stated_mark_decides_only_what_is_open() {
    let source = Source::new("4.125 and 8.25");
    assert_eq!(amount(&source, "4125").0, Missing);
    let source = source.with_decimals(DecimalMark::Comma);
    assert_eq!(["4125", "4.125", "8.25"].map(|value| amount(&source, value).0), [Found, Missing, Found]);
}

#[test]
fn a_space_may_group_digits_or_part_two_numbers() {
    check(
        amount,
        &[
            ("Total 1 234,56", "1234.56", Found),
            ("Total 1 234,56", "234.56", Ambiguous),
            ("Total € 1 234,56", "234.56", Missing),
            ("Total 1\u{202f}234,56", "234.56", Missing),
            ("Total 1 034,56", "34.56", Missing),
            ("Bolt 2 150.00 300.00", "150", Found),
            ("Bolt 2 150.00 300.00", "2", Found),
            ("Bolt 2  150.00", "2150", Missing),
            ("Bolt 2\n150.00", "2150", Missing),
            ("Bolt 2 1 234,56", "1234.56", Found),
            ("Bolt 2 100,200.50", "100200.5", Found),
        ],
    );
}

#[test]
fn a_credit_or_a_debit_has_either_sign() {
    for printed in ["Rent 20.00 DR", "Refund 20.00 Cr", "Balance 20.00 OD", "Miete 20,00 S"] {
        check(amount, &[(printed, "-20", Found), (printed, "20", Found)]);
    }
    check(amount, &[("Tea 20.00 S", "-20", Missing)]);
}
