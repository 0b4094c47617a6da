//! The row of the page that each token stands in.

use super::tokens::{Gap, Tokens};
use super::{Region, Source};

pub(super) struct Rows {
    rows: Vec<u32>,
    /// The first token of each row.
    starts: Vec<u32>,
}

impl Rows {
    /// A row is a line of the text, or several whose boxes stand side by side: a layout gives each cell a line.
    pub(super) fn new(source: &Source, tokens: &Tokens) -> Rows {
        let mut words = source.pages().iter().flat_map(|page| &page.words).peekable();
        let (mut starts, mut row_box) = (vec![0], None::<Region>);
        let rows = tokens.iter().map(|token| {
            if token.gap() == Gap::Line {
                let start = token.range().start;
                while words.next_if(|word| word.range.end <= start).is_some() {}
                let region = words.peek().filter(|word| word.range.start <= start).map(|word| word.region);
                if !row_box.zip(region).is_some_and(|(row_box, region)| row_box.shares_line(&region)) {
                    starts.push(token.index);
                    row_box = region;
                }
            }
            starts.len() as u32 - 1
        });
        Rows { rows: rows.collect(), starts }
    }

    pub(super) fn of(&self, token: u32) -> u32 {
        self.rows.get(token as usize).copied().unwrap_or(0)
    }

    pub(super) fn between(&self, one: u32, other: u32) -> u32 {
        self.of(one).abs_diff(self.of(other))
    }

    /// The first token of the row that `token` stands in.
    pub(super) fn start(&self, token: u32) -> u32 {
        self.starts.get(self.of(token) as usize).copied().unwrap_or(0)
    }
}
