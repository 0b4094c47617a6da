//! The text of a lock, format 1. The derive reads its `format`, `file`, `part` and `sum` lines.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use extract_core::__private::lock::{digest, fingerprints};
use extract_core::__private::{Json, Root};

use super::facts::{self, Fact};
use super::files::{self, Files};

const FORMAT: u32 = 1;

const HEADING: &str = "# Written by the `export` command of extract-xtask. Commit it; after a merge, export again.";

/// What a lock says beyond the schemas.
pub(super) struct Lock {
    pub(super) version: u32,
    pub(super) facts: Vec<Fact>,
}

pub(super) fn write(root: &'static Root, schemas: &Files) -> String {
    let mut lines =
        vec![format!("format {FORMAT}"), format!("document {}", root.name), format!("version {}", root.version)];
    lines.extend(schemas.iter().map(|(name, json)| format!("file {:016x} {name}", files::hash(json))));
    lines.extend(facts::of(root).iter().map(|Fact { kind, path, name, text }| {
        format!("fact {}", Json::Array([kind, path, name, text].map(|part| Json::from(part.as_str())).into()))
    }));
    lines.extend(fingerprints(root).iter().map(|(fingerprint, label)| {
        format!("part {fingerprint:016x} {}", label.replace(char::is_control, "?").trim_end())
    }));
    let body = lines.join("\n");
    format!("{HEADING}\n{body}\n{}\n", seal(&body))
}

fn seal(body: &str) -> String {
    format!("sum {:016x}", digest(body.as_bytes()))
}

/// The lines that count.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// What follows `keyword`, on each line that begins with it.
fn values<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    lines(text).filter_map(move |line| line.strip_prefix(keyword)?.strip_prefix(' '))
}

/// Whether the text is a lock that `export` wrote for this document, however damaged since.
pub(super) fn is_for(document: &str, text: &str) -> bool {
    values(text, "format").next().is_some() && values(text, "document").any(|name| name == document)
}

/// The schema files that it lists, with their hashes. It reads a damaged lock too.
pub(super) fn listed_files(text: &str) -> BTreeMap<String, u64> {
    let entry = |entry: &str| {
        let (hash, name) = entry.split_once(' ')?;
        Some((name.to_owned(), u64::from_str_radix(hash, 16).ok()?))
    };
    values(text, "file").filter_map(entry).collect()
}

/// Fails on a lock of a later release, which we can neither judge nor replace.
pub(super) fn refuse_newer(file: &str, text: &str) -> Result<()> {
    match values(text, "format").filter_map(|format| format.parse::<u32>().ok()).max() {
        Some(format) if format > FORMAT => {
            bail!("{file} has format {format}, which is newer than this release reads; upgrade extract-xtask")
        }
        _ => Ok(()),
    }
}

impl Lock {
    pub(super) fn parse(file: &str, text: &str) -> Result<Lock> {
        refuse_newer(file, text)?;
        refuse_merge_markers(file, text)?;
        let fact = |line: &str| {
            let json = Json::parse(line).ok()?;
            let parts = json.as_array()?.iter().map(|part| part.as_str().map(str::to_owned));
            let [kind, path, name, text] = parts.collect::<Option<Vec<_>>>()?.try_into().ok()?;
            Some(Fact { kind, path, name, text })
        };
        let lines: Vec<_> = lines(text).collect();
        let sealed = lines.split_last().is_some_and(|(last, body)| *last == seal(&body.join("\n")));
        let version = values(text, "version").find_map(|version| version.parse().ok());
        match (version, values(text, "fact").map(fact).collect()) {
            (Some(version), Some(facts)) if sealed => Ok(Lock { version, facts }),
            _ => bail!("{file} is not as it was exported"),
        }
    }
}

pub(super) fn refuse_merge_markers(file: &str, text: &str) -> Result<()> {
    if lines(text).any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
        bail!("{file} has merge markers");
    }
    Ok(())
}
