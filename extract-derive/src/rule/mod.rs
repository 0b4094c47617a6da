//! A rule as a small tree: reading `rule(...)`, and the tree's one spelling, which the lock and the messages use.

mod parse;
mod text;

use proc_macro2::Span;
use syn::ext::IdentExt as _;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Token};

use crate::errors::{refuse, suggestion};

/// The codes that gate 3 gives by itself.
const RESERVED: [&str; 5] = ["not_found", "not_in_source", "ambiguous", "unchecked", "arithmetic"];
const OPTIONS: [&str; 5] = ["within", "at", "if_known", "message", "with"];

pub(crate) struct Rule {
    pub(crate) name: Ident,
    pub(crate) advisory: bool,
    pub(crate) test: Test,
    /// A number.
    pub(crate) within: Option<Expr>,
    pub(crate) at: Vec<Ident>,
    pub(crate) if_known: bool,
    pub(crate) message: Option<LitStr>,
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
    /// A function, its list, and its closure's parameters and body.
    Over(Ident, Box<Expr>, Vec<Ident>, Box<Expr>),
}

/// What a bare name stands for.
#[derive(Clone)]
pub(crate) enum Base {
    Field(Ident),
    /// A closure's parameter.
    Item(Ident),
    /// `self`.
    Itself,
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
    /// Reads what stands inside `rule(...)` or `warn(...)`.
    pub(crate) fn read(input: ParseStream<'_>, advisory: bool) -> syn::Result<Rule> {
        let is_named = input.peek(Ident::peek_any)
            && (input.peek2(Token![,]) || (input.peek2(Token![:]) && !input.peek2(Token![::])));
        if !is_named {
            let message = "a rule starts with its name, as in `rule(adds_up: net + tax == total)` or `rule(known, with = is_known)`";
            return Err(syn::Error::new(input.span(), message));
        }
        let name = Ident::parse_any(input)?;
        if RESERVED.iter().any(|code| name == code) {
            return refuse(&name, format!("`{name}` is a code of gate 3 itself; choose another name"));
        }
        let mut test = match input.parse::<Option<Token![:]>>()? {
            Some(_) => Some(Test::Expression(parse::expression(&input.parse()?, &mut Vec::new())?)),
            None => None,
        };
        let (mut within, mut at, mut if_known, mut message, mut seen) = (None, Vec::new(), false, None, Vec::new());
        while !input.is_empty() && input.parse::<Token![,]>().map(|_| !input.is_empty())? {
            let key = Ident::parse_any(input)?;
            let option = key.to_string();
            if !OPTIONS.contains(&option.as_str()) {
                let advice =
                    if option == "tolerance" { "write `within`".to_owned() } else { suggestion(&option, &OPTIONS) };
                return refuse(&key, format!("unknown option `{option}` of a rule; {advice}"));
            }
            if seen.contains(&key) {
                return refuse(&key, format!("`{option}` is given twice; keep one"));
            }
            if option != "if_known" {
                input.parse::<Token![=]>()?;
            }
            match option.as_str() {
                "within" => within = Some(parse::tolerance(&input.parse()?)?),
                "at" if input.peek(LitStr) => {
                    return Err(input.error("`at` takes a field's Rust name without quotes, as in `at = total`"));
                }
                "at" => at = Punctuated::<Ident, Token![.]>::parse_separated_nonempty(input)?.into_iter().collect(),
                "message" => message = Some(input.parse()?),
                "with" if test.is_some() => return refuse(&key, "a rule has an expression or a function; keep one"),
                "with" => {
                    let function = input.parse().map_err(|error| {
                        syn::Error::new(error.span(), "expected a function's path, as in `with = is_known`")
                    });
                    test = Some(Test::Function(function?));
                }
                _ => if_known = true,
            }
            seen.push(key);
        }
        let Some(test) = test else {
            return refuse(
                &name,
                format!("this rule checks nothing; write `{name}: EXPRESSION` or `{name}, with = FUNCTION`"),
            );
        };
        if let Some(key) = seen.iter().find(|key| *key == "within")
            && !matches!(&test, Test::Expression(expr) if expr.has_equality())
        {
            return refuse(
                key,
                "`within` is the tolerance of `==`, and this rule has none outside a condition; remove it",
            );
        }
        Ok(Rule { name, advisory, test, within, at, if_known, message })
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
            Kind::Binary(left, _, right) | Kind::Over(_, left, _, right) => vec![left, right],
            Kind::Tuple(parts) | Kind::Call(_, parts) => parts.iter().collect(),
            Kind::If(condition, then, otherwise) => {
                [condition, then].into_iter().chain(otherwise).map(Box::as_ref).collect()
            }
        }
    }

    /// Whether it has an `==` outside any `if` condition.
    fn has_equality(&self) -> bool {
        let conditions = usize::from(matches!(self.kind, Kind::If(..)));
        matches!(self.kind, Kind::Binary(_, "==", _))
            || self.parts().into_iter().skip(conditions).any(Expr::has_equality)
    }

    /// The expression inside any parentheses.
    pub(crate) fn bare(&self) -> &Expr {
        if let Kind::Parenthesized(inner) = &self.kind { inner.bare() } else { self }
    }
}
