//! Why the service could not be set up, or could not go on.

use std::fmt;

/// A failure to set up or to run the service. Its text says what to do, and holds no document data and no secret.
#[derive(Debug)]
pub struct Error {
    message: String,
    cause: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Error {
        Error { message: message.to_string(), cause: None }
    }

    /// What could not be done, and why not.
    pub(crate) fn caused(what: impl fmt::Display, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
        Error { message: format!("{what}: {cause}"), cause: Some(Box::new(cause)) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause.as_deref()?)
    }
}

impl From<extract_core::engine::Error> for Error {
    fn from(cause: extract_core::engine::Error) -> Error {
        Error { message: cause.to_string(), cause: Some(Box::new(cause)) }
    }
}
