//! A package whose exported files are those of an earlier version of one type of `test-history-xtask`.

use extract_syntax::lock::{Lock, file_hash};
use serde_json::Value;
use tempfile::TempDir;

use crate::folder::{Folder, Ran, run};

pub struct Project {
    pub folder: Folder,
    document: &'static str,
    _guard: TempDir,
}

impl Project {
    /// The files of `document` are those that were exported for `old`.
    pub fn changed(old: &str, document: &'static str) -> Project {
        let guard = tempfile::tempdir().unwrap();
        let project = Project { folder: Folder(guard.path().to_owned()), document, _guard: guard };
        let folder = &project.folder;
        folder.write("Cargo.toml", "[package]\nname = \"extract-tests\"\nedition = \"2024\"\n[workspace]\n");
        folder.write("src/lib.rs", "");
        project.xtask(&["export"]).ends(0, &[]);

        let mut lock = Lock::parse(&folder.read(&format!("schemas/{old}.lock"))).unwrap();
        lock.document = document.to_owned();
        for (hash, file) in &mut lock.files {
            let schema = folder.read(&format!("schemas/{file}")).replace(old, document);
            *file = file.replace(old, document);
            *hash = file_hash(&schema);
            folder.write(&format!("schemas/{file}"), &schema);
        }
        folder.write(&format!("schemas/{document}.lock"), &lock.to_string());
        project
    }

    pub fn xtask(&self, args: &[&str]) -> Ran {
        run(&mut self.folder.command(env!("CARGO_BIN_EXE_test-history-xtask"), args))
    }

    /// The lines that a `check --json` printed with this status, as `PATH: MESSAGE [CLASSES]`.
    #[track_caller]
    pub fn lines(&self, ran: &Ran, status: &str) -> Vec<String> {
        let lines = Vec::from_iter(ran.stdout.lines().map(|line| line.parse::<Value>().unwrap()));
        assert!(lines.iter().all(|line| line["document"] == self.document), "{}", ran.stdout);
        let words = |line: &Value| {
            let [path, message] = ["path", "message"].map(|key| line[key].as_str().unwrap());
            format!("{path}: {message} {}", line["classes"].to_string().replace('"', ""))
        };
        lines.iter().filter(|line| line["status"] == status).map(words).collect()
    }
}
