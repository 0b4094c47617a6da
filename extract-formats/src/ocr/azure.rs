//! Azure Document Intelligence. A page is posted, its result is polled for, and the result is then deleted.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use extract_core::engine::source::SourceError;
use reqwest::header::{CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Method, Response, StatusCode, Url};
use serde::Deserialize;

use super::{Recognized, Word, bounds, turned};
use crate::PageImage;
use crate::lines::tick;

const ANALYZE: &str = "documentintelligence/documentModels/prebuilt-layout:analyze?api-version=2024-11-30";
const TIME_LIMIT: Duration = Duration::from_secs(300);
/// How often a request is sent while the service throttles or fails.
const ATTEMPTS: u32 = 5;

#[derive(Clone, Debug)]
pub(super) struct Azure {
    analyze: Url,
    /// It is marked as sensitive, so `Debug` does not show it.
    key: HeaderValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Operation {
    status: String,
    analyze_result: Option<Analysis>,
}

#[derive(Deserialize)]
struct Analysis {
    pages: Vec<Page>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    width: f64,
    height: f64,
    /// How far the lines are turned clockwise, in degrees.
    angle: Option<f64>,
    #[serde(default)]
    words: Vec<Mark>,
    #[serde(default)]
    selection_marks: Vec<Mark>,
}

/// A word, or a box that can be ticked.
#[derive(Deserialize)]
struct Mark {
    content: Option<String>,
    state: Option<String>,
    polygon: [f64; 8],
    confidence: f64,
}

impl Azure {
    pub(super) fn new(endpoint: &str, key: &str) -> Result<Azure, SourceError> {
        let analyze = Url::parse(&format!("{}/{ANALYZE}", endpoint.trim().trim_end_matches('/'))).ok();
        let analyze = analyze.filter(|url| url.scheme() == "https" || url.scheme() == "http" && is_loopback(url));
        let analyze =
            analyze.filter(|url| url.path().ends_with(":analyze") && url.password().is_none()).ok_or_else(|| {
                SourceError::unsupported(
                    "the endpoint of Document Intelligence must be as in https://NAME.cognitiveservices.azure.com",
                )
            })?;
        let key = HeaderValue::from_str(key.trim()).ok().filter(|key| !key.is_empty());
        let mut key =
            key.ok_or_else(|| SourceError::unsupported("the key of Document Intelligence is empty or is none"))?;
        key.set_sensitive(true);
        Ok(Azure { analyze, key })
    }

    /// The caller may be on a thread of a runtime, where no other can start, so the requests get a thread of their own.
    pub(super) fn read(&self, picture: PageImage) -> Result<Recognized, SourceError> {
        let analyze = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
            let page = runtime.block_on(async { tokio::time::timeout(TIME_LIMIT, self.analyze(picture)).await });
            page.unwrap_or_else(|_| Err(failed(format_args!("it gave no result within {TIME_LIMIT:?}"))))
        };
        let page =
            std::thread::scope(|scope| scope.spawn(analyze).join()).map_err(|_| failed("the call broke off"))??;
        let angle = page.angle.unwrap_or(0.0).to_radians();
        let words = page.words.into_iter().chain(page.selection_marks).map(|mark| {
            let points = mark.polygon.as_chunks().0.iter().map(|&[x, y]| (x, y));
            Word {
                text: mark.content.unwrap_or_else(|| tick(mark.state.as_deref() == Some("selected")).to_owned()),
                shown: bounds(points.clone()),
                level: bounds(points.map(|point| turned(point, -angle))),
                confidence: mark.confidence,
            }
        });
        Ok(Recognized { size: (page.width, page.height), words: words.collect(), is_blank: false })
    }

    async fn analyze(&self, picture: PageImage) -> Result<Page, SourceError> {
        // A redirect would take the key to another host.
        let client = Client::builder().redirect(reqwest::redirect::Policy::none());
        let client =
            if is_loopback(&self.analyze) { client.no_proxy() } else { client }.build().map_err(unreachable)?;
        let body = format!(r#"{{"base64Source":"{}"}}"#, BASE64_STANDARD.encode(picture.into_bytes()));
        let accepted = self.send(&client, Method::POST, &self.analyze, &body).await?;
        let location = accepted.headers().get("operation-location").and_then(|url| Url::parse(url.to_str().ok()?).ok());
        let location = location.filter(|url| url.origin() == self.analyze.origin());
        let location = location.ok_or_else(|| failed("it named no place for the result at its own endpoint"))?;
        let mut pause = pause_after(&accepted, 1);
        let operation = loop {
            tokio::time::sleep(pause).await;
            let response = self.send(&client, Method::GET, &location, "").await?;
            pause = pause_after(&response, 1);
            let body = response.bytes().await.map_err(unreachable)?;
            let operation: Operation = serde_json::from_slice(&body).map_err(|_| failed("its answer is no result"))?;
            if !matches!(operation.status.as_str(), "notStarted" | "running") {
                break operation;
            }
        };
        // The service deletes a result by itself after a day, so a failure to do it now loses nothing.
        drop(self.send(&client, Method::DELETE, &location, "").await);
        let analysis = operation.analyze_result.filter(|_| operation.status == "succeeded");
        analysis
            .and_then(|analysis| analysis.pages.into_iter().next())
            .ok_or_else(|| SourceError::unreadable("Document Intelligence could not analyze a page"))
    }

    async fn send(&self, client: &Client, method: Method, url: &Url, body: &str) -> Result<Response, SourceError> {
        let mut attempt = 1;
        loop {
            let request = client.request(method.clone(), url.clone()).header("ocp-apim-subscription-key", &self.key);
            let request = request.header(CONTENT_TYPE, "application/json").body(body.to_owned());
            let response = request.send().await.map_err(unreachable)?;
            let status = response.status();
            if status.is_success() {
                return Ok(response);
            }
            if attempt == ATTEMPTS || !(status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error()) {
                let advice =
                    if matches!(status.as_u16(), 401 | 403 | 404) { "; check the endpoint and the key" } else { "" };
                return Err(failed(format_args!("it answered {status}{advice}")));
            }
            tokio::time::sleep(pause_after(&response, 1 << attempt)).await;
            attempt += 1;
        }
    }
}

fn is_loopback(url: &Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

/// How long the service asks to be left alone, or else `seconds`.
fn pause_after(response: &Response, seconds: u64) -> Duration {
    let asked = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
    Duration::from_secs(asked.unwrap_or(seconds).min(60)).max(Duration::from_millis(50))
}

fn unreachable(error: reqwest::Error) -> SourceError {
    failed("it cannot be reached").with_source(error.without_url())
}

fn failed(reason: impl std::fmt::Display) -> SourceError {
    SourceError::unavailable(format!("OCR by Document Intelligence failed: {reason}"))
}
