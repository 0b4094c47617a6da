//! The right answers where `jsonschema` rounds a number or departs from a standard, and at the edges of the formats.

use extract_core::prelude::*;

/// For each field's declaration: values, each with the code of its finding or `ok`.
macro_rules! assert_verdicts {
    ($($type:ty, ($($attribute:tt)*) { $($json:expr => $code:ident,)* })*) => {$({
        #[derive(Debug, Extract)]
        #[extract(document = "edge", providers())]
        struct One { #[extract($($attribute)*)] v: $type }

        $(
            let found = One::parse(format!(r#"{{"v":{}}}"#, $json)).map(|one| one.v);
            let code = found.as_ref().map_or_else(|rejection| rejection.report().findings()[0].code(), |_| "ok");
            assert_eq!(code, stringify!($code), "{}", $json);
        )*
    })*};
}

#[test]
fn numbers_are_judged_by_their_digits() {
    assert_verdicts! {
        Decimal, (range = 0..=100) { "100.000000000000000001" => range, "-1e-400" => range, "1000e-1" => ok, }
        Decimal, (above = 0.1) { "0.10000000000000000001" => ok, "0.1" => range, }
        f64, (range = ..=0.1) { "0.10000000000000000001" => range, "0.1" => ok, }
        i64, (range = 0..) { "9223372036854775807.000000000" => ok, "9223372036854775808" => range, "1.00000000000000000001" => type, }
        Decimal, (scale = 2) { "99999999999999.99" => ok, "1.00000000000000000001" => scale, }
        Decimal, (one_of(9007199254740992)) { "9007199254740993.0" => enum, "9007199254740992.0" => ok, }
        Decimal, (multiple_of = 0.25) { "1e27" => ok, "340282366920938463463374607431768211456" => precision, }
        Vec<Decimal>, (unique) { "[0.1,0.10000000000000000001]" => ok, "[19.9,0.199E+2]" => unique, "[0,-0.0]" => unique, }
    }
}

#[test]
fn formats_follow_their_rfcs_past_the_test_suite() {
    let quoted = |text: &str| serde_json::to_string(text).unwrap();
    assert_verdicts! {
        String, (format = "hostname") {
            quoted("r3---sn.example") => ok, quoted("XN--BCHER-KVA.example") => ok, quoted("xn--cfa") => ok,
            quoted("xn--ls8h") => format, quoted("xn--99999999999") => format, quoted("xn--") => format,
        }
        String, (format = "email") {
            quoted(r#""a\"b"@example.com"#) => ok, quoted(r#""a\"@example.com"#) => format, quoted("\"a\tb\"@example.com") => format,
            quoted("é@example.com") => format, quoted("a@[ipv6:::1]") => ok,
            quoted(&format!("{}@b", "a".repeat(64))) => ok, quoted(&format!("{}@b", "a".repeat(65))) => format,
        }
        String, (format = "uri") {
            quoted("a:") => ok, quoted("a://[v1.x]:?#") => ok, quoted("a://b@c@d") => format, quoted("a:b#c#d") => format,
        }
        String, (format = "duration") { quoted("P1DT") => format, quoted("P1D1D") => format, quoted("PT1Sé") => format, }
    }
}
