//! Commands for a project's document types.
//!
//! A project gets them from a tiny binary, which `cargo extract init` writes:
//!
//! ```no_run
//! # mod my_doctypes { #[derive(serde::Deserialize)] pub struct Catalog; }
//! fn main() -> std::process::ExitCode {
//!     extract_xtask::Xtask::new().context::<my_doctypes::Catalog>().run()
//! }
//! ```

mod bindings;
mod cli;
mod context;
mod diff;
mod drift;
#[cfg(feature = "engine")]
mod engine;
mod eval;
#[cfg(feature = "engine")]
mod extensions;
mod import;
mod init;
mod json_lines;
#[cfg(feature = "engine")]
mod learn;
#[cfg(feature = "engine")]
mod learned;
mod list;
#[cfg(feature = "engine")]
mod ocr_args;
mod project;
mod schema;
mod schema_file;
mod second_opinion;
mod source_args;
mod staged;
mod table;
mod text;
mod validate;
mod verdict;
mod workspace;

use std::ffi::OsString;
use std::process::ExitCode;

use project::Project;

/// The commands, for every document type that is linked into this binary.
#[derive(Debug, Default)]
pub struct Xtask {
    project: Project,
}

impl Xtask {
    /// The commands, with no context types.
    pub fn new() -> Xtask {
        Xtask::default()
    }

    /// Lets `--context FILE` read a `T` from JSON, for the documents that declare `context = T`.
    #[must_use]
    pub fn context<T: serde::de::DeserializeOwned + Send + Sync + 'static>(mut self) -> Xtask {
        self.project.add_context::<T>();
        self
    }

    /// Runs `check` on the records of the type `T`, in each command that runs the gates on a record.
    #[cfg(feature = "engine")]
    #[must_use]
    pub fn check<T: extract_core::Document>(mut self, check: impl extract_core::engine::Check + 'static) -> Xtask {
        self.project.extensions.add_check(T::NAME, check);
        self
    }

    /// Lets `decoder` read the files that the commands are given, if no decoder that was given before does.
    #[cfg(feature = "engine")]
    #[must_use]
    pub fn decoder(mut self, decoder: impl extract_core::engine::source::Decoder + 'static) -> Xtask {
        self.project.extensions.add_decoder(decoder);
        self
    }

    /// Has [`run_from`](Self::run_from) read each file in a child process, as [`run`](Self::run) does. Call it first in
    /// `main`: a child is this same program, in which the call reads one file and ends the process.
    #[cfg(feature = "engine")]
    #[must_use]
    pub fn isolated(self) -> Xtask {
        self.project.extensions.use_isolation(extract_formats::Isolation::init());
        self
    }

    /// Runs the command that the process's arguments name. The status is 0 for success, 1 for a rejection or drift,
    /// and 2 for wrong use or an operational failure.
    ///
    /// With the feature `engine`, the program starts itself again to read each file under a limit on memory and time. So
    /// whatever `main` does before this call is done again for each file.
    pub fn run(self) -> ExitCode {
        #[cfg(feature = "engine")]
        self.project.extensions.use_isolation(extract_formats::Isolation::init());
        self.run_from(std::env::args_os())
    }

    /// Runs the command that `args` names. The first is the program's name, as in [`std::env::args`]. Files are read in
    /// this process.
    pub fn run_from(self, args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        cli::xtask(&self.project, args.into_iter().map(Into::into).collect())
    }
}

/// The `cargo-extract` binary.
#[doc(hidden)]
pub fn __cargo_extract() -> ExitCode {
    cli::cargo_extract(std::env::args_os().collect())
}
