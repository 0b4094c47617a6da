//! A record's document as the app draws it: its pages, and the words on them with their boxes.

use std::ops::Range;

use extract_core::Source;
use extract_core::engine::Record;
use extract_core::ground::{self, Transcript};
use serde::Serialize;

use crate::original::Original;
use crate::verdict::edges;

/// The EXIF orientation that turns nothing.
const UPRIGHT: u8 = 1;

/// A document's pages, and what was wrong in reading it.
#[derive(Serialize)]
pub struct Printed {
    pages: Vec<Page>,
    notes: Vec<String>,
    has_file: bool,
}

#[derive(Default, Serialize)]
struct Page {
    number: u32,
    size: Option<(f64, f64)>,
    has_image: bool,
    orientation: u8,
    /// The text, the row and the box of each.
    words: Vec<(String, usize, [f64; 4])>,
    /// The first and the last word of each amount or date that has several.
    phrases: Vec<(usize, usize)>,
    /// It is given unless every word has a box.
    text: Option<String>,
    start: usize,
}

impl Printed {
    /// The pages of a record's `source`, over those of its `original`. It blocks.
    pub fn new(record: &Record, source: Option<&Source>, original: Option<&Original>) -> Printed {
        let mut notes = source.map_or_else(Vec::new, |source| source.warnings().to_vec());
        let pictures = original.map_or(Ok(0), Original::page_count).unwrap_or_else(|error| {
            notes.push(format!("the pages cannot be drawn: {error}"));
            0
        });
        let mut pages = source.map(pages).unwrap_or_default();
        // The source of a scan without OCR may not know of its pages. That of a part of a file has only the part's.
        if pages.len() <= 1 && pages.iter().all(Page::is_blank) && !record.id().contains('#') {
            pages = (1..=pictures).map(|number| Page { number, ..Page::default() }).collect();
        }
        for page in &mut pages {
            page.has_image = page.number <= pictures;
            page.orientation = UPRIGHT;
        }
        if let ([page], Some((orientation, is_wide))) = (&mut pages[..], original.and_then(Original::orientation))
            && page.is_as_stored(orientation, is_wide)
        {
            page.orientation = orientation;
        }
        Printed { pages, notes, has_file: original.is_some_and(|original| original.is_kept) }
    }

    /// Keeps the picture of each page whose number `keep` accepts, and says `why` if one is left out.
    pub fn retain_images(&mut self, why: &str, mut keep: impl FnMut(u32) -> bool) {
        let mut lacks_one = false;
        for page in self.pages.iter_mut().filter(|page| page.has_image) {
            page.has_image = keep(page.number);
            lacks_one |= !page.has_image;
        }
        self.notes.extend(lacks_one.then(|| why.to_owned()));
    }
}

impl Page {
    fn is_blank(&self) -> bool {
        self.words.is_empty() && self.text.is_none()
    }

    /// Whether the boxes are on a photo's pixels as they are stored, which some OCR gives, and not as they are shown.
    fn is_as_stored(&self, orientation: u8, is_stored_wide: bool) -> bool {
        let Some((width, height)) = self.size else { return false };
        match orientation {
            // A quarter turn shows in the page's proportions.
            5..=8 => width != height && (width > height) == is_stored_wide,
            // A photo that is stored upside down is read from its foot to its head.
            3 | 4 => {
                let in_text_order = self.words.first().zip(self.words.last());
                in_text_order.is_some_and(|((.., [_, top, ..]), (.., [.., bottom]))| top > bottom)
            }
            _ => false,
        }
    }
}

fn pages(source: &Source) -> Vec<Page> {
    let has_boxes = source.pages().iter().any(|page| page.size().is_some());
    let transcript = has_boxes.then(|| source.transcript());
    let mut tokens = vec![Vec::new(); source.pages().len()];
    for (index, token) in transcript.iter().flat_map(Transcript::words).enumerate() {
        let page = source.pages().partition_point(|page| page.range().end <= token.range().start);
        tokens.get_mut(page).into_iter().for_each(|tokens| tokens.push((index, token)));
    }
    let page = |(page, mut tokens): (&ground::Page, Vec<(usize, &ground::Word<'_>)>)| {
        let text = source.text().get(page.range()).filter(|text| !text.trim().is_empty());
        // The bars between a table's cells are not printed.
        let is_boxed = !tokens.is_empty() && tokens.iter().all(|(_, it)| it.region().is_some() || it.folded() == "|");
        tokens.sort_by_key(|(_, token)| token.range().start);
        let runs = runs(&tokens);
        let word = |run: &Run| Some((source.text().get(run.bytes.clone())?.to_owned(), run.row, run.edges));
        Page {
            number: page.number(),
            size: page.size(),
            words: runs.iter().filter_map(word).collect(),
            phrases: transcript.as_ref().map(|transcript| phrases(transcript, &tokens, &runs)).unwrap_or_default(),
            text: text.filter(|_| !is_boxed).map(str::to_owned),
            start: page.range().start,
            ..Page::default()
        }
    };
    source.pages().iter().zip(tokens).map(page).collect()
}

/// What a person calls a word: the tokens between two spaces.
struct Run {
    bytes: Range<usize>,
    row: usize,
    edges: [f64; 4],
}

fn runs(tokens: &[(usize, &ground::Word<'_>)]) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    for (token, region) in tokens.iter().filter_map(|(_, token)| Some((token, token.region()?))) {
        let (bytes, [left, top, right, bottom]) = (token.range(), edges(&region));
        match runs.last_mut().filter(|run| bytes.start <= run.bytes.end && run.row == token.row()) {
            Some(Run { bytes: own, edges, .. }) => {
                own.end = own.end.max(bytes.end);
                *edges = [edges[0].min(left), edges[1].min(top), edges[2].max(right), edges[3].max(bottom)];
            }
            None => runs.push(Run { bytes, row: token.row(), edges: [left, top, right, bottom] }),
        }
    }
    runs
}

/// The runs that print one amount or date together, and can be read in no other way.
fn phrases(transcript: &Transcript<'_>, tokens: &[(usize, &ground::Word<'_>)], runs: &[Run]) -> Vec<(usize, usize)> {
    let indices = || tokens.iter().map(|(index, _)| *index);
    let Some((first, last)) = indices().min().zip(indices().max()) else { return Vec::new() };
    let run_of = |token: usize| {
        let start = transcript.words().get(token)?.range().start;
        let index = runs.partition_point(|run| run.bytes.end <= start);
        runs.get(index).filter(|run| run.bytes.contains(&start)).map(|_| index)
    };
    let readings = transcript.readings();
    let on_page = readings.iter().skip(readings.partition_point(|reading| reading.words().start < first));
    let firm = on_page.take_while(|reading| reading.words().start <= last).filter(|reading| !reading.is_ambiguous());
    let spans =
        firm.filter_map(|reading| run_of(reading.words().start).zip(run_of(reading.words().end.checked_sub(1)?)));
    let mut phrases = Vec::from_iter(spans.filter(|(first, last)| first < last));
    phrases.dedup();
    phrases
}
