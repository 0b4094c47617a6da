//! Text for people: escaped for a terminal, cut short, and counted.

pub(crate) use extract_schema::text::{excerpt, printable, shortened};

/// `1 record`, `2 records`.
#[cfg(feature = "engine")]
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `12.5%`, or a dash for a share of nothing.
pub(crate) fn percent(part: usize, whole: usize) -> String {
    if whole == 0 { String::from("-") } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}

/// An error and its causes on one line. It ends at a cause whose words have been said already, as the engine's errors
/// hold those of their own.
pub(crate) fn with_causes(error: &anyhow::Error) -> String {
    let mut line = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if line.contains(&cause) {
            break;
        }
        line = format!("{line}: {cause}");
    }
    line
}
