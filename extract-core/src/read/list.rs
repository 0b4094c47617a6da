//! Lists, with their length and `unique`.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use jiter::{Jiter, JiterError, Peek};
use smallvec::SmallVec;

use super::scalar::plural;
use super::{Checks, Reader};
use crate::number::Number;
use crate::shape::Check;
use crate::write::{Sink, wire, write_list};

impl Reader<'_> {
    #[inline]
    pub(crate) fn list<T>(
        &mut self,
        checks: &Checks<'_>,
        read_item: impl Fn(&mut Self, &Checks<'_>) -> Option<T>,
        write_item: fn(&T, &mut Sink<'_>),
    ) -> Option<Vec<T>> {
        if self.peek() != b'[' {
            return self.mismatch("a list");
        }
        let (start, merging) = (self.position, self.merging);
        self.enter()?;
        let (item_checks, mut items, mut count) = (checks.items(), Vec::new(), 0_usize);
        let mut more = !self.eat(b']');
        while more {
            let mark = self.mark();
            match read_item(self, &item_checks) {
                Some(item) => items.push(item),
                None => self.locate_item(mark, count),
            }
            count += 1;
            more = self.eat(b',');
            if !more && !self.eat(b']') {
                return self.give_up();
            }
        }
        self.depth -= 1;
        if !checks.is_empty() {
            self.check_list(self.text.get(start..).unwrap_or_default(), count, checks)?;
            // Items that differ only in their spelling are one value twice, and would not read back once written.
            if self.merging != merging && wants_unique(checks) && items.len() == count {
                self.check_list(&wire(&|sink| write_list(&items, sink, write_item)), count, checks)?;
            }
        }
        (items.len() == count).then_some(items)
    }

    #[inline(never)]
    fn check_list(&mut self, list: &str, count: usize, checks: &Checks<'_>) -> Option<()> {
        checks.all(|check| match check {
            Check::MinLen(least) if count < *least => {
                self.fault("length", format_args!("expected at least {least} item{}", plural(*least)))
            }
            Check::MaxLen(most) if count > *most => {
                self.fault("length", format_args!("expected at most {most} item{}", plural(*most)))
            }
            Check::Unique if count > 1 => match first_repeat(list.as_bytes(), count) {
                Ok(None) => Some(()),
                Ok(Some((earlier, later))) => {
                    self.fault("unique", format_args!("expected distinct items; items {earlier} and {later} are equal"))
                }
                Err(_) => self.give_up(),
            },
            _ => Some(()),
        })
    }
}

fn wants_unique(checks: &Checks<'_>) -> bool {
    checks.all(|check| (!matches!(check, Check::Unique)).then_some(())).is_none()
}

/// The first two items that are equal as JSON, in the list at the start of `bytes`. Items are compared by a keyed hash of
/// 128 bits, so no copy of them is built, and no input can aim at a collision.
fn first_repeat(bytes: &[u8], count: usize) -> Result<Option<(usize, usize)>, JiterError> {
    let (keys, mut jiter) = (RandomState::new(), Jiter::new(bytes));
    let (mut digests, mut next) = (SmallVec::<[(u128, usize); 32]>::with_capacity(count), jiter.next_array()?);
    while let Some(peek) = next {
        digests.push((digest(&mut jiter, peek, &keys)?, digests.len()));
        next = jiter.array_step()?;
    }
    digests.sort_unstable();
    let repeats = digests.array_windows().filter(|[a, b]| a.0 == b.0).map(|[a, b]| (a.1, b.1));
    Ok(repeats.min_by_key(|(_, later)| *later))
}

/// The recursion is bounded: each item has been read, or skipped within `jiter`'s own limit on depth.
fn digest(jiter: &mut Jiter<'_>, peek: Peek, keys: &RandomState) -> Result<u128, JiterError> {
    Ok(match peek {
        Peek::String => hash(keys, (b'"', jiter.known_str()?)),
        Peek::Array => {
            let (mut chain, mut next) = (0, jiter.known_array()?);
            while let Some(peek) = next {
                chain = hash(keys, (b',', chain, digest(jiter, peek, keys)?));
                next = jiter.array_step()?;
            }
            hash(keys, (b'[', chain))
        }
        Peek::Object => {
            // A sum, because the order of keys does not count.
            let (mut sum, mut next) = (0_u128, jiter.known_object()?.map(|key| hash(keys, key)));
            while let Some(key) = next {
                let peek = jiter.peek()?;
                sum = sum.wrapping_add(hash(keys, (b':', key, digest(jiter, peek, keys)?)));
                next = jiter.next_key()?.map(|key| hash(keys, key));
            }
            hash(keys, (b'{', sum))
        }
        _ if peek.is_num() => {
            let number = Number::parse(&String::from_utf8_lossy(jiter.known_number_bytes(peek)?)).normalized();
            hash(keys, (b'0', number.negative, number.digits, number.exponent, number.inexact))
        }
        _ => jiter.known_skip(peek).map(|()| hash(keys, peek.into_inner()))?,
    })
}

fn hash(keys: &RandomState, value: impl Hash) -> u128 {
    let mut hasher = keys.build_hasher();
    value.hash(&mut hasher);
    let low = hasher.finish();
    hasher.write_u8(1);
    u128::from(hasher.finish()) << 64 | u128::from(low)
}
