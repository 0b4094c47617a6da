//! `import` and `bindings`.

mod bad_input;
mod code;
mod command;
#[cfg(feature = "projects")]
mod compiled;
#[cfg(feature = "projects")]
mod documents;
#[cfg(feature = "projects")]
mod scratch;
