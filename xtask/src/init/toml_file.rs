//! A manifest or a configuration, edited so that all else in it stays as it was.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, TableLike};

use crate::staged::Staged;
use crate::workspace::Workspace;

pub(super) struct TomlFile {
    pub(super) path: PathBuf,
    pub(super) document: DocumentMut,
    before: Option<String>,
}

impl TomlFile {
    /// A file that is not there is empty.
    pub(super) fn open(path: &Path) -> Result<TomlFile> {
        let context = || format!("cannot read {}", path.display());
        let before = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            text => Some(text.with_context(context)?),
        };
        let document = before.as_deref().unwrap_or_default().parse().with_context(context)?;
        Ok(TomlFile { path: path.to_owned(), document, before })
    }

    /// A table at the top, which is added if need be.
    pub(super) fn table(&mut self, name: &str) -> Result<&mut dyn TableLike> {
        let table = self.document.entry(name).or_insert_with(toml_edit::table).as_table_like_mut();
        table.with_context(|| format!("{}: `{name}` is no table", self.path.display()))
    }

    /// Gives the act in words.
    pub(super) fn stage(&self, workspace: &Workspace, staged: &mut Staged) -> Result<String> {
        let mut text = self.document.to_string();
        if self.before.as_ref().is_some_and(|before| before.contains("\r\n")) {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        staged.write(&self.path, &text)?;
        Ok(format!("{} {}", if self.before.is_some() { "updated" } else { "created" }, workspace.show(&self.path)))
    }
}
