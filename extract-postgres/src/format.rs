//! Making the tables, and telling their version. Nothing here is tried twice, so a wrong URL fails at once.

use deadpool_postgres::GenericClient;
use extract_core::engine::store::StoreErrorKind;

use crate::fault::Fault;
use crate::pool::{Pool, lock};
use crate::sql::{column, run, run_planned};

/// Each script leads to the next format. A released script never changes.
const MIGRATIONS: [&str; 1] = [include_str!("format1.sql")];

pub(crate) async fn exists(pool: &Pool) -> Result<bool, Fault> {
    has_tables(&pool.client().await?).await
}

pub(crate) async fn create_or_migrate(pool: &Pool) -> Result<(), Fault> {
    // A user who may only read gets no further than this.
    if stored_or_zero(&pool.client().await?).await? == MIGRATIONS.len() {
        return Ok(());
    }
    let mut writer = pool.writer().await?;
    let transaction = writer.begin_in_any_format().await?;
    run(&transaction, "SELECT pg_advisory_xact_lock($1, 0)", &[&lock::FORMAT]).await?;
    for (script, format) in MIGRATIONS.iter().zip(1_i32..).skip(stored_or_zero(&transaction).await?) {
        transaction.batch_execute(script).await?;
        run(&transaction, "UPDATE extract_format SET format = $1", &[&format]).await?;
    }
    Ok(transaction.commit().await?)
}

/// The format of the tables, unless it is a later release's.
///
/// Every write reads it first. So a migration that begins with `LOCK TABLE extract_format` has the store to itself.
pub(crate) async fn stored(client: &impl GenericClient) -> Result<usize, Fault> {
    let rows = run(client, "SELECT format FROM extract_format", &[]).await?;
    let format: i32 = column(rows.first().ok_or(StoreErrorKind::Damaged)?, "format")?;
    match usize::try_from(format) {
        Ok(format) if format <= MIGRATIONS.len() => Ok(format),
        Ok(_) => Err(StoreErrorKind::NewerFormat.into()),
        Err(_) => Err(StoreErrorKind::Damaged.into()),
    }
}

async fn stored_or_zero(client: &impl GenericClient) -> Result<usize, Fault> {
    if has_tables(client).await? { stored(client).await } else { Ok(0) }
}

async fn has_tables(client: &impl GenericClient) -> Result<bool, Fault> {
    // `to_regclass` answers from a cache, which may not know yet of a table that another process has just made.
    let sql = "SELECT FROM pg_tables WHERE tablename = 'extract_format' AND schemaname = ANY (current_schemas(false))";
    Ok(!run_planned(client, sql, &[]).await?.is_empty())
}
