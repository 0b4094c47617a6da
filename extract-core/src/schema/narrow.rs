//! Offers a `grounded` date only the dates that the source prints.

use jiff::civil::Date;

use super::keyword::Keyword;
use super::measure::Usage;
use super::tree::Node;
use super::{Dialect, limits};
use crate::json::Json;

const DATE_LENGTH: usize = "YYYY-MM-DD".len();

/// The printed dates, and how much of the provider's limits the schema takes up so far.
pub(super) struct Narrowing<'a> {
    dates: &'a [Date],
    dialect: Dialect,
    usage: Usage,
}

impl Narrowing<'_> {
    pub(super) fn new(dates: &[Date], dialect: Dialect, usage: Usage) -> Narrowing<'_> {
        Narrowing { dates, dialect, usage }
    }

    /// The keyword to write in place of the node's own; `None` leaves the node as declared.
    pub(super) fn offer(&mut self, node: &Node, depth: usize) -> Option<Keyword> {
        if !node.grounded_date {
            return None;
        }
        // A `local` range holds no date back: the model is to show a wrong date, not to pick another.
        let keywords = if self.dialect == Dialect::Full { &node.keywords } else { &node.public };
        let allowed = self.dates.iter().filter(|date| date.year() >= 0 && keywords.iter().all(|it| admits(it, **date)));
        let dates: Vec<_> = allowed.map(|date| Json::String(date.to_string())).collect();
        let mut usage = self.usage;
        usage.add_enum(dates.len(), dates.len() * DATE_LENGTH);
        usage.depth = usage.depth.max(depth + usize::from(node.nullable));
        if dates.is_empty() || limits::breach(self.dialect, &usage).is_some() {
            return None;
        }
        self.usage = usage;
        Some(Keyword::one_of(dates.into_iter()))
    }
}

fn admits(keyword: &Keyword, date: Date) -> bool {
    match keyword {
        Keyword::Earliest(earliest) => date >= *earliest,
        Keyword::Latest(latest) => date <= *latest,
        Keyword::Pattern(pattern) => pattern.matches(&date.to_string()),
        Keyword::OneOf(values) => values.contains(&Json::String(date.to_string())),
        _ => true,
    }
}
