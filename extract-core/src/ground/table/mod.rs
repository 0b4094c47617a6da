//! A source's tables: which line prints which item of a list, which rows no item covers, and what heads them.
//!
//! Nothing here knows a layout beforehand. What a row looks like is learned from the lines that the items stand on.

mod atom;
#[cfg(feature = "engine")]
mod excerpts;
mod likeness;
mod missed;
#[cfg(feature = "engine")]
mod parts;
mod pattern;
mod placing;
mod sheet;
mod totals;

#[cfg(feature = "engine")]
pub(crate) use excerpts::Surroundings;
pub(crate) use missed::Missed;
#[cfg(feature = "engine")]
pub(crate) use parts::Printing;
pub(crate) use sheet::hash;

use crate::leaf::Scalar;

/// The values of one item, each with a number that stands for its field.
pub(crate) type Item = Vec<(u64, Scalar)>;
