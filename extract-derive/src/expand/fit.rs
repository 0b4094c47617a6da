//! The calls that hold a declaration against its types while compiling, each on the tokens that it is about.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens as _, quote, quote_spanned};
use syn::spanned::Spanned as _;

use super::{at, described, is_merged};
use crate::ast::Item;

/// Statements over `__shape`, the type's shape.
pub(super) fn checks(item: &Item<'_>) -> TokenStream {
    let mut checks = TokenStream::new();
    for (variant, fields) in item.groups().into_iter().enumerate() {
        let names = (0..fields.wire.len()).map(described);
        checks.extend(quote!(let [#(#names),*] = __shape.own_fields(#variant) else { ::core::unreachable!() };));
        for (index, field) in fields.wire.iter().enumerate() {
            let own = described(index).into_token_stream();
            checks.extend(call(field.ty.span(), "field", &own));
            if is_merged(item, field) {
                let span = field.attrs.serde.flatten.unwrap_or_else(|| field.ty.span());
                checks.extend(call(span, "merged", &quote!(__shape, #variant, #index)));
            }
            for key in ["needed", "grounded", "since", "long", "complete"] {
                checks.extend(field.attrs.span(key).map(|span| call(span, key, &own)));
            }
            checks.extend(field.attrs.identifier.as_ref().map(|key| call(key.span(), "identifier", &own)));
            for (place, constraint) in field.attrs.constraints.iter().enumerate() {
                checks.extend(call(constraint.key.span(), "constraint", &quote!(#own, #place)));
            }
        }
    }
    for rule in &item.attrs.rules {
        if rule.at.len() > 1 {
            checks.extend(follow(item, "at", &rule.at));
        }
        checks.extend(rule.reads.iter().flat_map(|read| follow(item, "reads", &read.0)));
    }
    checks.extend(item.attrs.key.iter().flat_map(|part| follow(item, "key", &part.0)));
    checks.extend(item.attrs.span("document").map(|span| call(span, "cycles", &quote!(__shape))));
    checks
}

/// The check of a dotted name, at its last part.
fn follow(item: &Item<'_>, function: &str, dotted: &[Ident]) -> Option<TokenStream> {
    let idents = super::rules::idents(item, dotted);
    Some(call(dotted.last()?.span(), function, &quote!(__shape, &[#(#idents),*])))
}

fn call(span: Span, function: &str, arguments: &TokenStream) -> TokenStream {
    let function = Ident::new(function, at(span));
    quote_spanned!(at(span)=> __x::fit::#function(#arguments);)
}
