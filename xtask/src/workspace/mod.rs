//! The Cargo workspace around the current folder.

pub(crate) mod child;
mod declared;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use child::{UPDATE, cargo, output};

#[derive(Deserialize)]
pub(crate) struct Workspace {
    #[serde(rename = "workspace_root")]
    pub(crate) root: PathBuf,
    #[serde(rename = "packages")]
    pub(crate) members: Vec<Member>,
}

#[derive(Deserialize)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) edition: String,
    pub(crate) manifest_path: PathBuf,
    pub(crate) dependencies: Vec<Dependency>,
    pub(crate) targets: Vec<Target>,
}

#[derive(Deserialize)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    /// `None` for a normal dependency.
    pub(crate) kind: Option<String>,
    pub(crate) features: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) kind: Vec<String>,
    pub(crate) src_path: PathBuf,
}

impl Workspace {
    pub(crate) fn find() -> Result<Workspace> {
        let metadata = output(cargo().args(["metadata", "--no-deps", "--format-version", "1"]));
        serde_json::from_slice(&metadata.context("cannot read the Cargo workspace")?).context("cargo metadata")
    }

    /// A path as messages give it: from the workspace's root, with forward slashes.
    pub(crate) fn show(&self, path: &Path) -> String {
        let shown = path.strip_prefix(&self.root).unwrap_or(path).display().to_string();
        shown.replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Cargo's configuration. Where a file of the old name is, Cargo reads that one alone.
    pub(crate) fn config(&self) -> PathBuf {
        Some(self.root.join(".cargo/config"))
            .filter(|old| old.is_file())
            .unwrap_or(self.root.join(".cargo/config.toml"))
    }

    /// The alias that runs these commands, if there is one.
    pub(crate) fn alias(&self) -> Option<String> {
        let config: toml_edit::DocumentMut = std::fs::read_to_string(self.config()).ok()?.parse().ok()?;
        let mut aliases = config.get("alias")?.as_table_like()?.iter();
        aliases.find(|(_, command)| command.to_string().contains(UPDATE)).map(|(name, _)| name.to_owned())
    }
}

impl Member {
    pub(crate) fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn dependency(&self, name: &str) -> Option<&Dependency> {
        self.dependencies.iter().find(|dependency| dependency.name == name && dependency.kind.is_none())
    }

    pub(crate) fn target(&self, kinds: &[&str]) -> Option<&Target> {
        self.targets.iter().find(|target| target.kind.iter().any(|kind| kinds.contains(&kind.as_str())))
    }
}
