//! The PostgreSQL store, on the server that `EXTRACT_TEST_POSTGRES` names. `.ci/postgres` starts one.
#![cfg(feature = "postgres")]
#![expect(clippy::unwrap_used, reason = "a test cannot go on without its server")]

mod commands;
mod connection;
mod database;
#[path = "../engine/desk.rs"]
#[expect(dead_code, reason = "these tests need a part of it")]
mod desk;
#[path = "../engine/documents.rs"]
#[expect(dead_code, reason = "these tests need one of the types")]
mod documents;
#[path = "../outbox/scenarios.rs"]
mod scenarios;
mod store;

/// Makes a test of each scenario.
macro_rules! on_postgres {
    ($($scenario:ident),*) => {$(
        #[tokio::test]
        async fn $scenario() {
            let Some(schema) = database::Schema::new() else { return };
            scenarios::$scenario(schema.records().await).await;
        }
    )*};
}

scenarios::each!(on_postgres);
