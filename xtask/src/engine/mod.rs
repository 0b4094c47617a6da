//! The commands that extract documents into records, and take those through review.

mod acts;
#[cfg(feature = "azure")]
mod azure;
mod copy;
mod export;
mod inputs;
pub(crate) mod line;
pub(crate) mod list;
pub(crate) mod model_args;
mod recheck;
mod run;
mod show;
pub(crate) mod store_args;
pub(crate) mod words;

use crate::cli::Verdict;
use crate::project::Project;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Run(Box<run::Args>),
    Records(list::Args),
    Show(show::Args),
    Amend(acts::Amend),
    Waive(acts::Waive),
    Submit(acts::Submit),
    Reopen(acts::Reopen),
    Erase(acts::Erase),
    Recheck(recheck::Args),
    Copy(copy::Args),
}

impl Command {
    pub(crate) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        on_own_thread(|| self.run_here(project))
    }

    fn run_here(self, project: &Project) -> anyhow::Result<Verdict> {
        block_on(async {
            match self {
                Command::Run(args) => args.run(project).await,
                Command::Records(args) => args.run().await,
                Command::Show(args) => args.run().await,
                Command::Amend(args) => args.run(project).await,
                Command::Waive(args) => args.run(project).await,
                Command::Submit(args) => args.run(project).await,
                Command::Reopen(args) => args.run().await,
                Command::Erase(args) => args.run().await,
                Command::Recheck(args) => args.run(project).await,
                Command::Copy(args) => args.run().await,
            }
        })
    }
}

/// A project may call `run_from` inside a runtime of its own, on whose threads ours could not start.
pub(crate) fn on_own_thread(command: impl FnOnce() -> anyhow::Result<Verdict> + Send) -> anyhow::Result<Verdict> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, command)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Runs a command's asynchronous part.
pub(crate) fn block_on<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(Box::pin(command));
    // After Ctrl-C a PDF may still be decoding, and nothing waits for its text.
    runtime.shutdown_background();
    outcome
}
