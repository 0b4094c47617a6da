//! Small PDFs, written from the content of their pages.

/// A picture over the whole page.
pub const SCAN: &str = "q 600 0 0 800 0 0 cm /Picture Do Q ";

/// Text in 10-point Helvetica, with its baseline `y` points above the foot of the page.
pub fn text_at(x: u32, y: u32, text: &str) -> String {
    format!("BT /Plain 10 Tf {x} {y} Td ({text}) Tj ET ")
}

/// Pages of 600 by 800 points.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    Extras::default().pdf(pages)
}

/// As [`pdf`], with more keys for each page and for each page's content.
pub fn pdf_with(page: &str, content: &str, pages: &[&str]) -> Vec<u8> {
    Extras { page, content, ..Extras::default() }.pdf(pages)
}

pub fn stream(keys: &str, data: &[u8]) -> Vec<u8> {
    [format!("<< {keys} /Length {} >>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

/// `data` for the filter `FlateDecode`, in one block that is stored as it is.
pub fn deflated(data: &[u8]) -> Vec<u8> {
    let length = u16::try_from(data.len()).unwrap();
    let (low, high) = data.iter().fold((1, 0), |(low, high), byte| {
        let low = (low + u32::from(*byte)) % 65521;
        (low, (high + low) % 65521)
    });
    [&[0x78, 1, 1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), data, &(high << 16 | low).to_be_bytes()]
        .concat()
}

/// More keys for the catalog, for each page and for each page's content, and more objects.
#[derive(Default)]
pub struct Extras<'a> {
    pub catalog: &'a str,
    pub page: &'a str,
    pub content: &'a str,
    /// In a file of one page they are numbered from 9, and `/Extra Do` draws the first.
    pub objects: Vec<Vec<u8>>,
}

impl Extras<'_> {
    /// The fonts `/Hebrew` and `/Mapped` give the first Hebrew letters for a, b and c, a soft hyphen for d, and private
    /// codes for p to y and for the hyphen. `/Unmapped` gives no text for x, and `/Standard` has loose accents. The form
    /// `/Loop` draws itself twice, and the state `/Faint` paints at half strength.
    pub fn pdf(&self, pages: &[&str]) -> Vec<u8> {
        let font = |encoding: &str| format!("<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica {encoding} >>");
        let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 7 + 2 * page)).collect();
        let mut objects = vec![
            format!("<< /Type /Catalog /Pages 2 0 R {} >>", self.catalog).into_bytes(),
            format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 600 800] >>", pages.len()).into_bytes(),
            format!(
                "<< /Font << /Plain {} /Hebrew {mapped} /Mapped {mapped} /Unmapped {} /Standard {} >> \
                 /XObject << /Picture 4 0 R /Loop 5 0 R /Extra 9 0 R >> /ExtGState << /Faint << /ca 0.5 >> >> >>",
                font("/Encoding /WinAnsiEncoding"),
                font("/Encoding << /Differences [120 /g120] >>"),
                font(""),
                mapped = font("/ToUnicode 6 0 R"),
            )
            .into_bytes(),
            stream("/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8", b"abcd"),
            stream("/Subtype /Form /BBox [0 0 600 800] /Resources 3 0 R", b"/Loop Do /Loop Do"),
            stream(
                "",
                b"begincmap 1 begincodespacerange <00> <FF> endcodespacerange 4 beginbfrange <2D> <2D> <E02D> \
                  <61> <63> <05D0> <64> <64> <00AD> <70> <79> <E000> endbfrange endcmap",
            ),
        ];
        for content in pages {
            let (next, keys) = (objects.len() + 2, self.page);
            // The spaces leave room for a test to write other contents.
            let page = format!("<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents {next} 0 R        {keys} >>");
            objects.extend([page.into_bytes(), stream(self.content, content.as_bytes())]);
        }
        objects.extend_from_slice(&self.objects);
        let (mut file, size) = (b"%PDF-1.7\n".to_vec(), objects.len() + 1);
        let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
        for (object, number) in objects.iter().zip(1..) {
            table += &format!("{:010} 00000 n \n", file.len());
            file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
        }
        let end = format!("{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
        [file, end.into_bytes()].concat()
    }
}
