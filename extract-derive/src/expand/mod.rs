//! From the checked model to tokens. All output stands in an anonymous constant, where `__x` is
//! `extract_core::__private`, and names nothing that the user could have shadowed.

mod bounds;
mod expression;
mod fit;
mod lock;
mod read;
mod root;
mod rules;
mod shape;
mod write;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::ast::{Body, Field, Fields, Item};

pub(crate) fn derive(item: &Item<'_>) -> TokenStream {
    let (ident, generics) = (&item.input.ident, bounds::generics(item));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let (id, shape, need) = (shape::id(item), shape::shape(item), need(item));
    let (read, write, rules) = (read::functions(item), write::functions(item), rules::functions(item));
    let (operand, root, checks) = (rules::operand(item), root::items(item), fit::checks(item));
    // A free constant is evaluated by `cargo check`. A generic type has none, so its checks run with its shape.
    let (shape, checks) = if generics.params.is_empty() {
        (shape, quote!(const _: () = { let __shape = <#ident as __x::Extract>::__SHAPE; #checks };))
    } else {
        (quote!({ let __shape: &'static __x::Shape = const { #shape }; #checks __shape }), TokenStream::new())
    };
    wrap(
        item,
        quote! {
            #[automatically_derived]
            impl #impl_generics __x::Extract for #ident #type_generics #where_clause {
                const __SHAPE: &'static __x::Shape = #shape;
                const __ID: __x::u64 = #id;
                type __Context = #need;
                #read
                #write
                #rules
            }
            #operand
            #checks
            #root
        },
    )
}

/// The errors, inside impls that keep them from causing others wherever the type is used.
pub(crate) fn fallback(item: &Item<'_>, error: &syn::Error) -> TokenStream {
    let (ident, mut generics, error) = (&item.input.ident, item.input.generics.clone(), error.to_compile_error());
    let (need, operand) = (need(item), rules::operand(item));
    generics.make_where_clause().predicates.push(syn::parse_quote!(Self: 'static));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let root = item.attrs.has("document").then(|| {
        let context = root::context_items(item);
        quote! {
            impl #impl_generics __x::Document for #ident #type_generics #where_clause {
                const __ROOT: &'static __x::Root = ::core::unreachable!();
                #context
            }
        }
    });
    wrap(
        item,
        quote! {
            impl #impl_generics __x::Extract for #ident #type_generics #where_clause {
                const __SHAPE: &'static __x::Shape = { #error };
                const __ID: __x::u64 = 0;
                type __Context = #need;
            }
            #operand
            #root
        },
    )
}

fn wrap(item: &Item<'_>, items: TokenStream) -> TokenStream {
    let private = crate::crate_path::private(item.attrs.crate_path.as_ref());
    quote! {
        #[allow(deprecated, long_running_const_eval, private_bounds)]
        const _: () = {
            use #private as __x;
            #items
        };
    }
}

fn need(item: &Item<'_>) -> TokenStream {
    item.attrs.context.as_ref().map_or_else(|| quote!(__x::NoContext), |context| quote!(__x::Needs<#context>))
}

/// A span at the user's tokens that still counts as generated code, so errors point there and lints keep quiet.
fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The field's type as its trait. Every use is spelled alike, so the compiler reports a wrong type once.
fn qualified(field: &Field<'_>) -> TokenStream {
    let ty = field.ty;
    if field.attrs.has("from_str") { quote!(<#ty as __x::Parsed<_>>) } else { quote!(<#ty as __x::Extract>) }
}

/// The variable that holds the value of the field at `index`.
fn value(index: usize) -> Ident {
    format_ident!("__value{index}")
}

/// The variable that holds the shape of the field at `index`.
fn described(index: usize) -> Ident {
    format_ident!("__field{index}")
}

/// Binds the [`described`] variables, from the shape's fields of `variant`. The `else` cannot be reached.
fn bind_described(fields: &Fields<'_>, variant: usize, otherwise: TokenStream) -> TokenStream {
    let names = (0..fields.wire.len()).map(described);
    quote!(let [#(#names),*] = <Self as __x::Extract>::__SHAPE.own_fields(#variant) else { #otherwise };)
}

/// A pattern that binds the [`value`] variables.
fn bind_values(path: impl ToTokens, fields: &Fields<'_>) -> TokenStream {
    let (members, values) = (fields.wire.iter().map(|field| &field.member), (0..fields.wire.len()).map(value));
    quote!(#path { #(#members: #values,)* .. })
}

/// Whether the keys of this field stand in the enclosing object.
fn is_merged(item: &Item<'_>, field: &Field<'_>) -> bool {
    let is_tagged = matches!(&item.body, Body::Enum(body) if matches!(body.tagging, crate::ast::Tagging::Internal(_)));
    field.is_flattened() || (is_tagged && matches!(field.member, syn::Member::Unnamed(_)))
}
