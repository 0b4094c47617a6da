//! Finds the `rename_all` that needs the fewest renames.

use extract_syntax::case::Case;

/// How serde's `rename_all` spells a field, or a variant.
#[derive(Clone, Copy)]
pub(super) struct Spelling {
    case: Option<Case>,
    apply: fn(Case, &str) -> String,
}

impl Spelling {
    /// The spelling that gives most of these Rust names their wire names. A rule must serve all, or save a line.
    pub(super) fn best(names: &[(&str, &str)], apply: fn(Case, &str) -> String) -> Spelling {
        let misses = |spelling: &Spelling| names.iter().filter(|(name, wire)| spelling.of(name) != *wire).count();
        let lines = |spelling: &Spelling| misses(spelling) + usize::from(spelling.case.is_some());
        let plain = Spelling { case: None, apply };
        let spellings = std::iter::once(plain).chain(Case::ALL.map(|case| Spelling { case: Some(case), apply }));
        spellings
            .clone()
            .find(|spelling| misses(spelling) == 0)
            .or_else(|| spellings.min_by_key(lines))
            .unwrap_or(plain)
    }

    /// The argument for `#[serde(...)]`, if one is needed.
    pub(super) fn argument(self) -> Option<String> {
        self.case.map(|case| format!("rename_all = \"{}\"", case.name()))
    }

    pub(super) fn of(self, name: &str) -> String {
        let name = name.trim_start_matches("r#");
        self.case.map_or_else(|| name.to_owned(), |case| (self.apply)(case, name))
    }
}
