//! The rows of a source, and each token's position when they are read one after the other.
//!
//! A position is the token's index, unless the boxes show another order than the text has.

use std::collections::HashMap;
use std::sync::Arc;

use super::index::Hits;
use super::printings::Hit;
use super::tokens::{Gap, Token, Tokens};
use super::{Source, arrangement};

#[derive(Default)]
pub(super) struct Rows {
    /// The row of each position.
    rows: Vec<u32>,
    /// The first position of each row.
    starts: Vec<u32>,
    /// The token at each position, and the position of each token. Both are empty where the text is in row order.
    tokens: Vec<u32>,
    positions: Vec<u32>,
}

impl Rows {
    /// Boxes make the rows. Without them, a row is a line of the text.
    pub(super) fn new(source: &Source, tokens: &Tokens) -> Rows {
        let mut rows = Rows { rows: Vec::with_capacity(tokens.len()), ..Rows::default() };
        if source.pages().iter().all(|page| page.words.is_empty()) {
            tokens.iter().for_each(|token| rows.push(token.gap() == Gap::Line));
            return rows;
        }
        let (mut rest, mut on_page) = (tokens.iter().peekable(), Vec::new());
        let ends = source.pages().iter().skip(1).map(|next| next.range.start).chain([usize::MAX]);
        for (page, end) in source.pages().iter().zip(ends) {
            on_page.clear();
            on_page.extend(std::iter::from_fn(|| rest.next_if(|token| token.range().start < end)));
            let mut row = None;
            for piece in arrangement::arrange(source.text(), page, &on_page) {
                for token in piece.tokens {
                    rows.push(row.replace(piece.row) != Some(piece.row));
                    rows.tokens.push(token);
                }
            }
        }
        if rows.tokens.is_sorted() {
            return Rows { tokens: Vec::new(), ..rows };
        }
        rows.positions = vec![0; rows.tokens.len()];
        for (token, position) in rows.tokens.iter().zip(0..) {
            if let Some(slot) = rows.positions.get_mut(*token as usize) {
                *slot = position;
            }
        }
        rows
    }

    fn push(&mut self, begins_row: bool) {
        if begins_row || self.starts.is_empty() {
            self.starts.push(self.rows.len() as u32);
        }
        self.rows.push(self.starts.len() as u32 - 1);
    }

    /// Each value's places as positions, in their order. Equal values share their places, which are sorted once.
    pub(super) fn arranged<'a>(&self, values: Vec<Hits<'a>>) -> Vec<Hits<'a>> {
        if self.positions.is_empty() {
            return values;
        }
        let mut known = HashMap::<*const [Hit], Arc<[Hit]>>::new();
        let arrange = |hits: &Hits<'_>| {
            Hits::Sought(Arc::clone(known.entry(&raw const **hits).or_insert_with(|| {
                let mut moved: Vec<Hit> = hits.iter().map(|hit| moved(&self.positions, *hit)).collect();
                moved.sort_unstable();
                moved.into()
            })))
        };
        values.iter().map(arrange).collect()
    }

    /// The tokens of a place that is given in positions.
    pub(super) fn in_text(&self, hit: Hit) -> Hit {
        moved(&self.tokens, hit)
    }

    /// The tokens before `position`, the nearest first, each with its row.
    pub(super) fn before<'a>(
        &self,
        tokens: &'a Tokens,
        position: u32,
    ) -> impl Iterator<Item = (u32, Token<'a>)> + Clone {
        (0..position).rev().map_while(move |at| Some((self.of(at), tokens.get(through(&self.tokens, at))?)))
    }

    pub(super) fn of(&self, position: u32) -> u32 {
        self.rows.get(position as usize).copied().unwrap_or(0)
    }

    pub(super) fn between(&self, one: u32, other: u32) -> u32 {
        self.of(one).abs_diff(self.of(other))
    }

    /// The first position of the row that `position` is in.
    pub(super) fn start(&self, position: u32) -> u32 {
        self.starts.get(self.of(position) as usize).copied().unwrap_or(0)
    }
}

fn through(table: &[u32], at: u32) -> u32 {
    table.get(at as usize).copied().unwrap_or(at)
}

fn moved(table: &[u32], hit: Hit) -> Hit {
    Hit { first: through(table, hit.first), last: through(table, hit.last), ..hit }
}
