//! The pictures of pages, while the file has room for them.

use std::collections::BTreeMap;

use extract_review::{Original, Printed};

/// The longer side of a picture. A page of A4 then has about 120 pixels to the inch.
const SIDE: u32 = 1400;

pub(super) struct Images {
    bytes_left: usize,
    pub(super) left_out: u64,
}

impl Images {
    pub(super) fn new(bytes: usize) -> Images {
        Images { bytes_left: bytes, left_out: 0 }
    }

    /// A `data:` URL for each page that can be drawn and fits. The others are shown as their text.
    pub(super) fn draw(&mut self, original: &Original, printed: &mut Printed) -> BTreeMap<u32, String> {
        let mut urls = BTreeMap::new();
        printed.retain_images("pictures are left out, as they are damaged or past the limit of --images", |page| {
            // After the first that does not fit, none is drawn, as that is what takes the time.
            if self.bytes_left > 0 {
                let Ok(url) = original.data_url(page, SIDE) else { return false };
                let fits = url.len() <= self.bytes_left;
                self.bytes_left = self.bytes_left.saturating_sub(url.len());
                if fits {
                    urls.insert(page, url);
                    return true;
                }
            }
            self.left_out += 1;
            false
        });
        urls
    }
}
