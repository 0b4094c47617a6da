//! Runs cargo and git.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Context, Result, bail};

/// While it is set, no build compares a type with its lock.
pub(crate) const UPDATE: &str = "EXTRACT_UPDATE";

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
pub(crate) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: "));
    }
    Ok(output.stdout)
}
