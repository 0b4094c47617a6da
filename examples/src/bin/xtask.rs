//! `cargo xtask`: the commands, for the example types.

fn main() -> std::process::ExitCode {
    extract_xtask::Xtask::new().context::<extract_examples::Catalog>().run()
}
