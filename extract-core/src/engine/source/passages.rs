//! Chunks of a document for the model, together with a layout of the same document for its pages and boxes.

use std::path::Path;

use super::{Input, layout};

impl Input {
    /// Grounds and locates the values in this Document Intelligence result, while the model reads the text as before.
    /// It blocks.
    ///
    /// A layout that is missing or broken, or that lacks a fifth of the text's distinct words, is not used. That is a
    /// [warning](Self::warnings).
    #[must_use]
    pub fn with_layout(mut self, path: impl AsRef<Path>) -> Input {
        let layout = layout::read(path.as_ref());
        match layout.and_then(|layout| layout::require_same_words(self.source.text(), &layout).map(|()| layout)) {
            Ok(layout) => {
                let layout = layout.with_default_conventions(self.source.conventions());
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
