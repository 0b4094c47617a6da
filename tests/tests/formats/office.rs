//! DOCX and XLSX files read as Word and Excel show them.

use std::io::{Cursor, Write as _};

use zip::write::SimpleFileOptions;

use crate::samples::{assert_fails, assert_warns, bytes, named, text};

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in parts {
        writer.start_file(*path, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Links to parts that are named after their kinds.
fn links(kinds: &[&str]) -> String {
    let link = |kind: &&str| format!(r#"<Relationship Id="{kind}" Type="x/{kind}" Target="{kind}.xml"/>"#);
    format!("<Relationships>{}</Relationships>", kinds.iter().map(link).collect::<String>())
}

/// A file with this main part, which links to parts of these kinds.
fn office(main: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let (to_main, to_parts) = (links(&["officeDocument"]), links(&Vec::from_iter(parts.iter().map(|part| part.0))));
    let paths: Vec<String> = parts.iter().map(|(kind, _)| format!("{kind}.xml")).collect();
    let mut all =
        vec![("_rels/.rels", &*to_main), ("officeDocument.xml", main), ("_rels/officeDocument.xml.rels", &to_parts)];
    all.extend(paths.iter().map(String::as_str).zip(parts.iter().map(|part| part.1)));
    archive(&all)
}

fn docx(paragraph: &str) -> Vec<u8> {
    office(&format!("<w:document><w:body><w:p>{paragraph}</w:p></w:body></w:document>"), &[])
}

/// A workbook of one cell, in a format that is given by its code or by its number.
fn xlsx(cell: &str, format: &str) -> Vec<u8> {
    let id = format.strip_prefix("id ").unwrap_or("164");
    let styles = format!(
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{format}'/></numFmts>\
         <cellXfs><xf numFmtId='{id}'/></cellXfs></styleSheet>"
    );
    let sheet = format!("<worksheet><sheetData><row><c>{cell}</c></row></sheetData></worksheet>");
    office("<workbook><sheet name='A' r:id='worksheet'/></workbook>", &[("styles", &styles), ("worksheet", &sheet)])
}

#[test]
fn a_docx_of_libreoffice_has_its_table_and_its_list() {
    let table = "| Item | Debit | Credit |\n| Nails | 30.00 | |\n| Refund | | 6.20 |\n| Total | | 23.80 |";
    let expected = format!("Miller & Sons\nBill R-1042 of 2025-03-17\n{table}\n1. Pay within a month");
    assert_eq!(text("upload", bytes("libreoffice.docx")), expected);
}

#[test]
fn an_xlsx_of_libreoffice_shows_its_formats_and_nothing_hidden() {
    let expected = "| Item | Date | Debit | Credit |\n| Nails | 04.03.2025 | 1,234.50 € | |\n\
                    | Refund | 17 Mar 2025 | | (0.30) |\n| Total | | 1234.20 | 19% |";
    assert_eq!(text("book.xlsx", bytes("libreoffice.xlsx")), expected);
}

#[test]
fn a_cell_reads_as_it_is_displayed() {
    for (value, format, shown) in [
        ("0.30000000000000004", "General", "0.3"),
        ("4006381333931", "General", "4006381333931"),
        ("1.005", "0.00", "1.01"),
        ("-1234.5", "id 4", "-1,234.50"),
        ("-8.25", "0.00;[Red]0.00", "-8.25"),
        ("-8.25", "0.00;0.00 \"CR\"", "8.25 CR"),
        ("-0.001", "0.00", "0.00"),
        ("5.5511151231257827E-17", "0.00", "0.00"),
        ("-4e-18", "0.00\" kg\"", "0.00 kg"),
        ("1e-300", "id 4", "0.00"),
        ("-5.5511151231257827E-17", "General", "0"),
        ("-1234.5", r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#, "$ (1,234.50)"),
        ("417", "\"INV-\"00000", "INV-00417"),
        ("0.075", "0.0%", "7.5%"),
        ("1234567", "#,##0,", "1,235"),
        ("45720", "id 14", "2025-03-04"),
        ("45720", "[$-409]mmmm\\ d\\,\\ yyyy;@", "March 4, 2025"),
        ("45720", "[$-407]d/\\ mmmm\\ yyyy;@", "4. March 2025"),
        ("45720.75", "m/d/yy h:mm AM/PM", "3/4/25 6:00 PM"),
        ("1.5", "[h]:mm", "36:00"),
    ] {
        assert_eq!(text("a.xlsx", xlsx(&format!("<v>{value}</v>"), format)), shown, "{format}");
    }
    assert_warns("a.xlsx", xlsx("<f>SUM(B1:B9)</f><v/>", "0.00"), "formulas have no stored result");
}

#[test]
fn a_date_in_iso_8601_keeps_its_day_around_the_leap_day_that_excel_makes_up() {
    for day in ["1900-01-01", "1900-02-28", "1900-03-01", "2025-03-04"] {
        assert_eq!(text("a.xlsx", xlsx(&format!(r#"</c><c t="d"><v>{day}</v>"#), "id 14")), day);
    }
}

#[test]
fn deleted_and_hidden_text_is_left_out_and_margins_are_read() {
    let changed = "<w:r><w:t>Total </w:t></w:r><w:del><w:r><w:delText>9.99</w:delText></w:r></w:del>\
                   <w:r><w:rPr><w:vanish/></w:rPr><w:t>7.77</w:t></w:r>\
                   <w:ins><w:r><w:t>8.</w:t></w:r><w:r><w:instrText>SUM</w:instrText><w:t>25</w:t></w:r></w:ins>";
    assert_eq!(text("a.docx", docx(changed)), "Total 8.25");
    let part = |root: &str, text: &str| format!("<{root}><p><r><t>{text}</t></r></p></{root}>");
    let margins = [("footer", &*part("ftr", "IBAN")), ("header", &part("hdr", "Miller"))];
    assert_eq!(text("a.docx", office(&part("document", "Total"), &margins)), "Miller\n\nTotal\n\nIBAN");
}

#[test]
fn a_pasted_picture_gives_a_warning_and_a_logo_none() {
    let with_picture = |cm: u32| {
        let side = cm * 360_000;
        docx(&format!("<r><t>Bill</t><drawing><inline><extent cx='{side}' cy='{side}'/><pic/></inline></drawing></r>"))
    };
    assert_eq!(text("a.docx", with_picture(3)), "Bill");
    assert_warns("a.docx", with_picture(12), "a large picture");
    assert_warns("a.docx", docx("<r><object><OLEObject/></object></r>"), "an embedded file");
}

#[test]
fn other_archives_and_damaged_ones_are_refused() {
    assert_fails(named("a.zip", archive(&[("a.pdf", "")])).decode(), "unsupported", "a ZIP archive");
    assert_fails(named("a.odt", archive(&[("mimetype", "")])).decode(), "unsupported", "OpenDocument");
    assert_fails(named("a.pptx", office("<presentation/>", &[])).decode(), "unsupported", "a presentation");
    assert_fails(named("a.docx", &bytes("libreoffice.docx")[..3000]).decode(), "unreadable", "damaged");
    assert_fails(named("a.docx", docx("<r><t>&own;</t></r>")).decode(), "unreadable", "damaged");
    assert_fails(named("a.docx", docx(&("<r>".repeat(300) + &"</r>".repeat(300)))).decode(), "unreadable", "damaged");
}

#[test]
fn an_archive_that_says_it_inflates_past_the_limit_is_not_inflated() {
    let mut file = archive(&[("_rels/.rels", "<Relationships/>")]);
    let entry = file.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    file[entry + 24..entry + 28].copy_from_slice(&(65_u32 << 20).to_le_bytes());
    assert_fails(named("a.docx", file).decode(), "too_large", "64 MiB");
}

#[test]
fn raised_cents_and_fractions_do_not_run_into_other_digits() {
    let styles = r#"<styles><style styleId="up"><rPr><vertAlign val="superscript"/></rPr></style></styles>"#;
    for raising in [r#"<rStyle val="up"/>"#, r#"<position val="8"/>"#] {
        let body = format!("<document><p><r><t>$12</t></r><r><rPr>{raising}</rPr><t>50</t></r></p></document>");
        assert_eq!(text("a.docx", office(&body, &[("styles", styles)])), "$12^50");
    }
    assert_eq!(text("a.docx", docx("<f><num><r><t>1</t></r></num><den><r><t>2</t></r></den></f>")), "1/2");
    let runs = r#"<r><t>$12</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>50</t></r>"#;
    assert_eq!(text("a.xlsx", xlsx(&format!(r#"</c><c t="inlineStr"><is>{runs}</is>"#), "General")), "$12^50");
}

#[test]
fn a_zero_that_holds_the_place_of_a_result_is_not_read() {
    let sheet = "<worksheet><sheetData><row><c><v>4</v></c><c><f>A1*2</f><v>0</v></c></row></sheetData></worksheet>";
    let workbook = |more: &str| {
        office(
            &format!(r#"<workbook><sheets><sheet id="worksheet"/></sheets>{more}</workbook>"#),
            &[("worksheet", sheet)],
        )
    };
    assert_warns("a.xlsx", workbook(r#"<calcPr fullCalcOnLoad="1"/>"#), "no stored result");
    assert_eq!(text("a.xlsx", workbook("")), "| 4 | 0 |");
}
