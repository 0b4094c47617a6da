//! The declaration as a small model, with its wire names worked out.

use extract_syntax::case::Case;
use proc_macro2::Span;
use syn::ext::IdentExt as _;
use syn::spanned::Spanned as _;
use syn::{DeriveInput, Ident, Member};

use crate::attr::{Attrs, Place};
use crate::errors::Errors;

/// A type that derives `Extract`.
pub(crate) struct Item<'a> {
    pub(crate) input: &'a DeriveInput,
    pub(crate) attrs: Attrs,
    pub(crate) body: Body<'a>,
}

pub(crate) enum Body<'a> {
    /// An object on the wire.
    Struct(Fields<'a>),
    /// A tuple struct or a `transparent` one: on the wire, its one field.
    Newtype(Fields<'a>),
    Enum(Enum<'a>),
}

pub(crate) struct Enum<'a> {
    pub(crate) tagging: Tagging,
    /// Those on the wire.
    pub(crate) variants: Vec<Variant<'a>>,
    pub(crate) skipped: Vec<Variant<'a>>,
}

pub(crate) enum Tagging {
    External,
    Internal(String),
    Adjacent(String, String),
    Untagged,
}

pub(crate) struct Variant<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) name: Name,
    pub(crate) attrs: Attrs,
    pub(crate) style: Style,
    pub(crate) fields: Fields<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Unit,
    Newtype,
    Struct,
}

#[derive(Default)]
pub(crate) struct Fields<'a> {
    /// Those on the wire.
    pub(crate) wire: Vec<Field<'a>>,
    pub(crate) skipped: Vec<Field<'a>>,
}

pub(crate) struct Field<'a> {
    pub(crate) member: Member,
    pub(crate) name: Name,
    pub(crate) ty: &'a syn::Type,
    pub(crate) attrs: Attrs,
}

/// A wire name, and what gave it.
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl<'a> Item<'a> {
    pub(crate) fn read(input: &'a DeriveInput, errors: &mut Errors) -> Item<'a> {
        let mut attrs = Attrs::read(&input.attrs, Place::Type, errors);
        let body = match &input.data {
            syn::Data::Struct(data) => {
                let mut fields = Fields::read(&data.fields, attrs.serde.rename_all, errors);
                if matches!(data.fields, syn::Fields::Unnamed(_)) || attrs.serde.transparent.is_some() {
                    if let [only] = &mut fields.wire[..] {
                        only.attrs.constraints.splice(..0, attrs.constraints.drain(..));
                        if only.attrs.identifier.is_none() {
                            only.attrs.identifier = attrs.identifier.take();
                        }
                    }
                    Body::Newtype(fields)
                } else {
                    Body::Struct(fields)
                }
            }
            syn::Data::Enum(data) => Body::Enum(Enum::read(data, &attrs, errors)),
            syn::Data::Union(data) => {
                errors.on(data.union_token, "a union has no wire form; write an enum");
                Body::Struct(Fields::default())
            }
        };
        Item { input, attrs, body }
    }

    /// The fields of the struct, or of each variant on the wire.
    pub(crate) fn groups(&self) -> Vec<&Fields<'a>> {
        match &self.body {
            Body::Struct(fields) | Body::Newtype(fields) => vec![fields],
            Body::Enum(body) => body.variants.iter().map(|variant| &variant.fields).collect(),
        }
    }

    /// The fields that a rule may name.
    pub(crate) fn named_fields(&self) -> &[Field<'a>] {
        match &self.body {
            Body::Struct(fields) | Body::Newtype(fields)
                if fields.wire.iter().all(|field| matches!(field.member, Member::Named(_))) =>
            {
                &fields.wire
            }
            _ => &[],
        }
    }
}

impl<'a> Enum<'a> {
    fn read(data: &'a syn::DataEnum, attrs: &Attrs, errors: &mut Errors) -> Enum<'a> {
        let serde = &attrs.serde;
        let tagging = match (&serde.tag, &serde.content) {
            _ if serde.untagged.is_some() => Tagging::Untagged,
            (Some(tag), Some(content)) => Tagging::Adjacent(tag.value(), content.value()),
            (Some(tag), None) => Tagging::Internal(tag.value()),
            (None, _) => Tagging::External,
        };
        let read_variant = |variant: &'a syn::Variant| {
            let attrs = Attrs::read(&variant.attrs, Place::Variant, errors);
            let case = attrs.serde.rename_all.or(serde.rename_all_fields.map(|(case, _)| case));
            let style = match variant.fields {
                syn::Fields::Unit => Style::Unit,
                syn::Fields::Unnamed(_) => Style::Newtype,
                syn::Fields::Named(_) => Style::Struct,
            };
            let name = Name::of(&variant.ident, &attrs, serde.rename_all, Case::variant);
            Variant { ident: &variant.ident, name, attrs, style, fields: Fields::read(&variant.fields, case, errors) }
        };
        let (skipped, variants) = data.variants.iter().map(read_variant).partition(|variant| variant.attrs.serde.skip);
        Enum { tagging, variants, skipped }
    }
}

impl<'a> Fields<'a> {
    fn read(fields: &'a syn::Fields, case: Option<Case>, errors: &mut Errors) -> Fields<'a> {
        let read_field = |(field, member): (&'a syn::Field, Member)| {
            let attrs = Attrs::read(&field.attrs, Place::Field, errors);
            let name = match &field.ident {
                Some(ident) => Name::of(ident, &attrs, case, Case::field),
                None => Name { text: "0".to_owned(), span: field.ty.span() },
            };
            Field { member, name, ty: &field.ty, attrs }
        };
        let (skipped, wire) =
            fields.iter().zip(fields.members()).map(read_field).partition(|field| field.attrs.serde.skip);
        Fields { wire, skipped }
    }
}

impl Field<'_> {
    /// The Rust name without `r#`; `0` for an unnamed field.
    pub(crate) fn ident(&self) -> String {
        if let Member::Named(ident) = &self.member { ident.unraw().to_string() } else { "0".to_owned() }
    }

    pub(crate) fn is_flattened(&self) -> bool {
        self.attrs.serde.flatten.is_some()
    }
}

impl Name {
    fn of(ident: &Ident, attrs: &Attrs, case: Option<Case>, apply: fn(Case, &str) -> String) -> Name {
        let plain = ident.unraw().to_string();
        match &attrs.serde.rename {
            Some(rename) => Name { text: rename.value(), span: rename.span() },
            None => Name { text: case.map_or_else(|| plain.clone(), |case| apply(case, &plain)), span: ident.span() },
        }
    }
}
