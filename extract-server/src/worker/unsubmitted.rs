//! Submitting the clean uploads that a server left open, because it died between the extraction and the submit.

use std::sync::Arc;
use std::time::Duration;

use extract_core::engine::store::Query;
use extract_core::engine::{self, Action, Entry, Record, Status};
use tokio::time::sleep;

use super::attempt::attempt;
use crate::service::Service;
use crate::shutdown::Closing;

const SHORTEST_REST: Duration = Duration::from_secs(30);

/// Goes through the open records at once, and then from time to time, until the closing begins.
pub(super) async fn run(service: &Arc<Service>, closing: &Closing) {
    while service.submits && !closing.has_begun() {
        let began = tokio::time::Instant::now();
        if let Err(error) = sweep(service, closing).await {
            service.log.warn(format_args!("cannot look for uploads to submit: {error}"));
        }
        tokio::select! {
            () = closing.begun() => {}
            // However many records are open, this takes a hundredth of the time at the most.
            () = sleep(SHORTEST_REST.max(began.elapsed() * 100)) => {}
        }
    }
}

async fn sweep(service: &Arc<Service>, closing: &Closing) -> Result<(), engine::Error> {
    let mut open = service.records.list(Query::new().with_status(Status::Extracted));
    while !closing.has_begun()
        && let Some(record) = open.next().await?
    {
        if !record.is_flagged() && service.engines.can_extract(record.document()) && is_new(service, &record).await? {
            // The batch asks no model for a record that has its value, and decides whether it may be submitted.
            attempt(Arc::clone(service), record, closing.clone()).await;
        }
    }
    Ok(())
}

/// Whether the record is an upload to which nothing has happened since its extraction.
async fn is_new(service: &Service, record: &Record) -> Result<bool, engine::Error> {
    let trail = service.records.trail(record.key()).await?;
    let mut actions = trail.iter().map(Entry::action);
    Ok(actions.next_back() == Some(Action::Extract) && actions.any(|action| action == Action::Enqueue))
}
