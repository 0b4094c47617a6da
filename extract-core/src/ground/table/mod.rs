//! A source's tables: which line prints which item of a list, which rows no item covers, and what heads them.
//!
//! Nothing here knows a layout beforehand. What a row looks like is learned from the lines that the items stand on.

mod atom;
mod likeness;
mod missed;
mod pattern;
mod placing;
mod sheet;
mod totals;

pub(crate) use missed::Missed;
pub(crate) use sheet::hash;

use crate::leaf::Scalar;

/// The values of one item, each with a number that stands for its field.
pub(crate) type Item = Vec<(u64, Scalar)>;
