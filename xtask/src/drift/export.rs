//! `export`: makes the files say what the code says.

use std::io::Write;

use anyhow::Result;
use extract_core::__private::Json;
use extract_syntax::lock::refuse_merge_markers;

use super::survey::Survey;
use crate::staged::Staged;
use crate::verdict::Verdict;

pub(super) fn run(survey: &Survey<'_>, json: bool) -> Result<Verdict> {
    let (mut staged, mut acts) = (Staged::default(), Vec::new());
    for document in &survey.documents {
        // A lock goes last, so that a run that is cut short leaves it to tell the next one which files are ours.
        let mut stale: Vec<_> = document.stale().collect();
        stale.sort_by_key(|(file, ..)| file.ends_with(".lock"));
        for (file, text, exists) in stale {
            staged.write(&document.folder.join(file), text)?;
            acts.push((document, file, if exists { "updated" } else { "created" }));
        }
        let mut orphans: Vec<_> = document.orphans().collect();
        orphans.sort_by_key(|file| file.ends_with(".lock"));
        for file in orphans {
            staged.remove(&document.folder.join(file))?;
            acts.push((document, file, "removed"));
        }
    }
    staged.commit()?;

    let mut out = std::io::stdout().lock();
    for &(document, file, outcome) in &acts {
        let shown = survey.show(document, file);
        if let Some(Err(fault)) = document.found.get(file).map(|text| refuse_merge_markers(text)) {
            anstream::eprintln!("note: {shown} {fault}; it is {outcome} to match the code");
        }
        if json {
            let members = [("document", document.name.as_str()), ("file", &shown), ("outcome", outcome)];
            writeln!(out, "{}", Json::object(members.map(|(key, value)| (key, value.into()))))?;
        } else {
            writeln!(out, "{outcome} {shown}")?;
        }
    }
    if acts.is_empty() && !json {
        writeln!(out, "The exported files are up to date.")?;
    }
    Ok(Verdict::Passed)
}
