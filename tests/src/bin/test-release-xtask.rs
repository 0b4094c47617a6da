//! The commands on the types of the frozen user's crate.

fn main() -> std::process::ExitCode {
    release_user::xtask().run()
}
