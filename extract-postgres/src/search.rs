//! Finding records by their words, newest first.
//!
//! An inverted index gives all its matches at once and in no order, which is slow for a common word. So a record is also
//! indexed under the block that its number falls in, and a search looks at a few blocks before it looks at more.

use std::ops::RangeInclusive;

use deadpool_postgres::Transaction;
use extract_core::engine::Status;
use extract_core::engine::store::{Page, Query};
use tokio_postgres::Row;

use crate::fault::Fault;
use crate::pool::Pool;
use crate::read::{self, PAGE_RECORDS, RECORD};
use crate::sql::{Values, column, run, run_planned};

/// How many numbers a block has. It is part of the format.
const BLOCK: i64 = 1024;
/// How many blocks a search looks at in each step. Its last step takes all the rest.
const STEPS: [Option<i64>; 3] = [Some(2), Some(8), None];
/// Up to this many records, it is quicker to read the words of each than to look up every match of a common word.
const FEW: i64 = 2000;

/// No word has a `#`.
fn block_word(block: i64) -> Vec<u8> {
    format!("#{block}").into_bytes()
}

pub(crate) async fn index(transaction: &Transaction<'_>, record: i64, words: &[String]) -> Result<(), Fault> {
    let block = block_word(record / BLOCK);
    let words = Vec::from_iter(words.iter().map(String::as_bytes).chain([block.as_slice()]));
    let sql = "INSERT INTO extract_words AS stored VALUES ($1, $2)
               ON CONFLICT (record) DO UPDATE SET words = $2 WHERE stored.words <> $2";
    run(transaction, sql, &[&record, &words]).await.map(drop)
}

pub(crate) async fn forget(transaction: &Transaction<'_>, record: i64) -> Result<(), Fault> {
    run(transaction, "DELETE FROM extract_words WHERE record = $1", &[&record]).await.map(drop)
}

pub(crate) async fn page(pool: &Pool, query: &Query, cursor: Option<&str>) -> Result<Page, Fault> {
    let mut client = pool.client().await?;
    let transaction = client.build_transaction().read_only(true).start().await?;
    // The planner takes no account of what it costs to unpack each record's words.
    transaction.batch_execute("SET LOCAL enable_seqscan = off; SET LOCAL jit = off").await?;
    let before = cursor.and_then(|cursor| cursor.parse().ok()).unwrap_or(i64::MAX);
    let rows = match has_few_candidates(&transaction, query).await? {
        true => matches(&transaction, query, Scope::Candidates, before, PAGE_RECORDS).await?,
        false => matches_in_steps(&transaction, query, before).await?,
    };
    transaction.commit().await?;
    Ok(read::page_with_cursor(&rows, |last| Ok(column::<i64>(last, "record")?.to_string()))?)
}

/// Whether a query has conditions beside its words, and few records meet them, as in a short queue beside a large archive.
async fn has_few_candidates(transaction: &Transaction<'_>, query: &Query) -> Result<bool, Fault> {
    if query.document().is_none() && query.status().is_none() {
        return Ok(false);
    }
    let sql =
        "SELECT FROM extract_counts WHERE ($1::bytea IS NULL OR document = $1) AND ($2::text IS NULL OR status = $2)
               HAVING sum(CASE WHEN $3 THEN flagged ELSE records END) > $4::bigint";
    let (document, status) = (query.document().map(str::as_bytes), query.status().map(Status::name));
    Ok(run(transaction, sql, &[&document, &status, &query.is_flagged(), &FEW]).await?.is_empty())
}

async fn matches_in_steps(transaction: &Transaction<'_>, query: &Query, before: i64) -> Result<Vec<Row>, Fault> {
    let ends = run(transaction, "SELECT coalesce(max(record), 0) + 1 AS after FROM extract_words", &[]).await?;
    let mut before = before.min(ends.first().map_or(Ok(0), |row| column(row, "after"))?);
    let mut rows = Vec::new();
    for step in STEPS {
        if before <= 0 || rows.len() == PAGE_RECORDS {
            break;
        }
        let last = (before - 1) / BLOCK;
        let first = step.map_or(0, |blocks| last + 1 - blocks).max(0);
        let scope = if first > 0 { Scope::Blocks(first..=last) } else { Scope::All };
        rows.extend(matches(transaction, query, scope, before, PAGE_RECORDS - rows.len()).await?);
        before = first * BLOCK;
    }
    Ok(rows)
}

/// Where to look for matches.
enum Scope {
    /// In the words of each record that meets the query's other conditions.
    Candidates,
    Blocks(RangeInclusive<i64>),
    All,
}

/// The last `limit` matches whose numbers are below `before`.
async fn matches(
    transaction: &Transaction<'_>,
    query: &Query,
    scope: Scope,
    before: i64,
    limit: usize,
) -> Result<Vec<Row>, Fault> {
    const HAS_WORDS: &str = "words @> $1 AND ($2::bytea[] IS NULL OR words && $2)";
    const MEETS_CONDITIONS: &str = r"($4::bytea = '' OR id >= $4 AND id < $4 || '\xff'::bytea)
        AND ($5::bytea IS NULL OR document = $5) AND ($6::text IS NULL OR status = $6) AND (flagged OR NOT $7)";
    // `+ 0` and `OFFSET 0` leave the planner one way: one index, a sort, and only as much of the other table as is needed.
    let sql = match scope {
        Scope::Candidates => format!(
            "SELECT record, {RECORD}
             FROM (SELECT record + 0 AS record, {RECORD} FROM extract_records
                   WHERE {MEETS_CONDITIONS} AND record + 0 < $3 ORDER BY 1 DESC OFFSET 0) AS candidate
             WHERE (SELECT {HAS_WORDS} FROM extract_words WHERE record = candidate.record)
             ORDER BY record DESC LIMIT {limit}"
        ),
        Scope::Blocks(_) | Scope::All => format!(
            "SELECT record, {RECORD}
             FROM (SELECT record + 0 AS record FROM extract_words
                   WHERE {HAS_WORDS} AND record + 0 < $3 ORDER BY 1 DESC OFFSET 0) AS hit,
                  LATERAL (SELECT {RECORD}, flagged FROM extract_records WHERE record = hit.record OFFSET 0) AS found
             WHERE {MEETS_CONDITIONS} ORDER BY record DESC LIMIT {limit}"
        ),
    };
    let blocks = if let Scope::Blocks(blocks) = scope { Some(Vec::from_iter(blocks.map(block_word))) } else { None };
    let values: Values<'_> = &[
        &Vec::from_iter(query.words().iter().map(String::as_bytes)),
        &blocks,
        &before,
        &query.id_prefix().unwrap_or_default().as_bytes(),
        &query.document().map(str::as_bytes),
        &query.status().map(Status::name),
        &query.is_flagged(),
    ];
    run_planned(transaction, &sql, values).await
}
