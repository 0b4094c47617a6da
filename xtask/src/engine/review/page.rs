//! The HTML file: the app, and then blocks of JSON.

use std::fs::File;
use std::io::{BufWriter, Read as _, Write as _};
use std::path::Path;

use anyhow::ensure;
use extract_review::{OFFLINE_START, data_block};
use serde::Serialize;
use tempfile::NamedTempFile;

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
            File::open(path)?.take(OFFLINE_START.len() as u64).read_to_end(&mut start)?;
            ensure!(
                OFFLINE_START.as_bytes().starts_with(&start),
                "it exists and is no review page; give another --out"
            );
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let mut out = BufWriter::new(NamedTempFile::new_in(folder)?);
        out.write_all(extract_review::Page::offline().as_bytes())?;
        Ok(Page { path, out })
    }

    pub(super) fn data(&mut self, kind: &'static str, data: &impl Serialize) -> anyhow::Result<()> {
        Ok(self.out.write_all(data_block(kind, data)?.as_bytes())?)
    }

    pub(super) fn finish(self) -> anyhow::Result<()> {
        self.out.into_inner().map_err(|error| error.into_error())?.persist(self.path)?;
        Ok(())
    }
}
