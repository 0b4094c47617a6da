//! Emits the build-time comparison of a `locked` type with its exported files.
//!
//! The files are hashed by the macro, as constant evaluation is too slow for them. The shape is compared in constant code,
//! which alone sees nested types.

use std::path::{Path, PathBuf};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::exported::{Fault, Files};

/// The xtask's alias sets it, so that the xtask builds while the files are stale.
const UPDATE: &str = "EXTRACT_UPDATE";

/// Items that fail the build at `span` when the files of the document `name` are stale. `root` is a constant
/// `&'static Root`, and `providers` are the dialects' names.
pub(super) fn check(root: &TokenStream, name: &str, providers: &[&str], span: Span) -> TokenStream {
    // This makes Cargo expand the derive again when the variable changes.
    let watch_variable = quote!(
        const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!(#UPDATE);
    );
    let (None, Some(package)) = (std::env::var_os(UPDATE), std::env::var_os("CARGO_MANIFEST_DIR")) else {
        return watch_variable;
    };
    let package = PathBuf::from(package);
    let alias = alias(&package);
    let advice = format!("Run `cargo {alias} check` to see what that breaks, and `cargo {alias} export` to accept it");
    let mut files = Files { folder: package.join("schemas"), read: Vec::new() };
    let (parts, fault) = match files.verify(name, providers) {
        Ok(parts) => (parts, String::new()),
        Err(Fault::Stale(fault)) => (Vec::new(), format!("{fault}. Run `cargo {alias} export`")),
        Err(Fault::Other(fault)) => (Vec::new(), fault),
    };
    let watched = files.read;
    let room = parts.len() + 1;
    let parts = parts.iter().map(|(fingerprint, label)| quote!((#fingerprint, #label)));
    let failure = if is_surely_local() { panic_on_drift(span) } else { lint_on_drift(name, &advice, span) };
    let drift = quote_spanned!(span=> __EXTRACT_DRIFT);
    quote! {
        #watch_variable
        const _: () = {
            #(const _: &[::core::primitive::u8] =
                ::core::include_bytes!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/schemas/", #watched));)*
            #[allow(long_running_const_eval)]
            const #drift: &::core::option::Option<__x::ConstText> = &__x::lock::drift::<#room>(
                #root,
                __x::lock::Locked { parts: &[#(#parts),*], fault: #fault, advice: #advice },
            );
            #failure
        };
    }
}

/// The alias that runs the commands. It is not `xtask` in a project that had one of its own.
fn alias(package: &Path) -> String {
    let in_folder = |folder: &Path| {
        let config = std::fs::read_to_string(folder.join(".cargo/config.toml")).ok()?;
        let settings = config.lines().filter_map(|line| line.split_once('=')).map(|(key, value)| (key.trim(), value));
        let mut aliases = settings.filter(|(key, value)| value.contains(UPDATE) && !key.contains(['#', '"', ' ']));
        aliases.next().map(|(key, _)| key.trim_start_matches("alias.").to_owned())
    };
    package.ancestors().find_map(in_folder).unwrap_or_else(|| "xtask".to_owned())
}

/// Cargo caps the lints of a crate that came from git or a registry, and of no other. Some hosts hide the compiler's
/// arguments from a macro, and a long command line comes in a file.
fn is_surely_local() -> bool {
    let arguments: Vec<_> = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let has = |start: &str| arguments.iter().any(|argument| argument.starts_with(start));
    has("--crate-name") && !has("--cap-lints") && !has("@")
}

/// A panic can name the field, and would fire in a dependency too.
fn panic_on_drift(span: Span) -> TokenStream {
    let panic = quote_spanned!(span=> ::core::panic!("{}", __extract_message.as_str()));
    let message = quote_spanned!(span=> __extract_message);
    let drift = quote_spanned!(span=> __EXTRACT_DRIFT);
    quote!(if let ::core::option::Option::Some(#message) = #drift { #panic })
}

/// A lint has a fixed text, and is silent where lints are capped.
fn lint_on_drift(name: &str, advice: &str, span: Span) -> TokenStream {
    let note = format!("the document `{name}` no longer matches its files in schemas/. {advice}");
    quote_spanned! {span=>
        struct __Schemas<const STALE: ::core::primitive::bool>;
        #[allow(dead_code)]
        impl __Schemas<false> {
            const fn locked() {}
        }
        #[allow(dead_code)]
        impl __Schemas<true> {
            #[deprecated(note = #note)]
            const fn locked() {}
        }
        #[deny(deprecated)]
        const _: () = __Schemas::<{ __EXTRACT_DRIFT.is_some() }>::locked();
    }
}
