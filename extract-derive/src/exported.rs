//! Reads a `locked` type's exported files, and holds them against the hashes in their lock.

use std::io::ErrorKind;
use std::path::PathBuf;

const FORMAT: u32 = 1;

pub(crate) struct Files {
    pub(crate) folder: PathBuf,
    /// Those that Cargo is to watch.
    pub(crate) read: Vec<String>,
}

impl Files {
    /// The fingerprints and labels in the lock, if it and the files beside it are as they were exported.
    pub(crate) fn verify(&mut self, name: &str, providers: &[&str]) -> Result<Vec<(u64, String)>, Fault> {
        let lock_name = format!("{name}.lock");
        let lock = Lock::parse(&lock_name, &self.text(&lock_name)?)?;
        let expected: Vec<_> = ["schema"].iter().chain(providers).map(|kind| format!("{name}.{kind}.json")).collect();
        if let Some((_, file)) = lock.files.iter().find(|(_, file)| !expected.contains(file)) {
            return Err(Fault::Stale(format!("schemas/{file} is no longer one of its files")));
        }
        for file in &expected {
            let hash = digest(significant(&self.text(file)?));
            if !lock.files.iter().any(|(locked, listed)| *locked == hash && listed == file) {
                return Err(Fault::Stale(format!("schemas/{file} is not as it was exported")));
            }
        }
        Ok(lock.parts)
    }

    fn text(&mut self, file: &str) -> Result<String, Fault> {
        let bytes = std::fs::read(self.folder.join(file)).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Fault::Stale(format!("schemas/{file} is missing")),
            _ => Fault::Other(format!("schemas/{file} cannot be read: {error}")),
        })?;
        self.read.push(file.to_owned());
        Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
    }
}

pub(crate) enum Fault {
    /// `export` mends it.
    Stale(String),
    Other(String),
}

/// The lines of a lock that a build needs: hashes, each with what it is the hash of.
struct Lock {
    files: Vec<(u64, String)>,
    parts: Vec<(u64, String)>,
}

impl Lock {
    fn parse(file: &str, text: &str) -> Result<Lock, Fault> {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let lines: Vec<&str> = lines.collect();
        let formats = lines.iter().filter_map(|line| line.strip_prefix("format ")?.parse::<u32>().ok());
        if let Some(format) = formats.max().filter(|format| *format > FORMAT) {
            let fault = format!("schemas/{file} has format {format}, which is newer than this release reads");
            return Err(Fault::Other(fault + ". Upgrade extract-core"));
        }
        if lines.iter().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
            return Err(Fault::Stale(format!("schemas/{file} has merge markers")));
        }
        let sealed =
            |(last, body): &(&&str, &[&str])| **last == format!("sum {:016x}", digest(body.join("\n").bytes()));
        let (_, body) = lines
            .split_last()
            .filter(sealed)
            .ok_or_else(|| Fault::Stale(format!("schemas/{file} is not as it was exported")))?;
        let hashed = |keyword: &str| {
            let entry = |line: &&str| {
                let (hash, what) = line.strip_prefix(keyword)?.split_once(' ')?;
                Some((u64::from_str_radix(hash, 16).ok()?, what.to_owned()))
            };
            body.iter().filter_map(entry).collect()
        };
        Ok(Lock { files: hashed("file "), parts: hashed("part ") })
    }
}

/// The bytes of a JSON text, without the white space between its tokens.
fn significant(json: &str) -> impl Iterator<Item = u8> {
    let (mut quoted, mut escaped) = (false, false);
    json.bytes().filter(move |&byte| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        quoted || !byte.is_ascii_whitespace()
    })
}

/// 64-bit FNV-1a, as `lock::digest` in `extract-core`, which this crate cannot call.
fn digest(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
