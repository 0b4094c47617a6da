//! JSON Patch (RFC 6902). No error quotes the patch, whose pointers and values are document data.

use super::compare::same;
use super::draft::{Content, Draft, Incoming};
use super::edit::Edit;
use crate::engine::record::pointer::is_within;
use crate::json::{Json, MAX_DEPTH};

const MAX_MIB: usize = 16;
const MAX_OPERATIONS: usize = 10_000;
/// How many values a patch may move, copy and test in all. A few copies of copies would fill any memory.
const MAX_HANDLED: usize = 2_000_000;
/// How much text those values and their keys may hold in all, as one value may be a long string.
const MAX_HANDLED_MIB: usize = 256;

/// A patch that is well formed.
pub(crate) struct Patch {
    /// The patch as it was given, on one line.
    pub(crate) text: String,
    operations: Vec<Operation>,
}

struct Operation {
    path: String,
    kind: Kind,
}

enum Kind {
    Add(Json),
    Remove,
    Replace(Json),
    Move { from: String },
    Copy { from: String },
    Test(Json),
}

const NO_PATH: &str = "its `path` names nothing in the value; write it as /lines/0/amount";
const NO_PLACE: &str = "its `path` names no place in the value; write it as /lines/0, or /lines/- for a list's end";
const NO_FROM: &str = "its `from` names nothing in the value; write it as /lines/0";

impl Patch {
    pub(crate) fn parse(text: &str) -> Result<Patch, String> {
        if text.len() > MAX_MIB << 20 {
            return Err(format!("the patch is larger than {MAX_MIB} MiB; split it"));
        }
        let json = Json::parse(text).map_err(|error| format!("the patch is not JSON ({error})"))?;
        let items = json
            .as_array()
            .ok_or(r#"a patch is a list of operations, as in [{"op": "replace", "path": "/total", "value": 19.90}]"#)?;
        if items.len() > MAX_OPERATIONS {
            return Err(format!("the patch has more than {MAX_OPERATIONS} operations; split it"));
        }
        let operation = |(item, number)| Operation::parse(item).map_err(|fault| at_operation(number, &fault));
        Ok(Patch {
            operations: items.iter().zip(1..).map(operation).collect::<Result<_, _>>()?,
            text: json.to_string(),
        })
    }

    /// Applies the operations in order. After an error the edit is half done, and must be dropped.
    pub(crate) fn apply(self, edit: &mut Edit) -> Result<(), String> {
        let mut budget = Budget { values: MAX_HANDLED, bytes: MAX_HANDLED_MIB << 20 };
        for (operation, number) in self.operations.into_iter().zip(1..) {
            operation.apply(&mut edit.draft, &mut budget).map_err(|fault| at_operation(number, &fault))?;
        }
        Ok(())
    }
}

fn at_operation(number: usize, fault: &str) -> String {
    format!("the patch is not applied, because of operation {number}: {fault}")
}

impl Operation {
    fn parse(item: &Json) -> Result<Operation, String> {
        let members = item.as_object().ok_or("it is not an object")?;
        let member = |name: &str| {
            let mut found = members.iter().filter(|(key, _)| key == name);
            match (found.next(), found.next()) {
                (Some((_, value)), None) => Ok(value),
                (None, _) => Err(format!("it has no `{name}`")),
                _ => Err(format!("it has `{name}` twice")),
            }
        };
        let pointer = |name: &str| match member(name)?.as_str() {
            Some(pointer) if is_pointer(pointer) => Ok(pointer.to_owned()),
            _ => Err(format!("its `{name}` is no JSON Pointer; write it as \"/lines/0/amount\"")),
        };
        let kind = match member("op")?.as_str() {
            Some("add") => Kind::Add(member("value")?.clone()),
            Some("remove") => Kind::Remove,
            Some("replace") => Kind::Replace(member("value")?.clone()),
            Some("move") => Kind::Move { from: pointer("from")? },
            Some("copy") => Kind::Copy { from: pointer("from")? },
            Some("test") => Kind::Test(member("value")?.clone()),
            _ => return Err(String::from("its `op` is none of add, remove, replace, move, copy and test")),
        };
        Ok(Operation { path: pointer("path")?, kind })
    }

    fn apply(self, draft: &mut Draft, budget: &mut Budget) -> Result<(), String> {
        let path = self.path.as_str();
        let incoming = match self.kind {
            Kind::Remove => return Ok(draft.remove(path).map(drop).ok_or(NO_PATH)?),
            Kind::Replace(value) => return Ok(draft.replace(path, given(value, path)?).ok_or(NO_PATH)?),
            Kind::Test(value) => {
                let part = draft.at(path).ok_or(NO_PATH)?;
                budget.spend(part, path)?;
                return match same(Some(&part.to_json()), Some(&value)) {
                    true => Ok(()),
                    false => Err(String::from("its test fails, as the record has another value there")),
                };
            }
            Kind::Move { from } if from == path => return Ok(draft.at(path).map(drop).ok_or(NO_FROM)?),
            Kind::Move { from } if is_within(path, &from) => return Err(String::from("it moves a value into itself")),
            Kind::Move { from } => {
                let mut part = draft.remove(&from).ok_or(NO_FROM)?;
                budget.spend(&mut part, path)?;
                Incoming::Carried(part)
            }
            Kind::Copy { from } => {
                let part = draft.at(&from).ok_or(NO_FROM)?;
                budget.spend(part, path)?;
                let mut copy = part.clone();
                copy.visit(0, &mut |part, _| part.is_copy = true);
                Incoming::Carried(copy)
            }
            Kind::Add(value) => given(value, path)?,
        };
        Ok(draft.add(path, incoming).map(drop).ok_or(NO_PLACE)?)
    }
}

fn is_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/')) && text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']))
}

fn given(value: Json, path: &str) -> Result<Incoming, String> {
    fn depth(value: &Json) -> usize {
        match value {
            Json::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            Json::Object(members) => 1 + members.iter().map(|(_, member)| depth(member)).max().unwrap_or(0),
            _ => 0,
        }
    }
    require_depth(depth(&value), path).map(|()| Incoming::Given(value))
}

/// Code recurses over a value, so no series of operations may deepen it without end.
fn require_depth(depth: usize, path: &str) -> Result<(), String> {
    match depth + path.matches('/').count() > MAX_DEPTH {
        true => Err(format!("it nests values deeper than {MAX_DEPTH} levels")),
        false => Ok(()),
    }
}

/// How much more may be handled.
struct Budget {
    values: usize,
    bytes: usize,
}

impl Budget {
    /// Pays for handling `part`, which is to stand at `path`.
    fn spend(&mut self, part: &mut Draft, path: &str) -> Result<(), String> {
        let (mut count, mut bytes, mut deepest) = (0, 0, 0);
        part.visit(0, &mut |part, depth| {
            count += 1;
            bytes += match &part.content {
                Content::Leaf(Json::String(text) | Json::Number(text)) => text.len(),
                Content::Object(members) => members.iter().map(|(key, _)| key.len()).sum(),
                Content::Leaf(_) | Content::List(_) => 0,
            };
            deepest = deepest.max(depth);
        });
        let too_many = || format!("the patch moves, copies and tests more than {MAX_HANDLED} values; split it");
        let too_long =
            || format!("the patch moves, copies and tests more than {MAX_HANDLED_MIB} MiB of text; split it");
        self.values = self.values.checked_sub(count).ok_or_else(too_many)?;
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(too_long)?;
        require_depth(deepest, path)
    }
}
