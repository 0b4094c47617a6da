//! What a model is asked about a file of unknown content, and what its answer must hold.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use crate::any::AnyDocument;
use crate::context::Need;
use crate::engine::judging::WrongShape;
use crate::engine::record::{FILES, OTHER, Part, RecordedFinding};
use crate::shape::{Body, Check, Constraint, Field, Named, Root, Shape, keyed};
use crate::{Document, Extract, Severity, Source};

const PROMPT: &str = "The file holds one document or several, one after the other. Say which documents it holds, and on \
    which pages. Every page belongs to exactly one document: leave none out, and give none twice. Two documents of the \
    same type are two entries. A page that continues a document, or is blank, belongs to the document before it.";
/// How many of a type's fields the model is told of.
const FIELDS_SHOWN: usize = 12;

/// The model's answer. It is not registered as a document type, so no command lists it.
#[derive(Extract)]
pub(super) struct Answer {
    #[extract(len = 1..)]
    documents: Vec<Found>,
}

#[derive(Extract)]
struct Found {
    r#type: String,
    first_page: u32,
    last_page: u32,
}

impl Document for Answer {
    type Context = ();
    const __ROOT: &'static Root = &Root { name: FILES, shape: Self::__SHAPE, ..Root::PLAIN };

    fn __lend(context: &()) -> &<Self::__Context as Need>::State {
        context
    }
}

impl Answer {
    pub(super) fn of(parts: impl IntoIterator<Item = (String, RangeInclusive<u32>)>) -> Answer {
        let found = |(r#type, pages): (String, RangeInclusive<u32>)| Found {
            r#type,
            first_page: *pages.start(),
            last_page: *pages.end(),
        };
        Answer { documents: parts.into_iter().map(found).collect() }
    }

    pub(super) fn read(reply: &str) -> Result<Answer, WrongShape> {
        Answer::parse(reply).map_err(|fault| fault.report().findings().iter().map(RecordedFinding::from).collect())
    }

    /// Fails unless each document is of one of `types` or `other`, and each of the `count` pages is in one document.
    pub(super) fn check(&self, types: &[&'static Root], count: u32) -> Result<(), WrongShape> {
        let mut faults = Vec::new();
        let mut fault = |code: &str, path: &str, message: String| {
            faults.push(RecordedFinding { gate: 2, ..RecordedFinding::new(Severity::Error, code, path, message) });
        };
        let mut in_order: Vec<(usize, &Found)> = self.documents.iter().enumerate().collect();
        in_order.sort_by_key(|(_, found)| found.first_page);
        let mut covered = 0;
        for (index, &Found { ref r#type, first_page, last_page }) in in_order {
            let path = format!("/documents/{index}");
            if names(types).all(|name| name != r#type) {
                let names = Vec::from_iter(names(types)).join(", ");
                fault("enum", &format!("{path}/type"), format!("expected one of {names}"));
            }
            if first_page == 0 || first_page > last_page || last_page > count {
                fault("pages", &path, format!("expected a first and a last page from 1 to {count}, in that order"));
                continue;
            }
            if first_page <= covered {
                fault("pages", &path, format!("expected each page once; page {first_page} is in two documents"));
            } else if first_page - 1 > covered {
                fault("pages", &path, format!("expected each page once; page {} is in no document", covered + 1));
            }
            covered = covered.max(last_page);
        }
        if covered < count {
            fault("pages", "/documents", format!("expected each page once; page {} is in no document", covered + 1));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    /// The parts of the file `file`, which has `count` pages, in the order of those.
    pub(super) fn parts(&self, file: &str, count: u32) -> Vec<Part> {
        let part = |found: &Found| Part::new(&found.r#type, &(found.first_page..=found.last_page), file, count);
        let mut parts: Vec<Part> = self.documents.iter().map(part).collect();
        parts.sort_by_key(|part| *part.pages().start());
        parts
    }
}

fn names<'a>(types: &'a [&'static Root]) -> impl Iterator<Item = &'static str> + 'a {
    types.iter().map(|root| root.name).chain([OTHER])
}

/// [`Answer`] as a document type whose prompt describes `types`, and whose schema allows only their names.
///
/// Schemas are made from constant shapes. So this one is leaked, once for each choice of types.
pub(super) fn document(types: &[&'static Root]) -> &'static AnyDocument {
    static MADE: Mutex<BTreeMap<String, &'static AnyDocument>> = Mutex::new(BTreeMap::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    made.entry(prompt(types)).or_insert_with_key(|prompt| {
        let check = Check::OneOfText(Vec::from_iter(names(types)).leak());
        let constraints = &*vec![Constraint { check, depth: 0, local: false, day: 0 }].leak();
        let found = with_first_field(Found::__SHAPE, |field| Field { constraints, ..*field });
        let shape = with_first_field(Answer::__SHAPE, |field| Field { shape: leak(Shape::List(found)), ..*field });
        let mut document = AnyDocument::of::<Answer>();
        document.root = leak(Root { prompt: prompt.clone().leak(), shape, ..*Answer::__ROOT });
        leak(document)
    })
}

/// The shape of a struct with its first field changed, and without the doc comment, which is not for the model.
fn with_first_field(shape: &'static Shape, change: impl FnOnce(&'static Field) -> Field) -> &'static Shape {
    let (Shape::Named(named), Some([first, rest @ ..])) = (shape, shape.fields()) else { return shape };
    let fields = [change(first)].into_iter().chain(rest.iter().map(|field| Field { ..*field }));
    let body = Body::Struct(Vec::from_iter(fields).leak());
    leak(Shape::Named(leak(Named { body, description: Field::PLAIN.description, ..**named })))
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn prompt(types: &[&'static Root]) -> String {
    let mut prompt = format!("{PROMPT}\n\nThe types are:");
    for root in types {
        let about = if let Shape::Named(named) = root.shape { named.description.text() } else { String::new() };
        let about = about.lines().next().map(|line| format!("{line} ")).unwrap_or_default();
        let fields = keyed(root.shape.fields().unwrap_or_default());
        let fields: Vec<&str> = fields.iter().take(FIELDS_SHOWN).map(|field| field.name).collect();
        let _ = write!(prompt, "\n- {}: {about}It states: {}.", root.name, fields.join(", "));
    }
    format!("{prompt}\n- {OTHER}: any document that is of none of these types.")
}

/// The text of each page under its number. A page of more than `length` bytes loses its middle, since it is the top
/// and the foot that tell where a document begins and ends.
pub(super) fn text(source: &Source, length: usize) -> String {
    let (mut text, count) = (String::new(), source.pages().len());
    for page in source.pages() {
        let own = source.text().get(page.range()).unwrap_or_default().trim();
        let _ = writeln!(text, "=== Page {} of {count} ===", page.number());
        if own.len() > length {
            let (top, foot) = (own.floor_char_boundary(length * 2 / 3), own.ceil_char_boundary(own.len() - length / 3));
            text.extend([own.get(..top).unwrap_or_default(), "\n[...]\n", own.get(foot..).unwrap_or_default()]);
        } else {
            text.push_str(own);
        }
        text.push_str("\n\n");
    }
    text
}
