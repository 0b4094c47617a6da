//! Looks through the schemas that only wrap another: a reference, an `allOf` of one, or a choice between one and null.

use extract_core::__private::Json;

use super::cases::{allows_nothing, constrains, is_null};
use crate::schema_file::keywords;
use crate::schema_file::refs::Refs;

/// A run of schemas of which each only leads to the next, and may allow null besides.
pub(super) struct Chain<'a> {
    /// From the outermost to the core.
    pub links: Vec<&'a Json>,
    pub core: &'a Json,
    /// The last link that is a definition.
    pub definition: Option<&'a Json>,
}

impl<'a> Chain<'a> {
    pub(super) fn from(refs: &Refs<'a>, schema: &'a Json) -> Chain<'a> {
        let links: Vec<&Json> = std::iter::successors(Some(schema), |link| next_link(refs, link)).collect();
        let definition = links.iter().copied().rfind(|link| refs.is_definition(link));
        Chain { core: links.last().copied().unwrap_or(schema), links, definition }
    }
}

fn next_link<'a>(refs: &Refs<'a>, schema: &'a Json) -> Option<&'a Json> {
    let keys = schema.as_object()?.iter();
    let mut bearing = keys.filter(|(key, _)| keywords::constrains(key) && key != "nullable" && key != "type");
    let ((key, value), None) = (bearing.next()?, bearing.next()) else { return None };
    let only = |is_idle: &dyn Fn(&Json) -> bool| {
        let mut others = value.as_array()?.iter().filter(|member| !is_idle(member));
        others.next().filter(|_| others.next().is_none())
    };
    let next = match key.as_str() {
        "allOf" => only(&|member| !constrains(member)),
        "anyOf" | "oneOf" => only(&|member| is_null(member) || allows_nothing(refs, member)),
        _ => refs.target(schema),
    }?;
    // A `type` beside a reference often only repeats the target's.
    let repeats = |declared| key != "anyOf" && key != "oneOf" && refs.member(next, "type") == Some(declared);
    refs.member(schema, "type").is_none_or(repeats).then_some(next)
}
