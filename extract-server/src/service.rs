//! The service: what it is made of, and how it is set up and run.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use axum::Router;
use extract_core::engine::source::{Input, InputFile, SourceError};
use extract_core::engine::{Batch, DynContext, DynEngine, Records};
use extract_formats::Formats;
use tokio::net::TcpListener;
use tokio::sync::{Mutex, Notify, RwLock};

use crate::app::Presence;
use crate::delivery::Delivery;
use crate::engines::Engines;
use crate::error::Error;
use crate::limits::Limits;
use crate::log::Log;
use crate::metrics::Metrics;
use crate::routes::{self, QueueLength};
use crate::shutdown::Closing;
use crate::site::Site;
use crate::users::Access;
use crate::{connections, worker};

type Decode = Arc<dyn Fn(InputFile) -> Result<Input, SourceError> + Send + Sync>;
type Configure = Arc<dyn Fn(Batch) -> Batch + Send + Sync>;

/// The routes for some document types, the workers that extract their uploads, and the delivery of their events.
///
/// [`serve`](Self::serve) runs all of it. A server of your own takes the [`router`](Self::router), and runs
/// [`work`](Self::work) beside it. Any number of services can share a store.
#[derive(Clone)]
pub struct Service {
    pub(crate) records: Records,
    pub(crate) engines: Engines,
    pub(crate) access: Access,
    pub(crate) site: Site,
    pub(crate) limits: Limits,
    pub(crate) delivery: Option<Delivery>,
    pub(crate) decode: Decode,
    pub(crate) formats: Formats,
    pub(crate) configure: Configure,
    pub(crate) actor: String,
    pub(crate) concurrency: usize,
    pub(crate) submits: bool,
    pub(crate) log: Log,
    pub(crate) shared: Arc<Shared>,
}

/// What the routes and the work of one service share.
#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) metrics: Metrics,
    pub(crate) queue_length: Mutex<QueueLength>,
    /// The size of the bodies that are in memory.
    pub(crate) held_bytes: AtomicUsize,
    /// Each write holds it for reading, so that the end of the service can wait for them all.
    pub(crate) writes: Arc<RwLock<()>>,
    /// Held while a page is drawn, as that takes much memory.
    pub(crate) drawing: Arc<Mutex<()>>,
    pub(crate) presence: Presence,
    pub(crate) new_upload: Notify,
    pub(crate) new_event: Notify,
}

impl Service {
    /// A service for the types of these engines, which must all be on one store.
    ///
    /// The uploads of an engine that lacks its model or its context stay queued, for a service that has them.
    ///
    /// # Errors
    ///
    /// If there is no engine, two are for one type, or the store lacks a capability that the service needs.
    pub fn new(engines: impl IntoIterator<Item = DynEngine>, access: Access) -> Result<Service, Error> {
        let mut served = Engines::default();
        engines.into_iter().try_for_each(|engine| served.add(engine))?;
        let records = served.all().next().map(|engine| engine.records().clone());
        let records = records.ok_or_else(|| Error::new("the service needs the engine of one type at the least"))?;
        records.require_service()?;
        Ok(Service {
            records,
            engines: served,
            access,
            site: Site::default(),
            limits: Limits::default(),
            delivery: None,
            decode: Arc::new(|file| file.decode()),
            formats: Formats::new(),
            configure: Arc::new(|batch| batch),
            actor: String::from("service"),
            concurrency: 4,
            submits: false,
            log: Log::default(),
            shared: Arc::default(),
        })
    }

    /// Runs the rules of the type `document` on the context that `current` gives. It is called for each request and each
    /// upload, so it should hand out a clone of a context that something else keeps up to date.
    ///
    /// # Errors
    ///
    /// If the type is not served, or needs another kind of context.
    pub fn with_context(
        mut self,
        document: &str,
        current: impl Fn() -> DynContext + Send + Sync + 'static,
    ) -> Result<Service, Error> {
        self.engines.set_context(document, Arc::new(current))?;
        Ok(self)
    }

    /// Names the address that clients use, such as `https://extract.example.com`. Other hosts and origins are refused,
    /// and https makes cookies `Secure`. Without it, the service answers only to `localhost` and to IP addresses.
    ///
    /// # Errors
    ///
    /// If it is no http or https URL, or has more than a host and a port.
    pub fn with_public_url(self, url: &str) -> Result<Service, Error> {
        Ok(Service { site: Site::public(url)?, ..self })
    }

    /// Posts the store's events as they come.
    #[must_use]
    pub fn with_delivery(self, delivery: Delivery) -> Service {
        Service { delivery: Some(delivery), ..self }
    }

    /// Also submits each upload that has no finding, and that no person has touched.
    #[must_use]
    pub fn with_submit(self) -> Service {
        Service { submits: true, ..self }
    }

    /// Extracts this many uploads at once, at the most; 4 otherwise.
    #[must_use]
    pub fn with_concurrency(self, uploads: usize) -> Service {
        Service { concurrency: uploads.max(1), ..self }
    }

    /// What the audit trail calls the service where it acts by itself; `service` otherwise.
    #[must_use]
    pub fn with_actor(self, actor: impl Into<String>) -> Service {
        Service { actor: actor.into(), ..self }
    }

    /// Reads uploads with `decode`, which can select pages or state conventions.
    #[must_use]
    pub fn with_decode(
        self,
        decode: impl Fn(InputFile) -> Result<Input, SourceError> + Send + Sync + 'static,
    ) -> Service {
        Service { decode: Arc::new(decode), ..self }
    }

    /// Draws pages with `formats`, which can do it in a child process. Otherwise they are drawn in this one. Uploads are
    /// read by their engine's own decoders.
    #[must_use]
    pub fn with_formats(self, formats: Formats) -> Service {
        Service { formats, ..self }
    }

    /// Lets `configure` set the options of the [`Batch`] in which each upload is extracted.
    #[must_use]
    pub fn with_batch(self, configure: impl Fn(Batch) -> Batch + Send + Sync + 'static) -> Service {
        Service { configure: Arc::new(configure), ..self }
    }

    /// Keeps to these limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Service {
        Service { limits, ..self }
    }

    /// Gives `write` a line for each failure of the store, the model or the receiver, in place of a `tracing` warning.
    /// The lines hold no document data.
    #[must_use]
    pub fn with_log(self, write: impl Fn(&str) + Send + Sync + 'static) -> Service {
        Service { log: Log::new(write), ..self }
    }

    /// The routes, to merge into or to nest in a router of your own. Uploads stay queued unless [`work`](Self::work) runs.
    pub fn router(&self) -> Router {
        routes::router(self)
    }

    /// Extracts the store's uploads and delivers its events until `shutdown` completes, and then finishes what is under
    /// way. It outlasts failures of the store, the model and the receiver.
    pub async fn work(&self, shutdown: impl Future<Output = ()>) {
        let closing = Closing::default();
        tokio::join!(closing.begin_after(shutdown), self.work_until(&closing));
        self.writes_ended().await;
    }

    /// Answers on `listener` and does the [`work`](Self::work) until `shutdown` completes, and then finishes the
    /// requests, extractions and deliveries that are under way.
    ///
    /// # Errors
    ///
    /// If its [`Access`] is a token, and `listener` is not on loopback.
    pub async fn serve(&self, listener: TcpListener, shutdown: impl Future<Output = ()>) -> Result<(), Error> {
        let address = listener.local_addr().map_err(|cause| Error::caused("the listener has no address", cause))?;
        if self.access.link(address).is_some() && !address.ip().is_loopback() {
            return Err(Error::new("a service without a file of users listens on loopback only"));
        }
        let (closing, router) = (Closing::default(), self.router().fallback(routes::no_such_route));
        let answering = connections::accept(listener, router, self.limits.client_timeout, &closing, &self.log);
        tokio::join!(closing.begin_after(shutdown), answering, self.work_until(&closing));
        self.writes_ended().await;
        Ok(())
    }

    async fn work_until(&self, closing: &Closing) {
        let delivering = async {
            if let Some(delivery) = &self.delivery {
                delivery.run(self, closing).await;
            }
        };
        tokio::join!(worker::run(self, closing), delivering);
    }

    async fn writes_ended(&self) {
        drop(self.shared.writes.write().await);
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let types = Vec::from_iter(self.engines.all().map(DynEngine::document));
        f.debug_struct("Service").field("types", &types).field("limits", &self.limits).finish_non_exhaustive()
    }
}
