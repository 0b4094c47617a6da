//! Where a value is printed: offsets and page regions, and never the text.

use std::ops::Range;

use serde_core::ser::{Serialize, SerializeStruct, Serializer};

use super::Source;

/// Where one value of a document is printed.
///
/// It serializes as `{"path", "count", "places": [...]}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub(super) path: String,
    pub(super) count: usize,
    pub(super) places: Vec<Place>,
}

impl Location {
    /// The value's JSON Pointer, in wire names.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The places that print it, the likeliest first, and eight at the most; in a list, only those near the item.
    /// It is empty if the value is not printed.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// How many places print it, listed or not.
    pub fn count(&self) -> usize {
        self.count
    }
}

/// One printing of a value.
///
/// It serializes as `{"start", "end", "page", "ambiguous", "regions": [...]}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub(super) range: Range<usize>,
    pub(super) page: u32,
    pub(super) ambiguous: bool,
    pub(super) regions: Vec<Region>,
}

impl Place {
    pub(super) fn new(source: &Source, range: Range<usize>, ambiguous: bool) -> Place {
        // Pages are mostly of one length, so the share of the text is a good guess.
        let guess = range.start / (source.text().len() / source.pages().len().max(1) + 1);
        let first = match source.pages().get(guess) {
            Some(page) if page.range.contains(&range.start) => guess,
            _ => source.pages().partition_point(|page| page.range.end <= range.start),
        };
        let pages = source.pages().iter().skip(first).take_while(|page| page.range.start < range.end);
        let mut regions: Vec<Region> = Vec::new();
        for region in pages.flat_map(|page| page.boxes(source.text(), range.clone())) {
            match regions.last_mut() {
                Some(last) if last.shares_line(&region) => *last = last.joined(&region),
                _ => regions.push(region),
            }
        }
        let page = source.pages().get(first).or(source.pages().last()).map_or(1, |page| page.number);
        Place { range, page, ambiguous, regions }
    }

    /// Its bytes of [`Source::text`].
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The number of the page that it begins on.
    pub fn page(&self) -> u32 {
        self.page
    }

    /// Whether what is printed here could also be read as another value, as `03/04/2025` can.
    pub fn is_ambiguous(&self) -> bool {
        self.ambiguous
    }

    /// A rectangle for each line that it covers. There is none where the source has no boxes.
    pub fn regions(&self) -> &[Region] {
        &self.regions
    }
}

/// A rectangle on a page. Its edges are fractions of the page's width and height, from the top left corner, so it can
/// be drawn over an image of any size.
///
/// It serializes as `{"page", "left", "top", "right", "bottom"}`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    page: u32,
    /// Left, top, right and bottom, in steps of `1 / STEPS`, which print briefly and are stored exactly.
    edges: [u32; 4],
}

const STEPS: f64 = 100_000.0;

impl Region {
    /// The rectangle around `points`, which are x and y in turn, on a page of `size`.
    pub(super) fn scaled(page: u32, (width, height): (f64, f64), points: &[f64]) -> Option<Region> {
        if points.len() < 4 || !points.len().is_multiple_of(2) || !points.iter().all(|point| point.is_finite()) {
            return None;
        }
        let extent = |axis: usize, side: f64| {
            let steps =
                points.iter().skip(axis).step_by(2).map(|at| ((at / side).clamp(0.0, 1.0) * STEPS).round() as u32);
            steps.clone().min().zip(steps.max())
        };
        let ((left, right), (top, bottom)) = (extent(0, width)?, extent(1, height)?);
        Some(Region { page, edges: [left, top, right, bottom] })
    }

    /// The number of its page, from 1.
    pub fn page(&self) -> u32 {
        self.page
    }

    /// Its left edge, from 0 to 1.
    pub fn left(&self) -> f64 {
        f64::from(self.edges[0]) / STEPS
    }

    /// Its top edge, from 0 to 1.
    pub fn top(&self) -> f64 {
        f64::from(self.edges[1]) / STEPS
    }

    /// Its right edge, from 0 to 1.
    pub fn right(&self) -> f64 {
        f64::from(self.edges[2]) / STEPS
    }

    /// Its bottom edge, from 0 to 1.
    pub fn bottom(&self) -> f64 {
        f64::from(self.edges[3]) / STEPS
    }

    /// The strip between two fractions of its width.
    pub(super) fn part(self, from: f64, to: f64) -> Region {
        let [left, top, right, bottom] = self.edges;
        let at = |fraction: f64| left + (f64::from(right - left) * fraction).round() as u32;
        Region { page: self.page, edges: [at(from), top, at(to), bottom] }
    }

    /// Whether the two overlap by half the height of the lower one.
    pub(super) fn shares_line(&self, other: &Region) -> bool {
        let ([_, top, _, bottom], [_, other_top, _, other_bottom]) = (self.edges, other.edges);
        let shared = bottom.min(other_bottom).checked_sub(top.max(other_top));
        self.page == other.page
            && shared.is_some_and(|shared| 2 * shared >= (bottom - top).min(other_bottom - other_top))
    }

    pub(super) fn joined(&self, other: &Region) -> Region {
        let (a, b) = (self.edges, other.edges);
        Region { page: self.page, edges: [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])] }
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Location", 3)?;
        object.serialize_field("path", &self.path)?;
        object.serialize_field("count", &self.count)?;
        object.serialize_field("places", &self.places)?;
        object.end()
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Place", 5)?;
        object.serialize_field("start", &self.range.start)?;
        object.serialize_field("end", &self.range.end)?;
        object.serialize_field("page", &self.page)?;
        object.serialize_field("ambiguous", &self.ambiguous)?;
        object.serialize_field("regions", &self.regions)?;
        object.end()
    }
}

impl Serialize for Region {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Region", 5)?;
        object.serialize_field("page", &self.page)?;
        object.serialize_field("left", &self.left())?;
        object.serialize_field("top", &self.top())?;
        object.serialize_field("right", &self.right())?;
        object.serialize_field("bottom", &self.bottom())?;
        object.end()
    }
}
