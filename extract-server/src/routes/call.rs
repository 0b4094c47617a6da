//! A request that has been let in, as its handler sees it.

use std::borrow::Cow;
use std::sync::Arc;

use axum::extract::{FromRequestParts as _, NestedPath, RawPathParams, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse as _, Response};
use extract_core::engine::store::Key;
use extract_core::engine::{DynEngine, Record};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::body::HeldBody;
use super::{Kind, Route};
use crate::problem::Problem;
use crate::service::Service;
use crate::users::{Permission, User};

pub(crate) struct Call {
    pub(crate) service: Arc<Service>,
    pub(crate) request: Parts,
    pub(crate) body: HeldBody,
    user: Option<User>,
    path: RawPathParams,
    query: Vec<(String, String)>,
}

impl Call {
    /// The body is read last, so that only a user who may call the route can make the service hold one.
    pub(crate) async fn admit(service: &Arc<Service>, route: &Route, request: Request) -> Result<Call, Problem> {
        let (mut request, body) = request.into_parts();
        service.site.admit(&request, route.audience)?;
        let user = route.permission.map(|permission| authorize(service, &request, permission)).transpose()?;
        let path = RawPathParams::from_request_parts(&mut request, &()).await;
        let path = path.map_err(|_| Problem::bad_request("the path is not UTF-8"))?;
        let query = query(route, request.uri.query().unwrap_or_default())?;
        let body = HeldBody::read(service, route.body, body).await?;
        Ok(Call { service: Arc::clone(service), request, body, user, path, query })
    }

    pub(crate) fn user(&self) -> Result<&User, Problem> {
        self.user.as_ref().ok_or_else(not_signed_in)
    }

    /// A part of the path, by its name in the route.
    pub(crate) fn part(&self, name: &str) -> &str {
        // A router that nests this one may have a part of the same name, which then comes first.
        self.path.iter().filter(|(part, _)| *part == name).last().map_or("", |(_, value)| value)
    }

    /// A parameter of the query. An empty one counts as absent.
    pub(crate) fn parameter(&self, name: &str) -> Option<&str> {
        self.query.iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.as_str())
    }

    /// `path` as a client must write it, which is longer if the routes are nested in another router.
    pub(crate) fn link(&self, path: &str) -> String {
        let prefix = self.request.extensions.get::<NestedPath>().map_or("", NestedPath::as_str);
        match prefix.trim_end_matches('/') {
            prefix if path == "/" && !prefix.is_empty() => prefix.to_owned(),
            prefix => format!("{prefix}{path}"),
        }
    }

    /// The engine of the type in the path.
    pub(crate) fn engine(&self) -> Result<Cow<'_, DynEngine>, Problem> {
        let engine = self.service.engines.get(self.part("type"))?;
        engine.ok_or_else(no_such_type)
    }

    /// The record in the path, in any status.
    pub(crate) async fn record(&self) -> Result<Record, Problem> {
        let document = Some(self.part("type")).filter(|name| self.service.engines.knows(name));
        let key = Key::new(document.ok_or_else(no_such_type)?, self.part("id"));
        let record = self.service.records.get(&key).await?;
        record.ok_or_else(|| Problem::not_found("the store has no record of this type with this id"))
    }

    pub(crate) fn text(&self) -> Result<&str, Problem> {
        let text = str::from_utf8(self.body.bytes()).map_err(|_| Problem::bad_request("the body is not UTF-8"))?;
        Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
    }

    /// The body, which is a JSON object of the form `expected`. serde's own words would quote it.
    pub(crate) fn object<T: DeserializeOwned>(&self, expected: &str) -> Result<T, Problem> {
        // serde would also read a struct from a list.
        let object = Some(self.text()?).filter(|text| text.trim_start().starts_with('{'));
        let object = object.and_then(|text| serde_json::from_str(text).ok());
        object.ok_or_else(|| Problem::bad_request(format!("the body must be JSON of the form {expected}")))
    }
}

pub(crate) fn json(value: &impl Serialize) -> Result<Response, Problem> {
    let body = serde_json::to_vec(value).map_err(|_| Problem::internal("the reply cannot be written as JSON"))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

pub(crate) fn authorize(service: &Service, request: &Parts, permission: Permission) -> Result<User, Problem> {
    let user = service.access.identify(&request.headers).map_err(Problem::internal)?.ok_or_else(not_signed_in)?;
    if !user.role.has(permission) {
        let detail = format!("the role `{}` may not do this; these may: {}", user.role, permission.roles());
        return Err(Problem::new(StatusCode::FORBIDDEN, "forbidden", detail));
    }
    Ok(user)
}

fn no_such_type() -> Problem {
    Problem::not_found("there is no such document type; /v1/types lists them")
}

fn not_signed_in() -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "not_signed_in", "send a user's secret as a bearer token, or sign in")
}

/// A mistyped filter must not look like one that matches every record.
fn query(route: &Route, text: &str) -> Result<Vec<(String, String)>, Problem> {
    let mut query = Vec::<(String, String)>::new();
    for (name, value) in form_urlencoded::parse(text.as_bytes()).into_owned() {
        if route.query.contains(&name.as_str()) && query.iter().all(|(earlier, _)| *earlier != name) {
            query.push((name, value));
        } else if route.kind != Kind::Page {
            return Err(Problem::bad_request(match route.query {
                [] => String::from("this route takes no query"),
                names => format!("the query may have each of these once: {}", names.join(", ")),
            }));
        }
    }
    Ok(query)
}
