//! Objects. A model writes keys in the schema's order, so the expected key is tried first. At the first surprise the
//! object's members are indexed, and the remaining fields are looked up: that serves any order, `flatten` and a late tag.

use std::borrow::Cow;
use std::ops::Range;

use super::{Checks, Reader, Reading};
use crate::json::Quoted;
use crate::shape::{Field, Shape};

/// How a field's value is read. With a pointer in place of a closure, a debug build compiles [`Reader::field`] once for
/// each type, not for each field. An optimized build inlines it, and the call is direct.
type Read<T> = fn(&mut Reader<'_>, &Checks<'_>) -> Option<T>;

/// The state of one open object.
pub struct Members {
    /// The position after its `{`.
    start: usize,
    /// How many members were read in order.
    taken: usize,
    index: Option<Index>,
}

#[derive(Clone, Copy)]
struct Index {
    /// Where its members start in the reader's stack.
    base: usize,
    /// The position after its `}`.
    end: usize,
}

/// A key, and where its value is.
pub(super) struct Member<'j> {
    key: Cow<'j, str>,
    span: Range<usize>,
    value: usize,
    read: bool,
}

impl<'j> Reader<'j> {
    /// Reads an object that has exactly the keys that `read_fields` asks for.
    #[inline]
    pub fn object<T>(&mut self, read_fields: impl FnOnce(&mut Self, &mut Members) -> Option<T>) -> Option<T> {
        let mut members = self.open()?;
        let value = read_fields(self, &mut members);
        self.close(&mut members)?;
        value
    }

    /// Reads a field of the open object.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<T>(&mut self, members: &mut Members, field: &'static Field, read: Read<T>) -> Option<T> {
        let mark = self.mark();
        let value =
            if self.seek(members, field.name) { read(self, &Checks::of(field)) } else { self.absent(field, read) };
        if value.is_none() {
            self.locate(mark, field.name);
        }
        value
    }

    /// Looks every remaining key up. The derive calls it where a key needs an escape, and so cannot be compared in place.
    pub fn unordered(&mut self, members: &mut Members) {
        self.index(members);
    }

    /// Reads the value of a key that is no field.
    pub(super) fn member<T>(
        &mut self,
        members: &mut Members,
        key: &'static str,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if key.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..0x20)) {
            self.index(members);
        }
        let mark = self.mark();
        let value = if self.seek(members, key) { read(self) } else { self.missing(key, false) };
        if value.is_none() {
            self.locate(mark, key);
        }
        value
    }

    #[inline]
    pub(super) fn open(&mut self) -> Option<Members> {
        if self.peek() != b'{' {
            return self.mismatch("an object");
        }
        self.enter()?;
        Some(Members { start: self.position, taken: 0, index: None })
    }

    /// Moves to the value of `key`, if the object has it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn seek(&mut self, members: &mut Members, key: &str) -> bool {
        // Inlined where the key is a constant, this is a few comparisons of words.
        let rest = match (members.taken, self.rest()) {
            (0, rest) | (_, [b',', rest @ ..]) => rest,
            _ => &[],
        };
        if members.index.is_none()
            && let Some(([b'"', found @ .., b'"', b':'], after)) = rest.split_at_checked(key.len() + 3)
            && found == key.as_bytes()
        {
            self.position = self.text.len() - after.len();
            members.taken += 1;
            return true;
        }
        self.seek_past_spaces(members, key)
    }

    #[inline(never)]
    fn seek_past_spaces(&mut self, members: &mut Members, key: &str) -> bool {
        if members.index.is_none()
            && (members.taken == 0 || self.eat(b','))
            && self.peek() == b'"'
            && let Some([_, found @ .., b'"']) = self.rest().get(..key.len() + 2)
            && found == key.as_bytes()
        {
            self.position += key.len() + 2;
            members.taken += 1;
            return self.eat(b':') || self.give_up().unwrap_or(false);
        }
        self.look_up(members, key)
    }

    #[inline(never)]
    fn look_up(&mut self, members: &mut Members, key: &str) -> bool {
        let Some(member) = self.find(members, key) else { return false };
        member.read = true;
        self.position = member.value;
        true
    }

    /// The first member with this key.
    pub(super) fn find(&mut self, members: &mut Members, key: &str) -> Option<&mut Member<'j>> {
        let base = self.index(members)?.base;
        let own = self.members.get_mut(base..)?;
        let first = own.partition_point(|member| *member.key < *key);
        own.get_mut(first).filter(|member| member.key == key)
    }

    /// Lists the object's members, sorted by key, unless that is done.
    fn index(&mut self, members: &mut Members) -> Option<Index> {
        if self.broken || members.index.is_some() {
            return members.index.filter(|_| !self.broken);
        }
        let base = self.members.len();
        self.position = members.start;
        let mut more = !self.eat(b'}');
        while more {
            if self.peek() != b'"' {
                return self.give_up();
            }
            let start = self.position;
            let key = self.string("a key")?;
            let span = start..self.position;
            if !self.eat(b':') {
                return self.give_up();
            }
            let read = self.members.len() - base < members.taken;
            self.members.push(Member { key, span, value: self.position, read });
            self.skip()?;
            more = self.eat(b',');
            if !more && !self.eat(b'}') {
                return self.give_up();
            }
        }
        self.members.get_mut(base..)?.sort_unstable_by(|a, b| (&a.key, a.value).cmp(&(&b.key, b.value)));
        members.index = Some(Index { base, end: self.position });
        members.index
    }

    /// A field whose key is absent: empty if the data is older than the field, or else a fault.
    #[cold]
    fn absent<T>(&mut self, field: &'static Field, read: Read<T>) -> Option<T> {
        let nullable = matches!(field.shape.unwrapped(), Shape::Nullable(_));
        if self.version.is_some_and(|version| version < field.since) {
            let mut empty =
                Reader::new(if nullable { "null" } else { "[]" }, Reading { max_bytes: 4, version: None, cap: 0 });
            if let Some(value) = read(&mut empty, &Checks::NONE) {
                return Some(value);
            }
        }
        self.missing(field.name, nullable)
    }

    #[cold]
    fn missing<T>(&mut self, key: &str, nullable: bool) -> Option<T> {
        let hint = if nullable { ", with null if it has no value" } else { "" };
        self.fault("missing_key", format_args!("expected the key {}{hint}", Quoted(key)))
    }

    /// Moves past the object, and notes each member that nothing has read.
    #[inline]
    pub(super) fn close(&mut self, members: &mut Members) -> Option<()> {
        if members.index.is_none() && self.eat(b'}') {
            self.depth -= 1;
            return Some(());
        }
        self.close_indexed(members)
    }

    #[inline(never)]
    fn close_indexed(&mut self, members: &mut Members) -> Option<()> {
        let base = self.index(members)?.base;
        // Each stray, and the member that was read under the same key, if there is one.
        let (mut strays, mut declared) = (Vec::new(), None::<(usize, &str)>);
        for (place, member) in self.members.iter().enumerate().skip(base) {
            if member.read {
                declared = Some((place, &member.key));
            } else {
                strays.push((
                    member.span.clone(),
                    declared.filter(|(_, key)| *key == member.key).map(|(place, _)| place),
                ));
            }
        }
        strays.sort_unstable_by_key(|(span, _)| span.start);
        let clean = strays.is_empty();
        for (span, declared) in strays {
            match declared.and_then(|place| self.members.get(place)).map(|member| member.key.clone()) {
                Some(key) => {
                    let mark = self.mark();
                    self.note("duplicate_key", Some(span), format_args!("expected the key {} only once", Quoted(&key)));
                    self.locate(mark, &key);
                }
                None => {
                    self.note("unknown_key", Some(span), format_args!("expected only the keys that the schema lists"))
                }
            }
        }
        self.leave(members)?;
        clean.then_some(())
    }

    /// Moves past the object, whatever else it holds.
    pub(super) fn leave(&mut self, members: &mut Members) -> Option<()> {
        let index = self.index(members)?;
        self.members.truncate(index.base);
        (self.position, self.depth) = (index.end, self.depth - 1);
        Some(())
    }
}
