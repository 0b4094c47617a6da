//! A value as a stream of tokens, and those tokens as JSON.

use std::fmt::Write as _;

use crate::json::Quoted;
use crate::number::Number;
use crate::shape::{Field, Spelling};

/// One step of a value's wire form.
#[derive(Clone, Copy)]
pub enum Token<'a> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// Any number.
    Number(Number),
    /// A string.
    Text(&'a str),
    /// A string with a fixed spelling.
    Spelled(Spelling, &'a str),
    /// A variant's name: a unit variant, or the value of a tag.
    Variant(&'static str),
    /// The key of a field.
    Field(&'static Field),
    /// A key that is no field: a tag, a content key or a variant's name.
    Key(&'static str),
    /// The next value is a newtype's field. It writes nothing.
    Inner(&'static Field),
    /// `{`.
    OpenObject,
    /// `}`.
    CloseObject,
    /// `[`.
    OpenList,
    /// `]`.
    CloseList,
}

/// Takes tokens.
pub type Sink<'s> = dyn FnMut(Token<'_>) + 's;

/// Gives a value's tokens.
pub type Tokens<'t> = dyn Fn(&mut Sink<'_>) + 't;

pub(crate) fn write_list<T>(items: &[T], sink: &mut Sink<'_>, write: fn(&T, &mut Sink<'_>)) {
    sink(Token::OpenList);
    items.iter().for_each(|item| write(item, sink));
    sink(Token::CloseList);
}

/// Compact JSON, with the digits of each number as they stand.
pub(crate) fn wire(tokens: &Tokens<'_>) -> String {
    let mut json = String::new();
    tokens(&mut |token| append(&mut json, token));
    json
}

/// Compact JSON that is the same for equal values: `1.50` is written as `1.5`.
pub(crate) fn canonical(tokens: &Tokens<'_>) -> String {
    wire(&|sink| {
        tokens(&mut |token| match token {
            Token::Number(number) => sink(Token::Number(number.normalized())),
            other => sink(other),
        });
    })
}

fn append(json: &mut String, token: Token<'_>) {
    let follows_value = !matches!(json.as_bytes().last(), None | Some(b'{' | b'[' | b':'));
    if follows_value && !matches!(token, Token::Inner(_) | Token::CloseObject | Token::CloseList) {
        json.push(',');
    }
    // Writing to a `String` cannot fail.
    let _ = match token {
        Token::Null => json.write_str("null"),
        Token::Bool(value) => write!(json, "{value}"),
        Token::Number(number) => write!(json, "{number}"),
        Token::Text(text) | Token::Spelled(_, text) | Token::Variant(text) => write!(json, "{}", Quoted(text)),
        Token::Field(&Field { name, .. }) | Token::Key(name) => write!(json, "{}:", Quoted(name)),
        Token::Inner(_) => Ok(()),
        Token::OpenObject => json.write_char('{'),
        Token::CloseObject => json.write_char('}'),
        Token::OpenList => json.write_char('['),
        Token::CloseList => json.write_char(']'),
    };
}
