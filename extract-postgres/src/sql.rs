//! Running a statement, and reading its columns.

use std::error::Error;
use std::fmt;

use bytes::BytesMut;
use deadpool_postgres::GenericClient;
use extract_core::engine::store::{StoreError, StoreErrorKind};
use tokio_postgres::Row;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use crate::fault::Fault;

pub(crate) type Values<'a> = &'a [&'a (dyn ToSql + Sync)];

/// Runs a statement that is prepared once for each connection.
pub(crate) async fn run(client: &impl GenericClient, sql: &str, values: Values<'_>) -> Result<Vec<Row>, Fault> {
    let (statement, values) = (client.prepare_cached(sql).await?, unlogged(values));
    Ok(client.query(&statement, &borrowed(&values)).await?)
}

/// Runs a statement that is planned for these very values, because they decide which index suits it.
pub(crate) async fn run_planned(client: &impl GenericClient, sql: &str, values: Values<'_>) -> Result<Vec<Row>, Fault> {
    Ok(client.query(sql, &borrowed(&unlogged(values))).await?)
}

pub(crate) fn column<'a, T: FromSql<'a>>(row: &'a Row, name: &str) -> Result<T, StoreError> {
    row.try_get(name).map_err(|error| StoreError::from(StoreErrorKind::Damaged).with_source(error))
}

pub(crate) fn count(row: &Row, name: &str) -> Result<u64, StoreError> {
    column(row, name).map(i64::cast_unsigned)
}

/// Text that is stored as bytes.
pub(crate) fn text(row: &Row, name: &str) -> Result<String, StoreError> {
    Ok(optional_text(row, name)?.ok_or(StoreErrorKind::Damaged)?)
}

pub(crate) fn optional_text(row: &Row, name: &str) -> Result<Option<String>, StoreError> {
    let bytes: Option<Vec<u8>> = column(row, name)?;
    Ok(bytes.map(String::from_utf8).transpose().map_err(|_| StoreErrorKind::Damaged)?)
}

/// A value whose `Debug` shows nothing. The driver logs every value that it sends, at the level `debug`.
struct Unlogged<'a>(&'a (dyn ToSql + Sync));

fn unlogged(values: Values<'_>) -> Vec<Unlogged<'_>> {
    values.iter().copied().map(Unlogged).collect()
}

fn borrowed<'a>(values: &'a [Unlogged<'_>]) -> Vec<&'a (dyn ToSql + Sync)> {
    values.iter().map(|value| value as _).collect()
}

impl ToSql for Unlogged<'_> {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        self.0.to_sql_checked(kind, out)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl fmt::Debug for Unlogged<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}
