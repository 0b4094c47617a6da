//! The commands on the example types, built where the tests can find them.

use extract_examples as _;

fn main() -> std::process::ExitCode {
    extract_xtask::Xtask::new().run()
}
