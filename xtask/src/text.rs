//! Text for people: escaped for a terminal, cut short, and counted.

pub(crate) use extract_schema::text::{excerpt, printable, shortened};

/// `1 record`, `2 records`.
#[cfg(feature = "engine")]
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
