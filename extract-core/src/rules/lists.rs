//! The rule language's functions over lists.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::functions::{add, and, both, not};
use super::operand::{Ordered, Value};
use super::{Gap, Known, Num};

/// `count(list)`.
#[inline]
pub fn count<T>(list: Known<&[T]>) -> Known<Num> {
    Num::exact(list?.len() as i128, 0)
}

/// `sum(list, |x| e)`.
#[inline]
pub fn sum<'a, T>(list: Known<&'a [T]>, term: impl Fn(&'a T) -> Known<Num>) -> Known<Num> {
    let mut total = Ok(Num::ZERO);
    for item in list? {
        total = add(total, term(item));
    }
    total
}

/// `count(list, |x| condition)`.
#[inline]
pub fn count_where<'a, T>(list: Known<&'a [T]>, holds: impl Fn(&'a T) -> Known<bool>) -> Known<Num> {
    sum(list, |item| Num::exact(holds(item)?.into(), 0))
}

/// `first(list, |x| e)`.
#[inline]
pub fn first<'a, T, V>(list: Known<&'a [T]>, value: impl Fn(&'a T) -> Known<V>) -> Known<V> {
    value(list?.first().ok_or(Gap::Unknown)?)
}

/// `last(list, |x| e)`.
#[inline]
pub fn last<'a, T, V>(list: Known<&'a [T]>, value: impl Fn(&'a T) -> Known<V>) -> Known<V> {
    value(list?.last().ok_or(Gap::Unknown)?)
}

/// `min(list, |x| e)`.
#[inline]
pub fn min<'a, T, V: Ordered>(list: Known<&'a [T]>, value: impl Fn(&'a T) -> Known<V>) -> Known<V> {
    extreme(list?.iter().map(value), Ordering::Less)
}

/// `max(list, |x| e)`.
#[inline]
pub fn max<'a, T, V: Ordered>(list: Known<&'a [T]>, value: impl Fn(&'a T) -> Known<V>) -> Known<V> {
    extreme(list?.iter().map(value), Ordering::Greater)
}

/// The value furthest to one `side`. A null could be that one, so it makes the result unknown.
#[inline]
fn extreme<V: Ordered>(values: impl Iterator<Item = Known<V>>, side: Ordering) -> Known<V> {
    let further = |best, next| {
        let (best, next): (V, V) = both(best, next)?;
        Ok(if next.order(&best).ok_or(Gap::Unknown)? == side { next } else { best })
    };
    values.reduce(further).unwrap_or(Err(Gap::Unknown))
}

/// `running(list, start, |x| amount, |x| balance)`. `equal` is the rule's `==`.
#[inline]
pub fn running<'a, T>(
    list: Known<&'a [T]>,
    start: Known<Num>,
    amount: impl Fn(&'a T) -> Known<Num>,
    balance: impl Fn(&'a T) -> Known<Num>,
    equal: impl Fn(Known<Num>, Known<Num>) -> Known<bool>,
) -> Known<bool> {
    first_break(list?, start, amount, balance, equal).map_or(Ok(true), |found| found.result)
}

/// An item whose balance is wrong, or cannot be checked.
pub(super) struct Break<'a, T> {
    pub(super) index: usize,
    pub(super) item: &'a T,
    /// The start, plus the amounts up to and including this item's.
    pub(super) total: Known<Num>,
    pub(super) result: Known<bool>,
}

#[inline]
pub(super) fn first_break<'a, T>(
    items: &'a [T],
    mut total: Known<Num>,
    amount: impl Fn(&'a T) -> Known<Num>,
    balance: impl Fn(&'a T) -> Known<Num>,
    equal: impl Fn(Known<Num>, Known<Num>) -> Known<bool>,
) -> Option<Break<'a, T>> {
    items.iter().enumerate().find_map(|(index, item)| {
        total = add(total, amount(item));
        let result = match balance(item) {
            Err(Gap::Unknown) => Ok(true),
            balance => equal(balance, total),
        };
        (result != Ok(true)).then_some(Break { index, item, total, result })
    })
}

/// `all(list, |x| e)`.
#[inline]
pub fn all<'a, T>(list: Known<&'a [T]>, holds: impl Fn(&'a T) -> Known<bool>) -> Known<bool> {
    every(list?.iter(), holds)
}

/// `any(list, |x| e)`.
#[inline]
pub fn any<'a, T>(list: Known<&'a [T]>, holds: impl Fn(&'a T) -> Known<bool>) -> Known<bool> {
    not(every(list?.iter(), |item| not(holds(item))))
}

/// `pairs(list, |a, b| e)`.
#[inline]
pub fn pairs<'a, T>(list: Known<&'a [T]>, holds: impl Fn(&'a T, &'a T) -> Known<bool>) -> Known<bool> {
    every(list?.array_windows(), |[earlier, later]| holds(earlier, later))
}

/// `unique(list, |x| e)`.
pub fn unique<'a, T, V: Value>(list: Known<&'a [T]>, key: impl Fn(&'a T) -> Known<V>) -> Known<bool> {
    let mut seen = Seen::default();
    every(list?.iter(), |item| key(item).map(|key| seen.insert(key)))
}

#[inline]
fn every<T>(items: impl Iterator<Item = T>, mut holds: impl FnMut(T) -> Known<bool>) -> Known<bool> {
    let mut result = Ok(true);
    for item in items {
        result = and(result, || holds(item));
    }
    result
}

const FEW: usize = 32;

/// The keys so far. The first few are compared one by one, so a short list allocates nothing.
pub(super) struct Seen<V> {
    few: SmallVec<[V; FEW]>,
    many: HashSet<Key<V>>,
}

impl<V> Default for Seen<V> {
    fn default() -> Seen<V> {
        Seen { few: SmallVec::new(), many: HashSet::new() }
    }
}

impl<V: Value> Seen<V> {
    /// Adds `key`, and tells whether it is new.
    pub(super) fn insert(&mut self, key: V) -> bool {
        if self.few.len() == FEW {
            self.many.extend(self.few.drain(..).map(Key));
        }
        if !self.many.is_empty() {
            return self.many.insert(Key(key));
        }
        let is_new = !self.few.iter().any(|seen| seen.same(&key));
        self.few.extend(is_new.then_some(key));
        is_new
    }
}

struct Key<V>(V);

impl<V: Value> PartialEq for Key<V> {
    fn eq(&self, other: &Key<V>) -> bool {
        self.0.same(&other.0)
    }
}

impl<V: Value> Eq for Key<V> {}

impl<V: Value> Hash for Key<V> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.feed(hasher);
    }
}
