//! The routes that follow from the declarations alone: the types, their schemas and their gates.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse as _, Response};
use extract_core::{Dialect, Report};
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::call::{Call, json};
use crate::problem::Problem;

/// The gates take less time for a value of this size than it takes to hand it to another thread.
const SMALL_VALUE_BYTES: usize = 32 << 10;

pub(super) async fn list(call: Call) -> Result<Response, Problem> {
    let types = call.service.engines.all().map(|engine| {
        let dialects = Vec::from_iter(engine.dialects().into_iter().map(Dialect::name));
        json!({"document": engine.document(), "version": engine.version(), "dialects": dialects})
    });
    json(&json!({"types": Vec::from_iter(types)}))
}

pub(super) async fn schema(call: Call) -> Result<Response, Problem> {
    let engine = call.engine()?;
    let dialect = call.parameter("dialect").map_or(Ok(Dialect::Full), str::parse).map_err(Problem::bad_request)?;
    let schema = engine.schema(dialect);
    let schema = schema.map_err(|error| Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "schema_refused", error))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], schema.as_str().to_owned()).into_response())
}

pub(super) async fn validate(call: Call) -> Result<Response, Problem> {
    if call.body.bytes().len() <= SMALL_VALUE_BYTES {
        return judge(&call);
    }
    tokio::task::spawn_blocking(move || judge(&call)).await.map_err(|_| Problem::internal("a rule was broken off"))?
}

fn judge(call: &Call) -> Result<Response, Problem> {
    #[derive(Serialize)]
    struct Validation {
        accepted: bool,
        value: Option<Box<RawValue>>,
        #[serde(flatten)]
        report: Report,
    }
    let (report, value) = call.engine()?.validate(call.body.bytes());
    let value = value.map(RawValue::from_string).transpose().map_err(|_| Problem::internal("the value is not JSON"))?;
    json(&Validation { accepted: report.is_accepted(), value, report })
}

pub(super) async fn openapi(call: Call) -> Result<Response, Problem> {
    json(&crate::openapi::describe(&call.service.engines, &call.link("/"))?)
}
