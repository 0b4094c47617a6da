//! A shape as the nodes of a schema, in no dialect yet. Newtypes, `flatten` and tagging are resolved here, so that
//! nothing after this needs to know of them.

use std::collections::HashMap;

use super::Extent;
use super::keyword::{Keyword, intersect};
use crate::json::Json;
use crate::number::Number;
use crate::shape::{
    Body, Bound, Constraint, Data, Description, Field, Named, Root, Shape, Spelling, Tagging, Variant, keyed,
};

/// A document and the types in it.
pub(super) struct Tree {
    /// In the order of their first use, so the document's own is at [`ROOT`].
    pub(super) types: Vec<Type>,
}

/// The index of the document's own type.
pub(super) const ROOT: usize = 0;

/// A struct, an enum, or a newtype that a `recursive` field leads back to.
pub(super) struct Type {
    pub(super) named: &'static Named,
    pub(super) node: Node,
    pub(super) uses: usize,
}

/// A value.
#[derive(Default)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) nullable: bool,
    /// Paragraphs of description, the outermost first.
    pub(super) notes: Vec<String>,
    /// All that gate 2 demands.
    pub(super) keywords: Vec<Keyword>,
    /// What the model may be told: the same, had nothing `local` been declared.
    pub(super) public: Vec<Keyword>,
    pub(super) grounded_date: bool,
}

#[derive(Default)]
pub(super) enum Kind {
    #[default]
    Null,
    Boolean,
    /// With the least and the greatest value of the Rust type.
    Integer(Number, Number),
    Number,
    String,
    List(Box<Node>),
    Object(Vec<(&'static str, Node)>),
    Union(Vec<Node>),
    /// An index into [`Tree::types`].
    Use(usize),
}

impl Tree {
    pub(super) fn of(root: &'static Root) -> Tree {
        let mut builder = Builder::default();
        builder.value(root.shape, Node::default(), Pending::new(), false);
        Tree { types: builder.types }
    }

    pub(super) fn for_extent(mut self, extent: Extent) -> Tree {
        self.open(ROOT, extent.open_levels());
        self
    }

    /// Makes the keys of a struct nullable, and so on for this many `levels`. `measure` counts the same.
    fn open(&mut self, index: usize, levels: usize) {
        let Some(Type { named, node, .. }) = self.types.get_mut(index).filter(|_| levels > 0) else { return };
        let (Body::Struct(fields), Kind::Object(keys)) = (named.body, &mut node.kind) else { return };
        let mut inner = Vec::new();
        for (field, (_, node)) in keyed(fields).into_iter().zip(keys) {
            if field.long {
                node.keywords.retain(|keyword| !matches!(keyword, Keyword::MinItems(_)));
                node.public.retain(|keyword| !matches!(keyword, Keyword::MinItems(_)));
                continue;
            }
            node.nullable = true;
            inner.extend(if let Kind::Use(index) = node.kind { Some(index) } else { None });
        }
        inner.retain(|index| self.types.get(*index).is_some_and(|used| used.uses == 1));
        inner.into_iter().for_each(|index| self.open(index, levels - 1));
    }
}

impl Node {
    fn new(kind: Kind) -> Node {
        Node { kind, ..Node::default() }
    }

    /// A string that is one of these names.
    fn choice(names: impl Iterator<Item = &'static str>) -> Node {
        let mut node = Node::new(Kind::String);
        node.demand(Keyword::one_of(names.map(Json::from)), false);
        node
    }

    fn note(&mut self, description: Description) {
        let text = description.text();
        if !text.is_empty() && !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }

    fn demand(&mut self, keyword: Keyword, local: bool) {
        if !local {
            intersect(&mut self.public, keyword.clone());
        }
        intersect(&mut self.keywords, keyword);
    }

    /// Whether words about a keyword help the model. Those about the ends of a wide integer type do not.
    pub(super) fn worth_saying(&self, keyword: &Keyword) -> bool {
        match (keyword, &self.kind) {
            (Keyword::Minimum(bound), Kind::Integer(end, _)) | (Keyword::Maximum(bound), Kind::Integer(_, end)) => {
                bound.value != *end || end.digits <= u128::from(u16::MAX)
            }
            (Keyword::FromStr, _) => false,
            _ => true,
        }
    }
}

/// Constraints on their way to a value, each with the number of lists that it has yet to enter.
type Pending = Vec<(u8, &'static Constraint)>;

#[derive(Default)]
struct Builder {
    types: Vec<Type>,
    /// By a type's id.
    indices: HashMap<u64, usize>,
}

impl Builder {
    fn field(&mut self, field: &'static Field, mut node: Node, mut pending: Pending, grounded: bool) -> Node {
        node.note(field.description);
        pending.extend(field.constraints.iter().map(|constraint| (constraint.depth, constraint)));
        // The source need not print the year of an `any_year` date, so the dates that it prints are not all there are.
        self.value(field.shape, node, pending, grounded || (field.grounded && !field.any_year))
    }

    /// Completes `node`, which holds what the wrappers around `shape` have said.
    fn value(&mut self, shape: &'static Shape, mut node: Node, pending: Pending, grounded: bool) -> Node {
        node.kind = match *shape {
            Shape::Nullable(inner) => return self.value(inner, Node { nullable: true, ..node }, pending, grounded),
            Shape::Named(named @ Named { body: Body::Newtype(field), .. }) => {
                node.note(named.description);
                return self.field(field, node, pending, grounded);
            }
            // The build refuses a constraint on a struct, an enum or a link, so none is pending here.
            Shape::Named(named) => return Node { kind: Kind::Use(self.used(named)), ..node },
            Shape::Link(link) => match (link.target)() {
                Shape::Named(named) => return Node { kind: Kind::Use(self.used(named)), ..node },
                other => return self.value(other, node, pending, grounded),
            },
            Shape::List(item) => {
                let inner = pending.iter().filter_map(|(lists, constraint)| Some((lists.checked_sub(1)?, *constraint)));
                Kind::List(Box::new(self.value(item, Node::default(), inner.collect(), grounded)))
            }
            Shape::Bool => Kind::Boolean,
            Shape::Float | Shape::Decimal => Kind::Number,
            Shape::Text => Kind::String,
            Shape::Integer(least, greatest) => {
                // Few readers of a schema hold an integer past 64 bits.
                let end =
                    |value: Number| (value.digits <= u128::from(u64::MAX)).then_some(Bound { value, exclusive: false });
                for keyword in [end(least).map(Keyword::Minimum), end(greatest).map(Keyword::Maximum)] {
                    keyword.into_iter().for_each(|keyword| node.demand(keyword, false));
                }
                Kind::Integer(least, greatest)
            }
            Shape::Parsed => {
                node.demand(Keyword::FromStr, false);
                Kind::String
            }
            Shape::Spelled(spelling) => {
                node.demand(Keyword::spelled(spelling), false);
                node.grounded_date = grounded && spelling == Spelling::Date;
                Kind::String
            }
        };
        for (_, constraint) in pending.iter().filter(|(lists, _)| *lists == 0) {
            if let Some(keyword) = Keyword::of(&constraint.check, matches!(node.kind, Kind::List(_))) {
                node.demand(keyword, constraint.local);
            }
        }
        node
    }

    /// Counts a use of a type, builds it at the first, and gives its index.
    fn used(&mut self, named: &'static Named) -> usize {
        let next = self.types.len();
        let index = *self.indices.entry(named.id).or_insert(next);
        if index == next {
            self.types.push(Type { named, node: Node::default(), uses: 0 });
            let mut node = Node::default();
            node.note(named.description);
            self.types[index].node = match named.body {
                Body::Struct(fields) => self.object(node, Vec::new(), fields),
                Body::Newtype(field) => self.field(field, node, Pending::new(), false),
                Body::Enum(tagging, variants) => self.union(node, tagging, variants),
            };
        }
        self.types[index].uses += 1;
        index
    }

    fn object(&mut self, mut node: Node, mut keys: Vec<(&'static str, Node)>, fields: &'static [Field]) -> Node {
        for field in fields {
            self.add_keys(&mut node, &mut keys, field, field.flatten);
        }
        Node { kind: Kind::Object(keys), ..node }
    }

    /// A flattened struct has no node of its own, so what is said about it goes on the enclosing object.
    fn add_keys(&mut self, object: &mut Node, keys: &mut Vec<(&'static str, Node)>, field: &'static Field, flat: bool) {
        let shape = if let Shape::Link(link) = field.shape { (link.target)() } else { field.shape };
        match shape {
            Shape::Named(named @ Named { body: Body::Struct(_) | Body::Newtype(_), .. }) if flat => {
                object.note(field.description);
                object.note(named.description);
                match named.body {
                    Body::Struct(fields) => fields.iter().for_each(|key| self.add_keys(object, keys, key, key.flatten)),
                    Body::Newtype(inner) => self.add_keys(object, keys, inner, true),
                    Body::Enum(..) => {}
                }
            }
            _ => keys.push((field.name, self.field(field, Node::default(), Pending::new(), false))),
        }
    }

    fn union(&mut self, node: Node, tagging: Tagging, variants: &'static [Variant]) -> Node {
        let is_word = |variant: &&Variant| matches!((tagging, variant.data), (Tagging::External, Data::Unit));
        let (words, others): (Vec<_>, Vec<_>) = variants.iter().partition(is_word);
        let mut choice = Node::choice(words.iter().map(|variant| variant.name));
        let meanings = words.iter().map(|variant| (variant.name, variant.description.text()));
        let meanings: Vec<_> = meanings
            .filter(|(_, text)| !text.is_empty())
            .map(|(name, text)| format!("- {name}: {}", text.replace("\n\n", "\n").replace('\n', "\n  ")))
            .collect();
        choice.notes.extend((!meanings.is_empty()).then(|| meanings.join("\n")));
        if others.is_empty() {
            return Node { notes: [node.notes, choice.notes].concat(), ..choice };
        }
        let mut branches = Vec::from_iter((!words.is_empty()).then_some(choice));
        branches.extend(others.into_iter().map(|variant| self.variant(tagging, variant)));
        Node { kind: Kind::Union(branches), ..node }
    }

    fn variant(&mut self, tagging: Tagging, variant: &'static Variant) -> Node {
        let mut node = Node::default();
        node.note(variant.description);
        let tag = |key| (key, Node::choice(std::iter::once(variant.name)));
        let keys = match (tagging, variant.data) {
            (Tagging::Untagged, data) => return self.data(node, data),
            (Tagging::External, data) => vec![(variant.name, self.data(Node::default(), data))],
            (Tagging::Internal(key) | Tagging::Adjacent(key, _), Data::Unit) => vec![tag(key)],
            (Tagging::Adjacent(key, content), data) => vec![tag(key), (content, self.data(Node::default(), data))],
            (Tagging::Internal(key), Data::Struct(fields)) => return self.object(node, vec![tag(key)], fields),
            (Tagging::Internal(key), Data::Newtype(field)) => {
                let mut keys = vec![tag(key)];
                self.add_keys(&mut node, &mut keys, field, true);
                keys
            }
        };
        Node { kind: Kind::Object(keys), ..node }
    }

    fn data(&mut self, node: Node, data: Data) -> Node {
        match data {
            Data::Unit => node,
            Data::Newtype(field) => self.field(field, node, Pending::new(), false),
            Data::Struct(fields) => self.object(node, Vec::new(), fields),
        }
    }
}
