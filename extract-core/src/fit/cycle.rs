//! Whether each `recursive` field closes a cycle that a schema can state and the reader can follow in bounded time.

use super::refuse;
use crate::shape::{Body, Field, Named, Shape, Tagging};

/// The derived types around a field, innermost first.
struct Ancestor<'a> {
    named: &'static Named,
    /// A list stands between it and the type around it.
    in_list: bool,
    outer: Option<&'a Ancestor<'a>>,
}

/// Checks every `recursive` field under a root.
#[track_caller]
pub const fn cycles(root: &'static Shape) {
    let mut walk = Walk { links: 0, linkless: [0; SLOTS] };
    if let Some((field, problem)) = walk.visit(root, "", false, None) {
        refuse(&["the `recursive` field `", field, "` ", problem]);
    }
}

type Problem = Option<(&'static str, &'static str)>;

const SLOTS: usize = 4096;

struct Walk {
    /// How many `recursive` fields were passed.
    links: usize,
    /// The ids of types with no such field under them. Entering those at each use would double the work at each level.
    linkless: [u64; SLOTS],
}

impl Walk {
    const fn visit(
        &mut self,
        shape: &'static Shape,
        ident: &'static str,
        in_list: bool,
        outer: Option<&Ancestor<'_>>,
    ) -> Problem {
        match shape {
            Shape::Nullable(inner) => self.visit(inner, ident, in_list, outer),
            Shape::List(item) => self.visit(item, ident, true, outer),
            Shape::Link(link) => {
                self.links += 1;
                close(link.id, ident, in_list, outer)
            }
            Shape::Named(named) => {
                let (here, slot) = (Ancestor { named, in_list, outer }, (named.id % SLOTS as u64) as usize);
                if self.linkless[slot] == named.id {
                    return None;
                }
                let (mut variant, links) = (0, self.links);
                while variant == 0 || variant < shape.variants().len() {
                    let mut fields: &[Field] = shape.own_fields(variant);
                    while let [field, rest @ ..] = fields {
                        if let problem @ Some(_) = self.visit(field.shape, field.ident, false, Some(&here)) {
                            return problem;
                        }
                        fields = rest;
                    }
                    variant += 1;
                }
                if self.links == links {
                    self.linkless[slot] = named.id;
                }
                None
            }
            _ => None,
        }
    }
}

const fn close(id: u64, ident: &'static str, mut nests: bool, mut around: Option<&Ancestor<'_>>) -> Problem {
    while let Some(ancestor) = around {
        match ancestor.named.body {
            Body::Enum(Tagging::Untagged, _) => {
                return Some((
                    ident,
                    "closes a cycle through an `untagged` enum, whose reading time could double at each level; give the enum a `tag`",
                ));
            }
            Body::Newtype(_) => {}
            _ => nests = true,
        }
        if ancestor.named.id == id {
            return if nests {
                None
            } else {
                Some((ident, "closes a cycle of newtypes alone; put a struct or a `Vec` in it"))
            };
        }
        (nests, around) = (nests || ancestor.in_list, ancestor.outer);
    }
    Some((
        ident,
        "does not lead back to a type around it in this document; put `recursive` on the field that closes the cycle",
    ))
}
