//! Runs a program on some input, for a limited time.

use std::io::{self, Read, Write as _};
use std::num::NonZero;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

/// The most that is read of each output stream.
const MAX_OUTPUT_BYTES: u64 = 512 << 20;

static RUNNING: Mutex<usize> = Mutex::new(0);
static ENDED: Condvar = Condvar::new();

/// Gives `input` to the program and collects its output. It is killed after `limit`, and the result is then `None`.
pub(crate) fn run(command: &mut Command, input: &[&[u8]], limit: Duration) -> io::Result<Option<Output>> {
    let _turn = Turn::wait();
    // Ctrl-C lets the documents under way finish, so it must not reach the programs that read them.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        // A program that fails does not read all of its input. Its status tells why.
        scope.spawn(move || stdin.map(|mut stdin| input.iter().try_for_each(|bytes| stdin.write_all(bytes))));
        let stderr = scope.spawn(move || read_all(stderr));
        scope.spawn(move || sender.send(read_all(stdout)).is_ok());
        let stdout = match receiver.recv_timeout(limit) {
            Ok(stdout) => stdout,
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                child.kill()?;
                return child.wait().map(|_| None);
            }
        };
        Ok(Some(Output { status: child.wait()?, stdout, stderr: stderr.join().unwrap_or_default() }))
    })
}

/// The right to run a program. A batch may have hundreds of documents under way, and as many programs would use up the
/// memory and each other's time.
struct Turn;

impl Turn {
    fn wait() -> Turn {
        let most = 2 * std::thread::available_parallelism().map_or(1, NonZero::get);
        let running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        *ENDED.wait_while(running, |running| *running >= most).unwrap_or_else(PoisonError::into_inner) += 1;
        Turn
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *RUNNING.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        ENDED.notify_all();
    }
}

/// What was read before an error is kept, as the program's status says more than that error.
fn read_all(stream: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    drop(stream.map(|stream| stream.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)));
    bytes
}
