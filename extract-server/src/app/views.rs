//! What the app's screens show: the user and the forms, the queue, a record and its history.

use std::collections::BTreeMap;

use axum::response::Response;
use extract_core::Form;
use extract_core::engine::store::Query;
use extract_core::engine::{Record, Status};
use extract_review::{RecordView, Step, Summary};
use serde::Serialize;

use crate::problem::Problem;
use crate::routes::Call;
use crate::routes::call::json;
use crate::users::Permission;

/// The statuses that the queue has a view of. Its other views are `flagged` and `all`.
const LISTED: [Status; 6] =
    [Status::Extracted, Status::Failed, Status::Queued, Status::Other, Status::Submitted, Status::Rejected];

pub(super) async fn session(call: Call) -> Result<Response, Problem> {
    #[derive(Serialize)]
    struct Session<'a> {
        user: &'a str,
        may: BTreeMap<&'static str, bool>,
        forms: Vec<Form>,
    }
    let user = call.user()?;
    let may = [("upload", Permission::Upload), ("review", Permission::Review), ("approve", Permission::Approve)];
    json(&Session {
        user: &user.name,
        may: may.map(|(name, permission)| (name, user.role.has(permission))).into(),
        forms: call.service.engines.all().filter_map(|engine| Form::of(engine.document())).collect(),
    })
}

pub(super) async fn queue(call: Call) -> Result<Response, Problem> {
    #[derive(Serialize)]
    struct Page<'a> {
        records: Vec<Summary<'a>>,
        next: Option<&'a str>,
        counts: BTreeMap<&'static str, u64>,
    }
    let query = call.parameter("type").into_iter().fold(Query::new(), Query::with_document);
    let query = call.parameter("q").into_iter().fold(query, Query::with_search);
    let query = match call.parameter("view") {
        None | Some("all") => query,
        Some("flagged") => query.with_flagged(),
        Some(name) => {
            query.with_status(Status::from_name(name).ok_or_else(|| Problem::bad_request("there is no such view"))?)
        }
    };
    let (records, user) = (&call.service.records, call.user()?);
    let (page, counts) = (records.page(&query, call.parameter("after")).await?, records.counts().await?);
    let viewers = |record: &Record| call.service.shared.presence.others(record.key(), &user.name);
    let listed = LISTED.map(|status| (status.name(), counts.of(status)));
    json(&Page {
        records: page.records().iter().map(|record| Summary::new(record, viewers(record))).collect(),
        next: page.next(),
        counts: listed.into_iter().chain([("flagged", counts.flagged())]).collect(),
    })
}

pub(super) async fn record(call: Call) -> Result<Response, Problem> {
    let mut record = stored(&call).await?;
    // A patch applies to the value as today's version of the type has it, so that is the one to show.
    if let Some(engine) = call.service.engines.get(record.document())?
        && record.status() == Status::Extracted
        && record.version() < engine.version()
    {
        match engine.preview(record.id(), record.revision(), &call.user()?.name, "[]").await {
            Ok(upgraded) => record = upgraded,
            Err(error) if error.is_callers_fault() => {}
            Err(error) => return Err(error.into()),
        }
    }
    let trail = match record.status() {
        Status::Failed => call.service.records.trail(record.key()).await?,
        _ => Vec::new(),
    };
    json(&RecordView::new(&record, &trail))
}

pub(super) async fn history(call: Call) -> Result<Response, Problem> {
    let trail = call.service.records.trail(stored(&call).await?.key()).await?;
    json(&Step::all(&trail))
}

/// The record in the path. As in the API's list, it may be of a type that this service does not have.
pub(super) async fn stored(call: &Call) -> Result<Record, Problem> {
    let key = extract_core::engine::store::Key::new(call.part("type"), call.part("id"));
    call.service.records.get(&key).await?.ok_or_else(|| Problem::not_found("there is no such record"))
}
