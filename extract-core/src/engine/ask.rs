//! The conversation with the model: one ask, and more after a wrong shape if the caller allows it.

use std::fmt::Write as _;

use tracing::Instrument as _;

use super::any::AnyEngine;
use super::model::{self, Message, Model, ModelError, Request, Response, Usage};
use super::source::Input;
use super::{Answer, Call, Error, ErrorKind, RecordedFinding, SentMessage};
use crate::__private::{Root, schema};

/// How a conversation went.
pub(super) struct Asked {
    pub(super) call: Call,
    pub(super) usage: Usage,
    /// Wire text that passed gate 2.
    pub(super) value: Result<String, Error>,
}

/// The first request about a document. `narrow` offers each `grounded` date only the printed dates.
pub fn request(root: &'static Root, model: &dyn Model, input: &Input, narrow: bool) -> Result<Request, Error> {
    let dates = if narrow { input.source().printed_dates() } else { Vec::new() };
    let schema =
        schema::narrowed(root, model.dialect(), &dates).map_err(|error| Error::new(ErrorKind::Usage, error))?;
    Ok(Request::new(root.name, schema, schema::instructions(root), input.message(model.takes_files())?))
}

impl AnyEngine {
    pub(super) async fn ask(&self, model: &dyn Model, mut request: Request) -> Asked {
        let (mut answers, mut usage) = (Vec::new(), Usage::default());
        let value = loop {
            let span = tracing::info_span!("ask", model = model.name(), number = answers.len() + 1);
            let response = match model.call(&request).instrument(span).await.and_then(Response::complete) {
                Ok(response) => response,
                Err(error) => {
                    usage += error.usage();
                    let response = error.body().map(str::to_owned);
                    answers.push(Answer { reply: None, response, error: Some(error.to_string()) });
                    break Err(Error::from(error));
                }
            };
            usage += response.usage();
            let shaped = self.shape(response.text(), None);
            let shaped = shaped.map_err(|found| self.wrong_shape().with_findings(found));
            answers.push(Answer {
                reply: Some(response.text().to_owned()),
                response: response.body().map(str::to_owned),
                error: shaped.as_ref().err().map(Error::to_string),
            });
            let may_ask_again = answers.len() <= usize::from(self.reasks.min(AnyEngine::MAX_REASKS));
            match shaped {
                Err(error) if may_ask_again && error.findings().iter().all(|found| found.code != "input_limit") => {
                    let correction = Message::user(correction(error.findings()));
                    request = request.with_message(Message::assistant(response.text())).with_message(correction);
                }
                shaped => break shaped,
            }
        };
        let call = Call {
            schema: request.schema().as_str().to_owned(),
            instructions: request.instructions().to_owned(),
            messages: request.messages().iter().map(SentMessage::new).collect(),
            answers,
        };
        Asked { call, usage, value }
    }

    /// The usual advice is to allow asking again, which is of no use to a caller who has.
    fn wrong_shape(&self) -> Error {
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
        let is_structural =
            matches!(finding.code(), "invalid_json" | "missing_key" | "unknown_key" | "duplicate_key" | "type");
        let fault = if is_structural { finding.message() } else { "read this again from the document" };
        let _ = writeln!(text, "- {place}: {fault}");
    }
    text + "Reply again with the whole JSON. Give each value as the document states it: never change one to make it fit."
}
