//! The commands on the types of the crate that was frozen with the second release.

use release2_user as _;

fn main() -> std::process::ExitCode {
    extract_xtask::Xtask::new().run()
}
