//! Work on a thread of its own, so that a file which makes the interpreter panic or loop fails alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::{SourceError, document};

/// The parser recurses through objects 512 deep in forms 50 deep, and a stack overflow cannot be caught.
const STACK_BYTES: usize = 64 << 20;
/// About a thousand dense pages.
const MAX_GLYPHS: usize = 5_000_000;

/// The work that one file may still take.
#[derive(Default)]
pub(super) struct Budget {
    glyphs: AtomicUsize,
    cancelled: AtomicBool,
}

impl Budget {
    /// Whether to go on. The interpreter cannot be told to stop, so its thread is unwound, which runs no panic hook.
    pub(super) fn spend(&self, glyphs: usize) -> bool {
        if glyphs > 0 {
            self.glyphs.fetch_add(glyphs, Relaxed);
        }
        let spent = self.is_overdrawn() || self.cancelled.load(Relaxed);
        if spent && cfg!(panic = "unwind") {
            std::panic::resume_unwind(Box::new(()));
        }
        !spent
    }

    /// Ends the thread if its result is no longer awaited.
    pub(super) fn check(&self) {
        self.spend(0);
    }

    fn is_overdrawn(&self) -> bool {
        self.glyphs.load(Relaxed) > MAX_GLYPHS
    }
}

pub(super) fn within<T: Send + 'static>(
    timeout: Duration,
    work: impl FnOnce(&Budget) -> Result<T, SourceError> + Send + 'static,
) -> Result<T, SourceError> {
    let (sender, receiver) = mpsc::channel();
    let budget = Arc::new(Budget::default());
    let shared = Arc::clone(&budget);
    std::thread::Builder::new()
        .name(String::from("pdf"))
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(work(&shared)).is_ok())
        .map_err(|error| SourceError::unreadable(format!("no thread can be started to read the PDF: {error}")))?;
    match receiver.recv_timeout(timeout) {
        _ if budget.is_overdrawn() => Err(SourceError::too_large("the PDF has too much text to read: select pages")),
        Ok(result) => result,
        Err(RecvTimeoutError::Disconnected) => Err(document::damaged()),
        Err(RecvTimeoutError::Timeout) => {
            budget.cancelled.store(true, Relaxed);
            Err(SourceError::unreadable(format!(
                "the PDF was not read within {timeout:?}: select pages, or print it to a new PDF"
            )))
        }
    }
}
