//! `check`: how the files differ from what the code would export.

use anyhow::Result;
use extract_schema::diff::Change;
use extract_syntax::lock;

use super::changes::Changes;
use super::files;
use super::survey::{Document, Survey};
use crate::diff::Printer;
use crate::verdict::Verdict;

pub(super) fn run(survey: &Survey<'_>, json: bool) -> Result<Verdict> {
    let (mut printer, mut fresh) = (Printer::new(json), true);
    for document in &survey.documents {
        let about = |file: &str, state: &str| Change::unclassed(format!("{} {state}", survey.show(document, file)));
        let missing = document.stale().filter(|(.., exists)| !exists).map(|(file, ..)| about(file, "is missing"));
        let orphaned = document.orphans().map(|file| about(file, "is orphaned: no type in its crate exports it"));
        let groups =
            [("missing", missing.collect()), ("changed", changed(survey, document)), ("orphaned", orphaned.collect())];
        for (status, changes) in groups {
            fresh &= changes.is_empty();
            printer.changes(&document.name, status, &changes)?;
        }
    }
    if fresh {
        printer.text("The exported files are up to date.")?;
    } else {
        let alias = survey.workspace.alias().unwrap_or_else(|| "xtask".to_owned());
        printer.text("")?;
        printer.text(&format!("Run `cargo {alias} export` to accept this."))?;
    }
    Ok(Verdict::passed_if(fresh))
}

fn changed(survey: &Survey<'_>, document: &Document) -> Vec<Change> {
    let stale: Vec<_> = document.stale().filter(|(.., exists)| *exists).map(|(file, ..)| file).collect();
    let Some(declared) = document.declared.filter(|_| !stale.is_empty()) else { return Vec::new() };
    let show = |file: &str| survey.show(document, file);
    let Changes { mut list, old_version, faults, .. } =
        Changes::between(declared.root, &document.found, &document.wanted, &show);
    list.extend(faults.iter().map(|fault| Change::unclassed(format!("{fault:#}"))));
    if let Some(old) = old_version {
        let new = declared.root.version;
        let exported = document.found.get(&files::lock_name(&document.name)).map(|text| lock::listed_files(text));
        for (hash, file) in exported.unwrap_or_default() {
            if stale.contains(&&file) && document.found.get(&file).is_some_and(|text| lock::file_hash(text) != hash) {
                list.push(Change::unclassed(format!("{} was edited after it was exported", show(&file))));
            }
        }
        list.extend((old != new).then(|| Change::unclassed(format!("the version went from {old} to {new}"))));
    }
    if list.is_empty() {
        list.extend(
            stale.iter().map(|file| Change::unclassed(format!("{} is stale, though no contract changed", show(file)))),
        );
    }
    list
}
