//! Takes a document in an `axum` handler.

use axum::body::Bytes;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use extract_core::prelude::*;
use extract_examples::invoice::Invoice;

pub fn routes() -> Router {
    Router::new().route("/invoices", post(take_invoice))
}

// The body is `Bytes`: `Json<Invoice>` would read it with serde, past the gates.
async fn take_invoice(body: Bytes) -> Response {
    match Invoice::accept(&body) {
        Ok(invoice) => (StatusCode::CREATED, Json(invoice)).into_response(),
        Err(rejection) => (StatusCode::UNPROCESSABLE_ENTITY, Json(rejection.report())).into_response(),
    }
}
