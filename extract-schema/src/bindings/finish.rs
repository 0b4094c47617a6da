//! Gives typify's numbered types their names, descriptions and serde attributes, and prints them.

use std::collections::HashMap;

use anyhow::{Context, Result};
use extract_core::__private::{Body, Data, Description, Field, Named, Shape, Tagging, Variant, keyed};
use quote::ToTokens;
use syn::parse::Parser;
use syn::{Attribute, Item, parse_quote};

use super::history::{Siblings, oldest_readable};
use super::outline::Outline;
use crate::rust_source::literals::doc_comment;
use crate::rust_source::names::{self, Scope};
use crate::text::is_unprintable;

/// The module through which numbers are read and written.
const EXACT: &str = include_str!("exact.rs.in");

/// Columns for a description, which may stand two levels in.
const DOC_WIDTH: usize = 92;

pub(super) fn module(file: syn::File, outline: &Outline) -> Result<String> {
    let mut items: HashMap<String, Item> = HashMap::new();
    for item in file.items {
        if let Item::Struct(syn::ItemStruct { ident, .. }) | Item::Enum(syn::ItemEnum { ident, .. }) = &item {
            items.insert(ident.to_string(), item);
        }
    }
    let mut finisher = Finisher { names: type_names(outline), is_exact: false };
    let mut source = String::new();
    for (position, (named, _)) in outline.types.iter().enumerate() {
        let mut item =
            items.remove(&format!("T{position}")).with_context(|| format!("typify left out {}", named.name))?;
        finisher.item(&mut item, named)?;
        source += "\n";
        if let Some(root) = outline.roots.get(&position) {
            source += &format!("// The document `{}`, version {}.\n", root.name, root.version);
            if let Some(oldest) = oldest_readable(root) {
                source +=
                    &format!("// Do not read a record from before version {oldest} with it: that needs a migration.\n");
            }
        }
        let mut file: syn::File = parse_quote!();
        file.items.push(item);
        source += &prettyplease::unparse(&file);
    }
    Ok(header(outline, finisher.is_exact) + &source + if finisher.is_exact { EXACT } else { "" })
}

fn header(outline: &Outline, is_exact: bool) -> String {
    let has_dates = outline.natives.values().any(|path| path.starts_with("jiff"));
    let lines = [
        ("// Written by `cargo xtask bindings`. These types check no constraint and no rule. They need:\n//", true),
        ("//   serde = { version = \"1\", features = [\"derive\"] }", true),
        ("//   serde_json = { version = \"1\", features = [\"arbitrary_precision\"] }", is_exact),
        ("//   rust_decimal = \"1\"", is_exact),
        ("//   jiff = { version = \"1\", default-features = false, features = [\"std\", \"serde\"] }", has_dates),
        ("", true),
        ("use rust_decimal::Decimal;", is_exact),
        ("use serde::{Deserialize, Serialize};", true),
    ];
    lines.into_iter().filter(|(_, is_needed)| *is_needed).flat_map(|(line, _)| [line, "\n"]).collect()
}

/// The name for each of typify's. Documents choose first.
fn type_names(outline: &Outline) -> HashMap<String, String> {
    let mut scope =
        Scope::without(&["Option", "Vec", "Box", "String", "Result", "Decimal", "Serialize", "Deserialize", "Self"]);
    let mut types: Vec<_> = outline.types.iter().enumerate().collect();
    types.sort_by_key(|(position, _)| !outline.roots.contains_key(position));
    let named = types.into_iter().map(|(at, (named, _))| (format!("T{at}"), scope.numbered(&instance(named), "")));
    named.collect()
}

/// `Page<Line>` is `PageLine`.
fn instance(named: &Named) -> String {
    fn argument(shape: &Shape) -> String {
        match shape {
            Shape::Named(named) => instance(named),
            Shape::Link(link) => argument((link.target)()),
            Shape::Nullable(inner) => format!("Optional{}", argument(inner)),
            Shape::List(inner) => format!("{}List", argument(inner)),
            Shape::Bool => "Bool".to_owned(),
            Shape::Integer(..) => "Integer".to_owned(),
            Shape::Float | Shape::Decimal => "Number".to_owned(),
            Shape::Text | Shape::Parsed => "Text".to_owned(),
            Shape::Spelled(spelling) => format!("{spelling:?}"),
        }
    }
    let own = if named.name.contains('_') || !named.name.is_ascii() {
        names::type_name(named.name)
    } else {
        named.name.to_owned()
    };
    named.arguments.iter().fold(own, |name, shape| name + &argument(shape))
}

struct Finisher {
    names: HashMap<String, String>,
    /// Some field goes through [`EXACT`].
    is_exact: bool,
}

impl Finisher {
    fn item(&mut self, item: &mut Item, named: &'static Named) -> Result<()> {
        let mut attributes = described(named.description)?;
        let is_plain = matches!(named.body, Body::Enum(_, all) if all.iter().all(|one| matches!(one.data, Data::Unit)));
        attributes.push(match is_plain {
            true => parse_quote!(#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]),
            false => parse_quote!(#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]),
        });
        let (attrs, ident) = match (item, named.body) {
            (Item::Struct(item), Body::Struct(fields)) => {
                attributes.push(parse_quote!(#[serde(deny_unknown_fields)]));
                self.fields(&mut item.fields, fields)?;
                (&mut item.attrs, &mut item.ident)
            }
            (Item::Struct(item), Body::Newtype(_)) => {
                attributes.push(parse_quote!(#[serde(transparent)]));
                item.fields.iter_mut().try_for_each(|field| self.field(field, Vec::new()))?;
                (&mut item.attrs, &mut item.ident)
            }
            (Item::Enum(item), Body::Enum(tagging, variants)) => {
                attributes.extend(match tagging {
                    Tagging::External if is_plain => None,
                    Tagging::External => Some(parse_quote!(#[serde(deny_unknown_fields)])),
                    Tagging::Internal(tag) => Some(parse_quote!(#[serde(tag = #tag, deny_unknown_fields)])),
                    Tagging::Adjacent(tag, content) => {
                        Some(parse_quote!(#[serde(tag = #tag, content = #content, deny_unknown_fields)]))
                    }
                    Tagging::Untagged => Some(parse_quote!(#[serde(untagged, deny_unknown_fields)])),
                });
                self.variants(item, variants)?;
                (&mut item.attrs, &mut item.ident)
            }
            _ => anyhow::bail!("typify made another kind of type of {}", named.name),
        };
        *attrs = attributes;
        *ident = syn::parse_str(self.names.get(&ident.to_string()).context("a type has no name")?)?;
        Ok(())
    }

    fn variants(&mut self, item: &mut syn::ItemEnum, variants: &'static [Variant]) -> Result<()> {
        let idents = names::variants(&Vec::from_iter(variants.iter().map(|variant| variant.name)));
        let siblings = Siblings::of_variants(variants);
        for (index, ((printed, variant), ident)) in item.variants.iter_mut().zip(variants).zip(idents).enumerate() {
            printed.attrs = described(variant.description)?;
            printed.attrs.extend(renamed(&ident, variant.name));
            printed.attrs.extend(aliases(&siblings, index));
            printed.ident = syn::parse_str(&ident)?;
            match variant.data {
                Data::Struct(fields) => self.fields(&mut printed.fields, fields)?,
                _ => printed.fields.iter_mut().try_for_each(|field| self.field(field, Vec::new()))?,
            }
        }
        Ok(())
    }

    fn fields(&mut self, printed: &mut syn::Fields, fields: &'static [Field]) -> Result<()> {
        let (siblings, fields) = (Siblings::of_fields(fields), keyed(fields));
        let idents = names::fields(&Vec::from_iter(fields.iter().map(|field| field.ident)));
        for (index, ((printed, field), ident)) in printed.iter_mut().zip(fields).zip(idents).enumerate() {
            let mut attributes = described(field.description)?;
            attributes.extend(renamed(ident.trim_start_matches("r#"), field.name));
            attributes.extend(aliases(&siblings, index));
            // Records from before the field was added lack its key.
            attributes.extend((field.since > 0).then(|| parse_quote!(#[serde(default)])));
            printed.ident = Some(syn::parse_str(&ident)?);
            self.field(printed, attributes)?;
        }
        Ok(())
    }

    /// Names the types in the field's type, and leaves out the paths of those in Rust's prelude.
    fn field(&mut self, field: &mut syn::Field, mut attributes: Vec<Attribute>) -> Result<()> {
        let mut written = field.ty.to_token_stream().to_string();
        for module in ["option", "vec", "boxed", "string"] {
            written = written.replace(&format!(":: std :: {module} ::"), "");
        }
        let words: Vec<&str> = written.split(' ').collect();
        let is_primitive =
            |word: &str| word.strip_prefix(['i', 'u', 'f']).is_some_and(|bits| bits.parse::<u8>().is_ok());
        if words.iter().any(|word| *word == "Decimal" || is_primitive(word)) {
            self.is_exact = true;
            attributes.push(parse_quote!(#[serde(with = "exact")]));
        }
        let words: Vec<&str> =
            words.into_iter().map(|word| self.names.get(word).map_or(word, String::as_str)).collect();
        field.ty = syn::parse_str(&words.join(" "))?;
        field.attrs = attributes;
        Ok(())
    }
}

fn described(description: Description) -> syn::Result<Vec<Attribute>> {
    // prettyplease would write these into a comment, where rustc refuses some of them.
    let text = description.text().replace(|letter| letter != '\n' && is_unprintable(letter), " ");
    Attribute::parse_outer.parse_str(&doc_comment(&text, DOC_WIDTH).join("\n"))
}

fn renamed(ident: &str, wire: &str) -> Option<Attribute> {
    (ident != wire).then(|| parse_quote!(#[serde(rename = #wire)]))
}

/// Records from before a rename have the earlier name.
fn aliases(siblings: &Siblings, index: usize) -> impl Iterator<Item = Attribute> {
    siblings.aliases(index).into_iter().map(|alias| parse_quote!(#[serde(alias = #alias)]))
}
