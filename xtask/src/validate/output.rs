//! What `validate` prints, for people or as JSON Lines.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use extract_core::__private::{Outcome, Quoted, Root};
use extract_core::Finding;
use serde::Serialize;

use super::input::Reply;
use crate::second_opinion::{Opinion, Suggestion};
use crate::text::printable;

#[derive(Clone, Copy)]
pub(super) enum Form {
    Json,
    /// For people. `worded` is the document's type, if every finding is to have its words.
    Drawn {
        worded: Option<&'static Root>,
    },
}

/// The text for some replies, and their counts.
pub(super) struct Output {
    form: Form,
    pub(super) text: String,
    accepted: usize,
    pub(super) rejected: usize,
    /// How often each check was skipped, in the lines that are not printed one by one.
    skipped: BTreeMap<String, usize>,
}

impl Output {
    pub(super) fn new(form: Form) -> Output {
        Output { form, text: String::new(), accepted: 0, rejected: 0, skipped: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, file: &str, reply: &Reply, (outcome, opinion): (Outcome, Opinion)) {
        let (report, accepted) = (&outcome.report, outcome.report.is_accepted());
        *(if accepted { &mut self.accepted } else { &mut self.rejected }) += 1;
        let input = reply.line.map_or_else(|| file.to_owned(), |line| format!("{file}:{line}"));
        // Neither writing to a `String` nor serializing a report can fail.
        let Form::Drawn { worded } = self.form else {
            let with_suggestion = |finding| Suggesting::new(finding, &opinion);
            let _ = writeln!(
                self.text,
                r#"{{"input":{},"accepted":{accepted},"value":{},"findings":{},"skipped":{},"truncated":{}{}}}"#,
                Quoted(&input),
                outcome.value.as_deref().unwrap_or("null"),
                serde_json::to_string(&Vec::from_iter(report.findings().iter().map(with_suggestion)))
                    .unwrap_or_default(),
                serde_json::to_string(report.skipped()).unwrap_or_default(),
                report.truncated(),
                member("confidence", &opinion.confidence) + &member("corrected", &opinion.corrected),
            );
            return;
        };
        let shown = report.show(&reply.bytes).in_file(file, reply.line.unwrap_or(1));
        let _ = write!(self.text, "{:#}", worded.map_or(shown, |root| shown.__with_words(root)));
        for (path, value) in &opinion.corrected {
            let _ = writeln!(self.text, "{input}: the second reader corrected {path} to {}", printable(value.get()));
        }
        if reply.line.is_some() {
            for skipped in report.skipped() {
                *self.skipped.entry(skipped.code().to_owned()).or_default() += 1;
            }
            return;
        }
        if report
            .findings()
            .iter()
            .any(|finding| finding.gate() == 1 && finding.message().contains("a second document"))
        {
            self.text.push_str("note: for a document on each line, name the file .jsonl or pass --lines\n\n");
        }
        let _ = writeln!(self.text, "{input}: {}", if accepted { "accepted" } else { "rejected" });
        for skipped in report.skipped() {
            let at = if skipped.path().is_empty() { "" } else { " at " };
            let _ =
                writeln!(self.text, "  skipped {}{at}{}: {}", skipped.code(), skipped.path(), reason(skipped.code()));
        }
    }

    pub(super) fn count(&mut self, other: Output) {
        self.accepted += other.accepted;
        self.rejected += other.rejected;
        for (code, times) in other.skipped {
            *self.skipped.entry(code).or_default() += times;
        }
    }

    pub(super) fn summary(&self) -> String {
        let times = |count: usize| if count == 1 { "once".to_owned() } else { format!("{count} times") };
        let skipped =
            self.skipped.iter().map(|(code, count)| format!("skipped {code} {}: {}\n", times(*count), reason(code)));
        skipped.chain([format!("{} accepted, {} rejected\n", self.accepted, self.rejected)]).collect()
    }
}

/// A finding, with the second reader's choice if it is a doubt.
#[derive(Serialize)]
struct Suggesting<'a> {
    #[serde(flatten)]
    finding: &'a Finding,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<&'a Suggestion>,
}

impl<'a> Suggesting<'a> {
    fn new(finding: &'a Finding, opinion: &'a Opinion) -> Suggesting<'a> {
        let suggestion = opinion.suggestions.get(finding.path()).filter(|_| finding.code() == "doubted");
        Suggesting { finding, suggestion }
    }
}

/// A further member of a JSON object; nothing if the map is empty.
fn member(key: &str, map: &BTreeMap<String, impl Serialize>) -> String {
    if map.is_empty() {
        String::new()
    } else {
        format!(r#","{key}":{}"#, serde_json::to_string(map).unwrap_or_default())
    }
}

fn reason(code: &str) -> &'static str {
    match code {
        "not_in_source" => "there is no --source",
        "row_missed" => "there is no --source, or the list is empty",
        _ => "a value that it reads is null",
    }
}
