//! The `pattern` attribute: what a pattern means, how it is matched, and which providers take it.

mod parse;
pub mod program;
pub mod providers;

pub use parse::{Node, Reach, Refusal, Set, parse};
