//! One scratch project in which every imported module is compiled, and a consumer of its bindings.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use extract_core::__private::{Json, documents};
use extract_examples as _;

use crate::command::{self, corpus};

pub struct Module {
    /// The document's name, and the module's.
    pub name: String,
    /// Where the schema came from: a file in `schemas/`, `example` or `public`.
    pub origin: &'static str,
    pub schema: String,
    pub notices: String,
}

pub struct Project {
    pub modules: Vec<Module>,
    pub directory: PathBuf,
}

/// Built once, with warnings as errors.
pub static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let dependency = |name, path| format!("{name}.path = {:?}\n", extract_tests::repo(path));
    let directory =
        package("imported", &(dependency("extract-core", "extract-core") + &dependency("extract-xtask", "xtask")));
    let (mut modules, mut library) = (Vec::new(), "#![deny(warnings)]\n".to_owned());
    for (origin, name, schema) in schemas() {
        let imported = command::import(&schema, &name);
        write(&directory.join(format!("src/{name}.rs")), &imported.code);
        library += &format!("pub mod {name};\n");
        modules.push(Module { name, origin, schema, notices: imported.notices });
    }
    write(&directory.join("src/lib.rs"), &library);
    let main = "use imported as _;\nfn main() -> std::process::ExitCode { extract_xtask::Xtask::new().run() }";
    write(&directory.join("src/main.rs"), main);
    cargo(&directory, &["build"]);
    Project { modules, directory }
});

fn schemas() -> Vec<(&'static str, String, String)> {
    let mut schemas = Vec::new();
    for origin in ["awkward", "pydantic", "schemars", "strict", "zod"] {
        schemas.extend(corpus(origin).into_iter().map(|(name, schema)| (origin, format!("{origin}_{name}"), schema)));
    }
    let nest = |inner, _| format!(r#"{{"type": "object", "properties": {{"a": {inner}}}}}"#);
    schemas.push(("awkward", "awkward_deepest".to_owned(), (0..40).fold(r#"{"type": "string"}"#.to_owned(), nest)));
    for name in documents().iter().map(|document| document.root.name) {
        schemas.push(("example", name.to_owned(), stdout(&examples(&["schema", name]))));
    }
    if cfg!(feature = "data") {
        for line in fs::read_to_string(extract_tests::data("document-schemas/schemas.jsonl")).unwrap().lines() {
            let entry = Json::parse(line).unwrap();
            let name = entry.get("name").and_then(Json::as_str).unwrap().replace(['/', '-'], "_");
            schemas.push(("public", name, entry.get("schema").unwrap().to_string()));
        }
    }
    schemas
}

impl Project {
    pub fn xtask(&self, arguments: &[&str]) -> Output {
        Command::new(binary("imported")).args(arguments).current_dir(&self.directory).output().unwrap()
    }

    pub fn export(&self, name: &str, dialect: &str) -> String {
        stdout(&self.xtask(&["schema", name, "--dialect", dialect]))
    }

    /// For each document, its wire form if it passes gate 2.
    pub fn read(&self, name: &str, documents: &[Json]) -> Vec<Option<Json>> {
        let file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap();
        fs::write(&file, String::from_iter(documents.iter().map(|document| format!("{document}\n")))).unwrap();
        let output = self.xtask(&["validate", name, file.path().to_str().unwrap(), "--json"]);
        let lines = String::from_utf8(output.stdout).unwrap();
        let values = lines.lines().map(|line| Json::parse(line).unwrap().get("value").cloned());
        let values: Vec<_> = values.map(|value| value.filter(|value| *value != Json::Null)).collect();
        assert_eq!(values.len(), documents.len(), "{}", String::from_utf8_lossy(&output.stderr));
        values
    }
}

/// The xtask of the example types.
pub fn examples(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_test-xtask")).args(arguments).output().unwrap()
}

#[track_caller]
pub fn stdout(output: &Output) -> String {
    let text = String::from_utf8(output.stdout.clone()).unwrap();
    assert!(output.status.success(), "{}\n{text}", String::from_utf8_lossy(&output.stderr));
    text
}

pub fn package(name: &str, dependencies: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("import").join(name);
    fs::create_dir_all(directory.join("src")).unwrap();
    let package = format!("[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]");
    write(&directory.join("Cargo.toml"), &format!("{package}\n[dependencies]\n{dependencies}"));
    fs::copy(extract_tests::repo("Cargo.lock"), directory.join("Cargo.lock")).unwrap();
    directory
}

/// Leaves an unchanged file alone, so that Cargo builds nothing again.
pub fn write(path: &Path, text: &str) {
    if !fs::read_to_string(path).is_ok_and(|old| old == text) {
        fs::write(path, text).unwrap();
    }
}

#[track_caller]
pub fn cargo(directory: &Path, arguments: &[&str]) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    stdout(
        &cargo
            .args(arguments)
            .current_dir(directory)
            .env("CARGO_TARGET_DIR", target())
            .envs(extract_tests::shared_build(env!("CARGO_TARGET_TMPDIR")))
            .output()
            .unwrap(),
    )
}

pub fn binary(name: &str) -> PathBuf {
    target().join("debug").join(name)
}

fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("target")
}
