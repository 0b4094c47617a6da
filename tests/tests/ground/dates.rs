//! The spellings of dates.

use extract_core::Source;
use extract_core::ground::DateOrder;

use crate::probe::Verdict::{Ambiguous, Found, Missing};
use crate::probe::{check, date};

#[test]
fn each_kind_of_spelling_is_read() {
    let spellings = "2025-03-14|2025/3/14|2025. 3. 14|14/03/2025|14.3.2025|14. 03. 2025|03-14-2025|14/3-2025|14 03 2025|\
        14/03/25|3/14/25|14.03.25|20250314|14032025|14 March 2025|14th of March, 2025|March 14th, 2025|Mar. 14,2025|\
        MAR 14 '25|14-Mar-25|14MAR2025|2025-Mar-14|14. März 2025|14. MARZ 2025|14 de marzo de 2025|14 maart 2025|\
        14 marca 2025|14. maaliskuuta 2025|14 марта 2025|14 ΜΑΡΤΙΟΥ 2025|2025. március 14|2025 m. kovo 14|2025. gada 14. marts|\
        14 March\n2025|2025-\n03-14|2025年3月14日|２０２５年０３月１４日|2025 年 3 月 14 日|二〇二五年三月十四日|令和7年3月14日|\
        R7.3.14|民國114年3月14日|2025년 3월 14일|14th day of March, 2025";
    let mut wrong = Vec::new();
    for printed in spellings.split('|') {
        let source = Source::new(format!("Émis: {printed} 10:22"));
        let verdicts = ["2025-03-14", "2025-03-15", "2025-04-14", "2024-03-14"].map(|value| date(&source, value));
        if verdicts[0] != (Found, printed.to_owned()) || verdicts[1..].iter().any(|(verdict, _)| *verdict != Missing) {
            wrong.push((printed, verdicts));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn neighbours_do_not_join_a_date_or_hide_it() {
    check(
        date,
        &[
            ("2025-03-14T10:22:00Z", "2025-03-14", Found),
            ("DATE14/03/2025", "2025-03-14", Found),
            ("01.03.2025-31.03.2025", "2025-03-31", Found),
            ("le 1er février 2025.", "2025-02-01", Found),
            ("1.º de maio de 2025", "2025-05-01", Found),
            ("令和元年5月1日", "2019-05-01", Found),
            ("5 March 14, 2025", "2025-03-14", Found),
            ("5 March 14, 2025", "2014-03-05", Missing),
            ("March 14, 2024 April 16, 2025", "2024-04-16", Missing),
            ("14 March 10:22", "2010-03-14", Missing),
            ("3.50 March 2025", "2025-03-05", Missing),
            ("114/03/2025", "2025-03-14", Missing),
            ("14/03/20251", "2025-03-14", Missing),
            ("14/03/2025", "2020-03-14", Missing),
            ("10.14.03.25", "2025-03-14", Missing),
            ("INV20250314", "2025-03-14", Missing),
            ("31/02/2025", "2025-03-03", Missing),
            ("14 March 2025", "1430-03-14", Missing),
            ("22/12/2017", "2212-12-22", Missing),
        ],
    );
}

#[test]
fn a_period_lends_its_year_to_its_first_day() {
    check(
        date,
        &[
            ("1–15 March 2025", "2025-03-01", Found),
            ("March 1-15, 2025", "2025-03-01", Found),
            ("March 1-15, 2025", "2025-03-15", Found),
            ("1 March - 15 April 2025", "2025-03-01", Found),
            ("1 March - 15 April 2025", "2015-03-01", Missing),
            ("Dec 20 to Jan 19, 2025", "2024-12-20", Found),
        ],
    );
}

#[test]
fn other_dates_settle_the_order_where_they_agree() {
    check(
        date,
        &[
            ("03/04/2025", "2025-04-03", Ambiguous),
            ("03/04/2025", "2025-03-04", Ambiguous),
            ("04/04/2025", "2025-04-04", Found),
            ("03/04/2025, due 20/04/2025", "2025-04-03", Found),
            ("03/04/2025, due 20/04/2025", "2025-03-04", Missing),
            ("03/04/2025, due 04/20/2025", "2025-03-04", Found),
            ("03/04/2025, 20/04/2025, 04/21/2025", "2025-03-04", Ambiguous),
            ("03/04/2025, due 2025-04-20 or 20 April 2025", "2025-03-04", Ambiguous),
            ("03/04/2025 (3 April 2025)", "2025-04-03", Found),
            ("2025-03-04", "2025-04-03", Missing),
            ("25/04/03", "2025-04-03", Ambiguous),
            ("25/4/13", "2025-04-13", Missing),
            ("25. 4. 3.", "2025-04-03", Found),
            ("14. 3. 25", "2025-03-14", Found),
            ("25/04/03, due 20/05/2003", "2025-04-03", Missing),
            ("25/04/03, due 2025/05/20", "2003-04-25", Ambiguous),
            ("14/03/55", "1955-03-14", Ambiguous),
            ("14/03/85", "1985-03-14", Found),
            ("14/03/25", "1925-03-14", Missing),
            ("14 listopada 2025", "2025-11-14", Ambiguous),
        ],
    );
}

#[test]
fn a_stated_order_decides_only_what_is_open() {
    let readings = ["2005-04-03", "2005-03-04", "2003-04-05"];
    for (order, expected) in [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd].into_iter().zip(readings) {
        let source = Source::new("03/04/05, 12/31/2024, 2024-01-02").with_dates(order);
        for reading in readings {
            assert_eq!(
                date(&source, reading).0,
                if reading == expected { Found } else { Missing },
                "{order:?} {reading}"
            );
        }
        assert_eq!(["2024-12-31", "2024-01-02"].map(|value| date(&source, value).0), [Found; 2]);
    }
}
