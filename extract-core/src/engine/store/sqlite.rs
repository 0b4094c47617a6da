//! The default store: one SQLite file, which the processes of one machine can share.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension as _, Row, TransactionBehavior, params};

use super::{Commit, EntryRow, Key, Page, Query, RecordRow, Store, StoreError, StoreErrorKind, StoreFuture};
use crate::engine::Status;

/// `PRAGMA application_id`: "XTRC".
const APPLICATION: i32 = 0x5854_5243;
/// `PRAGMA user_version`.
const FORMAT: i32 = 1;
/// How long a write waits for another process's.
const PATIENCE: Duration = Duration::from_secs(60);
const PAGE_RECORDS: usize = 100;

/// A [`Store`] in one SQLite file. Clones share the connection. Its methods need a Tokio runtime.
#[derive(Clone)]
pub struct Sqlite(Arc<Mutex<Connection>>);

impl Sqlite {
    /// Opens the store at `path`, and makes it if there is none.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened, is not a store, or has a later release's format. It is then left untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Sqlite, StoreError> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        // SQLite gives `:memory:`, `file:…` and the empty name meanings in which records would vanish.
        Ok(Sqlite::prepare(Connection::open_with_flags(Path::new(".").join(path), flags).map_err(Fault::from)?)?)
    }

    /// An empty store that lasts as long as its clones, for tests.
    ///
    /// # Errors
    ///
    /// If there is no memory for it.
    pub fn in_memory() -> Result<Sqlite, StoreError> {
        Ok(Sqlite::prepare(Connection::open_in_memory().map_err(Fault::from)?)?)
    }

    fn prepare(mut connection: Connection) -> Result<Sqlite, Fault> {
        connection.busy_timeout(PATIENCE)?;
        let empty = is_empty(&connection)?;
        use_write_ahead_log(&connection)?;
        // Where a plain fsync stops at the drive's cache, as on macOS, `fullfsync` asks for more.
        connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA fullfsync = ON")?;
        if empty {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if is_empty(&transaction)? {
                transaction.execute_batch(include_str!("format1.sql"))?;
                transaction.pragma_update(None, "application_id", APPLICATION)?;
                transaction.pragma_update(None, "user_version", FORMAT)?;
            }
            transaction.commit()?;
        }
        Ok(Sqlite(Arc::new(Mutex::new(connection))))
    }

    fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Fault> + Send + 'static,
    ) -> StoreFuture<'static, T> {
        let connection = Arc::clone(&self.0);
        Box::pin(async move {
            let locked = move || work(&mut connection.lock().unwrap_or_else(PoisonError::into_inner));
            Ok(tokio::task::spawn_blocking(locked).await.map_err(|_| StoreErrorKind::Unavailable)??)
        })
    }
}

/// Whether the database has nothing in it. It is an error if it has anything but a store of our format.
fn is_empty(connection: &Connection) -> Result<bool, Fault> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    match connection.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get::<_, i64>(2)?)))? {
        (0, 0, 0) => Ok(true),
        (APPLICATION, FORMAT, _) => Ok(false),
        (APPLICATION, format, _) if format > FORMAT => Err(Fault(StoreError::new(
            StoreErrorKind::NewerFormat,
            format!("the store has format {format}, which is newer than this release's {FORMAT}; upgrade extract-core"),
        ))),
        _ => Err(not_a_store()),
    }
}

fn not_a_store() -> Fault {
    Fault(StoreError::new(StoreErrorKind::Damaged, "the file is not a store of records; name another"))
}

/// The switch ignores the busy timeout, and two processes may be making one store.
fn use_write_ahead_log(connection: &Connection) -> Result<(), Fault> {
    let started = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && started.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(5));
            }
            outcome => return Ok(outcome?),
        }
    }
}

/// A lease need not outlive a power cut, as its holder does not; a record must.
fn wait_for_disk(connection: &Connection, wait: bool) -> rusqlite::Result<()> {
    connection.pragma_update(None, "synchronous", if wait { "FULL" } else { "NORMAL" })
}

impl Store for Sqlite {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        let key = key.clone();
        self.with(move |connection| {
            let sql = "SELECT id, document, entries, status, body FROM records WHERE id = ? AND document = ?";
            connection.prepare_cached(sql)?.query_and_then([key.id(), key.document()], record_row)?.next().transpose()
        })
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        let (query, cursor) = (query.clone(), cursor.map(str::to_owned));
        self.with(move |connection| list(connection, &query, cursor.as_deref()))
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        let key = key.clone();
        self.with(move |connection| {
            let sql = "SELECT number, summary, data FROM entries WHERE id = ? AND document = ? ORDER BY number";
            let entry = |row: &Row<'_>| Ok(EntryRow::new(count(row, 0)?, row.get::<_, String>(1)?, row.get(2)?));
            connection.prepare_cached(sql)?.query_and_then([key.id(), key.document()], entry)?.collect()
        })
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        let key = key.clone();
        self.with(move |connection| {
            let mut select = connection.prepare_cached("SELECT source FROM sources WHERE id = ? AND document = ?")?;
            Ok(select.query_row([key.id(), key.document()], |row| row.get(0)).optional()?)
        })
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        self.with(move |connection| {
            wait_for_disk(connection, true)?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            apply(&transaction, &commit)?;
            Ok(transaction.commit()?)
        })
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        let (key, holder) = (key.clone(), holder.to_owned());
        self.with(move |connection| {
            wait_for_disk(connection, false)?;
            // The clock is read once the lock is held, so that a wait for it does not use the lease up.
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let now = jiff::Timestamp::now().as_millisecond();
            let expires = now.saturating_add(duration.as_millis().try_into().unwrap_or(i64::MAX));
            let sql = "INSERT INTO leases VALUES (?1, ?2, ?3, ?4)
                       ON CONFLICT DO UPDATE SET holder = ?3, expires = ?4 WHERE holder = ?3 OR expires <= ?5";
            let granted = execute(&transaction, sql, params![key.id(), key.document(), holder, expires, now])? == 1;
            transaction.commit()?;
            Ok(granted)
        })
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        let (key, holder) = (key.clone(), holder.to_owned());
        self.with(move |connection| {
            wait_for_disk(connection, false)?;
            end_lease(connection, &key, &holder).map(drop)
        })
    }

    fn scrub(&self) -> StoreFuture<'_, ()> {
        self.with(|connection| {
            wait_for_disk(connection, true)?;
            // `secure_delete` misses the copies that a row leaves in a page when it moves to another.
            connection.execute_batch("VACUUM")?;
            let started = Instant::now();
            // Another process's checkpoint makes this one give up at once.
            while connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))? {
                if started.elapsed() > PATIENCE {
                    let message = "another process is reading the store, so erased bytes are still in its files; \
                                   erase again when it has finished";
                    return Err(Fault(StoreError::new(StoreErrorKind::Unavailable, message)));
                }
                std::thread::sleep(Duration::from_millis(20));
            }
            Ok(())
        })
    }
}

fn list(connection: &Connection, query: &Query, cursor: Option<&str>) -> Result<Page, Fault> {
    let prefix = query.id_prefix().unwrap_or_default();
    // A type's name is never empty and has no colon.
    let (document, id) = cursor.and_then(|cursor| cursor.split_once(':')).unwrap_or(("", prefix));
    // No UTF-8 text has the byte FF, so the ids with the prefix are those from it up to it and FF.
    let sql = "SELECT id, document, entries, status, body FROM records
               WHERE (id, document) > (?1, ?2) AND id < ?3 || CAST(x'ff' AS TEXT)
                 AND (?4 IS NULL OR document = ?4) AND (?5 IS NULL OR status = ?5)
               ORDER BY id, document";
    let mut select = connection.prepare_cached(sql)?;
    let values = params![id, document, prefix, query.document(), query.status().map(Status::name)];
    let records = select.query_and_then(values, record_row)?.take(PAGE_RECORDS).collect::<Result<Vec<_>, _>>()?;
    let last = records.get(PAGE_RECORDS - 1).map(RecordRow::key);
    let next = last.map(|key| format!("{}:{}", key.document(), key.id()));
    Ok(Page::new(records, next))
}

fn apply(connection: &Connection, commit: &Commit) -> Result<(), Fault> {
    let record = commit.record();
    let (id, document) = (record.key().id(), record.key().document());
    if let Some(holder) = commit.holder()
        && !end_lease(connection, record.key(), holder)?
    {
        return Err(Fault(StoreErrorKind::LeaseLost.into()));
    }
    let mut select = connection.prepare_cached("SELECT entries FROM records WHERE id = ? AND document = ?")?;
    let stored = select.query_row([id, document], |row| count(row, 0)).optional()?;
    if stored.unwrap_or(0) != commit.expected() {
        return Err(Fault(StoreErrorKind::Conflict.into()));
    }
    if commit.erases() {
        execute(connection, "UPDATE entries SET data = NULL WHERE id = ? AND document = ?", [id, document])?;
        execute(connection, "DELETE FROM sources WHERE id = ? AND document = ?", [id, document])?;
    }
    let values = params![id, document, record.entries().cast_signed(), record.status().name(), record.body()];
    execute(connection, "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)", values)?;
    for entry in commit.entries() {
        let values = params![id, document, entry.number().cast_signed(), entry.summary(), entry.data()];
        execute(connection, "INSERT INTO entries VALUES (?, ?, ?, ?, ?)", values)?;
    }
    if let Some(source) = commit.source() {
        execute(connection, "INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", [id, document, source])?;
    }
    Ok(())
}

fn end_lease(connection: &Connection, key: &Key, holder: &str) -> Result<bool, Fault> {
    let sql = "DELETE FROM leases WHERE id = ? AND document = ? AND holder = ?";
    Ok(execute(connection, sql, [key.id(), key.document(), holder])? == 1)
}

fn execute(connection: &Connection, sql: &str, values: impl rusqlite::Params) -> rusqlite::Result<usize> {
    connection.prepare_cached(sql)?.execute(values)
}

fn count(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

fn record_row(row: &Row<'_>) -> Result<RecordRow, Fault> {
    let key = Key::new(row.get::<_, String>(1)?, row.get::<_, String>(0)?);
    let status = Status::from_name(&row.get::<_, String>(3)?).ok_or(Fault(StoreErrorKind::NewerFormat.into()))?;
    Ok(RecordRow::new(key, count(row, 2)?, status, row.get::<_, String>(4)?))
}

impl fmt::Debug for Sqlite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sqlite").finish_non_exhaustive()
    }
}

/// Lets `?` convert the errors of `rusqlite` without making that crate part of our interface.
struct Fault(StoreError);

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Fault {
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => return not_a_store(),
            Some(ErrorCode::DatabaseCorrupt) => return Fault(StoreErrorKind::Damaged.into()),
            Some(ErrorCode::DatabaseBusy) => "; another process has held the store for a minute",
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => "; check that its folder exists and can be written",
            _ => "",
        };
        Fault(StoreError::new(StoreErrorKind::Unavailable, format!("SQLite: {error}{advice}")))
    }
}

impl From<Fault> for StoreError {
    fn from(fault: Fault) -> StoreError {
        fault.0
    }
}
