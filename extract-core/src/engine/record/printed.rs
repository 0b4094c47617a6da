//! Records and their trails as the JSON that `--json` prints. It holds document data.
//!
//! Values keep their digits and the order of their keys when `serde_json` writes them as text.

use std::collections::BTreeMap;

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Call, Entry, Record, RecordedFinding, Waivable};
use crate::json::Json;

/// JSON text as JSON on one line, any other text as a string, and nothing as null.
pub(crate) struct Embedded<'a>(pub(crate) Option<&'a str>);

impl Serialize for Embedded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.map(Json::parse) {
            Some(Ok(json)) => RawValue::from_string(json.to_string()).map_err(S::Error::custom)?.serialize(serializer),
            _ => self.0.serialize(serializer),
        }
    }
}

/// A finding as `--json` prints it. [`RecordedFinding`] itself serializes in its stored form.
#[derive(Serialize)]
pub(crate) struct PrintedFinding<'a> {
    gate: u8,
    path: &'a str,
    code: &'a str,
    severity: String,
    message: &'a str,
    waived: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waivable: Option<Waivable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duplicate_of: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Embedded<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<PrintedSuggestion<'a>>,
}

#[derive(Serialize)]
struct PrintedSuggestion<'a> {
    value: Embedded<'a>,
    location: Option<PrintedLocation<'a>>,
}

/// The form of a [`Location`](crate::ground::Location).
#[derive(Serialize)]
struct PrintedLocation<'a> {
    path: &'a str,
    count: usize,
    places: [Embedded<'a>; 1],
}

impl<'a> PrintedFinding<'a> {
    pub(crate) fn without_data(finding: &'a RecordedFinding) -> PrintedFinding<'a> {
        PrintedFinding {
            gate: finding.gate(),
            path: finding.path(),
            code: finding.code(),
            severity: finding.severity().to_string(),
            message: finding.message(),
            waived: finding.is_waived(),
            rule: finding.rule(),
            waivable: Some(finding.waivable).filter(|waivable| *waivable != Waivable::default()),
            duplicate_of: finding.duplicate_of(),
            place: finding.place.as_deref().map(|place| Embedded(Some(place))),
            explanation: None,
            suggestion: None,
        }
    }

    fn explained(finding: &'a RecordedFinding) -> PrintedFinding<'a> {
        let location = |place| PrintedLocation { path: finding.path(), count: 1, places: [Embedded(Some(place))] };
        let suggestion = finding.suggestion.0.as_ref().map(|suggestion| PrintedSuggestion {
            value: Embedded(Some(&suggestion.value)),
            location: suggestion.place.as_deref().map(location),
        });
        PrintedFinding { explanation: finding.explanation(), suggestion, ..PrintedFinding::without_data(finding) }
    }
}

#[derive(Serialize)]
struct PrintedSkip<'a> {
    path: &'a str,
    code: &'a str,
}

impl Record {
    /// Writes the members of the record's line, with this value and these findings.
    pub(crate) fn serialize_members<'a, M: SerializeMap>(
        &self,
        line: &mut M,
        value: Option<&str>,
        findings: impl Iterator<Item = &'a RecordedFinding>,
    ) -> Result<(), M::Error> {
        line.serialize_entry("id", self.id())?;
        line.serialize_entry("document", self.document())?;
        line.serialize_entry("status", self.status().name())?;
        line.serialize_entry("value", &Embedded(value))?;
        line.serialize_entry("findings", &Vec::from_iter(findings.map(PrintedFinding::explained)))?;
        line.serialize_entry(
            "skipped",
            &Vec::from_iter(self.skipped().map(|(path, code)| PrintedSkip { path, code })),
        )?;
        line.serialize_entry("revision", &self.revision())?;
        line.serialize_entry("name", &self.name())?;
        line.serialize_entry("version", &self.version())?;
        line.serialize_entry("fingerprint", self.fingerprint())?;
        line.serialize_entry("context_version", &self.context_version())?;
        line.serialize_entry("updated_at", &self.updated_at())?;
        if !self.body.confidence.is_empty() {
            line.serialize_entry("confidence", &BTreeMap::from_iter(self.confidences()))?;
        }
        if !self.parts().is_empty() {
            line.serialize_entry("parts", self.parts())?;
        }
        if !self.sorting().is_empty() {
            line.serialize_entry("sorting", self.sorting())?;
        }
        if let Some(file) = self.part_of() {
            line.serialize_entry("part_of", file.id())?;
        }
        line.serialize_entry("failure", &self.failure())
    }
}

/// The line that `records --json` prints.
impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = serializer.serialize_map(None)?;
        self.serialize_members(&mut line, self.value(), self.findings().iter())?;
        line.end()
    }
}

/// An item of the `trail` that `show --json` prints. It lacks the keys that it has nothing for.
impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn if_present<M: SerializeMap>(map: &mut M, key: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
            value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
        }
        let embedded = |text| Embedded(Some(text));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("number", &self.number())?;
        map.serialize_entry("action", self.action().name())?;
        map.serialize_entry("actor", self.actor())?;
        map.serialize_entry("at", &self.at())?;
        map.serialize_entry("revision", &self.revision())?;
        map.serialize_entry("version", &self.version())?;
        map.serialize_entry("fingerprint", self.fingerprint())?;
        if_present(&mut map, "context_version", self.context_version())?;
        if_present(&mut map, "automatic", self.is_automatic())?;
        if_present(&mut map, "model", self.model())?;
        if_present(&mut map, "usage", self.model().map(|_| PrintedUsage::new(self)))?;
        if_present(&mut map, "failure", self.failure())?;
        if_present(&mut map, "first_page", self.pages().map(|pages| *pages.start()))?;
        if_present(&mut map, "last_page", self.pages().map(|pages| *pages.end()))?;
        if_present(&mut map, "event", self.event())?;
        if_present(&mut map, "reference", self.reference())?;
        if_present(&mut map, "path", self.path())?;
        if_present(&mut map, "code", self.code())?;
        if_present(&mut map, "rule", self.rule())?;
        if_present(&mut map, "reason", self.reason())?;
        if_present(&mut map, "patch", self.patch().map(embedded))?;
        if_present(&mut map, "previous", self.previous().map(embedded))?;
        if_present(&mut map, "value", self.value().map(embedded))?;
        map.serialize_entry("findings", &Vec::from_iter(self.findings().iter().map(PrintedFinding::without_data)))?;
        if_present(&mut map, "call", self.call().map(PrintedCall::new))?;
        map.end()
    }
}

#[derive(Serialize)]
struct PrintedUsage {
    input_tokens: u64,
    output_tokens: u64,
    cached_tokens: u64,
    reasoning_tokens: u64,
}

impl PrintedUsage {
    fn new(entry: &Entry) -> PrintedUsage {
        let usage = entry.usage();
        PrintedUsage {
            input_tokens: usage.input_tokens(),
            output_tokens: usage.output_tokens(),
            cached_tokens: usage.cached_tokens(),
            reasoning_tokens: usage.reasoning_tokens(),
        }
    }
}

#[derive(Serialize)]
struct PrintedCall<'a> {
    schema: Embedded<'a>,
    instructions: &'a str,
    messages: Vec<PrintedMessage<'a>>,
    answers: Vec<PrintedAnswer<'a>>,
}

#[derive(Serialize)]
struct PrintedMessage<'a> {
    role: &'a str,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<PrintedFile<'a>>,
}

#[derive(Serialize)]
struct PrintedFile<'a> {
    media_type: &'a str,
    base64: &'a str,
}

#[derive(Serialize)]
struct PrintedAnswer<'a> {
    reply: Option<&'a str>,
    response: Embedded<'a>,
    error: Option<&'a str>,
}

impl<'a> PrintedCall<'a> {
    fn new(call: &'a Call) -> PrintedCall<'a> {
        let messages = call.messages().iter().map(|message| PrintedMessage {
            role: message.role(),
            text: message.text(),
            file: message.file().map(|(media_type, base64)| PrintedFile { media_type, base64 }),
        });
        let answers = call.answers().iter().map(|answer| PrintedAnswer {
            reply: answer.reply(),
            response: Embedded(answer.response()),
            error: answer.error(),
        });
        PrintedCall {
            schema: Embedded(Some(call.schema())),
            instructions: call.instructions(),
            messages: messages.collect(),
            answers: answers.collect(),
        }
    }
}
