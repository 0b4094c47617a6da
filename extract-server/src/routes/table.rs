//! Every route of the service.

use axum::http::StatusCode;

use super::Verb::{Delete, Get, Patch, Post};
use super::{Body, Kind, Reply, Route, acts, files, monitoring, outbox, records, types, upload};
use crate::app;
use crate::site::Audience;
use crate::users::Permission;

pub(crate) fn routes() -> Vec<Route> {
    [of_types(), of_records(), of_acts(), of_the_outbox(), of_the_service(), app::routes()]
        .into_iter()
        .flatten()
        .collect()
}

fn of_types() -> Vec<Route> {
    vec![
        Route {
            name: ("list_types", "List the document types"),
            kind: Kind::Pure,
            reply: Reply::Json("Types"),
            ..Route::new(Get, "/v1/types", types::list)
        },
        Route {
            name: ("schema", "Give the type's JSON Schema"),
            kind: Kind::Pure,
            query: &["dialect"],
            reply: Reply::Json("Object"),
            refusals: &[StatusCode::UNPROCESSABLE_ENTITY],
            ..Route::new(Get, "/v1/types/{type}/schema", types::schema)
        },
        Route {
            name: ("validate", "Run the gates on a value, and store nothing"),
            kind: Kind::Pure,
            body: Body::Value,
            reply: Reply::Json("Validation"),
            ..Route::new(Post, "/v1/types/{type}/validate", types::validate)
        },
    ]
}

fn of_records() -> Vec<Route> {
    vec![
        Route {
            name: ("upload", "Queue a file for extraction. The same bytes again are the same record"),
            permission: Some(Permission::Upload),
            query: &["name"],
            body: Body::File,
            reply: Reply::Accepted,
            refusals: &[StatusCode::CONFLICT, StatusCode::UNPROCESSABLE_ENTITY],
            ..Route::new(Post, "/v1/types/{type}/records", upload::upload)
        },
        Route {
            name: ("inbox", "Queue a file of unknown content, to be sorted into documents and extracted"),
            permission: Some(Permission::Upload),
            query: &["name"],
            body: Body::File,
            reply: Reply::Accepted,
            refusals: &[StatusCode::CONFLICT, StatusCode::UNPROCESSABLE_ENTITY],
            ..Route::new(Post, "/v1/inbox", upload::inbox)
        },
        Route {
            name: ("list_records", "List records, a page at a time"),
            query: &["type", "status", "flagged", "q", "after"],
            reply: Reply::Json("RecordPage"),
            ..Route::new(Get, "/v1/records", records::list)
        },
        Route {
            name: ("get", "Give a record"),
            needs_type: false,
            ..Route::new(Get, "/v1/types/{type}/records/{id}", records::get)
        },
        Route {
            name: ("trail", "Give a record's audit trail, oldest first, a page at a time"),
            needs_type: false,
            query: &["after"],
            reply: Reply::Json("TrailPage"),
            ..Route::new(Get, "/v1/types/{type}/records/{id}/trail", records::trail)
        },
        Route {
            name: ("file", "Give the file that a record was read from"),
            needs_type: false,
            reply: Reply::Bytes(files::MEDIA_TYPES),
            ..Route::new(Get, "/v1/types/{type}/records/{id}/file", files::original)
        },
        Route {
            name: ("page", "Give a page of that file as an image"),
            needs_type: false,
            reply: Reply::Bytes(&["image/jpeg"]),
            refusals: &[StatusCode::UNPROCESSABLE_ENTITY],
            ..Route::new(Get, "/v1/types/{type}/records/{id}/pages/{number}", files::page)
        },
    ]
}

fn of_acts() -> Vec<Route> {
    vec![
        Route {
            name: ("patch", "Apply a JSON Patch to the value, as one revision"),
            body: Body::Patch,
            ..Route::act(Patch, "/v1/types/{type}/records/{id}", Permission::Review, acts::patch)
        },
        Route {
            name: ("waive", "Let one finding pass"),
            body: Body::Json("Waiver"),
            ..Route::act(Post, "/v1/types/{type}/records/{id}/waivers", Permission::Review, acts::waive)
        },
        Route {
            name: ("submit", "Freeze a record that passes the gates, and hand it on"),
            ..Route::act(Post, "/v1/types/{type}/records/{id}/submit", Permission::Review, acts::submit)
        },
        Route {
            name: ("reject", "Set a record aside, as junk or as a duplicate"),
            needs_type: false,
            body: Body::Json("Rejection"),
            ..Route::act(Post, "/v1/types/{type}/records/{id}/reject", Permission::Review, acts::reject)
        },
        Route {
            name: ("reopen", "Open a submitted or a rejected record again"),
            needs_type: false,
            ..Route::act(Post, "/v1/types/{type}/records/{id}/reopen", Permission::Approve, acts::reopen)
        },
        Route {
            name: ("erase", "Remove a record's data, and leave a tombstone"),
            needs_type: false,
            ..Route::act(Delete, "/v1/types/{type}/records/{id}", Permission::Erase, acts::erase)
        },
    ]
}

fn of_the_outbox() -> Vec<Route> {
    vec![
        Route {
            name: ("list_events", "List the pending events, a page at a time"),
            permission: Some(Permission::Outbox),
            query: &["after"],
            reply: Reply::Json("EventPage"),
            ..Route::new(Get, "/v1/outbox", outbox::list)
        },
        Route {
            name: ("acknowledge", "Acknowledge an event. Twice is once"),
            permission: Some(Permission::Outbox),
            body: Body::OptionalJson("Acknowledgement"),
            reply: Reply::Json("Acknowledged"),
            refusals: &[StatusCode::CONFLICT],
            ..Route::new(Post, "/v1/outbox/{event}/ack", outbox::acknowledge)
        },
    ]
}

fn of_the_service() -> Vec<Route> {
    vec![
        Route {
            name: ("health", "Say that the server is up"),
            permission: None,
            audience: Audience::Monitors,
            kind: Kind::Pure,
            reply: Reply::Bytes(&["text/plain"]),
            ..Route::new(Get, "/healthz", monitoring::health)
        },
        Route {
            name: ("metrics", "Give the metrics, for Prometheus"),
            audience: Audience::Monitors,
            reply: Reply::Bytes(&["text/plain"]),
            ..Route::new(Get, "/metrics", monitoring::metrics)
        },
        Route {
            name: ("openapi", "Give this description"),
            kind: Kind::Pure,
            reply: Reply::Json("Object"),
            ..Route::new(Get, "/openapi.json", types::openapi)
        },
    ]
}
