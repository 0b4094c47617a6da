//! The app's page and files, and signing in and out.

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse as _, Response};
use extract_review::Page;

use crate::problem::Problem;
use crate::routes::{Call, authorize};
use crate::users::Permission;

pub(super) const SIGN_IN: &str = "/app/sign-in";

pub(super) async fn home(call: Call) -> Result<Response, Problem> {
    // A user's lasting secret does not belong in a URL, so only the token of one process is taken from there.
    if let Some(token) = call.parameter("token").filter(|_| call.service.access.is_token()) {
        return start_session(&call, token);
    }
    let accept = call.request.headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
    match authorize(&call.service, &call.request, Permission::Read) {
        Ok(_) => Ok(page(Page::app(call.link("/").trim_end_matches('/')))),
        Err(problem)
            if problem.status == StatusCode::UNAUTHORIZED && accept.is_some_and(|it| it.contains("text/html")) =>
        {
            Ok(see(&call, SIGN_IN))
        }
        Err(problem) => Err(problem),
    }
}

pub(super) async fn asset(call: Call) -> Result<Response, Problem> {
    let asset = extract_review::asset(call.part("path"));
    let (media_type, text) = asset.ok_or_else(|| Problem::not_found("the app has no such file"))?;
    Ok(([(header::CONTENT_TYPE, media_type)], text).into_response())
}

pub(super) async fn sign_in_form(call: Call) -> Result<Response, Problem> {
    Ok(form(&call, None))
}

pub(super) async fn sign_in(call: Call) -> Result<Response, Problem> {
    let secret = form_urlencoded::parse(call.body.bytes()).find(|(name, _)| name == "secret");
    start_session(&call, secret.unwrap_or_default().1.trim())
}

pub(super) async fn sign_out(call: Call) -> Result<Response, Problem> {
    Ok(([(header::SET_COOKIE, call.service.access.sign_out(&call.service.site))], see(&call, SIGN_IN)).into_response())
}

fn start_session(call: &Call, secret: &str) -> Result<Response, Problem> {
    Ok(match call.service.access.sign_in(secret, &call.service.site).map_err(Problem::internal)? {
        Some(cookie) => ([(header::SET_COOKIE, cookie)], see(call, "/")).into_response(),
        None => {
            let form = form(call, Some("That is no user's secret."));
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], form).into_response()
        }
    })
}

fn see(call: &Call, path: &str) -> Response {
    (StatusCode::SEE_OTHER, [(header::LOCATION, call.link(path))]).into_response()
}

fn form(call: &Call, fault: Option<&str>) -> Response {
    page(Page::sign_in(&call.link(SIGN_IN), fault))
}

fn page(Page { html, policy }: Page) -> Response {
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response()
}
