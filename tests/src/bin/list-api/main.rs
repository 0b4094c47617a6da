//! Lists the public API, and holds it against the listing of each release. `.ci/api` runs it.
//!
//! `list-api FOLDER RELEASED...` reads the rustdoc JSON in `FOLDER/CRATE/FEATURE/CRATE.json`, and prints the listing.
//! It ends with status 1 if that breaks a promise of the listing in any file `RELEASED`.

mod breaks;
mod items;
mod listing;
mod spelling;

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use listing::Listing;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, releases @ ..] = &arguments[..] else { return Err("usage: list-api FOLDER RELEASED...".into()) };

    let mut today = Listing::default();
    for package in fs::read_dir(folder)? {
        let package = package?;
        for feature in fs::read_dir(package.path())? {
            let feature = feature?;
            let json = feature.path().join(package.file_name()).with_extension("json");
            let build = format!("{} {}", package.file_name().display(), feature.file_name().display());
            today.builds.insert(build, items::lines(&json)?);
        }
    }
    print!("{}", today.without_repeats());

    let mut status = ExitCode::SUCCESS;
    for released in releases {
        for found in breaks::between(&Listing::parse(&fs::read_to_string(released)?)?, &today) {
            eprintln!("error: this breaks {}: {found}", released.display());
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
