//! Whether the names in rules and in a `key` stand for something.

use std::collections::HashSet;

use syn::ext::IdentExt as _;
use syn::{Ident, Member};

use crate::ast::{Body, Field, Fields, Item};
use crate::errors::{Errors, suggestion};
use crate::rule::{Base, Kind, Rule};

pub(super) fn check(item: &Item<'_>, errors: &mut Errors) {
    let mut names = HashSet::new();
    for rule in &item.attrs.rules {
        if !names.insert(rule.name.unraw()) {
            errors.on(
                &rule.name,
                format!("this type has another rule named `{}`; a name tells its findings apart", rule.name),
            );
        }
        check_rule(item, rule, errors);
    }
    // Any other type has an error for its `key` or its `document` already.
    if let (Some(_), Body::Struct(_)) = (&item.attrs.document, &item.body) {
        check_fields(item, item.attrs.key.iter().filter_map(|part| part.0.first()), "its key", errors);
    }
}

fn check_rule(item: &Item<'_>, rule: &Rule, errors: &mut Errors) {
    let mut named: Vec<&Ident> =
        rule.at.iter().take(1).chain(rule.reads.iter().filter_map(|read| read.0.first())).collect();
    let mut context = None;
    for expr in rule.expressions() {
        expr.visit(&mut |part| match &part.kind {
            Kind::Place(Base::Field(ident), _) => named.push(ident),
            Kind::Place(Base::Itself, _) if matches!(item.body, Body::Struct(_)) => {
                errors.at(part.span, "name a field without `self`, as in `total`");
            }
            Kind::Place(Base::Context, _) => context = context.or(Some(part.span)),
            _ => {}
        });
    }
    if let (Some(span), None) = (context, &item.attrs.context) {
        errors.at(span, "this type has no context; name one with `#[extract(context = TYPE)]`");
    }
    check_fields(item, named, "a rule", errors);
}

/// `user` is what names the fields.
fn check_fields<'a>(item: &Item<'_>, named: impl IntoIterator<Item = &'a Ident>, user: &str, errors: &mut Errors) {
    let known: Vec<String> = item.named_fields().iter().map(Field::ident).collect();
    let mut reported = HashSet::new();
    for ident in named {
        let name = ident.unraw().to_string();
        if known.contains(&name) || !reported.insert(name.clone()) {
            continue;
        }
        let is_skipped =
            |fields: &&Fields<'_>| fields.skipped.iter().any(|field| field.member == Member::Named(ident.clone()));
        let advice = if item.groups().iter().any(is_skipped) {
            "it is skipped, so no reply has a value for it".to_owned()
        } else if name == "context" {
            "for the type's context, write `context()`".to_owned()
        } else if name.starts_with(char::is_uppercase) {
            format!(
                "a bare name is a field, so write a constant or a variant as a path: `self::{name}` or `Type::{name}`"
            )
        } else if known.is_empty() {
            "in a rule of a newtype or an enum, the value is `self`".to_owned()
        } else {
            suggestion(&name, &known.iter().map(String::as_str).collect::<Vec<_>>())
        };
        errors.at(ident.span(), format!("`{}` has no field `{name}` for {user}; {advice}", item.input.ident));
    }
}
