//! Child processes: this program starts itself again for each file, under a limit on memory and time.
//!
//! The child is sent a line of JSON and then the file. It answers with a mark, a line of JSON and then any bytes.

use std::ffi::OsString;
use std::io::{self, BufRead as _, Read as _, Write as _};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use extract_core::engine::source::{InputFile, Pages, SourceError};
use serde::{Deserialize, Serialize};

use crate::process;
use crate::task::{self, Answer, Task};

/// Its presence in the environment makes a process a child.
const CHILD: &str = "EXTRACT_FORMATS_CHILD";
/// The answer follows it. Whatever the program printed before it became a child is passed over.
const MARK: &[u8] = b"\0extract-formats\0";
const MEMORY_GIB: u64 = 2;
/// A reader that watches the time itself gives better advice, so it gets this long to do so.
const GRACE: Duration = Duration::from_secs(5);

/// Lets [`Formats`](crate::Formats) read each file in a child process, so that a file which inflates, loops or crashes its
/// reader fails alone.
///
/// A child has 2 GiB of memory, where the system can limit that, as Linux can. It has the
/// [time](InputFile::with_timeout) that the file has.
///
/// ```no_run
/// use extract_formats::{Formats, Isolation};
///
/// // The first line of `main`:
/// let formats = Formats::new().with_isolation(Isolation::init());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Isolation;

#[derive(Serialize, Deserialize)]
struct Order {
    task: Task,
    name: Option<OsString>,
    layout: Option<OsString>,
    pages: Option<String>,
    charset: Option<String>,
    timeout: Duration,
}

/// The answer, and the length of each of its payloads.
type Report = Result<(Answer, Vec<usize>), SourceError>;

impl Isolation {
    /// Call it first in `main`. A child is this same program with the same arguments, so whatever `main` does before this
    /// call is done again for each file. In a child, the call reads one file and ends the process.
    pub fn init() -> Isolation {
        if std::env::var_os(CHILD).is_some() {
            std::process::exit(i32::from(serve().is_err()));
        }
        Isolation
    }

    pub(crate) fn perform(&self, file: &InputFile, task: Task) -> Result<Answer, SourceError> {
        let not_started = |error: io::Error| {
            SourceError::unavailable(format!("no process can be started to read the file: {error}")).with_source(error)
        };
        let order = serde_json::to_vec(&Order::new(file, task)).map_err(|error| not_started(error.into()))?;
        let mut command = Command::new(own_program().map_err(not_started)?);
        command.args(std::env::args_os().skip(1)).env(CHILD, "1").env("RUST_BACKTRACE", "0");
        // glibc reserves 64 MiB for each thread, so the idle threads of a runtime could use up the limit.
        command.env("MALLOC_ARENA_MAX", "1");
        let output = process::run(&mut command, &[&order, b"\n", file.bytes()], file.timeout().saturating_add(GRACE));
        let Some(output) = output.map_err(not_started)? else {
            let limit = file.timeout();
            return Err(SourceError::unreadable(format!("the file was not read within {limit:?}: split it")));
        };
        if output.status.success() {
            return read_report(&output.stdout).unwrap_or_else(|| Err(task::mismatch()));
        }
        // What a child prints may quote the document, so it is never passed on.
        if String::from_utf8_lossy(&output.stderr).contains("memory allocation of") {
            return Err(SourceError::too_large(format!("reading the file takes more than {MEMORY_GIB} GiB of memory")));
        }
        Err(task::crashed())
    }
}

impl Order {
    fn new(file: &InputFile, task: Task) -> Order {
        Order {
            task,
            name: file.name().map(OsString::from),
            layout: file.layout().map(OsString::from),
            pages: file.pages().map(ToString::to_string),
            charset: file.charset().map(str::to_owned),
            timeout: file.timeout(),
        }
    }

    fn perform(self, bytes: Vec<u8>) -> Result<Answer, SourceError> {
        let file = InputFile::from_bytes(bytes).with_timeout(self.timeout);
        let file = self.name.into_iter().fold(file, InputFile::with_name);
        let file = self.layout.into_iter().fold(file, InputFile::with_layout);
        let file = self.charset.into_iter().fold(file, InputFile::with_charset);
        let pages = self.pages.map(|pages| pages.parse::<Pages>()).transpose()?;
        self.task.perform(&pages.into_iter().fold(file, InputFile::with_pages))
    }
}

/// On Linux the link leads to the running program even after a build or an upgrade has replaced its file.
fn own_program() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if cfg!(target_os = "linux") && link.exists() { Ok(link) } else { std::env::current_exe() }
}

fn read_report(output: &[u8]) -> Option<Result<Answer, SourceError>> {
    let report = output.get(output.windows(MARK.len()).position(|window| window == MARK)? + MARK.len()..)?;
    let mut values = serde_json::Deserializer::from_slice(report).into_iter::<Report>();
    let (mut answer, lengths) = match values.next()?.ok()? {
        Ok(answered) => answered,
        Err(error) => return Some(Err(error)),
    };
    let mut rest = report.get(values.byte_offset() + 1..)?;
    for (payload, length) in answer.payloads().into_iter().zip(lengths) {
        *payload = rest.split_off(..length)?.to_vec();
    }
    Some(Ok(answer))
}

/// The whole life of a child.
fn serve() -> io::Result<()> {
    limit_memory();
    let (mut stdin, mut line, mut bytes) = (io::stdin().lock(), String::new(), Vec::new());
    stdin.read_line(&mut line)?;
    stdin.read_to_end(&mut bytes)?;
    let order: Order = serde_json::from_str(&line)?;
    // The parent kills a child that is late. This ends one whose parent has died.
    let last_moment = order.timeout.saturating_add(2 * GRACE);
    std::thread::Builder::new().spawn(move || {
        std::thread::sleep(last_moment);
        std::process::exit(1)
    })?;

    let mut payloads = Vec::new();
    let report: Report = order.perform(bytes).map(|mut answer| {
        payloads.extend(answer.payloads().into_iter().map(std::mem::take));
        (answer, payloads.iter().map(Vec::len).collect())
    });
    let (report, mut stdout) = (serde_json::to_vec(&report)?, io::stdout().lock());
    let head = [MARK, &report, b"\n"];
    head.into_iter().chain(payloads.iter().map(Vec::as_slice)).try_for_each(|bytes| stdout.write_all(bytes))?;
    stdout.flush()
}

/// Setting a limit fails where a lower one holds already, and on systems that have none. The file is read all the same.
fn limit_memory() {
    #[cfg(unix)]
    {
        use rlimit::Resource;
        // A core dump would put the document on disk.
        drop(Resource::CORE.set(0, 0));
        let limit = Resource::AS.get_soft().unwrap_or(u64::MAX).min(MEMORY_GIB << 30);
        drop(Resource::AS.set(limit, limit));
    }
}
