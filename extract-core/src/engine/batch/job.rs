//! One document of a batch, which is not loaded until it is known to be needed.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::engine::Error;
use crate::engine::model::BoxFuture;
use crate::engine::source::{Input, InputFile, SourceError};

type Loading = BoxFuture<'static, Result<Input, Error>>;
type Decode = dyn Fn(InputFile) -> Result<Input, SourceError> + Send + Sync;

/// A document for a [`Batch`](super::Batch).
pub struct Job {
    origin: Origin,
    name: Option<String>,
    warnings: Arc<OnceLock<Vec<String>>>,
}

enum Origin {
    Caller { id: String, load: Arc<dyn Fn() -> Loading + Send + Sync> },
    File { path: PathBuf, decode: Arc<Decode>, hash: Option<String> },
}

impl Job {
    /// The document `id`, which `load` fetches. It is not called for a document that is done.
    pub fn new<F>(id: impl Into<String>, load: impl Fn() -> F + Send + Sync + 'static) -> Job
    where
        F: Future<Output = Result<Input, Error>> + Send + 'static,
    {
        let origin = Origin::Caller { id: id.into(), load: Arc::new(move || Box::pin(load())) };
        Job { origin, name: None, warnings: Arc::default() }
    }

    /// A file. Its id is the SHA-256 of its bytes, and its name is its path.
    pub fn file(path: impl Into<PathBuf>) -> Job {
        Job::file_with(path, |file| file.decode())
    }

    /// As [`file`](Self::file), with a `decode` of your own that can select pages or state conventions.
    pub fn file_with(
        path: impl Into<PathBuf>,
        decode: impl Fn(InputFile) -> Result<Input, SourceError> + Send + Sync + 'static,
    ) -> Job {
        let path = path.into();
        let name = Some(path.display().to_string());
        Job { origin: Origin::File { path, decode: Arc::new(decode), hash: None }, name, warnings: Arc::default() }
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
        }
    }

    /// The [warnings](Input::warnings) of the document, once it has been loaded.
    pub fn warnings(&self) -> &[String] {
        self.warnings.get().map_or(&[], Vec::as_slice)
    }

    /// The id, and a future that does the costly part of the loading only if it is polled.
    pub(super) async fn open(&mut self) -> Result<(String, Loading), Error> {
        let (id, loading): (String, Loading) = match &mut self.origin {
            Origin::Caller { id, load } => {
                let load = Arc::clone(load);
                (id.clone(), Box::pin(async move { load().await }))
            }
            Origin::File { path, decode, hash } => {
                let (path, decode) = (path.clone(), Arc::clone(decode));
                let file = blocking(move || InputFile::open(path)).await?;
                (hash.insert(file.hash().to_owned()).clone(), Box::pin(blocking(move || decode(file))))
            }
        };
        let warnings = Arc::clone(&self.warnings);
        Ok((id, Box::pin(async move { loading.await.inspect(|input| drop(warnings.set(input.warnings()))) })))
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SourceError> + Send + 'static,
) -> Result<T, Error> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(|_| Error::input("reading the file was broken off"))??)
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("id", &self.id()).finish_non_exhaustive()
    }
}
