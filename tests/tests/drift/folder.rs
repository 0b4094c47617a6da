//! A folder that a test fills, runs commands in and inspects.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Folder(pub PathBuf);

/// How a command ended.
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Asserts the status, and that each text was printed.
    #[track_caller]
    pub fn ends(self, status: i32, texts: &[&str]) -> Ran {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, Some(status), "{printed}");
        for text in texts {
            assert!(printed.contains(text), "expected {text:?} in:\n{printed}");
        }
        self
    }
}

impl Folder {
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} has no {old:?}");
        self.write(file, &text.replace(old, new));
    }

    /// Every file below a subfolder, with its text.
    pub fn contents(&self, below: &str) -> BTreeMap<PathBuf, String> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![self.0.join(below)]);
        while let Some(path) = pending.pop() {
            match path.read_dir() {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    drop(files.insert(path.clone(), String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()))
                }
            }
        }
        files
    }

    pub fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).args(args).env_remove("EXTRACT_UPDATE").env("CARGO_TERM_COLOR", "never");
        command
    }
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran { status: output.status.code(), stdout, stderr }
}
