//! Fields, ticks and notes are read as a viewer shows them.

use super::{assert_read_as, assert_warns, text_of};
use crate::pdf_writer::{Extras, stream, text_at};

/// A page that says `Total`, with one annotation beside that. Object 9 is an appearance that shows `old`.
fn annotated(catalog: &str, keys: &str) -> Vec<u8> {
    let page = format!("/Annots [<< /Rect [110 696 250 710] {keys} >>]");
    let appearance = stream("/Subtype /Form /BBox [0 0 140 14] /Resources 3 0 R", text_at(2, 4, "old").as_bytes());
    Extras { catalog, page: &page, objects: vec![appearance], ..Extras::default() }.pdf(&[&text_at(72, 700, "Total")])
}

#[test]
fn a_field_shows_its_value() {
    let stale = "/AcroForm << /NeedAppearances true >>";
    let cases = [
        ("", "/FT /Tx /V (61.20)", "Total  61.20"),
        ("", "/Parent << /FT /Tx /V <FEFF20AC00200035> >>", "Total  € 5"),
        ("", "/FT /Tx /V (61.20) /AP << /N 9 0 R >>", "Total  old"),
        (stale, "/FT /Tx /V (61.20) /AP << /N 9 0 R >>", "Total  61.20"),
        ("", "/FT /Tx /V (61.20) /F 2", "Total"),
        ("", "/FT /Tx /V (secret) /Ff 8192", "Total"),
        ("", "/FT /Ch /V (e) /Opt [[(d) (Dollars)] [(e) (Euros)]]", "Total  Euros"),
        ("", "/FT /Btn /V /Yes", "Total  ☑"),
        ("", "/FT /Btn /AS /Yes /AP << /N << /Yes 9 0 R >> >>", "Total  ☑"),
        ("", "/FT /Btn /AS /Off /AP << /N << /Yes 9 0 R >> >>", "Total  ☐"),
        ("", "/Parent << /FT /Btn /Ff 32768 /V /Card >> /AP << /N << /Cash 9 0 R >> >>", "Total  ☐"),
    ];
    let found = cases.map(|(catalog, keys, _)| text_of(annotated(catalog, &format!("/Subtype /Widget {keys}"))));
    assert_eq!(found, cases.map(|(.., text)| text));
}

#[test]
fn a_typed_note_is_read_once_and_a_closed_one_is_a_warning() {
    assert_eq!(text_of(annotated("", "/Subtype /FreeText /Contents (now 19.80)")), "Total  now 19.80");
    assert_eq!(text_of(annotated("", "/Subtype /FreeText /Contents (old) /AP << /N 9 0 R >>")), "Total  old");
    assert_eq!(text_of(annotated("", "/Subtype /Link /Contents (Our shop)")), "Total");
    assert_warns(annotated("", "/Subtype /Text /Contents (now 19.80)"), "a comment or a stamp");
    assert_warns(annotated("", "/Subtype /Stamp /Name /Draft"), "a comment or a stamp");
}

#[test]
fn an_annotation_hides_text_only_if_it_is_opaque() {
    let under = |keys: &str| {
        let page = format!("/Annots [<< /Rect [110 696 250 710] {keys} >>]");
        let objects = vec![stream("/Subtype /Form /BBox [0 0 1 1]", b"1 1 0 rg 0 0 1 1 re f")];
        text_of(
            Extras { page: &page, objects, ..Extras::default() }
                .pdf(&[&(text_at(72, 700, "Total") + &text_at(120, 700, "5"))]),
        )
    };
    assert_eq!(under("/Subtype /Square /IC [1 1 1]"), "Total");
    assert_eq!(under("/Subtype /Square /AP << /N 9 0 R >>"), "Total");
    assert_eq!(under("/Subtype /Square /CA 0.4 /AP << /N 9 0 R >>"), "Total  5");
    assert_eq!(under("/Subtype /Highlight /AP << /N 9 0 R >>"), "Total  5");
}

#[test]
fn a_tick_that_is_drawn_as_a_line_is_read() {
    let label = text_at(72, 700, "Paid");
    assert_read_as([
        (format!("{label} 120 704 m 123 700 l 129 709 l S"), "Paid  ✓"),
        (format!("{label} 120 706 m 124 700 l 128 706 l S"), "Paid"),
    ]);
}
