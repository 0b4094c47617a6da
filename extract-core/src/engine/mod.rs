//! A document in, a checked record with its audit trail out.
//!
//! An [`Engine`] asks a [`model`] about a [`source`], runs the gates on the reply, and keeps a [`Record`] in a [`store`].
//! The shape gate is hard at once. Rules are advisory until [`Engine::submit`]. A [`DynEngine`] does the same for a type
//! that is chosen by name, a [`Check`] adds findings from outside the type, and a [`source::Decoder`] reads other files.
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

// Each layer imports only from those above it in this list, which a test holds.
mod cause;
mod hex;
mod key;
mod message;
mod stored_file;

mod http;

pub mod model;
pub mod source;
pub mod store;

mod record;

mod check;
mod error;

mod judging;
mod records;

mod deflate;
mod dynamic;

mod pipeline;

mod acts;

mod batch;

#[cfg(feature = "azure")]
pub mod azure;
mod typed;

pub use acts::{Submission, WaiverRequest};
pub use batch::{Again, Batch, Inbox, Job, Outcome, Stop, Summary};
pub use check::{Check, CheckError, CheckFinding, Subject};
pub use dynamic::{DynContext, DynEngine};
pub use error::{Error, ErrorKind};
pub use key::Status;
pub use pipeline::{Asked, Prepared};
pub use record::{
    Action, Amendment, Answer, Audit, Call, Entry, Event, EventKind, Part, Provenance, Record, RecordedFinding,
    SentMessage, Waivable, Waiver,
};
pub use records::{Copied, EventPage, Listing, RecordPage, Records};
pub use store::Counts;
pub use stored_file::StoredFile;
pub use typed::Engine;
