//! Opening the file: making a new store, migrating an older one, and reading one that cannot be written.

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, Transaction, TransactionBehavior};

use super::PATIENCE;
use super::fault::Fault;
use crate::engine::store::{StoreError, StoreErrorKind};

/// `PRAGMA application_id`: "XTRC".
const APPLICATION: i32 = 0x5854_5243;
/// Each script leads to the next format, which is `PRAGMA user_version`. A released script never changes.
const MIGRATIONS: [&str; 2] = [include_str!("format1.sql"), include_str!("format2.sql")];
const FORMAT: u8 = MIGRATIONS.len() as u8;

/// A connection to a store.
pub(super) struct Opened {
    pub(super) connection: Connection,
    /// The store cannot or must not be written, and is read in whichever format it has.
    pub(super) is_read_only: bool,
    /// It has today's format. An earlier one has no events.
    pub(super) is_current: bool,
    /// The file that further connections may open.
    pub(super) shared_path: Option<PathBuf>,
}

/// What to do with a store of an earlier format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Earlier {
    Migrate,
    ReadAsItIs,
}

impl Opened {
    pub(super) fn file(path: &Path, earlier: Earlier) -> Result<Opened, Fault> {
        // SQLite gives `:memory:`, `file:…` and the empty name meanings in which records would vanish.
        let path = Path::new(".").join(path);
        create_for_owner(&path);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&path, flags)?;
        connection.busy_timeout(PATIENCE)?;
        if !can_write(&connection)? {
            return Opened::read_only(&path);
        }
        if earlier == Earlier::ReadAsItIs && (1..FORMAT).contains(&format(&connection)?) {
            return Ok(Opened { connection, is_read_only: true, is_current: false, shared_path: None });
        }
        Ok(Opened { shared_path: path.canonicalize().ok(), ..Opened::writable(connection)? })
    }

    pub(super) fn in_memory() -> Result<Opened, Fault> {
        Opened::writable(Connection::open_in_memory()?)
    }

    fn writable(mut connection: Connection) -> Result<Opened, Fault> {
        let is_current = format(&connection)? == FORMAT;
        use_write_ahead_log(&connection)?;
        // Where a plain fsync stops at the drive's cache, as on macOS, `fullfsync` asks for more.
        connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA fullfsync = ON")?;
        connection.set_prepared_statement_cache_capacity(64);
        if !is_current {
            migrate(&mut connection)?;
        }
        Ok(Opened { connection, is_read_only: false, is_current: true, shared_path: None })
    }

    fn read_only(path: &Path) -> Result<Opened, Fault> {
        // SQLite reads through a log, and makes one if there is none. That fails in a read-only folder, and elsewhere it
        // leaves files that the store's owner cannot write. `immutable` reads the main file alone.
        let mut log = path.canonicalize().unwrap_or_else(|_| path.to_owned()).into_os_string();
        log.push("-wal");
        let mode = if Path::new(&log).exists() { "mode=ro" } else { "immutable=1" };
        let uri = format!("file:{}?{mode}", percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(uri, flags)?;
        connection.busy_timeout(PATIENCE)?;
        let format = format(&connection)?;
        if format == 0 {
            return Err(Fault::not_a_store());
        }
        Ok(Opened { connection, is_read_only: true, is_current: format == FORMAT, shared_path: None })
    }

    /// Begins a write, unless a newer release has migrated the store since it was opened.
    pub(super) fn begin(&mut self, durability: Durability) -> Result<Transaction<'_>, Fault> {
        self.prepare_write(durability)?;
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        refuse_newer(transaction.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))?)?;
        Ok(transaction)
    }

    pub(super) fn prepare_write(&self, durability: Durability) -> Result<(), Fault> {
        if self.is_read_only {
            return Err(Fault::unavailable("the store is read-only; check that it and its folder can be written"));
        }
        let level = match durability {
            Durability::PowerCut => "FULL",
            Durability::Crash => "NORMAL",
        };
        Ok(self.connection.pragma_update(None, "synchronous", level)?)
    }
}

/// A further connection to a store that is open, for reading.
pub(super) fn reader(path: &Path) -> Result<Connection, Fault> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}

/// What a write must outlive.
#[derive(Clone, Copy)]
pub(super) enum Durability {
    /// A record must outlive a power cut.
    PowerCut,
    /// A lease or a row of the index need only outlive the process.
    Crash,
}

/// Makes an empty file that only its owner can read, if there is none. SQLite gives its log the same permissions. If
/// this fails, opening the file fails too, and says why.
fn create_for_owner(path: &Path) {
    // Closing a file drops all of the process's locks on it, so no other thread may have opened it by then.
    static CREATING: Mutex<()> = Mutex::new(());
    let _alone = CREATING.lock().unwrap_or_else(PoisonError::into_inner);
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    drop(options.write(true).create(true).truncate(false).create_new(!path.is_symlink() || path.exists()).open(path));
}

/// Whether the file can be written, and its folder too, where the log goes.
fn can_write(connection: &Connection) -> Result<bool, Fault> {
    if connection.is_readonly(MAIN_DB)? {
        return Ok(false);
    }
    let first_read = connection.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()));
    let code = first_read.err().and_then(|error| error.sqlite_error_code());
    Ok(!matches!(code, Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly)))
}

/// The store's format, or 0 for a database that has nothing in it. Any other database is an error.
fn format(connection: &Connection) -> Result<u8, Fault> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    match connection.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get::<_, i64>(2)?)))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION, format @ 1.., _) => refuse_newer(format),
        _ => Err(Fault::not_a_store()),
    }
}

fn refuse_newer(format: i32) -> Result<u8, Fault> {
    u8::try_from(format).ok().filter(|format| *format <= FORMAT).ok_or_else(|| {
        let message = format!(
            "the store was written by a newer release: it has format {format}, and this release knows {FORMAT}; \
             upgrade extract-core"
        );
        Fault(StoreError::new(StoreErrorKind::NewerFormat, message))
    })
}

/// All steps run in one transaction, so a kill leaves the store as it was.
fn migrate(connection: &mut Connection) -> Result<(), Fault> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have migrated it while this one waited for the lock.
    for script in MIGRATIONS.iter().skip(format(&transaction)?.into()) {
        transaction.execute_batch(script)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION)?;
    transaction.pragma_update(None, "user_version", FORMAT)?;
    Ok(transaction.commit()?)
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
