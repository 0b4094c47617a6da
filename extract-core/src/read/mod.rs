//! Gates 1 and 2: one pass from bytes to the typed value.
//!
//! The type drives the pass, and pulls each value from the text. A valid reply builds no path: a fault is noted where
//! it is found, and each enclosing value puts its segment in front on the way out. Unless the pass has shown that the
//! text is JSON, [`syntax`] reads it once more after a fault, so that what is no JSON gets a gate 1 finding alone.

mod checks;
mod list;
mod object;
mod scalar;
mod scan;
mod syntax;
mod variant;

use std::borrow::Cow;
use std::fmt::{self, Write as _};
use std::ops::Range;

use smallvec::SmallVec;

pub use checks::Checks;
pub use object::Members;

use crate::json::{push_segment, without_bom};
use crate::report::{Collector, Finding, Report, Severity};

/// How deep objects and lists may nest.
pub(crate) const MAX_DEPTH: usize = 64;

/// The limits of one reading.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) max_bytes: usize,
    /// The earlier version that the text was written under, if it was.
    pub(crate) version: Option<u32>,
    /// How many findings are listed.
    pub(crate) cap: usize,
}

/// Runs gates 1 and 2 on `bytes`.
#[inline]
pub(crate) fn read<T>(
    bytes: &[u8],
    reading: Reading,
    read_value: impl FnOnce(&mut Reader<'_>, &Checks<'_>) -> Option<T>,
) -> Result<T, Report> {
    let text = syntax::decode(without_bom(bytes), reading.max_bytes)?;
    let mut reader = Reader::new(text, reading);
    match read_value(&mut reader, &Checks::NONE) {
        Some(value) if reader.is_finished() => Ok(value),
        _ => Err(reader.report()),
    }
}

/// A position in a reply, and the faults so far.
pub struct Reader<'j> {
    text: &'j str,
    position: usize,
    depth: usize,
    /// The text is no JSON, or is nested too deeply. The position is then at the end, so every loop stops.
    broken: bool,
    /// An object or a list was skipped, so nobody has counted how deep it nests.
    skipped_deeply: bool,
    /// An untagged variant is being tried, so a fault is no finding.
    trying: bool,
    /// How many values were read whose type gives two texts one value, as `09:30` and `09:30:00`.
    pub(crate) merging: usize,
    version: Option<u32>,
    found: Collector,
    /// The members of each open object whose keys came out of order, innermost last.
    members: SmallVec<[object::Member<'j>; 24]>,
}

impl<'j> Reader<'j> {
    #[inline]
    fn new(text: &'j str, reading: Reading) -> Reader<'j> {
        Reader {
            text,
            position: 0,
            depth: 0,
            broken: false,
            skipped_deeply: false,
            trying: false,
            merging: 0,
            version: reading.version,
            found: Collector::new(reading.cap),
            members: SmallVec::new(),
        }
    }

    #[inline]
    fn is_finished(&mut self) -> bool {
        self.peek();
        !self.broken && self.position == self.text.len()
    }

    #[cold]
    fn report(&mut self) -> Report {
        let is_json = self.is_finished() && !self.skipped_deeply;
        match if is_json { Ok(()) } else { syntax::check(self.text) } {
            Err(report) => report,
            // A rejection must always carry a reason.
            Ok(()) if self.broken || self.found.errors.is_empty() => syntax::unreadable(),
            Ok(()) => self.found.finish(),
        }
    }

    /// Notes a gate 2 fault in the value that was just consumed.
    #[cold]
    pub(crate) fn fault<T>(&mut self, code: &'static str, message: fmt::Arguments<'_>) -> Option<T> {
        self.note(code, None, message);
        None
    }

    fn note(&mut self, code: &'static str, span: Option<Range<usize>>, message: fmt::Arguments<'_>) {
        if !self.trying && !self.broken {
            self.found
                .add(Severity::Error, || Finding { span, ..Finding::new(2, code, String::new(), worded(message)) });
        }
    }

    /// Marks where the faults of the next value will start.
    #[inline]
    fn mark(&self) -> usize {
        self.found.errors.len()
    }

    /// Puts a key in front of the path of each fault since `mark`.
    #[cold]
    fn locate(&mut self, mark: usize, key: &str) {
        for finding in self.found.errors.iter_mut().skip(mark) {
            let mut path = String::with_capacity(1 + key.len() + finding.path.len());
            push_segment(&mut path, key);
            finding.path = path + &finding.path;
        }
    }

    /// Puts the index of an item there.
    #[cold]
    fn locate_item(&mut self, mark: usize, index: usize) {
        if self.mark() > mark {
            self.locate(mark, &index.to_string());
        }
    }

    #[cold]
    fn give_up<T>(&mut self) -> Option<T> {
        (self.broken, self.position) = (true, self.text.len());
        None
    }

    /// Consumes a value of the wrong kind.
    #[cold]
    fn mismatch<T>(&mut self, expected: &str) -> Option<T> {
        let found = match self.peek() {
            b'n' => "null",
            b't' | b'f' => "a boolean",
            b'"' => "a string",
            b'[' => "a list",
            b'{' => "an object",
            _ => "a number",
        };
        self.skip()?;
        self.fault("type", format_args!("expected {expected}, found {found}"))
    }

    /// Steps into the object or list that starts here.
    #[inline]
    fn enter(&mut self) -> Option<()> {
        if self.depth == MAX_DEPTH {
            return self.give_up();
        }
        self.depth += 1;
        self.position += 1;
        Some(())
    }
}

/// A message, in one allocation at the most if it has the usual length.
fn worded(message: fmt::Arguments<'_>) -> Cow<'static, str> {
    message.as_str().map(Cow::Borrowed).unwrap_or_else(|| {
        let mut text = String::with_capacity(64);
        _ = text.write_fmt(message);
        Cow::Owned(text)
    })
}

/// Displays the first few of a closed set of values.
struct OneOf<I>(I);

impl<I: Iterator<Item: fmt::Display> + Clone> fmt::Display for OneOf<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        let count = self.0.clone().count();
        for (index, value) in self.0.clone().take(SHOWN).enumerate() {
            write!(
                f,
                "{}{value}",
                if index > 0 {
                    ", "
                } else if count > 1 {
                    "one of "
                } else {
                    ""
                }
            )?;
        }
        if count > SHOWN { write!(f, " and {} more", count - SHOWN) } else { Ok(()) }
    }
}
