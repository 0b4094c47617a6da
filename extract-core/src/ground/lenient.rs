//! The further places that `any_sign` and `any_year` allow. Nothing here is built until it is asked for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jiff::civil::Date;

use super::DateOrder;
use super::dates::yearless;
use super::index::{Hits, Index};
use super::printings::{Hit, Key, Printings};
use crate::number::Number;

pub(super) struct Lenient {
    /// The order that is stated, or that the source's full dates show.
    order: Option<DateOrder>,
    yearless: OnceLock<Printings>,
    /// The places of each value that is printed in both ways. Many rows may have that value, so they are merged once.
    merged: Mutex<HashMap<Key, Arc<[Hit]>>>,
}

impl Lenient {
    pub(super) fn new(order: Option<DateOrder>) -> Lenient {
        Lenient { order, yearless: OnceLock::new(), merged: Mutex::default() }
    }

    /// The places of `number`, with either sign.
    pub(super) fn any_sign<'a>(&self, index: &'a Index, number: Number) -> Hits<'a> {
        let places = |negative, exponent| index.printings.get(Key::number(Number { negative, exponent, ..number }));
        let (plus, minus) = (places(false, number.exponent), places(true, number.exponent));
        // A place that reads with either sign is no longer in doubt, unless its decimal mark is in doubt too.
        let rivals = [-3, 3].map(|shift| places(false, number.exponent.saturating_add(shift)));
        let is_in_doubt =
            |hit: Hit| rivals.iter().any(|hits| hits.binary_search_by_key(&hit.last, |it| it.last).is_ok());
        self.union(Key::number(Number { negative: false, ..number }), [plus, minus], is_in_doubt)
    }

    /// The places of `date`, and those of its day and month alone.
    pub(super) fn any_year<'a>(&'a self, index: &'a Index, date: Date) -> Hits<'a> {
        let printed = self.yearless.get_or_init(|| yearless::scan(&index.tokens, &index.printings, self.order));
        let alone = yearless::key(date.month().into(), date.day().into()).map_or(&[][..], |key| printed.get(key));
        self.union(Key::Date(date), [index.printings.get(Key::Date(date)), alone], |_| true)
    }

    /// The places of both lists, in the order of the text. One that is open in both stays so if it `is_in_doubt`.
    fn union<'a>(&self, key: Key, lists: [&'a [Hit]; 2], is_in_doubt: impl Fn(Hit) -> bool) -> Hits<'a> {
        if let [[], only] | [only, []] = lists {
            return Hits::Indexed(only);
        }
        let merge = || {
            let mut hits = lists.concat();
            hits.sort();
            hits.dedup_by(|later, earlier| {
                let is_same = later.first <= earlier.last;
                earlier.open &= !is_same || (later.open && is_in_doubt(*earlier));
                is_same
            });
            hits.into()
        };
        let mut merged = self.merged.lock().unwrap_or_else(PoisonError::into_inner);
        Hits::Sought(Arc::clone(merged.entry(key).or_insert_with(merge)))
    }
}
