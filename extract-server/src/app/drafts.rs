//! What a person types: reading it, running the gates on it, and giving it to a failed document.

use axum::response::Response;
use extract_core::engine::ErrorKind;
use extract_core::engine::source::Input;
use extract_review::Verdict;
use serde::Deserialize;

use super::document::read_again;
use crate::problem::Problem;
use crate::routes::Call;
use crate::routes::acts::seen;
use crate::routes::call::json;

pub(super) async fn readings(call: Call) -> Result<Response, Problem> {
    #[derive(Deserialize)]
    struct Typed {
        kind: String,
        text: String,
    }
    let Typed { kind, text } = call.object(r#"{"kind", "text"}"#)?;
    json(&extract_review::readings(&kind, &text))
}

pub(super) async fn preview(call: Call) -> Result<Response, Problem> {
    let (seen, patch) = (seen(&call).await?, call.text()?);
    match call.engine()?.preview(seen.id(), seen.revision(), &call.user()?.name, patch).await {
        Ok(record) => json(&Verdict::of_preview(&record, patch)),
        Err(error) if error.kind() == ErrorKind::Rejected => json(&Verdict::of_refusal(error.findings())),
        Err(error) => Err(error.into()),
    }
}

pub(super) async fn add(call: Call) -> Result<Response, Problem> {
    let seen = seen(&call).await?;
    // A person may well have read what the service cannot. The values then have no text to be found in.
    let input = read_again(&call, &seen).await?.unwrap_or_else(|| Input::text(""));
    json(&call.engine()?.add(seen.id(), input, &call.user()?.name, call.text()?).await?)
}
