//! Opens a PDF, and checks that its pages are the whole document.

use hayro_interpret::hayro_syntax::object::{Array, Dict, MaybeRef, Object};
use hayro_interpret::hayro_syntax::xref::XRef;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use super::SourceError;

const END: &[u8] = b"%%EOF";

pub(super) fn open(bytes: &[u8]) -> Result<Pdf, SourceError> {
    let whole = without_padding(bytes);
    let pdf = Pdf::new(whole.unwrap_or(bytes).to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            SourceError::unreadable("the PDF needs a password: save a copy without one")
        }
        _ => damaged(),
    })?;
    // The parser rebuilds what it can of a broken download, which would lose pages without a word.
    if whole.is_none() {
        return Err(SourceError::unreadable("the PDF is damaged, as its end is missing: get a whole copy"));
    }
    if pdf.pages().is_empty() { Err(damaged()) } else { Ok(pdf) }
}

/// The bytes up to the last end mark. There are none if objects follow it, as the file was then cut in a later part.
fn without_padding(bytes: &[u8]) -> Option<&[u8]> {
    let (whole, rest) = bytes.split_at_checked(bytes.windows(END.len()).rposition(|five| five == END)? + END.len())?;
    let is_object = |six: &[u8]| six == b" 0 obj" || six == b"endobj";
    // A file that was written over a longer one keeps that one's tail, which does not begin with an object.
    let next = rest.trim_ascii_start();
    let goes_on =
        next.first().is_some_and(|byte| byte.is_ascii_digit() || *byte == b'%') || next.starts_with(b"endstream");
    (!(goes_on && next.windows(6).any(is_object))).then_some(whole)
}

pub(super) fn catalog(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

/// The items of an array, with `None` for each that is missing. The array's own iterator stops at the first of those.
pub(super) fn items<'a>(array: &Array<'a>, xref: &'a XRef) -> impl Iterator<Item = Option<Object<'a>>> + use<'a> {
    array.raw_iter().map(|item| match item {
        MaybeRef::Ref(id) => xref.get(id.into()),
        MaybeRef::NotRef(object) => Some(object),
    })
}

/// What the file holds beyond its pages. It is an error if the pages are only a notice to use another viewer.
pub(super) fn warnings(pdf: &Pdf) -> Result<Vec<String>, SourceError> {
    let catalog = catalog(pdf);
    let form: Dict<'_> = catalog.get("AcroForm").unwrap_or_default();
    let is_xfa = form.contains_key("XFA");
    if is_xfa && catalog.get("NeedsRendering") == Some(true) {
        return Err(SourceError::unsupported(
            "the PDF is an XFA form, whose content is not on its pages: print it to a new PDF from Adobe Reader",
        ));
    }
    let has_fields = form.get::<Array<'_>>("Fields").is_some_and(|fields| fields.raw_iter().next().is_some());
    let stated = catalog.get::<Dict<'_>>("Pages").and_then(|tree| tree.get::<usize>("Count")).unwrap_or(0);
    let found = pdf.pages().len();
    let warnings = [
        (is_xfa && !has_fields).then(|| String::from("the PDF holds an XFA form, which is not read")),
        (catalog.contains_key("Collection"))
            .then(|| String::from("the PDF is a portfolio, and only its cover is read, not the files in it")),
        (found < stated).then(|| format!("the PDF is damaged: only {found} of its {stated} pages are found")),
    ];
    Ok(warnings.into_iter().flatten().collect())
}

pub(super) fn damaged() -> SourceError {
    SourceError::unreadable("the PDF is damaged, or is not a PDF: get a whole copy, or print it to a new PDF")
}
