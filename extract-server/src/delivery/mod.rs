//! Posting the outbox's events to a receiver: at least once, and each record's in order.

mod round;
mod turn;
mod webhook;

use std::fmt;
use std::time::Duration;

use extract_core::engine::Records;
use tokio::time::{Instant, sleep};

use self::round::{Round, Waits};
use self::turn::in_turn;
use self::webhook::Webhook;
use crate::backoff::Backoff;
use crate::error::Error;
use crate::service::Service;
use crate::shutdown::Closing;

/// How often the store is asked for the events of other processes, and for the turn.
const LOOK_AGAIN: Duration = Duration::from_secs(1);
/// The longest wait for a store or a receiver that is out of reach.
const LONGEST_OUTAGE_WAIT: Duration = Duration::from_secs(30);
/// How long a single delivery waits for another process to end its turn.
const WAIT_FOR_TURN: Duration = Duration::from_secs(60);

/// Posts events to one URL as [Standard Webhooks](https://www.standardwebhooks.com). A 2xx acknowledges an event.
///
/// An event may arrive more than once, so a receiver must keep the `webhook-id` of those that it has acted on. An event
/// that is refused holds up only the later events of its own record.
#[derive(Clone)]
pub struct Delivery {
    webhook: Webhook,
}

/// What came of [`Delivery::deliver`].
#[derive(Clone, Debug, Default)]
pub struct Delivered {
    acknowledged: u64,
    refusals: Vec<String>,
    pending: u64,
    is_out_of_reach: bool,
}

impl Delivered {
    /// How many events the receiver took.
    pub fn acknowledged(&self) -> u64 {
        self.acknowledged
    }

    /// A line for each event that it did not take, with the reason and without document data.
    pub fn refusals(&self) -> &[String] {
        &self.refusals
    }

    /// How many events the store still holds.
    pub fn pending(&self) -> u64 {
        self.pending
    }
}

impl Delivery {
    /// Delivery to `url`, signed with `secret`, which is `whsec_` and the Base64 of the key. While a secret is being
    /// replaced, give both with a space between them.
    ///
    /// # Errors
    ///
    /// If the URL or the secret is malformed.
    pub fn new(url: &str, secret: &str) -> Result<Delivery, Error> {
        Ok(Delivery { webhook: Webhook::new(url, secret)? })
    }

    /// Tries each pending event once, and acknowledges as `actor`. A [`Service`] goes on trying.
    ///
    /// One process of a store delivers at a time, so this may first wait for another, for a minute at the most.
    ///
    /// # Errors
    ///
    /// If the store fails or has no outbox, or the other process is still delivering.
    pub async fn deliver(&self, records: &Records, actor: &str) -> Result<Delivered, Error> {
        let round = Round { webhook: &self.webhook, records, actor, closing: &Closing::default() };
        let (mut waits, mut delivered, began) = (Waits::new(), Delivered::default(), Instant::now());
        while round.has_due(&waits).await? && in_turn(records, round.run(&mut waits, &mut delivered)).await?.is_none() {
            if began.elapsed() > WAIT_FOR_TURN {
                return Err(Error::new("another process is delivering this store's events"));
            }
            sleep(LOOK_AGAIN).await;
        }
        Ok(Delivered { pending: records.counts().await?.pending_events(), ..delivered })
    }

    /// Delivers until the closing begins. The waits are this process's own, so a restart tries every event at once.
    pub(crate) async fn run(&self, service: &Service, closing: &Closing) {
        let round = Round { webhook: &self.webhook, records: &service.records, actor: &service.actor, closing };
        let (mut waits, mut outage) = (Waits::new(), Backoff::default());
        while !closing.has_begun() {
            let (began, mut delivered) = (Instant::now(), Delivered::default());
            let has_due = round.has_due(&waits).await;
            // A long list of events that all wait must not keep the store busy.
            let rest = (began.elapsed() * 10).min(LONGEST_OUTAGE_WAIT);
            let outcome = match has_due {
                Ok(true) => in_turn(&service.records, round.run(&mut waits, &mut delivered)).await.map(drop),
                other => other.map(drop),
            };
            service.shared.metrics.count_deliveries(delivered.acknowledged, delivered.refusals.len() as u64);
            delivered.refusals.iter().for_each(|line| service.log.warn(line));
            if let Err(error) = &outcome {
                service.log.warn(format_args!("cannot deliver: {error}"));
            }
            if outcome.is_err() || delivered.is_out_of_reach {
                outage.fail(None, LONGEST_OUTAGE_WAIT);
            } else {
                outage = Backoff::default();
            }
            tokio::select! {
                () = closing.begun() => {}
                () = sleep(LOOK_AGAIN.max(rest).max(outage.remaining())) => {}
                () = service.shared.new_event.notified(), if outage.is_due() => {}
            }
        }
    }
}

impl fmt::Debug for Delivery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delivery").finish_non_exhaustive()
    }
}
