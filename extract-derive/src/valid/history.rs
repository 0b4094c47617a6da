//! Whether `renamed_from` and `migrate` tell one possible history.

use std::collections::HashSet;

use crate::ast::{Body, Item, Name, Tagging};
use crate::attr::Attrs;
use crate::errors::Errors;

pub(super) fn check(item: &Item<'_>, errors: &mut Errors) {
    // Only a root knows the version.
    let version = item.attrs.document.as_ref().map(|_| item.attrs.version.unwrap_or(1));
    let mut steps = HashSet::new();
    for step in &item.attrs.migrations {
        let from = step.from.number;
        if !steps.insert(from) {
            errors.on(&step.key, format!("there is another step from version {from}; do both in one function"));
        } else if let Some(version) = version.filter(|version| from >= *version) {
            let next = from.saturating_add(1);
            let message = format!(
                "this step leads to version {next}, and the document is at {version}; raise it to `version = {next}`"
            );
            errors.on(&step.from.literal, message);
        }
    }
    for fields in item.groups() {
        check_siblings(fields.wire.iter().map(|field| (&field.name, &field.attrs)), version, errors);
    }
    if let Body::Enum(body) = &item.body {
        let variants = body.variants.iter().map(|variant| (&variant.name, &variant.attrs));
        if !matches!(body.tagging, Tagging::Untagged) {
            return check_siblings(variants, version, errors);
        }
        for renamed in variants.flat_map(|(_, attrs)| attrs.renamed_from.first()) {
            errors.on(&renamed.key, "the name of an `untagged` variant is not on the wire; remove this");
        }
    }
}

/// The fields of one object, or the variants of one enum.
fn check_siblings<'a>(
    siblings: impl Iterator<Item = (&'a Name, &'a Attrs)>,
    version: Option<u32>,
    errors: &mut Errors,
) {
    let mut claimed = HashSet::new();
    for (name, attrs) in siblings {
        for (index, renamed) in attrs.renamed_from.iter().enumerate() {
            let (old, before, later) = (renamed.name.value(), &renamed.before, attrs.renamed_from.get(index + 1));
            if before.number == 1 {
                errors.on(
                    &before.literal,
                    "no data is older than version 1; write the first version with the new name, as in `before = 2`",
                );
            } else if let Some(version) = version.filter(|version| before.number > *version) {
                let message =
                    format!("the document is at version {version}; raise it to `version = {}`", before.number);
                errors.on(&before.literal, message);
            } else if let Some(later) = later.filter(|later| later.before.number == before.number) {
                errors.on(&later.before.literal, "a version changes a name once; keep one `renamed_from` for it");
            } else if old == later.map_or_else(|| name.text.clone(), |later| later.name.value()) {
                errors.on(
                    &renamed.name,
                    format!(
                        "`{old}` is also the name from version {} on; write the wire name that it had before",
                        before.number
                    ),
                );
            } else if !claimed.insert((old.clone(), before.number)) {
                errors.on(
                    &renamed.name,
                    format!("`{old}` is renamed twice in one version; to copy its value, write a `migrate` step"),
                );
            }
        }
    }
}
