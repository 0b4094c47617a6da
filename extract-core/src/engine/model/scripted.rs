//! A model that follows a script, for tests that run offline.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{BoxFuture, ErrorKind, Model, ModelError, Request, Response};
use crate::Dialect;

type Responder = dyn Fn(&Request) -> Result<Response, ModelError> + Send + Sync;

/// A [`Model`] that gives prepared answers in order, and keeps what it was asked.
///
/// Clones share the script and the requests, so a test can keep one and hand the other over.
///
/// ```
/// use extract_core::engine::model::{ErrorKind, Scripted};
///
/// let model = Scripted::new().fail(ErrorKind::CutOff).reply(r#"{"total": 9.5}"#);
/// assert!(model.requests().is_empty());
/// ```
#[derive(Clone)]
pub struct Scripted {
    dialect: Dialect,
    takes_files: bool,
    otherwise: Option<Arc<Responder>>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    script: VecDeque<Result<Response, ModelError>>,
    requests: Vec<Request>,
}

impl Scripted {
    /// An empty script, in [`Dialect::Full`], that takes no files. A call past its end fails with
    /// [`ErrorKind::Config`].
    pub fn new() -> Scripted {
        Scripted { dialect: Dialect::Full, takes_files: false, otherwise: None, state: Arc::default() }
    }

    /// Adds a reply with this text.
    #[must_use]
    pub fn reply(self, text: impl Into<String>) -> Scripted {
        self.respond(Response::new(text))
    }

    /// Adds a whole response.
    #[must_use]
    pub fn respond(self, response: Response) -> Scripted {
        self.state().script.push_back(Ok(response));
        self
    }

    /// Adds a failure: an [`ErrorKind`] or a [`ModelError`].
    #[must_use]
    pub fn fail(self, error: impl Into<ModelError>) -> Scripted {
        self.state().script.push_back(Err(error.into()));
        self
    }

    /// Answers every call past the script's end with `responder`. It suits a batch, whose calls come in no fixed order.
    #[must_use]
    pub fn otherwise(
        self,
        responder: impl Fn(&Request) -> Result<Response, ModelError> + Send + Sync + 'static,
    ) -> Scripted {
        Scripted { otherwise: Some(Arc::new(responder)), ..self }
    }

    /// Asks for schemas in this dialect.
    #[must_use]
    pub fn with_dialect(self, dialect: Dialect) -> Scripted {
        Scripted { dialect, ..self }
    }

    /// Takes images and scanned PDFs.
    #[must_use]
    pub fn with_files(self) -> Scripted {
        Scripted { takes_files: true, ..self }
    }

    /// What it has been asked, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Scripted {
    fn default() -> Scripted {
        Scripted::new()
    }
}

impl Model for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn takes_files(&self) -> bool {
        self.takes_files
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
        Box::pin(async move {
            self.state().requests.push(request.clone());
            let next = self.state().script.pop_front();
            let answer = next.or_else(|| self.otherwise.as_ref().map(|responder| responder(request)));
            let answer = answer.unwrap_or_else(|| {
                Err(ModelError::new(ErrorKind::Config).with_advice("its script has ended, so add a reply to it"))
            });
            if answer.as_ref().is_err_and(|error| error.kind() == ErrorKind::RateLimited) {
                request.report_throttle();
            }
            answer
        })
    }
}

impl fmt::Debug for Scripted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = self.state();
        let mut fields = f.debug_struct("Scripted");
        fields.field("answers_left", &state.script.len()).field("calls", &state.requests.len()).finish_non_exhaustive()
    }
}
