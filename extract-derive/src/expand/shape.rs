//! The constant shape.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt as _;
use syn::spanned::Spanned as _;

use super::{at, bounds, qualified};
use crate::ast::{Body, Field, Item, Name, Style, Tagging, Variant};
use crate::attr::Attrs;
use crate::attr::constraint::{Amount, Check, Constraint, End};
use crate::literal::Exact;
use crate::rule::{Base, Explain, Kind, Rule, Test};

pub(super) fn id(item: &Item<'_>) -> TokenStream {
    let ident = &item.input.ident;
    // Two types of one name in one module, as in two functions, differ in where the name is written.
    let place = format!("::{ident}:{}:{}", ident.span().unwrap().line(), ident.span().unwrap().column());
    let types = bounds::wire_parameters(item);
    let constants = item.input.generics.const_params().map(|parameter| &parameter.ident);
    quote! {
        __x::type_id(
            ::core::concat!(::core::module_path!(), #place, ":", ::core::line!()),
            &[#(<#types as __x::Extract>::__ID,)* #(#constants as __x::u64,)*],
        )
    }
}

pub(super) fn shape(item: &Item<'_>) -> TokenStream {
    let (name, description) = (item.input.ident.unraw().to_string(), description(&item.attrs));
    let arguments = bounds::wire_parameters(item);
    let body = match &item.body {
        Body::Struct(fields) => {
            let fields = fields.wire.iter().map(field);
            quote!(Struct(&[#(#fields),*]))
        }
        Body::Newtype(fields) => {
            let only = fields.wire.iter().map(field);
            quote!(Newtype(&#(#only)*))
        }
        Body::Enum(body) => {
            let variants = body.variants.iter().map(variant);
            let tagging = match &body.tagging {
                Tagging::External => quote!(External),
                Tagging::Internal(tag) => quote!(Internal(#tag)),
                Tagging::Adjacent(tag, content) => quote!(Adjacent(#tag, #content)),
                Tagging::Untagged => quote!(Untagged),
            };
            quote!(Enum(__x::Tagging::#tagging, &[#(#variants),*]))
        }
    };
    let rules = item.attrs.rules.iter().map(|declared| rule(item, declared));
    quote! {
        &__x::Shape::Named(&__x::Named {
            id: <Self as __x::Extract>::__ID,
            name: #name,
            arguments: &[#(<#arguments as __x::Extract>::__LINK),*],
            description: #description,
            body: __x::Body::#body,
            rules: &[#(#rules),*],
        })
    }
}

fn description(attrs: &Attrs) -> TokenStream {
    match &attrs.docs[..] {
        [] => quote!(__x::Description("")),
        [line] => quote!(__x::Description(#line)),
        lines => quote!(__x::Description(::core::concat!(#(#lines, "\n"),*))),
    }
}

/// The members that a field and a variant share, as far as they are stated.
fn naming(name: &Name, attrs: &Attrs) -> TokenStream {
    let (name, description) = (&name.text, (!attrs.docs.is_empty()).then(|| description(attrs)));
    let renamed = attrs.renamed_from.iter().map(|renamed| {
        let (name, before) = (&renamed.name, renamed.before.number);
        quote!(__x::Renamed { name: #name, before: #before })
    });
    let (description, label) = (description.iter(), attrs.label.iter());
    let renamed = list("renamed_from", renamed);
    quote!(name: #name, #(description: #description,)* #(label: __x::Some(#label),)* #renamed)
}

fn variant(variant: &Variant<'_>) -> TokenStream {
    let (naming, fields) = (naming(&variant.name, &variant.attrs), variant.fields.wire.iter().map(field));
    let data = match variant.style {
        Style::Unit => None,
        Style::Newtype => Some(quote!(data: __x::Data::Newtype(&#(#fields)*),)),
        Style::Struct => Some(quote!(data: __x::Data::Struct(&[#(#fields),*]),)),
    };
    quote!(__x::Variant { #naming #data ..__x::Variant::PLAIN })
}

fn field(field: &Field<'_>) -> TokenStream {
    let (attrs, ident, ty) = (&field.attrs, field.ident(), qualified(field));
    let shape = if attrs.has("recursive") { quote!(#ty::__LINK) } else { quote!(#ty::__SHAPE) };
    let (naming, constraints) =
        (naming(&field.name, attrs), list("constraints", attrs.constraints.iter().map(constraint)));
    let flags = flags([
        ("needed", attrs.has("needed")),
        ("grounded", attrs.has("grounded")),
        ("long", attrs.has("long")),
        ("complete", attrs.has("complete")),
        ("flatten", field.is_flattened()),
    ]);
    let (since, identifier, latitude) = (attrs.since.iter(), attrs.identifier.iter(), attrs.latitude.iter());
    quote! {
        __x::Field {
            #naming
            ident: #ident,
            shape: #shape,
            #constraints
            #flags
            #(#latitude: true,)*
            #(since: #since,)*
            #(identifier: __x::Some(__x::Identifier::#identifier),)*
            ..__x::Field::PLAIN
        }
    }
}

/// A member that is a slice, unless it is empty. What is left out comes from the struct's `PLAIN`, so an attribute costs
/// nothing to compile where it is not used.
pub(super) fn list(member: &str, items: impl IntoIterator<Item: ToTokens>) -> Option<TokenStream> {
    let (member, items) = (format_ident!("{member}"), Vec::from_iter(items));
    (!items.is_empty()).then(|| quote!(#member: &[#(#items),*],))
}

/// The members that are true.
pub(super) fn flags<const N: usize>(flags: [(&str, bool); N]) -> TokenStream {
    let members = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(member, _)| format_ident!("{member}"));
    quote!(#(#members: true,)*)
}

fn constraint(constraint: &Constraint) -> TokenStream {
    let Constraint { check, depth, local, .. } = constraint;
    let day = match check {
        Check::Min(End::Date((year, month, day), _)) | Check::Max(End::Date((year, month, day), _)) => {
            i32::from(*year) * 10_000 + i32::from(*month) * 100 + i32::from(*day)
        }
        _ => 0,
    };
    let check = match check {
        Check::Min(end) => bound(end, quote!(Min), quote!(MinDate)),
        Check::Max(end) => bound(end, quote!(Max), quote!(MaxDate)),
        Check::MinLen(least) => quote!(MinLen(#least)),
        Check::MaxLen(most, false) => quote!(MaxLen(#most)),
        Check::MaxLen(most, true) => quote!(MaxLen((#most) - 1)),
        Check::Pattern(pattern) => quote!(Pattern(#pattern)),
        Check::Format(format) => quote!(Format(__x::Format::#format)),
        Check::Scale(places) => quote!(Scale(#places)),
        Check::MultipleOf(step) => {
            let step = number(step);
            quote!(MultipleOf(#step))
        }
        Check::Unique => quote!(Unique),
        Check::OneOfText(texts) => quote!(OneOfText(&[#(#texts),*])),
        Check::OneOfNumber(amounts) => {
            let numbers = amounts.iter().map(number);
            quote!(OneOfNumber(&[#(#numbers),*]))
        }
        Check::Is(flag) => quote!(Is(#flag)),
    };
    quote!(__x::Constraint { check: __x::Check::#check, depth: #depth, local: #local, day: #day })
}

fn bound(end: &End, of_number: TokenStream, of_date: TokenStream) -> TokenStream {
    let (check, value, exclusive) = match end {
        End::Number(amount, exclusive) => (of_number, number(amount), exclusive),
        End::Date((year, month, day), exclusive) => (of_date, quote!(__x::date(#year, #month, #day)), exclusive),
    };
    quote!(#check(__x::Bound { value: #value, exclusive: #exclusive }))
}

fn number(amount: &Amount) -> TokenStream {
    match amount {
        Amount::Literal(Exact { negative, digits, exponent }) => {
            quote!(__x::Number::new(#negative, #digits, #exponent))
        }
        Amount::Constant(path) => quote_spanned!(at(path.span())=> __x::fit::Limit(#path).number()),
    }
}

fn rule(item: &Item<'_>, rule: &Rule) -> TokenStream {
    let (name, text) = (rule.name.unraw().to_string(), rule.to_string());
    let mut places: Vec<Vec<String>> = Vec::new();
    if let (Test::Expression(expr), Body::Struct(_)) = (&rule.test, &item.body) {
        expr.visit(&mut |part| {
            if let Kind::Place(Base::Field(ident), members) = &part.kind {
                places.push([ident].into_iter().chain(members).map(|ident| ident.unraw().to_string()).collect());
            }
        });
    }
    let is_read = |field: &&Field<'_>| places.iter().any(|place| place.first() == Some(&field.ident()));
    let reads: Vec<&Field<'_>> = item.named_fields().iter().filter(is_read).collect();
    let at: Vec<String> = match reads.last() {
        _ if !rule.at.is_empty() => super::rules::idents(item, &rule.at),
        // A flattened struct has no key to point at, so the rule points at the field of it that it names last.
        Some(last) if last.is_flattened() => places
            .iter()
            .rfind(|place| place.first() == Some(&last.ident()))
            .into_iter()
            .flatten()
            .take(2)
            .cloned()
            .collect(),
        last => last.map(|field| field.ident()).into_iter().collect(),
    };
    let stated = rule.reads.iter().map(|read| super::rules::idents(item, &read.0).join("."));
    let (at, reads) = (list("at", at), list("reads", reads.iter().map(|field| field.ident()).chain(stated)));
    let flags = flags([("advisory", rule.advisory), ("if_known", rule.if_known)]);
    let (message, waive) = (rule.message.iter(), rule.waive.iter());
    let explain = list("explain", rule.explain.iter().flat_map(Explain::pieces));
    quote! {
        __x::Rule {
            name: #name,
            text: #text,
            #flags
            #at
            #reads
            #explain
            #(message: __x::Some(#message),)*
            #(waive: __x::Waive::#waive,)*
            ..__x::Rule::PLAIN
        }
    }
}
