//! What the tests share: where they find their files, how they are skipped, and where scratch projects are built.

pub mod loopback;
#[cfg(doctest)]
mod manual;
#[cfg(feature = "engine")]
pub mod store_files;

use std::ffi::OsStr;
use std::io::Write as _;
use std::path::{Path, PathBuf};

/// A path in this repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// A path among the public data sets, which are in `../shared/data` beside the repository.
pub fn data(path: &str) -> PathBuf {
    repo("").with_file_name("shared/data").join(path)
}

/// Says that the running test cannot run on this machine, and why. The test should then return.
///
/// # Panics
///
/// If `EXTRACT_NO_SKIPS` is set, as it is by `.ci/run all`.
#[track_caller]
pub fn skip(reason: &str) {
    assert!(std::env::var_os("EXTRACT_NO_SKIPS").is_none(), "this test may not be skipped, but {reason}");
    // The harness hides what a passing test gives to `eprintln!`, so this writes to the stream itself.
    drop(writeln!(std::io::stderr(), "skipped {}: {reason}", std::thread::current().name().unwrap_or("a test")));
}

/// The variables that let Cargo, in a scratch project, reuse what it has compiled for this workspace and for the other
/// scratch projects. The finished programs still go to the project's own target folder.
///
/// The argument is the test's `CARGO_TARGET_TMPDIR`, which is in the folder where the workspace is built.
pub fn shared_build(target_tmpdir: &str) -> [(&str, &OsStr); 4] {
    [
        ("CARGO_BUILD_BUILD_DIR", Path::new(target_tmpdir).parent().unwrap_or(Path::new(".")).as_os_str()),
        ("CARGO_PROFILE_DEV_DEBUG", "false".as_ref()),
        ("CARGO_INCREMENTAL", "0".as_ref()),
        ("CARGO_NET_OFFLINE", "true".as_ref()),
    ]
}

/// The most memory that this process has held, in the words of Linux.
pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}
