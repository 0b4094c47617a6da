//! A document in, a checked record with its audit trail out.
//!
//! An [`Engine`] asks a [`model`] about a [`source`], runs the gates on the reply, and keeps a [`Record`] in a [`store`].
//! The shape gate is hard at once. Rules are advisory until [`Engine::submit`].
//!
//! ```
//! use extract_core::engine::{Engine, Status, model::Scripted, source::Input, store::Sqlite};
//! use extract_core::prelude::*;
//!
//! #[derive(Extract)]
//! #[extract(document = "bill", rule(adds_up: net + tax == total))]
//! struct Bill {
//!     net: Decimal,
//!     tax: Decimal,
//!     total: Decimal,
//! }
//!
//! # tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
//! let model = Scripted::new().reply(r#"{"net": 10.00, "tax": 1.90, "total": 19.10}"#);
//! let engine = Engine::<Bill>::new(Sqlite::in_memory()?).with_model(model);
//!
//! let record = engine.extract("bill-1", Input::text("Net 10.00, tax 1.90, total 11.90"), "importer").await?;
//! assert_eq!(record.findings()[0].code(), "adds_up");
//!
//! let record = engine.amend("bill-1", record.revision(), "ada", "/total", "11.90").await?;
//! let submission = engine.submit("bill-1", record.revision(), "ada").await?;
//! assert_eq!(submission.record().status(), Status::Submitted);
//! # Ok::<(), Box<dyn std::error::Error>>(()) })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any;
mod ask;
mod audit;
#[cfg(feature = "azure")]
pub mod azure;
mod batch;
mod encoding;
mod error;
mod extraction;
mod finding;
mod gates;
mod hex;
mod http;
mod lease;
mod message;
pub mod model;
mod record;
mod records;
mod review;
pub mod source;
pub mod store;
mod typed;
mod value;

pub use audit::{Action, Answer, Call, Entry, SentMessage};
pub use batch::{Again, Batch, Job, Outcome, Stop, Summary};
pub use error::{Error, ErrorKind};
pub use finding::RecordedFinding;
pub use record::{Amendment, Record, Status, Waiver};
pub use records::{Copied, Listing, Records};
pub use review::Submission;
pub use typed::Engine;

/// What `extract-xtask` calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use super::any::{AnyEngine, context_version};
    pub use super::ask::request;
    pub use super::record::is_within;
    pub use super::source::{file::is_document, layout::is_layout};
}
