//! DOCX and XLSX files, which are ZIP archives of XML.

mod date_format;
mod docx;
mod number_format;
mod numbering;
mod package;
mod xlsx;

use extract_core::engine::source::{Input, InputFile, SourceError};

use self::package::Package;
use crate::task::refused;
use crate::tree::Element;

const DOCX: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
/// Office measures drawings in units of which this many make a centimetre.
const CENTIMETRE: u64 = 360_000;
const LARGE_PICTURE: &str = "the file has a large picture, which is not read: save it as PDF, and read that with OCR";
const OTHER_OBJECT: &str = "the file has a chart, a diagram or an embedded file, which is not read";

pub(crate) fn read(file: &InputFile) -> Result<Input, SourceError> {
    let mut package = Package::open(file.bytes())?;
    let links = package.links("")?;
    let Some(main) = links.iter().find(|link| link.kind == "officeDocument").map(|link| link.target.as_str()) else {
        return Err(match package.has("mimetype") {
            true => refused("an OpenDocument file or an e-book", "save it as DOCX, XLSX or PDF"),
            false => refused("a ZIP archive", "unpack it first"),
        });
    };
    if main.ends_with(".bin") {
        return Err(refused("an XLSB workbook", "save it as XLSX"));
    }
    let root = package.xml(main)?;
    match root.name.as_str() {
        "document" => Ok(docx::read(&mut package, main, &root)?.into_input().with_media_type(DOCX)),
        "workbook" => Ok(xlsx::read(&mut package, main, &root)?.into_input().with_media_type(XLSX)),
        _ => Err(refused("a presentation or a drawing", "save it as PDF")),
    }
}

/// Whether a drawing of this extent is larger than a logo or a signature.
fn is_large(extent: &Element) -> bool {
    let [width, height] = ["cx", "cy"].map(|side| extent.number::<u64>(side).unwrap_or(0));
    width >= 10 * CENTIMETRE && height >= 3 * CENTIMETRE / 2 || height >= 6 * CENTIMETRE
}

fn is_true(value: &str) -> bool {
    matches!(value, "1" | "true" | "on")
}

/// Whether a run of text, or a style, is marked as superscript.
fn is_superscript(owner: &Element) -> bool {
    owner.at(&["rPr", "vertAlign"]).and_then(|align| align.attribute("val")) == Some("superscript")
}
