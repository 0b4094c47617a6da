//! `check --against`: how the code differs from the files of a git revision, and whether its versions own up to that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use extract_core::__private::Root;
use extract_core::Dialect;
use extract_schema::diff::{Change, Class};
use extract_syntax::lock;

use super::changes::Changes;
use super::files::{self, Files};
use super::migrations::{self, Trials};
use super::survey::{Document, Survey};
use crate::diff::Printer;
use crate::verdict::Verdict;
use crate::workspace::child::{child, output};

pub(super) struct Options<'a> {
    /// The revision's name.
    pub(super) revision: &'a str,
    /// Opens the witnesses of each break of records.
    pub(super) migrations: bool,
    pub(super) json: bool,
}

pub(super) fn run(survey: &Survey<'_>, options: &Options<'_>) -> Result<Verdict> {
    let name = options.revision;
    let revision = Revision::open(&survey.workspace.root, name)?;
    let mut earlier = revision.documents(survey)?;
    let (mut reports, mut passed) = (Vec::new(), true);
    for document in &survey.documents {
        let Some(declared) = document.declared else { continue };
        // A type may have moved to another crate since.
        let (mut namesakes, others): (Vec<_>, _) = earlier.into_iter().partition(|(name, _)| *name == document.name);
        earlier = others;
        namesakes.sort_by_key(|(_, folder)| revision.top.join(folder) != resolved(&document.folder));
        let mut report = |status, changes| reports.push((document.name.clone(), status, changes));
        let Some((_, folder)) = namesakes.first() else {
            report("added", vec![Change::unclassed(format!("the document is new since {name}"))]);
            continue;
        };
        let Changes { mut list, old_version, old, .. } = compare(&revision, folder, document, declared.root)?;
        passed &= judge_version(old_version.unwrap_or(declared.root.version), declared.root.version, &mut list);
        let trials = old.filter(|_| options.migrations).map(|old| migrations::try_all(declared, &old, &list));
        let Trials { migrated, untried, stranded } = trials.transpose()?.unwrap_or_default();
        passed &= stranded.is_empty();
        report("changed", list);
        report("migrated", migrated);
        report("untried", untried);
        report("stranded", stranded);
    }
    for (document, _) in earlier.into_iter().filter(|(name, _)| !survey.unlinked.contains(name)) {
        passed = false;
        let change = Change::new("", Class::BreaksRecords, "the document was removed, so nothing reads its records");
        reports.push((document, "removed", vec![change]));
    }

    let mut printer = Printer::new(options.json);
    for (document, status, changes) in reports {
        printer.changes(&document, status, &changes)?;
    }
    if passed {
        printer.text(&format!("No contract has changed since {name} without a new version."))?;
        if options.migrations {
            printer.text("No record is known to be stranded.")?;
        }
    }
    Ok(Verdict::passed_if(passed))
}

/// The changes since the revision, which had the document's files in `folder`.
fn compare(revision: &Revision<'_>, folder: &str, document: &Document, root: &'static Root) -> Result<Changes> {
    let show = |file: &str| format!("{}:{folder}/{file}", revision.name);
    let old: Files = files::found(&document.name, &document.wanted, |file| revision.read(folder, file))?;
    let schema = files::schema_name(&document.name, Dialect::Full);
    if !old.contains_key(&schema) {
        bail!("{} is missing, so there is nothing to compare with", show(&schema));
    }
    let mut changes = Changes::between(root, &old, &document.wanted, &show);
    if changes.faults.is_empty() { Ok(changes) } else { Err(changes.faults.swap_remove(0)) }
}

/// Whether the new version allows the changes in `list`. It adds a remark on the version, if there is one to make.
fn judge_version(old: u32, new: u32, list: &mut Vec<Change>) -> bool {
    let owned_up = new > old || (new == old && !list.iter().any(Change::alters_contract));
    if new != old {
        let fault = if owned_up { "" } else { ", and may never fall" };
        list.push(Change::unclassed(format!("the version went from {old} to {new}{fault}")));
    } else if !owned_up {
        let next = old.saturating_add(1);
        list.push(Change::unclassed(format!(
            "the contract changed and the version did not rise; write `version = {next}`"
        )));
    }
    owned_up
}

/// A path as git gives it: with its links followed, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent().zip(path.file_name())) {
        (Ok(path), _) => path,
        (_, Some((parent, name))) => resolved(parent).join(name),
        _ => path.to_owned(),
    }
}

struct Revision<'a> {
    name: &'a str,
    tree: String,
    /// The root of the repository.
    top: PathBuf,
    /// The manifests, and the files in any `schemas/`.
    files: BTreeSet<String>,
}

fn git(folder: &Path, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&output(child("git").current_dir(folder).args(args))?).into_owned())
}

impl<'a> Revision<'a> {
    fn open(workspace: &Path, name: &'a str) -> Result<Revision<'a>> {
        let top = git(workspace, &["rev-parse", "--show-toplevel"]);
        let top =
            resolved(Path::new(top.with_context(|| format!("cannot compare with {name}"))?.trim_end_matches('\n')));
        let Ok(tree) = git(&top, &["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{tree}}")]) else {
            bail!(
                "unknown revision {name}: git does not have it in {}. A shallow clone must fetch it first",
                top.display()
            );
        };
        let tree = tree.trim().to_owned();
        let listing = git(&top, &["ls-tree", "-r", "-z", "--name-only", &tree])?;
        let exported = |path: &&str| {
            path.ends_with("Cargo.toml") || Path::new(path).parent().is_some_and(|folder| folder.ends_with("schemas"))
        };
        Ok(Revision { name, files: listing.split('\0').filter(exported).map(str::to_owned).collect(), tree, top })
    }

    fn read(&self, folder: &str, file: &str) -> Result<Option<Vec<u8>>> {
        let path = format!("{folder}/{file}");
        let read = || git(&self.top, &["cat-file", "blob", &format!("{}:{path}", self.tree)]).map(String::into_bytes);
        self.files.contains(&path).then(read).transpose().with_context(|| format!("cannot read {}:{path}", self.name))
    }

    /// The name and the folder of each document that this workspace had.
    fn documents(&self, survey: &Survey<'_>) -> Result<Vec<(String, String)>> {
        let members: Vec<_> = survey.workspace.members.iter().map(|member| resolved(member.folder())).collect();
        let root = resolved(&survey.workspace.root);
        let mut documents = Vec::new();
        for (folder, file) in self.files.iter().filter_map(|path| path.rsplit_once('/')) {
            let Some(name) = file.strip_suffix(".lock") else { continue };
            let mut package = self.top.join(folder);
            package.pop();
            let was_package = self.files.contains(&format!("{}Cargo.toml", folder.trim_end_matches("schemas")));
            // A lock that is still there, and in no member, is another workspace's or a test's.
            let is_gone = was_package && package.starts_with(&root) && !self.top.join(folder).join(file).exists();
            if !(members.contains(&package) || is_gone) {
                continue;
            }
            let declared = survey.documents.iter().any(|document| document.name == name);
            let text = self.read(folder, file)?.unwrap_or_default();
            if declared || lock::is_for(name, &String::from_utf8_lossy(&text)) {
                documents.push((name.to_owned(), folder.to_owned()));
            }
        }
        Ok(documents)
    }
}
