//! Posting one event as a Standard Webhook.

use std::fmt;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use extract_core::engine::Event;
use hmac::{Hmac, KeyInit as _, Mac as _};
use jiff::Timestamp;
use reqwest::{Client, StatusCode, Url, header, redirect};
use sha2::Sha256;

use crate::error::Error;
use crate::site::is_loopback;

const TIMEOUT: Duration = Duration::from_secs(15);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const SHORTEST_KEY: usize = 16;

#[derive(Clone)]
pub(super) struct Webhook {
    client: Client,
    url: Url,
    /// A signer for each secret.
    signers: Vec<Hmac<Sha256>>,
}

/// Why the receiver has not taken an event. The URL and the receiver's words may hold secrets or data, and are left out.
#[derive(Clone, Copy)]
pub(super) enum Refusal {
    Status { status: StatusCode, retry_after: Option<Duration> },
    NoAnswer,
    Unreachable,
    Unwritable,
}

impl Webhook {
    pub(super) fn new(url: &str, secrets: &str) -> Result<Webhook, Error> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| Error::new("the receiver's address is no http or https URL"))?;
        let signers = secrets.split_whitespace().map(signer).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
        let signers = signers.ok_or_else(|| {
            Error::new(format!(
                "the webhook's secret must be `whsec_` and the Base64 of {SHORTEST_KEY} or more random bytes, as \
                 `echo whsec_$(openssl rand -base64 32)` prints"
            ))
        })?;
        // A redirect would take the record to another host.
        let mut client =
            Client::builder().timeout(TIMEOUT).connect_timeout(CONNECT_TIMEOUT).redirect(redirect::Policy::none());
        if is_loopback(&url) {
            client = client.no_proxy();
        }
        if url.scheme() == "http" && is_loopback(&url) {
            // A receiver on this machine must work where the system has no root certificates.
            client = client.tls_certs_only([]);
        }
        let client = client.build().map_err(|cause| Error::caused("cannot set up HTTP", cause))?;
        Ok(Webhook { client, url, signers })
    }

    pub(super) async fn post(&self, event: &Event) -> Result<(), Refusal> {
        let (body, now) =
            (serde_json::to_string(event).map_err(|_| Refusal::Unwritable)?, Timestamp::now().as_second());
        let request = self.client.post(self.url.clone()).header(header::CONTENT_TYPE, "application/json");
        let request = request.header("webhook-id", event.event()).header("webhook-timestamp", now);
        let request = request.header("webhook-signature", self.signatures(event.event(), now, &body)).body(body);
        let response = request.send().await;
        let response =
            response.map_err(|error| if error.is_connect() { Refusal::Unreachable } else { Refusal::NoAnswer })?;
        if response.status().is_success() {
            return Ok(());
        }
        let seconds = response.headers().get(header::RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        Err(Refusal::Status { status: response.status(), retry_after: seconds.map(Duration::from_secs) })
    }

    fn signatures(&self, id: &str, timestamp: i64, body: &str) -> String {
        let signatures = self.signers.iter().map(|signer| {
            let signer = signer.clone().chain_update(format!("{id}.{timestamp}.")).chain_update(body);
            format!("v1,{}", STANDARD.encode(signer.finalize().into_bytes()))
        });
        Vec::from_iter(signatures).join(" ")
    }
}

fn signer(secret: &str) -> Option<Hmac<Sha256>> {
    let key = STANDARD_NO_PAD.decode(secret.strip_prefix("whsec_").unwrap_or(secret).trim_end_matches('=')).ok()?;
    Hmac::new_from_slice(&key).ok().filter(|_| key.len() >= SHORTEST_KEY)
}

impl Refusal {
    pub(super) fn retry_after(self) -> Option<Duration> {
        if let Refusal::Status { retry_after, .. } = self { retry_after } else { None }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::Status { status, .. } => write!(f, "the receiver answered {}", status.as_u16()),
            Refusal::NoAnswer => write!(f, "the receiver hung up, or gave no answer in {} s", TIMEOUT.as_secs()),
            Refusal::Unreachable => f.write_str("no connection to the receiver could be made"),
            Refusal::Unwritable => f.write_str("it cannot be written as JSON"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The example of the Standard Webhooks libraries.
    #[test]
    fn the_signature_is_that_of_the_specification() {
        let secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
        let webhook = Webhook::new("http://127.0.0.1/", &format!("{secret} {secret}\r\n")).unwrap();
        let signatures = webhook.signatures("msg_p5jXN8AQM9LWM0D4loKWxJek", 1_614_265_330, r#"{"test": 2432232314}"#);
        assert_eq!(signatures, ["v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="; 2].join(" "));
    }
}
