//! Proof that the reader, the writer and the schema agree, with each other and with independent implementations.

mod patterns;

// The derive's compiler of patterns, so that they can be tried by the thousand without a build for each.
#[path = "../../../extract-derive/src/pattern/program.rs"]
mod program;
#[path = "../../../extract-derive/src/pattern/providers.rs"]
mod providers;
#[path = "../../../extract-derive/src/pattern/syntax.rs"]
mod syntax;
