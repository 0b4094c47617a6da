//! Doc comments as descriptions. Wrapped lines are joined as Markdown joins them, so re-wrapping a comment changes
//! no schema.

/// A doc comment as written: its lines, joined by line feeds.
#[derive(Clone, Copy, Debug)]
pub struct Description(pub &'static str);

impl Description {
    /// The text that the model sees; empty if there is no comment.
    pub fn text(self) -> String {
        let mut bytes = self.bytes();
        String::from_utf8_lossy(&std::iter::from_fn(|| bytes.next_byte()).collect::<Vec<u8>>()).into_owned()
    }

    /// The bytes of [`text`](Self::text), for constant code.
    pub const fn bytes(self) -> DescriptionBytes {
        DescriptionBytes { rest: self.0.as_bytes().trim_ascii(), owed_break: false, fenced: false, line_start: true }
    }
}

/// Yields a description's bytes. A run of white space becomes one space; or a blank line, if it holds one; or a line
/// feed, before a list item, a heading, a quotation or a table row, and inside a code fence.
#[derive(Debug)]
pub struct DescriptionBytes {
    rest: &'static [u8],
    owed_break: bool,
    fenced: bool,
    line_start: bool,
}

impl DescriptionBytes {
    /// The unread bytes. Calls are slow in constant code, so a caller may take some of them itself: once `next_byte` has
    /// given a visible byte, further visible bytes and single spaces between them come out unchanged.
    pub(crate) const fn rest(&mut self) -> &mut &'static [u8] {
        &mut self.rest
    }

    /// The next byte, or `None` at the end.
    pub const fn next_byte(&mut self) -> Option<u8> {
        if self.owed_break {
            self.owed_break = false;
            return Some(b'\n');
        }
        let [first, after @ ..] = self.rest else { return None };
        if !first.is_ascii_whitespace() {
            if self.line_start && matches!(self.rest, [b'`', b'`', b'`', ..]) {
                self.fenced = !self.fenced;
            }
            self.line_start = false;
            self.rest = after;
            return Some(*first);
        }
        let mut breaks = 0_usize;
        while let [space, after @ ..] = self.rest
            && space.is_ascii_whitespace()
        {
            breaks += (*space == b'\n') as usize;
            self.rest = after;
        }
        self.line_start = breaks > 0;
        self.owed_break = breaks > 1;
        let keeps_line = breaks > 1 || (breaks == 1 && (self.fenced || starts_block(self.rest)));
        Some(if keeps_line { b'\n' } else { b' ' })
    }
}

const fn starts_block(line: &[u8]) -> bool {
    matches!(
        line,
        [b'-' | b'*' | b'+' | b'>' | b'#', b' ', ..]
            | [b'#', b'#', ..]
            | [b'|', ..]
            | [b'`', b'`', b'`', ..]
            | [b'0'..=b'9', b'.' | b')', b' ', ..]
            | [b'0'..=b'9', b'0'..=b'9', b'.' | b')', b' ', ..]
    )
}

#[cfg(test)]
mod tests {
    use super::Description;

    #[test]
    fn wrapped_lines_join_and_blocks_keep_their_lines() {
        for (written, expected) in [
            ("", ""),
            (" Net\r\n weight,  in kg. \n", "Net weight, in kg."),
            (" One.\n\n\n Two.", "One.\n\nTwo."),
            (" One of:\n - a\n   long\n 2. é", "One of:\n- a long\n2. é"),
            (" Say:\n ```text\n a\n b\n ```\n so\n far", "Say:\n```text\na\nb\n``` so far"),
        ] {
            assert_eq!(Description(written).text(), expected);
        }
    }
}
