//! How much a client may ask of the service.

use std::time::Duration;

/// The largest body that is no upload.
pub(crate) const JSON_BYTES: usize = 4 << 20;
/// The largest body of someone who has not signed in.
pub(crate) const FORM_BYTES: usize = 4 << 10;
/// The bodies of all requests that are held in memory at once, unless two uploads need more.
const HELD_BYTES: usize = 64 << 20;
/// The largest file that the engine reads.
const MOST_UPLOAD_BYTES: usize = 128 << 20;

/// The limits of a [`Service`](crate::Service) that depend on where it runs.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub(crate) upload_bytes: usize,
    pub(crate) queue: u64,
    pub(crate) client_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { upload_bytes: 32 << 20, queue: 10_000, client_timeout: Duration::from_secs(30) }
    }
}

impl Limits {
    /// A larger upload gets 413. It is 32 MiB by default, and 128 MiB at the most.
    #[must_use]
    pub fn with_upload_bytes(self, bytes: usize) -> Limits {
        Limits { upload_bytes: bytes.min(MOST_UPLOAD_BYTES), ..self }
    }

    /// While this many uploads wait in the store, a new one gets 429. It is 10,000 by default.
    #[must_use]
    pub fn with_queue(self, uploads: u64) -> Limits {
        Limits { queue: uploads, ..self }
    }

    /// A client that stalls for this long gets 408. It is 30 seconds by default, and a day at the most.
    #[must_use]
    pub fn with_client_timeout(self, timeout: Duration) -> Limits {
        Limits { client_timeout: timeout.min(Duration::from_secs(86_400)), ..self }
    }

    pub(crate) fn held_bytes(&self) -> usize {
        HELD_BYTES.max(2 * self.upload_bytes)
    }
}
