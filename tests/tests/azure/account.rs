//! A Cosmos DB account: the SDK's emulator behind a server on loopback, which checks credentials and can misbehave.

use std::sync::{Arc, Mutex};

use azure_core::http::{Method, Request};
use azure_data_cosmos::models::PartitionKeyDefinition;
use azure_data_cosmos_driver::in_memory_emulator::{
    ContainerConfig, InMemoryEmulatorHttpClient, VirtualAccountConfig, VirtualRegion,
};
use extract_core::engine::azure::{Cosmos, Credential};
use extract_core::engine::store::StoreError;
use extract_tests::loopback::{Received, Reply, Server};
use serde_json::{Value, json};

use crate::sign_in::is_valid_token;

pub const KEY: &str = "dGhlIGFjY291bnQncyBrZXk=";
/// The container of a real account, for the tests that need no faults.
pub const REAL: &str = "EXTRACT_TEST_COSMOS_URL";
const ITEM_LIMIT: usize = 2 << 20;

/// Answers a request. Its second argument has the emulator carry the request out.
type Meddler = Arc<dyn Fn(&Received, &dyn Fn() -> Reply) -> Reply + Send + Sync>;

pub struct Account {
    server: Server,
    emulator: Arc<Emulator>,
    meddler: Arc<Mutex<Option<Meddler>>>,
}

struct Emulator {
    client: InMemoryEmulatorHttpClient,
    url: String,
}

impl Account {
    pub fn start() -> Account {
        Account::with_partitions(4)
    }

    pub fn with_partitions(count: u32) -> Account {
        let (emulator, meddler) = (Arc::new(std::sync::OnceLock::<Arc<Emulator>>::new()), Arc::<Mutex<_>>::default());
        let shared = (Arc::clone(&emulator), Arc::clone(&meddler));
        let server = Server::start(move |request| {
            let (emulator, meddler): (_, Option<Meddler>) = (shared.0.wait(), Option::clone(&shared.1.lock().unwrap()));
            match meddler {
                _ if !is_authorised(request) => refusal(401),
                _ if request.body.len() > ITEM_LIMIT => refusal(413),
                Some(meddler) => meddler(request, &|| emulator.answer(request)),
                None => emulator.answer(request),
            }
        });
        let region = VirtualRegion::new("West Europe", server.url().parse().unwrap());
        let client = InMemoryEmulatorHttpClient::new(VirtualAccountConfig::new(vec![region]).unwrap());
        let partitions = ContainerConfig::new().with_partition_count(count).build().unwrap();
        client.store().create_database("extract");
        let key = PartitionKeyDefinition::new(vec!["/partition".into()]);
        client.store().create_container_with_config("extract", "records", key, partitions);
        let emulator = Arc::clone(emulator.get_or_init(|| Arc::new(Emulator { client, url: server.url() })));
        Account { server: server.forgetful(), emulator, meddler }
    }

    pub fn url(&self) -> String {
        self.url_of("extract", "records")
    }

    pub fn url_of(&self, database: &str, container: &str) -> String {
        format!("{}/dbs/{database}/colls/{container}", self.server.url())
    }

    pub async fn store(&self) -> Cosmos {
        connect(&self.url(), Credential::key(KEY)).await.unwrap()
    }

    pub fn meddle(&self, meddler: impl Fn(&Received, &dyn Fn() -> Reply) -> Reply + Send + Sync + 'static) {
        *self.meddler.lock().unwrap() = Some(Arc::new(meddler));
    }

    pub fn behave(&self) {
        *self.meddler.lock().unwrap() = None;
    }

    pub fn create_container(&self, properties: &Value) {
        self.direct("POST", "/dbs/extract/colls", &[], properties.to_string());
    }

    /// Every item in the container, as someone sees it in the portal.
    pub fn items(&self) -> Vec<Value> {
        let page =
            self.direct("GET", "/dbs/extract/colls/records/docs", &[("x-ms-max-item-count", "10000")], String::new());
        serde_json::from_str::<Value>(&page).unwrap()["Documents"].as_array().unwrap().clone()
    }

    pub fn items_of(&self, kind: &str) -> Vec<Value> {
        self.items().into_iter().filter(|item| item["kind"] == kind).collect()
    }

    pub fn upsert(&self, item: &Value) {
        let key = json!([item["partition"]]).to_string();
        let headers = [("x-ms-documentdb-partitionkey", key.as_str()), ("x-ms-documentdb-is-upsert", "true")];
        self.direct("POST", "/dbs/extract/colls/records/docs", &headers, item.to_string());
    }

    pub fn delete(&self, item: &Value) {
        let (path, key) =
            (format!("/dbs/extract/colls/records/docs/{}", item["id"].as_str().unwrap()), json!([item["partition"]]));
        self.direct("DELETE", &path, &[("x-ms-documentdb-partitionkey", &key.to_string())], String::new());
    }

    fn direct(&self, method: &str, path: &str, headers: &[(&str, &str)], body: String) -> String {
        let headers = headers.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        let request = Received { index: 0, method: method.to_owned(), path: path.to_owned(), headers, body };
        // The caller's thread may be running a runtime of its own.
        let (status, _, body) =
            std::thread::scope(|scope| scope.spawn(|| self.emulator.execute(&request)).join().unwrap());
        assert!(status < 300, "{status}: {body}");
        body
    }
}

impl Emulator {
    fn answer(&self, request: &Received) -> Reply {
        let (status, headers, body) = self.execute(request);
        let headers = headers.iter().filter(|(name, _)| !["content-type", "content-length"].contains(&name.as_str()));
        headers.fold(Reply::json(status, body), |reply, (name, value)| reply.header(name, value))
    }

    fn execute(&self, received: &Received) -> (u16, Vec<(String, String)>, String) {
        let method: Method = received.method.parse().unwrap();
        let mut request = Request::new(format!("{}{}", self.url, received.path).parse().unwrap(), method);
        for (name, value) in &received.headers {
            request.insert_header(name.clone(), value.clone());
        }
        request.set_body(received.body.clone());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let response = runtime.block_on(async {
            self.client.execute_request(&request).await.unwrap().try_into_raw_response().await.unwrap()
        });
        let headers =
            response.headers().iter().map(|(name, value)| (name.as_str().to_owned(), value.as_str().to_owned()));
        (response.status().into(), headers.collect(), String::from_utf8(response.body().to_vec()).unwrap())
    }
}

/// A token is checked on every request. A key is checked on the read of the account, with which each client begins.
fn is_authorised(request: &Received) -> bool {
    let header = request.header("authorization").unwrap_or_default();
    let escapes = [("%3D", "="), ("%26", "&"), ("%2B", "+"), ("%2F", "/"), ("%3A", ":")];
    let header = escapes.iter().fold(header.to_owned(), |header, (escape, plain)| header.replace(escape, plain));
    if let Some(token) = header.strip_prefix("type=aad&ver=1.0&sig=") {
        return is_valid_token(token, "cosmos.azure.com");
    }
    let signed = format!("get\n\n\n{}\n\n", request.header("x-ms-date").unwrap_or_default().to_lowercase());
    let signature = azure_core::hmac::hmac_sha256(&signed, &KEY.into()).unwrap();
    request.path != "/" || header == format!("type=master&ver=1.0&sig={signature}")
}

pub fn refusal(status: u16) -> Reply {
    Reply::json(status, json!({"code": "Refused", "message": "SECRET words of the service"}))
}

pub fn is_batch(request: &Received) -> bool {
    request.header("x-ms-cosmos-is-batch-request").is_some()
}

/// The only way in which a test makes a client in its own process.
pub async fn connect(url: &str, credential: impl Into<Credential>) -> Result<Cosmos, StoreError> {
    let is_quiet = std::env::var("COSMOS_DISABLE_IMDS").is_ok();
    assert!(is_quiet, "set COSMOS_DISABLE_IMDS, as .cargo/config.toml does, or the SDK calls the metadata service");
    Cosmos::connect(url, credential).await
}

/// The container of a test that needs no faults: a real one if its variable is set.
pub struct Container {
    pub url: String,
    /// New at each run, so that a real container need not be emptied.
    pub prefix: String,
    emulated: Option<Account>,
}

impl Container {
    pub fn new(partitions: u32) -> Container {
        let prefix = format!("test-{:016x}-", fastrand::u64(..));
        match std::env::var(REAL) {
            Ok(url) => Container { url, prefix, emulated: None },
            Err(_) => {
                let account = Account::with_partitions(partitions);
                Container { url: account.url(), prefix, emulated: Some(account) }
            }
        }
    }

    pub async fn store(&self) -> Cosmos {
        match &self.emulated {
            Some(account) => account.store().await,
            None => connect(&self.url, Credential::from_env(Cosmos::KEY_VARIABLE).unwrap()).await.unwrap(),
        }
    }

    /// What a command needs to reach it.
    pub fn variables(&self) -> Vec<(String, String)> {
        match self.emulated {
            Some(_) => vec![(Cosmos::KEY_VARIABLE.to_owned(), KEY.to_owned())],
            None => std::env::vars()
                .filter(|(name, _)| !name.starts_with("AZURE_OPENAI") && !name.starts_with("AZURE_SEARCH"))
                .collect(),
        }
    }
}
