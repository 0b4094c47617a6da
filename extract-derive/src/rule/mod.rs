//! A rule as a small tree: reading `rule(...)`, and the tree's one spelling, which the lock and the messages use.

mod explain;
mod options;
mod parse;
mod text;

use proc_macro2::Span;
use syn::{Ident, LitStr};

use crate::dotted::Dotted;
pub(crate) use explain::Explain;
pub(crate) use text::path;

pub(crate) struct Rule {
    pub(crate) name: Ident,
    pub(crate) advisory: bool,
    pub(crate) test: Test,
    pub(crate) within: Option<Tolerance>,
    pub(crate) at: Vec<Ident>,
    pub(crate) if_known: bool,
    pub(crate) message: Option<LitStr>,
    /// A variant of `Waive`.
    pub(crate) waive: Option<Ident>,
    /// The fields that its function reads.
    pub(crate) reads: Vec<Dotted>,
    pub(crate) explain: Option<Explain>,
}

/// How far the sides of `==` may differ. Each holds a number.
pub(crate) enum Tolerance {
    Amount(Expr),
    /// Hundredths of the right side.
    Percent(Expr),
}

pub(crate) enum Test {
    Expression(Expr),
    Function(syn::ExprPath),
}

#[derive(Clone)]
pub(crate) struct Expr {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

#[derive(Clone)]
pub(crate) enum Kind {
    /// A mantissa and a scale.
    Number(i128, u32),
    Text(String),
    Bool(bool),
    /// A constant or a variant.
    Constant(syn::ExprPath),
    /// A name, and the fields that follow it.
    Place(Base, Vec<Ident>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    Parenthesized(Box<Expr>),
    Tuple(Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Matches(Box<Expr>, Vec<Pattern>),
    Call(Ident, Vec<Expr>),
    /// A function, its list, and its closure.
    Over(Ident, Box<Expr>, Box<Closure>),
    Running(Box<Running>),
}

#[derive(Clone)]
pub(crate) struct Closure {
    pub(crate) parameters: Vec<Ident>,
    pub(crate) body: Expr,
}

/// `running(list, start, |x| amount, |x| balance)`.
#[derive(Clone)]
pub(crate) struct Running {
    pub(crate) name: Ident,
    pub(crate) list: Expr,
    pub(crate) start: Expr,
    pub(crate) amount: Closure,
    pub(crate) balance: Closure,
}

/// What a bare name stands for.
#[derive(Clone)]
pub(crate) enum Base {
    Field(Ident),
    /// A closure's parameter.
    Item(Ident),
    /// `self`.
    Itself,
    /// `context()`.
    Context,
}

/// An operator, as it is written.
pub(crate) type Operator = &'static str;

/// One alternative of `matches!`.
#[derive(Clone)]
pub(crate) enum Pattern {
    /// A literal, a constant or a unit variant.
    Equal(Expr),
    /// The lower end, `..` or `..=`, and the upper end.
    Range(Option<Expr>, Operator, Option<Expr>),
    /// A variant, whatever its data.
    Variant(syn::Path),
}

impl Rule {
    /// The function, the list, and the closure's parameters, if the rule is one call over a list in the value. Its
    /// findings then point at items.
    pub(crate) fn over_items(&self) -> Option<(&Ident, &Expr, &[Ident])> {
        let Test::Expression(expr) = &self.test else { return None };
        let (function, list, parameters) = match &expr.bare().kind {
            Kind::Over(name, list, closure) if ["all", "unique", "pairs"].iter().any(|known| name == known) => {
                (name, &**list, &closure.parameters)
            }
            Kind::Running(running) => (&running.name, &running.list, &running.balance.parameters),
            _ => return None,
        };
        matches!(list.bare().kind, Kind::Place(Base::Field(_) | Base::Itself, _))
            .then_some((function, list, parameters))
    }

    /// The expressions of its test and of its `explain`.
    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let test = if let Test::Expression(expr) = &self.test { Some(expr) } else { None };
        test.into_iter().chain(self.explain.iter().flat_map(|explain| &explain.expressions))
    }
}

impl Expr {
    /// Calls `visit` on this expression and on every part of it.
    pub(crate) fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.parts().into_iter().for_each(|part| part.visit(visit));
    }

    fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Number(..) | Kind::Text(_) | Kind::Bool(_) | Kind::Constant(_) | Kind::Place(..) => Vec::new(),
            Kind::Not(inner) | Kind::Negate(inner) | Kind::Parenthesized(inner) | Kind::Matches(inner, _) => {
                vec![inner]
            }
            Kind::Binary(left, _, right) => vec![left, right],
            Kind::Over(_, list, closure) => vec![list, &closure.body],
            Kind::Running(running) => vec![&running.list, &running.start, &running.amount.body, &running.balance.body],
            Kind::Tuple(parts) | Kind::Call(_, parts) => parts.iter().collect(),
            Kind::If(condition, then, otherwise) => {
                [condition, then].into_iter().chain(otherwise).map(Box::as_ref).collect()
            }
        }
    }

    /// Whether it has an `==` or a `running` outside any `if` condition.
    fn has_equality(&self) -> bool {
        let conditions = usize::from(matches!(self.kind, Kind::If(..)));
        matches!(self.kind, Kind::Binary(_, "==", _) | Kind::Running(_))
            || self.parts().into_iter().skip(conditions).any(Expr::has_equality)
    }

    /// The expression inside any parentheses.
    pub(crate) fn bare(&self) -> &Expr {
        if let Kind::Parenthesized(inner) = &self.kind { inner.bare() } else { self }
    }
}
