//! How a caller proves itself to one service.

use std::fmt;

use azure_core::credentials::Secret;

use super::Entra;
use crate::engine::{Error, ErrorKind};

/// A service's key, or an [`Entra`] identity. `Debug` shows no secret.
#[derive(Clone)]
pub struct Credential(pub(super) Proof);

#[derive(Clone)]
pub(super) enum Proof {
    Key(Secret),
    Entra(Entra),
}

impl Credential {
    /// A Cosmos DB account's key, or a query or admin key of AI Search.
    pub fn key(key: impl AsRef<str>) -> Credential {
        Credential(Proof::Key(Secret::new(key.as_ref().trim().to_owned())))
    }

    /// The key in the variable `key_variable`, or else the identity of [`Entra::from_env`].
    ///
    /// # Errors
    ///
    /// If the environment names neither.
    pub fn from_env(key_variable: &str) -> Result<Credential, Error> {
        if let Some(key) = variable(key_variable) {
            return Ok(Credential::key(key));
        }
        Entra::from_env()?.map(Credential::from).ok_or_else(|| {
            Error::new(ErrorKind::Usage, format!("no key and no identity: set {key_variable}, or {}", Entra::ADVICE))
        })
    }

    /// The identity, unless this is a key.
    pub fn entra(&self) -> Option<&Entra> {
        match &self.0 {
            Proof::Key(_) => None,
            Proof::Entra(entra) => Some(entra),
        }
    }
}

impl From<Entra> for Credential {
    fn from(entra: Entra) -> Credential {
        Credential(Proof::Entra(entra))
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self.0, Proof::Key(_)) { "Credential::Key" } else { "Credential::Entra" })
    }
}

/// A blank variable counts as unset, and the line end that a key file leaves is dropped.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
