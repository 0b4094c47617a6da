//! Grounding: which values a source prints, and where.

mod amounts;
#[cfg(feature = "data")]
mod corpora;
mod dates;
mod examples;
mod gates;
mod lenient;
mod month_names;
mod probe;
mod property;
mod ranking;
mod regions;
mod text;
mod typed;
