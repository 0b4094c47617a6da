//! Reading a request's body, within the limits on its size, its pace and the service's memory.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::body::HttpBody as _;
use axum::http::StatusCode;
use futures_util::StreamExt as _;
use tokio::time::{Instant, timeout_at};

use super::Body;
use crate::limits::{FORM_BYTES, JSON_BYTES};
use crate::problem::Problem;
use crate::service::{Service, Shared};

/// Each of these bytes earns a client another second, so that a trickle cannot keep a request alive.
const SLOWEST_BYTES_A_SECOND: usize = 8 << 10;

/// A body, which counts against the service's memory until it is dropped.
pub(crate) struct HeldBody {
    bytes: Vec<u8>,
    counted: usize,
    shared: Arc<Shared>,
}

impl HeldBody {
    pub(super) async fn read(service: &Service, kind: Body, body: axum::body::Body) -> Result<HeldBody, Problem> {
        let mut held = HeldBody { bytes: Vec::new(), counted: 0, shared: Arc::clone(&service.shared) };
        let limit = match kind {
            Body::None => return Ok(held),
            Body::File => service.limits.upload_bytes,
            Body::Form => FORM_BYTES,
            Body::Value | Body::Patch | Body::Json(_) | Body::OptionalJson(_) => JSON_BYTES,
        };
        let too_large = || {
            Problem::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                "too_large",
                format!("the body may have {limit} bytes at the most"),
            )
        };
        if body.size_hint().lower() > limit as u64 {
            return Err(too_large());
        }
        let (began, patience, mut chunks) = (Instant::now(), service.limits.client_timeout, body.into_data_stream());
        loop {
            let earned = Duration::from_secs((held.counted / SLOWEST_BYTES_A_SECOND) as u64);
            let deadline = Instant::now().min(began + earned) + patience;
            let Some(chunk) = timeout_at(deadline, chunks.next()).await.map_err(|_| Problem::too_slow())? else {
                return Ok(held);
            };
            let chunk = chunk.map_err(|_| Problem::bad_request("the body broke off"))?;
            if held.counted + chunk.len() > limit {
                return Err(too_large());
            }
            held.counted += chunk.len();
            if held.shared.held_bytes.fetch_add(chunk.len(), Relaxed) + chunk.len() > service.limits.held_bytes() {
                let detail = "the service is taking in too much at once; send it again shortly";
                return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "overloaded", detail));
            }
            held.bytes.extend_from_slice(&chunk);
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Gives the bytes away. They count until `self` is dropped.
    pub(super) fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }
}

impl Drop for HeldBody {
    fn drop(&mut self) {
        self.shared.held_bytes.fetch_sub(self.counted, Relaxed);
    }
}
