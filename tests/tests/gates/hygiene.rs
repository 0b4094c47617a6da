//! Generated code is clean under strict lints, and names nothing that a user can shadow.

/// Every kind of type, under the strictest lints.
#[deny(missing_docs, clippy::pedantic, clippy::nursery, unused, unused_qualifications, rust_2018_idioms)]
#[forbid(unsafe_code)]
pub mod strict {
    use extract_core::prelude::*;

    /// A root.
    #[derive(Extract)]
    #[extract(document = "strict", rule(sums: sum(rows, |row| row.value) * 1_000_000 >= or(limit, 0.5), at = limit))]
    #[extract(rule(distinct: unique(rows, |row| row.value)), warn(paid: matches!(kind, Kind::Free | Kind::Paid { .. })))]
    pub struct Strict {
        #[extract(len = 1..100, unique)]
        rows: Vec<Row<Share>>,
        #[extract(needed, grounded, range = 0..1_000_000)]
        limit: Option<Decimal>,
        #[extract(pattern = "^[a-z]+(-[a-z]+)*$")]
        slug: String,
        kind: Kind,
    }

    #[derive(Extract)]
    struct Row<T> {
        value: T,
    }

    /// A public newtype over a private type.
    #[derive(Extract)]
    pub struct Share(Hidden);

    #[derive(Extract)]
    struct Hidden(u8);

    #[derive(Extract)]
    #[serde(tag = "is")]
    enum Kind {
        Free,
        Paid {
            #[extract(from_str)]
            port: u16,
        },
    }
}

#[allow(dead_code, non_camel_case_types)]
mod shadowed {
    struct Result;
    struct Option;
    struct String;
    struct Vec;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    struct bool;
    struct str;
    struct u64;
    struct usize;
    trait Default {}
    mod core {}
    mod std {}

    #[derive(extract_core::Extract)]
    #[extract(document = "shadowed", rule(positive: if true { n > 0 }))]
    pub struct Shadowed {
        #[extract(pattern = "^a", needed)]
        text: ::std::option::Option<::std::string::String>,
        n: u8,
        kind: Kind,
        #[serde(skip)]
        unseen: u8,
    }

    #[derive(extract_core::Extract)]
    enum Kind {
        None,
        Some(u8),
        Context,
    }
}

mod facade {
    pub use extract_core as inner;
}

#[derive(facade::inner::Extract)]
#[extract(crate = facade::inner, document = "behind")]
struct Behind {
    n: u8,
}

#[test]
fn such_types_work() {
    crate::expect::<strict::Strict>(&[(
        r#"{"rows": [{"value": 1}], "limit": null, "slug": "a-b", "kind": {"is": "Free"}}"#,
        "not_found /limit",
    )]);
    crate::expect::<shadowed::Shadowed>(&[(r#"{"text": "a", "n": 0, "kind": {"Some": 1}}"#, "positive /n")]);
    crate::expect::<Behind>(&[(r#"{"n": 1}"#, "")]);
}
