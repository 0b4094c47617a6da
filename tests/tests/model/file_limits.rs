//! A file that its provider does not take is refused before anything is sent.

use extract_core::engine::model::ErrorKind::{self, BadRequest, TooLarge};
use extract_core::engine::model::{Message, ModelError};
use extract_core::engine::source::Input;
use extract_tests::loopback::{Reply, Server};
use serde_json::json;

use crate::calling::{GOOD, answer, client, request, send};
use crate::pdf_writer::{SCAN, pdf};

/// The headers of a PNG, a JPEG, a GIF and a WebP image of this size.
fn headers(width: u16, height: u16) -> [Vec<u8>; 4] {
    let [wide, high] = [width, height].map(u32::from);
    let png: [&[u8]; 4] =
        [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", &wide.to_be_bytes(), &high.to_be_bytes(), &[8, 0, 0, 0, 0]];
    let jpeg: [&[u8]; 5] = [
        b"\xFF\xD8\xFF\xE1\0\x08Exif\0\0",
        b"\xFF\xC0\0\x0B\x08",
        &height.to_be_bytes(),
        &width.to_be_bytes(),
        &[1, 1, 17, 0],
    ];
    let gif: [&[u8]; 4] = [b"GIF89a", &width.to_le_bytes(), &height.to_le_bytes(), &[0; 3]];
    let webp: [&[u8]; 3] =
        [b"RIFF\x16\0\0\0WEBPVP8X\x0A\0\0\0\0\0\0\0", &(wide - 1).to_le_bytes()[..3], &(high - 1).to_le_bytes()[..3]];
    [png.concat(), jpeg.concat(), gif.concat(), webp.concat()]
}

fn message(file: Vec<u8>) -> Message {
    Input::from_bytes(file).unwrap().message(true).unwrap()
}

/// The error, if the file is refused. A refused file must not have been sent, and any other must.
fn refusal(provider: &str, file: Vec<u8>) -> Option<ModelError> {
    let server = Server::script([answer(provider, GOOD)]);
    let model = client(provider, &server).takes_files(true).build().unwrap();
    let error = send(&model, &request(&model, message(file))).err();
    assert_eq!(server.count() == 0, error.is_some(), "{provider}: {error:?}");
    error
}

#[track_caller]
fn assert_refused(provider: &str, file: Vec<u8>, kind: ErrorKind, words: &str) {
    let error = refusal(provider, file).unwrap();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
}

#[test]
fn anthropic_takes_8000_pixels_a_side_in_any_format() {
    for image in headers(8000, 8000) {
        assert!(refusal("anthropic", image).is_none());
    }
    for image in headers(8001, 10).into_iter().chain(headers(10, 8001)) {
        assert!(refusal("openai", image.clone()).is_none());
        assert_refused("anthropic", image, TooLarge, "8001 pixels, and this model takes 8000): scale it down");
    }
}

#[test]
fn a_header_that_is_cut_short_is_left_to_the_provider() {
    for image in headers(100, 100) {
        for length in 12..image.len() {
            assert!(refusal("anthropic", image[..length].to_vec()).is_none());
        }
    }
}

#[test]
fn the_limits_on_bytes_and_pages_are_each_providers_own() {
    let [mut photo, ..] = headers(4000, 3000);
    photo.resize(7_864_321, 0);
    assert!(refusal("gemini", photo.clone()).is_none());
    assert_refused("anthropic", photo, TooLarge, "takes 7864320): split it, or lower its resolution");

    assert!(refusal("anthropic", pdf(&[SCAN; 600])).is_none());
    assert!(refusal("gemini", pdf(&[SCAN; 601])).is_none());
    assert_refused("anthropic", pdf(&[SCAN; 601]), TooLarge, "601 pages, and this model takes 600): split it");
}

#[test]
fn ollama_takes_no_pdf_and_no_gif() {
    let [png, jpeg, gif, webp] = headers(100, 100);
    assert_refused("ollama", pdf(&[SCAN]), BadRequest, "give its pages as PNG or JPEG");
    assert_refused("ollama", gif, BadRequest, "save it as PNG");
    for image in [png, jpeg, webp] {
        assert!(refusal("ollama", image).is_none());
    }
}

#[test]
fn a_server_that_refuses_a_pdf_is_sent_no_other() {
    let refusals = [
        (501, "Unknown part type: file"),
        (400, "Unsupported chat content part type: 'file'"),
        (500, "unsupported content[].type"),
    ];
    for (status, words) in refusals {
        let server = Server::script([Reply::json(status, json!({"error": {"message": words}})), Reply::chat(GOOD)]);
        let model = client("chat", &server).takes_files(true).build().unwrap();
        for _ in 0..2 {
            let error = send(&model, &request(&model, message(pdf(&[SCAN])))).unwrap_err();
            assert!(error.kind() == BadRequest && error.to_string().contains("takes no PDF"), "{error}");
        }
        assert_eq!(server.count(), 1, "{words}");
        let [png, ..] = headers(100, 100);
        assert_eq!(send(&model, &request(&model, message(png))).unwrap().text(), GOOD);
    }
}
