//! The input's first line is a kind of file, and the rest is its content. For `package`, that is the XML of the parts
//! of a DOCX or XLSX file, each after a line such as `@styles`. For `text`, it is put into each kind and read back. For
//! `tree`, it says how the parts of a mail are nested.
//!
//! The product catches a reader's panic, but the hook of libFuzzer aborts before that, so each panic is a fault here.

#![no_main]

use base64::prelude::{BASE64_STANDARD, Engine as _};
use extract_core::engine::source::{Input, InputFile, SourceError};
use extract_formats::Formats;
use extract_fuzz::package::{escaped, package, workbook};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(end) = bytes.iter().position(|byte| *byte == b'\n') else { return };
    let (kind, content) = (&bytes[..end], &bytes[end + 1..]);
    match kind {
        b"package" => check_package(&String::from_utf8_lossy(content)),
        b"text" => check_text(content),
        b"html" => check_page(content),
        b"eml" => check_mail(content),
        b"tree" => check_tree(content),
        b"xml" => drop(read("a.xml", content)),
        _ => {}
    }
});

fn file(name: &str, bytes: &[u8]) -> InputFile {
    InputFile::from_bytes(bytes).with_name(name).with_decoder(Formats::new())
}

/// The text and the warnings, or the error. Only the text may quote the file.
fn read(name: &str, bytes: &[u8]) -> Result<(String, Vec<String>), String> {
    let input: Input = file(name, bytes).decode().map_err(discreet)?;
    let source = input.source();
    assert!(source.pages().iter().all(|page| source.text().get(page.range()).is_some()));
    assert!(!input.warnings().concat().contains("SECRET"), "{:?}", input.warnings());
    Ok((source.text().to_owned(), input.warnings()))
}

fn discreet(error: SourceError) -> String {
    assert!(!format!("{error} {error:?}").contains("SECRET"), "{error}");
    error.to_string()
}

/// The charset of the parts does not count.
fn check_package(content: &str) {
    let parts = content.split("\n@").enumerate().map(|(position, part)| match part.split_once('\n') {
        Some((kind, xml)) if position > 0 => (kind, closed(xml)),
        _ => ("main", closed(part)),
    });
    let parts: Vec<_> = parts.collect();
    let in_charset = |encode: fn(&str) -> Vec<u8>| {
        read("a.docx", &package(&Vec::from_iter(parts.iter().map(|(kind, xml)| (*kind, encode(xml))))))
    };
    assert_eq!(in_charset(|xml| format!("\u{feff}{xml}").into()), in_charset(utf16));
}

fn utf16(text: &str) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

/// `xml` with the right name in each end tag, and with the end tags that it lacks. Most mutations would else be refused.
fn closed(xml: &str) -> String {
    let (mut whole, mut open) = (String::new(), Vec::new());
    for piece in xml.split('<').skip(1) {
        let (tag, text) = piece.split_once('>').unwrap_or((piece, ""));
        if tag.starts_with('/') {
            whole.extend(open.pop().map(|name| format!("</{name}>{text}")));
            continue;
        }
        whole.extend(["<", tag, ">", text]);
        if !tag.ends_with('/') && !tag.starts_with(['?', '!']) {
            open.extend(tag.split([' ', '\t', '\r', '\n']).next());
        }
    }
    open.iter().rev().fold(whole, |whole, name| format!("{whole}</{name}>"))
}

/// A page reads the same as the body of a mail.
fn check_page(html: &[u8]) {
    let page = read("a.html", html);
    let mail = read("a.eml", format!("Content-Type: text/html\n{}", in_base64(html)).as_bytes());
    // A file that begins as one of another kind is read as that.
    if let (Ok((page, _)), true) = (page, html.starts_with(b"<")) {
        assert_eq!(mail.expect("the mail is read").0, page.trim());
    }
}

/// The name of an attachment leads into no folder.
fn check_mail(mail: &[u8]) {
    drop(read("a.eml", mail));
    for attached in file("a.eml", mail).unpack().map_err(discreet).into_iter().flatten().flatten() {
        let name = attached.name().and_then(|name| name.to_str()).expect("an attachment has a name");
        assert!(!name.contains(|c: char| c.is_control() || "/\\".contains(c)), "{name}");
        assert!(!name.trim_matches('.').is_empty(), "{name}");
    }
}

/// Unpacking gives each attachment, however it is nested.
fn check_tree(steps: &[u8]) {
    let (mut steps, mut sent) = (steps.iter().take(40).enumerate(), Vec::new());
    let mail = format!("Subject: Bills\n{}", part(&mut steps, &mut sent));
    let (mut pending, mut received) = (vec![file("a.eml", mail.as_bytes())], Vec::new());
    while let Some(file) = pending.pop() {
        match file.unpack().expect(&mail) {
            Some(files) => pending.extend(files.into_iter().rev()),
            None if file.has_extension(&["eml"]) => {}
            None => received.push(String::from_utf8_lossy(file.bytes()).into_owned()),
        }
    }
    assert_eq!(received, sent, "{mail}");
}

/// The part that the next steps describe: `f` forwards a mail, a digit joins that many parts, and all else is a file.
fn part<'a>(steps: &mut impl Iterator<Item = (usize, &'a u8)>, sent: &mut Vec<String>) -> String {
    match steps.next() {
        None => String::from("Content-Type: text/plain\n\nRegards"),
        Some((_, b'f')) => format!("Content-Type: message/rfc822\n\nSubject: Fwd\n{}", part(steps, sent)),
        Some((at, count @ b'1'..=b'4')) => {
            let parts: String = (b'0'..*count).map(|_| format!("--b{at}x\n{}\n", part(steps, sent))).collect();
            format!("Content-Type: multipart/mixed; boundary=b{at}x\n\n{parts}--b{at}x--\n")
        }
        Some((at, _)) => {
            sent.push(format!("Bill {at}"));
            let head = "Content-Type: application/pdf\nContent-Disposition: attachment; filename=a.pdf";
            format!("{head}\n{}", in_base64(format!("Bill {at}").as_bytes()))
        }
    }
}

/// Each kind of file gives back the words that were put into it, and a mail the bytes.
fn check_text(bytes: &[u8]) {
    let head = "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Disposition: attachment; filename=a.csv";
    let mail = format!("{head}\nContent-Type: text/csv; charset=latin1\n{}\n--b--\n", in_base64(bytes));
    // A small picture is taken for a logo.
    if let Some(attached) = file("a.eml", mail.as_bytes()).unpack().expect("the mail is whole") {
        assert!(matches!(&attached[..], [only] if only.bytes() == bytes));
    }
    let text = String::from_utf8_lossy(bytes).replace(char::is_control, " ");
    let (xml, in_cell) = (escaped(&text), escaped(&text.replace('_', "_x005F_")));
    for (name, file) in [
        ("a.docx", package(&[("main", format!("<document><p><r><t>{xml}</t></r></p></document>").into())])),
        ("a.xlsx", workbook("inlineStr", &format!("<is><t>{in_cell}</t></is>"), "General", false)),
        ("a.html", format!("<p>{xml}").into()),
    ] {
        let (shown, _) = read(name, &file).expect("the file is whole");
        assert!(shown.split_whitespace().eq(text.split_whitespace()), "{name}: {shown:?}");
    }
}

/// The last header of a mail's part, and its body.
fn in_base64(bytes: &[u8]) -> String {
    format!("Content-Transfer-Encoding: base64\n\n{}", BASE64_STANDARD.encode(bytes))
}
