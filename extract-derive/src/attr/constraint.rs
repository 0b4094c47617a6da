//! Reading the constraints of gate 2. Whether one suits its field's type is checked later, on the shape.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Ident, Lit, LitInt, LitStr, RangeLimits, Token};

use super::{arguments, flag, value};
use crate::errors::{refuse, suggestion};
use crate::literal::{self, Exact, ungrouped};

pub(super) const KEYS: [&str; 11] =
    ["range", "above", "len", "pattern", "format", "scale", "multiple_of", "unique", "one_of", "each", "local"];

/// Each format's name, and its variant of `Format`.
const FORMATS: [(&str, &str); 10] = [
    ("date-time", "DateTime"),
    ("time", "Time"),
    ("date", "Date"),
    ("duration", "Duration"),
    ("email", "Email"),
    ("hostname", "Hostname"),
    ("ipv4", "Ipv4"),
    ("ipv6", "Ipv6"),
    ("uuid", "Uuid"),
    ("uri", "Uri"),
];

const ENDLESS: &str = "this range has no end, and so checks nothing; give it one, or remove it";

/// One constraint. A `range` or a `len` gives one for each end.
pub(crate) struct Constraint {
    /// The attribute's key.
    pub(crate) key: Ident,
    pub(crate) check: Check,
    pub(crate) depth: u8,
    pub(crate) local: bool,
}

pub(crate) enum Check {
    Min(End),
    Max(End),
    MinLen(Expr),
    /// The bound, and whether it is exclusive.
    MaxLen(Expr, bool),
    /// A constant `&Pattern`.
    Pattern(TokenStream),
    Format(Ident),
    Scale(u32),
    MultipleOf(Amount),
    Unique,
    OneOfText(Vec<LitStr>),
    OneOfNumber(Vec<Amount>),
    Is(bool),
}

/// An end of a range, and whether it is exclusive.
pub(crate) enum End {
    Number(Amount, bool),
    Date((i16, i8, i8), bool),
}

/// A number in an attribute.
pub(crate) enum Amount {
    Literal(Exact),
    Constant(syn::ExprPath),
}

/// What to write for a key that other libraries have.
pub(super) fn advice(key: &str) -> Option<String> {
    let example = match key {
        "min" | "max" | "minimum" | "maximum" | "ge" | "le" | "below" | "lt" => "range = 0..=100",
        "gt" | "positive" | "exclusive_minimum" => "above = 0",
        "length" | "min_length" | "max_length" | "min_len" | "max_len" | "min_items" | "max_items" => "len = 1..=64",
        "regex" => "pattern = \"^[A-Z]{3}$\"",
        "email" | "url" | "uri" => "format = \"email\"",
        "required" => "needed",
        "title" => "label = \"Total due\"",
        "alias" | "was" => "renamed_from(\"number\", before = 2)",
        "iban" | "credit_card" => "identifier = \"iban\"",
        "any_sign" => "grounded(any_sign)",
        "any_year" => "grounded(any_year)",
        "inner" | "items" => "each(len = 1..=64)",
        "description" | "doc" => return Some("a doc comment is the description".to_owned()),
        _ => return None,
    };
    Some(format!("write it as in `{example}`"))
}

/// Reads one key, and adds its constraints to `list`.
pub(super) fn read(meta: &ParseNestedMeta<'_>, depth: u8, local: bool, list: &mut Vec<Constraint>) -> syn::Result<()> {
    let key = meta.path.require_ident()?;
    let name = key.to_string();
    if list.iter().any(|earlier| earlier.key == name && earlier.depth == depth && earlier.local == local) {
        return refuse(key, format!("`{name}` is given twice; keep one"));
    }
    let checks = match name.as_str() {
        "each" | "local" if !meta.input.peek(syn::token::Paren) => {
            return refuse(key, format!("this takes constraints, as in `{name}(range = 0..=100)`"));
        }
        "each" => return meta.parse_nested_meta(|inner| read(&inner, depth.saturating_add(1), local, list)),
        "local" => return meta.parse_nested_meta(|inner| read(&inner, depth, true, list)),
        "range" => range(&value(meta, "range = 0..=100")?)?,
        "above" => vec![Check::Min(end(&value(meta, "above = 0")?, true)?)],
        "len" => len(&value(meta, "len = 1..=64")?)?,
        "pattern" => {
            vec![Check::Pattern(crate::pattern::compile(&value(meta, "pattern = \"^[A-Z]{3}$\"")?)?)]
        }
        "format" => vec![format(&value(meta, "format = \"email\"")?)?],
        "scale" => vec![scale(&value(meta, "scale = 2")?)?],
        "multiple_of" => vec![Check::MultipleOf(amount(&value(meta, "multiple_of = 5")?)?)],
        "unique" => flag(meta).map(|()| vec![Check::Unique])?,
        "one_of" => one_of(key, &Punctuated::parse_terminated(&arguments(meta, "one_of(\"USD\", \"EUR\")")?)?)?,
        _ if [&super::FIELD_KEYS[..], &super::NAME_KEYS, &[super::IDENTIFIER]].concat().contains(&name.as_str()) => {
            return refuse(key, format!("`{name}` is no constraint; write it outside the parentheses"));
        }
        _ => {
            return refuse(
                key,
                format!("unknown constraint `{name}`; {}", advice(&name).unwrap_or_else(|| suggestion(&name, &KEYS))),
            );
        }
    };
    list.extend(checks.into_iter().map(|check| Constraint { key: key.clone(), check, depth, local }));
    Ok(())
}

fn range(expr: &Expr) -> syn::Result<Vec<Check>> {
    let Expr::Range(range) = ungrouped(expr) else {
        return refuse(expr, "expected a range, such as `0..=100`, `0..` or `..100`");
    };
    let least = range.start.as_deref().map(|start| end(start, false).map(Check::Min));
    let most =
        range.end.as_deref().map(|last| end(last, matches!(range.limits, RangeLimits::HalfOpen(_))).map(Check::Max));
    match (least.transpose()?, most.transpose()?) {
        (None, None) => refuse(expr, ENDLESS),
        (Some(Check::Min(least)), Some(Check::Max(most)))
            if matches!(least, End::Date(..)) != matches!(most, End::Date(..)) =>
        {
            refuse(expr, "the two ends are both numbers or both dates")
        }
        (least, most) => Ok(least.into_iter().chain(most).collect()),
    }
}

fn end(expr: &Expr, exclusive: bool) -> syn::Result<End> {
    match ungrouped(expr) {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => match literal::date(&text.value()) {
            Some(date) => Ok(End::Date(date, exclusive)),
            None => refuse(text, "expected a day of the calendar, as in \"2000-01-31\"; a number goes without quotes"),
        },
        _ => Ok(End::Number(amount(expr)?, exclusive)),
    }
}

fn amount(expr: &Expr) -> syn::Result<Amount> {
    match (literal::number(expr)?, ungrouped(expr)) {
        (Some(exact), _) => Ok(Amount::Literal(exact)),
        (None, Expr::Path(constant)) => Ok(Amount::Constant(constant.clone())),
        _ => refuse(expr, "expected a number, or the name of an integer or `Decimal` constant"),
    }
}

fn len(expr: &Expr) -> syn::Result<Vec<Check>> {
    let count = |expr: &Expr| match literal::number(expr)? {
        Some(exact) if exact.negative || exact.exponent != 0 => {
            refuse(expr, "a length is a whole number, and not below zero")
        }
        _ => Ok(expr.clone()),
    };
    let Expr::Range(range) = ungrouped(expr) else {
        return Ok(vec![Check::MinLen(count(expr)?), Check::MaxLen(count(expr)?, false)]);
    };
    let exclusive = matches!(range.limits, RangeLimits::HalfOpen(_));
    let (least, most) = (range.start.as_deref().map(count).transpose()?, range.end.as_deref().map(count).transpose()?);
    match &most {
        None if least.is_none() => refuse(expr, ENDLESS),
        Some(most) if exclusive && literal::number(most)?.is_some_and(|exact| exact.digits == 0) => {
            refuse(expr, "this range is empty, so no value could pass; `..=` includes the upper end")
        }
        _ => Ok(least.map(Check::MinLen).into_iter().chain(most.map(|most| Check::MaxLen(most, exclusive))).collect()),
    }
}

fn format(name: &LitStr) -> syn::Result<Check> {
    match FORMATS.iter().find(|(known, _)| *known == name.value()) {
        Some((_, variant)) => Ok(Check::Format(Ident::new(variant, Span::call_site()))),
        None => {
            refuse(name, format!("unknown format; {}", suggestion(&name.value(), &FORMATS.map(|(known, _)| known))))
        }
    }
}

fn scale(places: &LitInt) -> syn::Result<Check> {
    match places.base10_parse() {
        Ok(places @ ..=28) => Ok(Check::Scale(places)),
        _ => refuse(places, "expected a count of decimals, from 0 to 28"),
    }
}

fn one_of(key: &Ident, values: &Punctuated<Expr, Token![,]>) -> syn::Result<Vec<Check>> {
    let (mut texts, mut numbers, mut flags) = (Vec::<LitStr>::new(), Vec::new(), Vec::new());
    let mut seen = std::collections::HashSet::new();
    for (index, expr) in values.iter().enumerate() {
        let identity = match ungrouped(expr) {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => {
                texts.push(text.clone());
                text.value()
            }
            Expr::Lit(ExprLit { lit: Lit::Bool(flag), .. }) => {
                flags.push(flag.value);
                flag.value.to_string()
            }
            _ => {
                numbers.push(amount(expr)?);
                quote!(#expr).to_string()
            }
        };
        if ![texts.len(), numbers.len(), flags.len()].contains(&(index + 1)) {
            return refuse(expr, "the values are all strings or all numbers; for a mix, write an `untagged` enum");
        }
        if !seen.insert(identity) {
            return refuse(expr, "this value is given twice; keep one");
        }
    }
    match flags[..] {
        [only] => Ok(vec![Check::Is(only)]),
        [_, _, ..] => Ok(Vec::new()),
        [] if !texts.is_empty() => Ok(vec![Check::OneOfText(texts)]),
        [] if !numbers.is_empty() => Ok(vec![Check::OneOfNumber(numbers)]),
        [] => refuse(key, "no value could pass an empty `one_of`; list the values, as in `one_of(\"USD\", \"EUR\")`"),
    }
}
