//! The public API of each build, and its form as text.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

#[derive(Default)]
pub struct Listing {
    /// The lines of each build. A build is named by a crate and one of its features, as in `extract_core engine`.
    pub builds: BTreeMap<String, Vec<String>>,
}

impl Listing {
    /// Reads sections that begin with a build's name in brackets.
    pub fn parse(text: &str) -> Result<Listing, &'static str> {
        let (mut listing, mut build) = (Listing::default(), None);
        for line in text.lines().filter(|line| !line.is_empty()) {
            match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(name) => build = Some(listing.builds.entry(name.to_owned()).or_default()),
                None => build.as_mut().ok_or("a listing begins with the name of a build")?.push(line.to_owned()),
            }
        }
        Ok(listing)
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.builds.values().flatten().map(String::as_str)
    }

    /// Leaves each build only what it adds to the default build, and to the smaller builds that it contains.
    pub fn without_repeats(&self) -> Listing {
        let sets: BTreeMap<_, HashSet<_>> =
            self.builds.iter().map(|(build, lines)| (build, lines.iter().collect())).collect();
        let added = |(build, lines): (&String, &Vec<String>)| {
            let contained = sets.iter().filter(|(other, set)| {
                **other != build
                    && set.is_subset(&sets[build])
                    && (set.len() < sets[build].len() || other.ends_with(" default"))
            });
            let mut seen: HashSet<_> = contained.flat_map(|(_, set)| set.iter().copied()).collect();
            (build.clone(), lines.iter().filter(|line| seen.insert(*line)).cloned().collect())
        };
        Listing { builds: self.builds.iter().map(added).collect() }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (build, lines) in &self.builds {
            writeln!(f, "[{build}]")?;
            lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        }
        Ok(())
    }
}

#[test]
fn a_line_is_listed_under_the_smallest_build_that_has_it() {
    let whole = Listing::parse("[a azure]\nx\ny\nz\n[a default]\nx\n[a engine]\nx\ny\n[a order]\nx\n").unwrap();
    assert_eq!(whole.without_repeats().to_string(), "[a azure]\nz\n[a default]\nx\n[a engine]\ny\n[a order]\n");
}
