//! The values that a failed rule compared. They are document data, kept for the calls that show data.

use std::cell::RefCell;

use super::operand::Value;
use super::{Gap, Known};

/// How a null is noted.
pub(crate) const NULL: &str = "null";

/// How a value is noted whose arithmetic failed.
pub(crate) const INCOMPUTABLE: &str = "(cannot be computed)";

/// The part under which `running` notes the start plus the amounts so far.
pub(crate) const RUNNING_TOTAL: &str = "the running total";

/// Records an expression's parts while a failed rule is replayed, and costs a branch otherwise.
pub struct Trace<'a>(Option<&'a RefCell<Notes>>);

#[derive(Default)]
pub(super) struct Notes {
    /// Each part's spelling, and its value.
    pub(super) compared: Vec<(&'static str, String)>,
    /// The value of each expression in `explain`.
    pub(super) told: Vec<String>,
}

impl Trace<'_> {
    #[inline]
    pub(super) fn off() -> Trace<'static> {
        Trace(None)
    }

    pub(super) fn record(replay: &dyn Fn(&Trace<'_>)) -> Notes {
        let notes = RefCell::default();
        replay(&Trace(Some(&notes)));
        notes.into_inner()
    }

    /// Passes on the value of the part that is spelled `text`.
    #[inline(always)]
    pub fn note<V: Value>(&self, text: &'static str, value: Known<V>) -> Known<V> {
        match self.0 {
            Some(notes) => push(notes, text, value),
            None => value,
        }
    }

    /// Runs an expression only in a replay, for the parts that it notes.
    #[inline(always)]
    pub fn aside<V>(&self, value: impl FnOnce() -> Known<V>) {
        if self.0.is_some() {
            drop(value());
        }
    }

    /// Records the next expression of `explain`. It is computed only in a replay.
    #[inline(always)]
    pub fn tell<V: Value>(&self, value: impl FnOnce() -> Known<V>) {
        if let Some(notes) = self.0 {
            let told = shown(&value());
            notes.borrow_mut().told.push(told);
        }
    }
}

#[cold]
fn push<V: Value>(notes: &RefCell<Notes>, text: &'static str, value: Known<V>) -> Known<V> {
    let compared = &mut notes.borrow_mut().compared;
    if compared.iter().all(|(noted, _)| *noted != text) {
        compared.push((text, shown(&value)));
    }
    value
}

#[cold]
fn shown<V: Value>(value: &Known<V>) -> String {
    match value {
        Ok(value) => value.show(),
        Err(Gap::Unknown) => NULL.to_owned(),
        Err(Gap::Arithmetic) => INCOMPUTABLE.to_owned(),
    }
}
