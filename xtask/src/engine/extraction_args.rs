//! The options that `run`, `inbox` and `serve` share, and the one place that makes engines and batches of them.

use std::time::Duration;

use extract_core::engine::{Batch, DynEngine};

use super::context_args::ContextArgs;
use super::engines::engine;
use super::model_args::{AskingArgs, seconds};
use super::store_args::StoreArgs;
use crate::project::Project;

/// How documents are extracted, and where their records go.
#[derive(clap::Args)]
pub(super) struct ExtractionArgs {
    /// Stop paying for a document after this many attempts at it, over all runs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_attempts: Option<u32>,
    #[command(flatten)]
    pub(super) store: StoreArgs,
    #[command(flatten)]
    pub(super) context: ContextArgs,
    /// The most documents under way at once. It is lowered while the provider throttles
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=512))]
    pub(super) concurrency: u16,
    /// Submit each record that has no finding, and that no person has touched
    #[arg(long)]
    pub(super) submit: bool,
    /// Send this random share of the clean records to a person, such as 5%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    audit: Option<f64>,
    /// How long this worker's claims on documents outlive it, if it dies [default: 15]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    lease: Option<Duration>,
    #[command(flatten)]
    asking: AskingArgs,
}

impl ExtractionArgs {
    /// The engines of the types `names` on the store, which is made if it is missing.
    ///
    /// Without names it is every type, and a type that needs a context goes without if `--context` is absent.
    pub(super) async fn engines(&self, project: &Project, names: &[String]) -> anyhow::Result<Vec<DynEngine>> {
        // Every argument is judged before a store is made for it.
        let named: Vec<&str> = names.iter().map(String::as_str).collect();
        let reads_context = !names.is_empty() || self.context.is_given();
        let mut types = Vec::new();
        for name in if names.is_empty() { DynEngine::documents() } else { named } {
            types.push((name, if reads_context { self.context.read(project, name)? } else { None }));
        }
        let equip = self.asking.equipment()?;

        let records = self.store.open_or_create().await?;
        let mut engines = Vec::new();
        for (name, context) in types {
            let engine = equip(engine(project, name, records.clone(), context)?);
            let engine = self.audit.into_iter().fold(engine, DynEngine::with_audit);
            let engine = self.max_attempts.into_iter().fold(engine, DynEngine::with_max_attempts);
            engines.push(self.lease.into_iter().fold(engine, DynEngine::with_lease));
        }
        Ok(engines)
    }

    /// Gives a batch these options.
    pub(super) fn batch(&self, batch: Batch) -> Batch {
        let batch = batch.with_concurrency(self.concurrency.into());
        if self.submit { batch.with_submit() } else { batch }
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a share up to 100%, such as `5%` or `0.05`")
}
