//! The order of imports: between the packages, and among the modules of the commands.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use extract_tests::repo;
use serde_json::Value;

/// Each name, with the names that it imports.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// Each library, with the others of this workspace that it may depend on.
const LIBRARIES: &[(&str, &[&str])] = &[
    ("extract-syntax", &[]),
    ("extract-derive", &["extract-syntax"]),
    ("extract-core", &["extract-derive"]),
    ("extract-schema", &["extract-syntax", "extract-core"]),
    ("extract-formats", &["extract-core"]),
    ("extract-learn", &["extract-core"]),
    ("extract-postgres", &["extract-core"]),
    ("extract-review", &["extract-core", "extract-formats"]),
    ("extract-server", &["extract-core", "extract-formats", "extract-learn", "extract-review"]),
    (
        "extract-xtask",
        &[
            "extract-syntax",
            "extract-core",
            "extract-schema",
            "extract-formats",
            "extract-learn",
            "extract-postgres",
            "extract-review",
            "extract-server",
        ],
    ),
];

/// Crates that read a command line or draw on a terminal.
const TERMINAL_CRATES: [&str; 3] = ["anstream", "clap", "indicatif"];

/// The packages of the workspace that are published, as Cargo describes them.
fn libraries() -> Vec<Value> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).current_dir(repo("")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    metadata["packages"].as_array().unwrap().iter().filter(|package| package["publish"].is_null()).cloned().collect()
}

/// The lines of a Rust file, or of each one below a folder, without the comments.
fn code(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => {
            let text = std::fs::read_to_string(path).unwrap();
            text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
        }
        Err(_) => String::new(),
    }
}

/// The first segment of each path in `code` that starts at the crate's root.
fn modules_named(code: &str) -> BTreeSet<String> {
    let first_segment = |path: &str| {
        assert!(!path.starts_with('{'), "write a `use crate::` line for each module, so that this test can read them");
        path.chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect()
    };
    code.split("crate::").skip(1).map(first_segment).collect()
}

/// The names that are on a circle of imports, or that import from one.
fn tangled(mut imports: Imports) -> Vec<String> {
    let is_free = |imports: &Imports, name: &String| {
        imports[name].iter().all(|other| other == name || !imports.contains_key(other))
    };
    while let Some(free) = imports.keys().find(|name| is_free(&imports, name)).cloned() {
        imports.remove(&free);
    }
    imports.into_keys().collect()
}

#[test]
fn a_package_depends_only_on_those_below_it_and_pins_them() {
    let libraries = libraries();
    assert_eq!(libraries.len(), LIBRARIES.len(), "each published package needs a row in LIBRARIES");
    for (name, allowed) in LIBRARIES {
        let package = libraries.iter().find(|package| package["name"] == *name).unwrap();
        for dependency in package["dependencies"].as_array().unwrap() {
            let other = dependency["name"].as_str().unwrap();
            if dependency["path"].is_string() {
                assert!(allowed.contains(&other), "{name} depends on {other}");
                assert_eq!(dependency["req"], concat!("=", env!("CARGO_PKG_VERSION")), "{name} must pin {other}");
            }
            assert!(*name == "extract-xtask" || !TERMINAL_CRATES.contains(&other), "{name} depends on {other}");
        }
    }
}

#[test]
fn the_internal_libraries_know_no_terminal() {
    for folder in ["extract-syntax/src", "extract-schema/src"] {
        let code = code(&repo(folder));
        assert!(code.contains("pub fn"), "{folder} has no code");
        for call in ["print!(", "println!(", "stdin(", "stdout(", "stderr(", "env::args"] {
            assert!(!code.contains(call), "{folder} calls {call}");
        }
    }
}

#[test]
fn the_modules_of_the_commands_form_no_circle() {
    let mut imports = Imports::new();
    for entry in repo("xtask/src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        imports.entry(module).or_default().extend(modules_named(&code(&path)));
    }
    assert!(imports["cli"].contains("drift"));
    assert_eq!(tangled(imports.clone()), [""; 0]);

    imports.get_mut("drift").unwrap().insert("cli".to_owned());
    assert!(tangled(imports).contains(&"drift".to_owned()), "a circle must be found");
}

/// The engine's layers. A module imports from those in the rows above its own, and so from none beside it.
const LAYERS: &[&[&str]] = &[
    &["cause", "deflate", "hex", "key", "message"],
    &["stored_file"],
    &["http"],
    &["model", "source", "store"],
    &["record"],
    &["check", "error"],
    &["judging", "records"],
    &["dynamic"],
    &["pipeline"],
    &["acts"],
    &["batch"],
    &["azure", "typed"],
];

#[test]
fn each_layer_of_the_engine_imports_only_from_those_above_it() {
    let folder = repo("extract-core/src/engine");
    let root = code(&folder.join("mod.rs"));
    let layer = |name: &str| {
        // An item that the engine exports belongs to the module that it comes from.
        let exports = |line: &&str| line.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name);
        let home = root.split("pub use ").skip(1).find(exports).and_then(|line| line.split("::").next());
        let position = |name: &str| LAYERS.iter().position(|row| row.contains(&name));
        position(name).or_else(|| position(home?)).unwrap_or_else(|| panic!("`{name}` is in no layer"))
    };
    let mut imports_seen = 0;
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("mod.rs")) {
        let module = path.file_stem().unwrap().to_str().unwrap();
        let top = code(&if path.is_dir() { path.join("mod.rs") } else { path.clone() });
        let all = code(&path);
        assert!(!all.contains("super::super") || module == "azure", "{module} should write `crate::engine::`");
        // In a module's own tests, `super` is that module.
        let outside_tests = top.split("#[cfg(test)]").next().unwrap();
        for rest in all.split("crate::engine::").skip(1).chain(outside_tests.split("super::").skip(1)) {
            let names = match rest.strip_prefix('{') {
                Some(group) => group.split('}').next().unwrap().split(',').collect(),
                None => vec![rest],
            };
            for name in names
                .into_iter()
                .filter_map(|name| name.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
            {
                assert!(name.is_empty() || name == module || layer(name) < layer(module), "{module} imports {name}");
                imports_seen += 1;
            }
        }
    }
    assert!(imports_seen > 100);
    let judging = code(&folder.join("judging"));
    assert!(!judging.contains("async ") && !judging.contains("std::fs"), "judging does no I/O");
}

#[test]
fn the_record_commands_and_the_outer_crates_use_only_the_public_api() {
    let outer = LIBRARIES
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| ["formats", "learn", "postgres", "server"].iter().any(|end| name.ends_with(end)));
    for folder in
        outer.map(|name| format!("{name}/src")).chain(["xtask/src/engine".into(), "xtask/src/eval/live.rs".into()])
    {
        let code = code(&repo(&folder));
        assert!(!code.contains("::__") && !code.contains(".__"), "{folder} uses a hidden item");
    }
}
