//! Counts what providers limit, from the shape. It is constant code, so the build and `schema` share one count; it
//! follows the layout of `tree` and `render`, and a test counts their JSON against it.
//!
//! Depth is counted as OpenAI's Java SDK counts it: the root is 0, and each property, `items`, `anyOf` branch and
//! definition adds 1.

use super::Extent;
use crate::shape::{Body, Check, Data, Description, Field, Named, Root, Shape, Tagging, Variant};

/// An enum with more values than this has a limit of its own on their length.
pub(super) const LARGE_ENUM: usize = 250;

/// What a generic instance's name is taken to need. Constant code cannot follow a link to an argument's name.
const INSTANCE_NAME: usize = 64;

/// What a schema takes up.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// Keys of objects. A definition counts once.
    pub properties: usize,
    /// The deepest level.
    pub depth: usize,
    /// Values of enums. A definition counts once.
    pub enum_values: usize,
    /// The length of all keys, names of definitions and enum values.
    pub characters: usize,
    /// The greatest length of all the values of one large enum.
    pub large_enum: usize,
    /// Each `anyOf` and list of types. A definition counts at each use.
    pub unions: usize,
    /// The field at the deepest level.
    pub(super) deepest: &'static str,
    /// A field that closes a cycle.
    pub(super) recursive: Option<&'static str>,
    /// A type with an object that has no keys.
    pub(super) keyless: Option<&'static str>,
}

impl Usage {
    pub(super) const NONE: Usage = Usage {
        properties: 0,
        depth: 0,
        enum_values: 0,
        characters: 0,
        large_enum: 0,
        unions: 0,
        deepest: "",
        recursive: None,
        keyless: None,
    };

    pub(super) const fn add_enum(&mut self, values: usize, characters: usize) {
        self.enum_values += values;
        self.characters += characters;
        if values > LARGE_ENUM && characters > self.large_enum {
            self.large_enum = characters;
        }
    }
}

/// The usage, in constant code; `None` for more than 16,384 types, which `schema` is left to judge.
pub(super) const fn at_build_time(root: &Root, extent: Extent) -> Option<Usage> {
    // The compiler allows 128 frames, and a level of types takes up to four.
    const LEVELS: usize = 28;
    match measure(root, extent, &mut [Slot::EMPTY; 64], LEVELS) {
        None => measure(root, extent, &mut [Slot::EMPTY; 1 << 14], LEVELS),
        small => small,
    }
}

pub(super) fn at_run_time(root: &Root, extent: Extent) -> Usage {
    let mut sizes = (6..usize::BITS).map(|power| 1 << power);
    sizes.find_map(|size| measure(root, extent, &mut vec![Slot::EMPTY; size], usize::MAX)).unwrap_or(Usage::NONE)
}

/// The first pass finds the types with several uses, which become definitions. If there are any, a second pass counts
/// again.
const fn measure(root: &Root, extent: Extent, slots: &mut [Slot], levels: usize) -> Option<Usage> {
    let Shape::Named(named) = root.shape else { return Some(Usage::NONE) };
    let (open, usage) = (extent.open_levels(), Usage::NONE);
    let mut walk = Walk { slots, len: 0, pass: 1, has_shared: false, levels, open, field: "", usage };
    walk.usage.unions = walk.used(named, 0, false, false);
    if walk.len > walk.slots.len() {
        return None;
    }
    if walk.has_shared {
        (walk.pass, walk.usage) = (2, Usage::NONE);
        walk.usage.unions = walk.used(named, 0, false, false);
    }
    Some(walk.usage)
}

/// An entry of a chained hash table, as constant code cannot allocate.
#[derive(Clone, Copy)]
struct Slot {
    named: Option<&'static Named>,
    uses: usize,
    unions: usize,
    /// The last pass that entered the type.
    pass: u8,
    /// The first type whose id hashes to this slot.
    head: Option<usize>,
    /// The next type with the same hash as this one.
    next: Option<usize>,
}

impl Slot {
    const EMPTY: Slot = Slot { named: None, uses: 0, unions: 0, pass: 0, head: None, next: None };
}

/// Its steps each give the number of unions that they passed.
struct Walk<'a> {
    slots: &'a mut [Slot],
    /// More than there are slots, once they have run out.
    len: usize,
    pass: u8,
    /// Some type has several uses.
    has_shared: bool,
    /// How many more types may be entered, one inside the other.
    levels: usize,
    /// How many levels of structs from here on have nullable keys, as in a part's schema.
    open: usize,
    /// The Rust name of the last named field.
    field: &'static str,
    usage: Usage,
}

impl Walk<'_> {
    const fn find(&self, id: u64) -> Option<usize> {
        let mut next = self.slots[(id % self.slots.len() as u64) as usize].head;
        while let Some(index) = next {
            match self.slots[index].named {
                Some(named) if named.id == id => break,
                _ => next = self.slots[index].next,
            }
        }
        next
    }

    const fn slot(&mut self, named: &'static Named) -> Option<usize> {
        if let Some(index) = self.find(named.id) {
            return Some(index);
        }
        let (index, bucket) = (self.len, (named.id % self.slots.len() as u64) as usize);
        self.len += 1;
        if index >= self.slots.len() {
            return None;
        }
        self.slots[index].named = Some(named);
        self.slots[index].next = self.slots[bucket].head.replace(index);
        Some(index)
    }

    /// The derived type that a shape is, or links to. A link's target is an ancestor, so it has a slot.
    const fn resolve(&mut self, shape: &Shape) -> Option<&'static Named> {
        match *shape {
            Shape::Named(named) if self.slot(named).is_some() => Some(named),
            Shape::Link(link) => {
                self.usage.recursive = Some(self.field);
                if let Some(index) = self.find(link.id) { self.slots[index].named } else { None }
            }
            _ => None,
        }
    }

    const fn reach(&mut self, depth: usize) {
        if depth > self.usage.depth {
            (self.usage.depth, self.usage.deepest) = (depth, self.field);
        }
    }

    const fn key(&mut self, name: &str, depth: usize) {
        self.usage.properties += 1;
        self.usage.characters += characters(name);
        self.reach(depth);
    }

    const fn used(&mut self, named: &'static Named, depth: usize, nullable: bool, described: bool) -> usize {
        let Some(index) = self.slot(named) else { return 0 };
        self.slots[index].uses += (self.pass == 1) as usize;
        self.has_shared |= self.slots[index].uses > 1;
        let shared = self.pass == 2 && self.slots[index].uses > 1;
        let mut depth = depth + (nullable || (shared && described)) as usize;
        self.reach(depth);
        if self.slots[index].pass != self.pass && self.levels > 0 {
            self.slots[index].pass = self.pass;
            if shared && index > 0 {
                self.usage.characters +=
                    if named.arguments.is_empty() { characters(named.name) } else { INSTANCE_NAME };
                depth = 1;
            }
            self.levels -= 1;
            if (shared && index > 0) || !matches!(named.body, Body::Struct(_)) {
                self.open = 0;
            }
            self.slots[index].unions = match named.body {
                Body::Struct(fields) => self.keys(fields, depth, false, Some(named.name)),
                Body::Newtype(field) => self.value(field, depth, is_said(named.description), false),
                Body::Enum(tagging, variants) => self.variants(named.name, tagging, variants, depth),
            };
            self.levels += 1;
        }
        self.slots[index].unions.saturating_add(nullable as usize)
    }

    /// The keys of an object at `depth`. `owner` is its type, if these are all the keys it has.
    const fn keys(&mut self, mut fields: &[Field], depth: usize, flat: bool, owner: Option<&'static str>) -> usize {
        let (mut unions, before) = (0_usize, self.usage.properties);
        while let [field, rest @ ..] = fields {
            fields = rest;
            let inner = if flat || field.flatten { self.resolve(field.shape) } else { None };
            unions = unions.saturating_add(match inner {
                Some(Named { body: Body::Struct(inner), .. }) => self.keys(inner, depth, false, None),
                Some(Named { body: Body::Newtype(inner), .. }) => {
                    self.keys(std::slice::from_ref(inner), depth, true, None)
                }
                _ => {
                    self.field = field.ident;
                    self.key(field.name, depth + 1);
                    let open = self.open;
                    self.open = if field.long { 0 } else { open.saturating_sub(1) };
                    let unions = self.value(field, depth + 1, false, open > 0 && !field.long);
                    self.open = open;
                    unions
                }
            });
        }
        if owner.is_some() && self.usage.properties == before {
            self.usage.keyless = owner;
        }
        unions
    }

    const fn value(&mut self, field: &Field, mut depth: usize, mut described: bool, mut nullable: bool) -> usize {
        let (mut unions, mut set) = (0_usize, smallest_set(field, None));
        let mut shape = field.shape;
        described |= is_said(field.description);
        loop {
            match (shape, self.resolve(shape)) {
                (Shape::Nullable(inner), _) => (shape, nullable) = (inner, true),
                (Shape::List(item), _) => {
                    (unions, self.open) = (unions + nullable as usize, 0);
                    (shape, depth, nullable, described) = (item, depth + 1, false, false);
                }
                (Shape::Named(_), Some(Named { body: Body::Newtype(inner), description, .. })) => {
                    described |= is_said(*description) || is_said(inner.description);
                    (shape, set) = (inner.shape, smallest_set(inner, set));
                }
                (_, Some(named)) => return self.used(named, depth, nullable, described).saturating_add(unions),
                _ => break,
            }
        }
        if let Some((values, characters)) = set {
            self.usage.add_enum(values, characters);
            depth += nullable as usize;
        }
        self.reach(depth);
        unions + nullable as usize
    }

    const fn variants(
        &mut self,
        owner: &'static str,
        tagging: Tagging,
        mut variants: &[Variant],
        depth: usize,
    ) -> usize {
        let (mut unions, mut is_union, mut words, mut length) = (0_usize, false, 0, 0);
        let (branch, field) = (depth + 1, self.field);
        while let [Variant { name, description, data, .. }, rest @ ..] = variants {
            (variants, self.field) = (rest, field);
            if let (Tagging::External, Data::Unit) = (tagging, data) {
                (words, length) = (words + 1, length + characters(name));
                continue;
            }
            is_union = true;
            self.reach(branch);
            if let Tagging::Internal(tag) | Tagging::Adjacent(tag, _) = tagging {
                self.key(tag, branch + 1);
                self.usage.add_enum(1, characters(name));
            }
            let content = match (tagging, data) {
                (_, Data::Unit) | (Tagging::Untagged | Tagging::Internal(_), _) => branch,
                (Tagging::External, _) => {
                    self.key(name, branch + 1);
                    branch + 1
                }
                (Tagging::Adjacent(_, content), _) => {
                    self.key(content, branch + 1);
                    branch + 1
                }
            };
            unions = unions.saturating_add(match (tagging, data) {
                (_, Data::Unit) => 0,
                (Tagging::Internal(_), _) => self.keys(data.fields(), content, matches!(data, Data::Newtype(_)), None),
                (_, Data::Struct(fields)) => self.keys(fields, content, false, Some(owner)),
                (_, Data::Newtype(field)) => {
                    self.value(field, content, content == branch && is_said(*description), false)
                }
            });
        }
        self.usage.add_enum(words, length);
        unions.saturating_add(is_union as usize)
    }
}

/// The number and length of the values that a field's `one_of` shows the model. Two sets count as the smaller.
const fn smallest_set(field: &Field, mut smallest: Option<(usize, usize)>) -> Option<(usize, usize)> {
    let mut constraints = field.constraints;
    while let [constraint, rest @ ..] = constraints {
        constraints = rest;
        let set = match constraint.check {
            _ if constraint.local => continue,
            Check::OneOfText(all) => {
                let (mut texts, mut length) = (all, 0);
                while let [text, rest @ ..] = texts {
                    (texts, length) = (rest, length + characters(text));
                }
                (all.len(), length)
            }
            Check::OneOfNumber(numbers) => (numbers.len(), 0),
            Check::Is(_) => (1, 0),
            _ => continue,
        };
        if !matches!(smallest, Some((values, _)) if values <= set.0) {
            smallest = Some(set);
        }
    }
    smallest
}

const fn is_said(description: Description) -> bool {
    !description.0.trim_ascii_start().is_empty()
}

const fn characters(text: &str) -> usize {
    let (mut bytes, mut count) = (text.as_bytes(), 0);
    while let [byte, rest @ ..] = bytes {
        (bytes, count) = (rest, count + (*byte & 0xC0 != 0x80) as usize);
    }
    count
}
