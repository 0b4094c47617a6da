//! Fingerprints of a shape, and their comparison with a lock.

#[doc(hidden)]
pub mod __private {}
