//! `cargo extract`: the commands that need no document types.

fn main() -> std::process::ExitCode {
    extract_xtask::__cargo_extract()
}
