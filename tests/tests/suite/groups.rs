//! A declaration for each group of the suite, in the order of its file.
#![allow(dead_code, reason = "values are read only for the verdict")]

use extract_core::prelude::*;

use crate::Declared::{self, Never};

const MAP: Declared = Never("a map: keys that are not declared");
const TUPLE: Declared = Never("a tuple");
const ANY: Declared = Never("a schema that takes any value or none");

/// A group whose data stands in a field with these attributes and this type.
macro_rules! field {
    ($json:ident, $type:ty $(, $($attribute:tt)+)?) => {{
        #[derive(Extract)]
        #[extract(document = "case", providers())]
        struct Case { $(#[extract($($attribute)+)])? v: $type }
        Declared::As(stringify!($json), |text| Case::parse(text).map(drop))
    }};
}

macro_rules! derived {
    ($($item:item)*) => { $(#[derive(Extract)] $item)* };
}

derived! {
    #[serde(untagged)] enum Null { Null }
    #[serde(untagged)] enum Either<A, B> { A(A), B(B) }
    struct Empty {}
    struct Foo<T> { foo: T }
    struct FooBar<F, B> { foo: F, bar: B }
    struct Bar<T> { bar: T }
    struct Baz<T> { baz: T }
    struct A<T> { a: T }
    struct AB { a: u8, b: u8 }
    struct FooBaz { foo: Exactly, #[extract(one_of("bax"))] baz: String }
    struct Length { length: String }
    struct Prototype<P, S> { #[serde(rename = "__proto__")] prototype: P, #[serde(rename = "toString")] to_string: S, constructor: P }
    struct Escaped<T> {
        #[serde(rename = "foo\nbar")] a: T,
        #[serde(rename = "foo\"bar")] b: T,
        #[serde(rename = "foo\\bar")] c: T,
        #[serde(rename = "foo\rbar")] d: T,
        #[serde(rename = "foo\tbar")] e: T,
        #[serde(rename = "foo\u{c}bar")] f: T,
    }
    enum Exactly { #[serde(rename = "bar")] Bar }
    #[extract(one_of("foo"))] struct FooText(String);
    #[extract(one_of(true))] struct True(bool);
    #[extract(one_of(false))] struct False(bool);
    #[extract(one_of(12))] struct Twelve(u8);
    #[extract(range = 2..)] struct FromTwo(Decimal);
    #[extract(len = ..=2)] struct Short(String);
    #[extract(len = 4..)] struct Long(String);

    #[serde(untagged)]
    enum Mixed { Six(#[extract(one_of(6))] u8), Foo(FooText), List(#[extract(len = ..=0)] Vec<u8>), True(True), Object(Foo<Twelve>) }

    #[serde(untagged)]
    enum Scalar { Null, Flag(bool), Number(Decimal), Text(String) }

    /// Stands in for "any value", with every shape that the suite puts there.
    #[serde(untagged)]
    enum Value {
        Scalar(Scalar),
        List(Vec<Either<Scalar, Vec<Scalar>>>),
        Empty(Empty),
        Foo(Foo<Either<Scalar, Bar<Baz<bool>>>>),
        FooBar(FooBar<Scalar, Scalar>),
        A(A<Scalar>),
        AB(AB),
        Length(Length),
    }
}

#[rustfmt::skip]
pub fn by_file() -> Vec<(&'static str, Vec<Declared>)> {
    let one = |declared| vec![declared];
    vec![
        ("type", vec![
            field!(number, i64), field!(number, Decimal), field!(string, String), field!(object, Empty),
            field!(array, Vec<Value>), field!(boolean, bool), field!(null, Null), field!(any, Either<i64, String>),
            field!(string, String), field!(any, Either<Vec<Value>, Foo<Value>>), field!(any, Option<Either<Vec<Value>, Foo<Value>>>),
        ]),
        ("enum", vec![
            field!(number, u8, one_of(1, 2, 3)), field!(any, Mixed), field!(any, Option<u8>, one_of(6)),
            field!(object, FooBar<FooText, Exactly>), field!(string, String, one_of("foo\nbar", "foo\rbar")),
            field!(boolean, False), field!(array, Vec<False>, len = 1..=1),
            field!(boolean, True), field!(array, Vec<True>, len = 1..=1),
            field!(number, u8, one_of(0)), field!(array, Vec<u8>, len = 1..=1, each(one_of(0))),
            field!(number, f64, one_of(1)), field!(array, Vec<Decimal>, len = 1..=1, each(one_of(1))),
            field!(string, String, one_of("hello\0there")), ANY,
        ]),
        ("const", vec![
            field!(number, u8, one_of(2)), field!(object, FooBaz), field!(array, Vec<Foo<Exactly>>, len = 1..=1),
            field!(null, Null), field!(boolean, False), field!(boolean, True),
            field!(array, Vec<False>, len = 1..=1), field!(array, Vec<True>, len = 1..=1),
            field!(object, A<False>), field!(object, A<True>),
            field!(number, Decimal, one_of(0)), field!(number, Decimal, one_of(1)), field!(number, Decimal, one_of(-2.0)),
            field!(number, f64, one_of(9007199254740992)), field!(string, String, one_of("hello\0there")),
            field!(string, String, one_of("\u{3bc}")), field!(string, String, one_of("\u{e4}")),
        ]),
        ("required", vec![
            field!(object, Foo<Value>), field!(object, Foo<Value>), field!(object, Foo<Value>),
            field!(object, Escaped<Value>), field!(object, Prototype<Value, Value>),
        ]),
        ("properties", vec![
            field!(object, FooBar<i64, String>), MAP, ANY, field!(object, Escaped<Decimal>), field!(object, Foo<Null>),
            field!(object, Prototype<Decimal, Length>),
        ]),
        ("additionalProperties", vec![MAP, MAP, MAP, MAP, MAP, MAP, MAP, MAP, MAP]),
        ("items", vec![
            field!(array, Vec<i64>), field!(array, Vec<Value>), field!(array, Vec<Value>, len = ..=0), TUPLE,
            field!(array, Vec<Vec<Vec<Vec<Decimal>>>>), field!(array, Vec<Value>, len = ..=3), TUPLE, TUPLE,
            field!(array, Vec<Value>, len = ..=1), field!(array, Vec<Null>),
        ]),
        ("minItems", vec![field!(array, Vec<Value>, len = 1..), field!(array, Vec<Value>, len = 1..)]),
        ("maxItems", vec![field!(array, Vec<Value>, len = ..=2), field!(array, Vec<Value>, len = ..=2)]),
        ("uniqueItems", vec![
            field!(array, Vec<Value>, unique), TUPLE, field!(array, Vec<bool>, unique, len = ..=2),
            field!(array, Vec<Value>), TUPLE, field!(array, Vec<bool>, len = ..=2),
        ]),
        ("minLength", vec![field!(string, String, len = 2..), field!(string, String, len = 2..)]),
        ("maxLength", vec![field!(string, String, len = ..=2), field!(string, String, len = ..=2)]),
        ("pattern", vec![
            field!(string, String, pattern = "^a*$"), field!(string, String, pattern = "a+"),
            field!(string, String, pattern = r"^\p{Letter}+$"),
        ]),
        ("minimum", vec![field!(number, Decimal, range = 1.1..), field!(number, Decimal, range = -2..)]),
        ("maximum", vec![field!(number, Decimal, range = ..=3.0), field!(number, Decimal, range = ..=300)]),
        ("exclusiveMinimum", one(field!(number, Decimal, above = 1.1))),
        ("exclusiveMaximum", one(field!(number, Decimal, range = ..3.0))),
        ("multipleOf", vec![
            field!(number, Decimal, multiple_of = 2), field!(number, Decimal, multiple_of = 1.5),
            field!(number, Decimal, multiple_of = 0.0001), field!(number, f64, scale = 0, multiple_of = 0.123456789),
            field!(number, Decimal, scale = 0, multiple_of = 0.00000001),
        ]),
        ("anyOf", vec![
            field!(number, Either<i64, FromTwo>), field!(string, Either<Short, Long>), ANY, ANY, ANY,
            field!(object, Either<Either<Bar<i64>, Foo<String>>, FooBar<String, i64>>), field!(any, Either<Decimal, Value>),
            field!(null, Null),
        ]),
        ("optional/ecmascript-regex", vec![
            field!(string, String, pattern = "^abc$"), field!(string, String, pattern = r"^\t$"),
            field!(string, String, pattern = r"^\cC$"), field!(string, String, pattern = r"^\cc$"),
            field!(string, String, pattern = r"^\d$"), field!(string, String, pattern = r"^\D$"),
            field!(string, String, pattern = r"^\w$"), field!(string, String, pattern = r"^\W$"),
            field!(string, String, pattern = r"^\s$"), field!(string, String, pattern = r"^\S$"),
            field!(string, String, pattern = r"\p{Letter}cole"), field!(string, String, pattern = r"\wcole"),
            field!(string, String, pattern = "[a-z]cole"), field!(string, String, pattern = r"^\d+$"),
            field!(string, String, pattern = r"^\p{digit}+$"), MAP, MAP, MAP, MAP, MAP,
        ]),
        ("optional/non-bmp-regex", vec![field!(string, String, pattern = "^🐲*$"), MAP]),
        ("optional/bignum", vec![
            field!(number, f64, scale = 0), field!(number, f64), field!(string, String),
            field!(number, i128, range = ..=18446744073709551615),
            field!(number, f64, range = ..972783798187987123879878123.18878137),
            field!(number, i128, range = -18446744073709551615..),
            field!(number, f64, above = -972783798187987123879878123.18878137),
        ]),
        ("optional/float-overflow", one(field!(number, f64, scale = 0, multiple_of = 0.5))),
        ("optional/format/date", one(field!(string, Date))),
        ("optional/format/date-time", one(field!(string, jiff::Timestamp))),
        ("optional/format/time", one(field!(string, String, format = "time"))),
        ("optional/format/duration", one(field!(string, String, format = "duration"))),
        ("optional/format/email", one(field!(string, String, format = "email"))),
        ("optional/format/hostname", vec![field!(string, String, format = "hostname"), field!(string, String, format = "hostname")]),
        ("optional/format/ipv4", one(field!(string, String, format = "ipv4"))),
        ("optional/format/ipv6", one(field!(string, String, format = "ipv6"))),
        ("optional/format/uuid", one(field!(string, String, format = "uuid"))),
        ("optional/format/uri", one(field!(string, String, format = "uri"))),
    ]
}
