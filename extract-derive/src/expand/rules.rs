//! The calls of gate 3: each field's own checks, children first, and then the type's rules.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens as _, format_ident, quote, quote_spanned};
use syn::ext::IdentExt as _;
use syn::parse_quote;
use syn::spanned::Spanned as _;

use super::expression::Scope;
use super::{at, bind_values, qualified, value};
use crate::ast::{Body, Field, Fields, Item, Tagging};
use crate::rule::{Base, Kind, Rule, Test};

pub(super) fn functions(item: &Item<'_>) -> TokenStream {
    let arms = match &item.body {
        Body::Struct(fields) | Body::Newtype(fields) => arm(item, &quote!(Self), fields, 0, None),
        Body::Enum(body) => {
            let arms = body.variants.iter().enumerate().map(|(index, variant)| {
                let key = match &body.tagging {
                    Tagging::External => Some(variant.name.text.as_str()),
                    Tagging::Adjacent(_, content) => Some(content.as_str()),
                    Tagging::Internal(_) | Tagging::Untagged => None,
                };
                let ident = variant.ident;
                arm(item, &quote!(Self::#ident), &variant.fields, index, key)
            });
            arms.chain((!body.skipped.is_empty()).then(|| quote!(_ => {}))).collect()
        }
    };
    let rules = item.attrs.rules.iter().enumerate().map(|(index, declared)| rule(item, index, declared));
    let is_blank = newtype_field(item).map(|field| {
        let (ty, member) = (qualified(field), &field.member);
        quote!(#[inline] fn __is_blank(&self) -> __x::bool { #ty::__is_blank(&self.#member) })
    });
    quote! {
        #[inline]
        fn __rules(&self, __context: &<Self::__Context as __x::Need>::State, __path: &__x::Path<'_>, __run: &mut __x::Run<'_>) {
            match self { #arms }
            #(#rules)*
        }
        #is_blank
    }
}

fn newtype_field<'a>(item: &'a Item<'_>) -> Option<&'a Field<'a>> {
    if let Body::Newtype(fields) = &item.body { fields.wire.first() } else { None }
}

/// The checks of one variant's fields. `key` leads from the enum to the variant's data.
fn arm(item: &Item<'_>, path: &TokenStream, fields: &Fields<'_>, variant: usize, key: Option<&str>) -> TokenStream {
    let step = key.map(|key| quote!(let __path = &__path.key(#key);));
    let checks = fields.wire.iter().enumerate().map(|(index, field)| {
        let (ty, value, name) = (qualified(field), value(index), &field.name.text);
        let has_key = matches!(field.member, syn::Member::Named(_))
            && !field.is_flattened()
            && !matches!(item.body, Body::Newtype(_));
        let path = if has_key { quote!(&__path.key(#name)) } else { quote!(__path) };
        let children = (!field.attrs.has("from_str")).then(|| match has_key {
            true => children(field, "__rules_under", &quote!(#value, __context, __path, #name, __run)),
            false => children(field, "__rules_inside", &quote!(#value, __context, __path, __run)),
        });
        let needed = field.attrs.has("needed").then(|| quote!(__run.needed(#path, #ty::__is_blank(#value));));
        let of_leaves = |check: TokenStream| {
            let described = quote!(&<Self as __x::Extract>::__SHAPE.own_fields(#variant)[#index]);
            quote!(__run.#check(#path, #described, &|__sink| #ty::__write(#value, __sink));)
        };
        let identifier = field.attrs.identifier.is_some().then(|| of_leaves(quote!(identifier)));
        let grounded = field.attrs.has("grounded").then(|| of_leaves(quote!(grounded)));
        let complete = field.attrs.has("complete").then(|| quote!(__run.complete(#path);));
        quote!(#children #needed #identifier #grounded #complete)
    });
    let pattern = bind_values(path, fields);
    quote!(#pattern => { #step #(#checks)* })
}

/// The call that runs a field's rules. It spans exactly the field's type, so that a type without the trait
/// gives the same error here as elsewhere, and the compiler reports it once.
fn children(field: &Field<'_>, function: &str, arguments: &TokenStream) -> TokenStream {
    let (ty, first, function) = (field.ty, field.ty.span(), format_ident!("{function}"));
    let last = ty.to_token_stream().into_iter().last().map_or(first, |token| token.span());
    let (open, lender, arguments) =
        (quote_spanned!(first=> <), quote_spanned!(first=> Self::__Context), quote_spanned!(last=> >(#arguments)));
    quote!(#open #ty as __x::Extract>::#function::<#lender #arguments;)
}

fn rule(item: &Item<'_>, index: usize, rule: &Rule) -> TokenStream {
    let site = quote!(__x::Site { shape: <Self as __x::Extract>::__SHAPE, rule: #index, path: __path });
    let scope = Scope { item, within: rule.within.as_ref(), traced: true };
    let told = rule.explain.iter().flat_map(|explain| &explain.expressions).map(|expr| {
        let value = Scope { within: None, ..scope.untraced() }.tokens(expr);
        quote_spanned!(at(expr.span)=> __trace.tell(|| #value);)
    });
    let told: TokenStream = told.collect();
    let after_told = |tokens: TokenStream| if told.is_empty() { tokens } else { quote!({ #told #tokens }) };
    let expr = match &rule.test {
        Test::Function(function) => {
            let call = quote_spanned!(at(function.span())=> __x::functions::Function::run(#function, self, __context));
            return if told.is_empty() {
                quote!(__run.function(#site, #call);)
            } else {
                quote!(__run.explained(#site, #call, &|__trace| { #told });)
            };
        }
        Test::Expression(expr) => expr.bare(),
    };
    let Some((function, list, parameters)) = rule.over_items() else {
        let holds = after_told(scope.tokens(expr));
        return quote!(__run.rule(#site, #[inline(always)] |__trace| #holds););
    };
    let names = match &list.bare().kind {
        Kind::Place(Base::Field(first), members) => idents(item, &[std::slice::from_ref(first), members].concat()),
        Kind::Place(_, members) => members.iter().map(|member| member.unraw().to_string()).collect(),
        _ => Vec::new(),
    };
    let (span, list) = (at(function.span()), scope.untraced().tokens(list));
    let closure = |body: TokenStream| quote_spanned!(span=> #[inline(always)] |__trace, #(#parameters),*| #body);
    let arguments = match &expr.kind {
        Kind::Running(running) => {
            let (start, noted_start) = (scope.untraced().tokens(&running.start), scope.side(&running.start));
            let (amount, balance) = (scope.closure(&running.amount), scope.side(&running.balance.body));
            let (balance, equal) =
                (closure(quote!({ #told __trace.aside(|| #noted_start); #balance })), scope.equal(span));
            quote!((#list, #start), #amount, #balance, #equal)
        }
        Kind::Over(_, _, each) => {
            let holds = closure(after_told(scope.tokens(&each.body)));
            quote!(#list, #holds)
        }
        _ => TokenStream::new(),
    };
    quote_spanned!(span=> __run.#function(#site, &[#(#names),*], #arguments);)
}

/// A dotted name as the steps through the shape, in which the field of a `transparent` struct is no step.
pub(super) fn idents(item: &Item<'_>, dotted: &[Ident]) -> Vec<String> {
    dotted
        .iter()
        .skip(usize::from(matches!(item.body, Body::Newtype(_))))
        .map(|ident| ident.unraw().to_string())
        .collect()
}

/// The impl that lets other types' rules use this one.
pub(super) fn operand(item: &Item<'_>) -> TokenStream {
    let (ident, mut generics) = (&item.input.ident, item.input.generics.clone());
    generics.params.insert(0, parse_quote!('__a));
    let (view, body) = match newtype_field(item) {
        None => (quote!(&'__a Self), quote!(__x::Ok(self))),
        Some(field) if field.attrs.has("from_str") => {
            let (ty, member) = (qualified(field), &field.member);
            if !item.input.generics.params.is_empty() {
                generics.where_clause = super::bounds::generics(item).where_clause;
            }
            (quote!(__x::Text<'__a>), quote!(#ty::__view(&self.#member)))
        }
        Some(Field { ty, member, .. }) => {
            generics.params.push(parse_quote!(__View));
            generics.make_where_clause().predicates.push(parse_quote!(#ty: __x::Operand<'__a, __View>));
            (quote!(__View), quote!(__x::Operand::view(&self.#member)))
        }
    };
    let ((impl_generics, _, where_clause), (_, type_generics, _)) =
        (generics.split_for_impl(), item.input.generics.split_for_impl());
    quote! {
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #impl_generics __x::Operand<'__a, #view> for #ident #type_generics #where_clause {
            #[inline]
            fn view(&'__a self) -> __x::Known<#view> { #body }
        }
    }
}
