//! `init`: gives a project an xtask for its document types, the alias that runs it, and a first export.

mod scaffold;
mod source;
mod toml_file;

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result, bail};

use crate::staged::Staged;
use crate::verdict::Verdict;
use crate::workspace::child::{UPDATE, cargo};
use crate::workspace::{Member, Workspace};
use toml_file::TomlFile;

const LIBRARY: &[&str] = &["lib", "rlib"];
const FEATURES: [&str; 4] = ["engine", "azure", "serve", "postgres"];

/// Set this project up: an xtask, the alias `cargo xtask` and a first export
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The features of a new xtask: engine (the commands on records), serve, postgres or azure
    #[arg(long, value_name = "NAMES", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = FEATURES)]
    features: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result<Verdict> {
        let workspace = Workspace::find()?;
        let mut out = std::io::stdout();
        let declaring: Vec<_> =
            workspace.members.iter().filter(|member| !member.documents_in_source().is_empty()).collect();
        let runs_commands =
            |member: &&Member| member.dependency("extract-xtask").is_some() && member.target(&["bin"]).is_some();
        let xtask = workspace.members.iter().find(runs_commands);
        if let Some(Member { name, .. }) = xtask.filter(|_| !self.features.is_empty()) {
            let features = self.features.join(",");
            bail!("the project has its xtask; run `cargo add extract-xtask --package {name} --features {features}`");
        }
        let alias = match (xtask, workspace.alias()) {
            (Some(xtask), Some(alias)) => {
                writeln!(out, "The project is set up: `cargo {alias}` runs the commands.")?;
                for member in declaring.iter().filter(|m| m.name != xtask.name && xtask.dependency(&m.name).is_none()) {
                    writeln!(
                        out,
                        "{} declares documents too: add it to the xtask's dependencies, and `use` it there.",
                        member.name
                    )?;
                }
                // To export again would accept any drift unseen.
                if declaring.iter().any(|member| has_exported(member)) {
                    return Ok(Verdict::Passed);
                }
                alias
            }
            (xtask, _) => set_up(&workspace, xtask, &declaring, &self.features)?,
        };
        if declaring.is_empty() {
            writeln!(out, "Declare a type with `#[extract(document = \"NAME\")]`, then run `cargo {alias} export`.")?;
            return Ok(Verdict::Passed);
        }
        writeln!(out, "Building the xtask for a first export. It takes a while, once.")?;
        if !cargo()
            .current_dir(&workspace.root)
            .args([&alias, "export"])
            .status()
            .context("cannot run cargo")?
            .success()
        {
            bail!("the project is set up, but the first export failed; mend the above and run `cargo {alias} export`");
        }
        writeln!(out, "Commit schemas/. With `locked` on a document type, a build fails when its files are stale.")?;
        Ok(Verdict::Passed)
    }
}

fn has_exported(member: &Member) -> bool {
    member.documents_in_source().iter().any(|name| member.folder().join(format!("schemas/{name}.lock")).exists())
}

/// Writes what is lacking, and gives the alias.
fn set_up(
    workspace: &Workspace,
    existing: Option<&Member>,
    declaring: &[&Member],
    features: &[String],
) -> Result<String> {
    let mut config = TomlFile::open(&workspace.config())?;
    let mut manifest = TomlFile::open(&workspace.root.join("Cargo.toml"))?;
    let (mut staged, mut acts) = (Staged::default(), Vec::new());

    let alias_is_free = |name: &str| config.document.get("alias").and_then(|aliases| aliases.get(name)).is_none();
    let package_is_free = |name: &str| {
        existing.is_some() || (!workspace.root.join(name).exists() && workspace.members.iter().all(|m| m.name != name))
    };
    let names = [("xtask", "xtask"), ("schemas", "xtask-schemas")];
    let Some((alias, package)) =
        names.into_iter().find(|(alias, package)| alias_is_free(alias) && package_is_free(package))
    else {
        bail!("the names `xtask` and `schemas` are both taken; call `Xtask::run_from` from an xtask of your own");
    };
    let mut command = vec!["run", "--quiet", "--package", existing.map_or(package, |member| &member.name)];
    if let Some(member) = existing {
        let binaries = member.targets.iter().filter(|target| target.kind == ["bin"]);
        command.extend(
            binaries.min_by_key(|target| !target.name.contains("xtask")).into_iter().flat_map(|t| ["--bin", &t.name]),
        );
    } else {
        let libraries = libraries(workspace, declaring)?;
        let folder = workspace.root.join(package);
        let dependency = source::dependency(workspace, &manifest, &folder, features)?;
        source::mirror_patches(&mut manifest, &workspace.root)?;
        source::mirror_patches(&mut config, &workspace.root)?;
        for (file, text) in scaffold::files(package, &folder, dependency, &libraries) {
            staged.write(&file, &text)?;
            acts.push(format!("created {}", workspace.show(&file)));
        }
        scaffold::enlist(workspace, &mut manifest, package)?;
        acts.push(manifest.stage(workspace, &mut staged)?);
    }
    let setting = format!("env.{UPDATE}='1'");
    command.extend(["--config", &setting, "--"]);
    config.table("alias")?.insert(alias, toml_edit::value(toml_edit::Array::from_iter(command)));
    acts.push(config.stage(workspace, &mut staged)?);
    let ignore = workspace.root.join(".gitignore");
    // One that cannot be read is left as it is, and stops nothing.
    let (before, act) = match std::fs::read_to_string(&ignore) {
        Err(error) if error.kind() == ErrorKind::NotFound => (Some(String::new()), "created"),
        text => (text.ok(), "updated"),
    };
    if let Some(text) = before.as_deref().and_then(scaffold::ignoring_records) {
        staged.write(&ignore, &text)?;
        acts.push(format!("{act} {}", workspace.show(&ignore)));
    }
    staged.commit()?;

    if alias != "xtask" {
        acts.push(format!(
            "The project's own xtask is left as it was, and the commands are `cargo {alias} ...`. To join the two, call \
             `extract_xtask::Xtask::new().run_from(args)` from yours, and add `--config {setting}` to its alias."
        ));
    }
    writeln!(std::io::stdout(), "{}", acts.join("\n"))?;
    Ok(alias.to_owned())
}

/// The crates that the xtask is to link: those with documents, or else those that may come to have some.
fn libraries<'a>(workspace: &'a Workspace, declaring: &[&'a Member]) -> Result<Vec<&'a Member>> {
    let users = workspace.members.iter().filter(|member| member.dependency("extract-core").is_some());
    let candidates = if declaring.is_empty() { users.collect() } else { declaring.to_vec() };
    let (libraries, binaries): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|m| m.target(LIBRARY).is_some());
    if let Some(binary) = binaries.first().filter(|_| libraries.is_empty() || !declaring.is_empty()) {
        bail!(
            "{} has no library, so no xtask can link its types. Move them to {} and run this again; or call \
             `extract_xtask::Xtask::new().run_from(args)` from its `main`",
            binary.name,
            workspace.show(&binary.folder().join("src/lib.rs")),
        );
    }
    Ok(libraries)
}
