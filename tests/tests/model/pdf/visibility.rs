//! Only what shows is read.

use super::{assert_read_as, assert_warns};
use crate::pdf_writer::{SCAN, pdf, text_at};

/// A rectangle over the place of the second line.
const PATCH: &str = "70 676 100 14 re";

fn page(before: &str, after: &str) -> String {
    format!("{}q {before} {} Q {after}", text_at(72, 700, "Total 61.20"), text_at(72, 680, "Total 99.99"))
}

#[test]
fn hidden_text_is_left_out() {
    let cases = [
        page("0 0 10 10 re W n", ""),
        page("0 0 m 600 0 l 600 800 l W n", ""),
        page("", &format!("1 g {PATCH} f")),
        page("", &format!("{PATCH} f")),
        page("", "1 g 60 676 m 170 676 l 180 690 l 70 690 l f"),
        page("", "1 G 14 w 70 683 m 170 683 l S"),
        page("1 g", ""),
        page(&format!("0 0 1 rg {PATCH} f"), ""),
        page("3 Tr", ""),
        page("0.01 0 0 0.01 0 0 cm", ""),
    ];
    assert_read_as(cases.map(|content| (content, "Total 61.20")));
}

#[test]
fn text_that_shows_through_or_on_other_paint_is_read() {
    let cases = [
        page(&format!("{PATCH} W n"), ""),
        page(&format!("{PATCH} f 1 g"), ""),
        page("14 w 70 683 m 170 683 l S 1 g", ""),
        page("1 g 2 Tr", ""),
        page(&((676..690).map(|y| format!("70 {y} 100 1 re f ")).collect::<String>() + "1 g"), ""),
        page("q 100 0 0 14 70 676 cm /Picture Do Q 1 g", ""),
        page("", &format!("/Faint gs 1 1 0 rg {PATCH} f")),
        page("", &format!("{PATCH} S")),
        page("", &format!("60 600 300 200 re {PATCH} 70 696 100 14 re f*")),
        page("", "70 682.5 100 1 re f"),
    ];
    assert_read_as(cases.map(|content| (content, "Total 61.20\nTotal 99.99")));
}

#[test]
fn the_words_of_ocr_count_over_and_under_their_scan() {
    let line = "word ".repeat(20);
    let (words, line) = (text_at(72, 700, &line), line.trim());
    let whited_out = format!("{SCAN} 3 Tr {words}{} 1 g {PATCH} f", text_at(72, 680, "Total 99.99"));
    assert_read_as([(format!("{SCAN} 3 Tr {words}"), line), (format!("{words}{SCAN}"), line), (whited_out, line)]);
    assert_warns(pdf(&[&format!("3 Tr {words}")]), "only invisible text");
}
