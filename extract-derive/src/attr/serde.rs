//! Reading `#[serde(...)]`: the keys that give wire names are taken, those that leave the wire form alone are passed
//! over, and the rest are refused.

use extract_syntax::case::Case;
use proc_macro2::{Span, TokenTree};
use syn::meta::ParseNestedMeta;
use syn::{LitStr, Token};

use super::{Place, flag, value};
use crate::errors::{refuse, suggestion};

/// The keys that the derive follows.
pub(super) const WIRE_KEYS: [&str; 9] =
    ["rename", "rename_all", "rename_all_fields", "tag", "content", "untagged", "transparent", "flatten", "skip"];

/// The keys that change nothing in what serde writes.
const HARMLESS: [&str; 7] = ["default", "deny_unknown_fields", "alias", "bound", "borrow", "crate", "expecting"];

/// What serde's attributes say of the wire form.
#[derive(Default)]
pub(crate) struct Serde {
    pub(crate) rename: Option<LitStr>,
    pub(crate) rename_all: Option<Case>,
    pub(crate) rename_all_fields: Option<(Case, Span)>,
    pub(crate) tag: Option<LitStr>,
    pub(crate) content: Option<LitStr>,
    pub(crate) untagged: Option<Span>,
    pub(crate) transparent: Option<Span>,
    pub(crate) flatten: Option<Span>,
    pub(crate) skip: bool,
    /// The function of `default = "..."`, which fills a skipped field.
    pub(crate) default: Option<syn::ExprPath>,
}

impl Serde {
    pub(super) fn read_key(&mut self, meta: &ParseNestedMeta<'_>, place: Place) -> syn::Result<()> {
        let key = meta.path.require_ident()?;
        let (name, span) = (key.to_string(), key.span());
        match (name.as_str(), place) {
            ("rename", Place::Variant | Place::Field) => self.rename = Some(both_ways(meta, "rename = \"name\"")?),
            ("rename_all", Place::Type | Place::Variant) => {
                self.rename_all = Some(case(&both_ways(meta, "rename_all = \"camelCase\"")?)?);
            }
            ("rename_all_fields", Place::Type) => {
                self.rename_all_fields = Some((case(&both_ways(meta, "rename_all_fields = \"camelCase\"")?)?, span));
            }
            ("tag", Place::Type) => self.tag = Some(value(meta, "tag = \"kind\"")?),
            ("content", Place::Type) => self.content = Some(value(meta, "content = \"data\"")?),
            ("untagged", Place::Type) => self.untagged = flag(meta).map(|()| Some(span))?,
            ("transparent", Place::Type) => self.transparent = flag(meta).map(|()| Some(span))?,
            ("flatten", Place::Field) => self.flatten = flag(meta).map(|()| Some(span))?,
            ("skip", Place::Variant | Place::Field) => self.skip = flag(meta).map(|()| true)?,
            ("default", Place::Field) if meta.input.peek(Token![=]) => {
                self.default = Some(value::<LitStr>(meta, "default = \"function\"")?.parse()?);
            }
            // A type's own name is not on the wire.
            _ if name == "rename" || HARMLESS.contains(&name.as_str()) => {
                while !meta.input.is_empty() && !meta.input.peek(Token![,]) {
                    meta.input.parse::<TokenTree>()?;
                }
            }
            _ => return refuse(key, objection(&name)),
        }
        Ok(())
    }
}

fn objection(name: &str) -> String {
    let advice = match name {
        "skip_serializing_if" => "a strict schema requires every key, and an absent value is null; remove it",
        "skip_serializing" | "skip_deserializing" => "the wire form is the same both ways; write `skip`",
        "with" | "serialize_with" | "deserialize_with" | "getter" => {
            "the schema cannot see what that code does; for a string, write `#[extract(from_str)]`"
        }
        "from" | "try_from" | "into" | "remote" => {
            "derive `Extract` for the type that is on the wire, and convert afterwards"
        }
        "other" => "an unknown tag must be a finding; give the model a variant of its own for other cases",
        "untagged" => "only a whole enum can be `untagged`",
        "field_identifier" | "variant_identifier" => "remove it",
        _ if WIRE_KEYS.contains(&name) => return format!("serde takes no `{name}` in this place"),
        _ => {
            return format!(
                "unknown serde attribute `{name}`; {}",
                suggestion(name, &[&WIRE_KEYS[..], &HARMLESS].concat())
            );
        }
    };
    format!("`Extract` cannot follow `{name}` here: {advice}")
}

fn case(name: &LitStr) -> syn::Result<Case> {
    match Case::ALL.into_iter().find(|case| case.name() == name.value()) {
        Some(case) => Ok(case),
        None => refuse(name, format!("unknown convention; {}", suggestion(&name.value(), &Case::ALL.map(Case::name)))),
    }
}

/// Reads `= "name"`, or `(serialize = "name", deserialize = "name")` with one name.
fn both_ways(meta: &ParseNestedMeta<'_>, example: &str) -> syn::Result<LitStr> {
    if !meta.input.peek(syn::token::Paren) {
        return value(meta, example);
    }
    let mut names: Vec<LitStr> = Vec::new();
    meta.parse_nested_meta(|way| value(&way, example).map(|name| names.push(name)))?;
    match &names[..] {
        [one, other] if one.value() == other.value() => Ok(one.clone()),
        _ => refuse(&meta.path, format!("the wire form is the same both ways; write `{example}`")),
    }
}
