//! `grounded(any_sign)` and `grounded(any_year)`.

use extract_core::Source;
use extract_core::ground::DateOrder;
use extract_core::prelude::*;

#[derive(Extract)]
struct Money(#[extract(grounded(any_sign))] Decimal);

#[derive(Extract)]
#[extract(document = "lenient")]
struct Rows {
    #[extract(grounded(any_year))]
    dates: Vec<Date>,
    amounts: Vec<Option<Money>>,
    #[extract(grounded)]
    exact: Option<Decimal>,
}

/// `""` if the source prints the value, and otherwise the code of the finding.
fn verdict(source: &Source, value: &str) -> String {
    let (dates, amounts) = if value.len() == 10 { (format!("\"{value}\""), "") } else { (String::new(), value) };
    let rows = Rows::parse(format!(r#"{{"dates": [{dates}], "amounts": [{amounts}], "exact": null}}"#)).unwrap();
    let code: String = Rows::gate(&()).source(source).check(&rows).findings().iter().map(|it| it.code()).collect();
    assert_eq!(rows.locate(source)[0].count() == 0, code == "not_in_source", "{value}");
    code
}

#[track_caller]
fn expect(cases: &[(&str, &str, &str)]) {
    let found =
        cases.iter().map(|(text, value, expected)| (text, value, verdict(&Source::new(*text), value), expected));
    let wrong: Vec<_> = found.filter(|(_, _, found, expected)| found != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn any_sign_finds_the_other_sign_and_no_other_digits() {
    expect(&[
        ("Debit 61.20", "-61.2", ""),
        ("-61.20", "61.20", ""),
        ("(61.20)", "61.20", ""),
        ("0.00", "0", ""),
        ("61.20", "-61.21", "not_in_source"),
        ("Discount - 5.00", "-5", ""),
        ("4.125", "-4125", "ambiguous"),
        ("Discount - 4.125", "-4125", "ambiguous"),
    ]);
    let (source, reply) = (Source::new("61.20"), r#"{"dates": [], "amounts": [-61.20, null], "exact": -61.20}"#);
    let rejection = Rows::gate(&()).source(&source).accept(reply).err().unwrap();
    assert_eq!(rejection.report().findings().iter().map(|it| it.path()).collect::<Vec<_>>(), ["/exact"]);
}

#[test]
fn any_year_finds_a_day_and_a_month_alone() {
    for text in [
        "02 Apr",
        "2 April  Rent",
        "2nd of April",
        "April 2",
        "Apr  2",
        "02APR",
        "02-Apr",
        "2. April",
        "2 avril",
        "02.04.",
        "2.4. Miete",
        "2. 4.",
        "02.04 Miete",
        "02.04. 03.04. Miete",
        "02.04. 12,50",
        "02/04 Rent\n24/04 Fee",
        "04/02 Rent\n04/24 Fee",
        "04-02 Rent\nuntil 04/30/2026",
        "1001,02/04,61.20\n1002,24/04,8.50",
        "4月2日",
        "四月二日",
        "4월 2일",
        "02 Apr 61.20",
        "02 Apr  1984  Cheque",
        "02 Apr 1250 Cheque",
        "01 Apr 02 Apr Rent",
        "Apr 01 Apr 02 Rent",
        "Page 1\nApr 02",
        "2025\n02 Apr",
        "2 April 2026",
    ] {
        expect(&[(text, "2026-04-02", "")]);
    }
    expect(&[
        ("29 Feb", "2028-02-29", ""),
        ("十二月二日", "2026-12-02", ""),
        ("十二月二日", "2026-02-02", "not_in_source"),
    ]);
}

#[test]
fn a_printed_year_still_counts() {
    for text in [
        "2 April 2025",
        "2 Apr 25",
        "April 2, 2025",
        "2025 Apr 02",
        "02.04.2025",
        "2. 4. 2025",
        "02/04/25",
        "2025-04-02",
        "2025年4月2日",
        "2 April – 5 May 2025",
        "03 Apr",
        "02 May",
        "2.04",
        "102.04",
        "02.04.1",
        "A02/04",
        "2\nApr",
    ] {
        expect(&[(text, "2026-04-02", "not_in_source")]);
    }
    expect(&[("2 Apr 25", "2026-04-25", "not_in_source"), ("02/04 Rent\n24/04 Fee", "2026-02-04", "not_in_source")]);
}

#[test]
fn two_readings_are_a_warning_until_the_order_is_stated() {
    expect(&[
        ("02/04", "2026-04-02", "ambiguous"),
        ("02/04", "2026-02-04", "ambiguous"),
        ("12.05", "2026-05-12", "ambiguous"),
    ]);
    let source = Source::new("02/04").with_dates(DateOrder::Dmy);
    assert_eq!([verdict(&source, "2026-04-02"), verdict(&source, "2026-02-04")], ["", "not_in_source"]);
}

#[test]
fn each_row_of_the_example_is_located_in_its_own_line() {
    let source = Source::new(include_str!("../../../examples/samples/bank_statement/source.txt"));
    let reply = include_str!("../../../examples/samples/bank_statement/right.json");
    let statement = extract_examples::BankStatement::gate(&()).source(&source).accept(reply).unwrap();
    assert!(statement.report().findings().is_empty());
    let mut located = 0;
    for location in statement.locate(&source) {
        let Some(row) = location.path().strip_prefix("/transactions/") else { continue };
        let line = source.text()[..location.places()[0].range().start].matches('\n').count();
        assert_eq!(line, 6 + row[..1].parse::<usize>().unwrap(), "{row}");
        located += 1;
    }
    assert_eq!(located, 6 * 3 + 3);
}

#[test]
fn narrowing_leaves_a_date_of_any_year_as_declared() {
    let source = Source::new("1 April 2026 to 30 April 2026\nDate\n02 Apr");
    let schema = extract_examples::BankStatement::schema_for(Dialect::OpenAi, &source).unwrap().to_value();
    assert_eq!(schema["properties"]["from"]["enum"], serde_json::json!(["2026-04-01", "2026-04-30"]));
    assert_eq!(schema["properties"]["transactions"]["items"]["properties"]["date"]["format"], "date");
}
