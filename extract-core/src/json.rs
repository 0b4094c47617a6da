//! A JSON tree that keeps the order of keys and the digits of numbers, whichever features `serde_json` was built with.
//! Schemas and stored values use it; the gates build no tree.

use std::fmt::{self, Write as _};

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

/// Deeper text is refused, so that code may recurse over a tree.
pub(crate) const MAX_DEPTH: usize = 256;

/// A JSON value. `Display` writes it compactly, and `{:#}` with an indent of two spaces. `==` compares as written:
/// the order of keys and the spelling of numbers count.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Json {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, as written.
    Number(String),
    /// A string.
    String(String),
    /// A list.
    Array(Vec<Json>),
    /// An object's members, in order, duplicates included.
    Object(Vec<(String, Json)>),
}

/// Why text is not JSON. It names a position, and quotes nothing.
#[derive(Debug)]
pub struct JsonError(String);

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for JsonError {}

impl Json {
    /// Reads one document, after any byte order mark.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Json, JsonError> {
        let mut jiter = Jiter::new(without_bom(bytes.as_ref()));
        let parsed =
            jiter.peek().and_then(|peek| read(&mut jiter, peek, 0)).and_then(|json| jiter.finish().map(|()| json));
        parsed.map_err(|error| {
            JsonError(match error.error_type {
                _ if str::from_utf8(bytes.as_ref()).is_err() => String::from("the text is not UTF-8"),
                JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded) => {
                    let place = jiter.error_position(error.index);
                    format!("values nest deeper than the limit of {MAX_DEPTH} at {place}")
                }
                _ => error.description(&jiter),
            })
        })
    }

    /// An object with these members.
    pub fn object<K: Into<String>>(members: impl IntoIterator<Item = (K, Json)>) -> Json {
        Json::Object(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// The value of an object's key.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.as_object()?.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Json::String(text) = self { Some(text) } else { None }
    }

    /// The items, if this is a list.
    pub fn as_array(&self) -> Option<&[Json]> {
        if let Json::Array(items) = self { Some(items) } else { None }
    }

    /// The members, if this is an object.
    pub fn as_object(&self) -> Option<&[(String, Json)]> {
        if let Json::Object(members) = self { Some(members) } else { None }
    }

    /// The value at a JSON Pointer.
    pub fn pointer(&self, pointer: &str) -> Option<&Json> {
        segments(pointer)?.try_fold(self, |json, segment| match json {
            Json::Array(items) => items.get(index(&segment)?),
            _ => json.get(&segment),
        })
    }

    /// The value at a JSON Pointer, to change.
    pub fn pointer_mut(&mut self, pointer: &str) -> Option<&mut Json> {
        segments(pointer)?.try_fold(self, |json, segment| match json {
            Json::Array(items) => items.get_mut(index(&segment)?),
            Json::Object(members) => members.iter_mut().find(|(name, _)| *name == segment).map(|(_, value)| value),
            _ => None,
        })
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        match self {
            Json::Null => f.write_str("null"),
            Json::Bool(value) => write!(f, "{value}"),
            Json::Number(digits) => f.write_str(digits),
            Json::String(text) => write!(f, "{}", Quoted(text)),
            Json::Array(items) => write_members(f, depth, ['[', ']'], items.iter().map(|item| (None, item))),
            Json::Object(members) => {
                write_members(f, depth, ['{', '}'], members.iter().map(|(key, value)| (Some(key), value)))
            }
        }
    }
}

fn write_members<'a>(
    f: &mut fmt::Formatter<'_>,
    depth: usize,
    [open, close]: [char; 2],
    members: impl ExactSizeIterator<Item = (Option<&'a String>, &'a Json)>,
) -> fmt::Result {
    let pretty = f.alternate() && members.len() > 0;
    f.write_char(open)?;
    for (position, (key, value)) in members.enumerate() {
        if position > 0 {
            f.write_char(',')?;
        }
        if pretty {
            write!(f, "\n{:1$}", "", 2 * depth + 2)?;
        }
        if let Some(key) = key {
            write!(f, "{}{}", Quoted(key), if pretty { ": " } else { ":" })?;
        }
        value.write(f, depth + 1)?;
    }
    if pretty {
        write!(f, "\n{:1$}", "", 2 * depth)?;
    }
    f.write_char(close)
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json::String(text.to_owned())
    }
}

/// Displays text as a JSON string.
#[derive(Debug)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self.0).map_err(|_| fmt::Error)?)
    }
}

fn read(jiter: &mut Jiter<'_>, peek: Peek, depth: usize) -> Result<Json, JiterError> {
    if depth > MAX_DEPTH {
        let error_type = JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded);
        return Err(JiterError { error_type, index: jiter.current_index() });
    }
    Ok(match peek {
        Peek::Null => jiter.known_null().map(|()| Json::Null)?,
        Peek::True | Peek::False => Json::Bool(jiter.known_bool(peek)?),
        Peek::String => Json::from(jiter.known_str()?),
        Peek::Array => {
            let (mut items, mut next) = (Vec::new(), jiter.known_array()?);
            while let Some(peek) = next {
                items.push(read(jiter, peek, depth + 1)?);
                next = jiter.array_step()?;
            }
            Json::Array(items)
        }
        Peek::Object => {
            let (mut members, mut next) = (Vec::new(), jiter.known_object()?.map(str::to_owned));
            while let Some(key) = next {
                let peek = jiter.peek()?;
                members.push((key, read(jiter, peek, depth + 1)?));
                next = jiter.next_key()?.map(str::to_owned);
            }
            Json::Object(members)
        }
        _ => Json::Number(String::from_utf8_lossy(jiter.known_number_bytes(peek)?).into_owned()),
    })
}

/// The bytes after a UTF-8 byte order mark, if there is one.
#[inline]
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

/// A key as one segment of a JSON Pointer.
pub fn escape_segment(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// Appends a slash and a key to a JSON Pointer.
#[inline]
pub(crate) fn push_segment(pointer: &mut String, key: &str) {
    pointer.push('/');
    if key.bytes().any(|byte| matches!(byte, b'~' | b'/')) {
        pointer.push_str(&escape_segment(key));
    } else {
        pointer.push_str(key);
    }
}

/// The keys and indices of a JSON Pointer; `None` if it is no pointer.
pub fn segments(pointer: &str) -> Option<impl Iterator<Item = String>> {
    let parts = pointer.split('/').skip(1).map(|segment| segment.replace("~1", "/").replace("~0", "~"));
    (pointer.is_empty() || pointer.starts_with('/')).then_some(parts)
}

/// A pointer spells an index in one way alone: no sign, and no leading zero.
pub(crate) fn index(segment: &str) -> Option<usize> {
    segment.parse().ok().filter(|index: &usize| index.to_string() == segment)
}

#[cfg(test)]
mod tests {
    use super::Json;

    #[test]
    fn order_and_digits_survive() {
        let text = r#"{"z":[1.50,1e999,{}],"a/b":"é\n","m":null}"#;
        let json = Json::parse(format!("\u{feff}{text}\r\n")).unwrap();
        assert_eq!(json.to_string(), text);
        assert_eq!(Json::parse(format!("{json:#}")).unwrap(), json);
        assert_eq!(json.pointer("/a~1b"), Some(&Json::from("é\n")));
        assert_eq!(json.pointer("/z/01"), None);
    }

    #[test]
    fn endless_nesting_is_refused() {
        let error = Json::parse("[".repeat(100_000)).unwrap_err();
        assert_eq!(error.to_string(), "values nest deeper than the limit of 256 at line 1 column 258");
    }

    #[test]
    fn another_encoding_is_named_as_the_cause() {
        for bytes in [b"\xFF\xFE{\0}\0".as_slice(), b"\"caf\xE9 noir\""] {
            assert_eq!(Json::parse(bytes).unwrap_err().to_string(), "the text is not UTF-8");
        }
    }
}
