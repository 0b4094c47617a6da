//! What a root has besides: `Document`, its entry in the registry, and the checks of its providers and its lock.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt as _;
use syn::spanned::Spanned as _;

use super::at;
use super::shape::{flags, list};
use crate::ast::Item;
use crate::attr::PROVIDERS;
use crate::attr::history::Migration;
use crate::dotted::Dotted;

pub(super) fn items(item: &Item<'_>) -> Option<TokenStream> {
    let (attrs, ident) = (&item.attrs, &item.input.ident);
    let name = attrs.document.as_ref()?;
    // In a fixed order, so that the order in the attribute changes no exported file.
    let providers: Vec<(&str, TokenStream, Span)> = PROVIDERS
        .into_iter()
        .filter_map(|(key, variant)| {
            let span = match &attrs.providers {
                Some(listed) => listed.iter().find(|provider| *provider == key)?.span(),
                None => attrs.span("document").filter(|_| key == "openai")?,
            };
            let variant = Ident::new(variant, Span::call_site());
            Some((key, quote!(__x::Dialect::#variant), span))
        })
        .collect();
    let root = quote!(<#ident as __x::Document>::__ROOT);
    let limits = providers.iter().map(|(_, dialect, span)| limits(&root, dialect, *span));
    let keys: Vec<&str> = providers.iter().map(|(key, ..)| *key).collect();
    let lock = attrs.span("locked").map(|span| super::lock::check(&root, &name.value(), &keys, span));

    let (version, prompt, max_bytes) = (attrs.version.iter(), attrs.prompt.iter(), attrs.max_bytes.iter());
    let (locked, context) = (flags([("locked", lock.is_some())]), context_items(item));
    let key = list("key", attrs.key.iter().map(Dotted::names).map(|names| quote!(&[#(#names),*])));
    let migrations = list("migrations", attrs.migrations.iter().map(migration));
    let (dialects, rust_name) = (providers.iter().map(|(_, dialect, _)| dialect), ident.unraw().to_string());
    let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
    Some(quote! {
        #[automatically_derived]
        impl __x::Document for #ident {
            const __ROOT: &'static __x::Root = &__x::Root {
                name: #name,
                #(version: #version,)*
                #(prompt: #prompt,)*
                providers: &[#(#dialects),*],
                #locked
                #(max_bytes: #max_bytes,)*
                shape: <Self as __x::Extract>::__SHAPE,
                package: #package,
                rust_path: ::core::concat!(::core::module_path!(), "::", #rust_name),
                #key
                #migrations
                ..__x::Root::PLAIN
            };
            #context
        }
        __x::inventory::submit!(__x::Registered(<#ident as __x::Document>::__ANY));
        __x::schema::json_schema_impl!(#ident);
        #(#limits)*
        #lock
    })
}

fn migration(step: &Migration) -> TokenStream {
    let (from, function, text) = (step.from.number, &step.function, crate::rule::path(&step.function.path));
    quote_spanned!(at(function.span())=> __x::Migration { from: #from, function: #text, run: #function })
}

pub(super) fn context_items(item: &Item<'_>) -> TokenStream {
    let context = item.attrs.context.as_ref().map_or_else(|| quote!(()), |context| quote!(#context));
    quote! {
        type Context = #context;
        #[inline]
        fn __lend(__context: &Self::Context) -> &<Self::__Context as __x::Need>::State { __context }
    }
}

/// Items that fail the build at `span` when `root`, a constant `&'static Root`, is past the limits of `dialect`, a
/// constant `Dialect`.
fn limits(root: &TokenStream, dialect: &TokenStream, span: Span) -> TokenStream {
    // The panic stands in the user's crate, so that the error underlines the provider and shows no frame of ours.
    let fail = quote_spanned!(span=> ::core::panic!("{}", __past_limits.as_str()));
    let message = quote_spanned!(span=> __past_limits);
    quote! {
        const _: () = if let ::core::option::Option::Some(#message) = __x::schema::build_error(#root, #dialect) {
            #fail
        };
    }
}
