//! Scores one reply: which labelled values are right, and which of them the gates flagged.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use extract_core::__private::{Json, Number, Outcome, escape_segment};
use extract_core::ground::__private::folded;
use extract_core::{Report, Severity};
use serde::{Deserialize, Serialize};

use super::assignment::best_pairs;
use super::set::Case;

/// The code of the engine's finding. Saved runs are scored without the engine too.
pub(super) const PARTS_DISAGREE: &str = "parts_disagree";

/// What became of one document. A saved run holds it.
#[derive(Serialize, Deserialize)]
pub(super) struct Scored {
    pub(super) name: String,
    pub(super) accepted: bool,
    /// The codes of the findings that blocked it, or the kind of the model's failure.
    pub(super) stopped_by: BTreeSet<String>,
    pub(super) values: Vec<Value>,
    /// The least confidence of the second reader, unless something else stopped it.
    #[serde(skip)]
    pub(super) confidence: Option<f64>,
    /// The saved reply has them.
    #[serde(skip)]
    pub(super) tokens: Option<u64>,
}

impl Scored {
    /// Adds the finding that the engine gives where the parts of a long document differ.
    pub(super) fn disagree_at(&mut self, place: &str) {
        (self.accepted, self.confidence) = (false, None);
        self.stopped_by.insert(PARTS_DISAGREE.to_owned());
        let concerned = self.values.iter_mut().filter(|value| ancestors(&value.path).any(|path| path == place));
        concerned.for_each(|value| value.flag = Flag::Error);
    }

    /// Adds whether a split gave the document its own pages. That is a value of the whole, and so counts for any field.
    pub(super) fn split_into(&mut self, got: (u32, u32), label: (u32, u32)) {
        let shown = [label, got].map(|(first, last)| Some(format!("pages {first}-{last}")));
        self.values.push(Value {
            field: String::new(),
            path: String::new(),
            right: got == label,
            flag: Flag::None,
            shown,
        });
    }
}

/// One labelled value, or an item that the labels lack.
#[derive(Serialize, Deserialize)]
pub(super) struct Value {
    /// Its path, with `*` for each index.
    pub(super) field: String,
    /// Its path in the reply; that of its list, if its item is missing.
    pub(super) path: String,
    pub(super) right: bool,
    pub(super) flag: Flag,
    /// The label and the reply's value as JSON, where each exists.
    #[serde(skip)]
    pub(super) shown: [Option<String>; 2],
}

/// The gravest finding that concerns a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Flag {
    None,
    Warning,
    Error,
}

pub(super) fn reply(case: &Case, text: &str, outcome: &Outcome) -> Scored {
    let (json, flags) = (Json::parse(outcome.value.as_deref().unwrap_or(text)).ok(), Flags::new(&outcome.report));
    let mut values = Vec::new();
    compare(&case.labels, json.as_ref(), "", "", &mut values);
    for value in &mut values {
        // A reply of the wrong shape has no value at all, so none of its wrong ones can pass.
        value.flag = if outcome.value.is_none() && !value.right { Flag::Error } else { flags.at(&value.path) };
    }
    let errors = outcome.report.findings().iter().filter(|finding| finding.severity() == Severity::Error);
    let stopped_by = errors.map(|finding| match finding.rule().filter(|rule| *rule != finding.code()) {
        Some(rule) => format!("{rule} ({})", finding.code()),
        None => finding.code().to_owned(),
    });
    Scored {
        name: case.name.clone(),
        accepted: outcome.report.is_accepted(),
        stopped_by: stopped_by.collect(),
        values,
        confidence: None,
        tokens: None,
    }
}

/// The model gave no reply.
pub(super) fn failure(case: &Case, kind: &str) -> Scored {
    let mut values = Vec::new();
    compare(&case.labels, None, "", "", &mut values);
    values.iter_mut().for_each(|value| value.flag = Flag::Error);
    Scored {
        name: case.name.clone(),
        accepted: false,
        stopped_by: [format!("no reply ({kind})")].into(),
        values,
        confidence: None,
        tokens: None,
    }
}

/// The paths that findings point at or rest on.
struct Flags<'a>(HashMap<&'a str, Flag>);

impl<'a> Flags<'a> {
    fn new(report: &'a Report) -> Flags<'a> {
        let mut flags = HashMap::new();
        for finding in report.findings() {
            let flag = if finding.severity() == Severity::Error { Flag::Error } else { Flag::Warning };
            // A function may read its whole object; where it says what it points at, that is what it flags.
            let read = finding
                .__scope()
                .iter()
                .map(String::as_str)
                .filter(|read| ancestors(finding.path()).all(|path| path != *read));
            for path in read.chain([finding.path()]) {
                flags.entry(path).and_modify(|known: &mut Flag| *known = flag.max(*known)).or_insert(flag);
            }
        }
        Flags(flags)
    }

    fn at(&self, path: &str) -> Flag {
        ancestors(path).filter_map(|path| self.0.get(path).copied()).max().unwrap_or(Flag::None)
    }
}

/// `path`, and each that holds it.
pub(super) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}

/// The fields that `label` gives values for.
pub(super) fn fields(label: &Json) -> impl Iterator<Item = String> {
    let mut values = Vec::new();
    compare(label, None, "", "", &mut values);
    values.into_iter().map(|value| value.field)
}

fn compare(label: &Json, got: Option<&Json>, field: &str, path: &str, values: &mut Vec<Value>) {
    let value = |field: &str, path: &str, right, label: Option<&Json>, got: Option<&Json>| {
        let shown = [label, got].map(|json| json.map(Json::to_string));
        Value { field: field.to_owned(), path: path.to_owned(), right, flag: Flag::None, shown }
    };
    match label {
        Json::Object(members) => {
            for (key, label) in members {
                let (segment, member) = (escape_segment(key), got.and_then(|got| got.get(key)));
                let path = if member.is_some() { format!("{path}/{segment}") } else { path.to_owned() };
                compare(label, member, &format!("{field}/{segment}"), &path, values);
            }
        }
        Json::Array(labels)
            if !labels.is_empty() || got.and_then(Json::as_array).is_some_and(|items| !items.is_empty()) =>
        {
            let (items, field) = (got.and_then(Json::as_array).unwrap_or_default(), format!("{field}/*"));
            let partners = partners(labels, items);
            for (label, partner) in labels.iter().zip(&partners) {
                let path = partner.map_or(path.to_owned(), |at| format!("{path}/{at}"));
                compare(label, partner.and_then(|at| items.get(at)), &field, &path, values);
            }
            let paired: HashSet<usize> = partners.into_iter().flatten().collect();
            let extra = items.iter().enumerate().filter(|(at, _)| !paired.contains(at));
            values.extend(extra.map(|(at, item)| value(&field, &format!("{path}/{at}"), false, None, Some(item))));
        }
        _ => values.push(value(field, path, got.is_some_and(|got| plain(got) == plain(label)), Some(label), got)),
    }
}

/// The form in which equal values are the same: one spelling of each number and string, and sorted keys and items.
fn plain(json: &Json) -> Json {
    match json {
        Json::Number(digits) => Json::Number(Number::parse(digits).normalized().to_string()),
        Json::String(text) => Some(folded(text)).filter(|text| !text.is_empty()).map_or(Json::Null, Json::String),
        Json::Array(items) => {
            let mut items: Vec<Json> = items.iter().map(plain).collect();
            items.sort_by_cached_key(Json::to_string);
            Json::Array(items)
        }
        Json::Object(members) => {
            let mut members: Vec<_> = members.iter().map(|(key, value)| (key.clone(), plain(value))).collect();
            members.sort_by(|(one, _), (other, _)| one.cmp(other));
            Json::Object(members)
        }
        other => other.clone(),
    }
}

/// For each labelled item, the index of the reply's item that stands for it.
fn partners(labels: &[Json], items: &[Json]) -> Vec<Option<usize>> {
    let labelled: HashSet<&str> =
        labels.iter().filter_map(Json::as_object).flatten().map(|(key, _)| key.as_str()).collect();
    let comparable = |item: &Json| match plain(item) {
        Json::Object(members) => Json::object(members.into_iter().filter(|(key, _)| labelled.contains(key.as_str()))),
        other => other,
    };
    let [labels, items] = [labels, items].map(|list| list.iter().map(comparable).collect::<Vec<Json>>());

    // Equal items pair off at once, which leaves few for the search.
    let mut unpaired: HashMap<&Json, VecDeque<usize>> = HashMap::new();
    items.iter().enumerate().for_each(|(at, item)| unpaired.entry(item).or_default().push_back(at));
    let mut partners: Vec<Option<usize>> = labels.iter().map(|label| unpaired.get_mut(label)?.pop_front()).collect();
    let mut columns: Vec<usize> = unpaired.into_values().flatten().collect();
    columns.sort_unstable();
    let rows: Vec<usize> = (0..labels.len()).filter(|row| partners[*row].is_none()).collect();
    let row = |row: &usize| columns.iter().map(|column| likeness(&labels[*row], &items[*column])).collect();
    for (row, column) in best_pairs(&rows.iter().map(row).collect::<Vec<_>>()) {
        partners[rows[row]] = Some(columns[column]);
    }
    partners
}

/// How many of the label's values the item has.
fn likeness(label: &Json, item: &Json) -> i64 {
    match (label, item) {
        (Json::Object(members), _) => {
            members.iter().filter_map(|(key, label)| Some(likeness(label, item.get(key)?))).sum()
        }
        (Json::Array(labels), Json::Array(items)) if !labels.is_empty() => {
            labels.iter().filter_map(|label| items.iter().map(|item| likeness(label, item)).max()).sum()
        }
        _ => i64::from(label == item),
    }
}
