//! Reading `#[extract(...)]` and doc comments. Each thing that is read keeps its span.

pub(crate) mod constraint;
pub(crate) mod history;
pub(crate) mod serde;

use proc_macro2::Span;
use syn::ext::IdentExt as _;
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitInt, LitStr, Meta, Token};

use crate::dotted::Dotted;
use crate::errors::{Errors, refuse, suggestion};
use crate::rule::Rule;
use constraint::Constraint;
use history::{Migration, Renamed};

/// Where an attribute stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Type,
    Variant,
    Field,
}

/// The keys that only a root takes, besides `document`.
pub(crate) const ROOT_KEYS: [&str; 7] = ["version", "prompt", "providers", "locked", "max_bytes", "key", "migrate"];
const TYPE_KEYS: [&str; 5] = ["document", "context", "rule", "warn", "crate"];
const FIELD_KEYS: [&str; 7] = ["needed", "grounded", "since", "from_str", "recursive", "long", "complete"];
/// The keys that are about a name, and so go on a field or on a variant.
const NAME_KEYS: [&str; 2] = ["label", "renamed_from"];
/// The key that goes on a field or on a newtype, and is no constraint.
const IDENTIFIER: &str = "identifier";

/// Each identifier's name, and its variant of `Identifier`.
const IDENTIFIERS: [(&str, &str); 8] = [
    ("iban", "Iban"),
    ("bic", "Bic"),
    ("eu_vat", "EuVat"),
    ("gtin", "Gtin"),
    ("luhn", "Luhn"),
    ("creditor_reference", "CreditorReference"),
    ("currency", "Currency"),
    ("country", "Country"),
];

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
    /// Each key that was written, but for constraints and rules.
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
    pub(crate) label: Option<LitStr>,
    /// A variant of `Identifier`, at the attribute's key.
    pub(crate) identifier: Option<Ident>,
    /// `any_sign` or `any_year`, from inside `grounded(...)`.
    pub(crate) latitude: Option<Ident>,
    pub(crate) key: Vec<Dotted>,
    /// The oldest first.
    pub(crate) renamed_from: Vec<Renamed>,
    /// The oldest first.
    pub(crate) migrations: Vec<Migration>,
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
        attrs.renamed_from.sort_by_key(|renamed| renamed.before.number);
        attrs.migrations.sort_by_key(|step| step.from.number);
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
        if self.has(&name) && name != "renamed_from" && name != "migrate" {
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
            "label" => self.label = Some(label(value(meta, "label = \"Total due\"")?)?),
            IDENTIFIER => self.identifier = Some(identifier(key, &value(meta, "identifier = \"iban\"")?)?),
            "grounded" if meta.input.peek(syn::token::Paren) => self.latitude = Some(latitude(meta)?),
            "key" => self.key = Dotted::read_list(key, &arguments(meta, "key(supplier.vat_id, number)")?)?,
            "renamed_from" => self.renamed_from.push(Renamed::read(meta, key)?),
            "migrate" => self.migrations.push(Migration::read(meta, key)?),
            _ => flag(meta)?,
        }
        Ok(())
    }
}

fn check_place(key: &Ident, name: &str, place: Place) -> syn::Result<()> {
    let is_type_key = TYPE_KEYS.contains(&name) || ROOT_KEYS.contains(&name);
    let (is_field_key, is_constraint) =
        (FIELD_KEYS.contains(&name), constraint::KEYS.contains(&name) || name == IDENTIFIER);
    let message = match place {
        _ if serde::WIRE_KEYS.contains(&name) => {
            format!("wire names come from serde's attributes; write `{name}` in `#[serde(...)]`")
        }
        Place::Type if NAME_KEYS.contains(&name) => {
            format!("`{name}` goes on a field or a variant; move it to the field that has this type")
        }
        _ if NAME_KEYS.contains(&name) => return Ok(()),
        Place::Field if name == "key" => {
            "`key` goes on the document's root, and names its fields, as in `key(supplier.vat_id, number)`".to_owned()
        }
        _ if !is_type_key && !is_field_key && !is_constraint => {
            let own: &[&[&str]] = if place == Place::Type {
                &[&TYPE_KEYS, &ROOT_KEYS, &constraint::KEYS, &[IDENTIFIER]]
            } else {
                &[&constraint::KEYS, &FIELD_KEYS, &NAME_KEYS, &[IDENTIFIER]]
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

fn label(text: LitStr) -> syn::Result<LitStr> {
    if text.value().trim().is_empty() || text.value().contains(char::is_control) {
        return refuse(text, "a label is a few words on one line, as in `label = \"Total due\"`");
    }
    Ok(text)
}

fn identifier(key: &Ident, name: &LitStr) -> syn::Result<Ident> {
    let Some((_, variant)) = IDENTIFIERS.iter().find(|(known, _)| *known == name.value()) else {
        let advice = suggestion(&name.value(), &IDENTIFIERS.map(|(known, _)| known));
        return refuse(name, format!("unknown identifier; {advice}"));
    };
    Ok(Ident::new(variant, key.span()))
}

fn latitude(meta: &ParseNestedMeta<'_>) -> syn::Result<Ident> {
    let inside = arguments(meta, "grounded(any_sign)")?;
    let words = Punctuated::<Ident, Token![,]>::parse_terminated(&inside);
    let message = "write `grounded(any_sign)` for a number, `grounded(any_year)` for a date, or `grounded` alone";
    match words.map_err(|error| syn::Error::new(error.span(), message))?.iter().collect::<Vec<_>>()[..] {
        [word] if word == "any_sign" || word == "any_year" => Ok(word.clone()),
        [.., word] => refuse(word, message),
        [] => refuse(&meta.path, message),
    }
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
