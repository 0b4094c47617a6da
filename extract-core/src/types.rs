//! `Extract` for the standard library's types and for `Decimal`.

use rust_decimal::Decimal;

use crate::context::Need;
use crate::extract::{Extract, type_id};
use crate::number::Number;
use crate::read::{Checks, Members, Reader};
use crate::rules::{Path, Run};
use crate::shape::Shape;
use crate::write::{Sink, Token, write_list};

/// The items that every type without parts has alike.
macro_rules! scalar {
    ($type:ty, $shape:expr) => {
        const __SHAPE: &'static $crate::shape::Shape = &$shape;
        const __LINK: &'static $crate::shape::Shape = Self::__SHAPE;
        const __ID: u64 = $crate::extract::type_id(stringify!($type), &[]);
        type __Context = $crate::context::NoContext;
    };
}

/// Lets a type that implements [`Spelled`](crate::spelled::Spelled) stand in a document and in a rule.
macro_rules! spelled {
    ($type:ty) => {
        #[diagnostic::do_not_recommend]
        impl $crate::Extract for $type {
            $crate::types::scalar!($type, $crate::shape::Shape::Spelled(<$type as $crate::spelled::Spelled>::SPELLING));

            #[inline]
            fn __read(reader: &mut $crate::read::Reader<'_>, checks: &$crate::read::Checks<'_>) -> Option<Self> {
                reader.spelled(checks)
            }

            fn __write(&self, sink: &mut $crate::write::Sink<'_>) {
                let mut text = String::new();
                <$type as $crate::spelled::Spelled>::write(self, &mut text);
                sink($crate::write::Token::Spelled(<$type as $crate::spelled::Spelled>::SPELLING, &text));
            }
        }

        #[diagnostic::do_not_recommend]
        impl $crate::rules::Operand<'_, $crate::rules::Civil<<$type as $crate::spelled::Spelled>::Civil>> for $type {
            #[inline]
            fn view(&self) -> $crate::rules::Known<$crate::rules::Civil<<$type as $crate::spelled::Spelled>::Civil>> {
                let civil = <$type as $crate::spelled::Spelled>::civil(self);
                civil.map($crate::rules::Civil).ok_or($crate::rules::Gap::Arithmetic)
            }
        }
    };
}

pub(crate) use {scalar, spelled};

macro_rules! integers {
    ($($type:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Extract for $type {
            scalar!($type, Shape::Integer(Number::integer(<$type>::MIN as i128), Number::new(false, <$type>::MAX as u128, 0)));

            #[inline]
            fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
                let (negative, magnitude) = reader.integer(checks, (<$type>::MIN as i128).unsigned_abs(), <$type>::MAX as u128)?;
                Some(if negative { (magnitude as $type).wrapping_neg() } else { magnitude as $type })
            }

            fn __write(&self, sink: &mut Sink<'_>) {
                sink(Token::Number(u128::try_from(*self).map_or(Number::integer(*self as i128), |digits| Number::new(false, digits, 0))));
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[diagnostic::do_not_recommend]
impl Extract for bool {
    scalar!(bool, Shape::Bool);

    #[inline]
    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        reader.boolean(checks)
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        sink(Token::Bool(*self));
    }
}

#[diagnostic::do_not_recommend]
impl Extract for f64 {
    scalar!(f64, Shape::Float);

    #[inline]
    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        reader.float(checks)
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        // JSON has no spelling for NaN or infinity. `null` would pass as an absent value; this fails gate 2.
        let digits = if self.is_finite() { format!("{self:e}") } else { "1e999".to_owned() };
        sink(Token::Number(Number::parse(&digits)));
    }
}

#[diagnostic::do_not_recommend]
impl Extract for Decimal {
    scalar!(Decimal, Shape::Decimal);

    #[inline]
    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        reader.decimal(checks)
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        sink(Token::Number(Number::decimal(*self)));
    }
}

#[diagnostic::do_not_recommend]
impl Extract for String {
    scalar!(String, Shape::Text);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        reader.text(checks).map(std::borrow::Cow::into_owned)
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        sink(Token::Text(self));
    }

    #[inline]
    fn __is_blank(&self) -> bool {
        is_blank(self)
    }
}

/// Whether `text` prints nothing.
pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}'))
}

impl<T: Extract> Extract for Option<T> {
    const __SHAPE: &'static Shape = &Shape::Nullable(T::__SHAPE);
    const __LINK: &'static Shape = &Shape::Nullable(T::__LINK);
    const __ID: u64 = type_id("Option", &[T::__ID]);
    type __Context = T::__Context;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        if reader.null() { Some(None) } else { T::__read(reader, checks).map(Some) }
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        match self {
            Some(value) => value.__write(sink),
            None => sink(Token::Null),
        }
    }

    #[inline]
    fn __rules(&self, context: &<T::__Context as Need>::State, path: &Path<'_>, run: &mut Run<'_>) {
        if let Some(value) = self {
            value.__rules(context, path, run);
        }
    }

    #[inline]
    fn __is_blank(&self) -> bool {
        self.as_ref().is_none_or(T::__is_blank)
    }
}

impl<T: Extract> Extract for Vec<T> {
    const __SHAPE: &'static Shape = &Shape::List(T::__SHAPE);
    const __LINK: &'static Shape = &Shape::List(T::__LINK);
    const __ID: u64 = type_id("Vec", &[T::__ID]);
    type __Context = T::__Context;

    #[inline]
    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        reader.list(checks, T::__read, T::__write)
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        write_list(self, sink, T::__write);
    }

    #[inline]
    fn __rules(&self, context: &<T::__Context as Need>::State, path: &Path<'_>, run: &mut Run<'_>) {
        for (index, item) in self.iter().enumerate() {
            item.__rules(context, &path.index(index), run);
        }
    }
}

impl<T: Extract> Extract for Box<T> {
    const __SHAPE: &'static Shape = T::__SHAPE;
    const __LINK: &'static Shape = T::__LINK;
    const __ID: u64 = T::__ID;
    type __Context = T::__Context;

    #[inline]
    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        T::__read(reader, checks).map(Box::new)
    }

    fn __read_fields(reader: &mut Reader<'_>, members: &mut Members) -> Option<Self> {
        T::__read_fields(reader, members).map(Box::new)
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        T::__write(self, sink);
    }

    fn __write_fields(&self, sink: &mut Sink<'_>) {
        T::__write_fields(self, sink);
    }

    #[inline]
    fn __rules(&self, context: &<T::__Context as Need>::State, path: &Path<'_>, run: &mut Run<'_>) {
        T::__rules(self, context, path, run);
    }

    #[inline]
    fn __is_blank(&self) -> bool {
        T::__is_blank(self)
    }
}
