//! Builds a whole document that shows a gap, and verifies it against both schemas.

use extract_core::__private::Json;

use super::gaps::{Aim, Gap, Step};
use super::graph::Id;
use super::sample::Sampler;

/// Another variant may take in the first values found, so a few are tried.
const TRIES: usize = 12;

/// A document that `from` accepts and `to` refuses, at the place of the gap.
pub(super) fn find<'g>(sampler: &mut Sampler<'g>, gap: &Gap<'g>, from: Id, to: Id) -> Option<Json> {
    let graph = sampler.graph;
    [1, TRIES].into_iter().find_map(|want| {
        values(sampler, &gap.aim, want).into_iter().find_map(|value| {
            let document = gap.trail.iter().try_fold(value, |value, link| {
                let (container, step) = &**link;
                let least = graph.sizes(container).0;
                match step {
                    Step::Key(key) | Step::OtherKey(key) => sampler.object(container, least, Some((key, &value))),
                    Step::Index(index) | Step::Items(index) => sampler.list(container, least, Some((*index, &value))),
                }
            })?;
            (graph.accepts(&[from], &document)? && !graph.accepts(&[to], &document)?).then_some(document)
        })
    })
}

fn values<'g>(sampler: &mut Sampler<'g>, aim: &Aim<'g>, want: usize) -> Vec<Json> {
    let graph = sampler.graph;
    let mut search = |branch, edges: &[_], shows: &dyn Fn(&Json) -> bool| {
        sampler.search(branch, edges, want, |value| shows(value) && graph.accepts(&branch.members, value) == Some(true))
    };
    match aim {
        Aim::Nowhere => Vec::new(),
        Aim::Values(values) => values.iter().take(want).map(|value| (*value).clone()).collect(),
        Aim::Failing(branch, check) => search(branch, &[check], &|value| check.holds(value) == Some(false)),
        Aim::Without(branch, key) => search(branch, &[], &|value| value.get(key).is_none()),
        Aim::Outside(branch, place) => {
            let others = graph.branches(place).unwrap_or_default();
            let others = others.iter().filter_map(|other| other.only(branch.kinds));
            let edges: Vec<_> = others.flat_map(|other| graph.checks(&other)).take(8).collect();
            search(branch, &edges, &|value| graph.accepts(place, value) == Some(false))
        }
    }
}
