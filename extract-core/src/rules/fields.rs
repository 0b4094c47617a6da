//! The checks of gate 3 that a field asks for: `needed`, `grounded` and `identifier`.

use super::{Grounding, Path, Run};
use crate::ground::Printed;
use crate::leaf::leaves_under;
use crate::report::{Finding, Severity, Skipped};
use crate::shape::{Body, Field, Named, Shape};
use crate::write::Tokens;

impl Run<'_> {
    /// Checks a `needed` field.
    #[inline]
    pub fn needed(&mut self, path: &Path<'_>, is_blank: bool) {
        if is_blank {
            let message = "expected a value; this field is needed, and is null or blank";
            self.found.add(Severity::Error, || Finding::new(3, "not_found", path.pointer(), message));
        }
    }

    /// Checks a field with `identifier`.
    #[cfg(feature = "identifiers")]
    pub fn identifier(&mut self, path: &Path<'_>, field: &'static Field, tokens: &Tokens<'_>) {
        let Some(kind) = field.identifier else { return };
        // Paths are built only if there is a fault.
        let mut all_hold = true;
        tokens(&mut |token| all_hold &= !matches!(token, crate::write::Token::Text(text) if !kind.admits(text)));
        if all_hold {
            return;
        }
        for leaf in leaves_under(path.pointer(), Some(field), tokens) {
            if matches!(&leaf.value, crate::leaf::Scalar::Text(text) if !kind.admits(text)) {
                self.found.add(Severity::Error, || Finding::new(3, "identifier", leaf.path, kind.expectation()));
            }
        }
    }

    /// Without the feature, [`fit::identifier`](crate::fit::identifier) fails the build. This keeps that error the only
    /// one.
    #[cfg(not(feature = "identifiers"))]
    pub fn identifier(&mut self, _: &Path<'_>, _: &'static Field, _: &Tokens<'_>) {}

    /// Checks a `grounded` field.
    pub fn grounded(&mut self, path: &Path<'_>, field: &'static Field, tokens: &Tokens<'_>) {
        if grounds_itself(field.shape) {
            return;
        }
        for leaf in leaves_under(path.pointer(), Some(field), tokens) {
            let printed = match self.grounding {
                Grounding::Skipped => {
                    self.found.skipped.push(Skipped { path: leaf.path, code: "not_in_source" });
                    continue;
                }
                Grounding::Required => None,
                Grounding::Source(source) => Some(source.prints(&leaf)),
            };
            let (severity, code, message) = match printed {
                Some(Printed::Yes) => continue,
                Some(Printed::No) => (Severity::Error, "not_in_source", "expected a value that the source prints"),
                Some(Printed::Ambiguous) => (
                    Severity::Warning,
                    "ambiguous",
                    "the source prints this value only under one of two readings, such as the order of a date, a decimal mark or a sign",
                ),
                Some(Printed::Unknown) => {
                    (Severity::Error, "unchecked", "expected a source with text to look this value up in")
                }
                None => (
                    Severity::Error,
                    "unchecked",
                    "expected a source to look this value up in; give one with `source`, or say `without_source`",
                ),
            };
            self.found.add(severity, || Finding::new(3, code, leaf.path, message));
        }
    }
}

/// Whether a newtype inside `shape` is `grounded` too, and so gives the findings itself.
fn grounds_itself(shape: &Shape) -> bool {
    match shape {
        Shape::Nullable(inner) | Shape::List(inner) => grounds_itself(inner),
        Shape::Named(Named { body: Body::Newtype(field), .. }) => field.grounded || grounds_itself(field.shape),
        _ => false,
    }
}
