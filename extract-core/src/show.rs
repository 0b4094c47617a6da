//! Drawing findings under the offending text, as a compiler does. It shows document data.

use std::fmt;
use std::ops::Range;

use jiter::{Jiter, JiterError, Peek};

use crate::json::{segments, without_bom};
use crate::report::{Finding, Report, Severity};
use crate::shape::Root;
use crate::words::{Words, authored};

/// How many characters of a long line are shown before the mark, and under it.
const BEFORE: usize = 48;
const MARKED: usize = 56;

impl Report {
    /// Draws each finding under the text of `reply` that it is about, with the values that a failed rule compared,
    /// and the words of its `explain` or its function.
    ///
    /// Unlike the report itself, the result holds document data: it is for a person's eyes, not for a log.
    ///
    /// ```
    /// use extract_core::prelude::*;
    ///
    /// #[derive(Debug, Extract)]
    /// #[extract(document = "line", rule(adds_up: quantity * price == amount))]
    /// struct Line {
    ///     quantity: u32,
    ///     price: Decimal,
    ///     amount: Decimal,
    /// }
    ///
    /// let reply = r#"{"quantity": 3, "price": 1.50, "amount": 5.40}"#;
    /// let shown = Line::accept(reply).unwrap_err().report().show(reply).to_string();
    /// assert!(shown.contains("^^^^"));
    /// assert!(shown.contains("quantity * price is 4.50"));
    /// ```
    pub fn show<'a>(&'a self, reply: &'a (impl AsRef<[u8]> + ?Sized)) -> Shown<'a> {
        Shown { report: self, reply: without_bom(reply.as_ref()), name: "reply", first_line: 1, worded: None }
    }
}

/// A report, drawn under its reply by `Display`. `{:#}` adds a terminal's colours.
#[derive(Clone, Copy)]
#[must_use]
pub struct Shown<'a> {
    report: &'a Report,
    reply: &'a [u8],
    name: &'a str,
    first_line: usize,
    /// The document's type, if every finding is to have its words.
    worded: Option<&'static Root>,
}

impl<'a> Shown<'a> {
    /// Names the file that the reply is in, and the line on which it starts there.
    pub fn in_file(self, name: &'a str, first_line: usize) -> Shown<'a> {
        Shown { name, first_line, ..self }
    }

    /// Draws every finding's words, and not only those that an author wrote.
    #[doc(hidden)]
    pub fn __with_words(self, root: &'static Root) -> Shown<'a> {
        Shown { worded: Some(root), ..self }
    }

    fn draw(&self, f: &mut fmt::Formatter<'_>, finding: &Finding, words: Option<&str>) -> fmt::Result {
        let tone = if finding.severity == Severity::Error { "\x1b[1;31m" } else { "\x1b[1;33m" };
        let [tone, bold, blue, plain] =
            if f.alternate() { [tone, "\x1b[1m", "\x1b[1;34m", "\x1b[0m"] } else { [""; 4] };
        writeln!(f, "{tone}{}[{}]{plain}{bold}: {}{plain}", finding.severity, finding.code, finding.message)?;
        let write_words = |f: &mut fmt::Formatter<'_>, margin: &str| {
            let mut lines = words.into_iter().flat_map(str::lines);
            lines.try_for_each(|line| writeln!(f, "{margin} {blue}={plain} {}", clipped(line, usize::MAX)))
        };
        let span = finding.span.clone().or_else(|| span_of(self.reply, &finding.path).filter(|_| finding.gate > 1));
        let Some((before, rest)) = span.as_ref().and_then(|span| self.reply.split_at_checked(span.start)) else {
            writeln!(f, " {blue}-->{plain} {}", self.name)?;
            return write_words(f, "");
        };
        let line = self.first_line + before.iter().filter(|byte| **byte == b'\n').count();
        let before = String::from_utf8_lossy(before.rsplit(|byte| *byte == b'\n').next().unwrap_or_default());
        let rest = String::from_utf8_lossy(rest.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default());
        let (marked, after) = rest.split_at(rest.ceil_char_boundary(span.map_or(0, |span| span.len()).min(rest.len())));

        let column = before.chars().count();
        let lead: String = before.chars().skip(column.saturating_sub(BEFORE)).map(printable).collect();
        let lead = if column > BEFORE { format!("...{lead}") } else { lead };
        let tail = clipped(&format!("{marked}{after}"), MARKED + 16);
        let (gap, marks) = (width(lead.chars()), "^".repeat(width(marked.chars().take(MARKED)).max(1)));
        let margin = " ".repeat(line.to_string().len());
        writeln!(f, "{margin}{blue}-->{plain} {}:{line}:{}", self.name, column + 1)?;
        writeln!(f, "{margin} {blue}|{plain}\n{blue}{line} |{plain} {lead}{tail}")?;
        let label = if finding.path.is_empty() { String::new() } else { format!(" {}", finding.path) };
        writeln!(f, "{margin} {blue}|{plain} {:gap$}{tone}{marks}{label}{plain}", "")?;
        finding
            .compared
            .iter()
            .try_for_each(|(part, value)| writeln!(f, "{margin} {blue}={plain} {part} is {}", clipped(value, 80)))?;
        write_words(f, &margin)
    }
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.worded.map(|root| Words::new(root, self.reply));
        for finding in self.report.findings() {
            let words = words.as_ref().map_or_else(|| authored(finding), |words| Some(words.of(finding)));
            self.draw(f, finding, words.as_deref())?;
            writeln!(f)?;
        }
        if self.report.truncated() { writeln!(f, "There are more findings, which are not listed.\n") } else { Ok(()) }
    }
}

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shown").field("report", self.report).finish_non_exhaustive()
    }
}

/// The bytes of the value at `pointer`, or of the nearest value around it: a missing key is drawn at its object.
fn span_of(reply: &[u8], pointer: &str) -> Option<Range<usize>> {
    let mut jiter = Jiter::new(reply);
    jiter.peek().ok()?;
    let mut start = jiter.current_index();
    for segment in segments(pointer)? {
        if !step(&mut jiter, &segment).ok()? {
            break;
        }
        jiter.peek().ok()?;
        start = jiter.current_index();
    }
    let mut jiter = Jiter::new(reply.get(start..)?);
    jiter.next_skip().ok()?;
    Some(start..start + jiter.current_index())
}

/// Moves to the member or item that `segment` names, if there is one.
fn step(jiter: &mut Jiter<'_>, segment: &str) -> Result<bool, JiterError> {
    match jiter.peek()? {
        Peek::Object => {
            let mut found = jiter.known_object()?.map(|key| key == segment);
            while found == Some(false) {
                jiter.next_skip()?;
                found = jiter.next_key()?.map(|key| key == segment);
            }
            Ok(found.is_some())
        }
        Peek::Array => {
            let (mut next, mut left) = (jiter.known_array()?, segment.parse().unwrap_or(usize::MAX));
            while let (Some(peek), 1..) = (next, left) {
                jiter.known_skip(peek)?;
                (next, left) = (jiter.array_step()?, left - 1);
            }
            Ok(next.is_some())
        }
        _ => Ok(false),
    }
}

/// At most `most` characters of `text`, made safe to print.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    text.chars()
        .take(most)
        .map(printable)
        .chain(text.chars().nth(most).into_iter().flat_map(|_| "...".chars()))
        .collect()
}

/// A document's text must not steer the terminal, nor turn the line around.
fn printable(c: char) -> char {
    match c {
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// Columns on a terminal, near enough to place a mark: East Asian characters and emoji take two, and accents none.
fn width(text: impl Iterator<Item = char>) -> usize {
    let columns = |c: char| match c {
        '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' => 0,
        '\u{2e80}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{ff01}'..='\u{ff60}' | '\u{1f300}'.. => 2,
        _ => 1,
    };
    text.map(columns).sum()
}
