//! A reader as a check of the engine.

use extract_core::Source;
use extract_core::engine::model::BoxFuture;
use extract_core::engine::{Check, CheckError, CheckFinding, Record, Subject};

use crate::error::{Error, Fault};
use crate::reader::Reader;
use crate::score::Score;

/// Gives the error `doubted` to each value below the threshold, unless a person has set that value.
///
/// It changes no value, in any mode. On a record of another type or version it fails, so the record is `unchecked`.
impl Check for Reader {
    fn name(&self) -> &str {
        "second_reader"
    }

    fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        Box::pin(async move { Ok(self.doubts(subject.record(), subject.source())?) })
    }
}

impl Reader {
    fn doubts(&self, record: &Record, source: Option<&Source>) -> Result<Vec<CheckFinding>, Error> {
        self.require_document(record.document())?;
        if record.version() != self.version() {
            return Err(Fault::OtherVersion { learned: self.version(), wanted: record.version() }.into());
        }
        let source = source.cloned().unwrap_or_else(|| Source::new(""));
        let scores = self.score(&source, record.value().ok_or(Fault::Value)?)?;
        let doubted =
            scores.iter().filter(|score| score.is_doubted()).map(|score| (present(record, score.path()), score));
        let mut doubted: Vec<_> = doubted.filter(|(path, _)| record.amendment_at(path).is_none()).collect();
        doubted.dedup_by_key(|(path, _)| *path);
        let message = format!("expected a value that the second reader is sure of, to at least {}", self.threshold());
        let finding =
            |(path, score)| CheckFinding::error(path, "doubted", &message).with_explanation(explanation(score));
        Ok(doubted.into_iter().map(finding).collect())
    }
}

/// `path`, or the nearest value around it that the record has: a field of an object that is null has no place.
fn present<'a>(record: &Record, path: &'a str) -> &'a str {
    let mut outwards = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
    outwards.find(|path| record.value_at(path).is_some()).unwrap_or_default()
}

fn explanation(score: &Score) -> String {
    match score.suggestion().map(|choice| choice.json()) {
        None => "The second reader is not sure of this value. Compare it with the document.".to_owned(),
        Some("null") => "The second reader would leave this empty.".to_owned(),
        Some(json) => {
            let words =
                serde_json::from_str::<String>(json).map_or_else(|_| json.to_owned(), |text| format!("“{text}”"));
            format!("The second reader would choose {words}.")
        }
    }
}
