//! A mail is a container of its attachments, or else a document itself.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use extract_core::engine::source::InputFile;

use crate::samples::{assert_fails, blank, bytes, named, text};

const HEAD: &str = "From: =?UTF-8?Q?M=C3=BCller?= <bills@miller.example>\r\nSubject: Your bill\r\n\
                    Date: Mon, 17 Mar 2025 09:30:00 +0100\r\nMIME-Version: 1.0\r\n";
pub const NOTE: &str = "Content-Type: text/plain\r\n\r\nPlease see the attachment.";

fn multipart(kind: &str, parts: &[&str]) -> String {
    let boundary = format!("{kind}-{}-", parts.concat().len());
    let parts: String = parts.iter().map(|part| format!("--{boundary}\r\n{part}\r\n")).collect();
    format!("Content-Type: multipart/{kind}; boundary=\"{boundary}\"\r\n\r\n{parts}--{boundary}--\r\n")
}

pub fn mail(parts: &[&str]) -> String {
    format!("{HEAD}{}", multipart("mixed", parts))
}

pub fn attached(name: &str, media_type: &str, bytes: impl AsRef<[u8]>) -> String {
    let encoded = BASE64_STANDARD.encode(bytes);
    let lines: Vec<&str> = encoded.as_bytes().chunks(76).map(|line| str::from_utf8(line).unwrap()).collect();
    format!(
        "Content-Type: {media_type}\r\nContent-Disposition: attachment; filename=\"{name}\"\r\n\
         Content-Transfer-Encoding: base64\r\n\r\n{}",
        lines.join("\r\n")
    )
}

pub fn forwarded(mail: &str) -> String {
    format!("Content-Type: message/rfc822\r\n\r\n{mail}")
}

fn inline(png: Vec<u8>) -> String {
    attached("image001.png", "image/png", png).replace("attachment;", "inline;")
}

fn parts(mail: impl Into<Vec<u8>>) -> Vec<InputFile> {
    named("a.eml", mail).unpack().unwrap().unwrap_or_default()
}

fn names(files: &[InputFile]) -> Vec<&str> {
    files.iter().map(|file| file.name().unwrap().to_str().unwrap()).collect()
}

#[test]
fn each_attachment_is_a_document_with_its_own_bytes() {
    let (pdf, docx) = (bytes("scan.pdf"), bytes("libreoffice.docx"));
    let sent = mail(&[
        NOTE,
        &inline(blank(300, 100)),
        &attached("=?UTF-8?Q?M=C3=A4rz.pdf?=", "application/octet-stream", &pdf),
        &attached("../../bill.docx", "application/msword", &docx),
        &attached("smime.p7s", "application/pkcs7-signature", "signed"),
    ]);
    for saved in [sent.replace("\r\n", "\n"), format!("\u{feff}\r\n{sent}"), sent.clone()] {
        let files = parts(saved);
        assert_eq!(names(&files), ["März.pdf", "bill.docx"]);
        assert!(files[0].bytes() == pdf && files[1].bytes() == docx);
    }
    assert_fails(named("a.eml", sent).decode(), "unsupported", "has attachments (2)");
}

#[test]
fn a_text_attachment_is_in_its_declared_charset() {
    let sent = b"\xC8\xF2\xEE\xE3\xEE 8,25";
    let file = parts(mail(&[NOTE, &attached("bill.txt", "text/plain; charset=windows-1251", sent)])).remove(0);
    let input = file.decode().unwrap();
    assert_eq!((file.bytes(), input.source().text(), input.warnings().len()), (&sent[..], "Итого 8,25", 0));
}

#[test]
fn a_mail_without_attachments_is_read_as_it_is_shown() {
    let html = "Content-Type: text/html; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
                <img src=3D\"cid:logo\"><table><tr><td>Geb=FChr<td>8.=\r\n25</table>";
    let shown = multipart("related", &[html, &inline(blank(300, 100))]);
    let sent = format!("{HEAD}{}", multipart("alternative", &[NOTE, &shown]));
    assert!(parts(sent.clone()).is_empty());
    let head = "From: Müller <bills@miller.example>\nDate: 2025-03-17 09:30\nSubject: Your bill";
    assert_eq!(text("a.eml", sent), format!("{head}\n\n| Gebühr | 8.25 |"));
}

#[test]
fn a_large_picture_in_the_body_is_a_document_and_costs_no_receipt_in_the_text() {
    let picture = inline(blank(600, 500));
    assert_eq!(names(&parts(mail(&[NOTE, &picture]))), ["image001.png"]);
    let files = parts(mail(&["Content-Type: text/plain\r\n\r\nTotal 8.25", &picture]));
    assert_eq!(names(&files), ["body.txt", "image001.png"]);
    assert!(files[0].decode().unwrap().source().text().ends_with("Total 8.25"));
}

#[test]
fn a_forwarded_mail_is_a_container_too() {
    let inner = mail(&[NOTE, &attached("bill.txt", "text/plain", "Total 8.25")]);
    for part in [forwarded(&inner), attached("Fwd: bill", "message/rfc822", &inner)] {
        let files = parts(mail(&[NOTE, &part]));
        assert_eq!(files[0].unpack().unwrap().unwrap()[0].bytes(), b"Total 8.25");
    }
}

#[test]
fn a_mail_that_is_cut_off_or_too_large_or_none_is_refused() {
    let sent = mail(&[NOTE, &attached("a.pdf", "application/pdf", bytes("scan.pdf"))]);
    assert_fails(named("a.eml", &sent[..sent.len() - 400]).unpack(), "unreadable", "cut off");
    assert_fails(named("a.eml", mail(&[NOTE; 1001])).unpack(), "too_large", "1000 parts");
    assert_fails(named("a.eml", sent.replace('\n', "")).unpack(), "unreadable", "CR alone");
    assert_fails(named("a.eml", "Total 8.25").unpack(), "unreadable", "no mail's headers");
}

#[test]
fn an_attachment_after_a_mail_that_is_only_another_mail_is_not_lost() {
    let inner = format!("Subject: Fwd\r\n{}", forwarded("Subject: Bill\r\n\r\n9.50"));
    let (twice, bill) = (forwarded(&inner), attached("bill.txt", "text/plain", "Total 8.25"));
    let as_file = format!("Content-Type: application/octet-stream; name=attachment-1.eml\r\n\r\n{inner}");
    for first in [twice.clone(), multipart("mixed", &[&twice]), as_file] {
        let files = parts(mail(&[NOTE, &first, &bill]));
        assert_eq!(names(&files), ["attachment-1.eml", "bill.txt"]);
        assert_eq!((files[0].bytes(), files[1].bytes()), (inner.as_bytes(), &b"Total 8.25"[..]));
        let innermost = files[0].unpack().unwrap().unwrap().remove(0);
        assert_eq!(innermost.decode().unwrap().source().text(), "Subject: Bill\n\n9.50");
    }
}
