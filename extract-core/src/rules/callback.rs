//! The function of `rule(NAME, with = FUNCTION)`: the signatures that it may have, and what its answer means.

use std::marker::PhantomData;

use super::{Gap, Known};

/// What a rule's function said.
pub struct Verdict {
    pub(super) holds: Known<bool>,
    /// Why it does not hold, for a clerk. This is document data.
    pub(super) words: Option<String>,
}

/// A function that a rule can call. The compiler infers `Signature`.
#[diagnostic::on_unimplemented(
    message = "this is no function that a rule can call",
    label = "expected `fn(&{T}) -> bool`",
    note = "it may return `Option<bool>`, where `None` is unknown, or `Result<(), String>` with words for a clerk",
    note = "on a type with `#[extract(context = C)]`, it may be `fn(&{T}, &C) -> bool`"
)]
pub trait Function<T, C: ?Sized, Signature> {
    /// Calls it.
    fn run(self, value: &T, context: &C) -> Verdict;
}

/// A function that takes the value alone.
pub struct Alone<R>(PhantomData<R>);

/// A function that takes the context too.
pub struct WithContext<R>(PhantomData<R>);

#[diagnostic::do_not_recommend]
impl<T, C: ?Sized, Kind, R: Answer<Kind>, F: FnOnce(&T) -> R> Function<T, C, Alone<(R, Kind)>> for F {
    #[inline]
    fn run(self, value: &T, _: &C) -> Verdict {
        self(value).verdict()
    }
}

#[diagnostic::do_not_recommend]
impl<T, C: ?Sized, Kind, R: Answer<Kind>, F: FnOnce(&T, &C) -> R> Function<T, C, WithContext<(R, Kind)>> for F {
    #[inline]
    fn run(self, value: &T, context: &C) -> Verdict {
        self(value, context).verdict()
    }
}

/// What a rule's function may return. `Kind` keeps the two impls apart.
pub trait Answer<Kind> {
    /// What it means.
    fn verdict(self) -> Verdict;
}

/// An answer without words.
pub enum Bare {}

/// An answer with words.
pub enum Worded {}

impl<R: Into<Option<bool>>> Answer<Bare> for R {
    #[inline]
    fn verdict(self) -> Verdict {
        Verdict { holds: self.into().ok_or(Gap::Unknown), words: None }
    }
}

impl Answer<Worded> for Result<(), String> {
    #[inline]
    fn verdict(self) -> Verdict {
        Verdict { holds: Ok(self.is_ok()), words: self.err() }
    }
}
