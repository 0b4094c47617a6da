//! The values that a failed rule compared. They are document data, kept for the one call that shows data.

use std::cell::RefCell;

use super::operand::Value;
use super::{Gap, Known};

/// Records an expression's parts while a failed rule is replayed, and costs a branch otherwise.
pub struct Trace(Option<RefCell<Vec<(&'static str, String)>>>);

impl Trace {
    #[inline]
    pub(super) fn off() -> Trace {
        Trace(None)
    }

    pub(super) fn record(replay: &dyn Fn(&Trace)) -> Vec<(&'static str, String)> {
        let trace = Trace(Some(RefCell::default()));
        replay(&trace);
        trace.0.unwrap_or_default().into_inner()
    }

    /// Passes on the value of the part that is spelled `text`.
    #[inline(always)]
    pub fn note<V: Value>(&self, text: &'static str, value: Known<V>) -> Known<V> {
        match &self.0 {
            Some(notes) => push(notes, text, value),
            None => value,
        }
    }
}

#[cold]
fn push<V: Value>(notes: &RefCell<Vec<(&'static str, String)>>, text: &'static str, value: Known<V>) -> Known<V> {
    let mut notes = notes.borrow_mut();
    if notes.iter().all(|(noted, _)| *noted != text) {
        let shown = match &value {
            Ok(value) => value.show(),
            Err(Gap::Unknown) => "null".to_owned(),
            Err(Gap::Arithmetic) => "(cannot be computed)".to_owned(),
        };
        notes.push((text, shown));
    }
    value
}
