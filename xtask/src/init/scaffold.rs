//! The xtask's package, and its place in the workspace.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, InlineTable, value};

use super::LIBRARY;
use super::source::relative;
use super::toml_file::TomlFile;
use crate::workspace::{Member, Workspace};

pub(super) fn files(package: &str, folder: &Path, xtask: InlineTable, libraries: &[&Member]) -> [(PathBuf, String); 2] {
    let edition = libraries.iter().map(|member| member.edition.as_str()).fold("2018", Ord::max);
    let mut manifest = format!(
        "[package]\nname = \"{package}\"\nversion = \"0.0.0\"\nedition = \"{edition}\"\npublish = false\n\n\
         [dependencies]\n# `run`, `records`, `review` and the other commands on records need the feature \"engine\".\n\
         extract-xtask = {xtask}\n"
    );
    let mut crates = Vec::new();
    for member in libraries {
        let path = InlineTable::from_iter([("path", relative(folder, member.folder()))]);
        manifest += &format!("{} = {path}\n", toml_edit::Key::new(&member.name));
        crates.extend(member.target(LIBRARY).map(|target| format!("use {} as _;\n", target.name.replace('-', "_"))));
    }
    crates.sort();
    let main = format!(
        "//! The commands for this project's document types.\n\n\
         // Name each crate that declares document types, so that it is linked.\n{}\n\
         fn main() -> std::process::ExitCode {{\n    \
             // A type with `context = T` needs `.context::<T>()` here, for `--context FILE`.\n    \
             extract_xtask::Xtask::new().run()\n\
         }}\n",
        crates.concat()
    );
    [(folder.join("Cargo.toml"), manifest), (folder.join("src/main.rs"), main)]
}

/// A `.gitignore` that also names the default store and review page, unless this one already does.
pub(super) fn ignoring_records(before: &str) -> Option<String> {
    let end = if before.contains("\r\n") { "\r\n" } else { "\n" };
    let is_lacking = |pattern: &&str| !before.lines().any(|line| line.trim_end() == *pattern);
    let lacking: Vec<_> = ["records.db*", "review.html"].into_iter().filter(is_lacking).collect();
    let gap = if before.is_empty() || before.ends_with('\n') { "" } else { end };
    (!lacking.is_empty()).then(|| format!("{before}{gap}# These hold document data.{end}{}{end}", lacking.join(end)))
}

/// Makes the package a member that a plain `cargo build` leaves out.
pub(super) fn enlist(workspace: &Workspace, manifest: &mut TomlFile, package: &str) -> Result<()> {
    // With a package at the root, that one alone is built by default.
    let builds_all = !manifest.document.contains_key("package");
    let file = manifest.path.display().to_string();
    let table = manifest.table("workspace")?;
    let members = table.entry("members").or_insert(value(Array::new())).as_array_mut();
    let members = members.with_context(|| format!("{file}: `workspace.members` is no list"))?;

    let mut defaults: Vec<_> = (workspace.members.iter().map(|member| relative(&workspace.root, member.folder())))
        .map(|path| {
            let glob = path.rsplit_once('/').map(|(parent, _)| format!("{parent}/*"));
            glob.filter(|glob| members.iter().any(|listed| listed.as_str() == Some(glob))).unwrap_or(path)
        })
        .collect();
    defaults.sort();
    defaults.dedup();

    let last_line = members.iter().last().and_then(|last| last.decor().prefix()?.as_str()?.rsplit_once('\n'));
    match last_line.map(|(_, indent)| format!("\n{indent}")) {
        // What follows the last comma is a remark on the last member, and stays on its line.
        Some(indent) if members.trailing_comma() => {
            let remark = members.trailing().as_str().unwrap_or_default().trim_end().to_owned();
            members.push_formatted(toml_edit::Value::from(package).decorated(remark + &indent, ""));
            members.set_trailing("\n");
        }
        _ => members.push(package),
    }
    if builds_all && !table.contains_key("default-members") {
        table.insert("default-members", value(Array::from_iter(defaults)));
        if let Some(mut key) = table.key_mut("default-members") {
            key.leaf_decor_mut().set_prefix(format!("# All but `{package}`, which has no place in a release build.\n"));
        }
    }
    Ok(())
}
