//! A `pattern`, as the derive compiled it, and how it is matched: in time linear in the text, without backtracking.

use smallvec::{SmallVec, smallvec};

use crate::format::rfc3339;

/// A regular expression with the meaning that ECMA-262 gives it.
#[derive(Debug)]
pub struct Pattern {
    /// As the user wrote it.
    pub source: &'static str,
    /// The same language in the syntax that llama.cpp takes, anchored; `None` if there is no safe spelling.
    pub llama_cpp: Option<&'static str>,
    /// Whether it keeps to the syntax that Anthropic takes.
    pub anthropic: bool,
    /// Whether it keeps to the syntax that OpenAI, llguidance and xgrammar take, with the same meaning or a looser one.
    pub openai: bool,
    /// What decides a match.
    pub matcher: Matcher,
}

/// The compiled form of a pattern.
#[derive(Debug)]
pub enum Matcher {
    /// The whole text is these runs, each with its least and greatest length, and each takes all that it can.
    Runs(&'static [(CharSet, u32, u32)]),
    /// An automaton, which accepts on passing its last step, and the sets that its steps name.
    Program(&'static [PatternStep], &'static [CharSet]),
    /// A parser of the same language.
    Function(fn(&str) -> bool),
}

/// A set of characters.
#[derive(Debug)]
pub struct CharSet {
    /// A bit for each ASCII member.
    pub ascii: u128,
    /// Sorted inclusive ranges that hold the other members.
    pub wide: &'static [(u32, u32)],
}

/// A step of an automaton. Unless it says otherwise, the next step follows.
#[derive(Clone, Copy, Debug)]
pub enum PatternStep {
    /// Takes a character of the set with this index.
    Take(u16),
    /// Goes on at this step as well.
    Fork(u16),
    /// Goes on at this step instead.
    Jump(u16),
    /// Holds at the start of the text.
    Start,
    /// Holds at the end of the text.
    End,
    /// Holds at the edge of a word if true, and elsewhere if false.
    Boundary(bool),
}

macro_rules! clock {
    () => {
        "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?"
    };
}

/// A real day of the calendar and a time of day, with no offset.
pub const LOCAL_DATE_TIME: &Pattern = &Pattern::portable(
    concat!(
        "^([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)",
        "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)T",
        clock!(),
        "$"
    ),
    |text| rfc3339::local_date_time(text).is_some(),
);

/// A time of day, with no offset.
pub const LOCAL_TIME: &Pattern =
    &Pattern::portable(concat!("^", clock!(), "$"), |text| rfc3339::local_time(text).is_some());

/// A year and a month.
pub const YEAR_MONTH: &Pattern =
    &Pattern::portable("^[0-9]{4}-(0[1-9]|1[0-2])$", |text| rfc3339::year_month(text.as_bytes()).is_some());

impl Pattern {
    const fn portable(source: &'static str, parses: fn(&str) -> bool) -> Pattern {
        Pattern { source, llama_cpp: Some(source), anthropic: true, openai: true, matcher: Matcher::Function(parses) }
    }

    /// Whether it matches somewhere in `text`.
    pub fn matches(&self, text: &str) -> bool {
        match self.matcher {
            Matcher::Runs(runs) => is_runs(runs, text),
            Matcher::Program(steps, sets) => search(steps, sets, text),
            Matcher::Function(parses) => parses(text),
        }
    }
}

impl CharSet {
    #[inline]
    fn contains(&self, character: char) -> bool {
        let point = u32::from(character);
        if character.is_ascii() {
            return self.ascii >> point & 1 == 1;
        }
        self.wide.get(self.wide.partition_point(|range| range.1 < point)).is_some_and(|range| range.0 <= point)
    }
}

fn is_runs(runs: &[(CharSet, u32, u32)], text: &str) -> bool {
    let mut characters = text.chars();
    let mut next = characters.next();
    for (set, min, max) in runs {
        let mut taken = 0;
        while taken < *max && next.is_some_and(|character| set.contains(character)) {
            taken += 1;
            next = characters.next();
        }
        if taken < *min {
            return false;
        }
    }
    next.is_none()
}

/// Follows every path through the automaton at once, visiting a step at most once for each character.
fn search(steps: &[PatternStep], sets: &[CharSet], text: &str) -> bool {
    let is_word = |character: Option<char>| character.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_');
    let anchored = matches!(steps, [PatternStep::Start, ..]);
    let mut visited: SmallVec<[u64; 16]> = smallvec![0; steps.len().div_ceil(64)];
    let mut lists: [SmallVec<[u16; 64]>; 2] = Default::default();
    let [mut current, mut following] = lists.each_mut();
    let (mut characters, mut before) = (text.chars(), None);
    loop {
        let after = characters.next();
        if !anchored || before.is_none() {
            current.push(0);
        }
        visited.fill(0);
        while let Some(mut at) = current.pop() {
            loop {
                let (index, bit) = (usize::from(at), 1 << (at % 64));
                let (Some(step), Some(word)) = (steps.get(index), visited.get_mut(index / 64)) else { return true };
                if *word & bit != 0 {
                    break;
                }
                *word |= bit;
                at += 1;
                match *step {
                    PatternStep::Take(set) => {
                        if sets.get(usize::from(set)).zip(after).is_some_and(|(set, after)| set.contains(after)) {
                            following.push(at);
                        }
                        break;
                    }
                    PatternStep::Fork(target) => current.push(target),
                    PatternStep::Jump(target) => at = target,
                    PatternStep::Start if before.is_none() => {}
                    PatternStep::End if after.is_none() => {}
                    PatternStep::Boundary(wanted) if wanted == (is_word(before) != is_word(after)) => {}
                    _ => break,
                }
            }
        }
        if after.is_none() || (anchored && following.is_empty()) {
            return false;
        }
        std::mem::swap(&mut current, &mut following);
        before = after;
    }
}
