//! The file of users: changing it, and reading it as it is now.

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Role, User};
use crate::error::Error;

/// A JSON file that names each user with a role. It keeps the hash of each secret, and never the secret.
#[derive(Clone, Debug)]
pub struct UsersFile {
    path: PathBuf,
}

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    format: u32,
    users: Vec<User>,
}

impl Default for Content {
    fn default() -> Content {
        Content { format: FORMAT, users: Vec::new() }
    }
}

#[derive(Deserialize)]
struct FormatAlone {
    format: u32,
}

impl UsersFile {
    /// The file at `path`. [`add`](Self::add) makes it, so that only its owner can read it.
    pub fn new(path: impl Into<PathBuf>) -> UsersFile {
        UsersFile { path: path.into() }
    }

    /// Adds a user, and gives that user's random secret, which cannot be had again. It blocks.
    ///
    /// # Errors
    ///
    /// If the name is taken, or the file cannot be read or written.
    pub fn add(&self, name: &str, role: Role) -> Result<String, Error> {
        let (user, secret) = User::new(name, role)?;
        self.change(|users| {
            if users.iter().any(|user| user.name == name) {
                return Err(Error::new(format!("there is a user `{name}` already; remove that one first")));
            }
            users.push(user);
            Ok(secret)
        })
    }

    /// Removes a user, whose secret and sign-ins then stop working on every server. It blocks.
    ///
    /// # Errors
    ///
    /// If there is no such user, or the file cannot be read or written.
    pub fn remove(&self, name: &str) -> Result<(), Error> {
        self.change(|users| {
            let removed = users.extract_if(.., |user| user.name == name).count();
            (removed > 0).then_some(()).ok_or_else(|| Error::new(format!("there is no user `{}`", name.escape_debug())))
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut Vec<User>) -> Result<T, Error>) -> Result<T, Error> {
        let unwritable = |cause| Error::caused(format!("cannot write the users {}", self.path.display()), cause);
        // A link is followed, so that the file which the servers read is the one that changes.
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        // The file itself is replaced, so the lock that keeps two changes apart is on another.
        let lock = File::create(path.with_added_extension("lock")).map_err(unwritable)?;
        lock.lock().map_err(unwritable)?;
        let mut content = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Content::default(),
            bytes => self.parse(&bytes.map_err(|cause| self.unreadable(cause))?)?,
        };
        let outcome = change(&mut content.users)?;
        replace(&path, &content).map_err(unwritable)?;
        Ok(outcome)
    }

    fn parse(&self, bytes: &[u8]) -> Result<Content, Error> {
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if json.trim_ascii().is_empty() {
            return Ok(Content::default());
        }
        if serde_json::from_slice(json).is_ok_and(|FormatAlone { format }| format > FORMAT) {
            return Err(Error::new(format!(
                "{} was written by a newer release; upgrade this one",
                self.path.display()
            )));
        }
        // serde's own words would quote the file.
        serde_json::from_slice(json).map_err(|error| {
            Error::new(format!("{} is no file of users: see its line {}", self.path.display(), error.line()))
        })
    }

    fn unreadable(&self, cause: io::Error) -> Error {
        Error::caused(format!("cannot read the users {}", self.path.display()), cause)
    }
}

/// Writes the file in one step, so that no server reads half of it.
fn replace(path: &Path, content: &Content) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
        // An administrator's change must leave the file readable to the service. Others may not give a file away.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt as _, fchown};
            let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
    }
    writeln!(file, "{}", serde_json::to_string_pretty(content)?)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// The users of a file, which is parsed again only when its bytes have changed.
pub(super) struct CurrentUsers {
    file: UsersFile,
    last: Mutex<(Vec<u8>, Arc<[User]>)>,
}

impl CurrentUsers {
    pub(super) fn new(file: UsersFile) -> CurrentUsers {
        CurrentUsers { file, last: Mutex::default() }
    }

    pub(super) fn get(&self) -> Result<Arc<[User]>, Error> {
        // The time of the last change is too coarse to go by. The file is small, and the system has it in memory.
        let bytes = fs::read(&self.file.path).map_err(|cause| self.file.unreadable(cause))?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != bytes {
            let users = self.file.parse(&bytes)?.users.into();
            *last = (bytes, users);
        }
        Ok(Arc::clone(&last.1))
    }
}
