//! Reading `#[extract(...)]` and doc comments. Each thing that is read keeps its span.

pub(crate) mod constraint;
pub(crate) mod serde;

use proc_macro2::Span;
use syn::ext::IdentExt as _;
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitInt, LitStr, Meta, Token};

use crate::errors::{Errors, refuse, suggestion};
use crate::rule::Rule;
use constraint::Constraint;

/// Where an attribute stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Type,
    Variant,
    Field,
}

/// The keys that only a root takes, besides `document`.
pub(crate) const ROOT_KEYS: [&str; 5] = ["version", "prompt", "providers", "locked", "max_bytes"];
const TYPE_KEYS: [&str; 5] = ["document", "context", "rule", "warn", "crate"];
const FIELD_KEYS: [&str; 5] = ["needed", "grounded", "since", "from_str", "recursive"];

/// Each provider's key, and its variant of `Dialect`.
pub(crate) const PROVIDERS: [(&str, &str); 5] = [
    ("openai", "OpenAi"),
    ("anthropic", "Anthropic"),
    ("gemini", "Gemini"),
    ("llama_cpp", "LlamaCpp"),
    ("basic", "Basic"),
];

/// The attributes of a type, a variant or a field.
#[derive(Default)]
pub(crate) struct Attrs {
    pub(crate) docs: Vec<Expr>,
    pub(crate) serde: serde::Serde,
    /// The keys that may stand only once.
    keys: Vec<Ident>,
    pub(crate) document: Option<LitStr>,
    pub(crate) version: Option<u32>,
    pub(crate) prompt: Option<Expr>,
    pub(crate) providers: Option<Vec<Ident>>,
    pub(crate) max_bytes: Option<Expr>,
    pub(crate) context: Option<syn::Type>,
    pub(crate) crate_path: Option<syn::Path>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) since: Option<u32>,
}

impl Attrs {
    pub(crate) fn read(attributes: &[Attribute], place: Place, errors: &mut Errors) -> Attrs {
        let mut attrs = Attrs::default();
        for attribute in attributes {
            let outcome = match &attribute.meta {
                Meta::NameValue(doc) if doc.path.is_ident("doc") => {
                    attrs.docs.push(doc.value.clone());
                    Ok(())
                }
                meta if meta.path().is_ident("extract") => {
                    attribute.parse_nested_meta(|meta| attrs.read_key(&meta, place))
                }
                meta if meta.path().is_ident("serde") => {
                    attribute.parse_nested_meta(|meta| attrs.serde.read_key(&meta, place))
                }
                _ => Ok(()),
            };
            outcome.unwrap_or_else(|error| errors.push(error));
        }
        attrs
    }

    /// Where `key` was written, if it was.
    pub(crate) fn span(&self, key: &str) -> Option<Span> {
        self.keys.iter().find(|written| *written == key).map(Ident::span)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.span(key).is_some()
    }

    fn read_key(&mut self, meta: &ParseNestedMeta<'_>, place: Place) -> syn::Result<()> {
        let key = meta.path.require_ident()?;
        let name = key.to_string();
        check_place(key, &name, place)?;
        if constraint::KEYS.contains(&name.as_str()) {
            return constraint::read(meta, 0, false, &mut self.constraints);
        }
        if name == "rule" || name == "warn" {
            let example = format!("{name}(adds_up: net + tax == total)");
            self.rules.push(Rule::read(&arguments(meta, &example)?, name == "warn")?);
            return Ok(());
        }
        if self.has(&name) {
            return refuse(key, format!("`{name}` is given twice; keep one"));
        }
        self.keys.push(key.clone());
        match name.as_str() {
            "document" => self.document = Some(value(meta, "document = \"invoice\"")?),
            "version" => self.version = Some(version(value(meta, "version = 2")?)?),
            "since" => self.since = Some(version(value(meta, "since = 2")?)?),
            "prompt" => self.prompt = Some(value(meta, "prompt = include_str!(\"prompt.md\")")?),
            "max_bytes" => self.max_bytes = Some(value(meta, "max_bytes = 65_536")?),
            "context" => self.context = Some(value(meta, "context = Catalog")?),
            "providers" => self.providers = Some(providers(meta)?),
            "crate" if meta.input.peek2(LitStr) => self.crate_path = Some(meta.value()?.parse::<LitStr>()?.parse()?),
            "crate" => self.crate_path = Some(value(meta, "crate = my_facade::extract_core")?),
            _ => flag(meta)?,
        }
        Ok(())
    }
}

fn check_place(key: &Ident, name: &str, place: Place) -> syn::Result<()> {
    let is_type_key = TYPE_KEYS.contains(&name) || ROOT_KEYS.contains(&name);
    let (is_field_key, is_constraint) = (FIELD_KEYS.contains(&name), constraint::KEYS.contains(&name));
    let message = match place {
        _ if serde::WIRE_KEYS.contains(&name) => {
            format!("wire names come from serde's attributes; write `{name}` in `#[serde(...)]`")
        }
        _ if !is_type_key && !is_field_key && !is_constraint => {
            let own: &[&[&str]] = if place == Place::Type {
                &[&TYPE_KEYS, &ROOT_KEYS, &constraint::KEYS]
            } else {
                &[&constraint::KEYS, &FIELD_KEYS]
            };
            format!(
                "unknown attribute `{name}`; {}",
                constraint::advice(name).unwrap_or_else(|| suggestion(name, &own.concat()))
            )
        }
        Place::Variant if name == "rule" || name == "warn" => {
            format!("`{name}` goes on a type; move the variant's fields into a struct, and put it there")
        }
        Place::Variant | Place::Field if is_type_key => {
            format!("`{name}` goes on the type; move it above the `struct` or `enum`")
        }
        Place::Variant => {
            format!("`{name}` goes on a field; move it inside the variant, before the field's name or type")
        }
        Place::Type if is_field_key => {
            format!("`{name}` goes on a field; move it inside the type, before the field's name or type")
        }
        _ => return Ok(()),
    };
    refuse(key, message)
}

/// Reads `= VALUE`. An error shows `example`.
fn value<T: Parse>(meta: &ParseNestedMeta<'_>, example: &str) -> syn::Result<T> {
    let Ok(input) = meta.value() else { return refuse(&meta.path, format!("this takes a value, as in `{example}`")) };
    input.parse().map_err(|error| syn::Error::new(error.span(), format!("expected a value as in `{example}`")))
}

/// Reads `(...)`. An error shows `example`.
fn arguments<'a>(meta: &ParseNestedMeta<'a>, example: &str) -> syn::Result<syn::parse::ParseBuffer<'a>> {
    if !meta.input.peek(syn::token::Paren) {
        return refuse(&meta.path, format!("this takes parentheses, as in `{example}`"));
    }
    let inside;
    syn::parenthesized!(inside in meta.input);
    Ok(inside)
}

fn flag(meta: &ParseNestedMeta<'_>) -> syn::Result<()> {
    if meta.input.is_empty() || meta.input.peek(Token![,]) {
        Ok(())
    } else {
        refuse(&meta.path, "this takes no value; write the word alone")
    }
}

fn version(literal: LitInt) -> syn::Result<u32> {
    literal
        .base10_parse()
        .ok()
        .filter(|version| *version > 0)
        .map_or_else(|| refuse(&literal, "versions count from 1"), Ok)
}

fn providers(meta: &ParseNestedMeta<'_>) -> syn::Result<Vec<Ident>> {
    let inside = arguments(meta, "providers(openai, anthropic)")?;
    let known = PROVIDERS.map(|(key, _)| key);
    let mut providers = Vec::new();
    for provider in Punctuated::<Ident, Token![,]>::parse_terminated_with(&inside, Ident::parse_any)? {
        let advice = match provider.to_string().as_str() {
            _ if providers.contains(&provider) => {
                return refuse(&provider, format!("`{provider}` is given twice; keep one"));
            }
            name if known.contains(&name) => {
                providers.push(provider);
                continue;
            }
            "azure" | "vllm" => "it takes the dialect `openai`".to_owned(),
            "ollama" => "it takes the dialect `llama_cpp`".to_owned(),
            name => suggestion(name, &known),
        };
        return refuse(&provider, format!("unknown provider `{provider}`; {advice}"));
    }
    Ok(providers)
}
