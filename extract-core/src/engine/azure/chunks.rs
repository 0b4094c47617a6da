//! The chunks of one document as they arrive, and the proof that none is missing.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::engine::Error;
use crate::engine::source::input::MAX_TEXT_MIB;

const MAX_CHUNKS: usize = 100_000;

/// What the index calls the parts of a chunk.
#[derive(Clone, Debug)]
pub(super) struct Fields {
    pub(super) document: String,
    pub(super) order: String,
    pub(super) text: String,
    pub(super) total: Option<String>,
    pub(super) first: u64,
}

pub(super) struct Chunks<'a> {
    fields: &'a Fields,
    texts: BTreeMap<u64, String>,
    bytes: usize,
    /// How many the chunks themselves say there are.
    total: Option<u64>,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(fields: &'a Fields) -> Chunks<'a> {
        Chunks { fields, texts: BTreeMap::new(), bytes: 0, total: None }
    }

    /// Takes one result, and gives its place as a literal of a filter.
    pub(super) fn add(&mut self, result: &Value) -> Result<String, Error> {
        let field = |name: &str| result.pointer(&format!("/{name}")).unwrap_or(&Value::Null);
        let number = |name: &str| {
            let number = field(name).as_u64().or_else(|| field(name).as_str()?.parse().ok());
            number.ok_or_else(|| Error::input(format!("a chunk has no whole number in its field {name}")))
        };
        let place = number(&self.fields.order)?;
        let Some(text) = field(&self.fields.text).as_str() else {
            return Err(Error::input(format!("chunk {place} has no text in its field {}", self.fields.text)));
        };
        self.total = self.total.max(self.fields.total.as_deref().map(number).transpose()?);
        self.bytes += text.len();
        // A runaway document is refused before it is all fetched.
        if self.bytes > MAX_TEXT_MIB << 20 || self.texts.len() >= MAX_CHUNKS {
            let limits = format!("{MAX_TEXT_MIB} MiB of text or {MAX_CHUNKS} chunks");
            return Err(Error::input(format!("the document has more than {limits}: split it")));
        }
        if self.texts.insert(place, text.to_owned()).is_some() {
            return Err(Error::input(format!("the document has two chunks numbered {place}: index it again")));
        }
        Ok(field(&self.fields.order).as_str().map_or_else(|| place.to_string(), literal))
    }

    /// The texts in order. `counted` is how many chunks matched when the first page was read.
    pub(super) fn finish(self, counted: Option<u64>) -> Result<Vec<String>, Error> {
        let (first, found) = (self.fields.first, self.texts.len() as u64);
        let Some(&lowest) = self.texts.keys().next() else {
            let field = &self.fields.document;
            return Err(Error::input(format!("the index has no chunks whose {field} is this id: check the id")));
        };
        if lowest != first {
            return Err(Error::input(format!(
                "the document begins at chunk {lowest}, not {first}: index it again, or state the number of the \
                 first chunk if the index counts from {lowest}"
            )));
        }
        let gap = self.texts.keys().zip(first..=u64::MAX).find(|(place, due)| *place != due).map(|(_, due)| due);
        let end = self.total.filter(|total| *total > found).map(|_| first.saturating_add(found));
        if let Some(missing) = gap.or(end) {
            return Err(Error::input(format!("chunk {missing} of the document is missing: index it again")));
        }
        // Pages are no snapshot, and of two chunks with one number a page's end can hide the second.
        if let Some(expected) = [counted, self.total].into_iter().flatten().find(|expected| *expected != found) {
            return Err(Error::input(format!(
                "the document should have {expected} chunks, and {found} came: it is being indexed, or has chunks \
                 left from an earlier version"
            )));
        }
        Ok(self.texts.into_values().collect())
    }
}

/// `text` as a string of OData, whose only escape is a doubled quote.
pub(super) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
