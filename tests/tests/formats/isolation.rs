//! A file that inflates, loops or crashes its reader fails alone.

use std::process::Command;
use std::time::Duration;

use extract_core::engine::source::InputFile;
use extract_formats::{Formats, Isolation};

use crate::desk::{Desk, read_bill};
use crate::pdf_writer::{Extras, pdf, stream, text_at};
use crate::samples::{assert_fails, bytes, sample};

/// Runs `test` with isolation. A child is this program with the same arguments, so the program is first started again
/// with arguments that run no other test.
fn isolated(test: impl FnOnce(Formats)) {
    const ALONE: &str = "EXTRACT_TEST_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return test(Formats::new().with_isolation(Isolation::init()));
    }
    let (mut command, thread) = (Command::new(std::env::current_exe().unwrap()), std::thread::current());
    let output = command.args(["--exact", thread.name().unwrap()]).env(ALONE, "1").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
}

#[test]
fn a_child_gives_what_this_process_gives() {
    isolated(|formats| {
        let written = InputFile::from_bytes(pdf(&[&text_at(72, 700, "Total 8.25")]));
        for file in [written, sample("scan.pdf"), sample("group4.tif"), sample("libreoffice.xlsx")] {
            let [here, there] = [Formats::new(), formats.clone()].map(|formats| {
                let input = file.clone().with_decoder(formats.clone()).decode().unwrap();
                let picture = formats.page_image(&file, 1, 100).map(|image| image.into_bytes());
                (serde_json::to_string(&input).unwrap(), picture.map_err(|error| (error.code(), error.to_string())))
            });
            assert_eq!(here, there);
        }
    });
}

#[test]
fn a_child_that_draws_without_end_is_killed() {
    isolated(|formats| {
        let file = InputFile::from_bytes(pdf(&["/Loop Do"])).with_timeout(Duration::from_millis(100));
        assert_fails(formats.page_image(&file, 1, 100), "unreadable", "not read within 100ms");
        assert_eq!(formats.page_count(&file).unwrap(), 1);
    });
}

#[test]
fn a_child_that_panics_fails_its_file_and_is_not_quoted() {
    // No known file makes a reader panic, so the child does so by itself.
    assert!(std::env::var_os("EXTRACT_FORMATS_CHILD").is_none(), "MARKER-0451");
    isolated(|formats| {
        let error = sample("libreoffice.docx").with_decoder(formats).decode().unwrap_err();
        assert!(!format!("{error:?}").contains("MARKER"));
        assert_fails(Err::<(), _>(error), "unreadable", "stopped its reader");
    });
}

/// A page that draws a form with this resource, which is the object 10.
fn pdf_using(resources: &str, content: &str, object: Vec<u8>) -> Vec<u8> {
    let form = stream(&format!("/Subtype /Form /BBox [0 0 600 800] /Resources << {resources} >>"), content.as_bytes());
    Extras { objects: vec![form, object], ..Extras::default() }.pdf(&["/Extra Do"])
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_goes_on_after_a_file_that_inflates() {
    // Each filter makes 128 of the byte 0x81 from two, so six of them make 128 GiB. Each also needs its mark of the end.
    let ends = (1..6).fold(vec![0x80], |inner, _| [&[inner.len() as u8 - 1], &inner[..], &[0x80]].concat());
    let map = stream(&format!("/Filter [{}]", "/RunLengthDecode ".repeat(6)), &[&[0x81, 0x81], &ends[..]].concat());
    let font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 10 0 R >> >>";
    let desk = Desk::new(2, read_bill);
    desk.write("in/0.pdf", pdf_using(font, "BT /F 10 Tf (a) Tj ET", map));
    desk.write("in/0.tif", &bytes("group4.tif")[..100]);
    let printed = desk.xtask(1, "run bill in --kinds --concurrency 1");
    printed.says("2 clean, 0 flagged, 2 failed").says("failed[too_large]").says("2 GiB of memory");
}
