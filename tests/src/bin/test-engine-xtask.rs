//! The commands on the engine tests' own document types.

#[path = "../../tests/engine/documents.rs"]
#[expect(dead_code, reason = "the commands reach the types through the registry, and need no samples")]
mod documents;
#[path = "../../tests/inbox/ledger.rs"]
#[expect(dead_code, reason = "the commands reach the type through the registry")]
mod ledger;

fn main() -> std::process::ExitCode {
    extract_xtask::Xtask::new().context::<documents::Prices>().run()
}
