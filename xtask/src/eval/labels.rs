//! Brings labels into wire form. A date or an amount may be copied as printed, and is then read as a source is.

use std::collections::BTreeSet;

use anyhow::{bail, ensure};
use extract_core::__private::{Json, Root, Scalar, Shape, Spelling, escape_segment, keyed};
use extract_core::Source;
use extract_core::ground::__private::readings;

use super::set::Case;
use crate::source_args::Conventions;
use crate::text::printable;

/// No spelling reaches across this, from one label into the next.
const BETWEEN: &str = "\n§§\n";

/// A label that is a string where the type has a date or a number.
struct Printed<'a> {
    line: usize,
    path: String,
    label: &'a mut Json,
}

#[derive(Default)]
struct Walk<'a> {
    dates: Vec<Printed<'a>>,
    amounts: Vec<Printed<'a>>,
    /// Labelled fields that the type lacks.
    strangers: BTreeSet<String>,
}

/// Rewrites the labels in wire form, and drops those of fields that the type lacks, with a warning.
pub(super) fn settle(cases: &mut [Case], root: &Root, conventions: &Conventions) -> anyhow::Result<()> {
    let mut walk = Walk::default();
    for case in cases.iter_mut() {
        walk.visit(&mut case.labels, root.shape, case.line, "")?;
    }
    if !walk.strangers.is_empty() {
        let paths: Vec<_> = walk.strangers.iter().map(|path| printable(path)).collect();
        anstream::eprintln!(
            "warning: `{}` lacks these labelled fields, so they are not scored: {}",
            root.name,
            paths.join(", ")
        );
    }
    read(walk.dates, conventions, ("date", "2025-04-03", "--label-dates"), |value| match value {
        Scalar::Date(date) => Some(Json::String(date.to_string())),
        _ => None,
    })?;
    read(walk.amounts, conventions, ("amount", "a JSON number", "--label-decimals"), |value| match value {
        Scalar::Number(number) => Some(Json::Number(number.to_string())),
        _ => None,
    })?;
    // Such a document could never be wrong, and would flatter the headline.
    match cases.iter().find(|case| case.labels.as_object().is_none_or(<[_]>::is_empty)) {
        Some(case) => bail!("line {}: it labels no field of `{}`", case.line, root.name),
        None => Ok(()),
    }
}

impl<'a> Walk<'a> {
    /// The labels of an enum are taken as they are.
    fn visit(&mut self, label: &'a mut Json, shape: &Shape, line: usize, path: &str) -> anyhow::Result<()> {
        let shape = match shape.value() {
            Shape::Link(link) => (link.target)(),
            other => other,
        };
        let is_number = matches!(shape, Shape::Integer(..) | Shape::Float | Shape::Decimal);
        let is_date = matches!(shape, Shape::Spelled(Spelling::Date));
        if let Some(text) = label.as_str().filter(|_| is_number || is_date) {
            if text.trim().is_empty() {
                *label = Json::Null;
            } else {
                let printed = if is_date { &mut self.dates } else { &mut self.amounts };
                printed.push(Printed { line, path: path.to_owned(), label });
            }
            return Ok(());
        }
        let takes_text = matches!(shape, Shape::Text | Shape::Parsed | Shape::Spelled(_));
        match (label, shape, shape.fields()) {
            (Json::Null, ..) | (_, Shape::Named(_), None) | (Json::Bool(_), Shape::Bool, _) => {}
            (Json::Number(_), ..) if is_number => {}
            (Json::String(_), ..) if takes_text => {}
            (Json::Array(items), Shape::List(item), _) => {
                let path = format!("{path}/*");
                items.iter_mut().try_for_each(|label| self.visit(label, item, line, &path))?;
            }
            (Json::Object(members), _, Some(fields)) => {
                let (fields, mut seen) = (keyed(fields), BTreeSet::new());
                ensure!(
                    members.iter().all(|(key, _)| seen.insert(key)),
                    "line {line}: a key is repeated in the labels"
                );
                let field = |key: &str| fields.iter().find(|field| field.name == key);
                let child = |key: &str| format!("{path}/{}", escape_segment(key));
                self.strangers
                    .extend(members.extract_if(.., |(key, _)| field(key).is_none()).map(|(key, _)| child(&key)));
                for (key, label) in members {
                    if let Some(field) = field(key) {
                        self.visit(label, field.shape, line, &child(key))?;
                    }
                }
            }
            _ => bail!("line {line}: the label of {path} is not of the field's JSON type"),
        }
        Ok(())
    }
}

/// All the labels are one source, so those with one reading settle the others, where they agree.
fn read(
    labels: Vec<Printed<'_>>,
    conventions: &Conventions,
    (kind, wire_form, option): (&str, &str, &str),
    wire: fn(Scalar) -> Option<Json>,
) -> anyhow::Result<()> {
    let (mut text, mut ends) = (String::new(), Vec::new());
    for printed in &labels {
        text.extend([printed.label.as_str().unwrap_or_default(), BETWEEN]);
        ends.push(text.len());
    }
    let source = conventions.apply(Source::new(text));
    let mut found = vec![Vec::new(); labels.len()];
    for (start, value, open) in readings(&source) {
        if let Some(found) = found.get_mut(ends.partition_point(|end| *end <= start)) {
            found.extend(wire(value).map(|value| (value, open)));
        }
    }
    for (Printed { line, path, label }, found) in labels.into_iter().zip(found) {
        let mut firm = found.iter().filter(|(_, open)| !open);
        *label = match (firm.next(), firm.next()) {
            (Some((value, _)), None) => value.clone(),
            (None, _) if !found.is_empty() => {
                bail!("line {line}: the label of {path} has two readings; give {option}, or write it as {wire_form}")
            }
            _ => bail!("line {line}: the label of {path} is not one {kind}; write it as {wire_form}"),
        };
    }
    Ok(())
}
