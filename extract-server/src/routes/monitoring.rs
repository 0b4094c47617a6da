//! The routes that an operator's probes and scrapers call.

use axum::http::header;
use axum::response::{IntoResponse as _, Response};

use super::call::Call;
use crate::problem::Problem;

/// It leaves the store alone, as a restart of this server would not mend that.
pub(super) async fn health(_: Call) -> Result<Response, Problem> {
    Ok("ok\n".into_response())
}

pub(super) async fn metrics(call: Call) -> Result<Response, Problem> {
    let text = call.service.shared.metrics.text(&call.service.records).await?;
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text).into_response())
}
