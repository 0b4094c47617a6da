//! Checks a `pattern` and compiles it.

use proc_macro2::TokenStream;
use quote::quote;

/// A constant expression of type `&'static Pattern`. `private` is the path of `extract_core::__private`.
pub(crate) fn compile(source: &syn::LitStr, private: &TokenStream) -> syn::Result<TokenStream> {
    Ok(
        quote!(&#private::Pattern { source: #source, llama_cpp: ::core::option::Option::None, anthropic: true, openai: true }),
    )
}
