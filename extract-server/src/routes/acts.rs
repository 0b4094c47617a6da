//! The acts on one record. Each names the revision that its caller has seen, in `If-Match`.

use axum::http::{StatusCode, header};
use axum::response::Response;
use extract_core::engine::{Record, WaiverRequest};
use serde::Deserialize;

use super::call::Call;
use super::records::{etag, shown};
use crate::problem::Problem;
use crate::users::Permission;

pub(super) async fn patch(call: Call) -> Result<Response, Problem> {
    let seen = seen(&call).await?;
    let record = call.engine()?.patch(seen.id(), seen.revision(), &call.user()?.name, call.text()?).await?;
    shown(&call, &record).await
}

pub(super) async fn waive(call: Call) -> Result<Response, Problem> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Waiver {
        path: String,
        code: String,
        reason: String,
        rule: Option<String>,
    }
    let (seen, user) = (seen(&call).await?, call.user()?);
    let Waiver { path, code, reason, rule } = call.object(r#"{"path", "code", "reason"}, and perhaps "rule""#)?;
    let request = rule.into_iter().fold(WaiverRequest::new(path, code, reason), WaiverRequest::with_rule);
    let request = if user.role.has(Permission::Approve) { request } else { request.as_reviewer() };
    let record = call.engine()?.waive(seen.id(), seen.revision(), &user.name, &request).await?;
    shown(&call, &record).await
}

pub(super) async fn submit(call: Call) -> Result<Response, Problem> {
    let seen = seen(&call).await?;
    let submission = call.engine()?.submit(seen.id(), seen.revision(), &call.user()?.name).await?;
    handed_on(&call, submission.record()).await
}

pub(super) async fn reject(call: Call) -> Result<Response, Problem> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Rejection {
        reason: String,
    }
    let seen = seen(&call).await?;
    let Rejection { reason } = call.object(r#"{"reason"}"#)?;
    let record = call.service.records.reject(seen.key(), seen.revision(), &call.user()?.name, &reason).await?;
    shown(&call, &record).await
}

pub(super) async fn reopen(call: Call) -> Result<Response, Problem> {
    let seen = seen(&call).await?;
    let record = call.service.records.reopen(seen.key(), seen.revision(), &call.user()?.name).await?;
    handed_on(&call, &record).await
}

pub(super) async fn erase(call: Call) -> Result<Response, Problem> {
    let seen = seen(&call).await?;
    let tombstone = call.service.records.erase(seen.key(), seen.revision(), &call.user()?.name).await?;
    handed_on(&call, &tombstone).await
}

/// The reply to an act that may have written an event.
async fn handed_on(call: &Call, record: &Record) -> Result<Response, Problem> {
    call.service.shared.new_event.notify_one();
    shown(call, record).await
}

/// The record, if it is still as the caller has seen it. The engine checks its revision again when it writes.
pub(crate) async fn seen(call: &Call) -> Result<Record, Problem> {
    let record = call.record().await?;
    if !call.request.headers.contains_key(header::IF_MATCH) {
        let detail = "send the record's ETag in If-Match, so that the act is on what you have seen";
        return Err(Problem::new(StatusCode::PRECONDITION_REQUIRED, "if_match_required", detail));
    }
    let (own, lines) = (etag(&record), call.request.headers.get_all(header::IF_MATCH));
    let mut tags = lines.iter().filter_map(|line| line.to_str().ok()).flat_map(|line| line.split(',')).map(str::trim);
    if !tags.any(|tag| tag == own || tag == "*") {
        let detail = "If-Match is not the record's ETag, with its quotes; read the record again";
        return Err(Problem::new(StatusCode::PRECONDITION_FAILED, "conflict", detail));
    }
    Ok(record)
}
