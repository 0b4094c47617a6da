//! A worker's claim on a document, which it keeps alive while it works.

use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};

use super::store::{Key, Store, StoreError, StoreErrorKind};
use super::{Error, ErrorKind, hex};

const SHORTEST: Duration = Duration::from_secs(1);

pub(super) struct Lease<'a> {
    store: &'a dyn Store,
    key: &'a Key,
    duration: Duration,
    pub(super) holder: String,
}

impl<'a> Lease<'a> {
    pub(super) async fn claim(store: &'a dyn Store, key: &'a Key, duration: Duration) -> Result<Lease<'a>, Error> {
        // Each claim has a name of its own, so that two tasks of one process exclude each other too.
        let holder = hex::unique();
        let duration = duration.max(SHORTEST);
        if store.claim(key, &holder, duration).await? {
            Ok(Lease { store, key, duration, holder })
        } else {
            Err(Error::new(ErrorKind::Busy, "another worker is extracting this document"))
        }
    }

    /// Runs `work` and renews the lease meanwhile. It gives the work up if another worker takes the lease.
    pub(super) async fn during<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let mut work = pin!(work);
        loop {
            if let Ok(outcome) = tokio::time::timeout(self.duration / 3, &mut work).await {
                return outcome;
            }
            // The work goes on meanwhile: it may hold what a remote store waits for, such as a credential's lock.
            let renewed = match select(work.as_mut(), self.store.claim(self.key, &self.holder, self.duration)).await {
                Either::Right((renewed, _)) => renewed,
                Either::Left((outcome, renewal)) => {
                    // A renewal that was left to run could land after the commit.
                    drop(renewal.await);
                    return outcome;
                }
            };
            match renewed {
                Ok(true) => {}
                Ok(false) => return Err(StoreError::from(StoreErrorKind::LeaseLost).into()),
                // The call is paid for, the store may be back in time, and the commit checks the lease in any case.
                Err(error) => tracing::warn!(%error, "a lease was not renewed"),
            }
        }
    }

    pub(super) async fn release(&self) {
        if let Err(error) = self.store.release(self.key, &self.holder).await {
            tracing::warn!(%error, "a lease was not released, and will expire");
        }
    }
}
