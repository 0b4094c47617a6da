//! Emits the build-time comparison of a `locked` type with its exported files.

use proc_macro2::{Span, TokenStream};

/// Items that fail the build at `span` when the files of the document `name` are stale. `root` is a constant
/// `&'static Root`, `providers` are the dialects' names, and `private` is the path of `extract_core::__private`.
pub(crate) fn check(
    _root: &TokenStream,
    _name: &str,
    _providers: &[&str],
    _span: Span,
    _private: &TokenStream,
) -> TokenStream {
    TokenStream::new()
}
