//! The names of definitions. They depend on Rust names and the order of fields, and not on where the source is.

use std::collections::HashSet;

use super::tree::Tree;
use crate::shape::{Named, Shape, Spelling};

/// A distinct name for each type with several uses, and `None` for the others. `Page<Line>` is `Page_Line`, and the
/// second `Address` is `Address_2`.
pub(super) fn of(tree: &Tree) -> Vec<Option<String>> {
    let mut taken = HashSet::new();
    let mut distinct = |base: String| {
        let numbered = (2_usize..).map(|number| format!("{base}_{number}"));
        std::iter::once(base.clone()).chain(numbered).find(|name| taken.insert(name.clone()))
    };
    tree.types.iter().map(|used| if used.uses > 1 { distinct(instance(used.named)) } else { None }).collect()
}

fn instance(named: &Named) -> String {
    // Anything else would need escapes in a `$ref`, which not every provider undoes.
    let name = named.name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    named.arguments.iter().fold(name, |name, shape| format!("{name}_{}", argument(shape)))
}

fn argument(shape: &Shape) -> String {
    match shape {
        Shape::Named(named) => instance(named),
        Shape::Link(link) => argument((link.target)()),
        Shape::Nullable(inner) => format!("Option_{}", argument(inner)),
        Shape::List(inner) => format!("Vec_{}", argument(inner)),
        Shape::Integer(least, greatest) => {
            let bits = (u128::BITS - greatest.digits.leading_zeros()).next_multiple_of(8);
            format!("{}{bits}", if least.negative { 'i' } else { 'u' })
        }
        Shape::Bool => "bool".to_owned(),
        Shape::Float => "f64".to_owned(),
        Shape::Decimal => "Decimal".to_owned(),
        Shape::Text | Shape::Parsed => "String".to_owned(),
        Shape::Spelled(Spelling::Date) => "Date".to_owned(),
        Shape::Spelled(Spelling::Instant) => "Instant".to_owned(),
        Shape::Spelled(Spelling::LocalDateTime) => "DateTime".to_owned(),
        Shape::Spelled(Spelling::LocalTime) => "Time".to_owned(),
        Shape::Spelled(Spelling::YearMonth) => "YearMonth".to_owned(),
        Shape::Spelled(Spelling::Uuid) => "Uuid".to_owned(),
    }
}
