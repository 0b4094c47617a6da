//! The scalars of a value, each with its path: what grounding looks for in a source.

use std::borrow::Cow;

use jiff::civil::Date;

use crate::extract::Extract;
use crate::json::push_segment;
use crate::number::Number;
use crate::shape::{Field, Spelling};
use crate::spelled::Spelled;
use crate::write::{Token, Tokens};

/// A scalar of a document that is not null. It is document data, so it has no `Debug`.
#[derive(Clone)]
pub struct Leaf {
    /// Its JSON Pointer.
    pub path: String,
    /// The nearest named field that holds it.
    pub field: &'static Field,
    /// The source must print it.
    pub grounded: bool,
    /// Its field has `any_sign` or `any_year`, whichever suits its value.
    pub lenient: bool,
    /// The value.
    pub value: Scalar,
}

/// The value of a [`Leaf`].
#[derive(Clone)]
pub enum Scalar {
    /// A `bool`.
    Bool(bool),
    /// Any number.
    Number(Number),
    /// A `String`, or a `from_str` field as it displays.
    Text(String),
    /// A date.
    Date(Date),
    /// Another fixed spelling, in its wire form.
    Spelled(Spelling, String),
    /// The wire name of a unit variant.
    Variant(&'static str),
}

/// The leaves of a document, in wire order.
pub fn leaves<T: Extract>(value: &T) -> Vec<Leaf> {
    leaves_under(String::new(), None, &|sink| value.__write(sink))
}

/// An object or a list that is open.
struct Frame {
    /// The length of its own pointer.
    path_len: usize,
    /// The next index, in a list.
    index: Option<usize>,
    field: Option<&'static Field>,
    demand: Demand,
}

/// What the fields and newtypes around a value ask of the source.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    #[default]
    Nothing,
    Grounded,
    Lenient,
}

impl Demand {
    fn of(field: &Field) -> Demand {
        match (field.grounded, field.any_sign || field.any_year) {
            (false, _) => Demand::Nothing,
            (true, false) => Demand::Grounded,
            (true, true) => Demand::Lenient,
        }
    }
}

/// The leaves of the value of `field`, which stands at `path`.
pub(crate) fn leaves_under(mut path: String, mut field: Option<&'static Field>, tokens: &Tokens<'_>) -> Vec<Leaf> {
    let (mut leaves, mut frames) = (Vec::new(), Vec::<Frame>::new());
    let mut demand = field.map(Demand::of).unwrap_or_default();
    tokens(&mut |token| {
        let step = match (token, frames.last_mut()) {
            (Token::Inner(inner), _) => return demand = demand.max(Demand::of(inner)),
            (Token::CloseObject | Token::CloseList, _) => {
                frames.pop();
                return demand = frames.last().map(|frame| frame.demand).unwrap_or_default();
            }
            (Token::Field(own), Some(frame)) => {
                (field, demand) = (Some(own), Demand::of(own));
                Some((frame.path_len, Cow::Borrowed(own.name)))
            }
            (Token::Key(key), Some(frame)) => {
                (field, demand) = (frame.field, Demand::Nothing);
                Some((frame.path_len, Cow::Borrowed(key)))
            }
            (_, Some(Frame { path_len, index: Some(index), field: own, .. })) => {
                (field, *index) = (*own, *index + 1);
                Some((*path_len, (*index - 1).to_string().into()))
            }
            _ => None,
        };
        if let Some((path_len, segment)) = step {
            path.truncate(path_len);
            push_segment(&mut path, &segment);
        }
        if let Token::OpenObject | Token::OpenList = token {
            let index = matches!(token, Token::OpenList).then_some(0);
            frames.push(Frame { path_len: path.len(), index, field, demand });
        } else if let (Some(value), Some(field)) = (scalar(token), field) {
            let (grounded, lenient) = (demand > Demand::Nothing, demand == Demand::Lenient);
            leaves.push(Leaf { path: path.clone(), field, grounded, lenient, value });
        }
    });
    leaves
}

fn scalar(token: Token<'_>) -> Option<Scalar> {
    Some(match token {
        Token::Bool(value) => Scalar::Bool(value),
        Token::Number(number) => Scalar::Number(number),
        Token::Text(text) => Scalar::Text(text.to_owned()),
        Token::Spelled(spelling, text) => match <Date as Spelled>::parse(text) {
            Some(date) => Scalar::Date(date),
            None => Scalar::Spelled(spelling, text.to_owned()),
        },
        Token::Variant(name) => Scalar::Variant(name),
        _ => return None,
    })
}
