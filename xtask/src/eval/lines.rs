//! Reads a JSON Lines file whose lines are objects, each with a name of its own.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context as _, bail, ensure};
use extract_core::__private::{Json, without_bom};

use crate::json_lines::refuse_pretty;

/// What `read` makes of each line, given its number, its name and its object.
pub(super) fn read<T>(
    path: &Path,
    mut read: impl FnMut(usize, String, &Json) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<T>> {
    ensure!(!path.is_dir(), "{} is a folder; give a JSON Lines file, with a line for each document", path.display());
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = str::from_utf8(without_bom(&bytes)).ok().filter(|text| !text.contains('\0'));
    let text = text.with_context(|| format!("{} is not UTF-8 text; save it as UTF-8", path.display()))?;
    refuse_pretty(text.as_bytes()).with_context(|| path.display().to_string())?;
    let mut seen = HashMap::new();
    let mut read_line = |line: &str, number: usize| {
        let json = Json::parse(line).context("each line must be one whole JSON object")?;
        let keys = json.as_object().context("each line must be one whole JSON object")?;
        ensure!(keys.iter().map(|(key, _)| key).collect::<HashSet<_>>().len() == keys.len(), "a key is repeated");
        let Some(Json::String(name) | Json::Number(name)) = json.get("name") else {
            bail!("it needs a `name`, which is a string");
        };
        if let Some(first) = seen.insert(name.clone(), number) {
            bail!("it has the same `name` as line {first}");
        }
        read(number, name.clone(), &json)
    };
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let lines = lines.map(|(line, at)| read_line(line, at).with_context(|| format!("{}: line {at}", path.display())));
    let items = lines.collect::<anyhow::Result<Vec<T>>>()?;
    ensure!(!items.is_empty(), "{} has no lines", path.display());
    Ok(items)
}

/// The value of `key`, unless it is null.
pub(super) fn given<'a>(object: &'a Json, key: &str) -> Option<&'a Json> {
    object.get(key).filter(|value| **value != Json::Null)
}
