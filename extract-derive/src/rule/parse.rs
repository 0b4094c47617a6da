//! From a Rust expression to the rule language. What is not in the language is refused, with what to write.

use syn::parse::ParseStream;
use syn::spanned::Spanned as _;
use syn::{BinOp, Ident, Lit, Member, Pat, RangeLimits, Stmt, Token, UnOp};

use super::{Base, Closure, Expr, Kind, Operator, Pattern, Running};
use crate::errors::{refuse, suggestion};
use crate::literal::{self, ungrouped};

/// Each function, and each way to call it. The arguments and closures in that are its signature.
const FUNCTIONS: [(&str, &str); 21] = [
    ("sum", "sum(list, |x| e)"),
    ("all", "all(list, |x| e)"),
    ("any", "any(list, |x| e)"),
    ("unique", "unique(list, |x| e)"),
    ("pairs", "pairs(list, |a, b| e)"),
    ("count", "count(list)"),
    ("count", "count(list, |x| condition)"),
    ("first", "first(list, |x| e)"),
    ("last", "last(list, |x| e)"),
    ("min", "min(list, |x| e)"),
    ("max", "max(list, |x| e)"),
    ("running", "running(list, start, |x| amount, |x| balance)"),
    ("round", "round(e, places)"),
    ("abs", "abs(e)"),
    ("or", "or(e, default)"),
    ("present", "present(e)"),
    ("days", "days(from, to)"),
    ("add_months", "add_months(date, n)"),
    ("starts_with", "starts_with(e, text)"),
    ("ends_with", "ends_with(e, text)"),
    ("context", "context()"),
];

/// `items` are the closure parameters in scope.
pub(super) fn expression(expr: &syn::Expr, items: &mut Vec<Ident>) -> syn::Result<Expr> {
    let expr = ungrouped(expr);
    let mut part = |expr: &syn::Expr| expression(expr, items).map(Box::new);
    let kind = match expr {
        _ if literal::number(expr)?.is_some() => number(expr)?,
        syn::Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Kind::Text(text.value()),
        syn::Expr::Lit(syn::ExprLit { lit: Lit::Bool(flag), .. }) => Kind::Bool(flag.value),
        syn::Expr::Path(path) => match path.path.get_ident().filter(|_| path.qself.is_none()) {
            Some(ident) if ident == "self" => Kind::Place(Base::Itself, Vec::new()),
            Some(ident) if ident == "None" => {
                return refuse(ident, "test for a null with `present(e)` or `!present(e)`");
            }
            Some(ident) if items.contains(ident) => Kind::Place(Base::Item(ident.clone()), Vec::new()),
            Some(ident) => Kind::Place(Base::Field(ident.clone()), Vec::new()),
            None => Kind::Constant(path.clone()),
        },
        syn::Expr::Field(access) => match (part(&access.base)?.kind, &access.member) {
            (Kind::Place(Base::Context, _), Member::Unnamed(index)) => {
                return refuse(
                    index,
                    "a rule reads a context's fields by name; name this one, as in `context().limit`",
                );
            }
            (_, Member::Unnamed(index)) => return refuse(index, "a newtype acts as its inner value; leave this out"),
            (Kind::Place(base, members), Member::Named(member)) => {
                Kind::Place(base, [members, vec![member.clone()]].concat())
            }
            _ => return refuse(&access.base, "a dot follows a field or a closure's parameter, as in `supplier.name`"),
        },
        syn::Expr::Unary(syn::ExprUnary { op: UnOp::Not(_), expr, .. }) => Kind::Not(part(operand(expr)?)?),
        syn::Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => Kind::Negate(part(operand(expr)?)?),
        syn::Expr::Binary(binary) => {
            let kind =
                Kind::Binary(part(operand(&binary.left)?)?, operator(&binary.op)?, part(operand(&binary.right)?)?);
            return Ok(Expr { kind, span: binary.op.span() });
        }
        syn::Expr::Paren(paren) => Kind::Parenthesized(part(&paren.expr)?),
        syn::Expr::Tuple(tuple) if tuple.elems.len() > 1 => {
            Kind::Tuple(tuple.elems.iter().map(|element| expression(element, items)).collect::<syn::Result<_>>()?)
        }
        syn::Expr::Block(block) => return expression(sole(&block.block)?, items),
        syn::Expr::If(branch) => {
            let otherwise = branch.else_branch.as_ref().map(|(_, otherwise)| part(otherwise)).transpose()?;
            Kind::If(part(&branch.cond)?, part(sole(&branch.then_branch)?)?, otherwise)
        }
        syn::Expr::Macro(call) if call.mac.path.is_ident("matches") => matches(&call.mac, items)?,
        syn::Expr::Call(call) => self::call(call, items)?,
        syn::Expr::MethodCall(call) => {
            let advice = match call.method.to_string().as_str() {
                "len" | "is_empty" => "write `count(list)`",
                "is_some" | "is_none" => "write `present(e)`",
                "unwrap" | "unwrap_or" | "unwrap_or_default" => {
                    "an `Option` acts as its value, and `or(e, default)` fills a null"
                }
                "abs" => "write `abs(e)`",
                "starts_with" | "ends_with" => "write `starts_with` or `ends_with` as in `starts_with(e, \"DE\")`",
                "first" | "last" | "min" | "max" => "write `first`, `last`, `min` or `max` as in `last(list, |x| e)`",
                "iter" | "map" | "sum" | "all" | "any" => "write `sum`, `all` or `any` as in `sum(list, |x| e)`",
                _ => "write a function rule, as in `rule(NAME, with = FUNCTION)`",
            };
            return refuse(&call.method, format!("a rule calls no methods; {advice}"));
        }
        syn::Expr::Assign(assign) => return refuse(assign.eq_token, "a rule compares with `==`"),
        syn::Expr::Cast(_) | syn::Expr::Reference(_) | syn::Expr::Unary(_) => {
            return refuse(
                expr,
                "a rule needs no cast, `&` or `*`: numbers of any type mix, so write the operand alone",
            );
        }
        _ => {
            return refuse(
                expr,
                "this is not in the rule language; write a function rule, as in `rule(NAME, with = FUNCTION)`",
            );
        }
    };
    Ok(Expr { kind, span: expr.span() })
}

pub(super) fn tolerance(expr: &syn::Expr, example: &str) -> syn::Result<Expr> {
    match literal::number(expr)? {
        Some(exact) if !exact.negative => expression(expr, &mut Vec::new()),
        _ => refuse(expr, format!("expected a number that is not below zero, as in `{example}`")),
    }
}

fn number(expr: &syn::Expr) -> syn::Result<Kind> {
    match literal::number(expr)?.and_then(literal::Exact::decimal) {
        Some((mantissa, scale)) => Ok(Kind::Number(mantissa, scale)),
        None => refuse(expr, "a rule computes with decimals of 28 digits, which cannot hold this number"),
    }
}

fn operator(op: &BinOp) -> syn::Result<Operator> {
    Ok(match op {
        BinOp::Add(_) => "+",
        BinOp::Sub(_) => "-",
        BinOp::Mul(_) => "*",
        BinOp::Div(_) => "/",
        BinOp::And(_) => "&&",
        BinOp::Or(_) => "||",
        BinOp::Eq(_) => "==",
        BinOp::Ne(_) => "!=",
        BinOp::Lt(_) => "<",
        BinOp::Le(_) => "<=",
        BinOp::Gt(_) => ">",
        BinOp::Ge(_) => ">=",
        _ => return refuse(op, "a rule's operators are `+ - * /`, the comparisons, `&&`, `||` and `!`"),
    })
}

/// A rule's spelling has no braces, so messages and locks would take `{ a + b } * c` for `a + b * c`.
fn operand(expr: &syn::Expr) -> syn::Result<&syn::Expr> {
    match ungrouped(expr) {
        syn::Expr::Block(block) => refuse(block, "a rule groups with parentheses, as in `(a + b) * c`"),
        _ => Ok(expr),
    }
}

fn sole(block: &syn::Block) -> syn::Result<&syn::Expr> {
    match &block.stmts[..] {
        [Stmt::Expr(expr, None)] => Ok(expr),
        _ => refuse(block, "a block in a rule holds one expression, with no `let` and no `;`"),
    }
}

fn call(call: &syn::ExprCall, items: &mut Vec<Ident>) -> syn::Result<Kind> {
    let syn::Expr::Path(syn::ExprPath { path, .. }) = ungrouped(&call.func) else {
        return refuse(&call.func, "expected a function's name");
    };
    let usages = |name: &Ident| -> Vec<&str> {
        FUNCTIONS.iter().filter(|(known, _)| name == known).map(|(_, usage)| *usage).collect()
    };
    let Some(name) = path.get_ident().filter(|name| !usages(name).is_empty()) else {
        let name = path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        let advice = match name.as_str() {
            "Some" => "an `Option` acts as its value, so write the value alone".to_owned(),
            "len" => "write `count(list)`".to_owned(),
            _ => {
                let mut known = FUNCTIONS.map(|(known, _)| known).to_vec();
                known.dedup();
                suggestion(&name, &known)
            }
        };
        return refuse(path, format!("the rule language has no function `{name}`; {advice}"));
    };
    let arguments: Vec<_> = call.args.iter().map(ungrouped).collect();
    let given = || {
        arguments.iter().map(|argument| match argument {
            syn::Expr::Closure(closure) => Some(closure.inputs.len()),
            _ => None,
        })
    };
    let Some(usage) = usages(name).into_iter().find(|usage| signature(usage).into_iter().eq(given())) else {
        return refuse(call, format!("`{name}` is called as `{}`", usages(name).join("` or `")));
    };
    Ok(match arguments[..] {
        [] => Kind::Place(Base::Context, Vec::new()),
        [list, syn::Expr::Closure(each)] => {
            Kind::Over(name.clone(), Box::new(expression(list, items)?), Box::new(closure(each, usage, items)?))
        }
        [list, start, syn::Expr::Closure(amount), syn::Expr::Closure(balance)] => Kind::Running(Box::new(Running {
            name: name.clone(),
            list: expression(list, items)?,
            start: expression(start, items)?,
            amount: closure(amount, usage, items)?,
            balance: closure(balance, usage, items)?,
        })),
        _ => Kind::Call(
            name.clone(),
            arguments.iter().map(|argument| expression(argument, items)).collect::<syn::Result<_>>()?,
        ),
    })
}

/// For each argument in a function's usage, the number of its parameters if it is a closure.
fn signature(usage: &str) -> Vec<Option<usize>> {
    let inside = usage.split(['(', ')']).nth(1).unwrap_or_default().replace("|a, b|", "|a b|");
    let parameters = |argument: &str| Some(argument.split('|').nth(1)?.split(' ').count());
    inside.split_terminator(", ").map(parameters).collect()
}

fn closure(closure: &syn::ExprClosure, usage: &str, items: &[Ident]) -> syn::Result<Closure> {
    let parameter = |pat: &Pat| match pat {
        Pat::Ident(binding) => Ok(binding.ident.clone()),
        Pat::Wild(wild) => Ok(Ident::new("_", wild.span())),
        _ => refuse(pat, format!("expected a plain name, as in `{usage}`")),
    };
    let parameters = closure.inputs.iter().map(parameter).collect::<syn::Result<Vec<_>>>()?;
    Ok(Closure { body: expression(&closure.body, &mut [items, &parameters].concat())?, parameters })
}

fn matches(call: &syn::Macro, items: &mut Vec<Ident>) -> syn::Result<Kind> {
    let (subject, pattern) = call.parse_body_with(|input: ParseStream<'_>| {
        let subject: syn::Expr = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        if input.peek(Token![if]) {
            return Err(input.error("`matches!` in a rule takes no guard; join the condition with `&&`"));
        }
        input.parse::<Option<Token![,]>>()?;
        Ok((subject, pattern))
    })?;
    let cases = if let Pat::Or(or) = &pattern { or.cases.iter().collect() } else { vec![&pattern] };
    Ok(Kind::Matches(
        Box::new(expression(&subject, items)?),
        cases.into_iter().map(alternative).collect::<syn::Result<_>>()?,
    ))
}

fn alternative(pat: &Pat) -> syn::Result<Pattern> {
    let constant = |expr: &syn::Expr| match expr {
        syn::Expr::Path(path) => Ok(Expr { kind: Kind::Constant(path.clone()), span: path.span() }),
        _ => expression(expr, &mut Vec::new()),
    };
    let is_blank = |pat: &Pat| matches!(pat, Pat::Wild(_) | Pat::Rest(_));
    Ok(match pat {
        Pat::Lit(literal) => Pattern::Equal(constant(&syn::Expr::Lit(literal.clone()))?),
        Pat::Path(path) => Pattern::Equal(constant(&syn::Expr::Path(path.clone()))?),
        // Read as a constant, a name that is not in scope is an error; as a Rust pattern it would match anything.
        Pat::Ident(syn::PatIdent { ident, .. }) if ident != "None" => {
            Pattern::Equal(constant(&syn::parse_quote!(#ident))?)
        }
        Pat::Range(range) => {
            let limits = if matches!(range.limits, RangeLimits::Closed(_)) { "..=" } else { ".." };
            Pattern::Range(
                range.start.as_deref().map(constant).transpose()?,
                limits,
                range.end.as_deref().map(constant).transpose()?,
            )
        }
        Pat::TupleStruct(variant) if variant.elems.iter().all(is_blank) && !variant.path.is_ident("Some") => {
            Pattern::Variant(variant.path.clone())
        }
        Pat::Struct(variant) if variant.fields.is_empty() => Pattern::Variant(variant.path.clone()),
        _ => {
            let message = "expected a literal, a range or a variant, as in `Kind::A | Kind::B { .. }`; an `Option` acts as its value";
            return refuse(pat, message);
        }
    })
}
