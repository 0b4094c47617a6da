//! Joins the parts' lists. Equal values never make two items one: only the source can say that they are one row.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{is_silent, plain};
use crate::ground::Source;
use crate::ground::table::{Item, Printing, hash};
use crate::json::Json;
use crate::leaf::Scalar;
use crate::number::Number;

struct Row {
    value: Json,
    printing: Option<Printing>,
}

/// `lists` are in the order of their pages.
pub(super) fn join(source: &Source, lists: Vec<(RangeInclusive<u32>, Vec<Json>)>) -> Vec<Json> {
    let items = Vec::from_iter(lists.iter().map(|(pages, list)| (*pages.start(), list.iter().map(item).collect())));
    let (printings, usual) = (source.printings(&items), Usual::of(&items));
    let (mut rows, mut by_line) = (Vec::<Row>::new(), HashMap::<usize, usize>::new());
    for ((pages, list), printings) in lists.into_iter().zip(printings) {
        for (index, (value, printing)) in list.into_iter().zip(printings).enumerate() {
            let row = Row { value, printing };
            let twin = row.printing.as_ref().and_then(|printing| by_line.get(&printing.line)).copied();
            if let Some(twin) = twin.and_then(|at| rows.get_mut(at)).filter(|twin| Overlap::of(twin, &row).is_alike()) {
                // The part that has the row's page has seen more of it.
                if row.printing.is_some_and(|printing| pages.contains(&printing.page)) {
                    twin.value = fused(row.value, &twin.value, Texts::Keep);
                } else {
                    twin.value = fused(twin.value.clone(), &row.value, Texts::Keep);
                }
            } else if let Some(last) = rows.last_mut().filter(|last| index == 0 && runs_on(last, &row, &usual)) {
                last.value = fused(last.value.clone(), &row.value, Texts::Join);
            } else {
                by_line.extend(row.printing.as_ref().map(|printing| (printing.line, rows.len())));
                rows.push(row);
            }
        }
    }
    rows.into_iter().map(|row| row.value).collect()
}

/// Whether the first item of a part is the row that the part before ended with, or the rest of it.
fn runs_on(last: &Row, first: &Row, usual: &Usual) -> bool {
    let overlap = Overlap::of(last, first);
    if overlap.other_values > 0 {
        return false;
    }
    let is_printed_once = last.printing.as_ref().zip(first.printing.as_ref()).map(|(above, below)| {
        let shared = |printing: &Printing| overlap.shared.iter().filter(|it| printing.columns.contains(it)).count();
        let twice = overlap.shared.iter().filter(|it| above.columns.contains(it) && below.columns.contains(it)).count();
        2 * twice <= shared(above).min(shared(below))
    });
    let is_contained =
        overlap.other_texts == 0 && !overlap.shared.is_empty() && (overlap.only_last == 0 || overlap.only_first == 0);
    let is_piece = usual.is_lacking(&last.value) || usual.is_lacking(&first.value);
    is_printed_once.map_or(is_piece, |once| once && (is_contained || is_piece))
}

/// The fields that all items have, leaving aside those at the ends of the parts.
struct Usual(Vec<u64>);

impl Usual {
    fn of(parts: &[(u32, Vec<Item>)]) -> Usual {
        let inner = parts.iter().enumerate().flat_map(|(index, (_, items))| {
            let end = items.len().saturating_sub(usize::from(index + 1 < parts.len()));
            items.get(usize::from(index > 0)..end).unwrap_or_default()
        });
        let columns = inner.map(|item| Vec::from_iter(item.iter().map(|(column, _)| *column)));
        Usual(columns.reduce(|all, own| all.into_iter().filter(|it| own.contains(it)).collect()).unwrap_or_default())
    }

    fn is_lacking(&self, value: &Json) -> bool {
        let item = item(value);
        self.0.iter().any(|usual| item.iter().all(|(column, _)| column != usual))
    }
}

/// How the values of two items compare.
#[derive(Default)]
struct Overlap {
    /// The fields that are equal, or whose text is within the other's.
    shared: Vec<u64>,
    other_texts: usize,
    other_values: usize,
    only_last: usize,
    only_first: usize,
}

impl Overlap {
    fn of(last: &Row, first: &Row) -> Overlap {
        let (mut overlap, mut others) = (Overlap::default(), HashMap::<_, _>::from_iter(leaves(&first.value, 0)));
        for (column, value) in leaves(&last.value, 0) {
            match others.remove(&column).map(|other| (plain(value), plain(other))) {
                None => overlap.only_last += 1,
                Some((one, other)) if one == other => overlap.shared.push(column),
                Some((Json::String(one), Json::String(other))) if is_prose(&one) || is_prose(&other) => {
                    match has_words(&one, &other) || has_words(&other, &one) {
                        true => overlap.shared.push(column),
                        false => overlap.other_texts += 1,
                    }
                }
                Some(_) => overlap.other_values += 1,
            }
        }
        Overlap { only_first: others.len(), ..overlap }
    }

    fn is_alike(&self) -> bool {
        self.shared.len() >= self.other_texts + self.other_values
    }
}

/// A date or a code is never continued.
fn is_prose(text: &str) -> bool {
    text.contains(' ') || !text.contains(|c: char| c.is_ascii_digit())
}

/// Whether `text` begins or ends with the whole words of `piece`.
fn has_words(text: &str, piece: &str) -> bool {
    text.strip_prefix(piece).is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphanumeric()))
        || text.strip_suffix(piece).is_some_and(|rest| rest.ends_with(|c: char| !c.is_alphanumeric()))
}

/// What becomes of two texts of which neither holds the other.
#[derive(Clone, Copy, PartialEq)]
enum Texts {
    Keep,
    Join,
}

/// `value`, completed from `other`.
fn fused(value: Json, other: &Json, texts: Texts) -> Json {
    match (value, other) {
        (value, other) if is_silent(&value) && !is_silent(other) => other.clone(),
        (Json::Object(members), Json::Object(_)) => Json::object(members.into_iter().map(|(key, member)| {
            let member = fused(member, other.get(&key).unwrap_or(&Json::Null), texts);
            (key, member)
        })),
        (Json::Array(items), Json::Array(others)) if others.len() > items.len() => other.clone(),
        (value @ Json::String(_), Json::String(rest)) if !is_silent(other) => {
            let [one, two] = [&value, other].map(|text| plain(text).as_str().unwrap_or_default().to_owned());
            match texts {
                _ if has_words(&two, &one) => other.clone(),
                Texts::Join if one != two && !has_words(&one, &two) => {
                    Json::String(format!("{} {}", value.as_str().unwrap_or_default().trim_end(), rest.trim_start()))
                }
                _ => value,
            }
        }
        (value, _) => value,
    }
}

/// The scalars that say something, each with a number for the way to it.
fn leaves(value: &Json, way: u64) -> Vec<(u64, &Json)> {
    match value {
        Json::Object(members) => members.iter().flat_map(|(key, member)| leaves(member, hash((way, key)))).collect(),
        Json::Array(items) => items.iter().enumerate().flat_map(|(at, item)| leaves(item, hash((way, at)))).collect(),
        scalar => Vec::from_iter((!is_silent(scalar)).then_some((way, scalar))),
    }
}

fn item(value: &Json) -> Item {
    let scalar = |value: &Json| match value {
        Json::Number(digits) => Scalar::Number(Number::parse(digits)),
        Json::String(text) => {
            crate::format::rfc3339::date(text).map_or_else(|| Scalar::Text(text.clone()), Scalar::Date)
        }
        other => Scalar::Bool(*other == Json::Bool(true)),
    };
    leaves(value, 0).into_iter().map(|(column, value)| (column, scalar(value))).collect()
}
