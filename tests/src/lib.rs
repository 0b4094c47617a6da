//! Where the tests find their files.

pub mod loopback;
#[cfg(doctest)]
mod manual;

use std::path::{Path, PathBuf};

/// A path in this repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// A path among the public data sets, which are in `../shared/data` beside the repository.
pub fn data(path: &str) -> PathBuf {
    repo("").with_file_name("shared/data").join(path)
}

/// The most memory that this process has held, in the words of Linux.
pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}
