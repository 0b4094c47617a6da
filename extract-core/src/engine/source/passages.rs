//! Chunks of a document for the model, together with a layout of the same document for its pages and boxes.

use std::collections::HashSet;
use std::path::Path;

use super::{Input, layout};
use crate::Source;

/// Chunks add markup and headings of their own, so a few of their words are in no layout.
const SHARED_PERCENT: usize = 80;

impl Input {
    /// Grounds and locates the values in this Document Intelligence result, while the model reads the text as before.
    /// It blocks.
    ///
    /// A layout that is missing or broken, or that lacks a fifth of the text's distinct words, is not used. That is a
    /// [warning](Self::warnings).
    #[must_use]
    pub fn with_layout(mut self, path: impl AsRef<Path>) -> Input {
        match layout::read(path.as_ref()).and_then(|layout| of_same_document(&self.source, layout)) {
            Ok(layout) => {
                let text = std::mem::replace(&mut self.source, layout);
                self.passages.get_or_insert(text);
            }
            Err(reason) => self.warnings.push(format!("the layout file is not used: {reason}")),
        }
        self
    }

    /// As [`with_layout`](Self::with_layout), with the layout file in `folder` that is named for the document `id`:
    /// `ID.layout.json` or `ID.ocr.json`, with or without the id's extension. Having none is a warning.
    #[must_use]
    pub fn with_layout_in(mut self, folder: impl AsRef<Path>, id: &str) -> Input {
        // An id may name a subfolder, as a blob's does, but may not lead out of the folder.
        let mut steps = Path::new(id).components().peekable();
        let stays_inside = steps.peek().is_some() && steps.all(|step| matches!(step, std::path::Component::Normal(_)));
        match stays_inside.then(|| layout::beside(&folder.as_ref().join(id))).flatten() {
            Some(path) => return self.with_layout(path),
            None => self.warnings.push(String::from("it has no layout file, so its values get no page regions")),
        }
        self
    }
}

fn of_same_document(text: &Source, layout: Source) -> Result<Source, String> {
    let (wanted, printed) = (words(text), words(&layout));
    let is_same = wanted.intersection(&printed).count() * 100 >= wanted.len() * SHARED_PERCENT;
    if is_same { Ok(layout) } else { Err(String::from("it is of another document, or of only a part of this one")) }
}

fn words(source: &Source) -> HashSet<&str> {
    // Where a script has no spaces, lines break anywhere, so each of its characters counts as a word.
    let unspaced = |c: char| matches!(c, '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{9FFF}');
    let spaced = source.text().split(|c: char| !c.is_alphanumeric() || unspaced(c)).filter(|word| !word.is_empty());
    spaced.chain(source.text().matches(unspaced)).collect()
}
