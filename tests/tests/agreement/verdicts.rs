//! The reader against `jsonschema` on the full schema, and the writer against both.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;

use extract_core::__private::Json;
use extract_core::prelude::*;
use extract_core::{Finding, Rejection};
use fastrand::Rng;

use crate::generate::{Generator, spell};
use crate::oracle;

/// A document type, with the type itself put away.
pub struct Subject {
    name: &'static str,
    schema: String,
    /// The wire form of what was read, and whether that reads back as the same value.
    read: fn(&str) -> Result<(String, bool), Rejection>,
}

impl Subject {
    pub fn of<T: Document + PartialEq + Debug>() -> Subject {
        let read = |text: &str| {
            let value = T::parse(text)?;
            let written = value.to_json();
            let same = T::parse(&written).is_ok_and(|again| again == value && again.to_json() == written);
            Ok((written, same))
        };
        Subject { name: T::NAME, schema: T::schema(Dialect::Full).unwrap().as_str().into(), read }
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

fn has_duplicate_key(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.iter().any(has_duplicate_key),
        Json::Object(members) => members.iter().enumerate().any(|(at, (key, value))| {
            members[..at].iter().any(|(earlier, _)| earlier == key) || has_duplicate_key(value)
        }),
        _ => false,
    }
}

/// The documented reason, confirmed from the document itself, for which the reader is stricter than the schema.
fn exception(document: &Json, finding: &Finding) -> Option<&'static str> {
    match (finding.code(), document.pointer(finding.path())?) {
        ("precision" | "variant", value) if has_long_number(value) => Some("a number that the type cannot hold"),
        ("range", Json::Number(digits)) if finding.path() == "/e" && digits.parse::<i128>().is_err() => {
            Some("a number that the type cannot hold")
        }
        ("precision", Json::Number(digits)) if finding.path() == "/float" && digits.len() > 16 => {
            Some("a number that the type cannot hold")
        }
        ("unique", Json::Array(items)) => {
            let values: Option<HashSet<_>> = items.iter().map(|item| held(finding.path(), item)).collect();
            (values?.len() < items.len()).then_some("one value in two spellings")
        }
        ("format", Json::String(text)) if finding.path() == "/byte" && text.parse::<u8>().is_err() => Some("from_str"),
        ("format", Json::String(text)) if finding.path().starts_with("/instant") && text.starts_with("9999-12-3") => {
            Some("an instant that the type cannot hold")
        }
        _ => None,
    }
}

/// An item of the list at `path`, as the standard library or jiff reads it.
fn held(path: &str, item: &Json) -> Option<String> {
    let text = item.as_str().map_or_else(|| item.to_string(), str::to_uppercase);
    Some(match path {
        "/floats" => text.parse::<f64>().ok()?.to_string(),
        "/times" => text.parse::<jiff::civil::Time>().ok()?.to_string(),
        "/instants" => {
            // jiff's parser stops at nine decimals.
            let decimals = text.get(20..)?.bytes().take_while(u8::is_ascii_digit).count();
            let text = if decimals > 9 { [&text[..29], &text[20 + decimals..]].concat() } else { text };
            text.parse::<jiff::Timestamp>().ok()?.to_string()
        }
        "/ids" => text,
        _ => return None,
    })
}

/// Whether it holds a number that is no `Decimal`.
fn has_long_number(value: &Json) -> bool {
    match value {
        Json::Number(digits) if digits.contains('e') => Decimal::from_scientific(digits).is_err(),
        Json::Number(digits) => Decimal::from_str_exact(digits).is_err(),
        Json::Object(members) => members.iter().any(|(_, value)| has_long_number(value)),
        _ => false,
    }
}

#[test]
fn the_reader_and_jsonschema_agree_and_what_is_read_is_written_back() {
    let subjects = crate::types::subjects();
    #[cfg(feature = "integrations")]
    let subjects = Vec::from_iter(subjects.into_iter().chain(crate::integrations::subjects()));
    let cases = setting("AGREEMENT_CASES", 20_000).div_ceil(subjects.len() as u64);
    let mut rng = Rng::with_seed(setting("AGREEMENT_SEED", 1));
    let (mut tally, mut faults) = (BTreeMap::<&str, u64>::new(), BTreeMap::<String, (u64, String)>::new());
    for subject in &subjects {
        let validator = oracle::validator(&subject.schema);
        let generator = Generator::new(&Json::parse(&subject.schema).unwrap(), &mut rng);
        let mut valid = 0;
        for _ in 0..cases {
            let document = generator.document(rng.choice([0.0, 1.0, 2.0]).unwrap(), &mut rng);
            let mut text = String::new();
            spell(&document, &mut rng, &mut text);
            // The oracle gets the plain spelling: serde_json may round `0.199E+2` and `19.9` apart.
            let allowed = oracle::takes(&validator, &document.to_string());
            valid += u64::from(allowed);
            match judge(subject, &validator, &document, &text, allowed) {
                Ok(outcome) => *tally.entry(outcome).or_default() += 1,
                Err((kind, detail)) => {
                    let example = format!("{document}\n  spelled {text:?}\n  {detail}");
                    let (count, shortest) =
                        faults.entry(format!("{}: {kind}", subject.name)).or_insert((0, example.clone()));
                    *count += 1;
                    if example.len() < shortest.len() {
                        *shortest = example;
                    }
                }
            }
        }
        assert!((cases / 10..cases * 9 / 10).contains(&valid), "{}: {valid} of {cases} are valid", subject.name);
    }
    println!("{} types, {} cases: {tally:#?}", subjects.len(), cases * subjects.len() as u64);
    let faults =
        String::from_iter(faults.iter().map(|(kind, (count, example))| format!("{kind} ({count})\n  {example}\n")));
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_slip_in_the_text_is_a_gate_1_finding_exactly_when_serde_json_refuses_it() {
    let mut rng = Rng::with_seed(setting("AGREEMENT_SEED", 1));
    let (mut broken, mut whole) = (0, 0);
    for subject in crate::types::subjects() {
        let generator = Generator::new(&Json::parse(&subject.schema).unwrap(), &mut rng);
        for _ in 0..300 {
            let mut text = String::new();
            spell(&generator.document(0.3, &mut rng), &mut rng, &mut text);
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = if rng.bool() { at } else { text.ceil_char_boundary(at + 1) };
            text.replace_range(
                at..end,
                rng.choice(["", "", ",", ":", "\"", "\\", "{", "}", "[", "]", "0", "-", ".", "e", " ", "\0"]).unwrap(),
            );
            let is_json = match serde_json::from_str::<serde_json::Value>(&text) {
                Err(error) if error.to_string().starts_with("number out of range") => continue,
                parsed => parsed.is_ok(),
            };
            let gate = (subject.read)(&text).err().map(|rejection| rejection.report().findings()[0].gate());
            assert_eq!(gate != Some(1), is_json, "{}: {text:?}", subject.name);
            *(if is_json { &mut whole } else { &mut broken }) += 1;
        }
    }
    assert!(broken > 2_000 && whole > 2_000, "{broken} and {whole}");
}

/// How the case ends if all is well, or else the kind of fault and its details.
fn judge(
    subject: &Subject,
    validator: &jsonschema::Validator,
    document: &Json,
    text: &str,
    allowed: bool,
) -> Result<&'static str, (String, String)> {
    if oracle::departs_from_rfc(document) {
        return Ok("left out: the oracle departs from an RFC");
    }
    match (subject.read)(text) {
        Ok(_) if has_duplicate_key(document) => Err(("a duplicate key is taken".into(), String::new())),
        Ok(_) if !allowed => {
            let value = serde_json::from_str(&document.to_string()).unwrap();
            let error = validator.validate(&value).unwrap_err();
            Err((format!("only the reader takes {}", error.schema_path()), error.to_string()))
        }
        Ok((written, false)) => Err(("what is written reads back otherwise".into(), written)),
        Ok((written, _)) if !oracle::takes(validator, &written) => Err(("what is written is invalid".into(), written)),
        Ok(_) => Ok("both accept"),
        Err(rejection) => {
            let findings = rejection.report().findings();
            if let Some(stray) = findings.iter().find(|finding| finding.gate() != 2 || !points_into(document, finding))
            {
                return Err((format!("{} is misplaced", stray.code()), rejection.to_string()));
            }
            if !allowed {
                return Ok("both reject");
            }
            if has_duplicate_key(document) {
                return Ok("a duplicate key");
            }
            match findings.iter().find(|finding| exception(document, finding).is_none()) {
                Some(finding) => Err((format!("only the reader finds {}", finding.code()), rejection.to_string())),
                None => Ok(exception(document, &findings[0]).unwrap()),
            }
        }
    }
}

/// Whether the finding's path leads to a value, or for a missing key to a gap in an object.
fn points_into(document: &Json, finding: &Finding) -> bool {
    let parent = finding.path().rsplit_once('/').and_then(|(parent, _)| document.pointer(parent));
    match (finding.code(), document.pointer(finding.path())) {
        ("missing_key", value) => value.is_none() && matches!(parent, Some(Json::Object(_))),
        (_, value) => value.is_some(),
    }
}
