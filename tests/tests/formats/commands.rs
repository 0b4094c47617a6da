//! `--kinds` and `--ocr`, as a user gives them.

use extract_tests::loopback::Reply;

use crate::azure::{KEY, result, service};
use crate::desk::{Desk, Printed, read_bill};
use crate::documents::bill;
use crate::mail::{NOTE, attached, forwarded, mail};
use crate::samples::{REPLY, blank, bytes};
use crate::tesseract::tesseract;

fn names(desk: &Desk) -> Vec<String> {
    let mut names: Vec<_> = desk.records().iter().map(|record| record["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn a_folder_gives_the_new_kinds_only_with_kinds() {
    let desk = Desk::new(1, read_bill);
    desk.write("in/1.htm", format!("<pre>{}</pre>", bill(1)));
    desk.write("in/2.csv", bill(2));
    desk.write("in/3.xml", bill(3));
    desk.write("in/4.eml", format!("Subject: April\n\n{}", bill(4)));
    desk.xtask(0, "run bill in").says("1 clean").says("passed over 4 files").says("--kinds");
    desk.xtask(0, "run bill in/3.xml").says("1 clean");
    desk.xtask(0, "run bill in --kinds html,CSV").says("2 clean").says("passed over 2 files");
    desk.xtask(0, "run bill in --kinds").says("1 clean, 0 flagged, 0 failed, 4 already done");
    desk.xtask(2, "run bill in --kinds heic").says("docx");
}

#[test]
fn a_record_names_its_mail_and_an_attachment_is_paid_for_once() {
    let desk = Desk::new(0, read_bill);
    let attachment = |number: usize| attached(&format!("{number}.txt"), "text/plain", bill(number));
    let photo = attached("IMG.HEIC", "image/heic", b"\0\0\0\x18ftypheic");
    desk.write("april.eml", mail(&[NOTE, &attachment(1), &photo, &forwarded(&mail(&[NOTE, &attachment(2)]))]));
    desk.xtask(1, "run bill april.eml")
        .says("2 clean, 0 flagged, 1 failed")
        .says("april.eml/IMG.HEIC")
        .says("a HEIC image");
    assert_eq!(names(&desk), ["april.eml/1.txt", "april.eml/attachment-3.eml/2.txt"]);

    desk.write("reminder.eml", mail(&[NOTE, &attachment(1)]));
    desk.write("saved.txt", bill(2));
    desk.xtask(0, "run bill reminder.eml saved.txt").says("2 already done");
    desk.write("deep.eml", (0..8).fold(mail(&[NOTE, &attachment(3)]), |inner, _| mail(&[&forwarded(&inner)])));
    desk.xtask(1, "run bill deep.eml").says("more than 8 containers");
    assert_eq!(desk.server.count(), 2);
}

#[test]
fn a_source_may_be_any_document_or_a_mail_with_one() {
    let desk = Desk::new(0, read_bill);
    let docx = attached("bill.docx", "application/octet-stream", bytes("libreoffice.docx"));
    desk.write("right.json", REPLY);
    desk.write("wrong.json", REPLY.replace("1042", "1043"));
    desk.write("one.eml", mail(&[NOTE, &docx]));
    desk.write("two.eml", mail(&[NOTE, &docx, &docx]));
    desk.xtask(0, "validate bill right.json --source one.eml");
    desk.xtask(1, "validate bill wrong.json --source one.eml").says("not_in_source");
    desk.xtask(2, "validate bill right.json --source two.eml").says("it holds 2 documents");
}

#[test]
fn a_scan_needs_ocr_for_a_model_without_files() {
    let desk = Desk::new(0, |_| Reply::chat(REPLY));
    desk.write("scan.pdf", bytes("scan.pdf"));
    desk.xtask(1, "run bill scan.pdf").says("needs_files").says("--ocr");
    let without_tesseract = desk.command("run bill scan.pdf --ocr tesseract").env("PATH", desk.path("")).spawn();
    Printed::of(without_tesseract.unwrap(), 2).says("apt-get install tesseract-ocr");
    desk.xtask(2, "run bill scan.pdf --ocr paddle").says("tesseract:LANGUAGES or azure");
    if tesseract().is_some() {
        desk.xtask(0, "run bill scan.pdf --ocr tesseract:eng --pages 1").says("1 clean");
        assert!(desk.server.received()[0].body.contains("6.20"));
    }
}

#[test]
fn azure_takes_its_endpoint_and_its_key_from_the_environment() {
    const NAME: &str = "AZURE_DOCUMENT_INTELLIGENCE";
    let (desk, azure) = (Desk::new(0, read_bill), service(result(&[&["R-1042", "2025-03-17", "30.00"]], 0.0)));
    desk.write("reply.json", REPLY);
    desk.write("photo.png", blank(100, 50));
    let mut command = desk.command("validate bill reply.json --source photo.png --ocr azure");
    command.env(format!("{NAME}_ENDPOINT"), azure.url()).env_remove(format!("{NAME}_KEY"));
    Printed::of(command.spawn().unwrap(), 2).says("AZURE_DOCUMENT_INTELLIGENCE_KEY");
    Printed::of(command.env(format!("{NAME}_KEY"), KEY).spawn().unwrap(), 0);
    assert_eq!(azure.count(), 5);
}
