//! The first step: from an input to the request that a model will be sent. It costs nothing.

use crate::__private::schema;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::Error;
use crate::engine::model::{Model, Request};
use crate::engine::source::Input;
use crate::{Date, Schema, Source};

/// A document that is ready to be [asked about](DynEngine::ask).
#[derive(Clone, Debug)]
pub struct Prepared {
    pub(super) input: Input,
    pub(super) request: Request,
}

impl Prepared {
    /// What the model will be sent first.
    pub fn request(&self) -> &Request {
        &self.request
    }
}

impl DynEngine {
    /// The first of the three steps of [`extract`](Self::extract): makes the request for a document. Nothing is sent.
    /// It blocks if pages have to be drawn for the model.
    ///
    /// # Errors
    ///
    /// If the engine has no model, or the model cannot take the document or the schema.
    pub fn prepare(&self, input: Input) -> Result<Prepared, Error> {
        let (root, model) = (self.judge.root(), self.require_model()?);
        let schema = schema::narrowed(root, model.dialect(), &self.offered_dates(input.source()));
        let request = self.request(&input, schema.map_err(Error::set_up)?, schema::instructions(root))?;
        Ok(Prepared { input, request })
    }

    pub(super) fn request(&self, input: &Input, schema: Schema, instructions: String) -> Result<Request, Error> {
        let (message, more) = input.messages_within(self.require_model()?.__file_limits())?;
        let request = Request::new(self.document(), schema, instructions, message);
        Ok(more.into_iter().fold(request, Request::with_message))
    }

    /// The dates that a schema is narrowed to; none if it is not narrowed.
    pub(super) fn offered_dates(&self, source: &Source) -> Vec<Date> {
        if self.narrows { source.printed_dates() } else { Vec::new() }
    }

    pub(super) fn require_model(&self) -> Result<&dyn Model, Error> {
        self.model.as_deref().ok_or_else(|| Error::set_up("the engine has no model; use `with_model`"))
    }
}
