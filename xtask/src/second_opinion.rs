//! The gates on a reply that has no record, and after them the second reader, if `--learned` gave one.

use std::collections::BTreeMap;

use extract_core::__private::{AnyDocument, Options, Outcome};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::project::Project;

/// All that judges the replies for one type.
pub(crate) struct Gates {
    pub(crate) document: &'static AnyDocument,
    #[cfg(feature = "engine")]
    reader: Option<extract_learn::Reader>,
}

/// What the second reader made of a value. It is empty without one.
#[derive(Default)]
pub(crate) struct Opinion {
    /// By the pointer of each learned value.
    pub(crate) confidence: BTreeMap<String, f64>,
    /// How many findings it added to the report.
    pub(crate) doubted: usize,
    /// By the pointer of a doubted value.
    pub(crate) suggestions: BTreeMap<String, Suggestion>,
    /// The values that replaced the reply's, by their pointers.
    pub(crate) corrected: BTreeMap<String, Box<RawValue>>,
}

/// It serializes as a record's does.
#[derive(Serialize)]
pub(crate) struct Suggestion {
    value: Box<RawValue>,
    location: Option<serde_json::Value>,
}

#[cfg(not(feature = "engine"))]
impl Gates {
    pub(crate) fn new(_: &Project, document: &'static AnyDocument) -> anyhow::Result<Gates> {
        Ok(Gates { document })
    }

    pub(crate) fn has_reader(&self) -> bool {
        false
    }

    pub(crate) fn run(&self, reply: &[u8], options: &Options<'_>) -> (Outcome, Opinion) {
        (self.document.run(reply, options), Opinion::default())
    }
}

#[cfg(feature = "engine")]
mod with_reader {
    use extract_core::__private::{Grounding, Json};
    use extract_core::Source;
    use extract_core::engine::DynEngine;
    use extract_core::engine::store::Sqlite;
    use extract_learn::{Reader, Score, SecondReader};

    use super::{AnyDocument, Gates, Opinion, Options, Outcome, Project, RawValue, Suggestion};

    impl Gates {
        pub(crate) fn new(project: &Project, document: &'static AnyDocument) -> anyhow::Result<Gates> {
            let Some(reader) = project.extensions.learned().reader(document.root.name)? else {
                return Ok(Gates { document, reader: None });
            };
            // The engine only tells the reader today's names of its fields.
            let check = SecondReader::new(reader, DynEngine::new(document.root.name, Sqlite::in_memory()?)?)?;
            Ok(Gates { document, reader: Some(check.reader().clone()) })
        }

        pub(crate) fn has_reader(&self) -> bool {
            self.reader.is_some()
        }

        pub(crate) fn run(&self, reply: &[u8], options: &Options<'_>) -> (Outcome, Opinion) {
            let (mut outcome, mut opinion) = (self.document.run(reply, options), Opinion::default());
            let Some(reader) = &self.reader else { return (outcome, opinion) };
            let no_text = Source::new("");
            let source = if let Grounding::Source(source) = options.grounding { source } else { &no_text };
            let mut scores = scores_of(reader, source, &outcome);
            if let Some(corrected) = self.corrected(&outcome, &scores, options) {
                let corrections =
                    scores.iter().filter_map(|it| Some((it.path().into(), raw(it.correction()?.json())?)));
                opinion.corrected = corrections.collect();
                outcome = corrected;
                scores = scores_of(reader, source, &outcome);
            }
            for score in &scores {
                opinion.confidence.insert(score.path().to_owned(), (score.confidence() * 10_000.0).floor() / 10_000.0);
                opinion.suggestions.extend(suggestion(score).map(|suggestion| (score.path().to_owned(), suggestion)));
                if score.is_doubted() {
                    opinion.doubted += 1;
                    let choice = score.suggestion().map(|choice| ("the second reader's choice", choice.json().into()));
                    outcome.report.__add_error(
                        "doubted",
                        SecondReader::NAME,
                        score.path(),
                        score.expectation(),
                        choice,
                    );
                }
            }
            (outcome, opinion)
        }

        /// What the gates make of the value with its corrections, if it has some and keeps its shape.
        fn corrected(&self, outcome: &Outcome, scores: &[Score], options: &Options<'_>) -> Option<Outcome> {
            let mut corrections = scores.iter().filter_map(|it| Some((it.path(), it.correction()?))).peekable();
            corrections.peek()?;
            let mut value = Json::parse(outcome.value.as_ref()?).ok()?;
            for (path, choice) in corrections {
                *value.pointer_mut(path)? = Json::parse(choice.json()).ok()?;
            }
            Some(self.document.run(value.to_string().as_bytes(), options)).filter(|outcome| outcome.value.is_some())
        }
    }

    /// A reply of the wrong shape has no scores. Wire text is JSON, which is all that scoring asks.
    fn scores_of(reader: &Reader, source: &Source, outcome: &Outcome) -> Vec<Score> {
        outcome.value.as_ref().and_then(|value| reader.score(source, value).ok()).unwrap_or_default()
    }

    fn suggestion(score: &Score) -> Option<Suggestion> {
        let choice = score.suggestion()?;
        let location = |place| serde_json::json!({"path": score.path(), "count": 1, "places": [place]});
        Some(Suggestion { value: raw(choice.json())?, location: choice.place().map(location) })
    }

    fn raw(json: &str) -> Option<Box<RawValue>> {
        RawValue::from_string(json.to_owned()).ok()
    }
}
