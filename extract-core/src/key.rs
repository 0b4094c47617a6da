//! The `key` of a document, by which two records of one type are known to be duplicates.
//!
//! Stores keep what is computed here. A change to it would hide the duplicates of every stored record.

#![cfg(any(test, feature = "engine"))]

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::json::Json;
use crate::number::Number;
use crate::shape::{Root, Shape};

/// The key of a value in today's wire form; `None` if the type has no key, or if a part is null or has no letter and no
/// digit. It is a JSON list of strings, so its parts cannot run into each other. It is document data.
pub(crate) fn of(root: &Root, value: &Json) -> Option<String> {
    let parts: Vec<Json> =
        root.key.iter().map(|idents| part(root, idents, value).map(Json::String)).collect::<Option<_>>()?;
    (!parts.is_empty()).then(|| Json::Array(parts).to_string())
}

/// The part that these Rust names lead to, spelled the same for all values that count as equal.
fn part(root: &Root, idents: &[&str], mut value: &Json) -> Option<String> {
    let mut shape = root.shape;
    for ident in idents {
        let field = shape.resolved().field(ident)?;
        if !field.flatten {
            value = value.get(field.name)?;
        }
        shape = field.shape;
    }
    match value {
        Json::String(text) if matches!(shape.resolved(), Shape::Text | Shape::Parsed) => {
            Some(letters_and_digits(text)).filter(|kept| !kept.is_empty())
        }
        // A date or a variant has one spelling, in which punctuation counts.
        Json::String(text) => Some(text.clone()),
        Json::Number(digits) => {
            let Number { digits, exponent, negative, .. } = Number::parse(digits).normalized();
            Some(format!("{}{digits}e{exponent}", if negative { "-" } else { "" }))
        }
        Json::Bool(truth) => Some(truth.to_string()),
        Json::Null | Json::Array(_) | Json::Object(_) => None,
    }
}

/// The text's letters and digits in lower case, with their accents. Full-width forms and ligatures become plain ones.
fn letters_and_digits(text: &str) -> String {
    // By way of upper case, `ß` becomes `ss`, and both Greek sigmas become one. The first lower case takes `ẞ` along.
    let folded = text.nfkd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    let kept: String = folded.nfkd().filter(|letter| letter.is_alphanumeric() || is_combining_mark(*letter)).collect();
    // The Turkish `İ` is the capital of `i`, and leaves its dot behind.
    kept.replace("i\u{307}", "i").trim_start_matches(is_combining_mark).nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::{letters_and_digits, of};
    use crate::json::Json;
    use crate::prelude::*;

    #[derive(Extract)]
    #[extract(document = "keyed", providers(), key(supplier.vat_id, head.number, total, sign))]
    struct Keyed {
        supplier: Option<Supplier>,
        #[serde(flatten)]
        head: Head,
        total: Decimal,
        sign: Sign,
    }

    #[derive(Extract)]
    #[serde(rename_all = "camelCase")]
    struct Supplier {
        vat_id: Option<String>,
    }

    #[derive(Extract)]
    #[extract(document = "keyless", providers())]
    struct Head {
        number: String,
    }

    #[derive(Extract)]
    enum Sign {
        #[serde(rename = "+")]
        Plus,
        #[serde(rename = "-")]
        Minus,
    }

    const VALUE: &str = r#"{"supplier": {"vatId": "DE 123"}, "number": "Re-7/b", "total": 100.50, "sign": "+"}"#;

    fn key_after(old: &str, new: &str) -> Option<String> {
        assert!(VALUE.contains(old));
        of(Keyed::__ROOT, &Json::parse(VALUE.replace(old, new)).unwrap())
    }

    #[test]
    fn equal_values_have_the_key_that_stores_hold() {
        for (old, new) in [("", ""), ("DE 123", "de-1.2.3"), ("Re-7/b", " RE 7 B"), ("100.50", "1.005e2")] {
            assert_eq!(key_after(old, new).unwrap(), r#"["de123","re7b","1005e-1","+"]"#);
        }
    }

    #[test]
    fn other_values_have_other_keys() {
        let moved_digit = (r#"123"}, "number": "R"#, r#"12"}, "number": "3R"#);
        for (old, new) in [moved_digit, ("7/b", "07/b"), ("100.50", "10.050"), ("100.50", "-100.50"), ("+", "-")] {
            assert_ne!(key_after(old, new).unwrap(), key_after("", "").unwrap(), "{new}");
        }
    }

    #[test]
    fn a_null_or_an_empty_part_is_no_key() {
        for (old, new) in
            [(r#"{"vatId": "DE 123"}"#, "null"), (r#""DE 123""#, "null"), ("Re-7/b", " - "), ("Re-7/b", "")]
        {
            assert_eq!(key_after(old, new), None, "{new}");
        }
        assert_eq!(of(Head::__ROOT, &Json::parse(VALUE).unwrap()), None);
    }

    #[test]
    fn case_is_ignored_in_every_script_and_accents_are_not() {
        for (text, kept) in [
            ("Straße STRAẞE", "strassestrasse"),
            ("ΟΔΟΣ οδος", "οδοσοδοσ"),
            ("İZMİR ızmır", "izmirizmir"),
            ("ＲＥ－７\u{a0}\u{200b}ﬁ", "re7fi"),
            ("É e\u{301} e", "éée"),
            ("請求書 № 5", "請求書no5"),
            ("´", ""),
        ] {
            assert_eq!(letters_and_digits(text), kept);
        }
    }
}
