//! One attempt at one upload. It is a batch of its own, so that a slow document holds up no other.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use extract_core::engine::model::{self, ModelError};
use extract_core::engine::{self, Job, Outcome, Record, Stop};

use crate::service::Service;
use crate::shutdown::Closing;

/// How many of an upload's parts or attachments are asked about at once, at the most.
const CALLS_OF_ONE_UPLOAD: usize = 4;

/// What an attempt says about the next ones.
pub(super) enum Ended {
    Extracted,
    /// Another worker has the upload, or has had it.
    Left,
    Failed,
    /// The provider gave no answer, which may be the document's fault.
    Unanswered,
    /// Every other upload would fail too. The provider may have said for how long.
    Outage(Option<Duration>),
}

pub(super) async fn attempt(service: Arc<Service>, record: Record, closing: Closing) -> Ended {
    extract(&service, &record, &closing).await.unwrap_or_else(|error| {
        service.log.warn(format_args!("cannot extract uploads of `{}`: {error}", record.document()));
        Ended::Outage(None)
    })
}

async fn extract(service: &Service, record: &Record, closing: &Closing) -> Result<Ended, engine::Error> {
    let batch = match service.engines.get(record.document())? {
        Some(engine) => engine.batch(&service.actor),
        None => service.engines.inbox()?.batch(&service.actor),
    };
    let (stop, decode, metrics) = (Stop::new(), Arc::clone(&service.decode), &service.shared.metrics);
    let batch = (service.configure)(batch).with_concurrency(service.concurrency.min(CALLS_OF_ONE_UPLOAD));
    let batch = batch.without_waiting().with_stop(stop.clone());
    let batch = if service.submits { batch.with_submit() } else { batch };
    let job = Job::queued(&service.records, record, move |file| decode(file));

    let mut ended = Ended::Left;
    let report = |job: &Job, outcome: &Outcome| match outcome {
        Outcome::Extracted(record) => {
            metrics.count_extraction(record.document(), if record.is_flagged() { "flagged" } else { "clean" });
            ended = Ended::Extracted;
        }
        Outcome::Failed(error) => {
            let (document, id) = (job.document().unwrap_or_default(), job.id().unwrap_or_default());
            metrics.count_extraction(document, "failed");
            service.log.warn(format_args!("failed[{}] {document} {id}: {error}", error.code()));
            ended = Ended::of(error);
        }
        _ => {}
    };
    let summary = {
        let mut running = pin!(batch.run([job], report));
        tokio::select! {
            summary = &mut running => summary?,
            () = closing.begun() => {
                stop.finish();
                running.await?
            }
        }
    };
    metrics.count_tokens(record.document(), summary.usage());
    if summary.submitted() > 0 {
        service.shared.new_event.notify_one();
    }
    Ok(ended)
}

impl Ended {
    fn of(error: &engine::Error) -> Ended {
        match error.model().map(ModelError::kind) {
            _ if error.is_fatal() => Ended::Outage(error.model().and_then(ModelError::retry_after)),
            Some(model::ErrorKind::RateLimited) => Ended::Outage(None),
            Some(model::ErrorKind::Transport) => Ended::Unanswered,
            _ => Ended::Failed,
        }
    }
}
