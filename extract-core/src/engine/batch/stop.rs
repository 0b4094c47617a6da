//! Ending a batch early.

use tokio::sync::watch;

/// Ends a [`Batch`](super::Batch) from outside, as on Ctrl-C. Clones share the signal.
#[derive(Clone, Debug, Default)]
pub struct Stop(watch::Sender<Level>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    #[default]
    Running,
    Finishing,
    Abandoning,
}

impl Stop {
    /// A signal that has not been given.
    pub fn new() -> Stop {
        Stop::default()
    }

    /// Starts no more documents. Those under way are finished and recorded.
    pub fn finish(&self) {
        self.0.send_modify(|level| *level = Level::Finishing.max(*level));
    }

    /// Also gives up the calls that are under way, and their leases. Replies that have arrived are recorded.
    pub fn abandon(&self) {
        self.0.send_replace(Level::Abandoning);
    }

    /// Whether either has been called.
    pub(crate) fn is_requested(&self) -> bool {
        *self.0.borrow() != Level::Running
    }

    pub(super) async fn abandoned(&self) {
        // The wait cannot fail while `self` holds the sender.
        let _ = self.0.subscribe().wait_for(|level| *level == Level::Abandoning).await;
    }
}
