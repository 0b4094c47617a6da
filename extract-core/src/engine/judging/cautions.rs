//! The engine's own warnings. None blocks a person's submit, and each keeps a record from an automatic one.

use super::compare::leaves;
use crate::engine::record::{Record, RecordedFinding};
use crate::json::Json;
use crate::leaf::Scalar;
use crate::number::Number;
use crate::shape::Spelling;
use crate::{Severity, Source};

/// The warnings for `record`, whose value is `value`.
pub(super) fn cautions(record: &Record, value: &Json, source: Option<&Source>) -> Vec<RecordedFinding> {
    let mut disputed: Vec<_> = record.amendments().iter().filter_map(|amended| amended.disputed.as_deref()).collect();
    disputed.sort_unstable();
    disputed.dedup();
    let mut found = Vec::new();
    for path in disputed {
        let message = "a later extraction gave another value; the reviewer's is kept";
        let words = "The model read this differently when it was asked again. The reviewer's value is kept.";
        found.push(warning("model_disagrees", path, message, words));
    }
    for path in &record.body.dropped {
        let message = "the reviewer's value no longer fits the type; it is in the trail";
        let words = "A reviewer's value has no place in this kind of document any more. The history still has it.";
        found.push(warning("amendment_dropped", path, message, words));
    }
    if let Some(warnings) = source.map(Source::warnings).filter(|warnings| !warnings.is_empty()) {
        let warnings = warnings.join("; ");
        let words = format!("Compare the values with the document, as it was not read in full: {warnings}.");
        found.push(warning("source_warning", "", &format!("the document was not read in full: {warnings}"), &words));
    }
    let leaves = leaves(value, "");
    if leaves.iter().all(|(_, leaf)| is_nothing(leaf)) {
        let words = "Nothing was found in the document. It may be blank, unreadable or of another kind.";
        found.push(warning("nothing_found", "", "expected a value somewhere; all are null, blank or empty", words));
    }
    for (path, leaf) in &leaves {
        if leaf.as_str().is_some_and(is_garbled) && record.vouch_at(path).is_none() {
            let message = "expected text without a control character or U+FFFD, which often stands for a lost letter";
            let words = "This text has a character that cannot be printed. A letter such as ü may have been lost.";
            found.push(warning("control_character", path, message, words));
        }
    }
    if let Some(source) = source.filter(|source| source.has_doubts()) {
        for (path, leaf) in leaves.iter().filter(|(path, _)| record.vouch_at(path).is_none()) {
            if readings(leaf).into_iter().any(|value| source.doubts(value)) {
                let message = "the value rests on a word that OCR doubts";
                let words = "This was hard to read in the scan or photo. Compare it with the picture.";
                found.push(warning("ocr_doubt", path, message, words));
            }
        }
    }
    found
}

/// The values that a leaf of the wire form may stand for. A string may spell an amount, a date or a time.
fn readings(leaf: &Json) -> Vec<Scalar> {
    match leaf {
        Json::Number(digits) => vec![Scalar::Number(Number::parse(digits))],
        Json::String(text) => {
            let amount = text.parse().ok().map(|amount| Scalar::Number(Number::decimal(amount)));
            let spellings = [Spelling::Date, Spelling::Instant, Spelling::LocalTime, Spelling::YearMonth];
            let is_spelled = |spelling: &Spelling| match spelling {
                Spelling::LocalTime => text.get(2..3) == Some(":"),
                _ => text.get(4..5) == Some("-"),
            };
            let spelled = spellings.into_iter().filter(is_spelled).map(|how| Scalar::Spelled(how, text.clone()));
            spelled.chain(amount).chain([Scalar::Text(text.clone())]).collect()
        }
        _ => Vec::new(),
    }
}

fn warning(code: &str, path: &str, message: &str, words: &str) -> RecordedFinding {
    RecordedFinding::new(Severity::Warning, code, path, message).with_explanation(words)
}

fn is_nothing(leaf: &Json) -> bool {
    *leaf == Json::Null || leaf.as_str().is_some_and(|text| text.trim().is_empty())
}

fn is_garbled(text: &str) -> bool {
    // U+202D and U+202E override the direction of text, so that it shows otherwise than it is posted.
    let is_suspect = |c: char| matches!(c, char::REPLACEMENT_CHARACTER | '\u{202d}' | '\u{202e}');
    text.contains(|c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r') || is_suspect(c))
}
