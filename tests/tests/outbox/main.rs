//! The outbox, the queue and the catalog, on SQLite and on a store that declares no capability.
#![cfg(feature = "engine")]

mod commands;
#[path = "../engine/desk.rs"]
#[expect(dead_code, reason = "these tests need a part of it")]
mod desk;
#[path = "../engine/documents.rs"]
#[expect(dead_code, reason = "these tests need one of the types")]
mod documents;
mod faults;
mod faulty;
mod scenarios;
mod sqlite;

/// Makes a test of each scenario.
macro_rules! on_sqlite {
    ($($scenario:ident),*) => {$(
        #[tokio::test]
        async fn $scenario() {
            let folder = tempfile::tempdir().unwrap();
            let store = extract_core::engine::store::Sqlite::open(folder.path().join("records.db")).unwrap();
            scenarios::$scenario(store.into()).await;
        }
    )*};
}

scenarios::each!(on_sqlite);
