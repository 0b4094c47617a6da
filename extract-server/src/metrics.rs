//! The metrics, in Prometheus's text format. Their labels are names from the code, and so hold no document data.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;
use extract_core::engine::model::Usage;
use extract_core::engine::{self, Records, Status};
use jiff::Timestamp;

const STATUSES: [Status; 9] = [
    Status::Queued,
    Status::Extracted,
    Status::Submitted,
    Status::Rejected,
    Status::Failed,
    Status::Unpacked,
    Status::Sorted,
    Status::Other,
    Status::Erased,
];

/// What this process has counted since it started.
#[derive(Default)]
pub(crate) struct Metrics(Mutex<Counters>);

#[derive(Clone, Default)]
struct Counters {
    responses: BTreeMap<u16, u64>,
    /// By type and outcome.
    extractions: BTreeMap<(String, &'static str), u64>,
    tokens: BTreeMap<String, Usage>,
    acknowledged: u64,
    refused: u64,
}

impl Metrics {
    pub(crate) fn count_response(&self, status: StatusCode) {
        *self.counters().responses.entry(status.as_u16()).or_default() += 1;
    }

    pub(crate) fn count_extraction(&self, document: &str, outcome: &'static str) {
        *self.counters().extractions.entry((document.to_owned(), outcome)).or_default() += 1;
    }

    pub(crate) fn count_tokens(&self, document: &str, usage: Usage) {
        *self.counters().tokens.entry(document.to_owned()).or_default() += usage;
    }

    pub(crate) fn count_deliveries(&self, acknowledged: u64, refused: u64) {
        let mut counters = self.counters();
        counters.acknowledged += acknowledged;
        counters.refused += refused;
    }

    /// The counters, and the gauges of the whole store.
    pub(crate) async fn text(&self, records: &Records) -> Result<String, engine::Error> {
        let (counts, counters) = (records.counts().await?, self.counters().clone());
        let age = counts.oldest_pending_event().map_or(0, |at| Timestamp::now().duration_since(at).as_secs().max(0));
        let by_status = STATUSES.map(|status| (format!("{{status=\"{status}\"}}"), counts.of(status)));
        let extractions = counters.extractions.iter();
        let extractions =
            extractions.map(|((name, outcome), count)| (format!("{{type=\"{name}\",outcome=\"{outcome}\"}}"), count));
        let tokens = counters.tokens.iter().flat_map(|(name, usage)| {
            [("input", usage.input_tokens()), ("output", usage.output_tokens())]
                .map(|(kind, count)| (format!("{{type=\"{name}\",kind=\"{kind}\"}}"), count))
        });
        let deliveries =
            [("{outcome=\"acknowledged\"}", counters.acknowledged), ("{outcome=\"refused\"}", counters.refused)];
        let responses = counters.responses.iter().map(|(status, count)| (format!("{{status=\"{status}\"}}"), count));
        Ok([
            family("queued_uploads", "Uploads that wait for their outcome.", [("", counts.of(Status::Queued))]),
            family("records", "Records in the store.", by_status),
            family("flagged_records", "Open records with a finding that is not waived.", [("", counts.flagged())]),
            family("pending_events", "Events that are not acknowledged.", [("", counts.pending_events())]),
            family("oldest_pending_event_seconds", "The age of the oldest pending event, or 0.", [("", age)]),
            family("extractions_total", "Attempts of this server to extract an upload.", extractions),
            family("tokens_total", "Tokens that this server has used.", tokens),
            family("deliveries_total", "Attempts of this server to deliver an event.", deliveries),
            family("http_responses_total", "Responses of this server's routes.", responses),
        ]
        .concat())
    }

    fn counters(&self) -> MutexGuard<'_, Counters> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One metric, with a line for each set of labels.
fn family(name: &str, help: &str, samples: impl IntoIterator<Item = (impl Display, impl Display)>) -> String {
    let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
    let lines = samples.into_iter().map(|(labels, value)| format!("extract_{name}{labels} {value}\n"));
    [format!("# HELP extract_{name} {help}\n# TYPE extract_{name} {kind}\n")].into_iter().chain(lines).collect()
}
