//! A validator for compiled schemas. It shares no reasoning with the comparison, whose witnesses it verifies.

use extract_core::__private::Json;

use super::graph::{Condition, Graph, Id, Logic, Node};
use super::value::Kinds;

const MAX_DEPTH: usize = 200;

/// `None` where the answer rests on something that we cannot evaluate.
pub(super) type Answer = Option<bool>;

pub(super) fn all(answers: impl IntoIterator<Item = Answer>) -> Answer {
    let mut verdict = Some(true);
    for answer in answers {
        match answer {
            Some(false) => return answer,
            Some(true) => {}
            None => verdict = None,
        }
    }
    verdict
}

fn any(answers: impl IntoIterator<Item = Answer>) -> Answer {
    all(answers.into_iter().map(|answer| answer.map(|yes| !yes))).map(|none| !none)
}

fn count(mut answers: impl Iterator<Item = Answer>) -> Option<usize> {
    answers.try_fold(0, |count, answer| Some(count + usize::from(answer?)))
}

impl Graph<'_> {
    /// Whether the value is valid under each of these schemas.
    pub(super) fn accepts(&self, schemas: &[Id], value: &Json) -> Answer {
        all(schemas.iter().map(|id| self.valid(*id, value, 0)))
    }

    fn valid(&self, id: Id, value: &Json, depth: usize) -> Answer {
        self.spend(1).filter(|()| depth < MAX_DEPTH)?;
        let (node, kind) = (&self[id], Kinds::of(value));
        if !node.kinds.meets(kind) {
            return Some(false);
        }
        let here = |id: &Id| self.valid(*id, value, depth + 1);
        let conditions = node.conditions.iter().filter(|condition| condition.kinds.meets(kind));
        all((node.checks.iter().map(|check| check.holds(value)))
            .chain(std::iter::once_with(|| self.contents(node, value, depth + 1)))
            .chain(node.all.iter().map(here))
            .chain(node.choices.iter().map(|options| any(options.iter().map(here))))
            .chain(conditions.map(|condition| self.condition(condition, value, depth + 1))))
    }

    fn contents(&self, node: &Node<'_>, value: &Json, depth: usize) -> Answer {
        let under = |id: Option<Id>, value| id.map_or(Some(true), |id| self.valid(id, value, depth));
        match value {
            Json::Array(items) => {
                all(items.iter().enumerate().map(|(at, item)| under(node.prefix.get(at).copied().or(node.items), item)))
            }
            Json::Object(members) => {
                let keys: std::collections::HashSet<&str> = members.iter().map(|(key, _)| key.as_str()).collect();
                if !node.required.iter().all(|key| keys.contains(key)) {
                    return Some(false);
                }
                all(members.iter().map(|(key, value)| {
                    let mut schemas = Vec::from_iter(node.properties.get(key.as_str()).copied());
                    for (pattern, id) in &node.patterned {
                        schemas.extend(pattern.matches(key)?.then_some(*id));
                    }
                    schemas.extend(node.additional.filter(|_| schemas.is_empty()));
                    all(schemas.into_iter().map(|id| under(Some(id), value)))
                }))
            }
            _ => Some(true),
        }
    }

    fn condition(&self, condition: &Condition<'_>, value: &Json, depth: usize) -> Answer {
        let here = |id: &Option<Id>| id.map_or(Some(true), |id| self.valid(id, value, depth));
        match &condition.logic {
            Logic::Not(id) => self.valid(*id, value, depth).map(|valid| !valid),
            Logic::ExactlyOne(ids) => Some(count(ids.iter().map(|id| self.valid(*id, value, depth)))? == 1),
            Logic::If(test, then, otherwise) => here(if self.valid(*test, value, depth)? { then } else { otherwise }),
            Logic::Contains(id, least, most) => {
                let found = count(value.as_array()?.iter().map(|item| self.valid(*id, item, depth)))?;
                Some((*least..=*most).contains(&found))
            }
            Logic::Names(id) => {
                all(value.as_object()?.iter().map(|(key, _)| self.valid(*id, &key.as_str().into(), depth)))
            }
            Logic::Depends(needs) => all(needs
                .iter()
                .filter(|(key, ..)| value.get(key).is_some())
                .map(|(_, keys, id)| all([Some(keys.iter().all(|key| value.get(key).is_some())), here(id)]))),
            Logic::Unknown => None,
        }
    }
}
