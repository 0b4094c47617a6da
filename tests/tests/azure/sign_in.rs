//! Entra tokens, from credentials of the tests' own. A token says what it is for and when it ends.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use azure_core::credentials::{AccessToken, TokenCredential, TokenRequestOptions};
use azure_core::time::{Duration, OffsetDateTime};
use extract_core::engine::azure::{Entra, Search};
use extract_core::engine::model::{Client, TokenSource as _};
use extract_core::engine::{Engine, Job};
use extract_examples::receipt::Receipt;
use extract_tests::loopback::{Reply, Server};

use crate::account::{Account, connect};
use crate::desk::{Desk, REPLY, receipt};
use crate::index;

/// Whether `token`, which is `HOST_SECOND`, is for `host` and has not ended.
pub fn is_valid_token(token: &str, host: &str) -> bool {
    let end = token.strip_prefix(host).and_then(|rest| rest.strip_prefix('_')?.parse::<i64>().ok());
    end.is_some_and(|end| OffsetDateTime::now_utc().unix_timestamp() < end)
}

#[derive(Debug, Default)]
struct Issuer {
    /// After how many seconds a token says that it ends.
    lifetime: AtomicI64,
    is_down: AtomicBool,
    issued: Mutex<Vec<String>>,
}

#[async_trait::async_trait]
impl TokenCredential for Issuer {
    async fn get_token(&self, scopes: &[&str], _: Option<TokenRequestOptions<'_>>) -> azure_core::Result<AccessToken> {
        if self.is_down.load(SeqCst) {
            return Err(azure_core::Error::with_message(azure_core::error::ErrorKind::Other, "the issuer is down"));
        }
        let host = scopes[0].strip_prefix("https://").and_then(|scope| scope.strip_suffix("/.default")).unwrap();
        self.issued.lock().unwrap().push(host.to_owned());
        tokio::task::yield_now().await;
        let end = OffsetDateTime::now_utc() + Duration::seconds(self.lifetime.load(SeqCst));
        // The servers are lenient, so that a request held up on a loaded machine is not refused.
        Ok(AccessToken::new(format!("{host}_{}", end.unix_timestamp() + 120), end))
    }
}

fn issuer(lifetime: i64) -> (Arc<Issuer>, Entra) {
    let issuer = Arc::new(Issuer { lifetime: lifetime.into(), ..Issuer::default() });
    (Arc::clone(&issuer), Entra::new(issuer))
}

fn model(delay: std::time::Duration) -> Server {
    Server::start(move |request| {
        let token = request.header("authorization").and_then(|header| header.strip_prefix("Bearer "));
        let is_valid = token.is_some_and(|token| is_valid_token(token, "cognitiveservices.azure.com"));
        if is_valid && request.header("api-key").is_none() {
            Reply::responses(REPLY).after(delay)
        } else {
            Reply::json(401, "{}")
        }
    })
}

/// How many tokens each service was given during a batch of at least three seconds.
async fn tokens_of_a_batch(lifetime: i64) -> [usize; 3] {
    let ids = ["a", "b", "c", "d", "e", "f"];
    let (account, index) = (Account::start(), index::serve(ids.into_iter().flat_map(receipt).collect()));
    let (model, (issuer, entra)) = (model(std::time::Duration::from_secs(1)), issuer(lifetime));
    let search = Search::new(&index::url(&index), entra.clone()).unwrap();
    let client = Client::builder("azure:gpt").base_url(model.url()).token_source(entra.clone()).build().unwrap();
    let engine = Engine::<Receipt>::new(connect(&account.url(), entra).await.unwrap()).with_model(client);
    let jobs = ids.map(|id| {
        let search = search.clone();
        Job::new(id, move || {
            let search = search.clone();
            async move { search.input(id).await }
        })
    });
    let summary = engine.batch("ana").with_concurrency(2).run(jobs, |_, _| ()).await.unwrap();
    assert_eq!(summary.clean(), 6, "{summary:?}");
    let issued = issuer.issued.lock().unwrap();
    ["cosmos", "search", "cognitiveservices"]
        .map(|service| issued.iter().filter(|host| host.starts_with(service)).count())
}

#[tokio::test]
async fn azure_entra_tokens_are_shared_and_are_renewed_during_a_batch() {
    assert_eq!(tokens_of_a_batch(3600).await, [1, 1, 1]);
    let renewed = tokens_of_a_batch(1).await;
    assert!(renewed.iter().all(|count| *count >= 3), "{renewed:?}");
}

#[tokio::test]
async fn azure_entra_says_why_there_is_no_token() {
    let (issuer, entra) = issuer(0);
    entra.token().await.unwrap();
    issuer.is_down.store(true, SeqCst);
    let (account, index) = (Account::start(), index::serve(receipt("a")));
    let errors = [
        entra.token().await.unwrap_err().to_string(),
        Search::new(&index::url(&index), entra.clone()).unwrap().chunks("a").await.unwrap_err().to_string(),
        connect(&account.url(), entra).await.unwrap_err().to_string(),
    ];
    for error in errors {
        assert!(
            error.contains("Entra ID gave no token: the issuer is down") && error.contains("sign in again"),
            "{error}"
        );
    }
}

/// The identity crate runs `az`, and the only one on the path is this script.
#[cfg(unix)]
#[test]
fn azure_commands_sign_in_to_all_three_services_through_the_identity_crate() {
    let (account, index, model) = (Account::start(), index::serve(receipt("a")), model(std::time::Duration::ZERO));
    let desk = Desk::new(Vec::new());
    let bin = desk.path("bin");
    let desk = desk.with("PATH", bin.to_str().unwrap()).with("AZURE_TOKEN_CREDENTIALS", "AzureCliCredential");
    let script = r#"#!/bin/sh
for word; do case $word in https://*) host=${word#https://};; esac; done
echo "{\"accessToken\": \"${host%/.default}_4000000000\", \"expires_on\": 4000000000, \"tokenType\": \"Bearer\"}"
"#;
    desk.write("bin/az", script);
    let run = format!(
        "run receipt a --model azure:gpt --base-url {} --search {} --store {}",
        model.url(),
        index::url(&index),
        account.url()
    );
    desk.refuses(&run, "Entra ID gave no token");
    std::fs::set_permissions(bin.join("az"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(desk.json(0, &run)[0]["outcome"], "clean");
}

#[test]
fn azure_commands_name_the_variables_that_are_missing() {
    let (account, index, model) = (Account::start(), index::serve(receipt("a")), crate::desk::model());
    let run = format!(
        "run receipt a --model azure:gpt --base-url {} --search {} --store {}",
        model.url(),
        index::url(&index),
        account.url()
    );
    let mut desk = Desk::new(Vec::new());
    for key in ["AZURE_SEARCH_API_KEY", "AZURE_OPENAI_API_KEY", "AZURE_COSMOS_KEY"] {
        desk.refuses(&run, &format!("set {key}, or sign in with Entra ID"));
        desk = desk.with(key, "SECRET");
    }
    Desk::new(Vec::new()).with("AZURE_TOKEN_CREDENTIALS", "other").refuses(&run, "AZURE_TOKEN_CREDENTIALS must be");
    Desk::new(Vec::new()).with("AZURE_CLIENT_SECRET", "SECRET").refuses(&run, "set AZURE_TENANT_ID");
    assert_eq!(model.count() + index.count(), 0);
}
