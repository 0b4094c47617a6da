//! `outbox`: the events that wait to be handed on, and their acknowledgement.

use std::io::{self, BufWriter, Write as _};

use extract_core::engine::store::Key;
use extract_core::engine::{Event, Records};

use super::actor::Actor;
use super::json::write_line;
use super::store_args::StoreArgs;
use super::words::short_id;
use crate::table::Table;
use crate::text::printable;
use crate::verdict::Verdict;

/// List the events that another system has yet to acknowledge
#[derive(clap::Args)]
#[command(mut_arg("store", |store| store.global(true)))]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    store: StoreArgs,
    /// Print a line of JSON for each event, with its value
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say that the other system has an event. Twice is once
    Ack {
        /// The event's name
        event: String,
        /// What the other system calls it, for the audit trail
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reference: Option<String>,
        #[command(flatten)]
        actor: Actor,
    },
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<Verdict> {
        match &self.action {
            Some(Action::Ack { event, reference, actor }) => {
                self.store.open().await?.acknowledge(event, &actor.name()?, reference.as_deref()).await?;
                writeln!(io::stdout(), "{} is acknowledged", printable(event))?;
            }
            None => self.list(&self.store.open_to_read().await?).await?,
        }
        Ok(Verdict::Passed)
    }

    async fn list(&self, records: &Records) -> anyhow::Result<()> {
        let mut page = records.events(None).await?;
        if page.events().is_empty() && !self.json {
            anstream::eprintln!("no pending events");
            return Ok(());
        }
        let (mut out, mut table) = (BufWriter::new(io::stdout().lock()), Table::default());
        let mut heading = Some(["EVENT", "TYPE", "DOCUMENT", "ID", "REVISION", "SINCE"].map(str::to_owned).to_vec());
        loop {
            if self.json {
                page.events().iter().try_for_each(|event| write_line(&mut out, event))?;
            } else {
                table.write(
                    &mut out,
                    &Vec::from_iter(heading.take().into_iter().chain(page.events().iter().map(row))),
                )?;
            }
            let Some(next) = page.next() else { return Ok(out.flush()?) };
            page = records.events(Some(next)).await?;
        }
    }
}

fn row(event: &Event) -> Vec<String> {
    vec![
        event.event().to_owned(),
        event.kind().to_string(),
        event.document().to_owned(),
        short_id(&Key::new(event.document(), event.id())).into(),
        event.revision().to_string(),
        format!("{:.0}", event.at()),
    ]
}
