//! The pages for a browser: signing in and out, and the front page.

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse as _, Response};

use crate::problem::Problem;
use crate::routes::Verb::{Get, Post};
use crate::routes::{Body, Call, Route, authorize};
use crate::users::Permission;

const SIGN_IN: &str = "/app/sign-in";
const SIGN_OUT: &str = "/app/sign-out";

/// The routes of the app, which are no part of the API.
pub(crate) fn routes() -> Vec<Route> {
    vec![
        Route { query: &["token"], ..Route::page(Get, "/", home) },
        Route::page(Get, SIGN_IN, sign_in_form),
        Route { body: Body::Form, ..Route::page(Post, SIGN_IN, sign_in) },
        Route { permission: Some(Permission::Read), ..Route::page(Post, SIGN_OUT, sign_out) },
    ]
}

async fn home(call: Call) -> Result<Response, Problem> {
    // A user's lasting secret does not belong in a URL, so only the token of one process is taken from there.
    if let Some(token) = call.parameter("token").filter(|_| call.service.access.is_token()) {
        return start_session(&call, token);
    }
    let accept = call.request.headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
    let user = match authorize(&call.service, &call.request, Permission::Read) {
        Err(problem)
            if problem.status == StatusCode::UNAUTHORIZED && accept.is_some_and(|it| it.contains("text/html")) =>
        {
            return Ok(see(&call, SIGN_IN));
        }
        user => user?,
    };
    let [name, description, records, sign_out] =
        [user.name, call.link("/openapi.json"), call.link("/v1/records"), call.link(SIGN_OUT)]
            .map(|text| escaped(&text));
    Ok(page(&format!(
        "<p>You are signed in as {name}, with the role {}.</p>\n\
         <p>The API is under <code>/v1/</code>, and begins with <a href=\"{records}\">the records</a>. \
         <a href=\"{description}\">Its OpenAPI document</a> describes every route.</p>\n\
         <form method=\"post\" action=\"{sign_out}\"><button>Sign out</button></form>",
        user.role
    )))
}

async fn sign_in_form(call: Call) -> Result<Response, Problem> {
    Ok(form(&call, ""))
}

async fn sign_in(call: Call) -> Result<Response, Problem> {
    let secret = form_urlencoded::parse(call.body.bytes()).find(|(name, _)| name == "secret");
    start_session(&call, secret.unwrap_or_default().1.trim())
}

async fn sign_out(call: Call) -> Result<Response, Problem> {
    Ok(([(header::SET_COOKIE, call.service.access.sign_out(&call.service.site))], see(&call, SIGN_IN)).into_response())
}

fn start_session(call: &Call, secret: &str) -> Result<Response, Problem> {
    Ok(match call.service.access.sign_in(secret, &call.service.site).map_err(Problem::internal)? {
        Some(cookie) => ([(header::SET_COOKIE, cookie)], see(call, "/")).into_response(),
        None => {
            let form = form(call, "<p role=\"alert\">That is no user's secret.</p>\n");
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], form).into_response()
        }
    })
}

fn see(call: &Call, path: &str) -> Response {
    (StatusCode::SEE_OTHER, [(header::LOCATION, call.link(path))]).into_response()
}

fn form(call: &Call, alert: &str) -> Response {
    page(&format!(
        "{alert}<form method=\"post\" action=\"{}\">\n\
         <label>Your secret <input name=\"secret\" type=\"password\" autocomplete=\"current-password\" required autofocus></label>\n\
         <button>Sign in</button>\n</form>",
        escaped(&call.link(SIGN_IN))
    ))
}

fn page(main: &str) -> Response {
    let head =
        "<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n<title>extract</title>";
    Html(format!("<!doctype html>\n<html lang=\"en\">\n{head}\n<main>\n<h1>extract</h1>\n{main}\n</main>\n</html>\n"))
        .into_response()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
