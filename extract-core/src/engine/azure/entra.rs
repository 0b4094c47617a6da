//! Tokens of Microsoft Entra ID, each kept until it nears its end.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use azure_core::credentials::{AccessToken, TokenCredential, TokenRequestOptions};
use azure_core::error::ErrorKind as CoreErrorKind;
use azure_core::time::{Duration, OffsetDateTime};
use azure_identity::{
    AzureCliCredential, AzureDeveloperCliCredential, ClientSecretCredential, DeveloperToolsCredential,
    ManagedIdentityCredential, ManagedIdentityCredentialOptions, UserAssignedId, WorkloadIdentityCredential,
};
use tokio::sync::Mutex;

use super::credential::variable;
use crate::engine::model::{self, BoxFuture, ModelError, TokenSource};
use crate::engine::{Error, ErrorKind};

/// The variable with which Microsoft's other SDKs choose a credential.
const CHOICE: &str = "AZURE_TOKEN_CREDENTIALS";
const OPENAI_SCOPE: &str = "https://cognitiveservices.azure.com/.default";
/// The identity crate and the Azure CLI give the old token again until this long before its end.
const MARGIN: Duration = Duration::minutes(5);
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);

/// An identity in Microsoft Entra ID. It fetches a token for each service, and a new one before that expires. Clones
/// share the tokens.
///
/// Give it to [`Cosmos`](super::Cosmos) or [`Search`](super::Search) as their credential, or to an `azure` model as
/// its [`token_source`](crate::engine::model::ClientBuilder::token_source).
#[derive(Clone)]
pub struct Entra(pub(super) Arc<Tokens>);

/// Some credentials keep no token, and would start a process for each request.
pub(super) struct Tokens {
    credential: Arc<dyn TokenCredential>,
    kept: Mutex<HashMap<String, Kept>>,
}

struct Kept {
    token: AccessToken,
    renew_at: OffsetDateTime,
}

impl Entra {
    pub(super) const ADVICE: &str = "sign in with Entra ID by setting AZURE_TOKEN_CREDENTIALS to AzureCliCredential \
                                     (after `az login`) or ManagedIdentityCredential";
    pub(super) const NO_TOKEN_ADVICE: &str = "sign in again, or check the identity's variables";

    /// Any credential of the `azure_identity` crate, or one of your own.
    pub fn new(credential: Arc<dyn TokenCredential>) -> Entra {
        Entra(Arc::new(Tokens { credential, kept: Mutex::default() }))
    }

    /// The one identity that the environment names, if any. Nothing is sent yet, and no others are tried.
    ///
    /// `AZURE_TOKEN_CREDENTIALS` names it: `EnvironmentCredential`, `WorkloadIdentityCredential`,
    /// `ManagedIdentityCredential`, `AzureCliCredential`, `AzureDeveloperCliCredential`, or `dev` for either CLI.
    /// Without it, `AZURE_CLIENT_SECRET`, `AZURE_FEDERATED_TOKEN_FILE` and `IDENTITY_ENDPOINT` imply the first three;
    /// `prod` does the same, and takes a managed identity where none of them is set.
    ///
    /// # Errors
    ///
    /// If the name is unknown, or a variable that the credential needs is missing.
    pub fn from_env() -> Result<Option<Entra>, Error> {
        let implied = [
            ("AZURE_CLIENT_SECRET", "environmentcredential"),
            ("AZURE_FEDERATED_TOKEN_FILE", "workloadidentitycredential"),
            ("IDENTITY_ENDPOINT", "managedidentitycredential"),
        ];
        let implied = implied.into_iter().find_map(|(name, kind)| variable(name).map(|_| kind));
        let chosen = variable(CHOICE).map(|name| name.to_lowercase());
        let kind = match chosen.as_deref() {
            Some("prod") => implied.or(Some("managedidentitycredential")),
            chosen => chosen.or(implied),
        };
        let credential = kind.map(credential).transpose().map_err(|error| {
            Error::new(ErrorKind::Usage, format!("sign-in with Entra ID is not set up: {}", reason(&error)))
        })?;
        Ok(credential.map(Entra::new))
    }

    pub(super) async fn bearer(&self, scope: &str) -> azure_core::Result<String> {
        Ok(self.0.get_token(&[scope], None).await?.token.secret().to_owned())
    }
}

fn credential(kind: &str) -> azure_core::Result<Arc<dyn TokenCredential>> {
    let needed = |name: &str| variable(name).ok_or_else(|| failure(format!("set {name}")));
    Ok(match kind {
        "environmentcredential" => {
            let (tenant, client) = (needed("AZURE_TENANT_ID")?, needed("AZURE_CLIENT_ID")?);
            ClientSecretCredential::new(&tenant, client, needed("AZURE_CLIENT_SECRET")?.into(), None)?
        }
        "workloadidentitycredential" => WorkloadIdentityCredential::new(None)?,
        "managedidentitycredential" => {
            let user_assigned_id = variable("AZURE_CLIENT_ID").map(UserAssignedId::ClientId);
            let options = ManagedIdentityCredentialOptions { user_assigned_id, ..Default::default() };
            ManagedIdentityCredential::new(Some(options))?
        }
        "azureclicredential" => AzureCliCredential::new(None)?,
        "azuredeveloperclicredential" => AzureDeveloperCliCredential::new(None)?,
        "dev" => DeveloperToolsCredential::new(None)?,
        _ => {
            return Err(failure(format!(
                "{CHOICE} must be EnvironmentCredential, WorkloadIdentityCredential, ManagedIdentityCredential, \
                 AzureCliCredential, AzureDeveloperCliCredential, dev or prod"
            )));
        }
    })
}

fn failure(message: String) -> azure_core::Error {
    azure_core::Error::with_message(CoreErrorKind::Credential, message)
}

/// On one line, and without the link to a guide that ends it.
fn reason(error: &azure_core::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().take_while(|line| !line.starts_with("To troubleshoot"));
    lines.map(str::trim).collect::<Vec<_>>().join(" ")
}

#[async_trait::async_trait]
impl TokenCredential for Tokens {
    async fn get_token(
        &self,
        scopes: &[&str],
        options: Option<TokenRequestOptions<'_>>,
    ) -> azure_core::Result<AccessToken> {
        // The lock is held during a fetch, so that the calls of a batch share one.
        let (mut kept, name) = (self.kept.lock().await, scopes.join(" "));
        if let Some(fresh) = kept.get(&name).filter(|kept| OffsetDateTime::now_utc() < kept.renew_at) {
            return Ok(fresh.token.clone());
        }
        let fetched = tokio::time::timeout(PATIENCE, self.credential.get_token(scopes, options)).await;
        let fetched = fetched.unwrap_or_else(|_| Err(failure(format!("timed out after {PATIENCE:?}"))));
        let now = OffsetDateTime::now_utc();
        let token = match (fetched, kept.get(&name)) {
            (Ok(token), _) => token,
            (Err(_), Some(old)) if now < old.token.expires_on => {
                tracing::warn!("a token was not renewed, and the old one is used while it lasts");
                old.token.clone()
            }
            (Err(error), _) => return Err(failure(format!("Entra ID gave no token: {}", reason(&error)))),
        };
        let left = (token.expires_on - now).max(Duration::ZERO);
        kept.insert(name, Kept { token: token.clone(), renew_at: token.expires_on - MARGIN.min(left / 2) });
        Ok(token)
    }
}

/// The tokens of Azure OpenAI.
impl TokenSource for Entra {
    fn token(&self) -> BoxFuture<'_, Result<String, ModelError>> {
        Box::pin(async {
            self.bearer(OPENAI_SCOPE).await.map_err(|error| {
                ModelError::new(model::ErrorKind::NotAuthorised).with_detail(error).with_advice(Entra::NO_TOKEN_ADVICE)
            })
        })
    }
}

impl fmt::Debug for Entra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entra").finish_non_exhaustive()
    }
}

impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tokens").finish_non_exhaustive()
    }
}
