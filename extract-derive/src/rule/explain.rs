//! Reading the text of `explain`: words, with expressions in braces.

use syn::{Ident, LitStr};

use super::{Expr, parse};
use crate::errors::refuse;

pub(crate) struct Explain {
    /// The words before each expression, and those after the last.
    words: Vec<String>,
    pub(crate) expressions: Vec<Expr>,
}

impl Explain {
    /// `items` are the closure parameters that its expressions may name.
    pub(super) fn read(literal: &LitStr, items: &[Ident]) -> syn::Result<Explain> {
        let text = literal.value();
        if text.trim().is_empty() {
            return refuse(literal, "`explain` is a sentence for a clerk, as in `explain = \"The total is {total}.\"`");
        }
        let (mut words, mut expressions, mut current, mut rest) = (Vec::new(), Vec::new(), String::new(), &*text);
        while let Some(brace) = rest.find(['{', '}']) {
            current += &rest[..brace];
            rest = &rest[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                current += &rest[..1];
                rest = &rest[2..];
                continue;
            }
            let Some((source, after)) = braced(rest) else {
                return refuse(
                    literal,
                    "a brace in `explain` has no partner; write `{total}` for a value, or `{{` and `}}` for braces",
                );
            };
            // Read through a literal, the expression's tokens stand at the user's text.
            let Ok(expr) = LitStr::new(source, literal.span()).parse() else {
                let advice = "write a field or an expression, as in `{total}` or `{round(total, 2)}`";
                return refuse(literal, format!("`{{{source}}}` in `explain` is no expression; {advice}"));
            };
            expressions.push(parse::expression(&expr, &mut items.to_vec())?);
            words.push(std::mem::take(&mut current));
            rest = after;
        }
        words.push(current + rest);
        Ok(Explain { words, expressions })
    }

    /// Words and the spellings of expressions by turns, with words first and last.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = String> {
        let spelled = |index: usize| self.expressions.get(index).map(Expr::to_string);
        self.words.iter().enumerate().flat_map(move |(index, words)| [Some(words.clone()), spelled(index)]).flatten()
    }
}

/// What stands inside the brace that `text` begins with, and what follows. An expression may hold braces and strings.
fn braced(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('{')?;
    let (mut depth, mut quoted, mut escaped) = (1_usize, false, false);
    inside.split_once(|c| {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        match c {
            '{' if !quoted => depth += 1,
            '}' if !quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}
