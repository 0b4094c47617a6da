//! What the gates make of a value: its findings in a clerk's words, and where its parts are printed.

use std::collections::{BTreeMap, HashSet};

use extract_core::Severity;
use extract_core::engine::{Record, RecordedFinding, Waivable};
use extract_core::ground::{Location, Region};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A page, the bytes of the text, and each box with its page. Lists are a third the size of objects.
#[derive(Serialize)]
struct Place(u32, usize, usize, Vec<(u32, [f64; 4])>);

/// The findings on a value, and the places of its parts.
#[derive(Serialize)]
pub struct Verdict<'a> {
    findings: Vec<Finding<'a>>,
    places: BTreeMap<String, Vec<Place>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    gate: u8,
    path: &'a str,
    code: &'a str,
    rule: Option<&'a str>,
    severity: &'static str,
    words: String,
    waivable: Waivable,
    #[serde(skip_serializing_if = "Option::is_none")]
    waiver: Option<Waiver<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duplicate_of: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Place>,
}

#[derive(Serialize)]
struct Waiver<'a> {
    actor: &'a str,
    reason: &'a str,
}

impl<'a> Verdict<'a> {
    pub(crate) fn new(record: &'a Record) -> Verdict<'a> {
        Verdict::locating(record, |_| true)
    }

    /// The verdict on a record as `patch` would leave it. The app has the places of all that the patch does not write.
    pub fn of_preview(record: &'a Record, patch: &str) -> Verdict<'a> {
        let written = HashSet::<String>::from_iter(written_paths(patch));
        Verdict::locating(record, |path| {
            written.contains(path)
                || path.match_indices('/').any(|(end, _)| path.get(..end).is_some_and(|outer| written.contains(outer)))
        })
    }

    /// The verdict on a value that does not have its type's shape.
    pub fn of_refusal(findings: &'a [RecordedFinding]) -> Verdict<'a> {
        Verdict { findings: findings.iter().map(Finding::new).collect(), places: BTreeMap::new() }
    }

    fn locating(record: &'a Record, is_wanted: impl Fn(&str) -> bool) -> Verdict<'a> {
        let mut pointed_at = places_of_findings(record).into_iter();
        let finding = |finding: &'a RecordedFinding| {
            let waiver = record.waivers().iter().find(|waiver| waiver.covers(finding));
            let waiver = waiver.map(|waiver| Waiver { actor: waiver.actor(), reason: waiver.reason() });
            Finding { waiver, place: pointed_at.next().flatten(), ..Finding::new(finding) }
        };
        let locations = record.locations();
        let wanted = locations.iter().filter(|location| !location.places().is_empty() && is_wanted(location.path()));
        Verdict {
            findings: record.findings().iter().map(finding).collect(),
            places: wanted.map(|location| (location.path().to_owned(), places(location))).collect(),
        }
    }
}

impl<'a> Finding<'a> {
    fn new(finding: &'a RecordedFinding) -> Finding<'a> {
        Finding {
            gate: finding.gate(),
            path: finding.path(),
            code: finding.code(),
            rule: finding.rule(),
            severity: if finding.severity() == Severity::Error { "error" } else { "warning" },
            words: words(finding),
            waivable: finding.waivable(),
            waiver: None,
            duplicate_of: finding.duplicate_of(),
            suggestion: finding.suggestion(),
            place: None,
        }
    }
}

/// A finding of the first release has only its message.
pub(crate) fn words(finding: &RecordedFinding) -> String {
    finding.explanation().map_or_else(|| format!("The check {}.", finding.message()), str::to_owned)
}

/// The pointers at which a JSON Patch writes values of its own.
pub(crate) fn written_paths(patch: &str) -> Vec<String> {
    #[derive(Deserialize)]
    struct Operation {
        op: String,
        path: String,
    }
    let operations: Vec<Operation> = serde_json::from_str(patch).unwrap_or_default();
    operations.into_iter().filter(|it| it.op == "add" || it.op == "replace").map(|it| it.path).collect()
}

pub(crate) fn edges(region: &Region) -> [f64; 4] {
    [region.left(), region.top(), region.right(), region.bottom()]
}

fn places(location: &Location) -> Vec<Place> {
    let places = location.places().iter().map(|place| {
        let boxes = place.regions().iter().map(|region| (region.page(), edges(region)));
        Place(place.page(), place.range().start, place.range().end, boxes.collect())
    });
    places.collect()
}

/// For each finding, where its suggestion or its missed row is printed. A record tells that only in its JSON.
fn places_of_findings(record: &Record) -> Vec<Option<Place>> {
    #[derive(Default, Deserialize)]
    struct Line {
        findings: Vec<Value>,
    }
    #[derive(Deserialize)]
    struct PrintedPlace {
        page: u32,
        start: usize,
        end: usize,
        regions: Vec<PrintedRegion>,
    }
    #[derive(Deserialize)]
    struct PrintedRegion {
        page: u32,
        left: f64,
        top: f64,
        right: f64,
        bottom: f64,
    }
    if !record.findings().iter().any(|finding| finding.suggestion().is_some() || finding.code() == "row_missed") {
        return Vec::new();
    }
    let line: Line = serde_json::to_string(record).and_then(|json| serde_json::from_str(&json)).unwrap_or_default();
    let place = |finding: &Value| {
        let place = finding.pointer("/suggestion/location/places/0").or(finding.get("place"))?;
        let PrintedPlace { page, start, end, regions } = PrintedPlace::deserialize(place).ok()?;
        Some(Place(
            page,
            start,
            end,
            regions.iter().map(|it| (it.page, [it.left, it.top, it.right, it.bottom])).collect(),
        ))
    };
    line.findings.iter().map(place).collect()
}
