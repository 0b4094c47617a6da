//! What the page is told of a record's source: its text, its image, and where each value is printed.

use std::collections::BTreeMap;
use std::ops::Range;

use extract_core::Source;
use extract_core::engine::{Action, Record, Records};
use extract_core::ground::{Location, Place, Region};
use serde_json::{Value, json};

/// Reads sources, and their images while there is room for them.
pub(super) struct Sources<'a> {
    store: &'a Records,
    image_bytes_left: usize,
    pub(super) images_left_out: u64,
}

impl<'a> Sources<'a> {
    pub(super) fn new(store: &'a Records, image_bytes: usize) -> Sources<'a> {
        Sources { store, image_bytes_left: image_bytes, images_left_out: 0 }
    }

    pub(super) async fn of(&mut self, record: &Record) -> anyhow::Result<Value> {
        let source = self.store.source(record.key()).await?.unwrap_or_else(|| Source::new(""));
        let (locations, mut notes) = (record.locations(), source.warnings().to_vec());
        let mut image = self.image(record, &source).await?;
        match self.image_bytes_left.checked_sub(image.as_ref().map_or(0, String::len)) {
            Some(left) => self.image_bytes_left = left,
            None => {
                image = None;
                self.images_left_out += 1;
                notes.push("the image is left out to keep the page small; raise --images".to_owned());
            }
        }

        let places = locations.iter().flat_map(Location::places).map(Place::range);
        let offsets = Offsets::new(source.text(), places.chain(source.pages().iter().map(|page| page.range())));
        let pages = source.pages().iter().map(|page| {
            let Range { start, end } = offsets.of(page.range());
            json!({"start": start, "end": end, "number": page.number()})
        });
        Ok(json!({
            "text": source.text(),
            "pages": Vec::from_iter(pages),
            "image": image,
            "notes": notes,
            "locations": Vec::from_iter(locations.iter().map(|found| location(found, &offsets))),
        }))
    }

    /// The image that the model was last shown, as a `data:` URL.
    async fn image(&self, record: &Record, source: &Source) -> anyhow::Result<Option<String>> {
        // A trail is long, and that of plain text or of several pages holds no image.
        let is_one_scan = matches!(source.pages(), [page] if page.size().is_some());
        if record.value().is_none() || !(is_one_scan || source.text().trim().is_empty()) {
            return Ok(None);
        }
        let trail = self.store.trail(record.key()).await?;
        let mut extractions = trail.iter().filter(|entry| entry.action() == Action::Extract);
        let call = extractions.rfind(|entry| entry.failure().is_none()).and_then(|entry| entry.call());
        let file = call.and_then(|call| call.messages().iter().find_map(|message| message.file()));
        let image = file.filter(|(media_type, _)| media_type.starts_with("image/"));
        Ok(image.map(|(media_type, base64)| format!("data:{media_type};base64,{base64}")))
    }
}

fn location(location: &Location, offsets: &Offsets) -> Value {
    let edges = |region: &Region| [region.left(), region.top(), region.right(), region.bottom()];
    let place = |place: &Place| {
        let Range { start, end } = offsets.of(place.range());
        match Vec::from_iter(place.regions().iter().map(edges)) {
            boxes if boxes.is_empty() => json!({"start": start, "end": end, "page": place.page()}),
            boxes => json!({"start": start, "end": end, "page": place.page(), "boxes": boxes}),
        }
    };
    let places = Vec::from_iter(location.places().iter().map(place));
    json!({"path": location.path(), "count": location.count(), "places": places})
}

/// Byte offsets of a text as the UTF-16 offsets that a browser counts in.
struct Offsets(BTreeMap<usize, u64>);

impl Offsets {
    fn new(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> Offsets {
        let mut offsets: BTreeMap<_, _> = ranges.flat_map(|range| [(range.start, 0), (range.end, 0)]).collect();
        let (mut characters, mut units) = (text.char_indices().peekable(), 0);
        for (byte, unit) in &mut offsets {
            while let Some((_, character)) = characters.next_if(|(at, _)| at < byte) {
                units += character.len_utf16() as u64;
            }
            *unit = units;
        }
        Offsets(offsets)
    }

    fn of(&self, range: Range<usize>) -> Range<u64> {
        let at = |byte| self.0.get(&byte).copied().unwrap_or_default();
        at(range.start)..at(range.end)
    }
}
