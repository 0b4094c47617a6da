//! Files of replies. A saved run is one whose lines also hold their scores.

use std::fs::File;
use std::io::Write as _;
use std::path::Path;

use anyhow::{Context as _, bail, ensure};
use extract_core::__private::Json;
use serde::{Deserialize, Serialize};

use super::lines::{self, given};
use super::score::Scored;

const FORMAT: u32 = 1;

/// What a model answered, with what a live run knew about it.
#[derive(Serialize)]
pub(super) struct Reply {
    #[serde(flatten)]
    pub(super) said: Said,
    #[serde(flatten)]
    pub(super) facts: Facts,
}

#[derive(Serialize)]
pub(super) enum Said {
    #[serde(rename = "reply")]
    Text(String),
    /// It gave no reply, for this kind of reason.
    #[serde(rename = "error")]
    Failed(String),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Facts {
    /// The tokens of every call for the document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tokens: Option<u64>,
    /// The places on which the parts of a long document differed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) parts_disagree: Vec<String>,
    /// The first and the last page of the part that a split gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) split: Option<(u32, u32)>,
}

impl Reply {
    /// The reply of a line: its text, or the JSON itself.
    pub(super) fn of(line: &Json) -> Option<Reply> {
        let said = match given(line, "reply") {
            Some(Json::String(text)) => Said::Text(text.clone()),
            Some(json) => Said::Text(json.to_string()),
            None => Said::Failed(line.get("error")?.as_str()?.to_owned()),
        };
        Some(Reply { said, facts: Facts::default() })
    }
}

pub(super) struct Recorded {
    pub(super) name: String,
    pub(super) reply: Reply,
    pub(super) scored: Option<Scored>,
}

pub(super) fn read(path: &Path) -> anyhow::Result<Vec<Recorded>> {
    lines::read(path, |_, name, json| {
        let mut reply = Reply::of(json).context("it needs a `reply`, or an `error` that says why there is none")?;
        let scored = match json.get("eval_format") {
            None => None,
            Some(format) if format.to_string() == FORMAT.to_string() => {
                // The parser's message would quote the line.
                let (line, damaged) = (json.to_string(), "its scores are damaged");
                reply.facts = serde_json::from_str(&line).ok().context(damaged)?;
                Some(serde_json::from_str(&line).ok().context(damaged)?)
            }
            Some(_) => bail!("it was saved by a later version of extract-xtask; upgrade this one"),
        };
        Ok(Recorded { name, reply, scored })
    })
}

/// Writes each line as it comes, so that an interrupted run keeps the replies that it paid for.
pub(super) struct Saver<'a> {
    path: Option<&'a Path>,
    /// Made for the first line: a run that cannot start leaves an earlier file as it was.
    file: Option<File>,
    document: &'static str,
}

#[derive(Serialize)]
struct Line<'a> {
    eval_format: u32,
    document: &'static str,
    #[serde(flatten)]
    scored: &'a Scored,
    #[serde(flatten)]
    reply: &'a Reply,
}

impl<'a> Saver<'a> {
    pub(super) fn new(
        path: Option<&'a Path>,
        mut inputs: impl Iterator<Item = &'a Path>,
        document: &'static str,
    ) -> anyhow::Result<Saver<'a>> {
        if let Some(path) = path {
            File::options().append(true).create(true).open(path).with_context(|| cannot_write(path))?;
            let saved = path.canonicalize().ok();
            let is_input = saved.is_some() && inputs.any(|input| input.canonicalize().ok() == saved);
            ensure!(!is_input, "--save would overwrite {}, which this run reads; name another file", path.display());
        }
        Ok(Saver { path, file: None, document })
    }

    pub(super) fn write(&mut self, reply: &Reply, scored: &Scored) -> anyhow::Result<()> {
        let Some(path) = self.path else { return Ok(()) };
        let line = serde_json::to_string(&Line { eval_format: FORMAT, document: self.document, scored, reply })? + "\n";
        let file = self.file.take().map_or_else(|| File::create(path), Ok).with_context(|| cannot_write(path))?;
        self.file.insert(file).write_all(line.as_bytes()).with_context(|| cannot_write(path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
