//! Waiting longer after each failure.

use std::time::Duration;

use tokio::time::Instant;

const FIRST_WAIT: Duration = Duration::from_secs(1);

/// When something that has failed may be tried again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Backoff {
    failures: u32,
    until: Option<Instant>,
}

impl Backoff {
    /// Doubles the wait, up to `longest`. It is at least what the other side has `asked` for, within the same bound.
    pub(crate) fn fail(&mut self, asked: Option<Duration>, longest: Duration) {
        let doubled = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(self.failures)).min(longest);
        // Things that failed together should not all come back together.
        let wait = doubled.mul_f64(1.0 - fastrand::f64() / 4.0).max(asked.unwrap_or_default().min(longest));
        *self = Backoff { failures: self.failures.saturating_add(1), until: Some(Instant::now() + wait) };
    }

    /// Waits for this long at the least, without counting a failure.
    pub(crate) fn pause(&mut self, wait: Duration) {
        self.until = self.until.max(Some(Instant::now() + wait));
    }

    /// How long it is until the next try.
    pub(crate) fn remaining(&self) -> Duration {
        self.until.map_or(Duration::ZERO, |until| until.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn is_due(&self) -> bool {
        self.remaining().is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_its_bound() {
        let (mut backoff, longest) = (Backoff::default(), Duration::from_secs(100));
        assert!(backoff.is_due());
        for full in [1, 2, 4, 8, 16, 32, 64].into_iter().chain([100; 40]).map(Duration::from_secs) {
            let before = Instant::now();
            backoff.fail(None, longest);
            let until = backoff.until.unwrap();
            assert!(until >= before + full * 3 / 4 && until <= Instant::now() + full, "{full:?}");
        }
    }
}
