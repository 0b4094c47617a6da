//! The derive macro of `extract-core`.

mod limits;
mod lock;
mod pattern;
