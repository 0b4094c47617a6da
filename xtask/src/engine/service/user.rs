//! `user`: changing the file of users.

use std::io::{self, Write as _};
use std::path::PathBuf;

use extract_server::{Role, UsersFile};

use crate::verdict::Verdict;

/// Add or remove a user of the service
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add a user, and print that user's secret, which cannot be had again
    Add {
        #[command(flatten)]
        user: User,
        /// client, reviewer, approver or admin
        #[arg(long)]
        role: Role,
    },
    /// Remove a user, and sign that user out on every server
    Remove {
        #[command(flatten)]
        user: User,
    },
}

#[derive(clap::Args)]
struct User {
    /// What the audit trail calls the user
    name: String,
    /// The file of users
    #[arg(long, value_name = "FILE")]
    users: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Verdict> {
        match self.action {
            Action::Add { user, role } => {
                writeln!(io::stdout(), "{}", UsersFile::new(user.users).add(&user.name, role)?)?
            }
            Action::Remove { user } => UsersFile::new(user.users).remove(&user.name)?,
        }
        Ok(Verdict::Passed)
    }
}
