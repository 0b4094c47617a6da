//! The commands on the tutorial's type.

#[expect(dead_code, reason = "the commands reach the type through the registry")]
mod statement;

fn main() -> std::process::ExitCode {
    extract_xtask::Xtask::new().run()
}
