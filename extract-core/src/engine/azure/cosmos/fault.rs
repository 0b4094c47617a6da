//! What a failure of the service means, and which failures are worth another attempt.

use std::error::Error;
use std::time::Duration;

use azure_core::error::ErrorKind as CoreErrorKind;
use azure_data_cosmos::CosmosError;

use crate::engine::store::{StoreError, StoreErrorKind};

/// How often work is begun again because another writer changed an item under it.
const RACES: u32 = 20;
/// How often it is begun again after an outage, on top of the SDK's own quick retries.
const OUTAGES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);

pub(super) enum Fault {
    /// An item is not as it was read: it has changed, appeared or gone.
    Raced,
    /// The service gave no answer, so a write may have been applied or not.
    Outage(StoreError),
    Final(StoreError),
}

impl Fault {
    pub(super) fn damaged() -> Fault {
        StoreErrorKind::Damaged.into()
    }

    pub(super) fn unusable(message: impl std::fmt::Display) -> Fault {
        Fault::Final(unavailable(message))
    }

    /// The service's own words are left out: they quote requests, and run to pages.
    pub(super) fn of_status(status: u16, detail: Option<u16>) -> Fault {
        let code = match detail.filter(|detail| *detail != 0) {
            Some(detail) => format!("HTTP {status}, substatus {detail}"),
            None => format!("HTTP {status}"),
        };
        let (what, advice) = match (status, detail.unwrap_or(0)) {
            (409 | 412, _) => return Fault::Raced,
            (401, _) => ("the key or token was refused", "check that it is this account's, and this machine's clock"),
            (403, 1014) => ("the record's partition is full", "erase the record"),
            (403, _) => (
                "access was denied",
                "check the account's firewall, and that the key can write or the identity has the role Cosmos DB \
                 Built-in Data Contributor",
            ),
            (404, 1002) | (408 | 410 | 449 | 500.., _) => {
                return Fault::Outage(unavailable(format!("the service is not available ({code}); try again later")));
            }
            (404, _) => (
                "there is no such database or container",
                "check the URL, or create the container with the partition key /partition",
            ),
            (429, _) => ("requests are still throttled after retries", "add throughput, or lower the concurrency"),
            _ => ("the request was turned down", "check that the account is one of Cosmos DB for NoSQL"),
        };
        Fault::unusable(format!("{what} ({code}); {advice}"))
    }
}

fn unavailable(message: impl std::fmt::Display) -> StoreError {
    StoreError::new(StoreErrorKind::Unavailable, format!("Cosmos DB: {message}"))
}

impl From<CosmosError> for Fault {
    fn from(error: CosmosError) -> Fault {
        let causes = || std::iter::successors(error.source(), |&cause| cause.source());
        let mut of_core = causes().filter_map(|cause| cause.downcast_ref::<azure_core::Error>());
        if let Some(cause) = of_core.find(|cause| *cause.kind() == CoreErrorKind::Credential) {
            return Fault::unusable(format!("{cause}; sign in again, or check the identity's variables"));
        }
        // serde's own text may quote a value.
        if causes().any(|cause| cause.is::<serde_json::Error>()) {
            return Fault::unusable("the answer is not as the SDK expects it; check that the URL is the account's");
        }
        let status = error.status();
        let code = u16::from(status.status_code());
        match causes().last() {
            Some(cause) if !error.is_from_wire() && matches!(code, 408 | 503) => Fault::Outage(unavailable(format!(
                "the connection failed or timed out ({cause}); check the URL and the network, then try again"
            ))),
            _ => Fault::of_status(code, status.sub_status().map(|detail| detail.value())),
        }
    }
}

impl From<StoreErrorKind> for Fault {
    fn from(kind: StoreErrorKind) -> Fault {
        Fault::Final(kind.into())
    }
}

impl From<Fault> for StoreError {
    fn from(fault: Fault) -> StoreError {
        match fault {
            Fault::Raced => StoreErrorKind::Conflict.into(),
            Fault::Outage(error) | Fault::Final(error) => error,
        }
    }
}

/// Runs `attempt` again after a race or an outage. Each attempt must begin by reading what it depends on.
pub(super) async fn retrying<T, F>(mut attempt: impl FnMut() -> F) -> Result<T, Fault>
where
    F: Future<Output = Result<T, Fault>>,
{
    let (mut races, mut outages) = (0, 0);
    loop {
        let wait = match attempt().await {
            Err(Fault::Raced) if races < RACES => {
                races += 1;
                Duration::from_millis(5) * races
            }
            Err(Fault::Outage(error)) if outages < OUTAGES => {
                tracing::warn!(%error, "retrying");
                outages += 1;
                FIRST_WAIT * (1 << (outages - 1))
            }
            outcome => return outcome,
        };
        tokio::time::sleep(wait.mul_f64(1.0 - fastrand::f64() / 4.0)).await;
    }
}
