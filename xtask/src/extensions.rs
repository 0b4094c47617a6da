//! The checks and decoders that a project adds to the engine, and the formats that every command reads.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use extract_core::engine::source::{Decoder, InputFile, SourceError};
use extract_core::engine::{Check, DynEngine};
use extract_formats::{Formats, Isolation, Ocr};

use crate::learned::Learned;

/// How many containers may stand around a single document, as in a batch.
const MAX_NESTING: usize = 8;

/// The wrappers keep `Xtask` unwind safe.
#[derive(Default)]
pub(crate) struct Extensions {
    /// Each check, with the name of the type that it is for.
    checks: AssertUnwindSafe<Vec<(&'static str, Arc<dyn Check>)>>,
    decoders: AssertUnwindSafe<Vec<Arc<dyn Decoder>>>,
    isolation: OnceLock<Isolation>,
    ocr: AssertUnwindSafe<OnceLock<Ocr>>,
    learned: OnceLock<Learned>,
}

impl Extensions {
    pub(crate) fn add_check(&mut self, document: &'static str, check: impl Check + 'static) {
        self.checks.push((document, Arc::new(check)));
    }

    pub(crate) fn add_decoder(&mut self, decoder: impl Decoder + 'static) {
        self.decoders.push(Arc::new(decoder));
    }

    pub(crate) fn use_isolation(&self, isolation: Isolation) {
        self.isolation.get_or_init(|| isolation);
    }

    pub(crate) fn use_ocr(&self, ocr: Ocr) {
        self.ocr.get_or_init(|| ocr);
    }

    pub(crate) fn use_learned(&self, learned: Learned) {
        self.learned.get_or_init(|| learned);
    }

    /// This command's learned files.
    pub(crate) fn learned(&self) -> &Learned {
        self.learned.get_or_init(Learned::default)
    }

    /// The formats, with this command's isolation and OCR.
    pub(crate) fn formats(&self) -> Formats {
        let formats = self.isolation.get().cloned().into_iter().fold(Formats::new(), Formats::with_isolation);
        self.ocr.get().cloned().into_iter().fold(formats, Formats::with_ocr)
    }

    /// The project's decoders, and after them the formats.
    fn decoders(&self) -> impl Iterator<Item = Arc<dyn Decoder>> {
        self.decoders.iter().cloned().chain([Arc::new(self.formats()) as Arc<dyn Decoder>])
    }

    /// Gives `engine` the decoders, and the checks of its type.
    pub(crate) fn apply(&self, engine: DynEngine) -> DynEngine {
        let document = engine.document();
        let checks = self.checks.iter().filter(|(name, _)| *name == document).map(|(_, check)| Arc::clone(check));
        self.decoders().fold(checks.fold(engine, DynEngine::with_check), DynEngine::with_decoder)
    }

    /// Opens a file that the decoders may read. A container that holds one document, as most mails do, stands for that.
    pub(crate) fn open(&self, path: &Path) -> Result<InputFile, SourceError> {
        let (mut file, mut name) =
            (self.decoders().fold(InputFile::open(path)?, InputFile::with_decoder), path.to_owned());
        for _ in 0..=MAX_NESTING {
            let Some(within) = file.unpack()? else { return Ok(file) };
            let [only] = <[InputFile; 1]>::try_from(within).map_err(|all| {
                SourceError::unsupported(format!(
                    "it holds {} documents: save the one that you mean, and name that",
                    all.len()
                ))
            })?;
            name.extend(only.name().and_then(Path::file_name));
            file = only.with_name(&name);
        }
        Err(SourceError::too_large(format!("the file lies within more than {MAX_NESTING} containers: unpack it first")))
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Extensions");
        fields.field("checks", &self.checks.len()).field("decoders", &self.decoders.len()).finish()
    }
}
