//! Any text as a part of Rust source, for the code that `import` and `bindings` print.

pub(crate) mod literals;
pub(crate) mod names;
pub(crate) mod words;
