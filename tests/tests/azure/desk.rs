//! A folder in which commands are run with no variables but those that a test gives, and the receipt that they read.

use std::path::PathBuf;
use std::process::Command;

use extract_tests::loopback::{Reply, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::index;

pub const CHUNKS: [&str; 3] =
    ["HARBOUR HARDWARE\n12 Quay Street, Port Ellis", "14 March 2026 10:42", "Work gloves 23.80\nTOTAL 23.80"];
pub const REPLY: &str = r#"{"company":"Harbour Hardware","date":"2026-03-14","address":null,"total":23.80}"#;

pub fn receipt(id: &str) -> Vec<Value> {
    CHUNKS.iter().zip(0..).map(|(text, place)| index::chunk(id, place, text)).collect()
}

pub fn model() -> Server {
    Server::script([Reply::responses(REPLY)])
}

/// A Document Intelligence result with a page for each text, and its words one below the other.
pub fn layout(texts: &[&str]) -> String {
    let (mut content, mut pages) = (String::new(), Vec::new());
    for (text, number) in texts.iter().zip(1..) {
        let mut words = Vec::new();
        for (word, top) in text.split_whitespace().zip(0..) {
            let span = json!({"offset": content.len(), "length": word.len()});
            words.push(json!({"content": word, "span": span, "polygon": [2, top, 4, top, 4, top + 1, 2, top + 1]}));
            content = format!("{content}{word} ");
        }
        pages.push(json!({"pageNumber": number, "width": 8, "height": 10, "unit": "inch", "words": words}));
    }
    let result = json!({"stringIndexType": "utf16CodeUnit", "content": content, "pages": pages});
    json!({"status": "succeeded", "analyzeResult": result}).to_string()
}

pub struct Desk {
    folder: TempDir,
    variables: Vec<(String, String)>,
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new(variables: Vec<(String, String)>) -> Desk {
        Desk { folder: TempDir::new().unwrap(), variables }
    }

    pub fn with(mut self, name: &str, value: &str) -> Desk {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Adds the model's URL, and the keys of the model and the index.
    pub fn with_keys(self, model: &Server) -> Desk {
        let desk = self.with("AZURE_OPENAI_ENDPOINT", &model.url()).with("AZURE_OPENAI_API_KEY", "the-model-key");
        desk.with("AZURE_SEARCH_API_KEY", index::KEY)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// `line` is split at its spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_test-xtask"));
        command.args(line.split(' ')).current_dir(&self.folder).env_clear().envs(self.variables.iter().cloned());
        // Windows opens no socket without `SystemRoot`.
        command.envs(std::env::var("SystemRoot").map(|root| ("SystemRoot", root)));
        command.env("COSMOS_DISABLE_IMDS", "1").env("USER", "ana");
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    /// The JSON lines of a command that must end with `status`.
    #[track_caller]
    pub fn json(&self, status: i32, line: &str) -> Vec<Value> {
        let ran = self.run(&format!("{line} --json"));
        assert_eq!(ran.status, status, "{line}\n{}{}", ran.out, ran.err);
        ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks that a command ends as an operational failure, with these words and no secret.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &str) {
        let Ran { status, out, err } = self.run(line);
        assert!(
            status == 2 && err.contains(words) && !format!("{out}{err}").contains("SECRET"),
            "{line}: {status}\n{out}{err}"
        );
    }
}
