//! A JSON tree whose values remember where they stood in the stored text, however they are moved.

use crate::json::{Json, segments};
use crate::shape::Shape;

/// A value, and where it came from.
#[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the engine moves pointers"))]
pub(super) struct Node {
    /// How many values began before it in the stored text; `None` for a value that was made since.
    pub(super) origin: Option<usize>,
    /// For a null, the shape of the value that may stand there, once a renaming has passed it.
    pub(super) shape: Option<&'static Shape>,
    pub(super) value: Value,
}

pub(super) enum Value {
    /// Null, a boolean, a number or a string.
    Scalar(Json),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
}

/// The last segment of a JSON Pointer that stands for the end of a list.
const END: &str = "-";

impl Node {
    pub(super) const NULL: Node = Node { origin: None, shape: None, value: Value::Scalar(Json::Null) };

    /// The stored document.
    pub(super) fn stored(json: Json) -> Node {
        let mut origins = 0..;
        Node::of(json, &mut || origins.next())
    }

    /// A value that the stored document did not have.
    pub(super) fn made(json: Json) -> Node {
        Node::of(json, &mut || None)
    }

    fn of(json: Json, next_origin: &mut dyn FnMut() -> Option<usize>) -> Node {
        let origin = next_origin();
        let value = match json {
            Json::Array(items) => Value::List(items.into_iter().map(|item| Node::of(item, next_origin)).collect()),
            Json::Object(members) => {
                Value::Object(members.into_iter().map(|(key, value)| (key, Node::of(value, next_origin))).collect())
            }
            scalar => Value::Scalar(scalar),
        };
        Node { origin, shape: None, value }
    }

    pub(super) fn to_json(&self) -> Json {
        match &self.value {
            Value::Scalar(scalar) => scalar.clone(),
            Value::List(items) => Json::Array(items.iter().map(Node::to_json).collect()),
            Value::Object(members) => Json::object(members.iter().map(|(key, node)| (key.as_str(), node.to_json()))),
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.value, Value::Scalar(Json::Null))
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Value::Scalar(scalar) = &self.value { scalar.as_str() } else { None }
    }

    /// Where the member or the item that a segment names stands among the others.
    fn position(&self, segment: &str) -> Option<usize> {
        match &self.value {
            Value::Scalar(_) => None,
            Value::List(items) => {
                segment.parse().ok().filter(|at: &usize| *at < items.len() && at.to_string() == segment)
            }
            Value::Object(members) => members.iter().position(|(key, _)| key == segment),
        }
    }

    pub(super) fn child(&self, segment: &str) -> Option<&Node> {
        let position = self.position(segment)?;
        match &self.value {
            Value::Scalar(_) => None,
            Value::List(items) => items.get(position),
            Value::Object(members) => members.get(position).map(|(_, node)| node),
        }
    }

    pub(super) fn child_mut(&mut self, segment: &str) -> Option<&mut Node> {
        let position = self.position(segment)?;
        match &mut self.value {
            Value::Scalar(_) => None,
            Value::List(items) => items.get_mut(position),
            Value::Object(members) => members.get_mut(position).map(|(_, node)| node),
        }
    }

    pub(super) fn find(&self, pointer: &str) -> Option<&Node> {
        segments(pointer)?.try_fold(self, |node, segment| node.child(&segment))
    }

    pub(super) fn find_mut(&mut self, pointer: &str) -> Option<&mut Node> {
        segments(pointer)?.try_fold(self, |node, segment| node.child_mut(&segment))
    }

    /// The value at `pointer`, which is a new null if there was none. The objects and lists on the way are made too.
    pub(super) fn find_or_add(&mut self, pointer: &str) -> Option<&mut Node> {
        segments(pointer)?.try_fold(self, |node, mut segment| {
            if node.is_null() {
                *node = Node::made(if segment == END { Json::Array(Vec::new()) } else { Json::Object(Vec::new()) });
            }
            let is_new = node.position(&segment).is_none();
            match &mut node.value {
                Value::Object(members) if is_new => members.push((segment.clone(), Node::NULL)),
                Value::List(items) if segment == END => {
                    segment = items.len().to_string();
                    items.push(Node::NULL);
                }
                _ => {}
            }
            node.child_mut(&segment)
        })
    }

    /// Takes a member out of its object, or an item out of its list.
    pub(super) fn remove(&mut self, pointer: &str) -> Option<Node> {
        let (parent, last) = pointer.split_at(pointer.rfind('/')?);
        let parent = self.find_mut(parent)?;
        let position = parent.position(&segments(last)?.next()?)?;
        match &mut parent.value {
            Value::Scalar(_) => None,
            Value::List(items) => Some(items.remove(position)),
            Value::Object(members) => Some(members.remove(position).1),
        }
    }
}
