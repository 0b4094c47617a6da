//! The second step: the conversation with the model. It is one ask, and more after a wrong shape if the caller allows it.

use std::fmt::{self, Write as _};

use tracing::Instrument as _;

use super::Prepared;
use super::attempts::is_too_much;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::Error;
use crate::engine::judging::WrongShape;
use crate::engine::message::Message;
use crate::engine::model::{self, ModelError, Request, Response, Usage};
use crate::engine::record::{Answer, RecordedFinding};
use crate::engine::source::Input;
use crate::long::{self, Long};

/// How the conversation about a document went, ready to be [kept](DynEngine::keep). `Debug` shows no document data.
#[derive(Clone)]
pub struct Asked {
    pub(super) input: Input,
    pub(super) conversation: Conversation,
}

/// An ask with its re-asks, or else what the parts of a long list have come to.
#[derive(Clone)]
pub(super) struct Conversation {
    pub(super) model: String,
    /// The last request, which has the messages of all the earlier ones.
    pub(super) request: Option<Request>,
    pub(super) answers: Vec<Answer>,
    pub(super) usage: Usage,
    /// JSON that passed gate 2.
    pub(super) value: Result<String, Error>,
}

/// What a reply must be.
#[derive(Clone, Copy)]
pub(super) enum Expected {
    Document,
    /// What some of a document's pages hold of it.
    Part(Long),
    /// The sorting of a file with this many pages.
    Sorting {
        count: u32,
    },
}

impl Asked {
    /// The model's last reply, whether or not it has the right shape.
    ///
    /// # Errors
    ///
    /// If that reply was refused, cut off or lost.
    pub fn reply(&self) -> Result<&str, &Error> {
        let Conversation { answers, value, .. } = &self.conversation;
        answers.last().and_then(Answer::reply).map_or(value.as_deref(), Ok)
    }

    /// Why the conversation gave no value of the right shape.
    pub fn error(&self) -> Option<&Error> {
        self.conversation.value.as_ref().err()
    }

    /// The tokens of every ask.
    pub fn usage(&self) -> Usage {
        self.conversation.usage
    }
}

impl fmt::Debug for Asked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Asked")
            .field("model", &self.conversation.model)
            .field("error", &self.error())
            .finish_non_exhaustive()
    }
}

impl DynEngine {
    /// The second of the three steps of [`extract`](Self::extract): asks the model. It neither reads nor writes the store,
    /// and so asks for the document whole, and asks no stronger model.
    ///
    /// # Errors
    ///
    /// Only if the engine has no model. A call that fails is an [`Asked`] too, so that the trail can keep it.
    pub async fn ask(&self, prepared: Prepared) -> Result<Asked, Error> {
        let Prepared { input, request } = prepared;
        Ok(Asked { input, conversation: self.converse(request, Expected::Document).await? })
    }

    pub(super) async fn converse(&self, mut request: Request, expected: Expected) -> Result<Conversation, Error> {
        let model = self.require_model()?;
        let (mut answers, mut usage) = (Vec::new(), Usage::default());
        let value = loop {
            let span = tracing::info_span!("ask", model = model.name(), number = answers.len() + 1);
            let response = match model.call(&request).instrument(span).await.and_then(Response::complete) {
                Ok(response) => response,
                Err(error) => {
                    let error = self.advised(error);
                    usage += error.usage();
                    let response = error.body().map(str::to_owned);
                    answers.push(Answer { reply: None, response, error: Some(error.to_string()) });
                    break Err(Error::from(error));
                }
            };
            usage += response.usage();
            let reply = response.text().to_owned();
            let shaped = self.off_the_task(move |engine| engine.shape(reply, expected)).await?;
            let shaped = shaped.map_err(|found| self.wrong_shape().with_findings(found));
            answers.push(Answer {
                reply: Some(response.text().to_owned()),
                response: response.body().map(str::to_owned),
                error: shaped.as_ref().err().map(Error::to_string),
            });
            let may_ask_again = answers.len() <= usize::from(self.reasks);
            match shaped {
                Err(error) if may_ask_again && error.findings().iter().all(|found| found.code != "input_limit") => {
                    let correction = Message::user(correction(error.findings()));
                    request = request.with_message(Message::assistant(response.text())).with_message(correction);
                }
                shaped => break shaped,
            }
        };
        Ok(Conversation { model: model.name().to_owned(), request: Some(request), answers, usage, value })
    }

    /// Gates 1 and 2.
    fn shape(&self, reply: String, expected: Expected) -> Result<String, WrongShape> {
        match expected {
            Expected::Document => self.judge.shape(&reply),
            Expected::Part(long) => match long.check(&reply) {
                Ok(()) => Ok(reply),
                Err(report) => Err(report.findings().iter().map(RecordedFinding::from).collect()),
            },
            Expected::Sorting { count } => self.check_sorting(&reply, count),
        }
    }

    /// Names `long` where it would have let the document be asked for in parts.
    fn advised(&self, error: ModelError) -> ModelError {
        match is_too_much(error.kind().name()) && !self.is_sorter() && long::could_be_declared(self.judge.root()) {
            true => error.with_more_advice("a list that is marked `#[extract(long)]` is asked for in parts"),
            false => error,
        }
    }

    /// The usual advice is to allow asking again, which is of no use to a caller who has.
    pub(super) fn wrong_shape(&self) -> Error {
        let error = ModelError::new(model::ErrorKind::WrongShape);
        if self.reasks == 0 { error } else { error.with_advice("use a model and a server that enforce schemas") }.into()
    }
}

/// What the model is told about a reply of the wrong shape. Rules never reach it: they run only on a good shape.
fn correction(findings: &[RecordedFinding]) -> String {
    let mut text = String::from("Your reply does not follow the schema:\n");
    for finding in findings {
        let place = if finding.path.is_empty() { "the reply" } else { &finding.path };
        // The message of a constraint may state a `local(...)` one, and a model that is told a bound meets it.
        let is_structural = matches!(
            finding.code(),
            "invalid_json" | "missing_key" | "unknown_key" | "duplicate_key" | "type" | "pages"
        );
        let fault = if is_structural { finding.message() } else { "read this again from the document" };
        let _ = writeln!(text, "- {place}: {fault}");
    }
    text + "Reply again with the whole JSON. Give each value as the document states it: never change one to make it fit."
}
