//! The text of a lock file, format 1: how it is written, sealed and read.
//!
//! Each line is a keyword and a value. Blank lines, comments, indentation and line ends do not count. The last line is
//! a hash of all the others, which shows an edit.

use std::fmt;

const FORMAT: u32 = 1;

const HEADING: &str = "# Written by the `export` command of extract-xtask. Commit it; after a merge, export again.";

/// What a lock says about one document type.
#[derive(Debug, PartialEq, Eq)]
pub struct Lock {
    /// The document's name.
    pub document: String,
    /// The document's version.
    pub version: u32,
    /// The [`file_hash`] and the name of each schema file.
    pub files: Vec<(u64, String)>,
    /// What no schema shows. Each is one line of JSON, which only the commands interpret.
    pub facts: Vec<String>,
    /// The fingerprint and the label of each part of the type, which the build compares.
    pub parts: Vec<(u64, String)>,
}

/// Why a lock cannot be used. It displays as the words that follow the file's name in a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A later release wrote it, in this format.
    Newer(u32),
    /// It holds an unresolved merge conflict.
    MergeMarkers,
    /// It was changed after it was written.
    Edited,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::Newer(format) => write!(f, "has format {format}, which is newer than this release reads"),
            Fault::MergeMarkers => f.write_str("has merge markers"),
            Fault::Edited => f.write_str("is not as it was exported"),
        }
    }
}

impl Lock {
    /// Reads a lock that is as it was written.
    pub fn parse(text: &str) -> Result<Lock, Fault> {
        refuse_newer(text)?;
        refuse_merge_markers(text)?;
        let lines: Vec<&str> = lines(text).collect();
        if lines.split_last().is_none_or(|(last, body)| *last != seal(body)) {
            return Err(Fault::Edited);
        }
        Ok(Lock {
            document: values(text, "document").next().ok_or(Fault::Edited)?.to_owned(),
            version: values(text, "version").find_map(|version| version.parse().ok()).ok_or(Fault::Edited)?,
            files: listed_files(text),
            facts: values(text, "fact").map(str::to_owned).collect(),
            parts: hashed_values(text, "part"),
        })
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hashed = |keyword: &str, (hash, name): &(u64, String)| {
            format!("{keyword} {hash:016x} {}", name.replace(char::is_control, "?").trim_end())
        };
        let mut lines = vec![
            format!("format {FORMAT}"),
            format!("document {}", self.document),
            format!("version {}", self.version),
        ];
        lines.extend(self.files.iter().map(|file| hashed("file", file)));
        lines.extend(self.facts.iter().map(|fact| format!("fact {fact}")));
        lines.extend(self.parts.iter().map(|part| hashed("part", part)));
        let body: Vec<&str> = lines.iter().map(String::as_str).collect();
        writeln!(f, "{HEADING}\n{}\n{}", body.join("\n"), seal(&body))
    }
}

/// Fails on a lock of a later release, which this one can neither judge nor replace.
pub fn refuse_newer(text: &str) -> Result<(), Fault> {
    match values(text, "format").filter_map(|format| format.parse::<u32>().ok()).max() {
        Some(format) if format > FORMAT => Err(Fault::Newer(format)),
        _ => Ok(()),
    }
}

/// Fails on a lock or a schema file that holds an unresolved merge conflict.
pub fn refuse_merge_markers(text: &str) -> Result<(), Fault> {
    let is_marker = |line: &str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
    if lines(text).any(is_marker) { Err(Fault::MergeMarkers) } else { Ok(()) }
}

/// Whether the text is a lock that was written for this document, however damaged since.
pub fn is_for(document: &str, text: &str) -> bool {
    values(text, "format").next().is_some() && values(text, "document").any(|name| name == document)
}

/// The hash and the name of each schema file that a lock lists. It reads a damaged lock too.
pub fn listed_files(text: &str) -> Vec<(u64, String)> {
    hashed_values(text, "file")
}

/// Whether two locks say the same.
pub fn same(left: &str, right: &str) -> bool {
    lines(left).eq(lines(right))
}

/// The hash of a schema file. White space between its tokens does not count, so neither do line ends.
pub fn file_hash(json: &str) -> u64 {
    let (mut quoted, mut escaped) = (false, false);
    digest(json.bytes().filter(|&byte| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        quoted || !byte.is_ascii_whitespace()
    }))
}

/// 64-bit FNV-1a. It guards against accidents, not against forgery.
pub fn digest(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// The last line of a lock with these lines.
fn seal(body: &[&str]) -> String {
    format!("sum {:016x}", digest(body.join("\n").bytes()))
}

/// The lines that count.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// What follows `keyword`, on each line that begins with it.
fn values<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    lines(text).filter_map(move |line| line.strip_prefix(keyword)?.strip_prefix(' '))
}

/// The values of `keyword` that are a hash and a name.
fn hashed_values(text: &str, keyword: &str) -> Vec<(u64, String)> {
    let entry = |value: &str| {
        let (hash, name) = value.split_once(' ')?;
        Some((u64::from_str_radix(hash, 16).ok()?, name.to_owned()))
    };
    values(text, keyword).filter_map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::{Fault, Lock};

    fn lock() -> Lock {
        Lock {
            document: "bill".to_owned(),
            version: 3,
            files: vec![(1, "bill.schema.json".to_owned())],
            facts: vec![r#"["needed","/total","",""]"#.to_owned()],
            parts: vec![(u64::MAX, "field /total due".to_owned())],
        }
    }

    #[test]
    fn a_lock_reads_back_whatever_its_line_ends() {
        let text = lock().to_string();
        assert_eq!(Lock::parse(&text), Ok(lock()));
        assert_eq!(Lock::parse(&text.replace('\n', " \r\n\r\n")), Ok(lock()));
    }

    #[test]
    fn each_kind_of_damage_is_told_apart() {
        let text = lock().to_string();
        for (from, to, fault) in [
            ("format 1", "format 2", Fault::Newer(2)),
            ("version 3", "<<<<<<< ours\nversion 3", Fault::MergeMarkers),
            ("version 3", "version 4", Fault::Edited),
            ("sum ", "# ", Fault::Edited),
        ] {
            assert_eq!(Lock::parse(&text.replace(from, to)), Err(fault));
        }
    }
}
