//! Findings in a clerk's words, made from labels and values. They hold document data, so they are made only on request.

mod expression;
mod label;
mod phrase;
mod rule;
mod value;

use std::cell::OnceCell;

pub use label::label_at;
pub(crate) use rule::authored;
#[cfg(feature = "engine")]
pub(crate) use value::quoted;

use crate::document::Document;
use crate::json::Json;
use crate::report::{Finding, Report};
use crate::rules::MissedRow;
use crate::shape::Root;
use label::Spot;

/// The most characters of a missed row that words quote.
const QUOTED: usize = 200;

impl Report {
    /// Each of the [`findings`](Self::findings) in a clerk's words, in the same order. `reply` is the text that the
    /// gates read, or the value's `to_json()`.
    ///
    /// The words are the rule's `explain` or what its function said, and are otherwise made from the labels and values.
    /// Unlike the report itself, they hold document data: they are for a person's eyes, not for a log.
    ///
    /// ```
    /// use extract_core::prelude::*;
    ///
    /// #[derive(Debug, Extract)]
    /// #[extract(document = "receipt", rule(adds_up: net + tax == total))]
    /// struct Receipt {
    ///     net: Decimal,
    ///     #[extract(label = "VAT")]
    ///     tax: Decimal,
    ///     total: Decimal,
    /// }
    ///
    /// let reply = r#"{"net": 10.00, "tax": 1.90, "total": 19.10}"#;
    /// assert_eq!(
    ///     Receipt::accept(reply).unwrap_err().report().words::<Receipt>(reply),
    ///     ["Total is 19.10, but Net (10.00) + VAT (1.90) is 11.90. The difference is 7.20."],
    /// );
    /// ```
    pub fn words<T: Document>(&self, reply: impl AsRef<[u8]>) -> Vec<String> {
        let words = Words::new(T::__ROOT, reply.as_ref());
        self.findings().iter().map(|finding| words.of(finding)).collect()
    }
}

/// Puts the findings of one text in words. It reads the text once, when the first words are asked for.
pub struct Words<'a> {
    root: &'static Root,
    text: &'a [u8],
    value: OnceCell<Option<Json>>,
}

impl<'a> Words<'a> {
    /// `text` is what the gates read, or its wire form.
    pub fn new(root: &'static Root, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Words<'a> {
        Words { root, text: text.as_ref(), value: OnceCell::new() }
    }

    /// One or more whole sentences about `finding`.
    pub fn of(&self, finding: &Finding) -> String {
        // The text may be past the input limit, so it is not read.
        if finding.gate == 1 {
            return format!("The data cannot be read: {}.", finding.message);
        }
        if let Some(row) = &finding.row {
            return self.of_row(&finding.path, row);
        }
        match &finding.origin {
            Some(origin) => authored(finding).unwrap_or_else(|| rule::made(self, finding, origin)),
            None => self.of_field(finding),
        }
    }

    fn spot(&self, pointer: &str) -> Spot<'_> {
        Spot::find(self.root, pointer, self.value.get_or_init(|| Json::parse(self.text).ok()).as_ref())
    }

    /// `path` is where the row would be inserted.
    fn of_row(&self, path: &str, row: &MissedRow) -> String {
        let (list, index) = path.rsplit_once('/').unwrap_or_default();
        let at = if index == "0" { "before the first row".to_owned() } else { format!("after row {index}") };
        let words = Vec::from_iter(row.text.split_whitespace().filter(|word| *word != "|")).join(" ");
        let (shown, more) = words.char_indices().nth(QUOTED).map_or((&*words, ""), |(end, _)| (&words[..end], "…"));
        let shown = shown.replace(|c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}'), "");
        format!("{} lacks a row {at}. Page {} prints “{shown}{more}”.", self.spot(list).label, row.place.page())
    }

    /// A finding of gate 2, or one of `needed`, `grounded` or `identifier`.
    fn of_field(&self, finding: &Finding) -> String {
        let spot = self.spot(&finding.path);
        let (label, stated) = (&spot.label, spot.stated());
        let expected = finding.message.strip_prefix("expected ").unwrap_or(&finding.message);
        match finding.code {
            "missing_key" => format!("{label} is missing."),
            "duplicate_key" => format!("{label} is given twice."),
            "unknown_key" => format!("{label} has an entry that does not belong there."),
            "unique" => match repeated_rows(expected) {
                Some((earlier, later)) => format!("Rows {earlier} and {later} of {label} are the same."),
                None => format!("Two rows of {label} are the same."),
            },
            "length" | "scale" => format!("{stated}, but should have {}.", expected.replace(" item", " row")),
            "type" => format!("{stated}, but should be {}.", expected.split(", found ").next().unwrap_or(expected)),
            "enum" | "variant" => format!("{stated}, but should be {}.", spot.choices().as_deref().unwrap_or(expected)),
            "not_found" => format!("{label} is needed, but was not found."),
            "not_in_source" => format!("{stated}, but the document does not print that."),
            "ambiguous" => format!("{stated}, but what the document prints can also be read another way."),
            "unchecked" if finding.path.is_empty() => {
                "The rules cannot be checked, because the data that they compare with was not given.".to_owned()
            }
            "unchecked" if finding.message.contains("missed rows") => {
                format!("{label} cannot be checked for missed rows, as its rows were not found in the document's text.")
            }
            "unchecked" => format!("{stated}, but there is no text of the document to check that against."),
            _ => format!("{stated}, but should be {expected}."),
        }
    }
}

/// The two rows that a message of `unique` names, counted from 1.
fn repeated_rows(message: &str) -> Option<(usize, usize)> {
    let mut rows = message.split(' ').filter_map(|word| word.parse::<usize>().ok()?.checked_add(1));
    rows.next().zip(rows.next())
}

fn capitalized(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Such as `a, b or c`.
fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}
