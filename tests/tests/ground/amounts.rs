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
            ("Pen,1,270.54", "270.54", Found),
            ("Pen,1,270.54", "1270.54", Ambiguous),
            ("Pen,\"1,270.54\"", "270.54", Missing),
            ("Pen, 1,270.54", "270.54", Missing),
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
            ("section 56(3)", "3", Found),
            ("Tax\n(35,13 €)", "35.13", Ambiguous),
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

#[test]
fn a_decimal_mark_needs_no_zero_before_it() {
    for printed in [",89", "Pfand ,89", "Pfand ,89 €", "€,89", "1,29  ,89", "Pfand\n,89 B", "+,89", "=.89", ".89"] {
        for source in [Source::new(printed), Source::new(printed).with_decimals(DecimalMark::Comma)] {
            assert_eq!(["0.89", "89"].map(|value| amount(&source, value).0), [Found, Missing], "{printed}");
        }
    }
    check(
        amount,
        &[
            ("TOTAL:.89", "0.89", Found),
            ("(,89)", "-0.89", Found),
            (",5 kg zu 1,20", "0.5", Found),
            (",5 kg zu 1,20", "5", Missing),
            ("bolt ,5 at 1.20", "5", Found),
            ("1 ,89", "0.89", Found),
            ("1 ,89", "1.89", Ambiguous),
            ("1 ,89", "89", Ambiguous),
            ("0 .50", "0.5", Found),
            ("9 .50", "9.5", Ambiguous),
            ("14/03/25 ,89", "25.89", Missing),
            ("RM.50", "50", Found),
            ("RM.50", "0.5", Ambiguous),
            ("QTY 2,89", "2.89", Found),
            ("QTY 2,89", "0.89", Missing),
            ("tea,EUR,89", "89", Found),
            ("TAMPOI ,81200", "81200", Found),
        ],
    );
    for printed in ["No.89", "TOTAL...89", "Leeds,89", "bolt,,89", "\"bolt\",89", ",89,bolt"] {
        check(amount, &[(printed, "89", Found), (printed, "0.89", Missing)]);
    }
}

#[test]
fn a_currency_may_stand_for_the_decimal_mark() {
    for printed in ["35€99", "Prix 35€99 TTC", "35£99", "35EUR99", "35€⁹⁹", "$35⁹⁹", "35$99", "2 x 35€99."]
    {
        check(amount, &[(printed, "35.99", Found), (printed, "3599", Missing), (printed, "5.99", Missing)]);
    }
    check(
        amount,
        &[
            ("35€99", "35", Missing),
            ("35€99", "99", Missing),
            ("1 234€56", "1234.56", Found),
            ("1.234€56", "1234.56", Found),
            ("-35€99", "-35.99", Found),
            ("-35€99", "35.99", Missing),
            ("35 € 99", "35.99", Ambiguous),
            ("35 € 99", "35", Found),
            ("35 € 99 €", "35.99", Missing),
            ("€35€99", "99", Found),
            ("2$50", "50", Ambiguous),
            ("2$50.00", "50", Found),
            ("1,50€20", "1.5", Found),
        ],
    );
}

#[test]
fn cents_are_hundredths() {
    for printed in ["99¢", "99 ¢", "99￠", "99c", "99p", "99 cents", "99 Cent", "99cents", "99 Rappen"] {
        check(amount, &[(printed, "0.99", Found), (printed, "9.9", Missing)]);
    }
    check(
        amount,
        &[
            ("99¢", "99", Ambiguous),
            ("-99¢", "-0.99", Found),
            ("32,5 ct/kWh", "0.325", Ambiguous),
            ("32,5 ct/kWh", "32.5", Found),
            ("99c", "99", Missing),
            ("AB99c", "0.99", Missing),
            ("99c4", "0.99", Missing),
        ],
    );
}

#[test]
fn a_dash_may_stand_for_no_francs() {
    for printed in ["Fr. -.89", "Fr.–.89", "CHF -.89", "-.89 Fr.", "-,89 €", "EUR -,89"] {
        check(amount, &[(printed, "0.89", Found), (printed, "-0.89", Ambiguous), (printed, "89", Missing)]);
    }
    check(
        amount,
        &[
            ("Gipfeli -.89\nKaffee 4.-", "0.89", Ambiguous),
            ("Preis in CHF\nGipfeli -.89", "0.89", Ambiguous),
            ("ROUNDING -.02", "-0.02", Found),
            ("ROUNDING -.02", "0.02", Missing),
            ("RM -.02", "0.02", Missing),
            ("Fr. −.89", "0.89", Missing),
            ("Fr. -0.89", "0.89", Missing),
        ],
    );
}

#[test]
fn the_width_of_a_space_does_not_change_what_brackets_or_a_credit_mean() {
    for (printed, value, positive, negative) in [
        ("Tax_(35,13 €)", "35.13", Ambiguous, Found),
        ("Tax:_(35,13_€)", "35.13", Ambiguous, Found),
        ("VAT 19%_($35.13)", "35.13", Ambiguous, Found),
        ("100 €_(119 €)", "119", Ambiguous, Found),
        ("Discount_($5.20)", "5.2", Missing, Found),
        ("Tax_(_5.20_)", "5.2", Missing, Found),
        ("$_(5.20)", "5.2", Missing, Found),
        ("Copies_(2)", "2", Found, Found),
        ("120_(45)", "45", Ambiguous, Found),
        ("20.00_CR", "20", Found, Found),
    ] {
        for space in [" ", "  ", "\t", "\u{a0}"] {
            let printed = printed.replace('_', space);
            check(amount, &[(&printed, value, positive), (&printed, &format!("-{value}"), negative)]);
        }
    }
}
