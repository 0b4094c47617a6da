//! A record's original file, and its pages as images.

use std::sync::Arc;

use axum::http::header;
use axum::response::{IntoResponse as _, Response};
use extract_core::engine::source::InputFile;
use extract_core::engine::{self, Record, StoredFile};

use super::call::Call;
use crate::problem::Problem;

/// The longer side of a page's image, which is about 170 dots to the inch on A4.
const PAGE_PIXELS: u32 = 2000;
const BYTES: &str = "application/octet-stream";
/// What a file may be served as. A browser takes none of these for markup.
pub(super) const MEDIA_TYPES: &[&str] =
    &["application/pdf", "image/png", "image/jpeg", "image/gif", "image/webp", "text/plain", BYTES];

pub(super) async fn original(call: Call) -> Result<Response, Problem> {
    let file = stored(&call, &call.record().await?).await?;
    let headers = [
        (header::CONTENT_TYPE, MEDIA_TYPES.iter().copied().find(|safe| *safe == file.media_type()).unwrap_or(BYTES)),
        (header::CONTENT_DISPOSITION, "attachment"),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'; sandbox"),
    ];
    Ok((headers, file.bytes().to_vec()).into_response())
}

pub(super) async fn page(call: Call) -> Result<Response, Problem> {
    let number = call.part("number").parse::<u32>().ok().filter(|number| *number > 0);
    let number = number.ok_or_else(|| Problem::not_found("pages are numbered from 1"))?;
    let record = call.record().await?;
    let turn = Arc::clone(&call.service.shared.drawing).lock_owned().await;
    let (file, formats) = (stored(&call, &record).await?, call.service.formats.clone());
    let drawing = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let file = record.name().into_iter().fold(InputFile::from(&file), InputFile::with_name);
        formats.page_image(&file, number, PAGE_PIXELS)
    });
    match drawing.await.map_err(|_| Problem::internal("drawing the page was broken off"))? {
        Ok(image) => Ok(([(header::CONTENT_TYPE, image.media_type())], image.into_bytes()).into_response()),
        Err(error) if error.code() == "pages" => Err(Problem::not_found(error)),
        Err(error) => Err(engine::Error::from(error).into()),
    }
}

async fn stored(call: &Call, record: &Record) -> Result<StoredFile, Problem> {
    let file = call.service.records.original(record).await?;
    file.ok_or_else(|| Problem::not_found("the record has no file: it is erased, or was not read from one"))
}
