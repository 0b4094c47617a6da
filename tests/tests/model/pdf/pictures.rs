//! A picture with writing has to be looked at. Logos, letterheads and backgrounds do not.

use extract_core::engine::source::Input;

use crate::pdf_writer::{Extras, SCAN, pdf, stream, text_at};

/// A picture with one pixel to a point, drawn at `x` and `y`, under a letter of `lines` lines.
fn letter_with([x, y, width, height]: [usize; 4], lines: u32, mut shade: impl FnMut(usize, usize) -> u8) -> Vec<u8> {
    let pixels: Vec<u8> = (0..width * height).map(|at| shade(at % width, at / width)).collect();
    let keys = format!("/Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceGray /BitsPerComponent 8");
    let text: String =
        (0..lines).map(|line| text_at(72, 700 - 14 * line, "We thank you for your order of 14 March")).collect();
    let content = format!("q {width} 0 0 {height} {x} {y} cm /Extra Do Q {text}");
    Extras { objects: vec![stream(&keys, &pixels)], ..Extras::default() }.pdf(&[&content])
}

/// Lines of words of five letters, each of them an L.
fn writing(x: usize, y: usize) -> u8 {
    if x % 56 < 35 && x % 7 < 5 && y % 16 < 8 && (x.is_multiple_of(7) || y % 16 == 7) { 0 } else { 255 }
}

fn is_sent(bytes: Vec<u8>) -> bool {
    let input = Input::from_bytes(bytes).unwrap();
    assert_eq!(input.warnings().len(), usize::from(input.file().is_some()), "{:?}", input.warnings());
    input.file().is_some()
}

#[test]
fn writing_that_the_text_lacks_sends_the_file() {
    let fax = "Received 17.03.2025 09:12 from +00 000 000000 to Accounts Payable, page 1 of 1";
    let letters = (0..80).map(|at| format!("q 1 0 0 1 {} 400 cm 0 0 m {} f Q ", 7 * at, "0 8 5 8 5 0 c ".repeat(12)));
    let cases = [
        ("a fax's header", pdf(&[&format!("{SCAN}{}", text_at(20, 785, fax))])),
        ("a long stamp", letter_with([0, 0, 600, 800], 3, writing)),
        ("a pasted table", letter_with([60, 400, 480, 64], 8, writing)),
        ("light on dark", letter_with([60, 400, 480, 64], 8, |x, y| 255 - writing(x, y))),
        ("on its side", letter_with([60, 200, 64, 300], 8, |x, y| writing(y, x))),
        ("outlines", pdf(&[&(text_at(72, 700, "Invoice") + &letters.collect::<String>())])),
    ];
    for (name, bytes) in cases {
        assert!(is_sent(bytes), "{name}");
    }
}

#[test]
fn an_ornament_is_no_scan() {
    let (mut random, letterhead) =
        (fastrand::Rng::with_seed(3), |x, y| if (90..720).contains(&y) { 250 } else { writing(x, y) });
    let grain: Vec<u8> = (0..100 * 70).map(|_| random.u8(..)).collect();
    let cases = [
        ("a logo", letter_with([420, 600, 120, 48], 8, writing)),
        ("a banner", letter_with([0, 720, 600, 64], 8, writing)),
        ("a letterhead", letter_with([0, 0, 600, 800], 8, letterhead)),
        ("a letterhead with one line", letter_with([0, 0, 600, 800], 1, letterhead)),
        ("a photograph", letter_with([100, 250, 400, 280], 8, |x, y| grain[y / 4 * 100 + x / 4])),
        ("a bar code", letter_with([100, 400, 300, 16], 8, |x, _| if x % 5 < 2 { 0 } else { 255 })),
    ];
    for (name, bytes) in cases {
        assert!(!is_sent(bytes), "{name}");
    }
}

#[test]
fn a_picture_over_a_word_hides_it() {
    let total = text_at(72, 700, "The total that is due") + &text_at(200, 700, "99.99");
    let pixels: Vec<u8> = (0..35 * 14).map(|at| writing(at % 35, at / 35)).collect();
    let patch = stream("/Subtype /Image /Width 35 /Height 14 /ColorSpace /DeviceGray /BitsPerComponent 8", &pixels);
    let content = format!("{total} 35 0 0 14 196 696 cm /Extra Do");
    let input = Input::from_bytes(Extras { objects: vec![patch], ..Extras::default() }.pdf(&[&content])).unwrap();
    assert_eq!((input.source().text(), input.file().is_some()), ("The total that is due", true));
}
