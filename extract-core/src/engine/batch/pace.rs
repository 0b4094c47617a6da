//! How many documents a batch has under way: halved when the provider throttles, and raised one at a time.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) struct Pace {
    ceiling: usize,
    state: Mutex<State>,
}

struct State {
    limit: usize,
    successes: usize,
    /// How often the limit has been cut.
    cuts: u64,
}

impl Pace {
    pub(super) fn new(ceiling: usize) -> Pace {
        Pace { ceiling, state: Mutex::new(State { limit: ceiling, successes: 0, cuts: 0 }) }
    }

    pub(super) fn limit(&self) -> usize {
        self.state().limit
    }

    /// The turn of a call that starts now.
    pub(super) fn turn(self: &Arc<Pace>) -> Turn {
        Turn { pace: Arc::clone(self), cuts: self.state().cuts }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One call's say in the limit. A call that began before the last cut has none: it tells nothing of the new limit.
#[derive(Clone)]
pub(super) struct Turn {
    pace: Arc<Pace>,
    cuts: u64,
}

impl Turn {
    pub(super) fn throttled(&self) {
        let mut state = self.pace.state();
        if state.cuts == self.cuts {
            *state = State { limit: (state.limit / 2).max(1), successes: 0, cuts: self.cuts + 1 };
            tracing::info!(concurrency = state.limit, "throttled");
        }
    }

    pub(super) fn succeeded(&self) {
        let mut state = self.pace.state();
        state.successes += usize::from(state.cuts == self.cuts);
        if state.successes > state.limit && state.limit < self.pace.ceiling {
            state.limit += 1;
            state.successes = 0;
        }
    }
}
