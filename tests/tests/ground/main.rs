//! Grounding: which values a source prints, and where.

mod amounts;
mod dates;
mod month_names;
mod probe;
mod property;
mod text;
