//! The HTML file: a fixed frame and fixed scripts around blocks of JSON.

use std::fs::File;
use std::io::{BufWriter, Read as _, Write as _};
use std::path::Path;

use anyhow::ensure;
use serde_json::Value;
use tempfile::NamedTempFile;

/// How every page begins, by which a later run knows a file as its own.
const START: &str = "<!doctype html>\n<!-- extract review -->\n";
const FRAME: &str = include_str!("assets/frame.html");
const STYLE: &str = include_str!("assets/style.css");
const SCRIPTS: [&str; 5] = [
    include_str!("assets/dom.js"),
    include_str!("assets/commands.js"),
    include_str!("assets/source.js"),
    include_str!("assets/record.js"),
    include_str!("assets/list.js"),
];

/// A page under way. It takes its name only when it is whole, and only its owner may read it.
pub(super) struct Page<'a> {
    path: &'a Path,
    out: BufWriter<NamedTempFile>,
}

impl<'a> Page<'a> {
    pub(super) fn begin(path: &'a Path) -> anyhow::Result<Page<'a>> {
        // A slip such as `--out records.db` must not cost the store.
        if path.exists() {
            ensure!(path.is_file(), "it is not a file");
            let mut start = Vec::new();
            File::open(path)?.take(START.len() as u64).read_to_end(&mut start)?;
            ensure!(START.as_bytes().starts_with(&start), "it exists and is no review page; give another --out");
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let mut out = BufWriter::new(NamedTempFile::new_in(folder)?);
        write!(out, "{START}{}", FRAME.replace("/* style.css */", STYLE))?;
        Ok(Page { path, out })
    }

    /// Adds a block that the browser neither draws nor runs.
    pub(super) fn data(&mut self, class: &'static str, json: &Value) -> anyhow::Result<()> {
        // Without a `<`, nothing in it can end the element or open a comment.
        let text = json.to_string().replace('<', "\\u003c");
        Ok(writeln!(self.out, r#"<script type="application/json" class="{class}">{text}</script>"#)?)
    }

    pub(super) fn finish(mut self) -> anyhow::Result<()> {
        writeln!(self.out, "<script>\n'use strict';\n{}</script>", SCRIPTS.join("\n"))?;
        self.out.into_inner().map_err(|error| error.into_error())?.persist(self.path)?;
        Ok(())
    }
}
