//! A record's document: its words, and its pages as pictures.

use std::sync::Arc;

use axum::http::header;
use axum::response::{IntoResponse as _, Response};
use extract_core::engine::source::Input;
use extract_core::engine::{self, Record, Status};
use extract_review::{Original, Printed};

use super::views::stored;
use crate::problem::Problem;
use crate::routes::Call;
use crate::routes::call::json;

/// The longer side of a page's picture, which leaves room to zoom in.
const PAGE_PIXELS: u32 = 2000;

pub(super) async fn printed(call: Call) -> Result<Response, Problem> {
    let record = stored(&call).await?;
    let source = match record.status() {
        // A failed record seldom has a source, and whoever fills it in wants its words all the same.
        Status::Failed => read_again(&call, &record).await?.map(|input| input.source().clone()),
        _ => call.service.records.source(record.key()).await?,
    };
    let original = original(&call, &record).await?;
    in_turn(&call, move || json(&Printed::new(&record, source.as_ref(), original.as_ref()))).await?
}

pub(super) async fn page(call: Call) -> Result<Response, Problem> {
    let missing = || Problem::not_found("the record has no such page to draw");
    let number = call.part("number").parse().map_err(|_| missing())?;
    let original = original(&call, &stored(&call).await?).await?.ok_or_else(missing)?;
    match in_turn(&call, move || original.draw(number, PAGE_PIXELS)).await? {
        Ok(image) => Ok(([(header::CONTENT_TYPE, image.media_type())], image.into_bytes()).into_response()),
        Err(error) if error.code() == "pages" => Err(missing()),
        Err(error) => Err(engine::Error::from(error).into()),
    }
}

/// The record's file as an upload of it is read, if it has one that can be read.
pub(super) async fn read_again(call: &Call, record: &Record) -> Result<Option<Input>, Problem> {
    // A part of a sorted file has its own pages in the store, and its original would bring all the others.
    if let Some(source) = call.service.records.source(record.key()).await? {
        return Ok(Some(source.into()));
    }
    let Some(original) = original(call, record).await? else { return Ok(None) };
    let decode = Arc::clone(&call.service.decode);
    in_turn(call, move || decode(original.file().clone()).ok()).await
}

async fn original(call: &Call, record: &Record) -> Result<Option<Original>, Problem> {
    Ok(Original::of(&call.service.records, record, &call.service.formats).await?)
}

/// Work on a file blocks and may take much memory, so there is one piece of it at a time.
async fn in_turn<T: Send + 'static>(call: &Call, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
    let turn = Arc::clone(&call.service.shared.drawing).lock_owned().await;
    let working = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work()
    });
    working.await.map_err(|_| Problem::internal("reading the file was broken off"))
}
