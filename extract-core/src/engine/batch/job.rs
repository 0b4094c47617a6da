//! One document of a batch, which is not loaded until it is known to be needed.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::stored::Stored;
use crate::engine::error::Error;
use crate::engine::key::Key;
use crate::engine::message::BoxFuture;
use crate::engine::pipeline::{Loaded, part_name, require_nesting};
use crate::engine::record::{Part, Record};
use crate::engine::records::Records;
use crate::engine::source::{Decoders, Input, InputFile, SourceError};

type Loading = BoxFuture<'static, Result<Input, Error>>;
pub(super) type Decode = dyn Fn(InputFile) -> Result<Input, SourceError> + Send + Sync;

/// A document for a [`Batch`](super::Batch).
pub struct Job {
    origin: Origin,
    name: Option<String>,
    warnings: Arc<OnceLock<Vec<String>>>,
    /// It was put off because its last attempt failed, and its turn has now come.
    pub(super) was_put_off: bool,
}

enum Origin {
    Caller { id: String, load: Arc<dyn Fn() -> Loading + Send + Sync> },
    File { place: Place, decode: Arc<Decode>, hash: Option<String> },
    Stored(Box<Stored>),
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    /// Within this many containers.
    Unpacked {
        file: InputFile,
        nesting: usize,
    },
}

/// What a job turns out to be.
pub(super) enum Opened {
    /// The future does the costly part of the loading, and only if it is polled.
    Document {
        id: String,
        input: BoxFuture<'static, Result<Loaded, Error>>,
        /// Its bytes, if they have been read from disk or from a container.
        file: Option<Box<InputFile>>,
    },
    Container(Vec<Job>),
}

impl Job {
    /// The document `id`, which `load` fetches. It is not called for a document that is done.
    pub fn new<F>(id: impl Into<String>, load: impl Fn() -> F + Send + Sync + 'static) -> Job
    where
        F: Future<Output = Result<Input, Error>> + Send + 'static,
    {
        Job::of(Origin::Caller { id: id.into(), load: Arc::new(move || Box::pin(load())) }, None)
    }

    /// A file. Its id is the SHA-256 of its bytes, and its name is its path.
    ///
    /// If one of the engine's [decoders](crate::engine::source::Decoder) unpacks it, each file within it is a job of its
    /// own, named as in `april.eml/invoice.pdf`.
    pub fn file(path: impl Into<PathBuf>) -> Job {
        Job::file_with(path, |file| file.decode())
    }

    /// As [`file`](Self::file), with a `decode` of your own that can select pages or state conventions.
    pub fn file_with(
        path: impl Into<PathBuf>,
        decode: impl Fn(InputFile) -> Result<Input, SourceError> + Send + Sync + 'static,
    ) -> Job {
        let path = path.into();
        let name = path.display().to_string();
        Job::of(Origin::File { place: Place::Disk(path), decode: Arc::new(decode), hash: None }, Some(name))
    }

    /// The file that was [queued](crate::engine::Engine::enqueue) as `record`. It is read from `records` once the batch
    /// holds its lease, and is skipped if it has left the queue by then.
    ///
    /// A file that cannot be read, or that the model gives no value for, leaves the queue as failed. If the provider is
    /// down, throttled or set up wrongly, it stays. The files in a container are queued in its place, and are jobs of the
    /// same batch.
    pub fn queued(
        records: &Records,
        record: &Record,
        decode: impl Fn(InputFile) -> Result<Input, SourceError> + Send + Sync + 'static,
    ) -> Job {
        let (records, key, decode) = (records.clone(), record.key().clone(), Arc::new(decode));
        Job::of_stored(Stored { records, key, decode, is_queued: true, is_part: false, file: None }, record.name())
    }

    fn of_stored(stored: Stored, name: Option<&str>) -> Job {
        Job::of(Origin::Stored(Box::new(stored)), name.map(str::to_owned))
    }

    fn stored(&self) -> Option<&Stored> {
        if let Origin::Stored(stored) = &self.origin { Some(stored) } else { None }
    }

    pub(super) fn is_queued(&self) -> bool {
        self.stored().is_some_and(|stored| stored.is_queued)
    }

    /// The key of its record, if the batch found it in a sorted file.
    pub(super) fn part_key(&self) -> Option<&Key> {
        self.stored().filter(|stored| stored.is_part).map(|stored| &stored.key)
    }

    /// The jobs of the records that this queued container was unpacked into.
    pub(super) fn queued_parts(&self, parts: &[Record]) -> Vec<Job> {
        let Some(own) = self.stored() else { return Vec::new() };
        parts
            .iter()
            .map(|part| Job::of_stored(Stored { key: part.key().clone(), ..own.clone() }, part.name()))
            .collect()
    }

    /// The jobs of the parts that this file, whose own record is `sorted`, was sorted into.
    pub(super) fn sorted_parts(&self, records: &Records, sorted: &Record, file: Option<&InputFile>) -> Vec<Job> {
        let decode: Arc<Decode> = match &self.origin {
            Origin::File { decode, .. } => Arc::clone(decode),
            Origin::Stored(stored) => Arc::clone(&stored.decode),
            Origin::Caller { .. } => Arc::new(|file| file.decode()),
        };
        let job = |part: &Part| {
            let (records, key, decode) = (records.clone(), part.key(), Arc::clone(&decode));
            let file =
                file.cloned().map(|file| if key.id() == sorted.id() { file } else { file.with_pages(part.pages()) });
            Job::of_stored(
                Stored { records, key, decode, is_queued: self.is_queued(), is_part: true, file },
                self.name(),
            )
        };
        sorted.sorting().iter().map(job).collect()
    }

    fn of(origin: Origin, name: Option<String>) -> Job {
        Job { origin, name, warnings: Arc::default(), was_put_off: false }
    }

    /// What its record calls the document.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Job {
        Job { name: Some(name.into()), ..self }
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The document's id. A file has none until it has been read.
    pub fn id(&self) -> Option<&str> {
        match &self.origin {
            Origin::Caller { id, .. } => Some(id),
            Origin::File { hash, .. } => hash.as_deref(),
            Origin::Stored(stored) => Some(stored.key.id()),
        }
    }

    /// The name of its type, if it is queued or is a part of a sorted file. Any other job is of its batch's type.
    pub fn document(&self) -> Option<&str> {
        self.stored().map(|stored| stored.key.document())
    }

    /// The [warnings](Input::warnings) of the document, once it has been loaded.
    pub fn warnings(&self) -> &[String] {
        self.warnings.get().map_or(&[], Vec::as_slice)
    }

    pub(super) async fn open(&mut self, decoders: &Decoders) -> Result<Opened, Error> {
        let warnings = Arc::clone(&self.warnings);
        let (id, loading, file): (String, BoxFuture<'static, Result<Loaded, Error>>, _) = match &mut self.origin {
            Origin::Stored(stored) => {
                (stored.key.id().to_owned(), Box::pin(stored.clone().load(decoders.clone())), None)
            }
            Origin::Caller { id, load } => {
                let load = Arc::clone(load);
                (id.clone(), Box::pin(async move { load().await.map(Loaded::from) }), None)
            }
            Origin::File { place, decode, hash } => {
                let (place, decode, decoders) = (place.clone(), Arc::clone(decode), decoders.clone());
                let (file, nesting) = match place {
                    Place::Disk(path) => (blocking(move || InputFile::open(path)).await?.with_decoders(decoders), 0),
                    Place::Unpacked { file, nesting } => (file, nesting),
                };
                *hash = Some(file.hash().to_owned());
                let container = file.clone();
                if let Some(files) = blocking(move || container.unpack()).await? {
                    return self.jobs_within(files, &decode, nesting + 1).map(Opened::Container);
                }
                let kept = Box::new(file.clone());
                (file.hash().to_owned(), Box::pin(blocking(move || decode(file).map(Loaded::from))), Some(kept))
            }
        };
        let input = async move {
            let loaded = loading.await?;
            if let Loaded::Document(input) = &loaded {
                drop(warnings.set(input.warnings()));
            }
            Ok(loaded)
        };
        Ok(Opened::Document { id, input: Box::pin(input), file })
    }

    fn jobs_within(&self, files: Vec<InputFile>, decode: &Arc<Decode>, nesting: usize) -> Result<Vec<Job>, Error> {
        require_nesting(nesting)?;
        let job = |(file, number): (InputFile, usize)| {
            let name = part_name(self.name(), &file, number);
            let place = Place::Unpacked { file, nesting };
            Job::of(Origin::File { place, decode: Arc::clone(decode), hash: None }, Some(name))
        };
        Ok(files.into_iter().zip(1..).map(job).collect())
    }
}

pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SourceError> + Send + 'static,
) -> Result<T, Error> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(|_| Error::input("reading the file was broken off"))??)
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("id", &self.id()).finish_non_exhaustive()
    }
}
