//! The outcome of a command, which gives its exit status.

/// How a command ended, if it could do its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Exit status 0.
    Passed,
    /// A rejection, or drift: exit status 1.
    Failed,
}

impl Verdict {
    pub(crate) fn passed_if(passed: bool) -> Verdict {
        if passed { Verdict::Passed } else { Verdict::Failed }
    }
}
