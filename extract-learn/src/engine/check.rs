//! A reader as a check of the engine.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use extract_core::Source;
use extract_core::engine::model::BoxFuture;
use extract_core::engine::{Audit, Check, CheckError, CheckFinding, DynEngine, Record, Records, Subject};

use crate::bound::{Audits, Rate};
use crate::error::{Error, Fault};
use crate::reader::{Mode, Reader};
use crate::score::Score;

/// How long the verdict of the audits is used before they are read again.
const AUDITS_KEPT: Duration = Duration::from_secs(10);

/// A [`Reader`] as a [`Check`] of the engine.
///
/// It gives each learned field a confidence. A value below the threshold gets the error `doubted`, with the reader's own
/// choice as its suggestion, unless a person has set that value. In [`Mode::Correct`] the engine takes a suggestion that
/// reaches the threshold.
///
/// Once the audits contradict the reader's certificate for a model, each record from that model gets the warning
/// `bound_contradicted`, so that only a person can submit it.
///
/// ```
/// use extract_core::engine::{Engine, model::Scripted, source::Input, store::Sqlite};
/// use extract_core::{Source, prelude::*};
/// use extract_learn::{Example, Learner, SecondReader};
///
/// #[derive(Extract)]
/// #[extract(document = "bill")]
/// struct Bill {
///     due: Decimal,
/// }
///
/// # tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
/// let text = |due: u32| format!("Amount due {due}.50\nCredit limit {}.00", due * 37 % 90 + 10);
/// let examples = (10..40).map(|due| Example::new(Source::new(text(due)), format!(r#"{{"due": {due}.50}}"#)));
/// let reader = Learner::new("bill", 1).learn(examples)?;
///
/// let engine = Engine::<Bill>::new(Sqlite::in_memory()?).with_model(Scripted::new().reply(r#"{"due": 60.00}"#));
/// let engine = engine.clone().with_check(SecondReader::new(reader, engine)?);
/// let record = engine.extract("bill-1", Input::text(text(50)), "importer").await?;
/// assert_eq!(record.findings()[0].suggestion(), Some("50.50"));
/// # Ok::<(), Box<dyn std::error::Error>>(()) })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SecondReader {
    reader: Reader,
    records: Records,
    contradicted: Mutex<Option<Contradicted>>,
}

/// The models whose audits contradict the certificate, and when that was found.
struct Contradicted {
    models: BTreeSet<Option<String>>,
    at: Instant,
}

impl SecondReader {
    /// Its [name](Check::name) as a check.
    pub const NAME: &'static str = "second_reader";

    /// For the type and the store of `engine`. The reader's fields follow the type's renames.
    ///
    /// # Errors
    ///
    /// If the reader is for another type or a later version, or the type no longer has one of its fields.
    pub fn new(reader: Reader, engine: impl Into<DynEngine>) -> Result<SecondReader, Error> {
        let (engine, learned) = (engine.into(), reader.version());
        reader.require_document(engine.document())?;
        let reader = reader.with_version(engine.version(), |field| engine.renamed_field(field, learned))?;
        Ok(SecondReader { reader, records: engine.records().clone(), contradicted: Mutex::new(None) })
    }

    /// Its reader, with the names that the fields have today.
    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// Those of `audits` that were drawn under this learned file, in this mode.
    fn own<'a>(&self, audits: &'a [Audit]) -> impl Iterator<Item = &'a Audit> + use<'a> {
        let version = self.version();
        audits.iter().filter(move |audit| audit.check_version(SecondReader::NAME) == version.as_deref())
    }

    /// The outcomes of those `audits` that were drawn under this learned file and mode, of one model's values. Only a learned
    /// field makes one wrong.
    pub fn outcomes(&self, audits: &[Audit], model: Option<&str>) -> Audits {
        let is_learned = |corrected: &String| {
            let is_around = |field: &str| field.strip_prefix(corrected).is_some_and(|rest| rest.starts_with('/'));
            self.reader.fields().any(|field| field == corrected || is_around(field))
        };
        let audits = self.own(audits).filter(|audit| audit.model() == model);
        Audits::new(audits.map_while(Audit::corrected).map(|corrected| corrected.iter().any(is_learned)))
    }

    /// The target that is certified for its mode.
    pub fn certified(&self) -> Option<Rate> {
        let certification = self.reader.certification(self.reader.mode())?;
        certification.threshold().map(|_| certification.max_wrong())
    }

    async fn findings(&self, record: &Record, source: Option<&Source>) -> Result<Vec<CheckFinding>, CheckError> {
        let source = source.cloned().unwrap_or_else(|| Source::new(""));
        let scores = self.reader.score(&source, record.value().ok_or(Error::from(Fault::Value))?)?;
        let mut findings = Vec::from_iter(scores.iter().map(|it| CheckFinding::confidence(it.path(), it.confidence())));
        let doubted =
            scores.iter().filter(|score| score.is_doubted()).map(|score| (present(record, score.path()), score));
        let mut doubted: Vec<_> = doubted.filter(|(path, _)| record.amendment_at(path).is_none()).collect();
        doubted.dedup_by_key(|(path, _)| *path);
        findings.extend(doubted.into_iter().map(|(path, score)| doubt(path, score)));
        if let Some(target) = self.certified()
            && self.is_contradicted(target, record.model()).await?
        {
            let message = format!(
                "the audits show that more than {target} of the accepted documents are wrong; learn again before \
                 records are submitted automatically"
            );
            let words = "Spot checks found too many mistakes in documents that looked clean. Compare each value with \
                         the document.";
            findings.push(CheckFinding::warning("", "bound_contradicted", message).with_explanation(words));
        }
        Ok(findings)
    }

    async fn is_contradicted(&self, target: Rate, model: Option<&str>) -> Result<bool, CheckError> {
        let (model, known) =
            (model.map(str::to_owned), || self.contradicted.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(known) = known().as_ref().filter(|known| known.at.elapsed() < AUDITS_KEPT) {
            return Ok(known.models.contains(&model));
        }
        let audits = self.records.audits(self.reader.document()).await?;
        let mut models: BTreeSet<_> = self.own(&audits).map(|audit| audit.model().map(str::to_owned)).collect();
        models.retain(|model| self.outcomes(&audits, model.as_deref()).contradict(target));
        Ok(known().insert(Contradicted { models, at: Instant::now() }).models.contains(&model))
    }
}

impl Check for SecondReader {
    fn name(&self) -> &str {
        SecondReader::NAME
    }

    fn version(&self) -> Option<String> {
        let mode = if self.reader.mode() == Mode::Correct { " correcting" } else { "" };
        Some(format!("{}{mode}", self.reader.fingerprint()))
    }

    fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        Box::pin(async move {
            let record = subject.record();
            self.reader.require_document(record.document()).map_err(Error::from)?;
            self.findings(record, subject.source()).await
        })
    }
}

impl fmt::Debug for SecondReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SecondReader").field(&self.reader).finish()
    }
}

fn doubt(path: &str, score: &Score) -> CheckFinding {
    let finding = CheckFinding::error(path, "doubted", score.expectation()).with_explanation(score.explanation());
    // A field of an object that is null has no place for a value.
    match score.suggestion().filter(|_| path == score.path()) {
        Some(choice) if score.correction().is_some() => finding.with_correction(choice.json(), choice.place()),
        Some(choice) => finding.with_suggestion(choice.json(), choice.place()),
        None => finding,
    }
}

/// `path`, or the nearest value around it that the record has: a field of an object that is null has no place.
fn present<'a>(record: &Record, path: &'a str) -> &'a str {
    let mut outwards = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
    outwards.find(|path| record.value_at(path).is_some()).unwrap_or_default()
}
