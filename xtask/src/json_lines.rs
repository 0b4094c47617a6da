//! Tells JSON Lines from pretty-printed JSON that only has their file name.

use std::io;

use extract_core::__private::without_bom;
use serde::de::IgnoredAny;

/// Fails if the first value in `start`, which is as much of an input as is at hand, is spread over several lines.
pub(crate) fn refuse_pretty(start: &[u8]) -> io::Result<()> {
    let start = without_bom(start).trim_ascii();
    let lines = start.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let mut values = serde_json::Deserializer::from_slice(start).into_iter::<IgnoredAny>();
    let is_spread = match values.next() {
        Some(Ok(_)) => start.iter().take(values.byte_offset()).any(|byte| *byte == b'\n'),
        // A line that is cut off may take the next one for its value, but not the one after that.
        Some(Err(error)) => error.is_eof() && lines.count() > 2,
        None => false,
    };
    if is_spread {
        return Err(io::Error::other(
            "it is not JSON Lines, as its first value is spread over several lines; put each document on a line of its \
             own, with no list around them",
        ));
    }
    Ok(())
}
