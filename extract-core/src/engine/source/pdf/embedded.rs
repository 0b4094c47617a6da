//! The files that a PDF carries, such as the XML of a Factur-X invoice.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Object, Stream};

use super::streams::{self, Decoded};
use super::{Budget, SourceError, budget, document, strings};
use crate::engine::source::EmbeddedFile;

/// For all the files of one PDF together.
const MAX_MIB: usize = 64;
const MAX_FILES: usize = 1000;

/// Each embedded file once: those in the list of attachments, then those tied to the document or to a page.
pub(in crate::engine::source) fn embedded_files(
    bytes: &Arc<[u8]>,
    timeout: Duration,
) -> Result<Vec<EmbeddedFile>, SourceError> {
    let bytes = Arc::clone(bytes);
    budget::within(timeout, move |budget| read(&document::open(&bytes)?, budget))
}

fn read(pdf: &Pdf, budget: &Budget) -> Result<Vec<EmbeddedFile>, SourceError> {
    let damaged = || SourceError::unreadable("a file in the PDF is damaged: get a whole copy");
    let too_large = || SourceError::too_large(format!("the PDF holds more than {MAX_FILES} files or {MAX_MIB} MiB"));
    let (mut files, mut seen, mut room) = (Vec::new(), HashSet::new(), MAX_MIB << 20);
    for description in descriptions(pdf, budget) {
        // A description without data names a file outside the PDF.
        let Some(data) = description.get::<Dict<'_>>("EF") else { continue };
        let stream: Stream<'_> = data.get("UF").or_else(|| data.get("F")).ok_or_else(damaged)?;
        if !seen.insert(stream.obj_id()) {
            continue;
        }
        let bytes = match streams::decode(&stream, room) {
            Decoded::Whole(bytes) if files.len() < MAX_FILES => bytes,
            Decoded::Damaged(_) => return Err(damaged()),
            _ => return Err(too_large()),
        };
        room -= bytes.len();
        let name = strings::get(&description, "UF").or_else(|| strings::get(&description, "F")).unwrap_or_default();
        files.push(EmbeddedFile::new(&name, bytes));
    }
    Ok(files)
}

fn descriptions<'a>(pdf: &'a Pdf, budget: &Budget) -> Vec<Dict<'a>> {
    let dicts = |owner: &Dict<'a>, key: &str| -> Vec<Dict<'a>> {
        let array = owner.get::<Array<'a>>(key);
        let items = array.iter().flat_map(|array| document::items(array, pdf.xref()));
        items.flatten().filter_map(Object::into_dict).collect()
    };
    let catalog = document::catalog(pdf);
    let root = catalog.get::<Dict<'a>>("Names").and_then(|names| names.get::<Dict<'a>>("EmbeddedFiles"));
    let (mut found, mut nodes, mut seen) = (Vec::new(), Vec::from_iter(root), HashSet::new());
    while let Some(node) = nodes.pop() {
        budget.check();
        if seen.insert(node.data()) {
            found.extend(dicts(&node, "Names"));
            nodes.extend(dicts(&node, "Kids").into_iter().rev());
        }
    }
    found.extend(dicts(&catalog, "AF"));
    for page in pdf.pages().iter() {
        budget.check();
        found.extend(dicts(page.raw(), "AF"));
        found.extend(dicts(page.raw(), "Annots").iter().filter_map(|annotation| annotation.get::<Dict<'a>>("FS")));
    }
    found
}
