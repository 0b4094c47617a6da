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

const SOURCE_KEYS: [&str; 7] = ["dates", "decimals", "doubted", "format", "pages", "text", "warnings"];
const PAGE_KEYS: [&str; 5] = ["end", "number", "size", "start", "words"];

/// The date order and the decimal mark that the caller stated for a source.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Conventions {
    dates: Option<DateOrder>,
    decimals: Option<DecimalMark>,
}

impl Conventions {
    /// Their names, as they are stored.
    pub fn names(self) -> [Option<&'static str>; 2] {
        [name_of(&ORDERS, self.dates), name_of(&MARKS, self.decimals)]
    }

    /// The conventions with these [`names`](Self::names); `None` if one is not known.
    pub fn from_names([dates, decimals]: [Option<&str>; 2]) -> Option<Conventions> {
        Some(Conventions { dates: named(&ORDERS, dates)?, decimals: named(&MARKS, decimals)? })
    }
}

impl Source {
    pub(crate) fn conventions(&self) -> Conventions {
        Conventions { dates: self.dates, decimals: self.decimals }
    }

    /// States each of `defaults` that the source does not state itself.
    pub(crate) fn with_default_conventions(mut self, defaults: Conventions) -> Source {
        if let (None, Some(order)) = (self.dates, defaults.dates) {
            self = self.with_dates(order);
        }
        if let (None, Some(mark)) = (self.decimals, defaults.decimals) {
            self = self.with_decimals(mark);
        }
        self
    }

    pub(crate) fn with_warnings(mut self, warnings: Vec<String>) -> Source {
        self.warnings = warnings;
        self
    }
}

/// The whole of a source as JSON text, which holds the document's text.
pub fn store(source: &Source) -> String {
    let page = |page: &Page| {
        let words = page.words.iter().map(|Word { range, region }| {
            json!([range.start, range.end, [region.left(), region.top(), region.right(), region.bottom()]])
        });
        let (Range { start, end }, words) = (page.range(), words.collect::<Vec<_>>());
        json!({"end": end, "number": page.number, "size": page.size, "start": start, "words": words})
    };
    let [dates, decimals] = source.conventions().names();
    // The keys are sorted, so that the bytes are the same with `serde_json/preserve_order` as without.
    let mut stored = json!({
        "dates": dates,
        "decimals": decimals,
        "doubted": source.doubted.iter().map(|(page, word)| json!([page, word.start, word.end])).collect::<Vec<_>>(),
        "format": FORMAT,
        "pages": source.pages().iter().map(page).collect::<Vec<_>>(),
        "text": source.text(),
        "warnings": source.warnings,
    });
    // The first release refuses a key that it does not know, so a source without doubts goes without this one.
    if let Some(members) = stored.as_object_mut().filter(|_| source.doubted.is_empty()) {
        members.retain(|key, _| key != "doubted");
    }
    stored.to_string()
}

/// The source that [`store`] wrote; `None` if the text is damaged or of another format.
pub fn restore(stored: &str) -> Option<Source> {
    let json = Json::parse(stored).ok().filter(|json| json.get("format").and_then(number) == Some(FORMAT))?;
    if has_unknown_parts(&json) {
        return None;
    }
    let (text, mut reached) = (json.get("text")?.as_str()?, 0);
    let pages = json.get("pages")?.as_array()?.iter().map(|page| restore_page(page, text, &mut reached));
    let source = Source::assemble(text.to_owned(), pages.collect::<Option<_>>()?);
    let warnings = items(json.get("warnings")).iter().filter_map(Json::as_str).map(str::to_owned).collect();
    let doubted = items(json.get("doubted")).iter().map(|word| {
        let [page, start, end] = word.as_array()? else { return None };
        Some((number(page)?, number(start)?..number(end)?))
    });
    let source = source.with_doubted(doubted.collect::<Option<_>>()?);
    Some(source.with_warnings(warnings).with_default_conventions(conventions(&json)?))
}

/// Whether a newer release wrote this: it has a later format, or a key or a convention that this one does not know.
pub fn is_newer(stored: &str) -> bool {
    Json::parse(stored).is_ok_and(|json| has_unknown_parts(&json))
}

fn has_unknown_parts(json: &Json) -> bool {
    let has_other_keys = |object: &Json, known: &[&str]| {
        object.as_object().unwrap_or_default().iter().any(|(key, _)| !known.contains(&key.as_str()))
    };
    json.get("format").and_then(number::<u32>) > Some(FORMAT)
        || has_other_keys(json, &SOURCE_KEYS)
        || items(json.get("pages")).iter().any(|page| has_other_keys(page, &PAGE_KEYS))
        || conventions(json).is_none()
}

fn conventions(json: &Json) -> Option<Conventions> {
    Conventions::from_names(["dates", "decimals"].map(|key| json.get(key).and_then(Json::as_str)))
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

fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: Option<T>) -> Option<&'static str> {
    names.iter().find(|(_, named)| Some(named) == value.as_ref()).map(|(name, _)| *name)
}

/// The value of a name that may be absent; `None` if the name is not known.
fn named<T: Copy>(names: &[(&str, T)], name: Option<&str>) -> Option<Option<T>> {
    name.map_or(Some(None), |wanted| names.iter().find(|(name, _)| *name == wanted).map(|(_, value)| Some(*value)))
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
