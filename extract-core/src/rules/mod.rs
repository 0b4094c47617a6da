//! Gate 3: running a value's rules, and turning their results into findings.
//!
//! The derive compiles an expression to calls of [`functions`]. Each part has the type [`Known`], so the compiler
//! type-checks it, and a null or an overflow travels to the top.

mod callback;
mod complete;
mod fields;
pub mod functions;
mod lists;
mod num;
mod operand;
mod path;
mod trace;

pub(crate) use complete::MissedRow;
#[cfg(feature = "engine")]
pub(crate) use complete::ROW_MISSED;
pub use num::Num;
pub use operand::{Civil, Operand, Text};
pub use path::Path;
pub use trace::Trace;
pub(crate) use trace::{INCOMPUTABLE, NULL, RUNNING_TOTAL};

use crate::ground::Source;
use crate::report::{Collector, Finding, Origin, Report, Severity, Skipped};
use crate::shape::{Rule, Shape};
use callback::Verdict;
use operand::Value;

/// A value of the rule language, or why there is none.
pub type Known<T> = Result<T, Gap>;

/// Why an expression has no value. Where both meet, the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
// In a `Known<Num>` it overlaps the mantissa. As one byte it splits each copy of that, which stalls the processor.
#[repr(u64)]
pub enum Gap {
    /// An operand is null.
    Unknown,
    /// An overflow, a zero divisor or a lost digit.
    Arithmetic,
}

/// What `grounded` fields are held against.
#[derive(Clone, Copy, Default)]
pub enum Grounding<'s> {
    /// There is no source, so they block.
    #[default]
    Required,
    /// The caller has said that there is no source.
    Skipped,
    /// The document's text.
    Source(&'s Source),
}

/// One run of gate 3.
pub struct Run<'s> {
    found: Collector,
    grounding: Grounding<'s>,
    /// The `complete` lists that are yet to be checked, by pointer.
    pub(crate) lists: Vec<String>,
}

/// A rule, and the value that it runs on.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// The shape of the type that declares it.
    pub shape: &'static Shape,
    /// Its place among that type's rules.
    pub rule: usize,
    /// Where the value is.
    pub path: &'a Path<'a>,
}

/// An item of the list that these Rust names lead to.
type Item = (&'static [&'static str], usize);

impl<'s> Run<'s> {
    #[inline]
    pub(crate) fn new(grounding: Grounding<'s>, cap: usize) -> Run<'s> {
        Run { found: Collector::new(cap), grounding, lists: Vec::new() }
    }

    #[inline]
    pub(crate) fn finish(&mut self) -> Report {
        self.found.finish()
    }

    /// Runs an expression.
    #[inline]
    pub fn rule(&mut self, site: Site<'_>, holds: impl Fn(&Trace) -> Known<bool>) {
        self.judge(site, None, holds);
    }

    /// Takes the result of a function rule.
    #[inline]
    pub fn function(&mut self, site: Site<'_>, verdict: Verdict) {
        self.explained(site, verdict, &|_| {});
    }

    /// Takes the result of a function rule with `explain`, whose expressions `tell` records.
    #[inline]
    pub fn explained(&mut self, site: Site<'_>, verdict: Verdict, tell: &dyn Fn(&Trace)) {
        if verdict.holds != Ok(true) {
            self.report(site, None, verdict, tell);
        }
    }

    /// Runs a rule that is one `all`. `names` lead to the list.
    #[inline]
    pub fn all<'v, T>(
        &mut self,
        site: Site<'_>,
        names: &'static [&'static str],
        list: Known<&'v [T]>,
        holds: impl Fn(&Trace, &'v T) -> Known<bool>,
    ) {
        for (index, item) in self.items(site, list).iter().enumerate() {
            self.judge(site, Some((names, index)), |trace| holds(trace, item));
        }
    }

    /// Runs a rule that is one `pairs`.
    #[inline]
    pub fn pairs<'v, T>(
        &mut self,
        site: Site<'_>,
        names: &'static [&'static str],
        list: Known<&'v [T]>,
        holds: impl Fn(&Trace, &'v T, &'v T) -> Known<bool>,
    ) {
        for (index, [earlier, later]) in self.items(site, list).array_windows().enumerate() {
            self.judge(site, Some((names, index + 1)), |trace| holds(trace, earlier, later));
        }
    }

    /// Runs a rule that is one `unique`.
    pub fn unique<'v, T, V: Value>(
        &mut self,
        site: Site<'_>,
        names: &'static [&'static str],
        list: Known<&'v [T]>,
        key: impl Fn(&Trace, &'v T) -> Known<V>,
    ) {
        let mut seen = lists::Seen::default();
        for (index, item) in self.items(site, list).iter().enumerate() {
            let is_new = key(&Trace::off(), item).map(|key| seen.insert(key));
            if is_new != Ok(true) {
                self.report(site, Some((names, index)), Verdict { holds: is_new, words: None }, &|trace| {
                    drop(key(trace, item))
                });
            }
        }
    }

    /// Runs a rule that is one `running`. Every balance after a wrong amount is wrong too, so it reports the first
    /// alone.
    #[inline]
    pub fn running<'v, T>(
        &mut self,
        site: Site<'_>,
        names: &'static [&'static str],
        (list, start): (Known<&'v [T]>, Known<Num>),
        amount: impl Fn(&'v T) -> Known<Num>,
        balance: impl Fn(&Trace, &'v T) -> Known<Num>,
        equal: impl Fn(Known<Num>, Known<Num>) -> Known<bool>,
    ) {
        let items = self.items(site, list);
        if let Some(found) = lists::first_break(items, start, amount, |item| balance(&Trace::off(), item), equal) {
            self.report(site, Some((names, found.index)), Verdict { holds: found.result, words: None }, &|trace| {
                _ = balance(trace, found.item);
                _ = trace.note(RUNNING_TOTAL, found.total);
            });
        }
    }

    /// The items of a rule's list. If the list is null, the rule as a whole is unknown.
    #[inline]
    fn items<'v, T>(&mut self, site: Site<'_>, list: Known<&'v [T]>) -> &'v [T] {
        self.judge(site, None, |_| list.map(|_| true));
        list.unwrap_or_default()
    }

    #[inline]
    fn judge(&mut self, site: Site<'_>, item: Option<Item>, holds: impl Fn(&Trace) -> Known<bool>) {
        let result = holds(&Trace::off());
        if result != Ok(true) {
            self.report(site, item, Verdict { holds: result, words: None }, &|trace| _ = holds(trace));
        }
    }

    /// Notes a rule that did not hold. `replay` runs it once more, to learn the values that it compared.
    #[cold]
    fn report(&mut self, site: Site<'_>, item: Option<Item>, verdict: Verdict, replay: &dyn Fn(&Trace)) {
        let Verdict { holds: result, words } = verdict;
        let Shape::Named(named) = site.shape else { return };
        let Some(rule) = named.rules.get(site.rule) else { return };
        let path = || match item {
            Some((names, index)) => format!("{}/{index}", site.path.pointer_to(site.shape, names.iter().copied())),
            None => site.path.pointer_to(site.shape, rule.at.iter().copied()),
        };
        if result == Err(Gap::Unknown) && (rule.advisory || rule.if_known) {
            return self.found.skipped.push(Skipped { path: path(), code: rule.name });
        }
        self.found.add(if rule.advisory { Severity::Warning } else { Severity::Error }, || {
            let (code, message) = describe(rule, result);
            let mut scope: Vec<String> =
                rule.reads.iter().map(|dotted| site.path.pointer_to(site.shape, dotted.split('.'))).collect();
            if scope.is_empty() {
                scope.push(site.path.pointer());
            }
            let trace::Notes { compared, told } = Trace::record(replay);
            let (shape, is_item, gap) = (site.shape, item.is_some(), result.err());
            Finding {
                rule: Some(rule.name),
                scope,
                compared,
                origin: Some(Origin { shape, rule, is_item, gap, told, words }),
                ..Finding::new(3, code, path(), message)
            }
        });
    }

    /// Notes that the rules cannot run, because their trusted state is missing.
    pub(crate) fn without_context(&mut self) {
        let message = "expected the context that this document's rules need";
        self.found.add(Severity::Error, || Finding::new(3, "unchecked", String::new(), message));
    }
}

fn describe(rule: &Rule, result: Known<bool>) -> (&'static str, String) {
    let function = rule.function();
    let name = rule.name;
    // The author's message says what the rule is for, which matters as much when it cannot be checked.
    let purpose = rule.message.map(|message| format!("; {message}")).unwrap_or_default();
    match (result, rule.message, function) {
        (Ok(_), Some(message), _) => (name, message.to_owned()),
        (Ok(_), None, Some(function)) => (name, format!("expected `{function}` to hold")),
        (Ok(_), None, None) => match rule.text.rsplit_once(", within_percent = ").filter(|(_, end)| !end.contains('"'))
        {
            Some((expression, percent)) => (name, format!("expected {expression}, within {percent}%")),
            None => (name, format!("expected {}", rule.text.replace(", within = ", ", within "))),
        },
        (Err(Gap::Unknown), _, Some(function)) => {
            ("unchecked", format!("cannot check `{name}`: `{function}` gave no answer{purpose}"))
        }
        (Err(Gap::Unknown), _, None) => {
            ("unchecked", format!("cannot check `{name}`: a value in `{}` is null{purpose}", rule.text))
        }
        (Err(Gap::Arithmetic), ..) => (
            "arithmetic",
            format!("cannot check `{name}`: its arithmetic overflows, divides by zero or would lose a digit{purpose}"),
        ),
    }
}
