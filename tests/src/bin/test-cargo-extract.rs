//! `cargo extract`, built where the tests can find it.

fn main() -> std::process::ExitCode {
    extract_xtask::__cargo_extract()
}
