//! A rule's expression as calls of `extract-core`'s functions. Each call stands at the user's tokens, so a type error
//! underlines the part that has it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::{at, qualified};
use crate::ast::Item;
use crate::literal;
use crate::rule::{Base, Closure, Expr, Kind, Operator, Pattern, Running, Tolerance};

/// What an expression stands in.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) item: &'a Item<'a>,
    /// The tolerance of `==`.
    pub(super) within: Option<&'a Tolerance>,
    /// Its parts are shown if the rule fails. Inside a closure they are not, as they have a value for each item.
    pub(super) traced: bool,
}

impl Scope<'_> {
    pub(super) fn untraced(self) -> Self {
        Scope { traced: false, ..self }
    }

    /// An expression of the type `Known<_>`.
    pub(super) fn tokens(self, expr: &Expr) -> TokenStream {
        let span = at(expr.span);
        let call = |name: &str, arguments: &[TokenStream]| function(name, span, arguments);
        let lazy = |expr: &Expr| {
            let tokens = self.tokens(expr);
            quote!(|| #tokens)
        };
        match &expr.kind {
            Kind::Number(mantissa, scale) => quote_spanned!(span=> __x::Num::exact(#mantissa, #scale)),
            Kind::Text(text) if literal::date(text).is_some() => {
                quote_spanned!(span=> __x::functions::DateLiteral::date(#text))
            }
            Kind::Text(text) => call("text", &[quote!(#text)]),
            Kind::Bool(flag) => quote_spanned!(span=> __x::Known::<__x::bool>::Ok(#flag)),
            Kind::Constant(path) => quote_spanned!(span=> __x::Operand::view(const { &#path })),
            Kind::Place(base, members) => self.noted(expr, self.place(base, members, span)),
            Kind::Not(inner) => call("not", &[self.tokens(inner)]),
            Kind::Negate(inner) => call("negate", &[self.tokens(inner)]),
            Kind::Parenthesized(inner) => self.tokens(inner),
            Kind::Binary(left, "&&", right) => call("and", &[self.tokens(left), lazy(right)]),
            Kind::Binary(left, "||", right) => call("either", &[self.tokens(left), lazy(right)]),
            Kind::Binary(left, "+", right) => call("add", &[self.tokens(left), self.tokens(right)]),
            Kind::Binary(left, "-", right) => call("subtract", &[self.tokens(left), self.tokens(right)]),
            Kind::Binary(left, "*", right) => call("multiply", &[self.tokens(left), self.tokens(right)]),
            Kind::Binary(left, "/", right) => call("divide", &[self.tokens(left), self.tokens(right)]),
            Kind::Binary(left, operator, right) => self.comparison(left, operator, right, span),
            Kind::Tuple(parts) => parts
                .iter()
                .map(|part| self.tokens(part))
                .reduce(|left, right| call("both", &[left, right]))
                .unwrap_or_default(),
            Kind::If(condition, then, otherwise) => {
                let otherwise = otherwise.as_deref().map_or_else(|| quote_spanned!(span=> || __x::Ok(true)), lazy);
                call("choose", &[Scope { within: None, ..self }.tokens(condition), lazy(then), otherwise])
            }
            Kind::Matches(subject, patterns) => {
                let tests =
                    patterns.iter().map(|pattern| Scope { within: None, ..self }.pattern(subject, pattern, span));
                tests.reduce(|left, right| call("either", &[left, quote!(|| #right)])).unwrap_or_default()
            }
            Kind::Call(name, arguments) => {
                call(&name.to_string(), &arguments.iter().map(|argument| self.tokens(argument)).collect::<Vec<_>>())
            }
            Kind::Over(name, list, closure) => {
                let name = if name == "count" { "count_where".to_owned() } else { name.to_string() };
                self.noted(expr, call(&name, &[self.untraced().tokens(list), self.closure(closure)]))
            }
            Kind::Running(running) => {
                let Running { list, start, amount, balance, .. } = &**running;
                let (list, start) = (self.untraced().tokens(list), self.tokens(start));
                self.noted(
                    expr,
                    call("running", &[list, start, self.closure(amount), self.closure(balance), self.equal(span)]),
                )
            }
        }
    }

    fn place(self, base: &Base, members: &[Ident], span: Span) -> TokenStream {
        let first = match base {
            Base::Itself => quote_spanned!(span=> __x::Operand::view(self)),
            // A context is no document type, so only its last field need be a value of the rule language.
            Base::Context => return quote_spanned!(span=> __x::Operand::view(&(*__context)#(.#members)*)),
            Base::Item(ident) => quote_spanned!(span=> __x::Operand::view(#ident)),
            Base::Field(ident) => {
                let is_named = |member: &syn::Member| matches!(member, syn::Member::Named(name) if name == ident);
                match self
                    .item
                    .named_fields()
                    .iter()
                    .find(|field| is_named(&field.member) && field.attrs.has("from_str"))
                    .map(qualified)
                {
                    Some(ty) => quote_spanned!(span=> #ty::__view(&self.#ident)),
                    None => quote_spanned!(span=> __x::Operand::view(&self.#ident)),
                }
            }
        };
        members.iter().fold(first, |outer, member| quote_spanned!(at(member.span())=> #outer.and_then(|__outer| __x::Operand::view(&__outer.#member))))
    }

    /// A side of a comparison, whose value is noted even where it is computed.
    pub(super) fn side(self, expr: &Expr) -> TokenStream {
        match expr.bare().kind {
            Kind::Binary(..) | Kind::Call(..) | Kind::If(..) | Kind::Negate(_) => {
                self.noted(expr.bare(), self.tokens(expr))
            }
            _ => self.tokens(expr),
        }
    }

    pub(super) fn closure(self, Closure { parameters, body }: &Closure) -> TokenStream {
        let body = self.untraced().tokens(body);
        quote!(|#(#parameters),*| #body)
    }

    /// The rule's `==`, as a closure.
    pub(super) fn equal(self, span: Span) -> TokenStream {
        let equality = self.equality(quote!(__left), quote!(__right), span);
        quote!(|__left, __right| #equality)
    }

    fn equality(self, left: TokenStream, right: TokenStream, span: Span) -> TokenStream {
        match self.within {
            None => function("equal", span, &[left, right]),
            Some(Tolerance::Amount(most)) => function("near", span, &[left, right, self.tokens(most)]),
            Some(Tolerance::Percent(most)) => function("near_percent", span, &[left, right, self.tokens(most)]),
        }
    }

    fn comparison(self, left: &Expr, operator: Operator, right: &Expr, span: Span) -> TokenStream {
        let (left, right) = (self.side(left), self.side(right));
        let wanted = match operator {
            "==" => return self.equality(left, right, span),
            "!=" => return function("not", span, &[function("equal", span, &[left, right])]),
            "<" => quote!(is_lt),
            "<=" => quote!(is_le),
            ">" => quote!(is_gt),
            _ => quote!(is_ge),
        };
        function("order", span, &[left, right, quote!(__x::Ordering::#wanted)])
    }

    fn pattern(self, subject: &Expr, pattern: &Pattern, span: Span) -> TokenStream {
        match pattern {
            Pattern::Equal(value) => self.comparison(subject, "==", value, span),
            Pattern::Range(least, limits, most) => {
                let least = least.iter().map(|least| self.comparison(subject, ">=", least, span));
                let most = most
                    .iter()
                    .map(|most| self.comparison(subject, if *limits == ".." { "<" } else { "<=" }, most, span));
                least
                    .chain(most)
                    .reduce(|least, most| function("and", span, &[least, quote!(|| #most)]))
                    .unwrap_or_default()
            }
            Pattern::Variant(variant) => {
                let subject = self.tokens(subject);
                quote_spanned!(span=> #subject.map(|__subject| ::core::matches!(__subject, #variant { .. })))
            }
        }
    }

    fn noted(self, expr: &Expr, tokens: TokenStream) -> TokenStream {
        let text = expr.to_string();
        if self.traced { quote_spanned!(at(expr.span)=> __trace.note(#text, #tokens)) } else { tokens }
    }
}

fn function(name: &str, span: Span, arguments: &[TokenStream]) -> TokenStream {
    let name = Ident::new(name, span);
    quote_spanned!(span=> __x::functions::#name(#(#arguments),*))
}
