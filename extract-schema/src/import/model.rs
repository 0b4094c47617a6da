//! The Rust types that a schema becomes, before they are named and printed.

use extract_core::__private::Json;

/// A type's position among the types of the module.
pub(super) type TypeId = usize;

/// What stands in a field, a variant or a list.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Value {
    pub ty: Type,
    pub nullable: bool,
    /// Constraints, as they are written inside `#[extract(...)]`.
    pub checks: Vec<String>,
    /// The closed set, if there is one and it is no enum.
    pub one_of: Vec<Json>,
    /// Paragraphs of the description.
    pub doc: Vec<String>,
    /// Constraints of the schema that the type does not check.
    pub lost: Vec<String>,
    /// Its type closes a cycle.
    pub recursive: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Type {
    /// A type of the language or the library, such as `u32` or `Date`.
    Builtin(&'static str),
    List(Box<Value>),
    /// A list of the entries of a map.
    Entries(TypeId),
    Named(TypeId),
}

/// A struct, newtype or enum.
#[derive(Clone, Default)]
pub(super) struct Item {
    pub hint: Hint,
    pub doc: Vec<String>,
    pub lost: Vec<String>,
    pub body: Body,
}

/// What a type would like to be called.
#[derive(Clone, Default)]
pub(super) struct Hint {
    pub words: String,
    /// The type whose name may go in front, to tell namesakes apart. A definition has none, and chooses first.
    pub owner: Option<TypeId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Body {
    Struct(Vec<Field>),
    Newtype(Value),
    Enum(Tagging, Vec<Variant>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Tagging {
    External,
    Internal(String),
    Untagged,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub key: String,
    pub value: Value,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    /// The wire name; in an untagged enum, the words for its Rust name.
    pub name: String,
    pub doc: Vec<String>,
    pub lost: Vec<String>,
    pub data: Data,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Data {
    Unit,
    Newtype(Value),
    Struct(Vec<Field>),
}

impl Value {
    pub(super) fn of(ty: Type) -> Value {
        let (checks, one_of, doc, lost) = Default::default();
        Value { ty, nullable: false, checks, one_of, doc, lost, recursive: false }
    }

    pub(super) fn builtin(name: &'static str) -> Value {
        Value::of(Type::Builtin(name))
    }

    /// The item that it holds, behind any lists.
    pub(super) fn item(&self) -> Option<TypeId> {
        match &self.ty {
            Type::Builtin(_) => None,
            Type::List(inner) => inner.item(),
            Type::Entries(id) | Type::Named(id) => Some(*id),
        }
    }

    /// The value behind any lists.
    pub(super) fn innermost(&mut self) -> &mut Value {
        match self.ty {
            Type::List(ref mut inner) => inner.innermost(),
            _ => self,
        }
    }
}

impl Default for Body {
    fn default() -> Body {
        Body::Struct(Vec::new())
    }
}

impl Body {
    pub(super) fn values_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Body::Struct(fields) => fields.iter_mut().map(|field| &mut field.value).collect(),
            Body::Newtype(value) => vec![value],
            Body::Enum(_, variants) => variants.iter_mut().flat_map(|variant| variant.data.values_mut()).collect(),
        }
    }
}

impl Data {
    fn values_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Data::Unit => Vec::new(),
            Data::Newtype(value) => vec![value],
            Data::Struct(fields) => fields.iter_mut().map(|field| &mut field.value).collect(),
        }
    }
}

impl Variant {
    pub(super) fn new(name: &str, doc: Vec<String>, data: Data) -> Variant {
        Variant { name: name.to_owned(), doc, lost: Vec::new(), data }
    }
}
