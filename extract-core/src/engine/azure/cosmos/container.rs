//! The calls to the SDK: opening a container, and reading and writing the items of a partition.

use std::time::Duration;

use azure_core::http::Url;
use azure_data_cosmos::feed::ContinuationToken;
use azure_data_cosmos::models::TimeToLive;
use azure_data_cosmos::options::{
    BatchDeleteOptions, BatchReplaceOptions, BinaryEncodingOptions, ConnectionPoolOptions, FeedOptions,
    OperationOptions, Precondition, QueryOptions, ReadConsistencyStrategy, ThrottlingRetryOptions,
};
use azure_data_cosmos::{
    AccountReference, ContainerClient, CosmosClient, CosmosError, CosmosRuntime, FeedScope, Query, RoutingStrategy,
    TransactionalBatch,
};
use base64::Engine as _;
use futures_util::TryStreamExt as _;
use serde_json::Value;

use super::fault::Fault;
use super::items::{self, Content, Item};
use crate::engine::azure::Credential;
use crate::engine::azure::address::Address;
use crate::engine::azure::credential::Proof;
use crate::engine::http::is_loopback;

const PARTITION_PATH: &str = "/partition";
/// How long one request waits out throttling. A reply that is paid for is lost if its commit gives up.
const THROTTLE_PATIENCE: Duration = Duration::from_secs(60);
const THROTTLE_RETRIES: u32 = 100;
const PAGE_ITEMS: usize = 100;

pub(super) struct Container(ContainerClient);

pub(super) struct Partition<'a> {
    client: &'a ContainerClient,
    key: String,
}

/// Writes to one partition that are applied together or not at all.
pub(super) struct Batch<'a> {
    partition: &'a Partition<'a>,
    operations: TransactionalBatch,
}

impl Container {
    pub(super) async fn open(url: &str, credential: Credential) -> Result<Container, Fault> {
        let malformed = |reason: &str| {
            let form = "https://ACCOUNT.documents.azure.com/dbs/DATABASE/colls/CONTAINER";
            Fault::unusable(format!("the URL is malformed: {reason}; write it as {form}"))
        };
        let Address { service, names } = Address::parse(url).map_err(malformed)?;
        let (database, container) = match names.as_slice() {
            [dbs, database, colls, container] if dbs == "dbs" && colls == "colls" => (database, container),
            _ => return Err(malformed("it names no container")),
        };
        let database = client(service, credential).await?.database_client(database.as_str());
        let client = database.container_client(container.as_str(), None).await?;
        let properties = client.read(None).await?.into_model()?;
        if !properties.partition_key.paths().iter().eq([PARTITION_PATH]) {
            return Err(Fault::unusable(format!(
                "the container has another partition key; create one with the partition key {PARTITION_PATH}"
            )));
        }
        if matches!(properties.default_ttl, TimeToLive::Seconds(_)) {
            return Err(Fault::unusable(
                "the container expires its items, so records would lose their trails; turn its time to live off",
            ));
        }
        Ok(Container(client))
    }

    pub(super) fn partition(&self, key: String) -> Partition<'_> {
        Partition { client: &self.0, key }
    }

    /// A page of the items of one kind, from every partition, and the cursor of the next.
    pub(super) async fn page<T: Content>(
        &self,
        conditions: &[(&str, &str)],
        cursor: Option<&str>,
    ) -> Result<(Vec<Item<T>>, Option<String>), Fault> {
        let mut query = of_kind::<T>("*");
        for (index, (condition, value)) in conditions.iter().enumerate() {
            let name = format!("@p{index}");
            query =
                query.append_text(" AND ").append_text(&condition.replace('?', &name)).with_parameter(name, value)?;
        }
        // By default the SDK refuses to query more than 100 physical partitions.
        let mut feed = FeedOptions::default().with_max_fan_out(u32::MAX);
        feed.continuation_token = cursor.map(|cursor| ContinuationToken::from_string(cursor.to_owned()));
        let options = QueryOptions::default().with_feed_options(feed);
        let results = Box::pin(self.0.query_items::<Value>(query, FeedScope::full_container(), Some(options))).await?;
        let (mut pages, mut found) = (results.into_pages(), Vec::new());
        while found.len() < PAGE_ITEMS {
            let Some(page) = pages.try_next().await? else { return Ok((found, None)) };
            for item in page.into_items() {
                found.push(items::decode(item)?);
            }
        }
        Ok((found, Some(pages.to_continuation_token()?.as_str().to_owned())))
    }
}

async fn client(service: Url, credential: Credential) -> Result<CosmosClient, Fault> {
    // An emulator may speak neither HTTP/2 nor binary JSON.
    let mut pool = ConnectionPoolOptions::builder();
    if is_loopback(&service) {
        pool = pool.with_is_http2_allowed(false);
    }
    let account = match credential.0 {
        Proof::Key(key) if base64::engine::general_purpose::STANDARD.decode(key.secret()).is_err() => {
            return Err(Fault::unusable(
                "the key is not Base64; give the account's key alone, not a connection string",
            ));
        }
        Proof::Key(key) => AccountReference::with_authentication_key(service.into(), key),
        Proof::Entra(entra) => AccountReference::with_credential(service.into(), entra.0),
    };
    let mut throttling = ThrottlingRetryOptions::default();
    throttling.max_retry_count = Some(THROTTLE_RETRIES);
    throttling.max_retry_wait_time = Some(THROTTLE_PATIENCE);
    let mut options = OperationOptions::default();
    options.throttling_retry_options = Some(throttling);
    // A session does not cover what other machines wrote, and another region may lag.
    options.read_consistency_strategy = Some(ReadConsistencyStrategy::LatestCommitted);
    options.hedging_enabled = Some(false);
    let builder = CosmosClient::builder()
        .with_runtime(CosmosRuntime::builder().with_connection_pool(pool.build()?).build().await?)
        .with_default_operation_options(options)
        .with_binary_encoding_options(BinaryEncodingOptions::new().with_enabled(false));
    Ok(builder.build(account, RoutingStrategy::PreferredRegions(Vec::new())).await?)
}

fn of_kind<T: Content>(selection: &str) -> Query {
    Query::from(format!("SELECT {selection} FROM c WHERE c.kind = '{}'", T::KIND))
}

/// A container that has been deleted answers 404 too, with a substatus.
fn is_no_item(error: &CosmosError) -> bool {
    let status = error.status();
    u16::from(status.status_code()) == 404 && status.sub_status().is_none_or(|detail| detail.value() == 0)
}

impl Partition<'_> {
    /// The partition's one item of this kind.
    pub(super) async fn get<T: Content>(&self) -> Result<Option<Item<T>>, Fault> {
        self.read(T::KIND).await
    }

    pub(super) async fn read<T: Content>(&self, id: &str) -> Result<Option<Item<T>>, Fault> {
        match Box::pin(self.client.read_item(self.key.clone(), id, None)).await {
            Ok(response) => items::decode(response.into_model().map_err(|_| Fault::damaged())?).map(Some),
            Err(error) if is_no_item(&error) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub(super) async fn all<T: Content>(&self) -> Result<Vec<T>, Fault> {
        let found = self.query(of_kind::<T>("*")).await?;
        found.into_iter().map(|item| Ok(items::decode(item)?.content)).collect()
    }

    /// These members of each item of one kind.
    pub(super) async fn select<T: Content>(&self, members: &str) -> Result<Vec<Value>, Fault> {
        self.query(of_kind::<T>(members)).await
    }

    async fn query(&self, query: Query) -> Result<Vec<Value>, Fault> {
        let results = Box::pin(self.client.query_items(query, FeedScope::partition(self.key.clone()), None)).await?;
        Ok(results.try_collect().await?)
    }

    /// Writes an item whatever was there.
    pub(super) async fn put<T: Content>(&self, content: &T) -> Result<(), Fault> {
        let item = items::encode(&self.key, content)?;
        Box::pin(self.client.upsert_item(self.key.clone(), &content.id(), item, None)).await?;
        Ok(())
    }

    /// Removes an item if it is there.
    pub(super) async fn remove(&self, id: &str) -> Result<(), Fault> {
        match Box::pin(self.client.delete_item(self.key.clone(), id, None)).await {
            Err(error) if !is_no_item(&error) => Err(error.into()),
            _ => Ok(()),
        }
    }

    pub(super) fn batch(&self) -> Batch<'_> {
        Batch { partition: self, operations: TransactionalBatch::new(self.key.clone()) }
    }
}

impl Batch<'_> {
    /// Writes an item if the one that is there has the ETag `was`; or, without one, if there is none.
    pub(super) fn swap<T: Content>(self, was: Option<&str>, content: &T) -> Result<Self, Fault> {
        let item = items::encode(&self.partition.key, content)?;
        let operations = match was {
            Some(etag) => {
                let options = BatchReplaceOptions::default().with_precondition(Precondition::IfMatch(etag.into()));
                self.operations.replace_item(content.id(), item, Some(options))?
            }
            None => self.operations.create_item(item)?,
        };
        Ok(Batch { operations, ..self })
    }

    /// Writes an item whatever was there.
    pub(super) fn put<T: Content>(self, content: &T) -> Result<Self, Fault> {
        let operations = self.operations.upsert_item(items::encode(&self.partition.key, content)?, None)?;
        Ok(Batch { operations, ..self })
    }

    /// Removes an item if it is as it was read.
    pub(super) fn remove<T: Content>(self, item: &Item<T>) -> Self {
        let options = BatchDeleteOptions::default().with_precondition(Precondition::IfMatch(item.etag.as_str().into()));
        Batch { operations: self.operations.delete_item(item.content.id(), Some(options)), ..self }
    }

    /// Removes the partition's one item of this kind, whatever it holds.
    pub(super) fn remove_any<T: Content>(self) -> Self {
        Batch { operations: self.operations.delete_item(T::KIND, None), ..self }
    }

    /// It fails with [`Fault::Raced`] if a condition does not hold.
    pub(super) async fn execute(self) -> Result<(), Fault> {
        /// What every operation answers but the one that failed.
        const FAILED_DEPENDENCY: u16 = 424;
        let results = match Box::pin(self.partition.client.execute_transactional_batch(self.operations, None)).await {
            Err(error) if is_no_item(&error) => return Err(Fault::Raced),
            response => response?.into_model()?,
        };
        let failures = results.results().iter().filter(|result| !result.is_success());
        let Some(cause) = failures.min_by_key(|result| result.status_code() == FAILED_DEPENDENCY) else {
            return Ok(());
        };
        Err(match Fault::of_status(cause.status_code(), cause.substatus_code().and_then(|code| code.try_into().ok())) {
            _ if cause.status_code() == 404 => Fault::Raced,
            // The SDK waits out only the throttling of a whole request.
            Fault::Final(error) if cause.status_code() == 429 => Fault::Outage(error),
            fault => fault,
        })
    }
}
