//! What a reader makes of one value.

use std::fmt;

use extract_core::ground::Place;

use crate::candidates::{Candidates, Sheet, with_printed_decimals};
use crate::graph::ValueId;
use crate::model::Prediction;
use crate::reader::Mode;
use crate::value::Value;

/// What a reader makes of one value.
#[derive(Clone, Debug)]
pub struct Score {
    pub(crate) path: String,
    pub(crate) confidence: f64,
    pub(crate) choice: Option<Choice>,
    pub(crate) is_chosen: bool,
    pub(crate) threshold: f64,
    pub(crate) mode: Mode,
}

impl Score {
    /// The value's JSON Pointer.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The reader's probability that the field means this value, from 0 to 1. It is 0 for one that is not printed.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// Whether the confidence is below the reader's [threshold](crate::Reader::threshold).
    pub fn is_doubted(&self) -> bool {
        self.confidence < self.threshold
    }

    /// The value that the reader finds likeliest, which may be this one. It has none in a list, or without text.
    pub fn choice(&self) -> Option<&Choice> {
        self.choice.as_ref()
    }

    /// The reader's choice, if the value is doubted and the choice is another.
    pub fn suggestion(&self) -> Option<&Choice> {
        self.choice().filter(|_| self.is_doubted() && !self.is_chosen)
    }

    /// The message of a finding that doubts it. It holds no document data.
    pub fn expectation(&self) -> String {
        format!("expected a value that the second reader is sure of, to at least {}", self.threshold)
    }

    /// A doubt in a clerk's words, which hold document data.
    pub fn explanation(&self) -> String {
        match self.suggestion().map(Choice::json) {
            None => "The second reader is not sure of this value. Compare it with the document.".to_owned(),
            Some("null") => "The second reader would leave this empty.".to_owned(),
            Some(json) => {
                let text = serde_json::from_str::<String>(json).map(|text| format!("“{text}”"));
                format!("The second reader would choose {}.", text.as_deref().unwrap_or(json))
            }
        }
    }

    /// In [`Mode::Correct`], the suggestion that may replace the value, as it reaches the threshold.
    pub fn correction(&self) -> Option<&Choice> {
        self.suggestion().filter(|choice| self.mode == Mode::Correct && choice.confidence >= self.threshold)
    }
}

/// The value that a reader would give to a field. It is document data, so `Debug` does not show it.
#[derive(Clone)]
pub struct Choice {
    json: String,
    confidence: f64,
    place: Option<Place>,
}

impl Choice {
    pub(crate) fn new(
        sheet: &Sheet<'_>,
        candidates: &Candidates,
        prediction: &Prediction,
        id: ValueId,
    ) -> Option<Choice> {
        let (value, words) = candidates.place(prediction.best_place(&candidates.graph, id)?);
        let json = match value {
            Value::Unprinted => return None,
            Value::Null => "null".to_owned(),
            Value::Amount(amount) => with_printed_decimals(sheet, amount, &words).to_string(),
            Value::Date(date) => format!("\"{date}\""),
            Value::String(_) => serde_json::Value::from(sheet.printed(words.clone())).to_string(),
        };
        Some(Choice { json, confidence: prediction.confidence(id), place: sheet.transcript.place(words) })
    }

    /// The value as JSON: a number, a string, or `null`.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The reader's probability for it.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The likeliest place that prints it, with its boxes. Null has none.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }
}

impl fmt::Debug for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Choice")
            .field("confidence", &self.confidence)
            .field("place", &self.place)
            .finish_non_exhaustive()
    }
}
