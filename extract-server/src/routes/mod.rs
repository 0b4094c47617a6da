//! The routes. `table` lists them, and this module takes each request through the same steps: its host and origin, its
//! user and role, its arguments and body, and then its handler.

pub(crate) mod acts;
mod body;
pub(crate) mod call;
mod files;
mod monitoring;
mod outbox;
mod records;
mod route;
mod table;
mod types;
mod upload;

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse as _, Response};
use axum::routing::on;

pub(crate) use call::{Call, authorize};
pub(crate) use route::{Body, Kind, Reply, Route, Verb};
pub(crate) use table::routes;
pub(crate) use upload::QueueLength;

use crate::problem::Problem;
use crate::service::Service;

/// Unless a response has a policy of its own, it may run no script, load nothing and not be framed.
const POLICY: &str = "default-src 'none'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

pub(crate) fn router(service: &Service) -> Router {
    let service = Arc::new(service.clone());
    let router = routes().into_iter().fold(Router::new(), |router, route| {
        let (path, filter) = (route.path, route.verb.filter());
        let (service, route) = (Arc::clone(&service), Arc::new(route));
        router.route(path, on(filter, move |request: Request| answer(service, route, request)))
    });
    router.method_not_allowed_fallback(|| async {
        Problem::new(StatusCode::METHOD_NOT_ALLOWED, "usage", "the route does not take this method")
    })
}

pub(crate) async fn no_such_route() -> Response {
    Problem::not_found("there is no such route; /openapi.json lists them").into_response()
}

async fn answer(service: Arc<Service>, route: Arc<Route>, request: Request) -> Response {
    let mut response = carry_out(&service, &route, request).await.unwrap_or_else(|mut problem| {
        if problem.status.is_server_error() {
            service.log.warn(format_args!("{} {}: {}", route.verb.name(), route.path, problem.detail));
            // The words of such a failure may name files and hosts, which are the operator's to see.
            problem.detail = String::from("the service could not carry out the request; its log says why");
        }
        problem.into_response()
    });
    service.shared.metrics.count_response(response.status());
    let headers = response.headers_mut();
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

async fn carry_out(service: &Arc<Service>, route: &Route, request: Request) -> Result<Response, Problem> {
    let handling = (route.handler)(Call::admit(service, route, request).await?);
    if route.verb == Verb::Get || route.kind == Kind::Pure {
        return handling.await;
    }
    // A client that hangs up ends this future. A write goes on in a task of its own, so that it is not left half done.
    let under_way = Arc::clone(&service.shared.writes).read_owned().await;
    let writing = tokio::spawn(async move {
        let _under_way = under_way;
        handling.await
    });
    writing.await.map_err(|_| Problem::internal("the handler was broken off"))?
}
