//! Finds what would stop a program that was written against a release from compiling today.

use std::collections::{BTreeSet, HashSet};

use crate::items::REQUIRES;
use crate::listing::Listing;
use crate::spelling::Spelling;

/// The breaks, in words. `today` has every line of each build, and `released` may leave out repeats.
pub fn between(released: &Listing, today: &Listing) -> BTreeSet<String> {
    let mut breaks = BTreeSet::new();
    for (build, promised) in &released.builds {
        match today.builds.get(build) {
            Some(lines) => {
                breaks.extend(lost(released, promised, lines).map(|line| format!("[{build}] lacks `{line}`")))
            }
            None => breaks.extend([format!("the feature [{build}] is gone")]),
        }
    }
    for lines in today.builds.values() {
        breaks.extend(newly_required(released, lines).map(|line| format!("{line}, which needs a default")));
    }
    breaks
}

fn lost<'a>(released: &'a Listing, promised: &'a [String], today: &'a [String]) -> impl Iterator<Item = &'a String> {
    let spelling = Spelling::new(released, today);
    let mut kept: HashSet<String> = today.iter().map(|line| spelling.line(line)).collect();
    // A `const fn` serves wherever a `fn` did.
    kept.extend(today.iter().map(|line| spelling.line(&line.replacen("pub const fn ", "pub fn ", 1))));
    // An auto trait may be gained, and a required member may get a default.
    let is_promise = |line: &str| !(line.contains(REQUIRES) || line.starts_with("impl") && line.contains(" !"));
    promised.iter().filter(move |line| is_promise(line) && !kept.contains(&spelling.line(line)))
}

fn newly_required<'a>(released: &'a Listing, today: &'a [String]) -> impl Iterator<Item = &'a String> {
    let spelling = Spelling::new(released, today);
    let known: HashSet<String> = released.lines().map(|line| spelling.line(line)).collect();
    let traits = known.iter().filter_map(|line| line.strip_prefix("pub trait ")?.split([' ', '<']).next());
    let traits: HashSet<String> = traits.map(|path| path.trim_end_matches(':').to_owned()).collect();
    today.iter().filter(move |line| {
        let line = spelling.line(line);
        line.split_once(REQUIRES).is_some_and(|(owner, _)| traits.contains(owner)) && !known.contains(&line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = "[a default]
pub mod a
pub mod a::store
pub enum a::Side
a::Side has exactly {Left, Right}
pub struct a::store::Key(_)
impl core::marker::Send for a::store::Key
impl !core::panic::unwind_safe::UnwindSafe for a::store::Key
pub fn a::store::Key::new(a::hidden::Seal) -> a::store::Key
pub trait a::store::Store: core::marker::Send
a::store::Store is dyn compatible
a::store::Store requires get
[a engine]
pub fn a::run()
";

    fn breaks_after(old: &str, new: &str) -> Vec<String> {
        assert!(RELEASED.contains(old), "{old}");
        let today = Listing::parse(&RELEASED.replace(old, new)).unwrap();
        between(&Listing::parse(RELEASED).unwrap(), &today).into_iter().collect()
    }

    #[test]
    fn each_kind_of_break_is_found() {
        for (old, new, found) in [
            ("pub fn a::run()", "", "[a engine] lacks `pub fn a::run()`"),
            ("run()", "run(u8)", "lacks `pub fn a::run()`"),
            ("[a engine]", "[a motor]", "the feature [a engine] is gone"),
            ("pub enum a::Side", "[a engine]\npub enum a::Side\n[a default]", "[a default] lacks `pub enum a::Side`"),
            ("Left, Right", "Left, Right, Up", "lacks `a::Side has exactly {Left, Right}`"),
            ("impl core::marker::Send", "impl !core::marker::Send", "lacks `impl core::marker::Send for"),
            ("a::store::Store is dyn compatible", "", "is dyn compatible"),
            ("Store: core::marker::Send", "Store: core::marker::Send + core::fmt::Debug", "lacks `pub trait"),
            ("requires get", "requires get\na::store::Store requires put", "requires put, which needs a default"),
            ("[a engine]", "[a new]\na::store::Store requires put\n[a engine]", "requires put"),
            ("pub enum a::Side", "pub mod a::new\npub enum a::new::Side", "lacks `pub enum a::Side`"),
            ("struct a::store::Key", "struct a::Key", "lacks `pub struct a::store::Key(_)`"),
        ] {
            let breaks = breaks_after(old, new);
            assert!(breaks.len() == 1 && breaks[0].contains(found), "{new}: {breaks:?}");
        }
    }

    #[test]
    fn additions_and_private_changes_are_no_breaks() {
        for (old, new) in [
            ("pub fn a::run()", "pub const fn a::run()\npub fn a::walk()"),
            ("a::hidden::Seal", "a::store::inner::Seal"),
            ("Key(_)", "Key"),
            ("Key(_)", "Key(_, _)"),
            ("impl !core", "impl core"),
            ("a::store::Store requires get", "pub trait a::Check\na::Check requires run"),
            ("-> a::store::Key", "-> a::Key\npub struct a::Key(_)\na::store::Key is also a::Key"),
        ] {
            assert_eq!(breaks_after(old, new), [""; 0], "{new}");
        }
    }
}
