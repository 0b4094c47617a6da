//! Text as it is written out for a model: lines, rows of cells, and what could not be read.

use extract_core::engine::source::Input;

/// The text of a file, and the warnings that go with it.
#[derive(Default)]
pub(crate) struct Text {
    pub(crate) text: String,
    pub(crate) warnings: Vec<&'static str>,
}

impl Text {
    pub(crate) fn into_input(mut self) -> Input {
        self.warnings.sort_unstable();
        self.warnings.dedup();
        self.warnings.into_iter().fold(Input::text(self.text), Input::with_warning)
    }
}

/// Collects lines. None is empty, or has white space at its ends.
#[derive(Default)]
pub(crate) struct Lines(String);

impl Lines {
    /// Adds text as it is.
    pub(crate) fn push(&mut self, text: &str) {
        self.0.push_str(if self.is_at_start() { text.trim_start() } else { text });
    }

    /// Adds text with each run of white space as one space, as a browser shows it.
    pub(crate) fn push_collapsed(&mut self, text: &str) {
        for (word, position) in text.split(|c: char| c.is_ascii_whitespace()).zip(0..) {
            if position > 0 && !self.0.ends_with(' ') {
                self.push(" ");
            }
            self.push(word);
        }
    }

    pub(crate) fn end_line(&mut self) {
        if !self.is_at_start() {
            self.0.truncate(self.0.trim_end().len());
            self.0.push('\n');
        }
    }

    pub(crate) fn end_page(&mut self) {
        if !self.0.is_empty() {
            self.0.truncate(self.0.trim_end().len());
            self.0.push('\u{c}');
        }
    }

    /// Adds a row of a table, with a bar between its cells. An empty cell keeps its place, so that the model can tell
    /// which column a value is in. A row of one cell is no more than its lines.
    pub(crate) fn push_row(&mut self, cells: &[String]) {
        self.end_line();
        match cells {
            [only] => self.push(only),
            _ if cells.iter().all(|cell| cell.trim().is_empty()) => {}
            _ => {
                self.0.push('|');
                for cell in cells {
                    cell.split_whitespace().for_each(|word| self.0.extend([" ", word]));
                    self.0.push_str(" |");
                }
            }
        }
        self.end_line();
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn finish(mut self) -> String {
        self.0.truncate(self.0.trim_end().len());
        self.0
    }

    fn is_at_start(&self) -> bool {
        self.0.is_empty() || self.0.ends_with(['\n', '\u{c}'])
    }
}

/// What goes before raised text. Without a mark, a raised 50 after 12 would read as 1250.
pub(crate) fn raised_mark(text: &str) -> &'static str {
    if text.starts_with(|c: char| c.is_ascii_digit()) { "^" } else { "" }
}

/// How a box that can be ticked is written.
pub(crate) fn tick(is_ticked: bool) -> &'static str {
    if is_ticked { "☒" } else { "☐" }
}
