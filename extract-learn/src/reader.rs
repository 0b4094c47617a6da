//! A learned reader: what it is for, the threshold that it applies, and its scores for a value.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use extract_core::Source;

use crate::bound::Certification;
use crate::candidates::{Candidates, Sheet};
use crate::error::{Error, Fault};
use crate::file;
use crate::model::Model;
use crate::score::{Choice, Score};
use crate::value::{Kind, Leaves, is_listed};

/// The threshold of a reader that has no certified one.
const DEFAULT_THRESHOLD: f64 = 0.9;

/// What a reader does about a value that it would not have chosen. Each mode is certified apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// It doubts the value, and a person decides.
    Doubt,
    /// It also offers its own choice as a [correction](Score::correction), where that reaches the threshold.
    Correct,
}

/// Has learned which printed value each of some fields means. It is cheap to clone.
#[derive(Clone)]
pub struct Reader {
    learned: Arc<Learned>,
    fingerprint: String,
    mode: Mode,
}

/// What a learned file holds.
#[derive(Clone)]
pub(crate) struct Learned {
    pub(crate) document: String,
    pub(crate) version: u32,
    pub(crate) examples: usize,
    pub(crate) fields: Vec<Field>,
    /// For doubting, and for correcting.
    pub(crate) certifications: Option<[Certification; 2]>,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) pointer: String,
    pub(crate) kind: Kind,
    pub(crate) model: Model,
}

impl Reader {
    pub(crate) fn new(learned: Learned) -> Reader {
        Reader { fingerprint: file::checksum(&learned), learned: Arc::new(learned), mode: Mode::Doubt }
    }

    /// Reads a learned file. It names its [type](Self::document) and that type's [version](Self::version).
    ///
    /// # Errors
    ///
    /// If the file is damaged, or has an unknown format.
    pub fn from_json(file: impl AsRef<[u8]>) -> Result<Reader, Error> {
        Ok(Reader::new(file::read(file.as_ref())?))
    }

    /// The learned file. It holds weights at the hashes of features, and no text of any document.
    pub fn to_json(&self) -> String {
        file::write(&self.learned)
    }

    /// The reader for a later version of its type. `moved` gives each field's pointer in that version, or `None` if
    /// the field is gone.
    ///
    /// # Errors
    ///
    /// If the version is earlier than the reader's, or a field is gone or has moved into or out of a list.
    pub fn with_version(
        mut self,
        version: u32,
        mut moved: impl FnMut(&str) -> Option<String>,
    ) -> Result<Reader, Error> {
        if version < self.version() {
            return Err(Fault::OtherVersion { learned: self.version(), wanted: version }.into());
        }
        let learned = Arc::make_mut(&mut self.learned);
        learned.version = version;
        for field in &mut learned.fields {
            let pointer = moved(&field.pointer).filter(|pointer| is_listed(pointer) == field.model.listed);
            field.pointer = pointer.ok_or_else(|| Fault::FieldLost { field: field.pointer.clone(), version })?;
        }
        Ok(self)
    }

    /// The reader in another mode, with that mode's threshold. It begins in [`Mode::Doubt`].
    ///
    /// # Errors
    ///
    /// For [`Mode::Correct`], if it was learned with a target that its corrections did not meet.
    pub fn with_mode(self, mode: Mode) -> Result<Reader, Error> {
        if mode == Mode::Correct && self.certification(mode).is_some_and(|tried| tried.threshold().is_none()) {
            return Err(Fault::NotCertified.into());
        }
        Ok(Reader { mode, ..self })
    }

    /// The name of its type.
    pub fn document(&self) -> &str {
        &self.learned.document
    }

    /// The version of the type that its fields are named in.
    pub fn version(&self) -> u32 {
        self.learned.version
    }

    /// The pointers of its fields.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.learned.fields.iter().map(|field| field.pointer.as_str())
    }

    /// How many examples it learned from.
    pub fn examples(&self) -> usize {
        self.learned.examples
    }

    /// The SHA-256 of what was learned or loaded, in hexadecimal. Audits count for one fingerprint and one mode.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// Its mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// What came of [`Learner::with_max_wrong`](crate::Learner::with_max_wrong) for `mode`, if it was asked for.
    pub fn certification(&self, mode: Mode) -> Option<&Certification> {
        self.learned.certifications.as_ref().map(|[doubt, correct]| if mode == Mode::Doubt { doubt } else { correct })
    }

    /// The confidence below which it doubts a value: the certified one of its mode, or else 0.9, with no promise.
    pub fn threshold(&self) -> f64 {
        self.certification(self.mode).and_then(Certification::threshold).unwrap_or(DEFAULT_THRESHOLD)
    }

    /// Scores the learned fields of `value`, which is JSON in the type's wire form. A field outside a list always has
    /// a score, also if it is null or missing. In a list, each value that is not null has one.
    ///
    /// # Errors
    ///
    /// If `value` is not JSON.
    pub fn score(&self, source: &Source, value: &str) -> Result<Vec<Score>, Error> {
        let (leaves, sheet) = (Leaves::parse(value).ok_or(Fault::Value)?, Sheet::new(source));
        let (mut by_kind, mut scores) = (BTreeMap::new(), Vec::new());
        // Without text, the reader cannot even say that a field is rightly null.
        let has_text = !sheet.words().is_empty();
        for Field { pointer, kind, model } in &self.learned.fields {
            let candidates = by_kind.entry(*kind).or_insert_with(|| Candidates::new(&sheet, *kind));
            let prediction = model.predict(&candidates.graph);
            let chosen = (has_text && !model.listed).then(|| prediction.choice());
            for (path, value) in leaves.values(pointer, *kind) {
                let id = candidates.id(value);
                scores.push(Score {
                    path: path.to_owned(),
                    confidence: if has_text { prediction.confidence(id) } else { 0.0 },
                    choice: chosen.and_then(|chosen| Choice::new(&sheet, candidates, &prediction, chosen)),
                    is_chosen: chosen == Some(id),
                    threshold: self.threshold(),
                    mode: self.mode,
                });
            }
        }
        Ok(scores)
    }

    #[cfg(feature = "engine")]
    pub(crate) fn require_document(&self, document: &str) -> Result<(), Fault> {
        if self.document() == document {
            return Ok(());
        }
        Err(Fault::OtherType { learned: self.document().to_owned(), wanted: document.to_owned() })
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("document", &self.document())
            .field("version", &self.version())
            .field("fields", &self.fields().collect::<Vec<_>>())
            .field("mode", &self.mode)
            .finish_non_exhaustive()
    }
}
