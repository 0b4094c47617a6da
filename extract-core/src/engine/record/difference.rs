//! A long value as the difference from the one before it, so that a small amendment makes a small audit entry.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// The pieces that make up a text, in order.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Difference(Vec<Piece>);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// The start and the end of some bytes of the earlier text.
    Kept(usize, usize),
    New(String),
}

impl Difference {
    /// It takes time in proportion to the texts, which it compares from one comma to the next.
    pub(crate) fn between(before: &str, after: &str) -> Difference {
        let (mut starts, mut start) = (HashMap::new(), 0);
        for part in before.split_inclusive(',') {
            starts.entry(part).or_insert(start);
            start += part.len();
        }
        let mut pieces = Vec::new();
        for part in after.split_inclusive(',') {
            match (pieces.last_mut(), starts.get(part)) {
                (Some(Piece::Kept(_, end)), _) if before.get(*end..).is_some_and(|rest| rest.starts_with(part)) => {
                    *end += part.len();
                }
                (_, Some(start)) => pieces.push(Piece::Kept(*start, start + part.len())),
                (Some(Piece::New(text)), None) => text.push_str(part),
                (_, None) => pieces.push(Piece::New(part.to_owned())),
            }
        }
        Difference(pieces)
    }

    /// About how many bytes it takes in a store.
    pub(crate) fn size(&self) -> usize {
        self.0.iter().map(|piece| if let Piece::New(text) = piece { text.len() } else { 16 }).sum()
    }

    /// The later text; `None` if `before` cannot be the earlier one.
    pub(crate) fn apply(&self, before: &str) -> Option<String> {
        let pieces = self.0.iter().map(|piece| match piece {
            Piece::Kept(start, end) => before.get(*start..*end),
            Piece::New(text) => Some(text.as_str()),
        });
        pieces.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Difference;

    #[test]
    fn any_text_comes_back_from_its_difference() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut text = || String::from_iter((0..rng.usize(..40)).map(|_| ['a', 'é', ',', ','][rng.usize(..4)]));
        for _ in 0..2000 {
            let (before, after) = (text(), text());
            assert_eq!(Difference::between(&before, &after).apply(&before), Some(after));
        }
    }

    #[test]
    fn changes_at_both_ends_and_a_moved_row_stay_small() {
        for width in [1, 2000] {
            let rows = Vec::from_iter((0..2000).map(|row| format!(r#"{{"unit":"kg","amount":{}}}"#, row % width)));
            let mut edited = rows.clone();
            edited[0] = r#"{"unit":"g","amount":7}"#.to_owned();
            edited[1999] = r#"{"unit":"kg","amount":-1}"#.to_owned();
            edited[500..1500].rotate_left(1);
            let size = Difference::between(&rows.join(","), &edited.join(",")).size();
            assert!(size < 300, "{size}");
        }
    }
}
