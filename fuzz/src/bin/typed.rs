//! The input is what a clerk types. Its first bytes also choose an amount and a date, which are typed in common ways.

#![no_main]

use extract_core::ground::{read_amount, read_date};
use extract_core::{Date, Decimal};
use extract_review::readings;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let typed = String::from_utf8_lossy(bytes);
    check_amounts(&typed);
    check_dates(&typed);
    if let Some(choice) = bytes.first_chunk() {
        type_amount(*choice);
        type_date(*choice);
    }
});

fn check_amounts(typed: &str) {
    let amounts = read_amount(typed);
    assert!(amounts.len() <= 2 && amounts.is_sorted_by_key(Decimal::abs), "{amounts:?}");
    // Other scripts have digits and signs of their own.
    let is_plain = typed.chars().all(|c| c.is_ascii() || "€£¥¢’·\u{a0}\u{202f}".contains(c));
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "").trim_matches('0').to_owned();
    for amount in &amounts {
        assert!(read_amount(&amount.to_string()).contains(amount), "{amount} reads back");
        if is_plain {
            assert_eq!(digits(&amount.to_string()), digits(typed), "no digit is lost or made up");
            assert!(
                *amount >= Decimal::ZERO || typed.contains(['-', '(', '<']),
                "{amount} has a sign that nobody typed"
            );
            assert!(*amount <= Decimal::ZERO || !typed.trim().starts_with('-'), "{amount} has lost its sign");
        }
    }
    for kind in ["number", "integer"] {
        for json in readings(kind, typed) {
            assert!(matches!(json.parse(), Ok(Value::Number(_))), "{json}");
            assert!(amounts.is_empty() || amounts.contains(&json.parse().unwrap()), "{json}");
            assert!(amounts.is_empty() || kind == "number" || !json.contains('.'), "{json}");
        }
    }
}

fn check_dates(typed: &str) {
    let dates = read_date(typed);
    assert_eq!(readings("date", typed), Vec::from_iter(dates.iter().map(|date| format!("\"{date}\""))));
    for date in &dates {
        assert_eq!(read_date(&date.to_string()), [*date], "a date reads back");
    }
    assert!(dates.len() < 2 || dates.len() == 2 && dates[0] != dates[1], "{dates:?}");
}

fn type_amount([style, places, length, digits @ ..]: [u8; 11]) {
    let mantissa = u64::from_le_bytes(digits) % 10_u64.pow(1 + u32::from(length % 18));
    let amount = Decimal::new(mantissa as i64, u32::from(places % 5));
    let plain = amount.to_string();
    let (whole, decimals) = plain.split_once('.').unwrap_or((&plain, ""));
    let marks = [("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", "."), ("\u{202f}", ","), (" ", ".")];
    let (between, mark) = marks[usize::from(style % 8)];
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let number = [&*groups.join(between), if decimals.is_empty() { "" } else { mark }, decimals].concat();
    let forms = ["N", "+N", "$N", "N €", "EUR N", "N CHF", "N%", "-N", "N-", "(N)", "-$N", "-N €", "€ -N", "−N"];
    let form = forms[usize::from(style / 8) % forms.len()];
    let (typed, amount) = (form.replace('N', &number), if form.contains(['-', '(', '−']) { -amount } else { amount });
    let read = read_amount(&typed);
    assert!(read.iter().any(|it| *it == amount && it.scale() == amount.scale()), "{typed} gives {read:?}");
    let may_be_twofold = decimals.len() == 3 || decimals.is_empty() && groups.len() == 2;
    assert!(read.len() <= 1 + usize::from(may_be_twofold), "{typed} gives {read:?}");
}

fn type_date([style, year, month, day, ..]: [u8; 11]) {
    let Ok(date) = Date::new(1900 + i16::from(year % 200), (month % 13) as i8, (day % 32) as i8) else { return };
    let forms = ["%F", "%d.%m.%Y", "%-d.%-m.%Y", "%m/%d/%Y", "%-d/%-m/%Y", "%-d %B %Y", "%b %-d, %Y", "%d-%b-%Y"];
    let typed = date.strftime(forms[usize::from(style) % forms.len()]).to_string();
    let read = read_date(&typed);
    let swapped = Date::new(date.year(), date.day(), date.month()).ok();
    assert!(read.contains(&date) && read.iter().all(|it| *it == date || Some(*it) == swapped), "{typed}: {read:?}");
}
