//! A file as batches of replies. No more of a reply is kept than gate 1 needs to refuse it, so memory stays flat.

use std::fs::File;
use std::io::{self, BufRead as _, BufReader, Read};
use std::path::Path;

use extract_core::__private::without_bom;
use indicatif::ProgressBar;

use crate::json_lines::refuse_pretty;

const BATCH_REPLIES: usize = 1024;
const BATCH_BYTES: usize = 1 << 20;

/// Room for a byte order mark and a line end, and one byte more, which shows that the limit is passed.
const SLACK: u64 = 6;

/// One document.
pub(super) struct Reply {
    pub(super) bytes: Vec<u8>,
    /// Its line, in a file of JSON Lines.
    pub(super) line: Option<usize>,
}

/// Yields a file's replies in batches, or one error.
pub(super) struct Input {
    pub(super) name: String,
    /// `None` at the end.
    reader: Option<io::Result<BufReader<Box<dyn Read>>>>,
    by_line: bool,
    limit: u64,
    line: usize,
    any: bool,
}

impl Input {
    pub(super) fn new(path: &Path, lines: bool, max_bytes: usize, progress: &ProgressBar) -> Input {
        let opened: io::Result<Box<dyn Read>> = if path == "-" {
            Ok(Box::new(io::stdin()))
        } else {
            File::open(path).map(|file| Box::new(progress.wrap_read(file)) as _)
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Input {
            name: path.display().to_string(),
            reader: Some(opened.map(|source| BufReader::with_capacity(1 << 16, source))),
            by_line: lines || extension == "jsonl" || extension == "ndjson",
            limit: (max_bytes as u64).saturating_add(SLACK),
            line: 0,
            any: false,
        }
    }

    fn batch(&mut self, mut reader: BufReader<Box<dyn Read>>) -> io::Result<Vec<Reply>> {
        let (mut replies, mut size) = (Vec::new(), 0);
        if !self.by_line {
            let mut bytes = Vec::new();
            reader.take(self.limit).read_to_end(&mut bytes)?;
            return Ok(vec![Reply { bytes, line: None }]);
        }
        if self.line == 0 {
            refuse_pretty(reader.fill_buf()?)?;
        }
        while replies.len() < BATCH_REPLIES && size < BATCH_BYTES {
            let mut bytes = Vec::new();
            if reader.by_ref().take(self.limit).read_until(b'\n', &mut bytes)? == 0 {
                // A file without a document must not pass as one without a fault.
                replies.extend((!self.any).then_some(Reply { bytes, line: None }));
                return Ok(replies);
            }
            self.line += 1;
            let is_cut = bytes.len() as u64 == self.limit && !bytes.ends_with(b"\n");
            if is_cut {
                reader.skip_until(b'\n')?;
            } else {
                bytes.pop_if(|byte| *byte == b'\n');
                bytes.pop_if(|byte| *byte == b'\r');
            }
            if is_cut || !without_bom(&bytes).trim_ascii().is_empty() {
                self.any = true;
                size += bytes.len();
                replies.push(Reply { bytes, line: Some(self.line) });
            }
            // A pipe that has nothing more for now gets its answers now.
            if reader.buffer().is_empty() {
                break;
            }
        }
        self.reader = Some(Ok(reader));
        Ok(replies)
    }
}

impl Iterator for Input {
    type Item = io::Result<Vec<Reply>>;

    fn next(&mut self) -> Option<io::Result<Vec<Reply>>> {
        Some(self.reader.take()?.and_then(|reader| self.batch(reader)))
    }
}
