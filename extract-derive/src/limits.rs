//! Emits the build-time check of a provider's limits.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

/// Items that fail the build at `span` when `root`, a constant `&'static Root`, is past the limits of `dialect`, a
/// constant `Dialect`. `private` is the path of `extract_core::__private`.
pub(crate) fn check(root: &TokenStream, dialect: &TokenStream, span: Span, private: &TokenStream) -> TokenStream {
    // The panic stands in the user's crate, so that the error underlines the provider and shows no frame of ours.
    let fail = quote_spanned!(span=> ::core::panic!("{}", __past_limits.as_str()));
    let message = quote_spanned!(span=> __past_limits);
    quote! {
        const _: () = if let ::core::option::Option::Some(#message) = #private::schema::build_error(#root, #dialect) {
            #fail
        };
    }
}
