//! The rule language's functions over lists.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::functions::{add, and, not};
use super::operand::Value;
use super::{Known, Num};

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
