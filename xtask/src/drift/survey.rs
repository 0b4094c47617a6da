//! What the code would export, beside what is in the members' `schemas/` folders.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use extract_core::__private::AnyDocument;
use extract_syntax::lock::{is_for, refuse_newer};

use super::files::{self, Files};
use super::lock;
use crate::workspace::{Member, Workspace};

pub(super) struct Survey<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) documents: Vec<Document>,
    /// Exported, and still in the source, but not in this binary: behind a feature, or in a crate that is not linked.
    pub(super) unlinked: BTreeSet<String>,
}

/// A document in one folder.
pub(super) struct Document {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    /// Its type; `None` for an orphan.
    pub(super) declared: Option<&'static AnyDocument>,
    /// Empty for an orphan.
    pub(super) wanted: Files,
    pub(super) found: Files,
}

impl<'a> Survey<'a> {
    pub(super) fn new(workspace: &'a Workspace, types: &[&'static AnyDocument]) -> Result<Survey<'a>> {
        let is_ours = |package: &str| workspace.members.iter().any(|member| member.name == package);
        if !types.iter().any(|document| is_ours(document.root.package)) {
            bail!("no member of the workspace at {} declares a document of this xtask", workspace.root.display());
        }
        for root in types.iter().map(|document| document.root).filter(|root| !is_ours(root.package)) {
            anstream::eprintln!("note: {} is passed over: {} is no member of this workspace", root.name, root.package);
        }
        let mut survey = Survey { workspace, documents: Vec::new(), unlinked: BTreeSet::new() };
        for member in &workspace.members {
            let folder = member.folder().join("schemas");
            let declared: Vec<_> =
                types.iter().copied().filter(|document| document.root.package == member.name).collect();
            for document in &declared {
                survey.add(document.root.name, &folder, Some(document))?;
            }
            for name in
                locks(&folder)?.into_iter().filter(|name| declared.iter().all(|document| document.root.name != name))
            {
                survey.add_undeclared(&name, member, &folder)?;
            }
        }
        survey.documents.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(survey)
    }

    fn add(&mut self, name: &str, folder: &Path, declared: Option<&'static AnyDocument>) -> Result<()> {
        let wanted = declared.map(|document| files::of(document.root)).transpose()?.unwrap_or_default();
        let show = |file: &str| self.workspace.show(&folder.join(file));
        let found = files::found(name, &wanted, |file| match std::fs::read(folder.join(file)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| format!("cannot read {}", show(file))),
        })?;
        if let Some((file, text)) = found.get_key_value(&files::lock_name(name)) {
            refuse_newer(text).map_err(|fault| lock::error(&show(file), fault))?;
        }
        self.documents.push(Document { name: name.to_owned(), folder: folder.to_owned(), declared, wanted, found });
        Ok(())
    }

    fn add_undeclared(&mut self, name: &str, member: &Member, folder: &Path) -> Result<()> {
        if !member.documents_in_source().contains(name) {
            return self.add(name, folder, None);
        }
        anstream::eprintln!(
            "warning: {name} is passed over: {} declares it, but not in this build. Make the xtask depend on that crate \
             with the right features, and name it there with `use {} as _;`",
            member.name,
            member.name.replace('-', "_"),
        );
        self.unlinked.insert(name.to_owned());
        Ok(())
    }

    /// A file of a document, as messages name it.
    pub(super) fn show(&self, document: &Document, file: &str) -> String {
        self.workspace.show(&document.folder.join(file))
    }
}

impl Document {
    /// The files to write, each with whether it is there already.
    pub(super) fn stale(&self) -> impl Iterator<Item = (&String, &String, bool)> {
        self.wanted.iter().filter_map(|(name, wanted)| match self.found.get(name) {
            Some(found) if files::same(name, found, wanted) => None,
            found => Some((name, wanted, found.is_some())),
        })
    }

    pub(super) fn orphans(&self) -> impl Iterator<Item = &String> {
        self.found.keys().filter(|name| !self.wanted.contains_key(*name))
    }
}

/// The documents whose locks are in the folder. Other programs' `.lock` files are not among them.
fn locks(folder: &Path) -> Result<BTreeSet<String>> {
    let entries = match folder.read_dir() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(BTreeSet::new());
        }
        entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let document = |entry: std::fs::DirEntry| {
        let name = entry.file_name().to_str()?.strip_suffix(".lock")?.to_owned();
        is_for(&name, &std::fs::read_to_string(entry.path()).ok()?).then_some(name)
    };
    Ok(entries.flatten().filter_map(document).collect())
}
