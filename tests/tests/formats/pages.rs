//! Pictures of pages, and what a model is sent that does not take the file itself.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use extract_core::engine::Engine;
use extract_core::engine::model::Client;
use extract_core::engine::source::InputFile;
use extract_core::engine::store::Sqlite;
use extract_formats::Formats;
use extract_tests::loopback::{Received, Reply, Server};
use image::GrayImage;
use serde_json::{Value, json};

use crate::documents::Bill;
use crate::pdf_writer::{SCAN, pdf, pdf_with, text_at};
use crate::samples::{REPLY, assert_fails, blank, bytes, named, sample};

fn drawn(file: &InputFile, page: u32, side: u32) -> GrayImage {
    let image = Formats::new().page_image(file, page, side).unwrap();
    let size = (image.width(), image.height());
    let pixels = image::load_from_memory(&image.into_bytes()).unwrap().into_luma8();
    assert_eq!(pixels.dimensions(), size);
    pixels
}

#[test]
fn every_form_of_one_page_is_drawn_alike() {
    let upright = drawn(&sample("upright.png"), 1, 178);
    let ink = upright.iter().filter(|grey| **grey < 165).count();
    for name in ["exif.jpg", "upright.gif", "group3.tif", "group4.tif", "lzw.tif", "jpeg.tif", "scan.pdf"] {
        let page = drawn(&sample(name), 1, 178);
        assert_eq!(page.dimensions(), (178, 117), "{name}");
        let unlike = page.iter().zip(upright.iter()).filter(|(one, other)| one.abs_diff(**other) > 90).count();
        assert!(5 * unlike < ink, "{name}: {unlike} pixels differ, and {ink} have ink");
    }
}

#[test]
fn pages_are_counted_and_turned_as_a_viewer_turns_them() {
    let formats = Formats::new();
    let counts =
        ["group4.tif", "scan.pdf", "exif.jpg", "bill.html"].map(|name| formats.page_count(&sample(name)).unwrap());
    assert_eq!(counts, [2, 2, 1, 0]);
    assert_eq!(drawn(&sample("group4.tif"), 2, 178).dimensions(), (117, 178));
    for (name, page) in [("group4.tif", 3), ("group4.tif", 0), ("scan.pdf", 3), ("exif.jpg", 2), ("bill.html", 1)] {
        assert_fails(formats.page_image(&sample(name), page, 100), "pages", "has no page");
    }
    let turned = drawn(&named("a.pdf", pdf_with("/Rotate 90", "", &["0 0 100 100 re f"])), 1, 80);
    assert_eq!((turned.dimensions(), turned[(4, 4)].0[0] < 30, turned[(4, 55)].0[0] > 225), ((80, 60), true, true));
}

#[test]
fn a_picture_is_not_scaled_up_and_one_with_too_many_pixels_is_refused() {
    assert_eq!(drawn(&named("a.png", blank(40, 30)), 1, 2000).dimensions(), (40, 30));
    let mut gif = bytes("upright.gif");
    gif[6..10].fill(0xFF);
    assert_fails(Formats::new().page_image(&named("a.gif", gif), 1, 100), "too_large", "512 MiB");
}

#[test]
fn random_damage_gives_a_result_or_an_error_that_quotes_nothing() {
    let mut random = fastrand::Rng::with_seed(15);
    for name in ["group4.tif", "libreoffice.docx", "libreoffice.xlsx", "bill.html"] {
        let outcomes = (0..40).map(|_| {
            let mut damaged = bytes(name);
            let at = random.usize(..damaged.len());
            damaged[at] = random.u8(..);
            named(name, damaged).decode().map_err(|error| error.to_string())
        });
        for error in outcomes.filter_map(Result::err) {
            assert!(!error.contains("stopped its reader") && !error.contains("Nails"), "{name}: {error}");
        }
    }
}

/// The requests that a provider on loopback gets for the file, which must give a record.
async fn requests(provider: &str, file: InputFile, respond: fn(&Received) -> Reply) -> Vec<Value> {
    let server = Server::start(respond);
    let client = Client::builder(format!("{provider}:small")).environment([]).base_url(server.url()).api_key("key");
    let engine =
        Engine::<Bill>::new(Sqlite::in_memory().unwrap()).with_model(client.takes_files(true).build().unwrap());
    engine.extract("a", file.decode().unwrap(), "robot").await.unwrap();
    server.received().iter().map(Received::json).filter(|body| body["messages"].is_array()).collect()
}

fn chat(request: &Received) -> Reply {
    if request.path.ends_with("completions") { Reply::chat(REPLY) } else { Reply::json(404, "{}") }
}

/// The size of each picture in the last turn, and that turn's text.
fn last_turn(request: &Value) -> (Vec<(u32, u32)>, String) {
    let parts = request["messages"].as_array().unwrap().last().unwrap()["content"].as_array().unwrap();
    let picture = |part: &Value| {
        let data = part["source"]["data"].as_str().or(part["image_url"]["url"].as_str())?;
        let jpeg = BASE64_STANDARD.decode(data.trim_start_matches("data:image/jpeg;base64,")).unwrap();
        Some(
            image::ImageReader::with_format(std::io::Cursor::new(jpeg), image::ImageFormat::Jpeg)
                .into_dimensions()
                .unwrap(),
        )
    };
    (parts.iter().filter_map(picture).collect(), parts.iter().filter_map(|part| part["text"].as_str()).collect())
}

/// A page of text and a scanned one. They are narrow, so that drawing them takes little time.
fn letter_and_scan() -> InputFile {
    named("a.pdf", pdf_with("/CropBox [0 0 60 800]", "", &[&text_at(5, 700, "R-1042"), SCAN]))
}

#[tokio::test]
async fn a_model_that_takes_no_pdf_gets_the_text_and_the_scanned_pages() {
    let (pictures, text) = last_turn(&requests("ollama", letter_and_scan(), chat).await[0]);
    assert_eq!(pictures, [(150, 2000)]);
    assert!(text.contains("page 2 of the document") && text.contains("R-1042"), "{text}");
    assert_eq!(last_turn(&requests("ollama", named("a.gif", bytes("upright.gif")), chat).await[0]).0, [(712, 468)]);
}

#[tokio::test]
async fn the_pages_of_a_tiff_are_one_turn_and_can_be_selected() {
    let tiff = named("fax.tif", bytes("group4.tif"));
    assert_eq!(last_turn(&requests("chat", tiff.clone(), chat).await[0]).0, [(712, 468), (468, 712)]);
    let second = tiff.with_pages("2".parse::<extract_core::engine::source::Pages>().unwrap());
    assert_eq!(last_turn(&requests("chat", second, chat).await[0]).0, [(468, 712)]);
}

#[tokio::test]
async fn a_photo_past_the_providers_limit_is_scaled_down() {
    let answer = |_: &Received| {
        Reply::json(
            200,
            json!({"type": "message", "stop_reason": "end_turn", "content": [{"type": "text", "text": REPLY}]}),
        )
    };
    assert_eq!(last_turn(&requests("anthropic", named("a.png", blank(40, 8004)), answer).await[0]).0, [(10, 2000)]);
}

#[test]
fn a_model_without_files_is_never_given_half_a_document() {
    assert_fails(letter_and_scan().decode().unwrap().message(false), "needs_files", "--ocr");
    assert_fails(named("a.tif", bytes("lzw.tif")).decode().unwrap().message(false), "needs_files", "an image");
    assert!(named("a.pdf", pdf(&[&text_at(72, 700, "Total")])).decode().unwrap().message(false).is_ok());
}
