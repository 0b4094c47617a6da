//! Lists that are `complete`, and `long` ones that are asked for in parts.

mod complete;
#[cfg(all(feature = "data", feature = "engine"))]
mod corpora;
mod layouts;
#[cfg(feature = "engine")]
mod merging;
#[cfg(feature = "engine")]
mod parts;
#[cfg(feature = "engine")]
mod records;
mod tally;
