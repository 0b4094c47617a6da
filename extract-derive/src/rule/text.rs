//! A rule's one spelling, however its source is formatted. Locks hold a hash of it, so it must never change.

use std::fmt::{self, Display, Formatter};

use super::{Base, Closure, Expr, Kind, Pattern, Rule, Running, Test, Tolerance};

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (&self.test, &self.within) {
            (Test::Function(function), _) => write!(f, "with = {}", path(&function.path)),
            (Test::Expression(expr), None) => write!(f, "{expr}"),
            (Test::Expression(expr), Some(Tolerance::Amount(most))) => write!(f, "{expr}, within = {most}"),
            (Test::Expression(expr), Some(Tolerance::Percent(most))) => write!(f, "{expr}, within_percent = {most}"),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Number(mantissa, 0) => write!(f, "{mantissa}"),
            Kind::Number(mantissa, scale) => {
                let (sign, unit) = (if *mantissa < 0 { "-" } else { "" }, 10_i128.pow(*scale));
                write!(f, "{sign}{}.{:02$}", mantissa.abs() / unit, mantissa.abs() % unit, *scale as usize)
            }
            // `{:?}` escapes by Unicode's tables, which change between compilers.
            Kind::Text(text) => {
                write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
            }
            Kind::Bool(flag) => write!(f, "{flag}"),
            Kind::Constant(constant) => f.write_str(&path(&constant.path)),
            Kind::Place(base, members) => {
                match base {
                    Base::Field(ident) | Base::Item(ident) => write!(f, "{ident}")?,
                    Base::Itself => f.write_str("self")?,
                    Base::Context => f.write_str("context()")?,
                }
                members.iter().try_for_each(|member| write!(f, ".{member}"))
            }
            Kind::Not(inner) => write!(f, "!{inner}"),
            Kind::Negate(inner) => write!(f, "-{inner}"),
            Kind::Binary(left, operator, right) => write!(f, "{left} {operator} {right}"),
            Kind::Parenthesized(inner) => write!(f, "({inner})"),
            Kind::Tuple(parts) => write!(f, "({})", joined(parts, ", ")),
            Kind::If(condition, then, None) => write!(f, "if {condition} {{ {then} }}"),
            Kind::If(condition, then, Some(otherwise)) if matches!(otherwise.kind, Kind::If(..)) => {
                write!(f, "if {condition} {{ {then} }} else {otherwise}")
            }
            Kind::If(condition, then, Some(otherwise)) => {
                write!(f, "if {condition} {{ {then} }} else {{ {otherwise} }}")
            }
            Kind::Matches(subject, patterns) => write!(f, "matches!({subject}, {})", joined(patterns, " | ")),
            Kind::Call(name, arguments) => write!(f, "{name}({})", joined(arguments, ", ")),
            Kind::Over(name, list, closure) => write!(f, "{name}({list}, {closure})"),
            Kind::Running(running) => {
                let Running { name, list, start, amount, balance } = &**running;
                write!(f, "{name}({list}, {start}, {amount}, {balance})")
            }
        }
    }
}

impl Display for Closure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "|{}| {}", joined(&self.parameters, ", "), self.body)
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Pattern::Equal(value) => write!(f, "{value}"),
            Pattern::Range(least, limits, most) => write!(f, "{}{limits}{}", joined(least, ""), joined(most, "")),
            Pattern::Variant(variant) => write!(f, "{} {{ .. }}", path(variant)),
        }
    }
}

pub(crate) fn path(path: &syn::Path) -> String {
    joined(path.segments.iter().map(|segment| &segment.ident), "::")
}

fn joined(parts: impl IntoIterator<Item: Display>, separator: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(separator)
}
