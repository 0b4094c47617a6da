//! A document in, a checked record with its audit trail out.
#![allow(dead_code)]

mod audit;
#[cfg(feature = "azure")]
pub mod azure;
mod encoding;
mod error;
mod finding;
pub mod model;
mod record;
mod records;
pub mod source;
pub mod store;

pub use audit::{Action, Answer, Call, Entry, SentMessage};
pub use error::{Error, ErrorKind};
pub use finding::RecordedFinding;
pub use record::{Amendment, Record, Status, Waiver};
pub use records::{Copied, Listing, Records};
