//! The name by which the user's crate knows `extract-core`.

use std::sync::LazyLock;

use proc_macro2::{Span, TokenStream};
use quote::quote;

/// Cargo tells the compiler each dependency's name as `--extern NAME=DIR/libextract_core-HASH.rlib`, which shows a
/// rename without any manifest being read.
static EXTERN_NAME: LazyLock<Option<String>> = LazyLock::new(|| {
    std::env::args_os().find_map(|argument| {
        let (name, file) = argument.to_str()?.split_once('=')?;
        let is_core = std::path::Path::new(file).file_name()?.to_str()?.starts_with("libextract_core-");
        (is_core && syn::parse_str::<syn::Ident>(name).is_ok()).then(|| name.to_owned())
    })
});

/// The path of `extract_core::__private`, given the type's own `crate = PATH`, if it has one.
pub(crate) fn private(given: Option<&syn::Path>) -> TokenStream {
    match (given, &*EXTERN_NAME) {
        (Some(path), _) => quote!(#path::__private),
        (None, Some(name)) => {
            let name = syn::Ident::new(name, Span::call_site());
            quote!(::#name::__private)
        }
        // The prelude brings this name with it, wherever it is re-exported.
        (None, None) => quote!(extract_core::__private),
    }
}
