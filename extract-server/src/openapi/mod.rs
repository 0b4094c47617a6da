//! The OpenAPI 3.1 document, made from the table of routes and the declarations. A route with a type in its path stands
//! once for each type, with that type's own schema.

mod components;

use std::collections::BTreeSet;

use axum::http::StatusCode;
use extract_core::Dialect;
use extract_core::engine::DynEngine;
use serde_json::{Map, Value, json};

use self::components::reference;
use crate::engines::{Engines, UNTYPED};
use crate::problem::{self, Problem};
use crate::routes::{Body, Kind, Reply, Route, routes};

/// `base` is the path below which the routes are served.
pub(crate) fn describe(engines: &Engines, base: &str) -> Result<Value, Problem> {
    let mut paths = json!({});
    for route in routes().iter().filter(|route| route.kind != Kind::Page) {
        let untyped = UNTYPED.into_iter().filter(|_| !route.needs_type).map(|name| (Some(name), None));
        let typed = engines.all().map(|engine| (Some(engine.document()), Some(engine)));
        let types = if route.path.contains("{type}") { untyped.chain(typed).collect() } else { vec![(None, None)] };
        for (document, engine) in types {
            let (path, verb) = (route.path.replace("{type}", document.unwrap_or_default()), route.verb.name());
            paths[path][verb.to_ascii_lowercase()] = Operation { route, document, engine, engines }.describe();
        }
    }
    Ok(json!({
        "openapi": "3.1.0",
        "info": {"title": "extract", "version": env!("CARGO_PKG_VERSION")},
        "servers": [{"url": base}],
        "security": [{"secret": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"secret": {"type": "http", "scheme": "bearer", "description": "What `user add` prints."}},
            "schemas": components::schemas(engines)?,
        },
    }))
}

/// A route, for one type if its path names one.
struct Operation<'a> {
    route: &'a Route,
    document: Option<&'a str>,
    engine: Option<&'a DynEngine>,
    engines: &'a Engines,
}

impl Operation<'_> {
    fn describe(&self) -> Value {
        let (name, summary) = self.route.name;
        let mut operation = json!({
            "operationId": self.document.map_or_else(|| name.to_owned(), |document| format!("{name}_{document}")),
            "tags": [self.document.unwrap_or("service")],
            "summary": summary,
            "parameters": self.parameters(),
            "responses": self.responses(),
        });
        match self.route.permission {
            Some(permission) => operation["description"] = format!("Roles: {}.", permission.roles()).into(),
            None => operation["security"] = json!([]),
        }
        if let Some((media_type, schema)) = self.body() {
            let required = !matches!(self.route.body, Body::OptionalJson(_));
            operation["requestBody"] = json!({"required": required, "content": {media_type: {"schema": schema}}});
        }
        operation
    }

    fn parameters(&self) -> Vec<Value> {
        let parts = self.route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parts = parts.filter(|name| *name != "type").map(|name| (name, "path"));
        let query = self.route.query.iter().map(|name| (*name, "query"));
        let headers = (self.route.kind == Kind::Act).then_some(("If-Match", "header"));
        let describe = |(name, place): (&str, &str)| {
            let (description, schema) = self.parameter(name);
            json!({"name": name, "in": place, "required": place != "query", "description": description, "schema": schema})
        };
        parts.chain(query).chain(headers).map(describe).collect()
    }

    fn parameter(&self, name: &str) -> (&'static str, Value) {
        let (text, one_of) = (json!({"type": "string"}), |names: Vec<&str>| json!({"type": "string", "enum": names}));
        let dialects = self.engine.iter().flat_map(|engine| engine.dialects()).map(Dialect::name);
        match name {
            "id" => ("The record's id. That of an upload is the SHA-256 of its bytes.", text),
            "event" => ("The `event` of an event.", text),
            "number" => ("The page's number.", json!({"type": "integer", "minimum": 1})),
            "dialect" => ("Whose rules the schema follows; `full` if absent.", one_of(dialects.collect())),
            "name" => ("What the record calls the file. Its extension helps to tell the file's kind.", text),
            "type" => (
                "Only records of this type.",
                one_of(self.engines.all().map(DynEngine::document).chain(UNTYPED).collect()),
            ),
            "status" => ("Only records in this status.", reference("Status")),
            "flagged" => ("If true, only open records with a finding that is not waived.", json!({"type": "boolean"})),
            "q" => ("Only records that hold these words.", text),
            "after" => ("The `next` of the page before.", text),
            "If-Match" => ("The record's `ETag`, as it was read.", json!({"type": "string", "examples": ["\"1\""]})),
            _ => ("", text),
        }
    }

    fn body(&self) -> Option<(&'static str, Value)> {
        Some(match self.route.body {
            Body::None | Body::Form => return None,
            Body::File => ("application/octet-stream", json!({"type": "string", "format": "binary", "minLength": 1})),
            Body::Value => {
                let other = json!({"description": "Anything else is judged too, and is not accepted."});
                ("application/json", json!({"anyOf": [self.own("Value"), other]}))
            }
            Body::Patch => ("application/json-patch+json", reference("Patch")),
            Body::Json(name) | Body::OptionalJson(name) => ("application/json", reference(name)),
        })
    }

    fn responses(&self) -> Map<String, Value> {
        let (header, of_json) = (
            json!({"required": true, "schema": {"type": "string"}}),
            |schema: Value| json!({"application/json": {"schema": schema}}),
        );
        let (status, headers, content) = match self.route.reply {
            Reply::Record => (StatusCode::OK, json!({"ETag": header}), of_json(self.own("Record"))),
            Reply::Accepted => {
                (StatusCode::ACCEPTED, json!({"ETag": header, "Location": header}), of_json(self.own("Record")))
            }
            Reply::Json(name) => (StatusCode::OK, json!({}), of_json(reference(name))),
            Reply::Bytes(kinds) => (StatusCode::OK, json!({}), kinds.iter().map(|kind| (*kind, json!({}))).collect()),
        };
        let success =
            (status, json!({"description": status.canonical_reason(), "headers": headers, "content": content}));
        let problems = self.refusals().into_iter().map(|status| {
            let content = json!({problem::MEDIA_TYPE: {"schema": reference("Problem")}});
            (status, json!({"description": status.canonical_reason(), "content": content}))
        });
        [success].into_iter().chain(problems).map(|(status, reply)| (status.as_str().to_owned(), reply)).collect()
    }

    fn refusals(&self) -> BTreeSet<StatusCode> {
        use StatusCode as S;
        let Route { permission, kind, body, path, refusals, .. } = self.route;
        let by_cause: [(bool, &[StatusCode]); 7] = [
            (true, refusals),
            (true, &[S::BAD_REQUEST, S::FORBIDDEN]),
            (permission.is_some(), &[S::UNAUTHORIZED, S::INTERNAL_SERVER_ERROR]),
            (path.contains('{'), &[S::NOT_FOUND]),
            (*kind != Kind::Pure, &[S::SERVICE_UNAVAILABLE]),
            (*body != Body::None, &[S::REQUEST_TIMEOUT, S::PAYLOAD_TOO_LARGE, S::TOO_MANY_REQUESTS]),
            (
                *kind == Kind::Act,
                &[S::CONFLICT, S::PRECONDITION_FAILED, S::UNPROCESSABLE_ENTITY, S::PRECONDITION_REQUIRED],
            ),
        ];
        by_cause.into_iter().filter(|(applies, _)| *applies).flat_map(|(_, statuses)| statuses).copied().collect()
    }

    /// A reference to one of the type's own schemas, or else to the general one.
    fn own(&self, name: &str) -> Value {
        reference(&self.engine.map_or_else(|| name.to_owned(), |engine| format!("{}.{name}", engine.document())))
    }
}
