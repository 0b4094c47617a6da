//! A worker's claim on a document, which is kept alive from before the model is asked until the write has ended.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{oneshot, watch};
use tokio::task::JoinHandle;

use crate::engine::error::{Error, ErrorKind};
use crate::engine::hex;
use crate::engine::key::Key;
use crate::engine::store::{Store, StoreError};

const SHORTEST: Duration = Duration::from_secs(1);

/// A claim, and the task that renews it. Dropping it ends the renewals, and the claim then expires.
pub(super) struct Lease {
    claim: Arc<Claim>,
    /// The renewals go on until this is dropped.
    working: oneshot::Sender<()>,
    renewals: JoinHandle<Renewed>,
    is_lost: watch::Receiver<bool>,
}

struct Claim {
    store: Arc<dyn Store>,
    key: Key,
    holder: String,
    duration: Duration,
}

/// How the work under a lease ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Committed,
    Uncommitted,
}

enum Renewed {
    Never,
    AtLeastOnce,
}

impl Lease {
    pub(super) async fn claim(store: &Arc<dyn Store>, key: Key, duration: Duration) -> Result<Lease, Error> {
        // Each claim has a name of its own, so that two tasks of one process exclude each other too.
        let holder = hex::unique().map_err(StoreError::no_randomness)?;
        let claim = Arc::new(Claim { store: Arc::clone(store), key, holder, duration: duration.max(SHORTEST) });
        if !claim.ask().await? {
            return Err(Error::new(ErrorKind::Busy, "another worker is extracting this document"));
        }
        let ((working, work_ended), (loss, is_lost)) = (oneshot::channel(), watch::channel(false));
        // A task of its own renews on time, whatever the work is doing.
        let renewals = tokio::spawn(Arc::clone(&claim).renew(work_ended, loss));
        Ok(Lease { claim, working, renewals, is_lost })
    }

    pub(super) fn holder(&self) -> &str {
        &self.claim.holder
    }

    /// Completes when another worker has taken the document.
    pub(super) async fn lost(&self) {
        if self.is_lost.clone().wait_for(|is_lost| *is_lost).await.is_err() {
            std::future::pending().await
        }
    }

    /// Ends the renewals and gives up the claim. A commit that succeeded has done that already, unless a renewal landed
    /// after it and so made the claim anew.
    pub(super) async fn end(self, ending: Ending) {
        drop(self.working);
        let may_be_held = !matches!(self.renewals.await, Ok(Renewed::Never)) || ending == Ending::Uncommitted;
        let Claim { store, key, holder, .. } = &*self.claim;
        if may_be_held && let Err(error) = store.release(key, holder).await {
            tracing::warn!(%error, "a lease was not released, and will expire");
        }
    }
}

impl Claim {
    async fn ask(&self) -> Result<bool, StoreError> {
        self.store.claim(&self.key, &self.holder, self.duration).await
    }

    async fn renew(self: Arc<Claim>, mut work_ended: oneshot::Receiver<()>, loss: watch::Sender<bool>) -> Renewed {
        let mut renewed = Renewed::Never;
        while tokio::time::timeout(self.duration / 3, &mut work_ended).await.is_err() {
            renewed = Renewed::AtLeastOnce;
            match self.ask().await {
                Ok(true) => {}
                Ok(false) => {
                    loss.send_replace(true);
                    break;
                }
                // The call is paid for, the store may be back in time, and the commit checks the lease in any case.
                Err(error) => tracing::warn!(%error, "a lease was not renewed"),
            }
        }
        renewed
    }
}
