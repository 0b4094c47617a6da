//! All that is held against a record before it is written: the gates, then the checks, then its twins in the store.

use futures_util::future::join_all;

use crate::Source;
use crate::engine::check::{CheckFinding, Subject};
use crate::engine::dynamic::DynEngine;
use crate::engine::error::Error;
use crate::engine::judging::Judge;
use crate::engine::record::{Action, Record};
use crate::engine::records::Change;

impl DynEngine {
    /// Lets `gates` judge the record, and adds the findings that need I/O.
    pub(crate) async fn assess(
        &self,
        mut record: Record,
        source: Option<Source>,
        gates: impl FnOnce(&Judge, &mut Record, Option<&Source>) -> Result<(), Error> + Send + 'static,
    ) -> Result<Record, Error> {
        self.judge.require_context()?;
        let (shared, known_twin) = (source.clone(), self.known_twin(&record));
        let judged =
            self.off_the_task(move |engine| gates(&engine.judge, &mut record, shared.as_ref()).map(|()| record));
        let mut record = judged.await??;
        // A value that today's type no longer takes is blocked as it is, and no check could read it.
        if record.findings().iter().all(|finding| finding.gate() == 3) {
            self.run_checks(&mut record, source.as_ref()).await;
            record.body.findings.extend(self.duplicate(&record, known_twin).await?);
        }
        record.settle_findings();
        Ok(record)
    }

    /// Runs today's gates and checks on a record's own value.
    pub(crate) async fn refresh(&self, record: Record) -> Result<Record, Error> {
        let source = self.records.source(record.key()).await?;
        self.assess(record, source, |judge, record, source| judge.refresh(record, source)).await
    }

    async fn run_checks(&self, record: &mut Record, source: Option<&Source>) {
        let subject = Subject { record, source };
        let verdicts = join_all(self.checks.iter().map(|check| check.run(subject))).await;
        for (check, verdict) in self.checks.iter().zip(verdicts) {
            let name = check.name();
            record.body.findings.retain(|finding| {
                let is_own = finding.from_check && finding.rule() == Some(name);
                !is_own || verdict.is_err() && !finding.is_failed_check()
            });
            let found = verdict.unwrap_or_else(|_| {
                tracing::warn!(check = name, "a check failed");
                vec![CheckFinding::unchecked(name)]
            });
            found.into_iter().for_each(|finding| finding.add_to(record, name));
        }
    }

    /// The change that writes `record`, with its row of the key index.
    pub(crate) fn change(&self, record: Record, action: Action, actor: &str) -> Change {
        let index = self.judge.index_row(&record, record.entries.saturating_add(1));
        Change { index, ..Change::new(record, action, actor) }
    }

    /// Runs `work` on a thread that may block. The gates on a long document, or a user's rule, can take longer than a
    /// lease, and must not hold up the tasks that renew leases.
    pub(crate) async fn off_the_task<T: Send + 'static>(
        &self,
        work: impl FnOnce(&DynEngine) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (engine, span) = (self.clone(), tracing::Span::current());
        tokio::task::spawn_blocking(move || span.in_scope(|| work(&engine))).await.map_err(|error| {
            match error.try_into_panic() {
                // The panic is a user's rule's, and belongs to the caller.
                Ok(panic) => std::panic::resume_unwind(panic),
                Err(_) => Error::set_up("the runtime is shutting down"),
            }
        })
    }
}
