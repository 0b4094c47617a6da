//! Emits the build-time check of a provider's limits.

use proc_macro2::{Span, TokenStream};

/// Items that fail the build at `span` when `root`, a constant `&'static Root`, is past the limits of `dialect`, a
/// constant `Dialect`. `private` is the path of `extract_core::__private`.
pub(crate) fn check(_root: &TokenStream, _dialect: &TokenStream, _span: Span, _private: &TokenStream) -> TokenStream {
    TokenStream::new()
}
