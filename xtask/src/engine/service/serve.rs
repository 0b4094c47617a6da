//! `serve`: the HTTP service, for the project's types.

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, bail, ensure};
use extract_core::engine::DynEngine;
use extract_server::{Access, Limits, Service, UsersFile, shutdown_signal};
use tokio::net::TcpListener;
use tokio::sync::Notify;

use super::context::Contexts;
use super::deliver::delivery;
use crate::engine::actor::Actor;
use crate::engine::extraction_args::ExtractionArgs;
use crate::engine::inputs::Reading;
use crate::engine::model_args::seconds;
use crate::project::Project;
use crate::verdict::Verdict;

/// Room for the gates on the deepest value within the limits, in a build without optimization.
const STACK_BYTES: usize = 16 << 20;

/// Run the HTTP service: uploads, review and delivery
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to listen. Without --users, only on loopback
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The file that `user add` writes. If absent, a link with a token is printed
    #[arg(long, value_name = "FILE")]
    users: Option<PathBuf>,
    /// Take the user from this header of a proxy, which also sends EXTRACT_PROXY_SECRET
    #[arg(long, value_name = "NAME", requires = "users")]
    user_header: Option<String>,
    /// The address that clients use, and so the only Host and Origin that are allowed
    #[arg(long, value_name = "URL", requires = "users")]
    public_url: Option<String>,
    /// Post each event to this receiver, signed with EXTRACT_WEBHOOK_SECRET
    #[arg(long, value_name = "URL")]
    deliver_to: Option<String>,
    /// Serve only these document types, as in invoice,receipt
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    types: Vec<String>,
    /// The largest upload, in MiB [default: 32]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u8).range(1..=128))]
    max_upload: Option<u8>,
    /// Refuse new uploads while this many wait [default: 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_queue: Option<u64>,
    /// How long a client may stall [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    client_timeout: Option<Duration>,
    #[command(flatten)]
    actor: Actor,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    extraction: ExtractionArgs,
}

impl Args {
    pub(super) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().thread_stack_size(STACK_BYTES).enable_all().build()?;
        let outcome = runtime.block_on(Box::pin(Arc::new(self).serve(project)));
        // After a second signal a file may still be decoding, and nothing waits for its text.
        runtime.shutdown_background();
        outcome
    }

    async fn serve(self: Arc<Args>, project: &Project) -> anyhow::Result<Verdict> {
        // Every argument that can be is judged before a store is made for it.
        project.documents()?;
        let (actor, signal) = (self.actor.name()?, shutdown_signal()?);
        let access = self.access(&actor)?;
        let delivery = self.deliver_to.as_deref().map(|url| delivery(url, "--deliver-to")).transpose()?;
        let listener = self.listener().await?;
        let address = listener.local_addr()?;
        let engines = self.extraction.engines(project, &self.types).await?;
        warn_of_idle(&engines);
        let contexts = Contexts::read(project, &self.extraction.context, &engines)?;

        let greeting = access.link(address).unwrap_or_else(|| format!("http://{address}"));
        let service = self.configured(Service::new(engines, access)?.with_actor(actor))?;
        let service = service.with_formats(project.extensions.formats());
        let service = contexts.give_to(delivery.into_iter().fold(service, Service::with_delivery))?;
        writeln!(io::stdout(), "listening on {greeting}")?;

        let closing = Notify::new();
        let signals = async {
            signal.await;
            let second = shutdown_signal()?;
            anstream::eprintln!("finishing what is under way; a second signal gives it up");
            closing.notify_one();
            second.await;
            bail!("interrupted; uploads that were under way are still queued")
        };
        tokio::select! {
            served = service.serve(listener, closing.notified()) => Ok(served.map(|()| Verdict::Passed)?),
            interrupted = signals => interrupted,
            never = contexts.follow() => match never {},
        }
    }

    fn access(&self, actor: &str) -> anyhow::Result<Access> {
        let Some(file) = &self.users else { return Ok(Access::token(actor)?) };
        let access = Access::users(UsersFile::new(file))?;
        let Some(header) = &self.user_header else { return Ok(access) };
        Ok(access.with_proxy(header, &super::secret("EXTRACT_PROXY_SECRET", "--user-header")?)?)
    }

    async fn listener(&self) -> anyhow::Result<TcpListener> {
        let refusal = || format!("cannot listen on {}", self.listen);
        let addresses = Vec::from_iter(tokio::net::lookup_host(&self.listen).await.with_context(refusal)?);
        ensure!(
            self.users.is_some() || addresses.iter().all(|address| address.ip().is_loopback()),
            "without --users the service listens on loopback only; `user add` makes a file of users"
        );
        TcpListener::bind(addresses.as_slice()).await.with_context(refusal)
    }

    fn configured(self: &Arc<Args>, service: Service) -> anyhow::Result<Service> {
        let upload_bytes = self.max_upload.map(|mebibytes| usize::from(mebibytes) << 20);
        let limits = upload_bytes.into_iter().fold(Limits::default(), Limits::with_upload_bytes);
        let limits = self.max_queue.into_iter().fold(limits, Limits::with_queue);
        let limits = self.client_timeout.into_iter().fold(limits, Limits::with_client_timeout);
        let (args, reading) = (Arc::clone(self), self.reading.clone());
        let service = service
            .with_limits(limits)
            .with_concurrency(self.extraction.concurrency.into())
            .with_batch(move |batch| args.extraction.batch(batch))
            .with_decode(move |file| reading.decode(file))
            // The service goes on if nobody reads its log any more.
            .with_log(|line| drop(writeln!(io::stderr(), "warning: {line}")));
        let service = if self.extraction.submit { service.with_submit() } else { service };
        Ok(self.public_url.as_deref().into_iter().try_fold(service, Service::with_public_url)?)
    }
}

/// Says which uploads this server will leave in the queue.
fn warn_of_idle(engines: &[DynEngine]) {
    if !engines.iter().any(DynEngine::has_model) {
        anstream::eprintln!("note: without --model, uploads stay queued for a server that has one");
    }
    for name in engines.iter().filter(|engine| engine.lacks_context()).map(DynEngine::document) {
        anstream::eprintln!(
            "note: the rules of `{name}` need --context; without it, its records cannot be made or changed"
        );
    }
}
