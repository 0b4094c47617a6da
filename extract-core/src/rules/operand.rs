//! How a rule sees a field: every number as a [`Num`], a newtype as its inner value, a null as a [`Gap`].

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Display;
use std::hash::{Hash, Hasher};

use rust_decimal::Decimal;

use super::{Gap, Known, Num};
use crate::extract::Extract;
use crate::json::Quoted;
use crate::shape::Data;
use crate::write::{canonical, wire, write_list};

/// A type that a rule reads as a `View`. The view is a parameter and no associated type, so that a public newtype may
/// hold a private type.
#[diagnostic::on_unimplemented(
    message = "a rule cannot use `{Self}` here",
    label = "the wrong kind of value for this place",
    note = "arithmetic takes numbers, `&&` and `||` take conditions, and both sides of a comparison are of one kind"
)]
pub trait Operand<'a, View> {
    /// The value as a rule sees it.
    fn view(&'a self) -> Known<View>;
}

/// A string.
pub struct Text<'a>(pub(crate) Cow<'a, str>);

/// A date, a time or the like.
#[derive(Clone, Copy)]
pub struct Civil<C>(pub(crate) C);

macro_rules! integers {
    ($($type:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Operand<'_, Num> for $type {
            #[inline]
            fn view(&self) -> Known<Num> {
                Num::exact(i128::try_from(*self).map_err(|_| Gap::Arithmetic)?, 0)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[diagnostic::do_not_recommend]
impl Operand<'_, Num> for Decimal {
    #[inline]
    fn view(&self) -> Known<Num> {
        Ok(Num::from_decimal(*self, false))
    }
}

#[diagnostic::do_not_recommend]
impl Operand<'_, Num> for f64 {
    fn view(&self) -> Known<Num> {
        Num::from_float(*self)
    }
}

#[diagnostic::do_not_recommend]
impl Operand<'_, bool> for bool {
    #[inline]
    fn view(&self) -> Known<bool> {
        Ok(*self)
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Operand<'a, Text<'a>> for String {
    #[inline]
    fn view(&'a self) -> Known<Text<'a>> {
        Ok(Text(Cow::Borrowed(self)))
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Operand<'a, Text<'a>> for &str {
    #[inline]
    fn view(&'a self) -> Known<Text<'a>> {
        Ok(Text(Cow::Borrowed(self)))
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T> Operand<'a, &'a [T]> for Vec<T> {
    #[inline]
    fn view(&'a self) -> Known<&'a [T]> {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, View, T: Operand<'a, View>> Operand<'a, View> for Option<T> {
    #[inline]
    fn view(&'a self) -> Known<View> {
        self.as_ref().ok_or(Gap::Unknown)?.view()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, View, T: Operand<'a, View>> Operand<'a, View> for Box<T> {
    #[inline]
    fn view(&'a self) -> Known<View> {
        T::view(self)
    }
}

/// What any view can do.
pub trait Value {
    /// `==`.
    fn same(&self, other: &Self) -> bool;

    /// `==` under `within`, which only numbers heed.
    #[inline]
    fn near(&self, other: &Self, _tolerance: Num) -> bool {
        self.same(other)
    }

    /// The tolerance that `within_percent` gives when this is the right side. Only numbers have one.
    #[inline]
    fn tolerance(&self, _percent: Num) -> Known<Num> {
        Ok(Num::ZERO)
    }

    /// Feeds a hasher the same for values that are [`same`](Self::same).
    fn feed(&self, hasher: &mut impl Hasher);

    /// The value, for a person.
    fn show(&self) -> String;
}

/// A view that `<` and `>` compare.
#[diagnostic::on_unimplemented(
    message = "a rule cannot put these values in order",
    label = "`<`, `<=`, `>` and `>=` take numbers, dates, times, strings, and types with `PartialOrd`"
)]
pub trait Ordered: Value {
    /// The order, if the two have one.
    fn order(&self, other: &Self) -> Option<Ordering>;
}

impl Value for Num {
    #[inline(always)]
    fn same(&self, other: &Num) -> bool {
        self.compare(*other).is_eq()
    }

    #[inline(always)]
    fn near(&self, other: &Num, tolerance: Num) -> bool {
        self.is_near(*other, tolerance)
    }

    fn tolerance(&self, percent: Num) -> Known<Num> {
        self.percent(percent)
    }

    fn feed(&self, hasher: &mut impl Hasher) {
        let number = self.number().normalized();
        (number.negative, number.digits, number.exponent).hash(hasher);
    }

    fn show(&self) -> String {
        self.number().to_string()
    }
}

#[diagnostic::do_not_recommend]
impl Ordered for Num {
    #[inline]
    fn order(&self, other: &Num) -> Option<Ordering> {
        Some(self.compare(*other))
    }
}

impl Value for bool {
    fn same(&self, other: &bool) -> bool {
        self == other
    }

    fn feed(&self, hasher: &mut impl Hasher) {
        self.hash(hasher);
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

impl Value for Text<'_> {
    #[inline]
    fn same(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn feed(&self, hasher: &mut impl Hasher) {
        self.0.hash(hasher);
    }

    fn show(&self) -> String {
        Quoted(&self.0).to_string()
    }
}

#[diagnostic::do_not_recommend]
impl Ordered for Text<'_> {
    fn order(&self, other: &Self) -> Option<Ordering> {
        Some(self.0.cmp(&other.0))
    }
}

impl<C: Ord + Hash + Display> Value for Civil<C> {
    fn same(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn feed(&self, hasher: &mut impl Hasher) {
        self.0.hash(hasher);
    }

    fn show(&self) -> String {
        self.0.to_string()
    }
}

#[diagnostic::do_not_recommend]
impl<C: Ord + Hash + Display> Ordered for Civil<C> {
    fn order(&self, other: &Self) -> Option<Ordering> {
        Some(self.0.cmp(&other.0))
    }
}

/// A struct or an enum. Two are the same if their wire forms are, so the type needs no `PartialEq`.
impl<T: Extract> Value for &T {
    #[inline]
    fn same(&self, other: &Self) -> bool {
        let is_plain = const {
            let mut variants = T::__SHAPE.variants();
            while let [first, rest @ ..] = variants
                && matches!(first.data, Data::Unit)
            {
                variants = rest;
            }
            variants.is_empty() && !T::__SHAPE.variants().is_empty()
        };
        std::mem::discriminant::<T>(self) == std::mem::discriminant(other)
            && (is_plain || canonical(&|sink| self.__write(sink)) == canonical(&|sink| other.__write(sink)))
    }

    fn feed(&self, hasher: &mut impl Hasher) {
        canonical(&|sink| self.__write(sink)).hash(hasher);
    }

    fn show(&self) -> String {
        wire(&|sink| self.__write(sink))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Extract + PartialOrd> Ordered for &T {
    fn order(&self, other: &Self) -> Option<Ordering> {
        self.partial_cmp(other)
    }
}

impl<T: Extract> Value for &[T] {
    fn same(&self, other: &Self) -> bool {
        let text = |items: &[T]| canonical(&|sink| write_list(items, sink, T::__write));
        self.len() == other.len() && text(self) == text(other)
    }

    fn feed(&self, hasher: &mut impl Hasher) {
        canonical(&|sink| write_list(self, sink, T::__write)).hash(hasher);
    }

    fn show(&self) -> String {
        format!("a list of {}", self.len())
    }
}

/// A key of `unique` with several parts.
impl<A: Value, B: Value> Value for (A, B) {
    fn same(&self, other: &Self) -> bool {
        self.0.same(&other.0) && self.1.same(&other.1)
    }

    fn feed(&self, hasher: &mut impl Hasher) {
        self.0.feed(hasher);
        self.1.feed(hasher);
    }

    fn show(&self) -> String {
        format!("{}, {}", self.0.show(), self.1.show())
    }
}
