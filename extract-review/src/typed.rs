//! Amounts and dates as people type them.

use extract_core::ground::{read_amount, read_date};
use serde_json::value::RawValue;

/// The JSON of each value that `text` can mean in a field of this kind: `date`, `integer` or `number`.
pub fn readings(kind: &str, text: &str) -> Vec<String> {
    let text = text.trim();
    if kind == "date" {
        return read_date(text).iter().map(|date| format!("\"{date}\"")).collect();
    }
    let mut amounts = read_amount(text);
    if amounts.is_empty() {
        // An exponent, or more digits than a `Decimal` has. The gates say whether the field takes it.
        let is_number = text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
        return Vec::from_iter(
            serde_json::from_str::<&RawValue>(text).ok().filter(|_| is_number).map(RawValue::to_string),
        );
    }
    if kind == "integer" {
        amounts = amounts.iter().filter(|amount| amount.is_integer()).map(|amount| amount.trunc()).collect();
    }
    amounts.iter().map(ToString::to_string).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn typed_text_has_no_reading_one_or_two() {
        for (kind, text, expected) in [
            ("number", " 182,90 ", &["182.90"][..]),
            ("number", "1.234", &["1.234", "1234"]),
            ("number", "9007199254740993.10", &["9007199254740993.10"]),
            ("number", "1e-7", &["1e-7"]),
            ("number", "\"1\"", &[]),
            ("number", "1}", &[]),
            ("integer", "1.234", &["1234"]),
            ("integer", "1.000", &["1", "1000"]),
            ("integer", "2,5", &[]),
            ("date", "13/04/2026", &["\"2026-04-13\""]),
            ("date", "3.4.26", &["\"2026-04-03\"", "\"2026-03-04\""]),
        ] {
            assert_eq!(super::readings(kind, text), expected, "{text}");
        }
    }
}
