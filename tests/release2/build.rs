//! Makes the derive look for `schemas/` in `locks/`. There, this repository's `cargo xtask` neither sees nor rewrites it.

fn main() {
    println!("cargo::rustc-env=CARGO_MANIFEST_DIR={}/locks", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
}
