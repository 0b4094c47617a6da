//! The calls that give a value's wire form.

use proc_macro2::TokenStream;
use quote::quote;

use super::{bind_described, bind_values, described, is_merged, qualified, value};
use crate::ast::{Body, Enum, Fields, Item, Style, Tagging};

pub(super) fn functions(item: &Item<'_>) -> TokenStream {
    match &item.body {
        Body::Struct(fields) => {
            let (pattern, members) = (bind_values(quote!(Self), fields), members(item, fields, 0));
            quote!(fn __write_fields(&self, __sink: &mut __x::Sink<'_>) { let #pattern = self; #members })
        }
        Body::Newtype(fields) => {
            let (pattern, inner) = (bind_values(quote!(Self), fields), inner(fields, 0));
            let merged = fields.wire.iter().filter(|field| !field.attrs.has("from_str")).map(qualified);
            quote! {
                fn __write(&self, __sink: &mut __x::Sink<'_>) { let #pattern = self; #inner }
                #(fn __write_fields(&self, __sink: &mut __x::Sink<'_>) { let #pattern = self; #merged::__write_fields(__value0, __sink); })*
            }
        }
        Body::Enum(body) => {
            let arms = variants(item, body);
            quote!(fn __write(&self, __sink: &mut __x::Sink<'_>) { match self { #arms } })
        }
    }
}

fn variants(item: &Item<'_>, body: &Enum<'_>) -> TokenStream {
    let object =
        |members: TokenStream| quote!(__sink(__x::Token::OpenObject); #members __sink(__x::Token::CloseObject););
    let key = |key: &str| quote!(__sink(__x::Token::Key(#key)););
    let name = |name: &str| quote!(__sink(__x::Token::Variant(#name)););
    let arms = body.variants.iter().enumerate().map(|(index, variant)| {
        let (ident, fields, own_name) = (variant.ident, &variant.fields, name(&variant.name.text));
        let data = || match variant.style {
            Style::Unit => quote!(__sink(__x::Token::Null);),
            Style::Newtype => inner(fields, index),
            Style::Struct => object(members(item, fields, index)),
        };
        let tokens = match (&body.tagging, variant.style) {
            (Tagging::External, Style::Unit) => own_name,
            (Tagging::External, _) => object([key(&variant.name.text), data()].into_iter().collect()),
            (Tagging::Internal(tag) | Tagging::Adjacent(tag, _), Style::Unit) => {
                object([key(tag), own_name].into_iter().collect())
            }
            (Tagging::Internal(tag), _) => {
                object([key(tag), own_name, members(item, fields, index)].into_iter().collect())
            }
            (Tagging::Adjacent(tag, content), _) => {
                object([key(tag), own_name, key(content), data()].into_iter().collect())
            }
            (Tagging::Untagged, _) => data(),
        };
        let pattern = bind_values(quote!(Self::#ident), fields);
        quote!(#pattern => { #tokens })
    });
    // A skipped variant has no wire form. Its name fails gate 2, where a null could pass.
    let skipped = body.skipped.iter().map(|variant| {
        let (ident, own_name) = (variant.ident, name(&variant.name.text));
        quote!(Self::#ident { .. } => { #own_name })
    });
    arms.chain(skipped).collect()
}

fn inner(fields: &Fields<'_>, variant: usize) -> TokenStream {
    let (bound, ty) = (bind_described(fields, variant, quote!(return)), fields.wire.iter().map(qualified));
    quote!(#bound __sink(__x::Token::Inner(__field0)); #(#ty::__write(__value0, __sink);)*)
}

fn members(item: &Item<'_>, fields: &Fields<'_>, variant: usize) -> TokenStream {
    let writes = fields.wire.iter().enumerate().map(|(index, field)| {
        let (ty, described, value) = (qualified(field), described(index), value(index));
        if is_merged(item, field) {
            quote!(#ty::__write_fields(#value, __sink);)
        } else {
            quote!(#ty::__write_member(#value, #described, __sink);)
        }
    });
    [bind_described(fields, variant, quote!(return))].into_iter().chain(writes).collect()
}
