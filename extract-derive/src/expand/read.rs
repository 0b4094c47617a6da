//! The calls that read a value: gates 1 and 2.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned as _;

use super::{at, bind_described, described, is_merged, qualified, value};
use crate::ast::{Body, Enum, Fields, Item, Style, Tagging};

pub(super) fn functions(item: &Item<'_>) -> TokenStream {
    let body = match &item.body {
        Body::Struct(fields) => {
            let body = members(item, fields, 0, &quote!(Self));
            return quote! {
                #[inline]
                fn __read_fields(__reader: &mut __x::Reader<'_>, __members: &mut __x::Members) -> __x::Option<Self> { #body }
            };
        }
        Body::Newtype(fields) => {
            let (inner, built) = (fields.wire.iter().map(qualified), build(&quote!(Self), fields));
            let merged = fields.wire.iter().filter(|field| !field.attrs.has("from_str")).map(qualified);
            let bound = bind_described(fields, 0, quote!(return __x::None));
            return quote! {
                #[inline]
                fn __read(__reader: &mut __x::Reader<'_>, __checks: &__x::Checks<'_>) -> __x::Option<Self> {
                    #bound
                    #(#inner::__read(__reader, &__checks.and(__field0)).map(|__value0| #built))*
                }
                #(fn __read_fields(__reader: &mut __x::Reader<'_>, __members: &mut __x::Members) -> __x::Option<Self> {
                    #merged::__read_fields(__reader, __members).map(|__value0| #built)
                })*
            };
        }
        Body::Enum(body) => variants(item, body),
    };
    quote! {
        #[inline]
        fn __read(__reader: &mut __x::Reader<'_>, _: &__x::Checks<'_>) -> __x::Option<Self> { #body }
    }
}

fn variants(item: &Item<'_>, body: &Enum<'_>) -> TokenStream {
    let arms = body.variants.iter().enumerate().map(|(index, variant)| {
        let (ident, fields) = (variant.ident, &variant.fields);
        let path = quote!(Self::#ident);
        let data = match (variant.style, &body.tagging) {
            (Style::Unit, _) => quote!(__x::Some(#path)),
            (_, Tagging::Internal(_)) => members(item, fields, index, &path),
            (Style::Struct, _) => {
                let members = members(item, fields, index, &path);
                quote!(__reader.object(|__reader, __members| { #members }))
            }
            (Style::Newtype, _) => {
                let (bound, inner) =
                    (bind_described(fields, index, quote!(return __x::None)), fields.wire.iter().map(qualified));
                quote!(#bound #(#inner::__read(__reader, &__x::Checks::of(__field0)).map(#path))*)
            }
        };
        quote!(#index => { #data })
    });
    let choose = quote!(match __index { #(#arms)* _ => __x::None });
    let variants = quote!(<Self as __x::Extract>::__SHAPE.variants());
    match &body.tagging {
        Tagging::External if body.variants.iter().all(|variant| variant.style == Style::Unit) => {
            quote!(let __index = __reader.plain(#variants)?; #choose)
        }
        Tagging::External => quote!(__reader.external(#variants, |__reader, __index| #choose)),
        Tagging::Internal(tag) => quote!(__reader.internal(#variants, #tag, |__reader, __members, __index| #choose)),
        Tagging::Adjacent(tag, content) => {
            quote!(__reader.adjacent(#variants, #tag, #content, |__reader, __index| #choose))
        }
        Tagging::Untagged => quote!(__reader.untagged(#variants, |__reader, __index| #choose)),
    }
}

/// Reads every field of the open object, so that all faults are found, and then builds the value.
fn members(item: &Item<'_>, fields: &Fields<'_>, variant: usize, path: &TokenStream) -> TokenStream {
    let (bound, built) = (bind_described(fields, variant, quote!(return __x::None)), build(path, fields));
    let needs_escape = |name: &str| name.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..0x20));
    let unordered =
        fields.wire.iter().any(|field| needs_escape(&field.name.text)).then(|| quote!(__reader.unordered(__members);));
    let reads = fields.wire.iter().enumerate().map(|(index, field)| {
        let (ty, described) = (qualified(field), described(index));
        if is_merged(item, field) {
            quote!(#ty::__read_fields(__reader, __members))
        } else {
            quote!(__reader.field(__members, #described, #ty::__read))
        }
    });
    let values = (0..fields.wire.len()).map(value);
    quote! {
        #bound
        #unordered
        let (#(__x::Some(#values),)* true,) = (#(#reads,)* true,) else { return __x::None };
        __x::Some(#built)
    }
}

fn build(path: &TokenStream, fields: &Fields<'_>) -> TokenStream {
    let (members, values) = (fields.wire.iter().map(|field| &field.member), (0..fields.wire.len()).map(value));
    let skipped = fields.skipped.iter().map(|field| {
        let (member, ty) = (&field.member, field.ty);
        match &field.attrs.serde.default {
            Some(function) => quote!(#member: #function()),
            None => quote_spanned!(at(ty.span())=> #member: <#ty as ::core::default::Default>::default()),
        }
    });
    quote!(#path { #(#members: #values,)* #(#skipped,)* })
}
