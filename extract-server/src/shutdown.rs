//! Ending the service: the signals that ask for it, and the word that its parts pass on.

use tokio::sync::watch;

use crate::error::Error;

/// Completes at the next SIGTERM or Ctrl-C. From this call on, neither ends the process by itself.
///
/// # Errors
///
/// If the system does not let the process handle the signals.
pub fn shutdown_signal() -> Result<impl Future<Output = ()> + Send, Error> {
    let refused = |cause| Error::caused("cannot handle signals", cause);
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt()).map_err(refused)?, signal(SignalKind::terminate()).map_err(refused)?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::windows::{ctrl_c, ctrl_shutdown};
        (ctrl_c().map_err(refused)?, ctrl_shutdown().map_err(refused)?)
    };
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Tells the parts of a service to start nothing new. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Closing(watch::Sender<bool>);

impl Closing {
    /// Begins the closing once `shutdown` has completed.
    pub(crate) async fn begin_after(&self, shutdown: impl Future<Output = ()>) {
        shutdown.await;
        self.0.send_replace(true);
    }

    pub(crate) fn has_begun(&self) -> bool {
        *self.0.borrow()
    }

    pub(crate) async fn begun(&self) {
        // The wait cannot fail while `self` holds the sender.
        let _ = self.0.subscribe().wait_for(|has_begun| *has_begun).await;
    }
}
