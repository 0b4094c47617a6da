//! The trait of any type that can stand in a document.

use crate::context::{Lends, Need};
use crate::read::{Checks, Members, Reader};
use crate::rules::{Path, Run};
use crate::shape::{Field, Link, Shape};
use crate::write::{Sink, Token};

/// A type that can stand in a document. Derive it; its items are not for calling or implementing by hand.
///
/// It is implemented for `bool`, the integers, `f64`, [`Decimal`](crate::Decimal), `String`, dates and times, and for
/// `Option`, `Vec` and `Box` of such types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand in a document",
    label = "a strict schema cannot describe this type",
    note = "for a struct or an enum of your own, add `#[derive(Extract)]` to it",
    note = "for a map, write a list of entries: `Vec<Entry>`, where `Entry` is a struct with a key and a value",
    note = "for a set or an array, write a `Vec` with `#[extract(unique)]` or `#[extract(len = N)]`",
    note = "for a tuple or a `Value`, write a struct that names its fields; for `f32`, write `f64` or `Decimal`",
    note = "for a type with `FromStr` and `Display`, put `#[extract(from_str)]` on the field"
)]
pub trait Extract: Sized + 'static {
    /// What it looks like on the wire.
    #[doc(hidden)]
    const __SHAPE: &'static Shape;

    /// The shape as far as the first derived type, which is a link. It can be named inside that type's own shape.
    #[doc(hidden)]
    const __LINK: &'static Shape = &Shape::Link(Link { id: Self::__ID, target: shape_of::<Self> });

    /// Tells it from the other types of this build.
    #[doc(hidden)]
    const __ID: u64;

    /// The trusted state that its rules need.
    #[doc(hidden)]
    type __Context: Need;

    /// Gates 1 and 2. `None` means that a fault was noted; the value's text is consumed either way.
    #[doc(hidden)]
    #[inline]
    fn __read(reader: &mut Reader<'_>, _checks: &Checks<'_>) -> Option<Self> {
        reader.object(Self::__read_fields)
    }

    /// Reads a struct's fields from an object that is already open, and may hold other keys too.
    #[doc(hidden)]
    fn __read_fields(_reader: &mut Reader<'_>, _members: &mut Members) -> Option<Self> {
        None
    }

    /// Gives the wire form.
    #[doc(hidden)]
    fn __write(&self, sink: &mut Sink<'_>) {
        sink(Token::OpenObject);
        self.__write_fields(sink);
        sink(Token::CloseObject);
    }

    /// Gives the key of `field`, and the wire form.
    #[doc(hidden)]
    #[inline]
    fn __write_member(&self, field: &'static Field, sink: &mut Sink<'_>) {
        sink(Token::Field(field));
        self.__write(sink);
    }

    /// Gives a struct's fields without the braces.
    #[doc(hidden)]
    fn __write_fields(&self, _sink: &mut Sink<'_>) {}

    /// Gate 3.
    #[doc(hidden)]
    #[inline]
    fn __rules(&self, _context: &<Self::__Context as Need>::State, _path: &Path<'_>, _run: &mut Run<'_>) {}

    /// Gate 3, with the state of the type around it.
    #[doc(hidden)]
    #[inline]
    fn __rules_inside<Outer>(&self, context: &<Outer as Need>::State, path: &Path<'_>, run: &mut Run<'_>)
    where
        Outer: Need + Lends<Self::__Context>,
    {
        self.__rules(Outer::lend(context), path, run);
    }

    /// The same, for the value of `key` in the object at `path`.
    #[doc(hidden)]
    #[inline]
    fn __rules_under<Outer>(&self, context: &Outer::State, path: &Path<'_>, key: &'static str, run: &mut Run<'_>)
    where
        Outer: Need + Lends<Self::__Context>,
    {
        self.__rules(Outer::lend(context), &path.key(key), run);
    }

    /// Whether it is null or blank text, which `needed` blocks.
    #[doc(hidden)]
    #[inline]
    fn __is_blank(&self) -> bool {
        false
    }
}

fn shape_of<T: Extract>() -> &'static Shape {
    T::__SHAPE
}

/// A type's id, from where it is declared and from the ids of its arguments (FNV-1a).
pub const fn type_id(place: &str, mut arguments: &[u64]) -> u64 {
    const PRIME: u64 = 0x100_0000_01b3;
    let (mut id, mut bytes) = (0xcbf2_9ce4_8422_2325_u64, place.as_bytes());
    while let [byte, rest @ ..] = bytes {
        (id, bytes) = ((id ^ *byte as u64).wrapping_mul(PRIME), rest);
    }
    while let [argument, rest @ ..] = arguments {
        (id, arguments) = ((id.rotate_left(29) ^ *argument).wrapping_mul(PRIME), rest);
    }
    id
}
