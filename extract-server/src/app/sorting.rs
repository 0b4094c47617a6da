//! A person's own sorting of a file.

use axum::response::Response;
use extract_core::engine::Inbox;
use serde::Deserialize;

use crate::problem::Problem;
use crate::routes::Call;
use crate::routes::acts::seen;
use crate::routes::call::json;

pub(super) async fn resort(call: Call) -> Result<Response, Problem> {
    #[derive(Deserialize)]
    struct Sorting {
        documents: Vec<Part>,
    }
    #[derive(Deserialize)]
    struct Part {
        r#type: String,
        first_page: u32,
        last_page: u32,
    }
    let file = Some(seen(&call).await?).filter(|record| record.document() == Inbox::DOCUMENT);
    let file = file.ok_or_else(|| Problem::not_found("only a file's own record has a sorting"))?;
    let Sorting { documents } = call.object(r#"{"documents": [{"type", "first_page", "last_page"}]}"#)?;
    let parts = Vec::from_iter(documents.into_iter().map(|part| (part.r#type, part.first_page..=part.last_page)));
    let file = call.service.engines.inbox()?.resort(file.id(), file.revision(), &call.user()?.name, parts).await?;
    call.service.shared.new_upload.notify_one();
    json(&file)
}
