//! `deliver`: posting the pending events once.

use std::io::{self, Write as _};

use extract_server::Delivery;

use crate::engine::actor::Actor;
use crate::engine::store_args::StoreArgs;
use crate::text::count;
use crate::verdict::Verdict;

/// Post the pending events as Standard Webhooks, signed with EXTRACT_WEBHOOK_SECRET
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The receiver. A 2xx from it acknowledges an event
    #[arg(long, value_name = "URL")]
    to: String,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    actor: Actor,
}

impl Args {
    pub(super) async fn run(self) -> anyhow::Result<Verdict> {
        let (delivery, actor) = (delivery(&self.to, "--to")?, self.actor.name()?);
        let delivered = delivery.deliver(&self.store.open().await?, &actor).await?;
        for refusal in delivered.refusals() {
            anstream::eprintln!("warning: {refusal}");
        }
        writeln!(
            io::stdout(),
            "{} delivered, {} pending",
            count(delivered.acknowledged(), "event"),
            delivered.pending()
        )?;
        Ok(Verdict::passed_if(delivered.pending() == 0))
    }
}

/// The delivery to `url`, which was given as `option`.
pub(super) fn delivery(url: &str, option: &str) -> anyhow::Result<Delivery> {
    Ok(Delivery::new(url, &super::secret("EXTRACT_WEBHOOK_SECRET", option)?)?)
}
