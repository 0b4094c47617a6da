//! Splits a document into parts (settings, fields, variants and rules) and fingerprints each.
//!
//! A type is entered where it is first used. A later use stands for it by its name and its place in that order, so the
//! work is linear in the source, and a Rust name counts only where a schema shows it too.

use super::hash::Hash;
use crate::const_text::ConstText;
use crate::shape::{Body, Data, Field, Named, Root, Rule, Shape, Spelling, Tagging, Variant, Waive};

/// Half of these are filled at most. Types past that are entered at each use.
const SLOTS: usize = 8192;

/// The parent of a part that has none.
const TOP: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Setting,
    /// The root, or a type in the place of its parent part: its description and its tagging.
    Type,
    Field,
    /// A field that is no key: that of a newtype, or a flattened one.
    Inner,
    Variant,
    Rule,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub(super) fingerprint: u64,
    pub(super) kind: Kind,
    /// The Rust type that declares it.
    pub(super) owner: &'static str,
    /// Its name in Rust.
    pub(super) ident: &'static str,
    /// Its name in the lock.
    name: &'static str,
    parent: usize,
    /// How many lists stand between a field and its children.
    lists: usize,
}

impl Part {
    pub(super) const NONE: Part =
        Part { fingerprint: 0, kind: Kind::Setting, owner: "", ident: "", name: "", parent: TOP, lists: 0 };

    /// Such as `field /lines/*/amount`. `parts` holds its ancestors.
    pub(super) const fn label(&self, parts: &[Part]) -> ConstText {
        let start = match self.kind {
            Kind::Setting => return ConstText::of(&[self.name]),
            Kind::Type => ConstText::of(&["type at "]),
            Kind::Field => ConstText::of(&["field "]),
            Kind::Inner => ConstText::of(&["content of "]),
            Kind::Variant => ConstText::of(&["variant ", self.name, " at "]),
            Kind::Rule => ConstText::of(&["rule ", self.name, " at "]),
        };
        let label = Part::path(self.parent, parts, start);
        match self.kind {
            Kind::Field => label.and("/").and(self.name),
            _ if label.as_str().len() == start.as_str().len() => label.and("/"),
            _ => label,
        }
    }

    /// Appends the path of what the part at `index` holds.
    const fn path(mut index: usize, parts: &[Part], mut text: ConstText) -> ConstText {
        // The ancestors are listed first: recursion would spend the few frames that constant code has.
        let (mut chain, mut depth) = ([TOP; 256], 0);
        while index < parts.len() && depth < chain.len() {
            chain[depth] = index;
            depth += 1;
            index = parts[index].parent;
        }
        while depth > 0 {
            depth -= 1;
            let Part { kind, name, mut lists, .. } = parts[chain[depth]];
            match kind {
                Kind::Field => text = text.and("/").and(name),
                Kind::Variant => text = text.and("(").and(name).and(")"),
                _ => {}
            }
            while lists > 0 {
                text = text.and("/*");
                lists -= 1;
            }
        }
        text
    }
}

pub(super) struct Walk<'a> {
    /// Takes as many parts as fit.
    parts: &'a mut [Part],
    pub(super) count: usize,
    pub(super) total: Hash,
    /// An open hash table of the types entered: their ids, and their places in the order of entry, from 1.
    ids: [u64; SLOTS],
    places: [u16; SLOTS],
    entered: u16,
}

impl<'a> Walk<'a> {
    pub(super) const fn over(root: &Root, parts: &'a mut [Part]) -> Walk<'a> {
        let mut walk = Walk { parts, count: 0, total: Hash::NEW, ids: [0; SLOTS], places: [0; SLOTS], entered: 0 };
        if let Shape::Named(named) = root.shape {
            walk.named(named, TOP);
        }
        walk.push(Hash::NEW.lines(root.prompt), Part { name: "prompt", ..Part::NONE });
        walk.push(Hash::NEW.word(root.max_bytes as u64), Part { name: "max_bytes", ..Part::NONE });
        walk.push(Hash::NEW.word(root.version as u64), Part { name: "version", ..Part::NONE });
        if !root.key.is_empty() {
            walk.push(hash_key(root), Part { name: "key", ..Part::NONE });
        }
        if !root.migrations.is_empty() {
            walk.push(hash_migrations(root), Part { name: "migrate", ..Part::NONE });
        }
        walk
    }

    /// Gives the part's index.
    const fn push(&mut self, hash: Hash, mut part: Part) -> usize {
        part.fingerprint = hash.word(part.kind as u64).text(part.name).word(part.parent as u32 as u64).finish();
        self.total = self.total.word(part.fingerprint);
        if self.count < self.parts.len() {
            self.parts[self.count] = part;
        }
        self.count += 1;
        self.count - 1
    }

    /// The slot that holds this type, or the free one that would.
    const fn slot(&self, id: u64) -> usize {
        let mut slot = (id % SLOTS as u64) as usize;
        while self.places[slot] != 0 && self.ids[slot] != id {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    // Constant code has 128 frames, so a level of nesting takes two: this and `field`.
    const fn named(&mut self, named: &'static Named, parent: usize) {
        if (self.entered as usize) < SLOTS / 2 {
            let slot = self.slot(named.id);
            self.entered += 1;
            (self.ids[slot], self.places[slot]) = (named.id, self.entered);
        }
        let hash = Hash::NEW.description(named.description);
        let (hash, data, mut variants): (_, _, &[Variant]) = match named.body {
            Body::Struct(fields) => (hash.text("struct"), Data::Struct(fields), &[]),
            Body::Newtype(field) => (hash.text("newtype"), Data::Newtype(field), &[]),
            Body::Enum(Tagging::External, variants) => (hash.text("external"), Data::Unit, variants),
            Body::Enum(Tagging::Internal(tag), variants) => (hash.text("internal").text(tag), Data::Unit, variants),
            Body::Enum(Tagging::Adjacent(tag, content), variants) => {
                (hash.text("adjacent").text(tag).text(content), Data::Unit, variants)
            }
            Body::Enum(Tagging::Untagged, variants) => (hash.text("untagged"), Data::Unit, variants),
        };
        let owned = Part { owner: named.name, parent, ..Part::NONE };
        self.push(hash, Part { kind: Kind::Type, ..owned });

        let (mut data, mut holder) = (data, owned);
        loop {
            let mut fields = data.fields();
            while let [field, rest @ ..] = fields {
                self.field(field, matches!(data, Data::Struct(_)) && !field.flatten, holder);
                fields = rest;
            }
            let [variant, rest @ ..] = variants else { break };
            let form = match variant.data {
                Data::Unit => "unit",
                Data::Newtype(_) => "newtype",
                Data::Struct(_) => "struct",
            };
            // The name of an untagged variant is not on the wire.
            let name = if matches!(named.body, Body::Enum(Tagging::Untagged, _)) { "_" } else { variant.name };
            let hash = Hash::NEW.text(form).description(variant.description).renames(variant.renamed_from);
            holder.parent = self.push(hash, Part { kind: Kind::Variant, name, ident: variant.name, ..owned });
            (data, variants) = (variant.data, rest);
        }

        let mut rules = named.rules;
        while let [rule, rest @ ..] = rules {
            self.push(hash_rule(rule), Part { kind: Kind::Rule, name: rule.name, ident: rule.name, ..owned });
            rules = rest;
        }
    }

    const fn field(&mut self, field: &'static Field, keyed: bool, holder: Part) {
        let flags = field.needed as u64 | (field.grounded as u64) << 1 | (field.flatten as u64) << 2;
        let flags = flags | (field.any_sign as u64) << 3 | (field.any_year as u64) << 4;
        let flags = flags | (field.long as u64) << 5 | (field.complete as u64) << 6;
        let mut hash = Hash::NEW.description(field.description).constraints(field.constraints);
        hash = hash.word(flags).word(field.since as u64).renames(field.renamed_from);
        if let Some(identifier) = field.identifier {
            hash = hash.text("identifier").text(identifier.name());
        }
        let (mut shape, mut lists, mut first_use) = (field.shape, 0, None);
        loop {
            (hash, shape) = match *shape {
                Shape::Nullable(inner) => (hash.text("null"), inner),
                Shape::List(inner) => {
                    lists += 1;
                    (hash.text("list"), inner)
                }
                _ => break,
            };
        }
        hash = match *shape {
            Shape::Named(named) => match self.places[self.slot(named.id)] {
                0 => {
                    first_use = Some(named);
                    hash.text("type")
                }
                // A schema inlines a newtype at each use.
                place if matches!(named.body, Body::Newtype(_)) => hash.text("again").word(place as u64),
                place => hash.text("again").word(place as u64).text(named.name),
            },
            Shape::Link(link) => hash.text("link").word(self.places[self.slot(link.id)] as u64),
            Shape::Integer(least, greatest) => hash.text("integer").number(least).number(greatest),
            Shape::Bool => hash.text("bool"),
            Shape::Float => hash.text("float"),
            Shape::Decimal => hash.text("decimal"),
            Shape::Text => hash.text("text"),
            Shape::Parsed => hash.text("parsed"),
            Shape::Spelled(Spelling::Date) => hash.text("date"),
            Shape::Spelled(Spelling::Instant) => hash.text("instant"),
            Shape::Spelled(Spelling::LocalDateTime) => hash.text("local date time"),
            Shape::Spelled(Spelling::LocalTime) => hash.text("local time"),
            Shape::Spelled(Spelling::YearMonth) => hash.text("year month"),
            Shape::Spelled(Spelling::Uuid) => hash.text("uuid"),
            Shape::Nullable(_) | Shape::List(_) => hash,
        };
        let (kind, name) = if keyed { (Kind::Field, field.name) } else { (Kind::Inner, "") };
        let index = self.push(hash, Part { kind, name, ident: field.ident, lists, ..holder });
        if let Some(named) = first_use {
            self.named(named, index);
        }
    }
}

const fn hash_rule(rule: &Rule) -> Hash {
    let mut hash = Hash::NEW.rule(rule.text).word(rule.advisory as u64 | (rule.if_known as u64) << 1).texts(rule.at);
    hash = match rule.waive {
        Waive::Reviewer => hash,
        Waive::Approver => hash.text("waive approver"),
        Waive::Never => hash.text("waive never"),
    };
    // What an expression reads follows from its text.
    if !rule.reads.is_empty() && rule.function().is_some() {
        hash = hash.text("reads").texts(rule.reads);
    }
    let (mut pieces, mut is_words) = (rule.explain, true);
    while let [piece, rest @ ..] = pieces {
        hash = if is_words { hash.text("explain").lines(piece) } else { hash.rule(piece) };
        (pieces, is_words) = (rest, !is_words);
    }
    match rule.message {
        Some(message) => hash.lines(message),
        None => hash,
    }
}

/// The key counts by its wire names, as stored records have those.
const fn hash_key(root: &Root) -> Hash {
    let (mut hash, mut parts) = (Hash::NEW, root.key);
    while let [part, others @ ..] = parts {
        let (mut shape, mut idents) = (root.shape, *part);
        while let [ident, rest @ ..] = idents
            && let Some(field) = shape.field(ident)
        {
            if !field.flatten {
                hash = hash.text(field.name);
            }
            (shape, idents) = (field.shape, rest);
        }
        (hash, parts) = (hash.word(0), others);
    }
    hash
}

const fn hash_migrations(root: &Root) -> Hash {
    let (mut hash, mut steps) = (Hash::NEW, root.migrations);
    while let [step, rest @ ..] = steps {
        (hash, steps) = (hash.word(step.from as u64).text(step.function), rest);
    }
    hash
}
