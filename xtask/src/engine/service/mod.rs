//! The commands of the HTTP service.

mod context;
mod deliver;
mod serve;
mod user;

use anyhow::Context as _;

use crate::project::Project;
use crate::verdict::Verdict;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Serve(Box<serve::Args>),
    User(user::Args),
    Deliver(deliver::Args),
}

impl Command {
    pub(crate) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        match self {
            Command::Serve(args) => args.run(project),
            Command::User(args) => args.run(),
            Command::Deliver(args) => super::block_on(args.run()),
        }
    }
}

/// A secret that `option` needs. It comes from the environment, as every user can read a process's arguments.
fn secret(variable: &str, option: &str) -> anyhow::Result<String> {
    std::env::var(variable).ok().with_context(|| format!("{option} needs a secret in the variable {variable}"))
}
