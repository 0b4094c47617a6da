//! Refusals and failures, as the problems of RFC 9457.

use std::fmt;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use extract_core::engine::{self, ErrorKind};
use serde_json::{Value, json};

pub(crate) const MEDIA_TYPE: &str = "application/problem+json";

/// Why a request was not carried out. It holds no document data.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) status: StatusCode,
    pub(crate) code: &'static str,
    pub(crate) detail: String,
    findings: Option<Box<Value>>,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, code: &'static str, detail: impl fmt::Display) -> Problem {
        Problem { status, code, detail: detail.to_string(), findings: None }
    }

    pub(crate) fn bad_request(detail: impl fmt::Display) -> Problem {
        Problem::new(StatusCode::BAD_REQUEST, "usage", detail)
    }

    pub(crate) fn not_found(detail: impl fmt::Display) -> Problem {
        Problem::new(StatusCode::NOT_FOUND, "not_found", detail)
    }

    pub(crate) fn internal(detail: impl fmt::Display) -> Problem {
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", detail)
    }

    pub(crate) fn too_slow() -> Problem {
        Problem::new(StatusCode::REQUEST_TIMEOUT, "too_slow", "the request arrived too slowly")
    }

    pub(crate) fn body(&self) -> String {
        let mut body = json!({
            "type": "about:blank",
            "title": self.status.canonical_reason(),
            "status": self.status.as_u16(),
            "code": self.code,
            "detail": self.detail,
        });
        if let Some(findings) = &self.findings {
            body["findings"] = Value::clone(findings);
        }
        body.to_string()
    }
}

impl From<engine::Error> for Problem {
    fn from(error: engine::Error) -> Problem {
        let status = match error.kind() {
            ErrorKind::Store | ErrorKind::Service | ErrorKind::Model => StatusCode::SERVICE_UNAVAILABLE,
            _ if !error.is_callers_fault() => StatusCode::INTERNAL_SERVER_ERROR,
            ErrorKind::Forbidden => StatusCode::FORBIDDEN,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Busy | ErrorKind::WrongStatus => StatusCode::CONFLICT,
            ErrorKind::Conflict => StatusCode::PRECONDITION_FAILED,
            ErrorKind::Rejected | ErrorKind::Input => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::BAD_REQUEST,
        };
        let printed = serde_json::to_value(&error).ok().filter(|_| !error.findings().is_empty());
        let findings = printed.and_then(|mut printed| printed.get_mut("findings").map(Value::take)).map(Box::new);
        Problem { findings, ..Problem::new(status, error.code(), &error) }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.status, [(header::CONTENT_TYPE, MEDIA_TYPE)], self.body()).into_response();
        let (name, value) = match self.status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "5"),
            StatusCode::REQUEST_TIMEOUT | StatusCode::PAYLOAD_TOO_LARGE => (header::CONNECTION, "close"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}
