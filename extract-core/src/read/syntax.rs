//! Gate 1's findings: why text is not one complete JSON document within the limits. They name a place and a cause, and
//! quote nothing.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::MAX_DEPTH;
use crate::report::{Collector, Finding, Report, Severity};

#[inline]
pub(super) fn decode(bytes: &[u8], max_bytes: usize) -> Result<&str, Report> {
    if bytes.len() > max_bytes {
        return Err(report("input_limit", None, format!("expected at most {max_bytes} bytes; the input is larger")));
    }
    std::str::from_utf8(bytes).map_err(|error| {
        let cause = match error.error_len() {
            None => "expected a complete JSON document; the input is cut off inside a character",
            Some(_) => "expected UTF-8 text; the input is not UTF-8",
        };
        placed("invalid_json", bytes, error.valid_up_to(), cause)
    })
}

pub(super) fn check(text: &str) -> Result<(), Report> {
    let mut jiter = Jiter::new(text.as_bytes());
    let walked = jiter.peek().and_then(|peek| walk(&mut jiter, peek, 0)).and_then(|()| jiter.finish());
    walked.map_err(|error| explain(text, &error))
}

pub(super) fn unreadable() -> Report {
    report("invalid_json", None, "expected one JSON document; the input cannot be read as one".to_owned())
}

fn walk(jiter: &mut Jiter<'_>, peek: Peek, depth: usize) -> Result<(), JiterError> {
    match peek {
        Peek::Array | Peek::Object if depth == MAX_DEPTH => {
            let error_type = JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded);
            return Err(JiterError { error_type, index: jiter.current_index() });
        }
        Peek::Array => {
            let mut next = jiter.known_array()?;
            while let Some(peek) = next {
                walk(jiter, peek, depth + 1)?;
                next = jiter.array_step()?;
            }
        }
        Peek::Object => {
            let mut more = jiter.known_object()?.is_some();
            while more {
                let peek = jiter.peek()?;
                walk(jiter, peek, depth + 1)?;
                more = jiter.next_key()?.is_some();
            }
        }
        _ => jiter.known_skip(peek)?,
    }
    Ok(())
}

fn explain(text: &str, error: &JiterError) -> Report {
    use JsonErrorType as Kind;
    let JiterErrorType::JsonError(kind) = &error.error_type else { return unreadable() };
    let at = |code: &'static str, index: usize, cause: &str| placed(code, text.as_bytes(), index, cause);
    let (before, after) = text.split_at(text.floor_char_boundary(error.index));
    let cause = match kind {
        _ if text.trim_ascii().is_empty() => {
            return report("invalid_json", None, "expected a JSON document; the input is empty".to_owned());
        }
        Kind::RecursionLimitExceeded => {
            let cause = format!("expected at most {MAX_DEPTH} levels of nesting; the input is nested more deeply");
            return at("input_limit", error.index, &cause);
        }
        Kind::NumberOutOfRange => return at("input_limit", error.index, "a number has too many digits"),
        // A file that is cut off inside a token often still ends with a line break.
        _ if after.trim_ascii().is_empty() => cut_off(),
        _ if text.as_bytes().iter().take(2).any(|byte| *byte == 0) => "expected UTF-8 text; the input is not UTF-8",
        Kind::ExpectedSomeValue | Kind::TrailingCharacters if after.starts_with("```") => {
            "expected bare JSON; the input is fenced in Markdown"
        }
        Kind::TrailingCharacters if after.starts_with(['{', '[']) => {
            "expected one JSON document; a second document follows it"
        }
        Kind::TrailingCharacters => "expected one JSON document; other text follows it",
        Kind::ExpectedSomeValue | Kind::ExpectedSomeIdent if !before.contains(['{', '[']) => {
            if after.contains("```") {
                "expected bare JSON; the input is other text, with a part fenced in Markdown"
            } else {
                "expected a JSON document; the input starts with other text"
            }
        }
        Kind::ExpectedSomeValue | Kind::ExpectedSomeIdent => "expected a JSON value",
        Kind::ExpectedColon => "expected `:` after a key",
        Kind::ExpectedListCommaOrEnd => "expected `,` or `]`",
        Kind::ExpectedObjectCommaOrEnd => "expected `,` or `}`",
        Kind::KeyMustBeAString => "expected a key in double quotes",
        Kind::TrailingComma => "expected a value after the comma; JSON has no trailing commas",
        Kind::InvalidNumber => "expected a number as JSON spells it",
        Kind::InvalidEscape => "expected one of JSON's escapes after the backslash",
        Kind::ControlCharacterWhileParsingString => {
            "expected an escape; a string holds a raw line break or control character"
        }
        Kind::LoneLeadingSurrogateInHexEscape | Kind::UnexpectedEndOfHexEscape | Kind::InvalidUnicodeCodePoint => {
            "expected a whole character; a `\\u` escape is a lone surrogate"
        }
        _ => "expected JSON",
    };
    let index = if cause == cut_off() { text.trim_ascii_end().len() } else { error.index };
    at("invalid_json", index, cause)
}

const fn cut_off() -> &'static str {
    "expected a complete JSON document; the input is cut off"
}

#[cold]
fn placed(code: &'static str, bytes: &[u8], index: usize, cause: &str) -> Report {
    let before = bytes.get(..index).unwrap_or(bytes);
    let line = before.iter().filter(|byte| **byte == b'\n').count() + 1;
    let column =
        before.iter().rev().take_while(|byte| **byte != b'\n').filter(|byte| **byte & 0xc0 != 0x80).count() + 1;
    report(code, Some(index), format!("{cause} (line {line}, column {column})"))
}

#[cold]
fn report(code: &'static str, index: Option<usize>, message: String) -> Report {
    let mut found = Collector::new(1);
    let span = index.map(|index| index..index + 1);
    found.add(Severity::Error, || Finding { span, ..Finding::new(1, code, String::new(), message) });
    found.finish()
}
