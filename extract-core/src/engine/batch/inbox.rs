//! Files of unknown content, sorted into documents of several types.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Batch;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::Error;
use crate::engine::key::{Key, Status};
use crate::engine::record::{FILES, OTHER, Record};
use crate::engine::records::Records;
use crate::engine::source::InputFile;

/// Asks a model which documents each file holds, and gives each of them to the engine of its type.
///
/// A file has a record of its own, with its [sorting](Record::sorting) and its trail. Each of its pages ends in exactly
/// one other record, which is of [`Status::Other`] if the page is of none of the types. Clones are cheap.
///
/// ```
/// use extract_core::engine::{Engine, Inbox, Job, model::Scripted, source::Input, store::Sqlite};
/// use extract_core::prelude::*;
///
/// #[derive(Extract)]
/// #[extract(document = "bill")]
/// struct Bill {
///     total: Decimal,
/// }
///
/// # tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
/// let sorting = r#"{"documents": [{"type": "other", "first_page": 1, "last_page": 1},
///                                 {"type": "bill", "first_page": 2, "last_page": 2}]}"#;
/// let model = Scripted::new().reply(sorting).reply(r#"{"total": 9.50}"#);
/// let bills = Engine::<Bill>::new(Sqlite::in_memory()?).with_model(model);
/// let inbox = Inbox::new([bills.clone()])?;
///
/// let job = Job::new("post-1", || async { Ok(Input::text("Dear Ada\u{c}Total 9.50")) });
/// let summary = inbox.batch("importer").run([job], |_, _| ()).await?;
/// assert_eq!((summary.clean(), summary.other()), (1, 1));
/// assert!(bills.record("post-1#2-2").await?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(()) })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Inbox {
    sorter: DynEngine,
    engines: Arc<[DynEngine]>,
}

impl Inbox {
    /// What stands for the type in the key of a file's own record.
    pub const DOCUMENT: &'static str = FILES;

    /// What stands for the type of pages that are of none of the inbox's types.
    pub const OTHER: &'static str = OTHER;

    /// An inbox for the types of these engines, which must share a store. Files are read and sorted with the decoders,
    /// the models and the limits of the first.
    ///
    /// # Errors
    ///
    /// If there is no engine, a type is called `other` or `_inbox`, or the store keeps no files.
    pub fn new(engines: impl IntoIterator<Item = impl Into<DynEngine>>) -> Result<Inbox, Error> {
        let mut own = Vec::<DynEngine>::new();
        for engine in engines.into_iter().map(Into::into) {
            let name = engine.document();
            if [FILES, OTHER].contains(&name) {
                return Err(Error::set_up(format!("an inbox needs the name `{name}` for itself; leave that type out")));
            }
            if own.iter().all(|other| other.document() != name) {
                own.push(engine);
            }
        }
        let first = own.first().ok_or_else(|| Error::set_up("an inbox needs a document type"))?;
        if first.records.store.file_store().is_none() {
            let message = "an `inbox` needs a store that keeps files; implement `FileStore` and `Store::file_store`";
            return Err(Error::set_up(message));
        }
        Ok(Inbox { sorter: first.sorter(own.iter().map(|engine| engine.judge.root()).collect()), engines: own.into() })
    }

    /// Prepares a run over many files. A file that is sorted already is not asked about again, and only its parts
    /// that are not done are extracted. It also takes the [queued](super::Job::queued) documents of its types.
    ///
    /// With any [`Again`](super::Again), a file is sorted again if it has `other` pages, no person has changed its
    /// sorting, and the inbox has a type that was not on offer then.
    pub fn batch(&self, actor: &str) -> Batch {
        Batch { part_engines: Arc::clone(&self.engines), ..self.sorter.batch(actor) }
    }

    /// As [`Engine::enqueue`](crate::engine::Engine::enqueue), for a file of unknown content. It gives the file's own
    /// record. A [`batch`](Self::batch) sorts it, queues its parts under their types, and extracts those.
    pub async fn enqueue(&self, file: InputFile, actor: &str) -> Result<Record, Error> {
        self.sorter.enqueue(file, actor).await
    }

    /// Replaces the sorting of the file `id` by a person's, as a type and the pages for each part. It needs no model, and
    /// also sorts a file that the model failed at. `revision` is that of the file's own record, which it gives back.
    ///
    /// A part that keeps its type and its pages keeps its record. Any other is [replaced](Record::is_replaced), and the
    /// new parts are [queued](Status::Queued).
    ///
    /// # Errors
    ///
    /// [`Rejected`](crate::engine::ErrorKind::Rejected) unless the parts are of the inbox's types or `other`, and cover
    /// each page once. [`WrongStatus`](crate::engine::ErrorKind::WrongStatus) if a submitted part would change, or a part
    /// has been erased.
    pub async fn resort(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        parts: impl IntoIterator<Item = (impl Into<String>, RangeInclusive<u32>)>,
    ) -> Result<Record, Error> {
        let parts = parts.into_iter().map(|(document, pages)| (document.into(), pages)).collect();
        self.sorter.resort(id, revision, actor, parts).await
    }

    /// The key of the file's own record.
    pub fn key(&self, id: &str) -> Key {
        self.sorter.key(id)
    }

    /// The store's records.
    pub fn records(&self) -> &Records {
        &self.sorter.records
    }
}

impl Batch {
    /// The tombstone of a file that was read and erased before any inbox saw it. Sorting it would bring its data back.
    pub(super) async fn erased_before_sorting(&self, id: &str) -> Result<Option<Record>, Error> {
        let records = &self.engine.records;
        if self.part_engines.is_empty() || records.store.record(&self.engine.key(id)).await?.is_some() {
            return Ok(None);
        }
        for engine in self.part_engines.iter() {
            if let Some(record) = records.get(&engine.key(id)).await?.filter(|record| record.status == Status::Erased) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}

impl fmt::Debug for Inbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inbox").field("engines", &self.engines).finish_non_exhaustive()
    }
}
