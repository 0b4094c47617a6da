//! Reading records: a list of them, one of them, and its trail.

use axum::http::header;
use axum::response::{IntoResponse as _, Response};
use extract_core::Timestamp;
use extract_core::engine::store::Query;
use extract_core::engine::{Action, Entry, Record, Status};
use extract_core::ground::Location;
use serde::Serialize;

use super::call::{Call, json};
use crate::problem::Problem;

const ENTRIES_A_PAGE: usize = 20;

pub(super) async fn list(call: Call) -> Result<Response, Problem> {
    let mut query = Query::new();
    if let Some(document) = call.parameter("type") {
        if !call.service.engines.knows(document) {
            return Err(Problem::bad_request("`type` names no document type; /v1/types lists them"));
        }
        query = query.with_document(document);
    }
    let status = call.parameter("status").map(|name| Status::from_name(name).ok_or("`status` names no status"));
    query = match (status.transpose().map_err(Problem::bad_request)?, call.parameter("flagged")) {
        (status, None | Some("false")) => status.into_iter().fold(query, Query::with_status),
        (None | Some(Status::Extracted), Some("true")) => query.with_status(Status::Extracted).with_flagged(),
        // Only an open record is flagged.
        (Some(_), Some("true")) => return json(&serde_json::json!({"records": [], "next": null})),
        _ => return Err(Problem::bad_request("`flagged` is `true` or `false`")),
    };
    query = call.parameter("q").into_iter().fold(query, Query::with_search);
    json(&call.service.records.page(&query, call.parameter("after")).await?)
}

pub(super) async fn get(call: Call) -> Result<Response, Problem> {
    shown(&call, &call.record().await?).await
}

pub(super) async fn trail(call: Call) -> Result<Response, Problem> {
    #[derive(Serialize)]
    struct Page<'a> {
        trail: &'a [Entry],
        next: Option<String>,
    }
    let after = call.parameter("after").map_or(Ok(0), str::parse::<u64>);
    let after = after.map_err(|_| Problem::bad_request("`after` is the `next` of the page before"))?;
    let mut trail = call.service.records.trail(call.record().await?.key()).await?;
    trail.retain(|entry| entry.number() > after);
    let has_more = trail.len() > ENTRIES_A_PAGE;
    trail.truncate(ENTRIES_A_PAGE);
    json(&Page { trail: &trail, next: trail.last().filter(|_| has_more).map(|entry| entry.number().to_string()) })
}

/// The line of `show --json` without its trail, and the record's `ETag`.
pub(super) async fn shown(call: &Call, record: &Record) -> Result<Response, Problem> {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        record: &'a Record,
        path: &'a str,
        set_by: Option<SetBy<'a>>,
        locations: Vec<Location>,
    }
    #[derive(Serialize)]
    struct SetBy<'a> {
        number: u64,
        action: Action,
        actor: &'a str,
        model: Option<&'a str>,
        at: Timestamp,
    }
    let provenance = match record.value() {
        Some(_) => Some(call.service.records.provenance(record, "").await?),
        None => None,
    };
    let set_by = provenance.as_ref().and_then(|provenance| provenance.set_by()).map(|entry| SetBy {
        number: entry.number(),
        action: entry.action(),
        actor: entry.actor(),
        model: entry.model(),
        at: entry.at(),
    });
    let line = json(&Line { record, path: "", set_by, locations: record.locations() })?;
    Ok(([(header::ETAG, etag(record))], line).into_response())
}

pub(super) fn etag(record: &Record) -> String {
    format!("\"{}\"", record.revision())
}
