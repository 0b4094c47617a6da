//! The turn to deliver, which one process of a store has at a time.

use std::time::Duration;

use extract_core::engine::Records;
use tokio::time::{sleep, timeout};

use crate::error::Error;
use crate::users::random_text;

/// How long the turn outlives a process that dies.
const LASTS: Duration = Duration::from_secs(6);

/// Does `work` in a turn. It gives `None` if another process has the turn, and breaks `work` off if the turn is lost.
pub(super) async fn in_turn<T>(
    records: &Records,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<Option<T>, Error> {
    let holder = random_text()?;
    if !records.claim_delivery(&holder, LASTS).await? {
        return Ok(None);
    }
    let outcome = tokio::select! {
        done = work => done,
        lost = renew(records, &holder) => Err(lost),
    };
    // A turn that is not released expires.
    let _ = records.release_delivery(&holder).await;
    outcome.map(Some)
}

/// Keeps the turn for as long as it is polled, or says why it could not.
async fn renew(records: &Records, holder: &str) -> Error {
    loop {
        sleep(LASTS / 3).await;
        match timeout(LASTS * 2 / 3, records.claim_delivery(holder, LASTS)).await {
            Ok(Ok(true)) => {}
            Ok(Ok(false)) => return Error::new("another process has taken over the delivery"),
            Ok(Err(error)) => return error.into(),
            Err(_) => return Error::new("the store did not renew the turn to deliver in time"),
        }
    }
}
