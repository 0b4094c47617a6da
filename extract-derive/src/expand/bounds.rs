//! The bounds of a generic type's impl.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens as _;
use syn::{Generics, parse_quote};

use crate::ast::{Field, Item};

pub(super) fn generics(item: &Item<'_>) -> Generics {
    let mut generics = item.input.generics.clone();
    if generics.params.is_empty() {
        return generics;
    }
    let (need, predicates) = (super::need(item), &mut generics.make_where_clause().predicates);
    let parameters: Vec<&Ident> = item.input.generics.type_params().map(|parameter| &parameter.ident).collect();
    let is_generic =
        |field: &&Field<'_>| parameters.iter().any(|parameter| mentions(field.ty.to_token_stream(), parameter));
    predicates.push(parse_quote!(Self: 'static));
    predicates.extend(
        wire_parameters(item).map(|parameter| -> syn::WherePredicate { parse_quote!(#parameter: __x::Extract) }),
    );
    for fields in item.groups() {
        for field in fields.wire.iter().filter(is_generic).filter(|field| !field.attrs.has("recursive")) {
            let ty = field.ty;
            if field.attrs.has("from_str") {
                for parameter in parameters.iter().filter(|parameter| mentions(ty.to_token_stream(), parameter)) {
                    predicates.push(parse_quote!(#parameter: ::core::str::FromStr + ::core::fmt::Display));
                }
            } else {
                predicates.push(parse_quote!(#ty: __x::Extract));
                predicates.push(parse_quote!(#need: __x::Lends<<#ty as __x::Extract>::__Context>));
            }
        }
        for Field { ty, .. } in
            fields.skipped.iter().filter(is_generic).filter(|field| field.attrs.serde.default.is_none())
        {
            predicates.push(parse_quote!(#ty: ::core::default::Default));
        }
    }
    generics
}

/// The type parameters that stand on the wire as themselves. One in a `PhantomData` needs no `Extract`.
pub(super) fn wire_parameters<'a>(item: &'a Item<'_>) -> impl Iterator<Item = &'a Ident> {
    let is_on_wire = |parameter: &&Ident| {
        let mut fields = item.groups().into_iter().flat_map(|fields| &fields.wire);
        fields.any(|field| !field.attrs.has("from_str") && mentions(field.ty.to_token_stream(), parameter))
    };
    item.input.generics.type_params().map(|parameter| &parameter.ident).filter(is_on_wire)
}

fn mentions(tokens: TokenStream, parameter: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *parameter,
        TokenTree::Group(group) => mentions(group.stream(), parameter),
        _ => false,
    })
}
