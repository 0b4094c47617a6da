//! Real builds of a workspace with two crates of types. All but the first are warm.

use std::fs;

use extract_tests::repo;
use tempfile::TempDir;

use crate::folder::{Folder, run};
use crate::scratch::{quoted, turn};

pub const ORDERS: &str = "orders/src/lib.rs";
pub const PARTIES: &str = "parties/src/lib.rs";
pub const PROMPT: &str = "orders/src/prompt.md";
const LOCK: &str = "orders/schemas/order.lock";
const SCHEMA: &str = "orders/schemas/order.schema.json";

const ORDER: &str = r#"#![deny(warnings)]
use extract_core::prelude::*;

/// An order, as it was sent.
#[derive(Extract)]
#[extract(document = "order", version = 1, locked, prompt = include_str!("prompt.md"))]
#[extract(rule(adds_up: sum(lines, |l| l.amount) == total))]
pub struct Order {
    #[extract(range = "2000-01-01"..)]
    pub sent: Date,
    pub buyer: parties::Party,
    pub lines: Vec<Line>,
    pub total: Decimal,
}

#[derive(Extract)]
pub struct Line {
    /// Net.
    #[extract(range = 0..=100)]
    pub amount: Decimal,
    pub note: Option<String>,
}
"#;

const PARTY: &str = r#"use extract_core::prelude::*;

#[derive(Extract)]
pub struct Party { pub name: String, pub role: Role }

#[derive(Extract)]
pub enum Role { Buyer, Seller }

#[derive(Extract)]
#[extract(document = "card", locked)]
pub struct Card { pub holder: String }
"#;

pub fn package(folder: &Folder, name: &str, dependencies: &str) {
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\nextract-core = {{ path = {} }}\n{dependencies}",
        quoted(repo("extract-core"))
    );
    folder.write(&format!("{name}/Cargo.toml"), &manifest);
}

/// The workspace, after `init`.
pub fn workspace() -> (TempDir, Folder) {
    let (guard, folder) = Folder::project();
    folder.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"orders\", \"parties\"]\n");
    package(&folder, "orders", "parties = { path = \"../parties\" }\n");
    package(&folder, "parties", "");
    for (file, text) in [(ORDERS, ORDER), (PARTIES, PARTY), (PROMPT, "Read the order.\nAll of it.\n")] {
        folder.write(file, text);
    }
    let created = [&*format!("created {LOCK}"), "created parties/schemas/card.lock"];
    run(&mut folder.building(env!("CARGO_BIN_EXE_test-cargo-extract"), &["init"])).ends(0, &created);
    (guard, folder)
}

#[test]
fn a_build_fails_on_each_kind_of_drift_and_on_nothing_else() {
    let _turn = turn();
    let (_guard, folder) = workspace();
    for (file, old, new, named) in [
        (ORDERS, "pub total", "pub tax: u8, pub total", "field /tax (`Order.tax`) is new"),
        (ORDERS, "pub note: Option<String>,", "", "field /lines/*/note was removed"),
        (ORDERS, "0..=100", "0..=99", "field /lines/*/amount (`Line.amount`) changed"),
        (ORDERS, "2000-01-01", "2000-01-02", "field /sent (`Order.sent`) changed"),
        (ORDERS, "/// Net.", "/// Gross.", "field /lines/*/amount (`Line.amount`) changed"),
        (ORDERS, "== total", "<= total", "rule adds_up at / (`Order`) changed"),
        (ORDERS, "version = 1", "version = 2", "version changed"),
        (ORDERS, "locked,", "locked, providers(openai, gemini),", "schemas/order.gemini.json is missing"),
        (ORDERS, "locked,", "locked, providers(),", "schemas/order.openai.json is no longer one of its files"),
        (PROMPT, "All", "Most", "prompt changed"),
        (PARTIES, "name: String", "name: Option<String>", "field /buyer/name (`Party.name`) changed"),
        (PARTIES, "Seller", "Seller, Agent", "variant Agent at /buyer/role (`Role`) is new"),
        (SCHEMA, "100", "200", "schemas/order.schema.json is not as it was exported"),
        ("orders/schemas/order.openai.json", "Net.", "Net .", "schemas/order.openai.json is not as it was exported"),
        (LOCK, "== total", "<= total", "schemas/order.lock is not as it was exported"),
        (LOCK, "\nversion 1", "\n<<<<<<< HEAD\nversion 1\n=======\n>>>>>>> b", "schemas/order.lock has merge markers"),
    ] {
        folder.cargo(&["check"]).ends(0, &[]);
        let before = folder.read(file);
        folder.edit(file, old, new);
        let ran =
            folder.cargo(&["check"]).ends(101, &["`Order`", named, "`cargo xtask export`", "orders/src/lib.rs:6"]);
        assert!(ran.stderr.contains("due to 1 previous error"), "{}", ran.stderr);
        folder.write(file, &before);
    }

    folder.edit(LOCK, "format 1", "format 2");
    folder.cargo(&["check"]).ends(101, &["schemas/order.lock has format 2", "Upgrade"]);
    folder.edit(LOCK, "format 2", "format 1");

    // The xtask builds while the files are stale, and its build does not stand in for a plain one.
    for file in [SCHEMA, LOCK] {
        folder.cargo(&["build"]).ends(0, &[]);
        fs::remove_file(folder.0.join(file)).unwrap();
        folder.cargo(&["build"]).ends(101, &[&format!("{} is missing", file.trim_start_matches("orders/"))]);
        folder.cargo(&["xtask", "check"]).ends(1, &["order: missing"]);
        folder.cargo(&["build", "--workspace"]).ends(101, &["is missing"]);
        folder.cargo(&["xtask", "export"]).ends(0, &[&format!("created {file}")]);
    }

    folder.edit(ORDERS, "sum(lines, |l| l.amount) == total", "sum ( lines,|l|l . amount )\n\t==/* all */total");
    folder.edit(ORDERS, "An order, as", "An order,\n///   as");
    folder.edit(ORDERS, "Line", "Position");
    folder.edit(ORDERS, "Order", "Purchase");
    folder.edit(PARTIES, "Role", "Part");
    for (path, text) in folder.contents("orders") {
        fs::write(path, text.replace('\n', "\r\n")).unwrap();
    }
    let ran = folder.cargo(&["build"]).ends(0, &["Compiling orders"]);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    folder.cargo(&["xtask", "check"]).ends(0, &[]);
    let ran = folder.cargo(&["build"]).ends(0, &[]);
    assert!(!folder.cargo(&["build"]).stderr.contains("Compiling"), "a build that stays dirty: {}", ran.stderr);
}

#[test]
fn a_stale_crate_fails_where_it_can_be_mended_and_nowhere_else() {
    let _turn = turn();
    let (_guard, folder) = Folder::project();
    let stale = Folder(folder.0.join("stale"));
    package(&folder, "stale", "");
    stale.write("src/lib.rs", PARTY);
    folder.write("src/lib.rs", "pub use stale::Card;");
    let manifest = "[package]\nname = \"user\"\nedition = \"2024\"\n[dependencies]\nstale = ";

    folder.write("Cargo.toml", &format!("{manifest}{{ path = \"stale\" }}"));
    folder.cargo(&["check"]).ends(101, &["`Card` is locked, and schemas/card.lock is missing"]);
    // Where the derive cannot tell that a crate is local, a lint fails the build.
    let capped = ["rustc", "--package", "stale", "--profile", "check", "--", "--cap-lints", "forbid"];
    folder.cargo(&capped).ends(101, &["the document `card` no longer matches", "`cargo xtask export`"]);

    // A folder of vendored crates is a source like git or a registry, and needs no network.
    let vendor = Folder(folder.0.join("vendor"));
    vendor.write("stale/.cargo-checksum.json", r#"{"files": {}}"#);
    vendor.write("stale/src/lib.rs", PARTY);
    vendor.write(
        "stale/Cargo.toml",
        "[package]\nname = \"stale\"\nedition = \"2024\"\n[dependencies]\nextract-core = \"0\"",
    );
    let config = "[registries.ours]\nindex = \"file:///unused\"\n\
                  [source.ours]\nregistry = \"file:///unused\"\nreplace-with = \"vendor\"\n[source.vendor]\ndirectory = \"vendor\"";
    folder.write(".cargo/config.toml", config);
    let patch = format!("[patch.crates-io]\nextract-core = {{ path = {} }}", quoted(repo("extract-core")));
    folder.write("Cargo.toml", &format!("{manifest}{{ version = \"0\", registry = \"ours\" }}\n{patch}"));
    let ran = folder.cargo(&["check"]).ends(0, &["stale v0.0.0 (registry `ours`)"]);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
}

#[test]
fn a_lock_of_format_1_still_builds_and_still_guards() {
    let _turn = turn();
    let (_guard, folder) = Folder::project();
    folder.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"old\"]\n");
    package(&folder, "old", "");
    let fixture = Folder(repo("tests/tests/drift/format_1"));
    folder.write("old/src/lib.rs", &fixture.read("types.rs").replace("version = 3", "version = 3, locked"));
    for (path, text) in fixture.contents("schemas") {
        folder.write(&format!("old/schemas/{}", path.file_name().unwrap().display()), &text);
    }
    folder.cargo(&["check"]).ends(0, &[]);

    // This release may write the schemas another way, but must find the same contract in them.
    folder.commit();
    run(&mut folder.building(env!("CARGO_BIN_EXE_test-cargo-extract"), &["init"])).ends(0, &[]);
    folder.cargo(&["xtask", "check", "--against", "HEAD"]).ends(0, &[]);

    folder.edit("old/src/lib.rs", "multiple_of = 5", "multiple_of = 10");
    folder.cargo(&["check"]).ends(101, &["field /internal(Card)/fee (`Internal.fee`) changed"]);
}

#[test]
fn a_type_near_the_providers_limit_builds_without_a_warning() {
    let _turn = turn();
    let (_guard, folder) = Folder::project();
    folder.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"wide\"]\n");
    package(&folder, "wide", "");
    let fields: String =
        (0..69).map(|n| format!("/// What the form prints in its box {n}.\npub f{n}: u8,\n")).collect();
    let parts: String = (0..70).map(|n| format!("#[derive(Extract)]\npub struct P{n} {{ {fields} }}\n")).collect();
    let uses: String = (0..70).map(|n| format!("pub p{n}: P{n},")).collect();
    let root = format!("#[derive(Extract)]\n#[extract(document = \"wide\", locked)]\npub struct Wide {{ {uses} }}");
    folder.write("wide/src/lib.rs", &format!("use extract_core::prelude::*;\n{parts}{root}"));
    run(&mut folder.building(env!("CARGO_BIN_EXE_test-cargo-extract"), &["init"])).ends(0, &[]);
    let ran = folder.cargo(&["check"]).ends(0, &[]);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
}
