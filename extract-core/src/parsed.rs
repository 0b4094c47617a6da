//! Fields marked `from_str`: a string on the wire, and any `FromStr + Display` type in Rust.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use crate::read::{Checks, Reader};
use crate::rules::{Gap, Known, Text};
use crate::shape::{Field, Shape};
use crate::types::is_blank;
use crate::write::{Sink, Token, write_list};

/// The type of a `from_str` field. The compiler infers `Way`, which leads through `Option` and `Vec` to the type
/// that parses; its items are named as those of `Extract`, so the derive writes both alike.
#[diagnostic::on_unimplemented(
    message = "`from_str` needs a type with `FromStr` and `Display`",
    label = "`{Self}` lacks one of them",
    note = "an `Option` or a `Vec` of such a type serves too"
)]
#[allow(missing_docs, reason = "as in `Extract`")]
pub trait Parsed<Way>: Sized {
    const __SHAPE: &'static Shape;
    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self>;
    fn __write(&self, sink: &mut Sink<'_>);

    /// What a rule sees: the text that it displays.
    fn __view(&self) -> Known<Text<'static>>;

    fn __write_member(&self, field: &'static Field, sink: &mut Sink<'_>) {
        sink(Token::Field(field));
        self.__write(sink);
    }

    fn __is_blank(&self) -> bool {
        self.__view().map_or(true, |text| is_blank(&text.0))
    }
}

/// The type parses by itself.
pub enum Itself {}

/// The type that parses is one level further in.
pub struct Inside<Way>(PhantomData<Way>);

#[diagnostic::do_not_recommend]
impl<T: FromStr + Display> Parsed<Itself> for T {
    const __SHAPE: &'static Shape = &Shape::Parsed;

    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<T> {
        reader.merging += 1;
        // The parser's own error may quote the text, so it is dropped.
        let parsed = reader.text(checks)?.parse().ok();
        parsed.or_else(|| reader.fault("format", format_args!("expected text that parses as `{}`", short_name::<T>())))
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        sink(Token::Text(&self.to_string()));
    }

    fn __view(&self) -> Known<Text<'static>> {
        Ok(Text(self.to_string().into()))
    }
}

fn short_name<T>() -> &'static str {
    std::any::type_name::<T>().split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default()
}

#[diagnostic::do_not_recommend]
impl<T: Parsed<Way>, Way> Parsed<Inside<Way>> for Option<T> {
    const __SHAPE: &'static Shape = &Shape::Nullable(T::__SHAPE);

    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        if reader.null() { Some(None) } else { T::__read(reader, checks).map(Some) }
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        match self {
            Some(value) => value.__write(sink),
            None => sink(Token::Null),
        }
    }

    fn __view(&self) -> Known<Text<'static>> {
        self.as_ref().ok_or(Gap::Unknown)?.__view()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Parsed<Way>, Way> Parsed<Inside<Way>> for Vec<T> {
    const __SHAPE: &'static Shape = &Shape::List(T::__SHAPE);

    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        reader.list(checks, T::__read, T::__write)
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        write_list(self, sink, T::__write);
    }

    fn __view(&self) -> Known<Text<'static>> {
        Ok(Text(crate::write::wire(&|sink| self.__write(sink)).into()))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Parsed<Way>, Way> Parsed<Inside<Way>> for Box<T> {
    const __SHAPE: &'static Shape = T::__SHAPE;

    fn __read(reader: &mut Reader<'_>, checks: &Checks<'_>) -> Option<Self> {
        T::__read(reader, checks).map(Box::new)
    }

    fn __write(&self, sink: &mut Sink<'_>) {
        T::__write(self, sink);
    }

    fn __view(&self) -> Known<Text<'static>> {
        T::__view(self)
    }
}
