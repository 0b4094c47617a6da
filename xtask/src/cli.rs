//! The two command lines, and their exit statuses.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::{ArgMatches, Parser};

use crate::project::Project;
use crate::text::with_causes;
use crate::verdict::Verdict;

const STATUSES: &str = "Exit status: 0 for success, 1 for a rejection or drift, 2 for wrong use or any other failure";

/// Commands for this project's document types
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask", version, after_help = STATUSES)]
enum XtaskCommand {
    List(crate::list::Args),
    Schema(crate::schema::Args),
    Validate(crate::validate::Args),
    #[command(flatten)]
    Drift(crate::drift::Command),
    Diff(crate::diff::Args),
    Import(crate::import::Args),
    Bindings(crate::bindings::Args),
    #[cfg(feature = "engine")]
    #[command(flatten)]
    Engine(crate::engine::Command),
    #[cfg(not(feature = "engine"))]
    Run(NeedsEngine),
    #[cfg(feature = "serve")]
    #[command(flatten)]
    Service(crate::engine::service::Command),
    #[cfg(not(feature = "serve"))]
    Serve(NeedsServe),
    Eval(Box<crate::eval::Args>),
    #[cfg(feature = "engine")]
    Learn(crate::learn::Args),
}

/// Extract documents into records. This and the commands on records need the feature `engine`
#[cfg(not(feature = "engine"))]
#[derive(clap::Args)]
#[command(aliases = ["add", "records", "show", "amend", "patch", "waive", "submit", "reject", "reopen", "erase", "recheck", "copy", "outbox", "learn", "stats", "review"])]
struct NeedsEngine {
    #[arg(hide = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// Run the HTTP service. This, `user` and `deliver` need the feature `serve`
#[cfg(not(feature = "serve"))]
#[derive(clap::Args)]
#[command(aliases = ["user", "deliver"])]
struct NeedsServe {
    #[arg(hide = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// Set a project up for document types, and work with schema files
#[derive(Parser)]
#[command(name = "cargo extract", bin_name = "cargo extract", version, after_help = STATUSES)]
enum ExtractCommand {
    Init(crate::init::Args),
    Import(crate::import::Args),
    Diff(crate::diff::Args),
}

pub(crate) fn xtask(project: &Project, args: Vec<OsString>) -> ExitCode {
    dispatch(args, |command, _matches| {
        #[cfg(feature = "engine")]
        if let Some(ocr) = crate::ocr_args::chosen(_matches)? {
            project.extensions.use_ocr(ocr);
        }
        #[cfg(feature = "engine")]
        project
            .extensions
            .use_learned(crate::learned::Learned::read(_matches, |name| project.document(name).map(drop))?);
        run(project, command)
    })
}

fn run(project: &Project, command: XtaskCommand) -> anyhow::Result<Verdict> {
    match command {
        XtaskCommand::List(args) => args.run(project),
        XtaskCommand::Schema(args) => args.run(project),
        XtaskCommand::Validate(args) => args.run(project),
        XtaskCommand::Drift(command) => command.run(project),
        XtaskCommand::Diff(args) => args.run(),
        XtaskCommand::Import(args) => args.run(),
        XtaskCommand::Bindings(args) => args.run(project),
        #[cfg(feature = "engine")]
        XtaskCommand::Engine(command) => command.run(project),
        #[cfg(not(feature = "engine"))]
        XtaskCommand::Run(_) => anyhow::bail!("this command needs the feature `engine` of extract-xtask"),
        #[cfg(feature = "serve")]
        XtaskCommand::Service(command) => command.run(project),
        #[cfg(not(feature = "serve"))]
        XtaskCommand::Serve(_) => anyhow::bail!("this command needs the feature `serve` of extract-xtask"),
        XtaskCommand::Eval(args) => args.run(project),
        #[cfg(feature = "engine")]
        XtaskCommand::Learn(args) => args.run(project),
    }
}

pub(crate) fn cargo_extract(mut args: Vec<OsString>) -> ExitCode {
    // Cargo passes a subcommand its own name.
    if args.get(1).is_some_and(|arg| arg == "extract") {
        args.remove(1);
    }
    dispatch(args, |command, _| match command {
        ExtractCommand::Init(args) => args.run(),
        ExtractCommand::Import(args) => args.run(),
        ExtractCommand::Diff(args) => args.run(),
    })
}

fn dispatch<C: Parser + Send>(
    args: Vec<OsString>,
    run: impl FnOnce(C, &ArgMatches) -> anyhow::Result<Verdict> + Send,
) -> ExitCode {
    const TROUBLE: u8 = 2;
    let parsed =
        C::command().try_get_matches_from(args).and_then(|matches| Ok((C::from_arg_matches(&matches)?, matches)));
    match parsed.map(|(command, matches)| on_own_thread(|| run(command, &matches))) {
        Ok(Ok(Verdict::Passed)) => ExitCode::SUCCESS,
        Ok(Ok(Verdict::Failed)) => ExitCode::FAILURE,
        Ok(Err(error)) => {
            // A reader such as `head` has seen enough. The verdict is unknown, so the status is still no success.
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
                anstream::eprintln!("error: {}", with_causes(&error));
            }
            ExitCode::from(TROUBLE)
        }
        Err(usage) if usage.print().is_ok() && !usage.use_stderr() => ExitCode::SUCCESS,
        Err(_) => ExitCode::from(TROUBLE),
    }
}

/// A project may call `run_from` on a small stack, or inside a runtime of its own, on whose threads ours cannot start.
fn on_own_thread(command: impl FnOnce() -> anyhow::Result<Verdict> + Send) -> anyhow::Result<Verdict> {
    /// Room for the deepest schema within the limits, in a build without optimization.
    const STACK_BYTES: usize = 64 << 20;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, command)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
