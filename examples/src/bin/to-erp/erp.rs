//! The mock ERP. It does what every receiver must: it checks the signature, and acts on each event once.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use extract_core::Timestamp;
use extract_core::prelude::*;
use extract_examples::supplier_invoice::SupplierInvoice;
use hmac::{Hmac, KeyInit as _, Mac as _};
use serde_json::value::RawValue;
use tokio::net::TcpListener;

/// A real receiver has a random secret of its own, and keeps it out of its source.
pub const SECRET: &str = "whsec_b25seSBmb3IgdGhlIG1vY2sgRVJQ";

/// A real receiver writes a posting and its event's key in one transaction.
#[derive(Default)]
struct Ledger {
    keys: HashSet<String>,
    /// The invoice's number that is posted for each record.
    postings: HashMap<String, String>,
}

#[derive(serde::Deserialize)]
struct Event {
    event: String,
    r#type: String,
    id: String,
    value: Option<Box<RawValue>>,
}

/// Starts the ERP, and gives the URL that takes its events.
pub async fn start() -> std::io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}/events", listener.local_addr()?);
    let router = axum::Router::new().route("/events", axum::routing::post(receive)).with_state(Arc::default());
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(url)
}

async fn receive(State(ledger): State<Arc<Mutex<Ledger>>>, headers: HeaderMap, body: String) -> Result<(), StatusCode> {
    verify(&headers, &body).ok_or(StatusCode::UNAUTHORIZED)?;
    let event: Event = serde_json::from_str(&body).map_err(|_| StatusCode::BAD_REQUEST)?;
    let mut ledger = ledger.lock().unwrap_or_else(PoisonError::into_inner);
    if ledger.keys.contains(&event.event) {
        return Ok(());
    }
    match (event.r#type.as_str(), event.value) {
        ("submitted", Some(value)) => {
            let invoice = SupplierInvoice::parse(value.get()).map_err(|_| StatusCode::UNPROCESSABLE_ENTITY)?;
            let number = invoice.number.unwrap_or_default();
            println!("ERP: posted {}, {} {}", number.escape_debug(), invoice.total, invoice.currency.escape_debug());
            ledger.postings.insert(event.id, number);
        }
        ("withdrawn", _) => {
            if let Some(number) = ledger.postings.remove(&event.id) {
                println!("ERP: reversed {}", number.escape_debug());
            }
        }
        // It asks the receiver to forget the document, and not to reverse its posting.
        ("erased", _) => drop(ledger.postings.remove(&event.id)),
        _ => return Err(StatusCode::UNPROCESSABLE_ENTITY),
    }
    ledger.keys.insert(event.event);
    Ok(())
}

/// Checks a Standard Webhook's signature, and that it is at most five minutes old.
fn verify(headers: &HeaderMap, body: &str) -> Option<()> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let (id, sent) = (header("webhook-id")?, header("webhook-timestamp")?);
    let key = STANDARD.decode(SECRET.strip_prefix("whsec_")?).ok()?;
    let mac = Hmac::<sha2::Sha256>::new_from_slice(&key).ok()?.chain_update(format!("{id}.{sent}.{body}"));
    let mut signatures =
        header("webhook-signature")?.split(' ').filter_map(|own| STANDARD.decode(own.strip_prefix("v1,")?).ok());
    let is_recent = Timestamp::now().as_second().abs_diff(sent.parse().ok()?) <= 300;
    (is_recent && signatures.any(|signature| mac.clone().verify_slice(&signature).is_ok())).then_some(())
}
