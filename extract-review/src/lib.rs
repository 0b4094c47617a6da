//! The review app: its files, and the data of its views. It knows no HTTP.
//!
//! This crate is internal to extract-server, which serves the app, and to extract-xtask, which writes it as one file.
//! Any of it may change in any release. `assets/types.js` describes the same data to the front end.

mod assets;
mod history;
mod original;
mod pages;
mod printed;
mod record;
mod summary;
mod typed;
mod verdict;

pub use assets::asset;
pub use history::Step;
pub use original::Original;
pub use pages::{OFFLINE_START, Page, data_block};
pub use printed::Printed;
pub use record::RecordView;
pub use summary::Summary;
pub use typed::readings;
pub use verdict::Verdict;
