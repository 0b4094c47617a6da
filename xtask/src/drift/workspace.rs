//! The Cargo workspace around the current folder.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

/// While it is set, no build compares a type with its lock.
pub(crate) const UPDATE: &str = "EXTRACT_UPDATE";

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

/// A child process, whose builds check their locks again.
pub(crate) fn child(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_remove(UPDATE);
    command
}

pub(crate) fn cargo() -> Command {
    child(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// What the command prints. The error is what it complained of.
pub(super) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: "));
    }
    Ok(output.stdout)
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

    /// The names that its sources give to `document`, whether or not a build sees them.
    pub(crate) fn documents_in_source(&self) -> BTreeSet<String> {
        let built = self.targets.iter().filter(|target| {
            !target.kind.iter().any(|kind| matches!(kind.as_str(), "test" | "bench" | "example" | "custom-build"))
        });
        let mut pending: Vec<_> = built.filter_map(|target| Some(target.src_path.parent()?.to_owned())).collect();
        let mut names = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !path.join("Cargo.toml").exists() {
                    pending.push(path);
                } else if path.extension().is_some_and(|extension| extension == "rs") {
                    names.extend(declared(&std::fs::read_to_string(path).unwrap_or_default()));
                }
            }
        }
        names
    }
}

/// Finds `extract(document = "NAME")` among tokens, so that comments and strings do not count.
fn declared(source: &str) -> Vec<String> {
    use proc_macro2::{TokenStream, TokenTree};
    let tokens = source.contains("document").then(|| source.parse::<TokenStream>().ok()).flatten();
    let (mut pending, mut names) = (Vec::from_iter(tokens.map(|tokens| (tokens, false))), Vec::new());
    while let Some((tokens, in_attribute)) = pending.pop() {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            let follows = |distance, word| matches!(at.checked_sub(distance).map(|at| &tokens[at]), Some(TokenTree::Ident(ident)) if ident == word);
            match token {
                TokenTree::Group(group) => pending.push((group.stream(), follows(1, "extract"))),
                TokenTree::Literal(name) if in_attribute && follows(2, "document") => {
                    names.push(name.to_string().trim_matches('"').to_owned());
                }
                _ => {}
            }
        }
    }
    names
}
