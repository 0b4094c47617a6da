//! A source and its locations as JSON, for the store of records.

use std::ops::Range;
use std::str::FromStr;

use serde_json::json;

use super::page::{Word, usable_size};
use super::{DateOrder, DecimalMark, Location, Page, Place, Region, Source};
use crate::json::Json;

const FORMAT: u32 = 1;
const ORDERS: [(&str, DateOrder); 3] = [("dmy", DateOrder::Dmy), ("mdy", DateOrder::Mdy), ("ymd", DateOrder::Ymd)];
const MARKS: [(&str, DecimalMark); 2] = [("point", DecimalMark::Point), ("comma", DecimalMark::Comma)];

/// The whole of a source as JSON text, which holds the document's text.
pub fn store(source: &Source) -> String {
    let page = |page: &Page| {
        let words = page.words.iter().map(|Word { range, region }| {
            json!([range.start, range.end, [region.left(), region.top(), region.right(), region.bottom()]])
        });
        let (Range { start, end }, words) = (page.range(), words.collect::<Vec<_>>());
        json!({"end": end, "number": page.number, "size": page.size, "start": start, "words": words})
    };
    // The keys are sorted, so that the bytes are the same with `serde_json/preserve_order` as without.
    let stored = json!({
        "dates": ORDERS.iter().find(|(_, order)| Some(*order) == source.dates).map(|(name, _)| name),
        "decimals": MARKS.iter().find(|(_, mark)| Some(*mark) == source.decimals).map(|(name, _)| name),
        "format": FORMAT,
        "pages": source.pages().iter().map(page).collect::<Vec<_>>(),
        "text": source.text(),
        "warnings": source.warnings,
    });
    stored.to_string()
}

/// The source that [`store`] wrote; `None` if the text is damaged or of another format.
pub fn restore(stored: &str) -> Option<Source> {
    let json = Json::parse(stored).ok().filter(|json| json.get("format").and_then(number) == Some(FORMAT))?;
    let (text, mut reached) = (json.get("text")?.as_str()?, 0);
    let pages = json.get("pages")?.as_array()?.iter().map(|page| restore_page(page, text, &mut reached));
    let mut source = Source::assemble(text.to_owned(), pages.collect::<Option<_>>()?);
    source.warnings = items(json.get("warnings")).iter().filter_map(Json::as_str).map(str::to_owned).collect();
    source.dates = named(&ORDERS, json.get("dates"));
    source.decimals = named(&MARKS, json.get("decimals"));
    Some(source)
}

fn restore_page(json: &Json, text: &str, reached: &mut usize) -> Option<Page> {
    let mut in_order = |offset: &Json| {
        *reached = number(offset).filter(|offset: &usize| *offset >= *reached && text.is_char_boundary(*offset))?;
        Some(*reached)
    };
    let (page, start) = (number(json.get("number")?)?, in_order(json.get("start")?)?);
    let words = json.get("words")?.as_array()?.iter().map(|word| {
        let [start, end, edges] = word.as_array()? else { return None };
        Some(Word {
            range: in_order(start)?..in_order(end)?,
            region: Region::scaled(page, (1.0, 1.0), &numbers(edges)?)?,
        })
    });
    let words = words.collect::<Option<_>>()?;
    let size = numbers(json.get("size")?).and_then(|size| size.first().copied().zip(size.get(1).copied()));
    Some(Page { number: page, range: start..in_order(json.get("end")?)?, size: size.filter(usable_size), words })
}

/// The locations that a list of them serialized as; `None` if the text is damaged.
pub fn restore_locations(stored: &str) -> Option<Vec<Location>> {
    let region = |json: &Json| {
        let edges = ["left", "top", "right", "bottom"].iter().map(|edge| number(json.get(edge)?));
        Region::scaled(number(json.get("page")?)?, (1.0, 1.0), &edges.collect::<Option<Vec<f64>>>()?)
    };
    let place = |json: &Json| {
        Some(Place {
            range: number(json.get("start")?)?..number(json.get("end")?)?,
            page: number(json.get("page")?)?,
            ambiguous: json.get("ambiguous")? == &Json::Bool(true),
            regions: json.get("regions")?.as_array()?.iter().map(region).collect::<Option<_>>()?,
        })
    };
    let location = |json: &Json| {
        Some(Location {
            path: json.get("path")?.as_str()?.to_owned(),
            count: number(json.get("count")?)?,
            places: json.get("places")?.as_array()?.iter().map(place).collect::<Option<_>>()?,
        })
    };
    Json::parse(stored).ok()?.as_array()?.iter().map(location).collect()
}

fn named<T: Copy>(names: &[(&str, T)], json: Option<&Json>) -> Option<T> {
    let wanted = json?.as_str()?;
    names.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value)
}

pub(super) fn items(list: Option<&Json>) -> &[Json] {
    list.and_then(Json::as_array).unwrap_or_default()
}

pub(super) fn number<T: FromStr>(json: &Json) -> Option<T> {
    if let Json::Number(digits) = json { digits.parse().ok() } else { None }
}

pub(super) fn numbers(list: &Json) -> Option<Vec<f64>> {
    list.as_array()?.iter().map(number).collect()
}
