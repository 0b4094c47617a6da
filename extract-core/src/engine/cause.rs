//! The failure that led to an error, in a form that leaves the error `Clone` and unwind safe.

use std::error::Error;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// It is never changed after it is made, so a panic cannot leave it half written.
#[derive(Clone)]
pub(crate) struct Cause(Arc<AssertUnwindSafe<Box<dyn Error + Send + Sync>>>);

impl Cause {
    pub(crate) fn new(error: impl Error + Send + Sync + 'static) -> Cause {
        Cause(Arc::new(AssertUnwindSafe(Box::new(error))))
    }

    pub(crate) fn as_error(&self) -> &(dyn Error + 'static) {
        &***self.0
    }
}

impl fmt::Debug for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_error(), f)
    }
}
