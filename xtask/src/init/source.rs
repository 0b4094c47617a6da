//! Where `extract-xtask` comes from: wherever the project takes `extract-core`, as the two must be of one release.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, InlineTable, Item};

use super::toml_file::TomlFile;
use crate::workspace::Workspace;

/// The dependency, for the manifest in `folder`. It has the features that `extract-core` has, and those `wanted`.
pub(super) fn dependency(
    workspace: &Workspace,
    root: &TomlFile,
    folder: &Path,
    wanted: &[String],
) -> Result<InlineTable> {
    let users = || workspace.members.iter().filter_map(|member| Some((member, member.dependency("extract-core")?)));
    let (member, _) = users().next().context("no crate of this project depends on extract-core; add it first")?;
    let manifest = TomlFile::open(&member.manifest_path)?;
    let targets = manifest.document.get("target").and_then(Item::as_table_like).into_iter().flat_map(|all| all.iter());
    let mut holders = [manifest.document.as_item()].into_iter().chain(targets.map(|(_, target)| target));
    let shared = root.document.get("workspace").and_then(|table| core_in(table.get("dependencies")?));
    let own = holders.find_map(|holder| core_in(holder.get("dependencies")?));
    let (core, base) = match own.filter(|entry| entry.get("workspace").is_none()) {
        Some(entry) => Some((entry, member.folder())),
        None => shared.zip(Some(workspace.root.as_path())),
    }
    .with_context(|| format!("{}: cannot tell where extract-core comes from", member.manifest_path.display()))?;

    let mut dependency = beside(core, base, folder)?;
    let is_on = |feature: &&str| users().flat_map(|(_, core)| &core.features).chain(wanted).any(|on| on == feature);
    let features = Array::from_iter(super::FEATURES.into_iter().filter(is_on));
    if !features.is_empty() {
        dependency.insert("features", features.into());
    }
    Ok(dependency)
}

/// Where a `[patch]` replaces `extract-core`, it must replace `extract-xtask` too.
pub(super) fn mirror_patches(file: &mut TomlFile, root: &Path) -> Result<()> {
    let registries = file.document.get_mut("patch").and_then(Item::as_table_like_mut);
    for (_, patches) in registries.into_iter().flat_map(|registries| registries.iter_mut()) {
        let lacking = core_in(patches).filter(|_| patches.get("extract-xtask").is_none());
        if let Some(patch) = lacking.map(|core| beside(core, root, root)).transpose()? {
            patches.as_table_like_mut().map(|patches| patches.insert("extract-xtask", toml_edit::value(patch)));
        }
    }
    Ok(())
}

/// The entry for `extract-core` in a table of dependencies, under whatever name.
fn core_in(dependencies: &Item) -> Option<&Item> {
    let is_core =
        |(name, entry): &(&str, &Item)| entry.get("package").and_then(Item::as_str).unwrap_or(name) == "extract-core";
    dependencies.as_table_like()?.iter().find(is_core).map(|(_, entry)| entry)
}

/// The entry for `extract-xtask` in a manifest in `folder`, given that for `extract-core` in one in `base`.
fn beside(core: &Item, base: &Path, folder: &Path) -> Result<InlineTable> {
    let text = |key| core.get(key).and_then(Item::as_str);
    let mut entry = InlineTable::from_iter(core.as_str().map(|version| ("version", version)));
    entry.extend(
        ["version", "registry", "git", "branch", "tag", "rev"].into_iter().filter_map(|key| Some((key, text(key)?))),
    );
    if let Some(written) = text("path") {
        let core = normalized(&base.join(written));
        let unpacked = core.file_name().unwrap_or_default().to_string_lossy().replace("extract-core", "extract-xtask");
        let is_xtask = |folder: &PathBuf| {
            let manifest = TomlFile::open(&folder.join("Cargo.toml"));
            let name = |file: TomlFile| Some(file.document.get("package")?.get("name")?.as_str()? == "extract-xtask");
            manifest.ok().and_then(name) == Some(true)
        };
        let found =
            ["xtask", &unpacked, "extract-xtask"].into_iter().map(|name| core.with_file_name(name)).find(is_xtask);
        let found = found.with_context(|| format!("the package extract-xtask is not beside {}", core.display()))?;
        let path =
            if Path::new(written).is_absolute() { found.display().to_string() } else { relative(folder, &found) };
        entry.insert("path", path.into());
    }
    Ok(entry)
}

/// Without `.` and `..`, as Cargo reads a path.
fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}

/// The way from one folder to another, as a manifest writes it.
pub(super) fn relative(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| "..".into());
    let steps: Vec<_> = up.chain(to.components().skip(shared).map(|step| step.as_os_str().to_string_lossy())).collect();
    steps.join("/")
}
