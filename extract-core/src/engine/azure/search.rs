//! A document's chunks from an index of Azure AI Search.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use reqwest::Url;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderName, HeaderValue};
use serde::Deserialize;
use serde_json::{Value, json};

use super::address::Address;
use super::chunks::{Chunks, Fields, literal};
use super::credential::Proof;
use super::{Credential, Entra, overlap};
use crate::engine::http::{Failure, GaveUp, Http, HttpError, HttpResponse, Policy};
use crate::engine::source::Input;
use crate::engine::{Error, ErrorKind};

const API_VERSION: &str = "api-version=2024-07-01";
const SCOPE: &str = "https://search.azure.com/.default";
/// The most that the service gives at once.
const PAGE: usize = 1000;
const DOUBTFUL_OVERLAP: &str =
    "equal rows meet where two chunks may overlap, so the text may have too many or too few of them";
const POLICY: Policy = Policy { timeout: Duration::from_secs(60), retries: 4, backoff: Duration::from_millis(500) };

/// An index that holds documents as numbered chunks. Clones share the connections.
///
/// ```no_run
/// use extract_core::engine::azure::{Credential, Search};
///
/// # async fn example() -> Result<(), extract_core::engine::Error> {
/// let url = "https://acme.search.windows.net/indexes/chunks";
/// let search = Search::new(url, Credential::from_env(Search::KEY_VARIABLE)?)?.with_text_field("content");
/// let input = search.input("invoice-1042").await?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Search {
    http: Arc<Http>,
    url: Url,
    index: String,
    credential: Credential,
    fields: Fields,
}

#[derive(Deserialize)]
struct Results {
    value: Vec<Value>,
    #[serde(rename = "@odata.count")]
    count: Option<u64>,
}

impl Search {
    /// The variable in which the commands look for a key.
    pub const KEY_VARIABLE: &str = "AZURE_SEARCH_API_KEY";

    /// The index at `https://SERVICE.search.windows.net/indexes/INDEX`. Nothing is sent yet.
    ///
    /// # Errors
    ///
    /// If the URL has another form.
    pub fn new(url: &str, credential: impl Into<Credential>) -> Result<Search, Error> {
        let malformed = |reason: &str| {
            let form = "https://SERVICE.search.windows.net/indexes/INDEX";
            Error::new(ErrorKind::Usage, format!("the index's URL is malformed: {reason}; write it as {form}"))
        };
        let Address { service: mut url, names } = Address::parse(url).map_err(malformed)?;
        let index = match names.as_slice() {
            [indexes, index] if indexes == "indexes" => index.clone(),
            _ => return Err(malformed("it names no index")),
        };
        url.path_segments_mut()
            .map_err(|()| malformed("it has no path"))?
            .extend(["indexes", &index, "docs", "search"]);
        url.set_query(Some(API_VERSION));
        let fields = Fields {
            document: "parent_id".into(),
            order: "chunk_index".into(),
            text: "chunk".into(),
            total: None,
            first: 0,
        };
        let http = Arc::new(Http::new(&url, POLICY).map_err(|error| Fault::from(error).into_error())?);
        Ok(Search { http, url, index, credential: credential.into(), fields })
    }

    /// The filterable string field that holds the document's id: `parent_id` by default.
    #[must_use]
    pub fn with_id_field(mut self, name: impl Into<String>) -> Search {
        self.fields.document = name.into();
        self
    }

    /// The sortable and filterable field that numbers a document's chunks, as integers or as strings of digits:
    /// `chunk_index` by default.
    #[must_use]
    pub fn with_order_field(mut self, name: impl Into<String>) -> Search {
        self.fields.order = name.into();
        self
    }

    /// The field that holds a chunk's text: `chunk` by default.
    #[must_use]
    pub fn with_text_field(mut self, name: impl Into<String>) -> Search {
        self.fields.text = name.into();
        self
    }

    /// A field that says how many chunks the document has. Without one, chunks missing from its end cannot be noticed.
    #[must_use]
    pub fn with_total_field(mut self, name: impl Into<String>) -> Search {
        self.fields.total = Some(name.into());
        self
    }

    /// The number of a document's first chunk: 0 by default.
    #[must_use]
    pub fn with_first_chunk(mut self, number: u64) -> Search {
        self.fields.first = number;
        self
    }

    /// The document `id`, ready for a model. [`Input::with_layout`] adds its pages and boxes.
    ///
    /// Text that one chunk repeats from the one before is given once. If equal rows make it uncertain how much that is,
    /// the input has a [warning](Input::warnings).
    ///
    /// # Errors
    ///
    /// As [`chunks`](Self::chunks).
    pub async fn input(&self, id: &str) -> Result<Input, Error> {
        let joined = overlap::join(&self.chunks(id).await?);
        let input = Input::text(joined.text);
        Ok(if joined.is_doubtful { input.with_warning(DOUBTFUL_OVERLAP) } else { input })
    }

    /// The texts of all the chunks of the document `id`, in order and with any overlap left in.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Input`] if it has no chunks, a gap or two chunks of one number. [`ErrorKind::Service`] if the
    /// service refuses the request, or is still throttling or out of reach after four retries.
    pub async fn chunks(&self, id: &str) -> Result<Vec<String>, Error> {
        let Fields { document, order, text, total, .. } = &self.fields;
        let selected: Vec<&str> = [order, text].into_iter().chain(total).map(String::as_str).collect();
        if !is_field_name(document) || !selected.iter().copied().all(is_field_name) {
            let message = "a field's name may have only letters, digits and underscores, and / before a subfield";
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let of_document = format!("{document} eq {}", literal(id));
        let (mut chunks, mut filter, mut counted) = (Chunks::new(&self.fields), of_document.clone(), None);
        // Each page starts past the last chunk seen. `skip` would shift when the index changes between pages.
        loop {
            let body = json!({
                "search": "*",
                "filter": filter,
                "select": selected.join(","),
                "orderby": format!("{order} asc"),
                "top": PAGE,
                "count": true,
            });
            let body = body.to_string();
            let page = self.http.retrying(|| self.page(&body)).await.map_err(after_retries)?;
            counted = counted.or(page.count);
            match page.value.iter().try_fold(None, |_, result| chunks.add(result).map(Some))? {
                Some(last) if page.count.is_none_or(|count| count > page.value.len() as u64) => {
                    filter = format!("{of_document} and {order} gt {last}");
                }
                _ => return chunks.finish(counted),
            }
        }
    }

    async fn page(&self, body: &str) -> Result<Results, Failure<Fault>> {
        let (name, secret) = self.authorisation().await.map_err(Failure::permanent)?;
        let request = self.http.post(&self.url).header(name, secret).header(CONTENT_TYPE, "application/json");
        let response = self.http.send(request.body(body.to_owned())).await?;
        // Only 200 will do: 206 means that the results come from a part of the index.
        let results = (response.status == 200).then(|| serde_json::from_slice(&response.body).ok()).flatten();
        results.ok_or_else(|| Failure::of_response(&response, self.refusal(&response)))
    }

    /// The header that carries the key or a token.
    async fn authorisation(&self) -> Result<(HeaderName, HeaderValue), Fault> {
        let (name, secret) = match &self.credential.0 {
            Proof::Key(key) => (HeaderName::from_static("api-key"), key.secret().to_owned()),
            Proof::Entra(entra) => {
                let token = entra.bearer(SCOPE).await;
                let token = token.map_err(|error| Fault::new(NOT_AUTHORISED, error, Entra::NO_TOKEN_ADVICE))?;
                (AUTHORIZATION, format!("Bearer {token}"))
            }
        };
        let mut secret = HeaderValue::try_from(secret)
            .map_err(|_| Fault::new(NOT_AUTHORISED, "the key has characters that no key has", "copy it again"))?;
        secret.set_sensitive(true);
        Ok((name, secret))
    }

    /// The service's own words are left out, as they may quote the index's content.
    fn refusal(&self, response: &HttpResponse) -> Fault {
        let Fields { document, order, text, total, .. } = &self.fields;
        let index = &self.index;
        let (what, advice) = match response.status {
            401 | 403 => {
                (NOT_AUTHORISED, "check the key, or that the identity has the role Search Index Data Reader".into())
            }
            404 => (TURNED_DOWN, format!("there is no index {index}; check its name")),
            400 => (
                TURNED_DOWN,
                format!(
                    "check that the index {index} has a filterable string field {document}, a sortable, filterable \
                     and retrievable field {order}, and a retrievable field {text}{}; or name its own fields. An index that \
                     the portal's wizard made has no field that numbers its chunks, so add one",
                    total.as_ref().map(|total| format!(" and {total}")).unwrap_or_default()
                ),
            ),
            429 | 503 => ("the service's rate limit was reached", "lower the concurrency, or add replicas".into()),
            _ => (NO_ANSWER, "check the URL and that the service is up".into()),
        };
        Fault::new(what, format_args!("HTTP {}", response.status), advice)
    }
}

fn is_field_name(name: &str) -> bool {
    name.split('/')
        .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'))
}

const NOT_AUTHORISED: &str = "the call is not authorised";
const TURNED_DOWN: &str = "the service turned the request down";
const NO_ANSWER: &str = "no usable answer came from the service";

/// Why a request to the service failed, and what to do about it.
struct Fault {
    what: &'static str,
    detail: String,
    advice: String,
}

impl Fault {
    fn new(what: &'static str, detail: impl fmt::Display, advice: impl Into<String>) -> Fault {
        Fault { what, detail: detail.to_string(), advice: advice.into() }
    }

    fn into_error(self) -> Error {
        Error::new(ErrorKind::Service, format!("AI Search: {} ({}): {}", self.what, self.detail, self.advice))
    }
}

impl From<HttpError> for Fault {
    fn from(error: HttpError) -> Fault {
        Fault::new(NO_ANSWER, &error, error.advice())
    }
}

fn after_retries(mut gave_up: GaveUp<Fault>) -> Error {
    if let Some(detail) = gave_up.detail() {
        gave_up.error.detail = format!("{}, {detail}", gave_up.error.detail);
    }
    gave_up.error.into_error()
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("index", &self.index).field("fields", &self.fields).finish_non_exhaustive()
    }
}
