//! What all the calls of one run share: how many may be under way, and how many tokens they may use.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::Semaphore;

use super::ask::{Conversation, Expected};
use crate::engine::dynamic::DynEngine;
use crate::engine::error::Error;
use crate::engine::model::Request;

/// The tokens that are left. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Budget(Option<Arc<AtomicU64>>);

impl Budget {
    pub(crate) fn of(tokens: u64) -> Budget {
        Budget(Some(Arc::new(tokens.into())))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.as_ref().is_some_and(|left| left.load(Ordering::Relaxed) == 0)
    }

    fn spend(&self, tokens: u64) {
        if let Some(left) = &self.0 {
            let _ = left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| Some(left.saturating_sub(tokens)));
        }
    }
}

/// The way to the model. Clones share the limits.
#[derive(Clone)]
pub(crate) struct Calls {
    /// The parts of long documents take these too, so that they do not multiply the calls.
    turns: Arc<Semaphore>,
    concurrency: usize,
    budget: Budget,
    on_throttle: Arc<dyn Fn() + Send + Sync>,
}

impl Calls {
    /// How many may be under way unless the caller says otherwise.
    pub(crate) const CONCURRENCY: usize = 4;

    pub(crate) fn new(concurrency: usize, budget: Budget) -> Calls {
        let turns = Arc::new(Semaphore::new(concurrency.min(Semaphore::MAX_PERMITS)));
        Calls { turns, concurrency, budget, on_throttle: Arc::new(|| ()) }
    }

    pub(crate) fn on_throttle(&self, listener: impl Fn() + Send + Sync + 'static) -> Calls {
        Calls { on_throttle: Arc::new(listener), ..self.clone() }
    }

    pub(super) fn concurrency(&self) -> usize {
        self.concurrency
    }

    pub(super) fn require_budget(&self) -> Result<(), Error> {
        if self.budget.is_spent() { Err(Error::stopped()) } else { Ok(()) }
    }

    /// Waits for a turn, and then asks the model unless the budget is spent by then.
    pub(super) async fn converse(
        &self,
        engine: &DynEngine,
        request: Request,
        expected: Expected,
    ) -> Result<Conversation, Error> {
        let _turn = self.turns.acquire().await.map_err(|_| Error::stopped())?;
        self.require_budget()?;
        let listener = Arc::clone(&self.on_throttle);
        let conversation = engine.converse(request.on_throttle(move || listener()), expected).await?;
        self.budget.spend(conversation.usage.total_tokens());
        Ok(conversation)
    }
}
