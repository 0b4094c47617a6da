//! The roles, and what each permits.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// What a user may do. Every role may upload and read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// A program, which also works the outbox.
    Client,
    /// A person who also patches, waives, submits and rejects.
    Reviewer,
    /// A reviewer who also waives the rules that say `waive = approver`, and reopens.
    Approver,
    /// May do all of these, and erase.
    Admin,
}

/// What a route asks of its caller's role.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Permission {
    Read,
    Upload,
    Outbox,
    Review,
    Approve,
    Erase,
}

impl Role {
    const ALL: [Role; 4] = [Role::Client, Role::Reviewer, Role::Approver, Role::Admin];

    /// Its name in the file of users, such as `reviewer`.
    pub const fn name(self) -> &'static str {
        match self {
            Role::Client => "client",
            Role::Reviewer => "reviewer",
            Role::Approver => "approver",
            Role::Admin => "admin",
        }
    }

    pub(crate) fn has(self, permission: Permission) -> bool {
        match permission {
            Permission::Read | Permission::Upload => true,
            Permission::Outbox => matches!(self, Role::Client | Role::Admin),
            Permission::Review => matches!(self, Role::Reviewer | Role::Approver | Role::Admin),
            Permission::Approve => matches!(self, Role::Approver | Role::Admin),
            Permission::Erase => self == Role::Admin,
        }
    }
}

impl Permission {
    /// The roles that have it, as in `approver, admin`.
    pub(crate) fn roles(self) -> String {
        Vec::from_iter(Role::ALL.into_iter().filter(|role| role.has(self)).map(Role::name)).join(", ")
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Role, Error> {
        let role = Role::ALL.into_iter().find(|role| role.name() == name);
        role.ok_or_else(|| Error::new(format!("the roles are: {}", Role::ALL.map(Role::name).join(", "))))
    }
}
