//! The commands on types that have changed. A document `NAME_old` is the earlier self of those that begin with `NAME`.

#![allow(dead_code, reason = "the commands find the types in the registry")]

mod changed;
mod manual;

fn main() -> std::process::ExitCode {
    extract_xtask::Xtask::new().run()
}
