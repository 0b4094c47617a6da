//! Scratch projects that real `cargo` builds. They share one target directory, so they take turns.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use extract_tests::{repo, shared_build};

use crate::folder::{Folder, Ran, run};

static TURN: Mutex<()> = Mutex::new(());

pub fn turn() -> MutexGuard<'static, ()> {
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A path as a TOML string.
pub fn quoted(path: impl AsRef<Path>) -> String {
    serde_json::to_string(path.as_ref()).unwrap()
}

impl Folder {
    /// A project outside the checkout, whose configuration it must not inherit, with this repository's versions.
    pub fn project() -> (tempfile::TempDir, Folder) {
        let guard = tempfile::tempdir().unwrap();
        let folder = Folder(guard.path().to_owned());
        fs::copy(repo("Cargo.lock"), folder.0.join("Cargo.lock")).unwrap();
        (guard, folder)
    }

    /// A command whose builds go to the shared target directory.
    pub fn building(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = self.command(program, args);
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("drift"));
        command.envs(shared_build(env!("CARGO_TARGET_TMPDIR")));
        command
    }

    pub fn cargo(&self, args: &[&str]) -> Ran {
        run(&mut self.building(env!("CARGO"), args))
    }

    pub fn git(&self, args: &[&str]) {
        let mut git = self.command("git", &["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        // The same files give the same commit, which Cargo then has checked out already.
        git.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2026-01-01T00:00:00Z")));
        run(git.args(["-c", "commit.gpgsign=false", "-c", "core.autocrlf=false"]).args(args)).ends(0, &[]);
    }

    pub fn commit(&self) {
        self.git(&["init", "--quiet"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", "Save"]);
    }
}
