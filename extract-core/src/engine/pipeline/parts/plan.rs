//! Which pages of a long document are asked about next.

use std::num::NonZeroUsize;
use std::ops::Range;

/// The pages that are still to be asked about, as ranges of their indices.
pub(super) struct Plan {
    /// The last one comes next.
    waiting: Vec<Range<usize>>,
    /// The ranges of several pages that were too much for the model.
    too_large: Vec<Range<usize>>,
    /// The caller has not chosen the size of a part.
    finds_size: bool,
}

impl Plan {
    /// A plan for those of `count` pages that are in none of the `finished` ranges, which are in order.
    pub(super) fn new(
        count: usize,
        size: Option<NonZeroUsize>,
        finished: impl Iterator<Item = Range<usize>>,
        too_large: Vec<Range<usize>>,
    ) -> Plan {
        let (step, mut waiting, mut start) = (size.map_or(usize::MAX, NonZeroUsize::get), Vec::new(), 0);
        for done in finished.chain(std::iter::once(count..count)) {
            waiting.extend((start..done.start).step_by(step).map(|at| at..at.saturating_add(step).min(done.start)));
            start = done.end;
        }
        waiting.reverse();
        Plan { waiting, too_large, finds_size: size.is_none() }
    }

    /// The next pages. Those that are known to be too many are halved first, so that no call is wasted on them.
    pub(super) fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let pages = self.waiting.pop()?;
            let rules_out = |known: &Range<usize>| {
                pages.start <= known.start && known.end <= pages.end || self.finds_size && known.len() <= pages.len()
            };
            if pages.len() == 1 || !self.too_large.iter().any(rules_out) {
                return Some(pages);
            }
            let middle = pages.start + pages.len().div_ceil(2);
            self.waiting.extend([middle..pages.end, pages.start..middle]);
        }
    }

    /// Takes the next pages if they are `wanted`, and says whether they were.
    pub(super) fn next_if(&mut self, wanted: &Range<usize>) -> bool {
        let next = self.next();
        let is_wanted = next.as_ref() == Some(wanted);
        self.waiting.extend(next.filter(|_| !is_wanted));
        is_wanted
    }

    /// Takes pages back that were too much for the model. It says whether they can be halved.
    pub(super) fn halve(&mut self, pages: Range<usize>) -> bool {
        let can_halve = pages.len() > 1;
        if can_halve {
            self.too_large.push(pages.clone());
            self.waiting.push(pages);
        }
        can_halve
    }
}
