//! The three gates in a row, and the proof that a value passed them.

use std::fmt;
use std::ops::Deref;

use serde_core::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::context::Need;
use crate::document::Document;
use crate::ground::Source;
use crate::read::{Reading, read};
use crate::report::{MAX_FINDINGS, Rejection, Report};
use crate::rules::{Grounding, Path, Run};

/// The gates of a document type, with what gate 3 needs: the trusted context, and the source. It comes from
/// [`Document::gate`], and can be used for any number of replies.
///
/// ```
/// use extract_core::prelude::*;
///
/// struct Limits {
///     most: Decimal,
/// }
///
/// #[derive(Extract)]
/// #[extract(document = "claim", context = Limits, rule(within_limit, with = within_limit, at = amount))]
/// struct Claim {
///     amount: Decimal,
/// }
///
/// fn within_limit(claim: &Claim, limits: &Limits) -> bool {
///     claim.amount <= limits.most
/// }
///
/// let limits = Limits { most: Decimal::from(100) };
/// let mut claim = Claim::gate(&limits).accept(r#"{"amount": 80}"#)?.into_inner();
/// claim.amount = Decimal::from(180);
/// assert_eq!(Claim::gate(&limits).check(&claim).findings()[0].path(), "/amount");
/// # Ok::<(), extract_core::Rejection>(())
/// ```
#[must_use]
pub struct Gate<'a, T: Document> {
    context: &'a <T::__Context as Need>::State,
    pub(crate) grounding: Grounding<'a>,
}

impl<'a, T: Document> Gate<'a, T> {
    #[inline]
    pub(crate) fn new(context: &'a <T::__Context as Need>::State) -> Gate<'a, T> {
        Gate { context, grounding: Grounding::Required }
    }

    /// Holds each `grounded` field against `source`.
    pub fn source(self, source: &'a Source) -> Gate<'a, T> {
        Gate { grounding: Grounding::Source(source), ..self }
    }

    /// Says that there is no source. Each `grounded` field is then listed as skipped, where it would have blocked.
    pub fn without_source(self) -> Gate<'a, T> {
        Gate { grounding: Grounding::Skipped, ..self }
    }

    /// Runs all three gates on a reply.
    ///
    /// # Errors
    ///
    /// Every reason why the reply must not be posted.
    #[inline]
    pub fn accept(&self, reply: impl AsRef<[u8]>) -> Result<Accepted<T>, Rejection> {
        let value = crate::document::parse(reply.as_ref(), None, MAX_FINDINGS)?;
        let report = self.rules(&value, MAX_FINDINGS);
        if report.is_accepted() { Ok(Accepted { value, report }) } else { Err(Rejection(report)) }
    }

    /// Runs gates 2 and 3 on a value that was built or edited in Rust. As with a reply, the rules run only if the shape
    /// is right.
    #[must_use]
    pub fn check(&self, value: &T) -> Report {
        // Reading the wire form back leaves one definition of gate 2.
        let reading = Reading { max_bytes: usize::MAX, version: None, cap: MAX_FINDINGS };
        read(value.to_json().as_bytes(), reading, T::__read).err().unwrap_or_else(|| self.rules(value, MAX_FINDINGS))
    }

    #[inline]
    pub(crate) fn rules(&self, value: &T, cap: usize) -> Report {
        let mut run = Run::new(self.grounding, cap);
        value.__rules(self.context, &Path::Root, &mut run);
        if !run.lists.is_empty() {
            run.check_lists(&|sink| value.__write(sink));
        }
        run.finish()
    }
}

impl<T: Document> Clone for Gate<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Document> Copy for Gate<'_, T> {}

impl<T: Document> fmt::Debug for Gate<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gate").field("document", &T::NAME).finish_non_exhaustive()
    }
}

/// A document that passed all three gates. Only the gates make one, and it cannot be changed, so a function that takes
/// an `Accepted<T>` needs no check of its own.
///
/// It derefs to `T`. With `serde_json` it serializes in wire form, every digit kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accepted<T> {
    value: T,
    report: Report,
}

impl<T> Accepted<T> {
    /// The warnings, and the checks that were skipped.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The value, to edit. It is then no longer known to be right.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Accepted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> AsRef<T> for Accepted<T> {
    fn as_ref(&self) -> &T {
        &self.value
    }
}

impl<T: Document> Serialize for Accepted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.value.to_json()).map_err(S::Error::custom)?.serialize(serializer)
    }
}
