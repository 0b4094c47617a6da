//! The input is a cell of a workbook: its value, a space, and its number format. The value is also shown in common
//! formats, and held against digits and days that are counted here.

#![no_main]

use extract_core::engine::source::InputFile;
use extract_formats::Formats;
use extract_fuzz::package::{escaped, workbook};
use jiff::ToSpan as _;
use jiff::civil::{Date, date};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Some((value, format)) = text.split_once(' ') else { return };
    let number = value.parse::<f64>().ok();
    let day = value.parse::<Date>().ok().filter(|day| day.to_string() == value);
    let kind = number.map_or(if value.starts_with(char::is_numeric) { "d" } else { "str" }, |_| "n");
    shown(kind, value, format, bytes.len().is_multiple_of(2));
    if let Some(number) = number.filter(|number| number.abs() < 1e15) {
        check_number(number, bytes.len());
    }
    if let Some(day) = day.filter(|day| day.year() >= 1900) {
        check_day(day);
    }
});

fn shown(kind: &str, value: &str, format: &str, counts_from_1904: bool) -> Option<String> {
    let file = workbook(kind, &format!("<v>{}</v>", escaped(value)), format, counts_from_1904);
    let input = InputFile::from_bytes(file).with_decoder(Formats::new()).decode().ok()?;
    Some(input.source().text().to_owned())
}

fn check_number(number: f64, choice: usize) {
    let (places, style) = (choice % 5, choice / 5 % 4);
    let zeros = if places == 0 { String::new() } else { format!(".{}", "0".repeat(places)) };
    let format = ["0Z", "#,##0Z", "0Z;[Red]0Z", "0Z\" kg\""][style].replace('Z', &zeros);
    let units = rounded(number.abs(), places);
    let digits = format!("{units:0width$}", width = places + 1);
    let (whole, decimals) = digits.split_at(digits.len() - places);
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let expected = [
        if number < 0.0 && units > 0 { "-" } else { "" },
        &groups.join(if style == 1 { "," } else { "" }),
        if places > 0 { "." } else { "" },
        decimals,
        if style == 3 { " kg" } else { "" },
    ];
    assert_eq!(shown("n", &format!("{number:e}"), &format, false), Some(expected.concat()), "{number:e} as {format}");
}

/// The 15 digits that a spreadsheet keeps, in units of the last place that is shown. A half is rounded up.
fn rounded(number: f64, places: usize) -> u128 {
    let scientific = format!("{number:.14e}").replace('.', "");
    let (digits, exponent) = scientific.split_once('e').unwrap();
    let (digits, shift) = (digits.parse::<u128>().unwrap(), exponent.parse::<i32>().unwrap() - 14 + places as i32);
    let power = 10_u128.pow(shift.unsigned_abs().min(30));
    if shift >= 0 { digits * power } else { (digits + power / 2) / power }
}

/// A day reads the same whether the cell holds it in ISO 8601, or as a count from either of the two first days.
fn check_day(day: Date) {
    let (iso, count) = (day.to_string(), |first: Date| day.duration_since(first).as_hours() / 24);
    // Excel counts a 29 February 1900.
    let first = date(1899, 12, 31) - i32::from(day >= date(1900, 3, 1)).days();
    let mut cells = vec![("d", iso.clone(), false), ("n", count(first).to_string(), false)];
    if day.year() >= 1904 {
        cells.extend([("d", iso.clone(), true), ("n", count(date(1904, 1, 1)).to_string(), true)]);
    }
    for (kind, value, counts_from_1904) in cells {
        assert_eq!(shown(kind, &value, "yyyy-mm-dd", counts_from_1904).as_ref(), Some(&iso), "{value}");
    }
}
