//! Where the service reports trouble that no caller is told of.

use std::fmt;
use std::sync::Arc;

/// Takes lines that hold no document data and no secret.
#[derive(Clone)]
pub(crate) struct Log(Arc<dyn Fn(&str) + Send + Sync>);

impl Log {
    pub(crate) fn new(write: impl Fn(&str) + Send + Sync + 'static) -> Log {
        Log(Arc::new(write))
    }

    pub(crate) fn warn(&self, line: impl fmt::Display) {
        (self.0)(&line.to_string());
    }
}

impl Default for Log {
    fn default() -> Log {
        Log::new(|line| tracing::warn!("{line}"))
    }
}
