//! The commands that extract documents into records, and take those through review.

mod actor;
mod acts;
mod add;
#[cfg(feature = "azure")]
mod azure;
mod batch_args;
mod columns;
mod context_args;
mod copy;
pub(crate) mod engines;
mod extraction_args;
mod filter;
mod inbox;
mod inputs;
mod json;
mod lookup;
pub(crate) mod model_args;
mod outbox;
mod recheck;
mod records;
mod review;
mod run;
#[cfg(feature = "serve")]
pub(crate) mod service;
mod show;
mod stats;
pub(crate) mod store_args;
mod versions;
mod words;

use crate::project::Project;
use crate::verdict::Verdict;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Run(Box<run::Args>),
    Inbox(Box<inbox::Args>),
    Add(add::Args),
    Records(records::Args),
    Show(show::Args),
    Amend(acts::Amend),
    Patch(acts::Patch),
    Waive(acts::Waive),
    Submit(acts::Submit),
    Reject(acts::Reject),
    Reopen(acts::Reopen),
    Erase(acts::Erase),
    Recheck(recheck::Args),
    Stats(stats::Args),
    Outbox(outbox::Args),
    Copy(copy::Args),
    Review(review::Args),
}

impl Command {
    pub(crate) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        block_on(async {
            match self {
                Command::Run(args) => args.run(project).await,
                Command::Inbox(args) => args.run(project).await,
                Command::Add(args) => args.run(project).await,
                Command::Records(args) => args.run(project).await,
                Command::Show(args) => args.run(project).await,
                Command::Amend(args) => args.run(project).await,
                Command::Patch(args) => args.run(project).await,
                Command::Waive(args) => args.run(project).await,
                Command::Submit(args) => args.run(project).await,
                Command::Reject(args) => args.run(project).await,
                Command::Reopen(args) => args.run(project).await,
                Command::Erase(args) => args.run(project).await,
                Command::Recheck(args) => args.run(project).await,
                Command::Stats(args) => args.run(project).await,
                Command::Outbox(args) => args.run().await,
                Command::Copy(args) => args.run(project).await,
                Command::Review(args) => args.run(project).await,
            }
        })
    }
}

/// Runs a command's asynchronous part.
pub(crate) fn block_on<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(Box::pin(command));
    // After Ctrl-C a PDF may still be decoding, and nothing waits for its text.
    runtime.shutdown_background();
    outcome
}
