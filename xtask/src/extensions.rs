//! The checks and decoders that a project adds to the engine.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use extract_core::engine::source::{Decoder, InputFile, SourceError};
use extract_core::engine::{Check, DynEngine};

/// The wrappers keep `Xtask` unwind safe.
#[derive(Default)]
pub(crate) struct Extensions {
    /// Each check, with the name of the type that it is for.
    checks: AssertUnwindSafe<Vec<(&'static str, Arc<dyn Check>)>>,
    decoders: AssertUnwindSafe<Vec<Arc<dyn Decoder>>>,
}

impl Extensions {
    pub(crate) fn add_check(&mut self, document: &'static str, check: impl Check + 'static) {
        self.checks.push((document, Arc::new(check)));
    }

    pub(crate) fn add_decoder(&mut self, decoder: impl Decoder + 'static) {
        self.decoders.push(Arc::new(decoder));
    }

    /// Gives `engine` the decoders, and the checks of its type.
    pub(crate) fn apply(&self, engine: DynEngine) -> DynEngine {
        let document = engine.document();
        let checks = self.checks.iter().filter(|(name, _)| *name == document).map(|(_, check)| Arc::clone(check));
        self.decoders.iter().cloned().fold(checks.fold(engine, DynEngine::with_check), DynEngine::with_decoder)
    }

    /// Opens a file that the decoders may read.
    pub(crate) fn open(&self, path: &Path) -> Result<InputFile, SourceError> {
        Ok(self.decoders.iter().cloned().fold(InputFile::open(path)?, InputFile::with_decoder))
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Extensions");
        fields.field("checks", &self.checks.len()).field("decoders", &self.decoders.len()).finish()
    }
}
