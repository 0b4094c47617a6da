//! Prints the public items in the rustdoc JSON files that the arguments name, a line each.

/// Traits that the compiler implements and that no program on stable Rust can name.
const UNSTABLE: [&str; 3] = ["::Freeze for", "::UnsafeUnpin for", "::StructuralPartialEq for"];

fn main() -> Result<(), public_api::Error> {
    for path in std::env::args_os().skip(1) {
        for item in public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?.items() {
            let line = item.to_string();
            if !UNSTABLE.iter().any(|name| line.contains(name)) {
                println!("{line}");
            }
        }
    }
    Ok(())
}
