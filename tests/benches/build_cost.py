#!/usr/bin/env python3
"""What the derive costs a user's build, beside serde, schemars and garde with the same checks.

Each side is a crate of ten documents, each of ten structs with ten fields, under Cargo's default profile. Ours are all
`locked`. Times are processor seconds, the least of several turns. Then it builds an xtask with `engine` and one with
`serve` from nothing, once each. It works in target/build-cost.
"""

import os, resource, shutil, subprocess, time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target/build-cost"

# A field's type, with its check for each side.
FIELDS = [
    ("String", "len = 1..=64", "length(chars, min = 1, max = 64)"),
    ("Option<String>", 'pattern = "^[A-Z]{3}$"', 'pattern("^[A-Z]{3}$")'),
    ("u32", "range = 1..=999", "range(min = 1, max = 999)"),
    ("Option<Date>", "needed", "required"),
    ("Vec<String>", "len = ..=10", "length(max = 10)"),
    ("Decimal", None, "skip"),
    ("Decimal", None, "skip"),
    ("Option<Decimal>", None, "skip"),
    ("bool", None, "skip"),
    ("Option<String>", None, "skip"),
]
MAIN = "fn main() -> std::process::ExitCode { extract_xtask::Xtask::new().run() }"
OURS = f'extract-core.path = "{ROOT}/extract-core"'
PEERS = """
garde = { version = "0.23", features = ["derive", "pattern"] }
jiff = { version = "0.2", default-features = false, features = ["std", "serde"] } # the one that schemars knows
rust_decimal = "1"
schemars = { version = "1", features = ["jiff02", "rust_decimal1"] }
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"""


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    ours, peers = package("ours", OURS, documents(ours=True)), package("peers", PEERS, documents(ours=False))
    wide = package("wide", OURS, five_thousand_properties())
    export([ours, wide])

    print("| | Crates | Clean `cargo build` | `cargo check` of 100 structs |\n|---|---|---|---|")
    turns = [[(clean_build(side), check(side)) for side in [ours, peers]] for _ in range(3)]
    for name, side, times in zip(["extract-core", "serde, schemars and garde"], [ours, peers], zip(*turns)):
        clean, checked = map(min, zip(*times))
        print(f"| {name} | {crates(side)} | {clean:.1f} s | {checked:.2f} s |")
    print(f"\n`cargo check` of one document with 5,000 properties: {check(wide):.1f} s")

    print("\n| An xtask with | Crates | Clean `cargo build` | On the clock |\n|---|---|---|---|")
    for feature in ["engine", "serve"]:
        dependency = f'extract-xtask = {{ path = "{ROOT}/xtask", features = ["{feature}"] }}'
        side, started = package(f"with-{feature}", dependency, MAIN, "main.rs"), time.monotonic()
        print(f"| `{feature}` | {crates(side)} | {clean_build(side):.0f} s | {time.monotonic() - started:.0f} s |")


def documents(ours: bool) -> str:
    head = "use extract_core::prelude::*;" if ours else "use {jiff::civil::Date, rust_decimal::Decimal};"
    parts = [(f"Vec<Part{{}}x{index}>", None, "dive") for index in range(9)]
    items = [head]
    for number in range(10):
        items += [struct(f"Part{number}x{index}", FIELDS, ours) for index in range(9)]
        fields = [(kind.format(number), *checks) for kind, *checks in parts] + FIELDS[:1]
        items.append(struct(f"Root{number}", fields, ours, document=f"document_{number}"))
    return "\n".join(items)


def five_thousand_properties() -> str:
    items = [struct(f"Group{index}", (FIELDS * 10)[:99], True) for index in range(50)]
    root = struct("Wide", [(f"Group{index}", None, "dive") for index in range(50)], True, document="wide")
    return "\n".join(["use extract_core::prelude::*;", *items, root])


def struct(name: str, fields: list[tuple[str, str | None, str]], ours: bool, document: str | None = None) -> str:
    if ours:
        lines = ["#[derive(Extract)]", f'#[extract(document = "{document}", locked)]' if document else ""]
    else:
        lines = ["#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema, garde::Validate)]"]
        lines.append("#[serde(deny_unknown_fields)]")
    lines.append(f"pub struct {name} {{")
    for index, (kind, our_check, their_check) in enumerate(fields):
        check = (f"#[extract({our_check})]" if our_check else "") if ours else f"#[garde({their_check})]"
        lines.append(f"    /// What the document prints in place {index}.\n    {check} pub field_{index}: {kind},")
    return "\n".join([*lines, "}"])


def package(name: str, dependencies: str, source: str, file: str = "lib.rs") -> Path:
    folder = WORK / name
    (folder / "src").mkdir(parents=True)
    (folder / "src" / file).write_text(source)
    (folder / "Cargo.toml").write_text(f'[package]\nname = "{name}"\nedition = "2024"\n[dependencies]\n{dependencies}\n')
    (WORK / "Cargo.toml").write_text(f'[workspace]\nresolver = "3"\nmembers = {sorted(p.parent.name for p in WORK.glob("*/Cargo.toml"))}')
    shutil.copy(ROOT / "Cargo.lock", WORK)
    return folder


def export(packages: list[Path]) -> None:
    dependencies = [f'extract-xtask.path = "{ROOT}/xtask"', *(f'{it.name}.path = "{it}"' for it in packages)]
    uses = "".join(f"use {it.name} as _;\n" for it in packages)
    xtask = package("xtask", "\n".join(dependencies), uses + MAIN, "main.rs")
    cargo(xtask, "run", "--config", "env.EXTRACT_UPDATE='1'", "--config", "profile.dev.debug=false", "--", "export")


def crates(side: Path) -> int:
    tree = subprocess.check_output(["cargo", "tree", "--edges=normal,build", "--prefix=none"], cwd=side, text=True)
    return len({tuple(line.split()[:2]) for line in tree.splitlines()[1:]})


def clean_build(side: Path) -> float:
    shutil.rmtree(side / "target", ignore_errors=True)
    return cargo(side, "build")


def check(side: Path) -> float:
    """With the dependencies built, and nothing kept of the crate itself."""
    cargo(side, "check")
    cargo(side, "clean", "--package", side.name)
    return cargo(side, "check")


def cargo(folder: Path, command: str, *arguments: str) -> float:
    """Gives the processor seconds that the command took."""
    spent = lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before, variables = spent(), os.environ | {"CARGO_TARGET_DIR": str(folder / "target")}
    subprocess.run(["cargo", command, "--quiet", *arguments], cwd=folder, env=variables, check=True, stdout=subprocess.DEVNULL)
    return spent() - before


main()
