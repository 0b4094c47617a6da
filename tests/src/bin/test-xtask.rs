//! The commands on the example types, built where the tests can find them.

fn main() -> std::process::ExitCode {
    extract_xtask::Xtask::new().context::<extract_examples::Catalog>().run()
}
