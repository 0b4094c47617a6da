//! From nothing to a build that fails on drift, with the packages as `cargo package` builds them and from git.

use std::fs;
use std::path::{Path, PathBuf};

use extract_tests::repo;

use crate::TYPES;
use crate::folder::{Folder, run};
use crate::scratch::{quoted, turn};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PACKAGES: [&str; 10] = [
    "extract-syntax",
    "extract-derive",
    "extract-core",
    "extract-schema",
    "extract-formats",
    "extract-learn",
    "extract-postgres",
    "extract-review",
    "extract-server",
    "extract-xtask",
];
/// The packages that `extract-xtask` depends on.
const LIBRARIES: &[&str] = PACKAGES.split_last().unwrap().1;

/// A new project derives a type, runs `init`, exports, validates, and fails on drift.
fn first_steps(folder: &Folder, dependency: &str, tools: &Path) {
    folder
        .write("Cargo.toml", &format!("[package]\nname = \"bills\"\nedition = \"2024\"\n[dependencies]\n{dependency}"));
    folder.write("src/lib.rs", TYPES);
    folder.write("good.json", r#"{"rate": 19}"#);
    folder.write("bad.json", r#"{"rate": 190}"#);
    // Offline, Cargo does not even clone from a folder.
    if dependency.contains("git =") {
        run(folder.building(env!("CARGO"), &["tree"]).env_remove("CARGO_NET_OFFLINE")).ends(0, &[]);
    }
    folder.cargo(&["check"]).ends(101, &["schemas/bill.lock is missing"]);

    let inherited = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([tools.to_owned()].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    run(folder.building(env!("CARGO"), &["extract", "init"]).env("PATH", path)).ends(0, &["created schemas/bill.lock"]);
    folder.cargo(&["check"]).ends(0, &[]);
    folder.cargo(&["xtask", "validate", "bill", "good.json"]).ends(0, &[]);
    folder.cargo(&["xtask", "validate", "bill", "bad.json"]).ends(1, &["/rate"]);

    folder.edit("src/lib.rs", "100", "200");
    folder.cargo(&["check"]).ends(101, &["`Bill.rate`", "`cargo xtask export`"]);
    folder.cargo(&["xtask", "export"]).ends(0, &["updated schemas/bill.schema.json"]);
    folder.cargo(&["check"]).ends(0, &[]);
    folder.cargo(&["xtask", "validate", "bill", "bad.json"]).ends(0, &[]);

    // The service's files must have come along, and its features must build outside this workspace.
    let features = "extract-xtask/serve,extract-xtask/postgres";
    folder.cargo(&["check", "--package", "xtask", "--features", features]).ends(0, &[]);
}

#[test]
fn the_packages_install() {
    let _turn = turn();
    let (_guard, store) = Folder::project();
    let mut package = vec!["package", "--no-verify", "--allow-dirty"];
    package.extend(PACKAGES.iter().flat_map(|name| ["--package", name]));
    Folder(repo("")).cargo(&package).ends(0, &[]);
    let unpacked = |name: &str| store.0.join(format!("{name}-{VERSION}"));
    for name in PACKAGES {
        let archive = format!("{}/drift/package/{name}-{VERSION}.crate", env!("CARGO_TARGET_TMPDIR"));
        run(&mut store.command("tar", &["-xmzf", &archive])).ends(0, &[]);
    }

    // The patches stand in for a registry that has them.
    let patches: String = LIBRARIES.iter().map(|name| format!("{name}.path = {}\n", quoted(unpacked(name)))).collect();
    let patches = format!("[patch.crates-io]\n{patches}");
    store.write("patches.toml", &patches);
    let xtask = format!("extract-xtask-{VERSION}");
    store.cargo(&["install", "--debug", "--path", &xtask, "--root", ".", "--config", "patches.toml"]).ends(0, &[]);

    let (_guard, project) = Folder::project();
    first_steps(&project, &format!("extract-core = \"{VERSION}\"\n{patches}"), &store.0.join("bin"));
}

#[test]
fn a_git_url_serves_too() {
    let _turn = turn();
    // One place for every run, as Cargo keeps a clone for each URL.
    let origin = Folder(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("drift-origin"));
    if origin.0.exists() {
        fs::remove_dir_all(&origin.0).unwrap();
    }
    let checkout = Folder(repo(""));
    origin.write("Cargo.toml", &checkout.read("Cargo.toml").replace(r#""examples", "tests""#, r#""stale""#));
    let folders = LIBRARIES.iter().chain(&["xtask", "README.md", "docs"]);
    for (path, text) in folders.flat_map(|part| checkout.contents(part)) {
        origin.write(path.strip_prefix(&checkout.0).unwrap().to_str().unwrap(), &text);
    }
    // A locked type with no files at all, which must not fail the builds of those who take it from git.
    let manifest = "[package]\nname = \"stale\"\nedition = \"2024\"\n[dependencies]\nextract-core.workspace = true";
    origin.write("stale/Cargo.toml", manifest);
    origin.write("stale/src/lib.rs", &TYPES.replace("bill", "stale"));
    origin.commit();

    let (_guard, project) = Folder::project();
    let url = quoted(format!("file://{}", origin.0.display()));
    let tools = tempfile::tempdir().unwrap();
    let tool = tools.path().join(format!("cargo-extract{}", std::env::consts::EXE_SUFFIX));
    fs::copy(env!("CARGO_BIN_EXE_test-cargo-extract"), &tool).unwrap();
    first_steps(&project, &format!("extract-core.git = {url}\nstale.git = {url}"), tools.path());
    assert!(project.read("xtask/Cargo.toml").contains(&format!("extract-xtask = {{ git = {url} }}")));
}
