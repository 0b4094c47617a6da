//! The trait of a document's root.

use crate::any::AnyDocument;
use crate::context::{Need, WithoutContext};
use crate::extract::Extract;
use crate::gate::{Accepted, Gate};
use crate::ground::{Location, Source};
use crate::migrate;
use crate::read::{Reading, read};
use crate::report::{MAX_FINDINGS, Rejection};
use crate::schema::{self, Dialect, Schema, SchemaError};
use crate::shape::Root;

/// The root of a document: a struct with `#[derive(Extract)]` and `#[extract(document = "name")]`.
///
/// ```
/// use extract_core::prelude::*;
///
/// #[derive(Debug, Extract)]
/// #[extract(document = "receipt", rule(adds_up: net + tax == total))]
/// struct Receipt {
///     net: Decimal,
///     tax: Decimal,
///     total: Decimal,
/// }
///
/// let schema = Receipt::schema(Dialect::OpenAi)?;
/// assert!(schema.as_str().contains(r#""additionalProperties":false"#));
///
/// let receipt = Receipt::accept(r#"{"net": 10.00, "tax": 1.90, "total": 11.90}"#)?;
/// assert_eq!(receipt.total.to_string(), "11.90");
///
/// let rejection = Receipt::accept(r#"{"net": 10.00, "tax": 1.90, "total": 19.10}"#).unwrap_err();
/// assert_eq!(rejection.report().findings()[0].code(), "adds_up");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a document",
    note = "put `#[derive(Extract)]` and `#[extract(document = \"name\")]` on the struct"
)]
pub trait Document: Extract {
    /// The name given by `document`.
    const NAME: &'static str = Self::__ROOT.name;

    /// The contract's version.
    const VERSION: u32 = Self::__ROOT.version;

    /// The trusted state that its rules receive: the type given by `context`, or else `()`.
    type Context: ?Sized + 'static;

    /// The root's attributes and its shape.
    #[doc(hidden)]
    const __ROOT: &'static Root;

    /// The type, for code that knows it by name alone.
    #[doc(hidden)]
    const __ANY: &'static AnyDocument = &AnyDocument::of::<Self>();

    /// The context, under the name that `Extract` knows it by.
    #[doc(hidden)]
    fn __lend(context: &Self::Context) -> &<Self::__Context as Need>::State;

    /// The strict JSON Schema for a model call.
    ///
    /// # Errors
    ///
    /// The type is past that provider's limits. For a dialect listed in `providers(...)`, the build has ruled that out.
    fn schema(dialect: Dialect) -> Result<Schema, SchemaError> {
        schema::schema(Self::__ROOT, dialect)
    }

    /// The schema, with each `grounded` date narrowed to the dates that `source` prints.
    ///
    /// The model then cannot garble a date, and can no longer be caught inventing one. Gate 2 keeps to the declared schema.
    /// A date with `any_year` stays as declared, as its year may be printed nowhere.
    ///
    /// # Errors
    ///
    /// As [`schema`](Self::schema).
    fn schema_for(dialect: Dialect, source: &Source) -> Result<Schema, SchemaError> {
        schema::narrowed(Self::__ROOT, dialect, &source.printed_dates())
    }

    /// The system message: the type's prompt, and a guide to its fields.
    fn instructions() -> String {
        schema::instructions(Self::__ROOT)
    }

    /// Runs all three gates on a reply. A type with a context or a `grounded` field goes through [`gate`](Self::gate).
    ///
    /// # Errors
    ///
    /// Every reason why the reply must not be posted.
    #[inline]
    fn accept(reply: impl AsRef<[u8]>) -> Result<Accepted<Self>, Rejection>
    where
        Self::__Context: WithoutContext,
    {
        Gate::new(<Self::__Context as WithoutContext>::STATE).accept(reply)
    }

    /// The gates, with the trusted state that the rules receive: `&()` for a type without a context.
    #[inline]
    fn gate(context: &Self::Context) -> Gate<'_, Self> {
        Gate::new(Self::__lend(context))
    }

    /// Runs gates 1 and 2 on a reply. The value has the declared shape, and may still break a rule.
    ///
    /// # Errors
    ///
    /// The reply is no JSON document within the limits, or does not have the declared shape.
    #[inline]
    fn parse(reply: impl AsRef<[u8]>) -> Result<Self, Rejection> {
        parse(reply.as_ref(), None, MAX_FINDINGS)
    }

    /// Runs gates 1 and 2 on data that was written under an earlier `version`.
    ///
    /// Each later `migrate` step and `renamed_from` is applied first, in the order of the versions, so findings have
    /// today's names. A field whose `since` is later than `version` may be absent, and is then null or empty.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse). A step that fails gives the finding `migration`.
    fn open(json: impl AsRef<[u8]>, version: u32) -> Result<Self, Rejection> {
        parse(json.as_ref(), Some(version), MAX_FINDINGS)
    }

    /// The wire form: compact JSON with the keys in declaration order, and decimals as numbers with all their digits.
    fn to_json(&self) -> String {
        crate::write::wire(&|sink| self.__write(sink))
    }

    /// Where `source` prints each value that is not null, in wire order.
    fn locate(&self, source: &Source) -> Vec<Location> {
        source.locate_leaves(&crate::leaf::leaves(self))
    }
}

/// Gates 1 and 2. `version` is the one that the text was written under, if it may be an earlier one.
#[inline]
pub(crate) fn parse<T: Document>(bytes: &[u8], version: Option<u32>, cap: usize) -> Result<T, Rejection> {
    match version.filter(|version| *version < T::VERSION) {
        Some(version) => parse_earlier(bytes, version, cap),
        None => {
            read(bytes, Reading { max_bytes: T::__ROOT.max_bytes, version: None, cap }, T::__read).map_err(Rejection)
        }
    }
}

fn parse_earlier<T: Document>(bytes: &[u8], version: u32, cap: usize) -> Result<T, Rejection> {
    let rewritten = migrate::rewrite(T::__ROOT, bytes, version).map_err(Rejection)?;
    // The limit is on what was stored. Longer names must not push a record past it.
    let (bytes, max_bytes) = match &rewritten {
        Some(text) => (text.as_bytes(), usize::MAX),
        None => (bytes, T::__ROOT.max_bytes),
    };
    match read(bytes, Reading { max_bytes, version: Some(version), cap }, T::__read) {
        Ok(value) => Ok(value),
        Err(report) if rewritten.is_some() => Err(Rejection(migrate::without_spans(&report))),
        Err(report) => Err(Rejection(report)),
    }
}
