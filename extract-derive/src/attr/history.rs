//! Reading what a type says of its earlier versions: `renamed_from` and `migrate`.

use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream};
use syn::{ExprPath, Ident, LitInt, LitStr, Token};

use super::{arguments, version};
use crate::errors::refuse;

/// `renamed_from("number", before = 2)`.
pub(crate) struct Renamed {
    pub(crate) key: Ident,
    pub(crate) name: LitStr,
    pub(crate) before: Version,
}

/// `migrate(from = 1, with = FUNCTION)`.
pub(crate) struct Migration {
    pub(crate) key: Ident,
    pub(crate) from: Version,
    pub(crate) function: ExprPath,
}

pub(crate) struct Version {
    pub(crate) number: u32,
    pub(crate) literal: LitInt,
}

impl Renamed {
    pub(super) fn read(meta: &ParseNestedMeta<'_>, key: &Ident) -> syn::Result<Renamed> {
        const EXAMPLE: &str = "renamed_from(\"number\", before = 2)";
        let inside = arguments(meta, EXAMPLE)?;
        let read = || {
            let name = inside.parse::<LitStr>()?;
            inside.parse::<Token![,]>()?;
            Ok((name, option(&inside, "before")?))
        };
        let (name, before) =
            whole(&inside, read(), &format!("the old wire name and the version that changed it, as in `{EXAMPLE}`"))?;
        Ok(Renamed { key: key.clone(), name, before: Version::of(before)? })
    }
}

impl Migration {
    pub(super) fn read(meta: &ParseNestedMeta<'_>, key: &Ident) -> syn::Result<Migration> {
        const EXAMPLE: &str = "migrate(from = 1, with = split_address)";
        let inside = arguments(meta, EXAMPLE)?;
        let read = || {
            let from = option(&inside, "from")?;
            inside.parse::<Token![,]>()?;
            Ok((from, option(&inside, "with")?))
        };
        let (from, function) = whole(&inside, read(), &format!("a version and a function's path, as in `{EXAMPLE}`"))?;
        Ok(Migration { key: key.clone(), from: Version::of(from)?, function })
    }
}

impl Version {
    fn of(literal: LitInt) -> syn::Result<Version> {
        Ok(Version { number: version(literal.clone())?, literal })
    }
}

/// Reads `NAME = VALUE`.
fn option<T: Parse>(input: ParseStream<'_>, name: &str) -> syn::Result<T> {
    let key: Ident = input.parse()?;
    if key != name {
        return refuse(key, format!("expected `{name}`"));
    }
    input.parse::<Token![=]>()?;
    input.parse()
}

/// What was read, if nothing but a comma follows it. Any error says what is `expected`.
fn whole<T>(input: ParseStream<'_>, read: syn::Result<T>, expected: &str) -> syn::Result<T> {
    let ended = |value| {
        input.parse::<Option<Token![,]>>()?;
        if input.is_empty() { Ok(value) } else { Err(input.error(expected)) }
    };
    read.and_then(ended).map_err(|error| syn::Error::new(error.span(), format!("expected {expected}")))
}
