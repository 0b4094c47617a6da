//! Builds an office file around XML, so that a fuzzer need not guess the checksums of an archive.

use std::io::{Cursor, Write as _};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// An archive of these parts, each named after its kind. The first is the main part, and it and any `worksheet` link to
/// all of them. A part of the kind `links` takes the place of the main part's links.
pub fn package(parts: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let link = |kind: &str, to: &str| format!("<Relationship Id='{kind}' Type='x/{kind}' Target='{to}.xml'/>");
    let list = |links: String| format!("<Relationships>{links}</Relationships>").into_bytes();
    let links = list(parts.iter().map(|(kind, _)| link(kind, kind)).collect());
    let (main, own_links) = (parts[0].0, parts.iter().find(|(kind, _)| *kind == "links"));
    let mut files = vec![
        (String::from("_rels/.rels"), list(link("officeDocument", main))),
        (format!("_rels/{main}.xml.rels"), own_links.map_or(&links, |(_, own)| own).clone()),
        (String::from("_rels/worksheet.xml.rels"), links),
    ];
    files.extend(parts.iter().map(|(kind, xml)| (format!("{kind}.xml"), xml.clone())));
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        // A path that stands twice is refused.
        if writer.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).is_ok() {
            writer.write_all(&content).expect("memory takes it");
        }
    }
    writer.finish().expect("memory takes it").into_inner()
}

/// A workbook of one cell with this type, content and number format.
pub fn workbook(kind: &str, content: &str, format: &str, counts_from_1904: bool) -> Vec<u8> {
    let main = format!("<workbook><workbookPr date1904='{counts_from_1904}'/><sheet id='worksheet'/></workbook>");
    let styles = format!(
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{}'/></numFmts>\
         <cellXfs><xf numFmtId='164'/></cellXfs></styleSheet>",
        escaped(format)
    );
    let sheet = format!("<worksheet><sheetData><row><c t='{kind}'>{content}</c></row></sheetData></worksheet>");
    package(&[("main", main.into()), ("styles", styles.into()), ("worksheet", sheet.into())])
}

/// `text` as XML and HTML write it.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#39;")
}
