//! Records and their trails as the JSON that `--json` prints.

use std::fmt::Display;

use extract_core::__private::Json;
use extract_core::engine::{Call, Entry, Error, Record, RecordedFinding};

pub(super) type Members = Vec<(&'static str, Json)>;

pub(super) fn record(record: &Record) -> Members {
    vec![
        ("id", record.id().into()),
        ("document", record.document().into()),
        ("status", record.status().name().into()),
        ("value", parsed(record.value())),
        ("findings", findings(record.findings())),
        ("skipped", skipped(record)),
        ("revision", number(record.revision())),
        ("name", optional(record.name())),
        ("version", number(record.version())),
        ("fingerprint", record.fingerprint().into()),
        ("context_version", optional(record.context_version())),
        ("updated_at", text(record.updated_at())),
        ("failure", optional(record.failure())),
    ]
}

pub(super) fn skipped(record: &Record) -> Json {
    let skipped = record.skipped().map(|(path, code)| Json::object([("path", path.into()), ("code", code.into())]));
    Json::Array(skipped.collect())
}

/// The line of a document that an act or an extraction failed on.
pub(super) fn failure(id: Option<&str>, document: &str, error: &Error) -> Members {
    vec![
        ("id", optional(id)),
        ("document", document.into()),
        ("findings", findings(error.findings())),
        ("error", Json::object([("code", error.code().into()), ("message", text(error))])),
    ]
}

pub(super) fn findings<'a>(findings: impl IntoIterator<Item = &'a RecordedFinding>) -> Json {
    let finding = |finding: &RecordedFinding| {
        let members = [
            ("gate", number(finding.gate())),
            ("path", finding.path().into()),
            ("code", finding.code().into()),
            ("severity", text(finding.severity())),
            ("message", finding.message().into()),
            ("waived", Json::Bool(finding.is_waived())),
        ];
        Json::object(members.into_iter().chain(finding.rule().map(|rule| ("rule", rule.into()))))
    };
    Json::Array(findings.into_iter().map(finding).collect())
}

/// An entry, without the keys that it has nothing for.
pub(super) fn entry(entry: &Entry) -> Json {
    let usage = entry.usage();
    let tokens = [("input_tokens", number(usage.input_tokens())), ("output_tokens", number(usage.output_tokens()))];
    let members = [
        ("number", Some(number(entry.number()))),
        ("action", Some(entry.action().name().into())),
        ("actor", Some(entry.actor().into())),
        ("at", Some(text(entry.at()))),
        ("revision", Some(number(entry.revision()))),
        ("version", Some(number(entry.version()))),
        ("fingerprint", Some(entry.fingerprint().into())),
        ("context_version", entry.context_version().map(Json::from)),
        ("model", entry.model().map(Json::from)),
        ("usage", entry.model().map(|_| Json::object(tokens))),
        ("failure", entry.failure().map(Json::from)),
        ("path", entry.path().map(Json::from)),
        ("code", entry.code().map(Json::from)),
        ("reason", entry.reason().map(Json::from)),
        ("previous", entry.previous().map(Some).map(parsed)),
        ("value", entry.value().map(Some).map(parsed)),
        ("findings", Some(findings(entry.findings()))),
        ("call", entry.call().map(call)),
    ];
    Json::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

fn call(call: &Call) -> Json {
    let messages = call.messages().iter().map(|message| {
        let file = message.file().map(|(media_type, bytes)| {
            ("file", Json::object([("media_type", media_type.into()), ("base64", bytes.into())]))
        });
        Json::object([("role", message.role().into()), ("text", message.text().into())].into_iter().chain(file))
    });
    let answers = call.answers().iter().map(|answer| {
        let (reply, response, error) = (optional(answer.reply()), parsed(answer.response()), optional(answer.error()));
        Json::object([("reply", reply), ("response", response), ("error", error)])
    });
    Json::object([
        ("schema", parsed(Some(call.schema()))),
        ("instructions", call.instructions().into()),
        ("messages", Json::Array(messages.collect())),
        ("answers", Json::Array(answers.collect())),
    ])
}

/// JSON text as JSON, and any other text, such as an error page, as a string.
pub(super) fn parsed(text: Option<&str>) -> Json {
    text.map_or(Json::Null, |text| Json::parse(text).unwrap_or_else(|_| text.into()))
}

pub(super) fn optional(text: Option<&str>) -> Json {
    text.map_or(Json::Null, Json::from)
}

pub(super) fn number(number: impl Into<u64>) -> Json {
    Json::Number(number.into().to_string())
}

pub(super) fn text(value: impl Display) -> Json {
    Json::String(value.to_string())
}
