//! The outbox, for a receiver that fetches its events.

use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;

use super::call::{Call, json};
use crate::problem::Problem;

pub(super) async fn list(call: Call) -> Result<Response, Problem> {
    json(&call.service.records.events(call.parameter("after")).await?)
}

pub(super) async fn acknowledge(call: Call) -> Result<Response, Problem> {
    #[derive(Default, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Acknowledgement {
        reference: Option<String>,
    }
    let Acknowledgement { reference } = match call.body.bytes().trim_ascii() {
        [] => Acknowledgement::default(),
        _ => call.object(r#"{"reference"}, or be empty"#)?,
    };
    let event = call.part("event");
    match call.service.records.acknowledge(event, &call.user()?.name, reference.as_deref()).await.map_err(Problem::from)
    {
        Ok(()) => json(&json!({"event": event})),
        // The caller has named no revision, so this is no failed precondition.
        Err(mut problem) if problem.status == StatusCode::PRECONDITION_FAILED => {
            problem.status = StatusCode::CONFLICT;
            Err(problem)
        }
        Err(problem) => Err(problem),
    }
}
