//! A selection of pages, such as `1-3,7`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::SourceError;

/// Page numbers, counted from 1. `1-3,7,10-` is the first three, the seventh, and all from the tenth.
///
/// ```
/// use extract_core::engine::source::Pages;
///
/// let pages: Pages = "1-3,10-".parse()?;
/// assert!(pages.contains(2) && !pages.contains(4) && pages.contains(500));
/// # Ok::<(), extract_core::engine::source::SourceError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pages(Vec<RangeInclusive<u32>>);

impl Pages {
    /// Whether this page is selected.
    pub fn contains(&self, page: u32) -> bool {
        self.0.iter().any(|range| range.contains(&page))
    }

    /// The pages with these numbers, which are in rising order.
    pub fn of(numbers: &[u32]) -> Pages {
        let runs = numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b));
        Pages(runs.filter_map(|run| Some(*run.first()?..=*run.last()?)).collect())
    }
}

impl From<RangeInclusive<u32>> for Pages {
    fn from(range: RangeInclusive<u32>) -> Pages {
        Pages(vec![range])
    }
}

impl FromStr for Pages {
    type Err = SourceError;

    fn from_str(text: &str) -> Result<Pages, SourceError> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let first = first.trim().parse().ok()?;
            let last = if last.trim().is_empty() { u32::MAX } else { last.trim().parse().ok()? };
            (1 <= first && first <= last).then_some(first..=last)
        };
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges.map(Pages).ok_or_else(|| SourceError::pages("pages count from 1, and are written as in 1-3,7,10-"))
    }
}

impl fmt::Display for Pages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.iter().map(|range| match (*range.start(), *range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, u32::MAX) => format!("{first}-"),
            (first, last) => format!("{first}-{last}"),
        });
        f.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}
