//! The checks that every [`Store`] must pass.
//!
//! ```
//! use extract_core::engine::store::{Sqlite, conformance};
//!
//! # tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
//! conformance::run(&Sqlite::in_memory()?).await?;
//! # Ok::<(), Box<dyn std::error::Error>>(()) })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capabilities;
mod indexes;

use std::time::Duration;

use futures_util::future::join_all;

use super::{Commit, EntryRow, Key, Query, RecordRow, Store, StoreError, StoreErrorKind};
use crate::engine::key::Status;

/// The checks that a store failed, a line each.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the store does not conform:\n{}", .0.join("\n"))]
pub struct Nonconformance(Vec<String>);

type Checked = Result<(), Box<dyn std::error::Error + Send + Sync>>;

const LONG: Duration = Duration::from_secs(600);

/// Runs every check on `store` and on the capabilities that it declares, under a Tokio runtime with a timer.
///
/// It leaves a few hundred rows under type names that begin with `conformance-` and are new at each run. They are not
/// real records, so give it a store that holds none.
///
/// # Errors
///
/// If any check fails.
pub async fn run(store: &dyn Store) -> Result<(), Nonconformance> {
    let mut failures = Vec::new();
    macro_rules! check {
        ($($name:ident),*) => {$(
            let suite = Suite { store, document: format!("conformance-{:016x}", fastrand::u64(..)) };
            if let Err(error) = Box::pin(suite.$name()).await {
                failures.push(format!("{}: {error}", stringify!($name)));
            }
        )*};
    }
    check!(
        commits_are_read_back,
        a_stale_commit_changes_nothing,
        one_of_many_writers_wins,
        any_id_is_safe,
        large_text_is_kept_whole,
        a_long_trail_is_kept_in_order,
        erasing_leaves_only_summaries,
        pages_give_each_match_once,
        a_lease_has_one_holder,
        a_late_writer_loses,
        a_file_goes_with_its_last_record,
        one_record_is_first_to_hold_a_key,
        stored_records_can_be_indexed,
        pending_events_are_found,
        the_catalog_finds_and_counts,
        stored_records_can_be_cataloged
    );
    if failures.is_empty() { Ok(()) } else { Err(Nonconformance(failures)) }
}

fn ensure(holds: bool, expectation: &str) -> Checked {
    if holds { Ok(()) } else { Err(format!("expected that {expectation}").into()) }
}

fn fails(outcome: Result<(), StoreError>, kind: StoreErrorKind) -> Checked {
    match outcome {
        Err(error) if error.kind() == kind => Ok(()),
        other => Err(format!("expected {kind:?}, and got {other:?}").into()),
    }
}

/// The commit of entry `number`, with `text` in every part.
fn commit(key: &Key, number: u64, text: &str) -> Commit {
    let record = RecordRow::new(key.clone(), number, Status::Extracted, format!("body {text}"));
    let entry = EntryRow::new(number, format!("summary {number}"), Some(format!("data {text}")));
    Commit { source: Some(format!("source {text}")), ..Commit::new(record, vec![entry]) }
}

fn leased(commit: Commit, holder: &str) -> Commit {
    Commit { holder: Some(holder.to_owned()), ..commit }
}

struct Suite<'a> {
    store: &'a dyn Store,
    document: String,
}

impl Suite<'_> {
    fn key(&self, id: &str) -> Key {
        Key::new(&self.document, id)
    }

    fn query(&self) -> Query {
        Query::new().with_document(&self.document)
    }

    /// Checks that the store holds what these commits wrote, and nothing else.
    async fn holds(&self, key: &Key, commits: &[&Commit]) -> Checked {
        let record = commits.last().map(|commit| commit.record());
        ensure(self.store.record(key).await?.as_ref() == record, "the record is the last one committed")?;
        let entries = commits.iter().flat_map(|commit| commit.entries());
        ensure(self.store.trail(key).await?.iter().eq(entries), "the trail is the committed entries, in order")?;
        let source = commits.iter().rev().find_map(|commit| commit.source());
        ensure(self.store.source(key).await?.as_deref() == source, "the source is the last one committed")
    }

    async fn list(&self, query: &Query) -> Result<Vec<RecordRow>, StoreError> {
        let mut page = self.store.list(query, None).await?;
        let mut records = std::mem::take(&mut page.records);
        while let Some(cursor) = page.next.take() {
            page = self.store.list(query, Some(&cursor)).await?;
            records.append(&mut page.records);
        }
        records.sort_by(|a, b| a.key().cmp(b.key()));
        Ok(records)
    }

    async fn commits_are_read_back(&self) -> Checked {
        let (key, other_type) = (self.key("a"), Key::new(format!("{}-b", self.document), "a"));
        self.holds(&key, &[]).await?;
        let first = commit(&key, 1, "{\"z\":19.90,\"a\":99999999999999999999.99}\r\n\0\\ é 螺栓 🧾");
        let second = Commit { source: None, ..commit(&key, 2, "keeps the source") };
        let commits = [&first, &second, &commit(&key, 3, "replaces the source")];
        for (done, next) in commits.iter().enumerate() {
            self.store.commit((*next).clone()).await?;
            self.holds(&key, commits.get(..=done).unwrap_or_default()).await?;
        }
        self.holds(&other_type, &[]).await?;
        self.store.commit(commit(&other_type, 1, "of another type")).await?;
        self.holds(&key, &commits).await
    }

    async fn a_stale_commit_changes_nothing(&self) -> Checked {
        let key = self.key("a");
        fails(self.store.commit(commit(&key, 2, "follows nothing")).await, StoreErrorKind::Conflict)?;
        self.holds(&key, &[]).await?;
        let (first, second) = (commit(&key, 1, "first"), commit(&key, 2, "second"));
        self.store.commit(first.clone()).await?;
        self.store.commit(second.clone()).await?;
        for (number, erases) in [(1, false), (2, false), (2, true), (4, false)] {
            let stale = Commit { erases, ..commit(&key, number, "stale") };
            fails(self.store.commit(stale).await, StoreErrorKind::Conflict)?;
        }
        self.holds(&key, &[&first, &second]).await
    }

    async fn one_of_many_writers_wins(&self) -> Checked {
        let (key, mut winners) = (self.key("a"), Vec::new());
        for number in 1..=3 {
            let rivals: Vec<_> = (0..6).map(|writer| commit(&key, number, &format!("writer {writer}"))).collect();
            let outcomes = join_all(rivals.iter().map(|rival| self.store.commit(rival.clone()))).await;
            for (rival, outcome) in rivals.into_iter().zip(outcomes) {
                match outcome {
                    Ok(()) => winners.push(rival),
                    lost => fails(lost, StoreErrorKind::Conflict)?,
                }
            }
            ensure(winners.len() as u64 == number, "exactly one writer wins")?;
        }
        self.holds(&key, &winners.iter().collect::<Vec<_>>()).await
    }

    async fn any_id_is_safe(&self) -> Checked {
        let (long, longer) = ("é".repeat(Key::MAX_ID_BYTES / 2 - 1), "é".repeat(Key::MAX_ID_BYTES / 2));
        let ids = ["a", "A", "a ", "a/b", "a\\b", "a?b#c", "a:b", "%", "_", "..", "o'neil", "\"", "a\nb", "螺栓🧾"];
        let ids: Vec<&str> = ids.into_iter().chain([&*long, &*longer]).collect();
        for id in &ids {
            ensure(self.store.claim(&self.key(id), "w", LONG).await?, "each id has a lease of its own")?;
            self.store.commit(leased(commit(&self.key(id), 1, id), "w")).await?;
        }
        for id in &ids {
            self.holds(&self.key(id), &[&commit(&self.key(id), 1, id)]).await?;
            let mut expected: Vec<&str> = ids.iter().copied().filter(|other| other.starts_with(id)).collect();
            expected.sort_unstable();
            let found = self.list(&self.query().with_id_prefix(*id)).await?;
            ensure(found.iter().map(|row| row.key().id()).eq(expected), "a prefix is matched as plain text")?;
        }
        Ok(())
    }

    async fn large_text_is_kept_whole(&self) -> Checked {
        let key = self.key("a");
        // Past 2 MB, with characters that a split must not halve and that grow when they are escaped.
        let text: String = (0..140_000).map(|line| format!("{line}\"é🧾\u{1}\n\\")).collect();
        let (first, second) = (commit(&key, 1, &text), commit(&key, 2, "small"));
        self.store.commit(first.clone()).await?;
        fails(self.store.commit(commit(&key, 1, &text.replace('é', "è"))).await, StoreErrorKind::Conflict)?;
        self.holds(&key, &[&first]).await?;
        ensure(self.list(&self.query()).await?.iter().eq([first.record()]), "a large record is listed whole")?;
        self.store.commit(second.clone()).await?;
        self.holds(&key, &[&first, &second]).await
    }

    async fn a_long_trail_is_kept_in_order(&self) -> Checked {
        let key = self.key("a");
        let entry = |number: u64| EntryRow::new(number, format!("summary {number}"), (number > 5).then(String::new));
        let copied = Commit { entries: (1..=120).map(entry).collect(), ..commit(&key, 120, "copied") };
        let next = commit(&key, 121, "next");
        self.store.commit(copied.clone()).await?;
        self.store.commit(next.clone()).await?;
        self.holds(&key, &[&copied, &next]).await
    }

    async fn erasing_leaves_only_summaries(&self) -> Checked {
        let (key, neighbour) = (self.key("a"), commit(&Key::new(format!("{}-b", self.document), "a"), 1, "stays"));
        self.store.commit(neighbour.clone()).await?;
        self.store.commit(commit(&key, 1, "first")).await?;
        self.store.commit(commit(&key, 2, "second")).await?;
        let bare = |number: u64| EntryRow::new(number, format!("summary {number}"), None);
        let tombstone = RecordRow::new(key.clone(), 3, Status::Erased, "tombstone");
        self.store.commit(Commit { erases: true, ..Commit::new(tombstone.clone(), vec![bare(3)]) }).await?;
        self.store.scrub().await?;
        let erased = Commit::new(tombstone, (1..=3).map(bare).collect());
        self.holds(&key, &[&erased]).await?;
        self.holds(neighbour.record().key(), &[&neighbour]).await?;

        // A copy can bring an erasure and what followed it in one commit.
        self.store.commit(commit(&key, 4, "again")).await?;
        let after = Commit { erases: true, ..commit(&key, 5, "after") };
        self.store.commit(after.clone()).await?;
        self.holds(&key, &[&Commit { entries: (1..=4).map(bare).collect(), ..erased }, &after]).await
    }

    async fn pages_give_each_match_once(&self) -> Checked {
        let statuses = [Status::Extracted, Status::Submitted, Status::Failed, Status::Erased];
        let row = |(n, status)| RecordRow::new(self.key(&format!("{n:03}")), 1, status, format!("body {n}"));
        let rows: Vec<RecordRow> = (0..230).zip(statuses.into_iter().cycle()).map(row).collect();
        for row in &rows {
            self.store.commit(Commit::new(row.clone(), vec![EntryRow::new(1, "summary", None)])).await?;
        }
        self.store.claim(&self.key("only claimed"), "w", LONG).await?;
        ensure(self.list(&self.query()).await? == rows, "a type's records are each listed once")?;
        let found = self.list(&self.query().with_status(Status::Submitted).with_id_prefix("1")).await?;
        let wanted = |row: &&RecordRow| row.status() == Status::Submitted && row.key().id().starts_with('1');
        ensure(found.iter().eq(rows.iter().filter(wanted)), "every condition of a query holds")?;
        let all = self.list(&Query::new()).await?;
        let ours = all.iter().filter(|row| row.key().document() == self.document);
        ensure(ours.eq(&rows), "a query without conditions lists everything")
    }

    async fn a_lease_has_one_holder(&self) -> Checked {
        let (key, holders) = (self.key("a"), ["a", "b", "c", "d", "e", "f"]);
        let claims = join_all(holders.iter().map(|holder| self.store.claim(&key, holder, LONG))).await;
        let claims = claims.into_iter().collect::<Result<Vec<bool>, _>>()?;
        let granted: Vec<&str> =
            holders.into_iter().zip(claims).filter_map(|(name, won)| won.then_some(name)).collect();
        let [holder] = granted[..] else { return ensure(false, "exactly one claim is granted") };
        self.holds(&key, &[]).await?;
        ensure(self.store.claim(&key, holder, LONG).await?, "the holder can renew")?;
        self.store.release(&key, "other").await?;
        self.store.commit(commit(&key, 1, "a reviewer needs no lease")).await?;
        ensure(!self.store.claim(&key, "other", LONG).await?, "only its holder ends a lease")?;
        fails(self.store.commit(leased(commit(&key, 1, "stale"), holder)).await, StoreErrorKind::Conflict)?;
        ensure(!self.store.claim(&key, "other", LONG).await?, "a commit that fails leaves the lease")?;
        self.store.commit(leased(commit(&key, 2, "done"), holder)).await?;
        ensure(self.store.claim(&key, "other", LONG).await?, "the holder's commit ends the lease")?;
        self.store.release(&key, "other").await?;
        fails(self.store.commit(leased(commit(&key, 3, "released"), "other")).await, StoreErrorKind::LeaseLost)?;
        ensure(self.store.claim(&key, "third", LONG).await?, "a released lease is free")
    }

    async fn a_late_writer_loses(&self) -> Checked {
        let (taken, untaken, renewed) = (self.key("taken"), self.key("untaken"), self.key("renewed"));
        for key in [&taken, &untaken, &renewed] {
            ensure(self.store.claim(key, "slow", Duration::from_millis(50)).await?, "a first claim is granted")?;
        }
        self.store.claim(&renewed, "slow", LONG).await?;
        // A store may keep time in whole seconds.
        tokio::time::sleep(Duration::from_millis(1100)).await;
        ensure(!self.store.claim(&renewed, "next", LONG).await?, "a renewal extends the lease")?;
        ensure(self.store.claim(&taken, "next", LONG).await?, "an expired lease can be taken")?;
        fails(self.store.commit(leased(commit(&taken, 1, "late"), "slow")).await, StoreErrorKind::LeaseLost)?;
        let next = leased(commit(&taken, 1, "next"), "next");
        self.store.commit(next.clone()).await?;
        fails(self.store.commit(leased(commit(&taken, 2, "later"), "slow")).await, StoreErrorKind::LeaseLost)?;
        self.holds(&taken, &[&next]).await?;
        // Nobody else has paid for this document, so the work is kept.
        Ok(self.store.commit(leased(commit(&untaken, 1, "late, and alone"), "slow")).await?)
    }
}
