//! The rule language's literals, operators and functions, in three-valued logic.

use std::borrow::Cow;
use std::cmp::Ordering;

use jiff::Span;
use jiff::civil::Date;

pub use super::callback::Function;
pub use super::lists::{all, any, count, count_where, first, last, max, min, pairs, running, sum, unique};
use super::operand::{Ordered, Value};
use super::{Civil, Gap, Known, Num, Text};
use crate::spelled::Spelled;

/// Two operands, or the gap that counts for more.
#[inline(always)]
pub fn both<A, B>(left: Known<A>, right: Known<B>) -> Known<(A, B)> {
    match (left, right) {
        (Ok(left), Ok(right)) => Ok((left, right)),
        (Err(left), Err(right)) => Err(left.max(right)),
        (Err(gap), _) | (_, Err(gap)) => Err(gap),
    }
}

/// A string literal.
#[inline]
pub fn text(literal: &str) -> Known<Text<'_>> {
    Ok(Text(Cow::Borrowed(literal)))
}

/// What a literal such as `"2026-04-13"` may stand for.
#[diagnostic::on_unimplemented(
    message = "a rule cannot use a date or a string here",
    label = "the wrong kind of value"
)]
pub trait DateLiteral: Sized {
    /// The value of a literal that the derive has found to be a date.
    fn date(literal: &'static str) -> Known<Self>;
}

#[diagnostic::do_not_recommend]
impl DateLiteral for Text<'_> {
    fn date(literal: &'static str) -> Known<Self> {
        text(literal)
    }
}

#[diagnostic::do_not_recommend]
impl DateLiteral for Civil<Date> {
    fn date(literal: &'static str) -> Known<Self> {
        <Date as Spelled>::parse(literal).map(Civil).ok_or(Gap::Arithmetic)
    }
}

/// `+`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add(left: Known<Num>, right: Known<Num>) -> Known<Num> {
    let (left, right) = both(left, right)?;
    left.plus(right)
}

/// `-`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn subtract(left: Known<Num>, right: Known<Num>) -> Known<Num> {
    add(left, negate(right))
}

/// `*`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn multiply(left: Known<Num>, right: Known<Num>) -> Known<Num> {
    let (left, right) = both(left, right)?;
    left.times(right)
}

/// `/`.
pub fn divide(left: Known<Num>, right: Known<Num>) -> Known<Num> {
    both(left, right).and_then(|(left, right)| left.over(right))
}

/// Unary `-`.
#[inline]
pub fn negate(value: Known<Num>) -> Known<Num> {
    value.map(Num::negated)
}

/// `==`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn equal<V: Value>(left: Known<V>, right: Known<V>) -> Known<bool> {
    both(left, right).map(|(left, right)| left.same(&right))
}

/// `==` under `within`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn near<V: Value>(left: Known<V>, right: Known<V>, tolerance: Known<Num>) -> Known<bool> {
    let (left, right) = both(left, right)?;
    Ok(left.near(&right, tolerance?))
}

/// `==` under `within_percent`.
pub fn near_percent<V: Value>(left: Known<V>, right: Known<V>, percent: Known<Num>) -> Known<bool> {
    let (left, right) = both(left, right)?;
    Ok(left.same(&right) || left.near(&right, right.tolerance(percent?)?))
}

/// `<`, `<=`, `>` or `>=`, as `wanted` says.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn order<V: Ordered>(left: Known<V>, right: Known<V>, wanted: fn(Ordering) -> bool) -> Known<bool> {
    both(left, right).map(|(left, right)| left.order(&right).is_some_and(wanted))
}

/// `!`.
#[inline]
pub fn not(value: Known<bool>) -> Known<bool> {
    value.map(|value| !value)
}

/// `&&`. A false side decides it, even beside a null.
#[inline]
pub fn and(left: Known<bool>, right: impl FnOnce() -> Known<bool>) -> Known<bool> {
    match left {
        Ok(true) => right(),
        Err(Gap::Unknown) => right().and_then(|right| if right { left } else { Ok(false) }),
        Ok(false) | Err(Gap::Arithmetic) => left,
    }
}

/// `||`. A true side decides it, even beside a null.
#[inline]
pub fn either(left: Known<bool>, right: impl FnOnce() -> Known<bool>) -> Known<bool> {
    not(and(not(left), || not(right())))
}

/// `if`.
#[inline]
pub fn choose<V>(
    condition: Known<bool>,
    then: impl FnOnce() -> Known<V>,
    otherwise: impl FnOnce() -> Known<V>,
) -> Known<V> {
    if condition? { then() } else { otherwise() }
}

/// `or(e, default)`.
#[inline]
pub fn or<V>(value: Known<V>, default: Known<V>) -> Known<V> {
    if matches!(value, Err(Gap::Unknown)) { default } else { value }
}

/// `present(e)`.
#[inline]
pub fn present<V>(value: Known<V>) -> Known<bool> {
    or(value.map(|_| true), Ok(false))
}

/// `abs(e)`.
#[inline]
pub fn abs(value: Known<Num>) -> Known<Num> {
    value.map(Num::abs)
}

/// `round(e, places)`.
pub fn round(value: Known<Num>, places: Known<Num>) -> Known<Num> {
    let (value, places) = both(value, places)?;
    Ok(value.round(u32::try_from(places.whole()?).map_err(|_| Gap::Arithmetic)?))
}

/// `starts_with(e, start)`.
#[inline]
pub fn starts_with(text: Known<Text<'_>>, start: Known<Text<'_>>) -> Known<bool> {
    both(text, start).map(|(text, start)| text.0.starts_with(&*start.0))
}

/// `ends_with(e, end)`.
#[inline]
pub fn ends_with(text: Known<Text<'_>>, end: Known<Text<'_>>) -> Known<bool> {
    both(text, end).map(|(text, end)| text.0.ends_with(&*end.0))
}

/// `days(from, to)`.
pub fn days(from: Known<Civil<Date>>, to: Known<Civil<Date>>) -> Known<Num> {
    let (from, to) = both(from, to)?;
    Num::exact((from.0.duration_until(to.0).as_hours() / 24).into(), 0)
}

/// `add_months(date, n)`. A day that the month lacks becomes its last.
pub fn add_months(date: Known<Civil<Date>>, months: Known<Num>) -> Known<Civil<Date>> {
    let (date, months) = both(date, months)?;
    let span = i64::try_from(months.whole()?).ok().and_then(|months| Span::new().try_months(months).ok());
    span.and_then(|span| date.0.checked_add(span).ok()).map(Civil).ok_or(Gap::Arithmetic)
}
