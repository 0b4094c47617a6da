//! Numbers and strings that lie on or near the edges of a schema.

use extract_core::__private::Json;
use extract_core::prelude::{Date, Decimal};
use extract_syntax::pattern::{self, Node};
use fastrand::Rng;

/// Whether `jsonschema` was built to keep a number's digits. Otherwise it gets only numbers that an `f64` tells apart.
const EXACT_ORACLE: bool = cfg!(feature = "serde_json_features");

const NUMBERS: &str =
    "0 1 2 3 6 7 12 60 99 -1 -3 0.5 2.5 19.90 0.125 0.001 127 128 -129 255 256 65536 4294967296 123456.789";
const LONG_NUMBERS: &str = "100.000000000000000001 0.1000000000000000000001 9007199254740993 99999999999999.99 1e28 1e29 \
    1e-28 1e-29 79228162514264337593543950335 79228162514264337593543950336 0.99999999999999999999999999999999999999999 \
    18446744073709551616 -9223372036854775809 340282366920938463463374607431768211456 1e60 -1e-60";

/// The test suite has more; these are where mutation starts.
fn examples(format: &str) -> &'static str {
    match format {
        "date" => "2024-02-29 2023-02-28 1900-02-28 0000-01-01 9999-12-31 2026-04-30 1999-12-31",
        "time" => "08:30:06Z 23:59:60z 15:59:60.5-08:00 00:00:00.1234567891+23:59 12:34:56-00:00 12:00:00",
        "date-time" => {
            "2024-02-29T08:30:06Z 2024-02-29T09:30:06+01:00 1998-12-31t15:59:60.123-08:00 0000-01-01T00:00:00+23:59 \
             9999-12-31T23:59:59-01:00 1969-12-31T23:59:59.1234567891z 2026-04-13T09:30:00"
        }
        "duration" => "P1Y2M3DT4H5M6S P2W PT36H P1M PT1M2S P1DT12H P10Y",
        "email" => r#"joe.bloggs@example.com a+b~@x "a@b\"c"@example.org x@[127.0.0.1] x@[IPv6:::1]"#,
        "hostname" => "www.example.com a 1-a.b2 abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijk.com",
        "ipv4" => "192.168.0.1 0.0.0.0 255.255.255.255 10.20.30.40",
        "ipv6" => ":: ::1 1:2:3:4:5:6:7:8 fe80::A:b 1::d6:192.168.0.1 1:2:3:4:5:6:7::",
        "uuid" => "2eb8aa08-aa98-11ea-b4aa-73b441d16380 2EB8AA08-AA98-11EA-B4AA-73B441D16380",
        "uri" => {
            "https://u:p@example.com:80/a%20b?q=1#f urn:a:b mailto:a@b ldap://[2001:db8::7]/c file:///x a://[v1.x]"
        }
        _ => panic!("no examples of {format}"),
    }
}

fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[rng.usize(..items.len())]
}

/// Scalars for `schema`, right and wrong.
pub fn scalars(schema: &Json, type_name: &str, rng: &mut Rng) -> Vec<Json> {
    let all_of = schema.get("allOf").and_then(Json::as_array).unwrap_or_default();
    let keywords = Vec::from_iter(all_of.iter().chain([schema]).flat_map(|part| part.as_object().unwrap()));
    let named = keywords.iter().flat_map(|(_, value)| value.as_array().unwrap_or(std::slice::from_ref(value)));
    match type_name {
        "null" => vec![Json::Null],
        "boolean" => vec![Json::Bool(true), Json::Bool(false)],
        "string" => {
            let mut seeds = Vec::from_iter(keywords.iter().flat_map(|(keyword, value)| strings(keyword, value, rng)));
            if seeds.is_empty() {
                seeds.extend((0..30).map(|length| (0..length % 8).map(|_| character(rng)).collect()));
            }
            let mutants = Vec::from_iter((0..100).map(|_| mutated(pick(&seeds, rng).as_str(), rng)));
            seeds.into_iter().chain(mutants).map(Json::String).collect()
        }
        _ => {
            let edges = named.filter_map(|value| if let Json::Number(digits) = value { Some(&**digits) } else { None });
            let usual = NUMBERS.split(' ').chain(LONG_NUMBERS.split(' ').filter(|_| EXACT_ORACLE)).map(String::from);
            usual.chain(edges.flat_map(around)).filter(|n| told_apart(n)).map(Json::Number).collect()
        }
    }
}

fn told_apart(number: &str) -> bool {
    EXACT_ORACLE || number.bytes().filter(u8::is_ascii_digit).count() <= 15
}

fn around(edge: &str) -> Vec<String> {
    let Ok(value) = Decimal::from_str_exact(edge) else { return vec![edge.into()] };
    let steps = [0, 1, 2, 9, 20].map(|scale| Decimal::new(1, scale));
    let near = steps.iter().flat_map(|step| [value.checked_add(*step), value.checked_sub(*step)]);
    let multiples = [1, -1, 2, 3, 7].map(|factor| value.checked_mul(factor.into()));
    near.chain(multiples).flatten().map(|number| number.normalize().to_string()).collect()
}

fn strings(keyword: &str, value: &Json, rng: &mut Rng) -> Vec<String> {
    match (keyword, value) {
        ("enum", Json::Array(values)) => values.iter().filter_map(Json::as_str).map(String::from).collect(),
        ("const", Json::String(text)) => vec![text.clone()],
        ("format", Json::String(format)) => examples(format).split(' ').map(String::from).collect(),
        ("pattern", Json::String(source)) => {
            let node = pattern::parse(source).unwrap().0;
            (0..60).map(|_| matching(&node, rng)).collect()
        }
        ("formatMinimum" | "formatMaximum", Json::String(date)) => {
            let date: Date = date.parse().unwrap();
            [date.yesterday().unwrap(), date, date.tomorrow().unwrap()].map(|date| date.to_string()).into()
        }
        _ => Vec::new(),
    }
}

fn matching(node: &Node, rng: &mut Rng) -> String {
    match node {
        Node::Set(set) => {
            // The first ranges are old, so the two sides agree on them whichever Unicode version each has.
            let &(low, high) = pick(&set[..set.len().min(12)], rng);
            char::from_u32(rng.u32(low..=high.min(low + 40))).into_iter().collect()
        }
        Node::Sequence(nodes) => nodes.iter().map(|node| matching(node, rng)).collect(),
        Node::Either(nodes) => matching(pick(nodes, rng), rng),
        Node::Repeat(node, min, max) => {
            (0..rng.u32(*min..=max.unwrap_or(min + 3))).map(|_| matching(node, rng)).collect()
        }
        _ => String::new(),
    }
}

fn character(rng: &mut Rng) -> char {
    const ODD: &[char] = &['é', 'É', '٢', '🐲', '\u{301}', '\u{A0}', '\n', '\t', '\0', '"', '\\', '\u{7F}'];
    match rng.u8(..8) {
        0 => *pick(ODD, rng),
        1 | 2 => rng.char(' '..='~'),
        3 => char::from(*pick(b"-.:+@/TZ", rng)),
        4 => rng.alphabetic(),
        _ => rng.digit(10),
    }
}

/// `text` with one slip.
pub fn mutated(text: &str, rng: &mut Rng) -> String {
    let mut characters = Vec::from_iter(text.chars());
    let at = rng.usize(..=characters.len());
    match (rng.u8(..8), characters.get(at).copied()) {
        (0, Some(_)) => _ = characters.remove(at),
        (1, Some(_)) => characters.truncate(at),
        (2, Some(old)) => characters.insert(at, old),
        (3, Some(old)) if old.is_ascii_alphabetic() => characters[at] = char::from(old as u8 ^ 0x20),
        (3..7, Some(_)) => characters[at] = character(rng),
        _ => characters.insert(at, character(rng)),
    }
    characters.into_iter().collect()
}
