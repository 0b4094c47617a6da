//! Taking a file into the store's queue.

use std::path::Path;
use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse as _, Response};
use extract_core::engine::source::InputFile;
use extract_core::engine::store::Key;
use extract_core::engine::{Inbox, Record, Status};
use tokio::time::Instant;

use super::call::Call;
use super::records::shown;
use crate::problem::Problem;
use crate::service::Service;

/// The kinds of file that are known by their extension alone.
const EXTENSIONS: [(&str, &str); 6] = [
    ("message/rfc822", "eml"),
    ("text/html", "html"),
    ("text/csv", "csv"),
    ("text/tab-separated-values", "tsv"),
    ("text/xml", "xml"),
    ("application/xml", "xml"),
];
const MAX_NAME_BYTES: usize = 1024;
/// How long a count of the queue is gone by, while it leaves room.
const COUNT_LASTS: Duration = Duration::from_secs(1);

/// The store's queue as it was last counted, with the uploads that this service has let in since.
#[derive(Default)]
pub(crate) struct QueueLength {
    uploads: u64,
    counted_at: Option<Instant>,
}

pub(super) async fn upload(mut call: Call) -> Result<Response, Problem> {
    let engine = call.engine()?.into_owned();
    let file = admitted(&mut call, engine.document()).await?;
    accepted(&call, &engine.enqueue(file, &call.user()?.name).await?).await
}

pub(super) async fn inbox(mut call: Call) -> Result<Response, Problem> {
    let file = admitted(&mut call, Inbox::DOCUMENT).await?;
    accepted(&call, &call.service.engines.inbox()?.enqueue(file, &call.user()?.name).await?).await
}

/// The body as a file, if the queue has room for it under the type `document`.
async fn admitted(call: &mut Call, document: &str) -> Result<InputFile, Problem> {
    let bytes = call.body.take();
    let name = call.parameter("name");
    if bytes.is_empty() {
        return Err(Problem::bad_request("the body is empty; send the file as the body"));
    }
    let content_type = call.request.headers.get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let content_type = content_type.unwrap_or_default().to_ascii_lowercase();
    if content_type.starts_with("multipart/form-data") {
        return Err(Problem::bad_request(
            "the body is a form; send the file itself, as `curl --data-binary @FILE` does",
        ));
    }
    if name.is_some_and(|name| name.len() > MAX_NAME_BYTES) {
        return Err(Problem::bad_request(format!("the name may have {MAX_NAME_BYTES} bytes at the most")));
    }
    let hashing = tokio::task::spawn_blocking(move || InputFile::from_bytes(bytes));
    let file = hashing.await.map_err(|_| Problem::internal("hashing the file was broken off"))?;
    let file = described(file, name, &content_type);

    // A client that repeats an upload, having missed the reply, gets its record however full the queue is.
    if !has_room(&call.service).await?
        && call
            .service
            .records
            .get(&Key::new(document, file.hash()))
            .await?
            .is_none_or(|record| record.status() == Status::Failed)
    {
        let detail = format!("{} uploads are waiting; send it again later", call.service.limits.queue);
        return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "queue_full", detail));
    }
    Ok(file)
}

async fn accepted(call: &Call, record: &Record) -> Result<Response, Problem> {
    call.service.shared.new_upload.notify_one();
    let location = call.link(&format!("/v1/types/{}/records/{}", record.document(), record.id()));
    Ok((StatusCode::ACCEPTED, [(header::LOCATION, location)], shown(call, record).await?).into_response())
}

/// Gives the file its name, and what its `Content-Type` says of its kind and its charset.
fn described(file: InputFile, name: Option<&str>, content_type: &str) -> InputFile {
    let mut parts = content_type.split(';').map(str::trim);
    let media_type = parts.next();
    let extension = EXTENSIONS.iter().find(|(known, _)| Some(*known) == media_type).map(|(_, extension)| extension);
    let charset = parts.find_map(|part| part.strip_prefix("charset=")).map(|label| label.trim_matches('"'));
    let file = charset.into_iter().fold(file, InputFile::with_charset);
    match extension.filter(|_| name.is_none_or(|name| Path::new(name).extension().is_none())) {
        Some(extension) => file.with_name(format!("{}.{extension}", name.unwrap_or("upload"))),
        None => name.into_iter().fold(file, InputFile::with_name),
    }
}

async fn has_room(service: &Service) -> Result<bool, Problem> {
    let mut length = service.shared.queue_length.lock().await;
    if length.uploads >= service.limits.queue || length.counted_at.is_none_or(|at| at.elapsed() > COUNT_LASTS) {
        let uploads = service.records.counts().await?.of(Status::Queued);
        *length = QueueLength { uploads, counted_at: Some(Instant::now()) };
    }
    length.uploads += 1;
    Ok(length.uploads <= service.limits.queue)
}
