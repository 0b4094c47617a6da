//! `--actor`: who acts.

use anyhow::Context as _;

#[derive(clap::Args)]
pub(super) struct Actor {
    /// Who does this, for the audit trail. The system's user if absent
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
}

impl Actor {
    pub(super) fn name(&self) -> anyhow::Result<String> {
        let from_environment = || ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
        let name = self.actor.clone().or_else(|| whoami::username().ok()).or_else(from_environment);
        name.context("the system's user has no name; give --actor")
    }
}
