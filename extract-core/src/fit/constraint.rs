//! Whether a constraint suits its field's type, and leaves any value possible.

use std::cmp::Ordering;

use rust_decimal::Decimal;

use super::refuse;
use crate::number::Number;
use crate::shape::{Body, Bound, Check, Constraint, Field, Named, Shape, Spelling};

/// Checks the constraint at `index` of `field`.
#[track_caller]
pub const fn constraint(field: &Field, index: usize) {
    let Some((_, [constraint, ..])) = field.constraints.split_at_checked(index) else { return };
    let (mut shape, mut depth) = (field.shape.value(), constraint.depth);
    while depth > 0 {
        let Shape::List(item) = shape else {
            return refuse(&["`each` goes on a `Vec`; without it, a constraint applies to the field itself"]);
        };
        (shape, depth) = (item.value(), depth - 1);
    }
    let is_number = matches!(shape, Shape::Integer(..) | Shape::Float | Shape::Decimal);
    let (is_text, is_list) = (matches!(shape, Shape::Text | Shape::Parsed), matches!(shape, Shape::List(_)));
    let is_date = matches!(shape, Shape::Spelled(Spelling::Date));
    let (suits, takes) = match constraint.check {
        Check::Min(_) | Check::Max(_) if is_date => {
            (false, "a range of dates is written with strings, as in `range = \"2000-01-01\"..`")
        }
        Check::Min(_) | Check::Max(_) if is_text || is_list => {
            (false, "`range` and `above` go on a number; for a length, write `len`")
        }
        Check::Min(_) | Check::Max(_) => (is_number, "`range` and `above` go on a number or a date"),
        Check::MinDate(_) | Check::MaxDate(_) => (is_date, "a range of dates goes on a `Date`"),
        Check::MinLen(_) | Check::MaxLen(_) if is_number => {
            (false, "`len` goes on a `String` or a `Vec`; for a number, write `range`")
        }
        Check::MinLen(_) | Check::MaxLen(_) => (is_text || is_list, "`len` goes on a `String` or a `Vec`"),
        Check::Pattern(_) => (is_text, "`pattern` goes on a `String`"),
        Check::Format(_) => (is_text, "`format` goes on a `String`"),
        Check::Scale(_) => (matches!(shape, Shape::Float | Shape::Decimal), "`scale` goes on a `Decimal` or an `f64`"),
        Check::MultipleOf(_) => (is_number, "`multiple_of` goes on a number"),
        Check::Unique => (is_list, "`unique` goes on a `Vec`"),
        Check::OneOfText(_) => (is_text, "`one_of` with strings goes on a `String`"),
        Check::OneOfNumber(_) => (is_number, "`one_of` with numbers goes on a number"),
        Check::Is(_) => (matches!(shape, Shape::Bool), "`one_of` with `true` or `false` goes on a `bool`"),
    };
    if !suits {
        refuse(&[takes, if is_list { "; for the items of a list, put it inside `each(...)`" } else { "" }]);
    }
    let mut numbers: &[Number] = match &constraint.check {
        Check::Min(Bound { value, .. }) | Check::Max(Bound { value, .. }) => std::slice::from_ref(value),
        Check::OneOfNumber(values) => values,
        Check::MultipleOf(step) if step.negative || step.digits == 0 => {
            return refuse(&["`multiple_of` takes a number above zero"]);
        }
        Check::MultipleOf(step) if !matches!(shape, Shape::Integer(..)) => std::slice::from_ref(step),
        _ => &[],
    };
    while let [number, rest @ ..] = numbers {
        if !holds(shape, number) {
            refuse(&["the field's type cannot hold this number; change the number, or choose a wider type"]);
        }
        numbers = rest;
    }
    if is_beyond_type(shape, &constraint.check) || is_opposed(field, constraint.depth, constraint, shape) {
        refuse(&[
            "this range is empty, so no value could pass; the lower end comes first, and `..=` includes the upper end",
        ]);
    }
}

const fn holds(shape: &Shape, number: &Number) -> bool {
    match shape {
        Shape::Integer(least, most) => {
            number.scale() == 0 && number.compare(least).is_ge() && number.compare(most).is_le()
        }
        Shape::Decimal => number.to_decimal().is_some(),
        _ => Number { negative: false, ..*number }.compare(&Number::new(false, 17_976_931_348_623_157, 292)).is_le(),
    }
}

const fn is_beyond_type(shape: &Shape, check: &Check) -> bool {
    match (shape, check) {
        (Shape::Integer(_, end), Check::Min(bound)) | (Shape::Integer(end, _), Check::Max(bound)) => {
            bound.exclusive && bound.value.compare(end).is_eq()
        }
        _ => false,
    }
}

/// Whether another end, on the field or on a newtype inside it, leaves nothing between itself and `end`.
const fn is_opposed(field: &Field, mut depth: u8, end: &Constraint, value: &Shape) -> bool {
    let mut others = field.constraints;
    while let [other, rest @ ..] = others {
        if other.depth == depth && (is_empty(end, other, value) || is_empty(other, end, value)) {
            return true;
        }
        others = rest;
    }
    let mut shape = field.shape;
    loop {
        match shape {
            Shape::Nullable(inner) => shape = inner,
            Shape::List(item) if depth > 0 => (shape, depth) = (item, depth - 1),
            Shape::Named(Named { body: Body::Newtype(inner), .. }) => return is_opposed(inner, depth, end, value),
            _ => return false,
        }
    }
}

const fn is_empty(lower: &Constraint, upper: &Constraint, shape: &Shape) -> bool {
    let (order, either_exclusive) = match (&lower.check, &upper.check) {
        (Check::MinLen(least), Check::MaxLen(most)) => return *least > *most,
        (Check::Min(least), Check::Max(most)) => {
            if matches!(shape, Shape::Integer(..))
                && least.exclusive
                && most.exclusive
                && is_next(least.value, most.value)
            {
                return true;
            }
            (least.value.compare(&most.value), least.exclusive || most.exclusive)
        }
        (Check::MinDate(least), Check::MaxDate(most)) => (
            Number::integer(lower.day as i128).compare(&Number::integer(upper.day as i128)),
            least.exclusive || most.exclusive,
        ),
        _ => return false,
    };
    matches!(order, Ordering::Greater) || (either_exclusive && order.is_eq())
}

/// Whether the integer `next` is one more than `number`.
const fn is_next(number: Number, next: Number) -> bool {
    match (number.whole(), next.whole()) {
        (Some(magnitude), Some(_)) if number.negative && magnitude > 0 => {
            Number::new(true, magnitude - 1, 0).compare(&next).is_eq()
        }
        (Some(magnitude), Some(_)) => Number::new(false, magnitude.saturating_add(1), 0).compare(&next).is_eq(),
        _ => false,
    }
}

/// A constant that a declaration names as a bound. Constant code cannot call a trait, so each type has its own method.
pub struct Limit<T>(pub T);

macro_rules! limits {
    ($($type:ty)* => |$value:ident| $number:expr) => {$(
        impl Limit<$type> {
            /// Its exact value.
            pub const fn number(self) -> Number {
                let $value = self.0;
                $number
            }
        }
    )*};
}

limits!(u8 u16 u32 u64 u128 usize => |value| Number::new(false, value as u128, 0));
limits!(i8 i16 i32 i64 i128 isize => |value| Number::integer(value as i128));
limits!(Decimal => |value| Number::decimal(value));
