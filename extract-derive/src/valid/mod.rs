//! Refusing the declarations that parse and cannot be meant.

mod history;
mod names;

use std::collections::HashSet;

use syn::Ident;

use crate::ast::{Body, Enum, Field, Fields, Item, Name, Style, Tagging};
use crate::attr::ROOT_KEYS;
use crate::errors::Errors;

pub(crate) fn check(item: &Item<'_>, errors: &mut Errors) {
    check_root(item, errors);
    if let Some(lifetime) = item.input.generics.lifetimes().next() {
        errors.on(lifetime, "a document owns its data; remove the lifetime, and write `String` for `&str`");
    }
    if let (Some(constraint), Body::Struct(_) | Body::Enum(_)) = (item.attrs.constraints.first(), &item.body) {
        errors.on(
            &constraint.key,
            format!("`{}` goes on a field or on a newtype; move it to the field that it is about", constraint.key),
        );
    }
    match (&item.attrs.identifier, &item.body) {
        (Some(key), Body::Newtype(_)) if item.groups().iter().all(|fields| fields.wire.len() == 1) => {
            errors.on(key, "`identifier` is given twice; keep one");
        }
        (Some(key), Body::Struct(_) | Body::Enum(_)) => {
            errors.on(key, "`identifier` goes on a field or on a newtype; move it to the field that it is about");
        }
        _ => {}
    }
    match &item.body {
        Body::Enum(body) => check_enum(item, body, errors),
        Body::Struct(fields) | Body::Newtype(fields) => check_struct(item, fields, errors),
    }
    for fields in item.groups() {
        fields.wire.iter().for_each(|field| check_field(item, field, errors));
        for field in &fields.skipped {
            let keys =
                ["needed", "grounded", "since", "from_str", "long", "complete", "identifier", "label", "renamed_from"];
            let keys = keys.into_iter().filter_map(|key| field.attrs.span(key));
            if let Some(span) =
                field.attrs.constraints.iter().map(|constraint| constraint.key.span()).chain(keys).next()
            {
                errors.at(span, "a skipped field is not on the wire, so nothing checks it; remove this, or `skip`");
            }
        }
    }
    check_long(item, errors);
    names::check(item, errors);
    history::check(item, errors);
}

fn check_root(item: &Item<'_>, errors: &mut Errors) {
    let Some(document) = &item.attrs.document else {
        if let Some((key, span)) = ROOT_KEYS.iter().find_map(|key| Some((key, item.attrs.span(key)?))) {
            errors.at(span, format!("`{key}` goes on a document's root; add `document = \"name\"`"));
        }
        return;
    };
    let name = document.value();
    if !(1..=64).contains(&name.len())
        || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    {
        errors.on(document, "a document's name is 1 to 64 ASCII letters, digits, `_` and `-`");
    }
    if !matches!(item.body, Body::Struct(_)) {
        errors.on(document, "a document's root is a struct with named fields, since providers take only an object; wrap this type in one");
    } else if item.input.generics.params.len() > item.input.generics.lifetimes().count() {
        errors.on(
            &item.input.generics,
            "a document's root is not generic; write a struct for each instance, with this one as a `flatten` field",
        );
    }
}

fn check_long(item: &Item<'_>, errors: &mut Errors) {
    let fields = item.groups().into_iter().flat_map(|fields| &fields.wire);
    for (earlier, span) in fields.filter_map(|field| field.attrs.span("long")).enumerate() {
        if item.attrs.document.is_none() {
            errors.at(span, "`long` goes on a list of the document's root; move the list there, and mark it there");
        } else if earlier > 0 {
            errors.at(span, "a document has one `long` list; keep it on the list that runs over many pages");
        }
    }
}

fn check_struct(item: &Item<'_>, fields: &Fields<'_>, errors: &mut Errors) {
    let serde = &item.attrs.serde;
    let tags = serde.tag.iter().chain(&serde.content).map(syn::LitStr::span);
    if let Some(span) = tags.chain(serde.untagged).chain(serde.rename_all_fields.map(|(_, span)| span)).next() {
        errors
            .at(span, "`Extract` takes this on an enum only; for a fixed key in a struct, write a field with `one_of`");
    }
    match (&item.body, &item.input.data) {
        (_, syn::Data::Struct(data)) if matches!(data.fields, syn::Fields::Unit) => {
            errors.on(&item.input.ident, "a unit struct has nothing to extract; give it named fields");
        }
        (Body::Newtype(_), syn::Data::Struct(data)) => {
            match serde.transparent {
                Some(span) if fields.wire.len() != 1 => {
                    errors.at(span, "`transparent` takes exactly one field that is not skipped")
                }
                None if data.fields.len() != 1 || fields.wire.len() != 1 => {
                    errors.on(&data.fields, "a strict schema cannot describe a tuple; name the fields, as in `struct Point { x: f64, y: f64 }`");
                }
                _ => fields.wire.iter().for_each(|field| check_keyless(field, errors)),
            }
        }
        _ => check_keys(fields, None, errors),
    }
}

fn check_enum(item: &Item<'_>, body: &Enum<'_>, errors: &mut Errors) {
    let serde = &item.attrs.serde;
    match (&serde.tag, &serde.content, serde.untagged) {
        (Some(_), _, Some(span)) => errors.at(span, "an enum has a `tag` or is `untagged`; keep one"),
        (None, Some(content), _) => errors.on(content, "`content` needs a tag beside it, as in `tag = \"kind\"`"),
        (Some(tag), Some(content), _) if tag.value() == content.value() => {
            errors
                .on(content, format!("the key `{}` is both the tag and the content; rename one of them", tag.value()));
        }
        _ => {}
    }
    if let Some(span) = serde.transparent {
        errors.at(span, "`transparent` goes on a struct with one field");
    }
    if body.variants.is_empty() {
        errors.on(&item.input.ident, "no value could pass an enum without variants; give it one");
    }
    if !matches!(body.tagging, Tagging::Untagged) {
        check_distinct(body.variants.iter().map(|variant| &variant.name), "variants", errors);
    }
    for span in
        body.skipped.iter().filter_map(|variant| variant.attrs.span("label").or(variant.attrs.span("renamed_from")))
    {
        errors.at(span, "a skipped variant is not on the wire; remove this, or `skip`");
    }
    let tag = if let Tagging::Internal(tag) = &body.tagging { Some(tag.as_str()) } else { None };
    for variant in &body.variants {
        let fields = &variant.fields;
        match variant.style {
            Style::Newtype if fields.wire.len() != 1 || !fields.skipped.is_empty() => {
                errors.on(variant.ident, "a strict schema cannot describe a tuple; name this variant's fields, as in `Point { x: f64, y: f64 }`");
            }
            Style::Newtype => fields.wire.iter().for_each(|field| check_keyless(field, errors)),
            _ => check_keys(fields, tag, errors),
        }
        for span in fields.wire.iter().filter_map(|field| field.attrs.span("recursive")) {
            if matches!(body.tagging, Tagging::Untagged) {
                errors.at(span, "an `untagged` enum cannot be `recursive`, as its reading time could double at each level; give it a `tag`");
            } else if tag.is_some() && variant.style == Style::Newtype {
                errors.at(span, "under `tag`, a `recursive` field needs a key of its own; name it, as in `Variant { inner: Box<T> }`");
            }
        }
    }
}

/// A field without a key of its own.
fn check_keyless(field: &Field<'_>, errors: &mut Errors) {
    let keys = ["since", "label", "renamed_from"].into_iter().filter_map(|key| field.attrs.span(key));
    if let Some(span) = field.attrs.serde.flatten.into_iter().chain(keys).next() {
        errors.at(span, "this goes on a field that has a key of its own; move it to where the type is used");
    }
}

fn check_keys(fields: &Fields<'_>, tag: Option<&str>, errors: &mut Errors) {
    let keys = || fields.wire.iter().filter(|field| !field.is_flattened()).map(|field| &field.name);
    check_distinct(keys(), "fields", errors);
    if let Some(name) = keys().find(|name| Some(name.text.as_str()) == tag) {
        errors.at(name.span, format!("the key `{}` is both the tag and a field; rename one of them", name.text));
    }
}

fn check_distinct<'a>(names: impl Iterator<Item = &'a Name>, kind: &str, errors: &mut Errors) {
    let mut seen = HashSet::new();
    for name in names.filter(|name| !seen.insert(&name.text)) {
        errors.at(name.span, format!("two {kind} have the wire name `{}`; rename one of them", name.text));
    }
}

fn check_field(item: &Item<'_>, field: &Field<'_>, errors: &mut Errors) {
    let attrs = &field.attrs;
    if let (Some(span), true) = (attrs.span("recursive"), field.is_flattened() || attrs.has("from_str")) {
        errors.at(span, "`recursive` goes on a field with a key and a derived type; remove `flatten` or `from_str`");
    } else if !attrs.has("recursive") && names_itself(field.ty, &item.input.ident) {
        errors.on(field.ty, "this field holds the type that it is in; mark it with `#[extract(recursive)]`");
    }
    if let Some(span) = attrs.span("label").or(attrs.span("renamed_from")).filter(|_| field.is_flattened()) {
        errors.at(span, "a `flatten` field has no key of its own; move this to the fields inside it");
    }
    let version = item.attrs.version.unwrap_or(1);
    if let (Some(since), Some(span), Some(_)) = (attrs.since, attrs.span("since"), &item.attrs.document)
        && since > version
    {
        errors.at(span, format!("the document is at version {version}; raise it to `version = {since}`"));
    }
}

/// Whether `ty` surely holds the type being declared. Any other cycle is left to the compiler's own error.
fn names_itself(ty: &syn::Type, ident: &Ident) -> bool {
    let syn::Type::Path(syn::TypePath { path, qself: None, .. }) = ty else { return false };
    let Some(last) = path.segments.last() else { return false };
    let is_itself =
        path.segments.len() == 1 && path.leading_colon.is_none() && (last.ident == *ident || last.ident == "Self");
    is_itself
        || matches!(&last.arguments, syn::PathArguments::AngleBracketed(generic)
            if generic.args.iter().any(|argument| matches!(argument, syn::GenericArgument::Type(inner) if names_itself(inner, ident))))
}
