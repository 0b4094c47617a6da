//! Declare a document type once: get the strict JSON Schema for a model call and the validators for its reply.
//!
//! ```
//! use extract_core::prelude::*;
//!
//! /// A supplier's invoice.
//! #[derive(Debug, Extract)]
//! #[extract(document = "invoice", rule(lines_add_up: sum(lines, |l| l.amount) == total))]
//! struct Invoice {
//!     #[extract(needed)]
//!     date: Option<Date>,
//!     #[extract(len = 1..=100)]
//!     lines: Vec<Line>,
//!     total: Decimal,
//! }
//!
//! #[derive(Debug, Extract)]
//! struct Line {
//!     amount: Decimal,
//! }
//!
//! let schema = Invoice::schema(Dialect::OpenAi)?; // for the model call
//! let reply = r#"{"date": "2026-04-13", "lines": [{"amount": 19.90}], "total": 91.90}"#;
//! let rejection = Invoice::accept(reply).unwrap_err();
//! assert_eq!(
//!     rejection.report().to_string(),
//!     "error[lines_add_up] at /total: expected sum(lines, |l| l.amount) == total",
//! );
//! # Ok::<(), extract_core::SchemaError>(())
//! ```
//!
//! A reply passes three gates: its syntax, its shape, and the rules that its fields must agree on. Start at
//! [`Document`] for the methods, and at the [derive](macro@Extract) for the attributes.
//!
//! | Feature | Adds |
//! |---|---|
//! | `chrono`, `time`, `uuid` | those crates' types as fields |
//! | `identifiers` | the check digits and code lists of `identifier = "..."` |
//! | `schemars` | `JsonSchema` for each document |
//! | `preserve_order` | the order of properties in [`Schema::to_value`] |
//! | `engine` | model calls, a record store and its audit trail |
//! | `azure` | Cosmos DB, AI Search and Entra sign-in for the engine |

extern crate self as extract_core;

mod any;
mod const_text;
mod context;
mod document;
#[cfg(feature = "engine")]
pub mod engine;
mod extract;
mod fit;
mod format;
mod gate;
pub mod ground;
#[cfg(feature = "identifiers")]
mod identifier;
mod json;
mod key;
mod leaf;
mod lock;
#[cfg(feature = "engine")]
mod long;
mod migrate;
mod number;
mod parsed;
mod pattern;
mod read;
mod report;
mod rules;
mod schema;
mod shape;
mod show;
mod spelled;
mod types;
mod words;
mod write;

pub use document::Document;
pub use extract::Extract;
pub use extract_derive::Extract;
pub use gate::{Accepted, Gate};
pub use ground::Source;
pub use jiff::Timestamp;
pub use jiff::civil::{Date, DateTime, Time};
pub use migrate::{MigrationError, StoredValue};
pub use report::{Finding, Rejection, Report, Severity, Skipped};
pub use rust_decimal::Decimal;
pub use schema::public::*;
pub use show::Shown;
pub use spelled::{ParseYearMonthError, YearMonth};

/// What declaring and using a document type takes.
pub mod prelude {
    /// Lets generated code find this crate where another one re-exports the prelude.
    #[doc(hidden)]
    pub use crate as extract_core;
    pub use crate::{Date, Decimal, Dialect, Document, Extract};
}

/// What generated code and `extract-xtask` call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use std::cmp::Ordering;
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::{bool, str, u64};
    pub use std::result::Result::Ok;

    pub use inventory;
    pub use jiff::civil::date;

    pub use crate::any::{AnyContext, AnyDocument, Options, Outcome, Registered, documents};
    pub use crate::const_text::ConstText;
    pub use crate::context::{Lends, Need, Needs, NoContext};
    pub use crate::extract::type_id;
    pub use crate::format::Format;
    pub use crate::json::*;
    pub use crate::leaf::*;
    pub use crate::lock::__private as lock;
    #[cfg(feature = "engine")]
    pub use crate::long::{Excerpts, Long, Merged, Part};
    pub use crate::number::Number;
    pub use crate::parsed::Parsed;
    pub use crate::pattern::*;
    pub use crate::read::{Checks, Members, Reader};
    pub use crate::rules::{Grounding, Known, Num, Operand, Path, Run, Site, Text, functions};
    pub use crate::schema::__private as schema;
    pub use crate::shape::*;
    pub use crate::words::{Words, label_at};
    pub use crate::write::{Sink, Token};
    pub use crate::{Dialect, Document, Extract};

    /// The checks that run while compiling.
    pub mod fit {
        pub use crate::fit::*;
    }
}
