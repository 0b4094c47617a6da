//! Small PDFs, written from the content of their pages.

/// A picture over the whole page.
pub const SCAN: &str = "q 600 0 0 800 0 0 cm /Picture Do Q ";

/// Text in 10-point Helvetica, with its baseline `y` points above the foot of the page.
pub fn text_at(x: u32, y: u32, text: &str) -> String {
    format!("BT /Plain 10 Tf {x} {y} Td ({text}) Tj ET ")
}

/// Pages of 600 by 800 points.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    pdf_with("", "", pages)
}

/// As [`pdf`], with more keys for each page and for each page's content. `/Hebrew` maps a, b and c to the first letters
/// of that script, `/Unmapped` gives no text for x, and the form `/Loop` draws itself twice.
pub fn pdf_with(page_keys: &str, content_keys: &str, pages: &[&str]) -> Vec<u8> {
    let stream = |keys: &str, data: &str| format!("<< {keys} /Length {} >>\nstream\n{data}\nendstream", data.len());
    let font = |encoding: &str| format!("<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica {encoding} >>");
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 7 + 2 * page)).collect();
    let mut objects = vec![
        String::from("<< /Type /Catalog /Pages 2 0 R >>"),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 600 800] >>", pages.len()),
        format!(
            "<< /Font << /Plain {} /Hebrew {} /Unmapped {} >> /XObject << /Picture 4 0 R /Loop 5 0 R >> >>",
            font("/Encoding /WinAnsiEncoding"),
            font("/ToUnicode 6 0 R"),
            font("/Encoding << /Differences [120 /g120] >>"),
        ),
        stream("/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8", "abcd"),
        stream("/Subtype /Form /BBox [0 0 600 800] /Resources 3 0 R", "/Loop Do /Loop Do"),
        stream(
            "",
            "begincmap 1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <61> <63> <05D0> endbfrange endcmap",
        ),
    ];
    for content in pages {
        let next = objects.len() + 2;
        objects.push(format!("<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents {next} 0 R {page_keys} >>"));
        objects.push(stream(content_keys, content));
    }
    let (mut file, size) = (String::from("%PDF-1.7\n"), objects.len() + 1);
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len()).into_bytes()
}
