//! A mail: the documents that are attached to it, or else its own text.

use extract_core::engine::source::{InputFile, SourceError};
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders as _, PartType};
use serde::{Deserialize, Serialize};

use crate::lines::Text;
use crate::{charset, html, pages};

const MAX_PARTS: usize = 1000;
const MAX_NAME_CHARS: usize = 200;
/// A picture within the body is a logo if it has fewer pixels than this.
const LOGO_PIXELS: u64 = 250_000;
/// An attached picture with fewer pixels is one too, as forwarding turns logos into attachments.
const ICON_PIXELS: u64 = 40_000;
/// Signatures, contact cards and appointments.
const NO_DOCUMENTS: [&str; 8] =
    ["pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "pgp-keys", "vcard", "x-vcard", "calendar", "ics"];

/// A document within a mail.
#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    name: String,
    charset: Option<String>,
    #[serde(skip)]
    pub(crate) bytes: Vec<u8>,
}

impl From<Part> for InputFile {
    fn from(part: Part) -> InputFile {
        part.charset.into_iter().fold(InputFile::from_bytes(part.bytes).with_name(part.name), InputFile::with_charset)
    }
}

/// The attachments. There are none if the mail's own text is the document.
pub(crate) fn documents(bytes: &[u8]) -> Result<Vec<Part>, SourceError> {
    let mail = parse(bytes)?;
    let attached = attachments(&mail)?;
    let are_all_in_body = !attached.is_empty() && attached.iter().all(|(part, _)| is_in_body(part));
    let mut documents: Vec<Part> = attached.into_iter().map(|(_, document)| document).collect();
    // A large picture in the body may be a pasted receipt, or only a banner above the receipt's text.
    if are_all_in_body && content(&mail)?.text.contains(|c: char| c.is_ascii_digit()) {
        let bytes = as_shown(&mail)?.text.into_bytes();
        documents.insert(0, Part { name: String::from("body.txt"), charset: None, bytes });
    }
    Ok(documents)
}

/// The text of a mail that has no attachments, under its sender, date and subject.
pub(crate) fn body(bytes: &[u8]) -> Result<Text, SourceError> {
    let mail = parse(bytes)?;
    match attachments(&mail)?.len() {
        0 => as_shown(&mail),
        count => Err(SourceError::unsupported(format!(
            "the mail has attachments ({count}), and each is a document of its own: unpack it, or give it to a batch"
        ))),
    }
}

fn parse(bytes: &[u8]) -> Result<Message<'_>, SourceError> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
    if bytes.contains(&b'\r') && !bytes.contains(&b'\n') {
        return Err(SourceError::unreadable("the mail's lines end in CR alone: save it again"));
    }
    let is_mail = |mail: &Message<'_>| {
        mail.from().is_some() || mail.subject().is_some() || mail.date().is_some() || mail.content_type().is_some()
    };
    let mail = parse_masked(bytes).filter(is_mail);
    let mail = mail.ok_or_else(|| SourceError::unreadable("the file is named as a mail, but has no mail's headers"))?;
    if mail.parts.len() > MAX_PARTS {
        return Err(SourceError::too_large(format!("the mail has more than {MAX_PARTS} parts: save its attachments")));
    }
    if mail.parts.iter().any(|part| is_cut_off(&mail, part)) { Err(damaged()) } else { Ok(mail) }
}

/// The parser misses the end of an attached mail whose body is itself a mail, and then loses the parts that follow. So it
/// is given a copy in which such a body has an unknown type. The offsets that it finds hold for the original too.
fn parse_masked(bytes: &[u8]) -> Option<Message<'_>> {
    let places = mail_body_types(bytes);
    if places.is_empty() {
        return MessageParser::default().parse(bytes);
    }
    let mut masked = bytes.to_vec();
    for place in places {
        *masked.get_mut(place)? = b'x';
    }
    Some(Message { raw_message: bytes.into(), ..MessageParser::default().parse(&masked)?.into_owned() })
}

/// The offset of each media type `message/…` in the headers of a mail. The headers of a part follow a boundary instead.
fn mail_body_types(bytes: &[u8]) -> Vec<usize> {
    fn after<'a>(bytes: &'a [u8], word: &str) -> Option<&'a [u8]> {
        let (start, rest) = bytes.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word.as_bytes()).then(|| rest.trim_ascii_start())
    }
    let (mut places, mut rest, mut is_in_part) = (Vec::new(), bytes, false);
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        is_in_part = line.starts_with(b"--") || is_in_part && !line.trim_ascii().is_empty();
        let media_type = after(rest, "content-type").and_then(|rest| after(rest, ":")).filter(|_| !is_in_part);
        places.extend(media_type.filter(|it| after(it, "message/").is_some()).map(|it| bytes.len() - it.len()));
        rest = rest.get(line.len()..).unwrap_or_default();
    }
    places
}

/// Whether it is a part of several parts that lacks its closing boundary, so that attachments may be missing.
fn is_cut_off(mail: &Message<'_>, part: &MessagePart<'_>) -> bool {
    let boundary = part.content_type().filter(|kind| kind.ctype() == "multipart").and_then(|c| c.attribute("boundary"));
    boundary.map(|boundary| format!("--{boundary}--")).is_some_and(|closing| {
        let rest = mail.raw_message.get(part.offset_body as usize..).unwrap_or_default();
        !rest.rsplit(|byte| *byte == b'\n').any(|line| line.starts_with(closing.as_bytes()))
    })
}

fn attachments<'a>(mail: &'a Message<'a>) -> Result<Vec<(&'a MessagePart<'a>, Part)>, SourceError> {
    let mut found = Vec::new();
    for part in mail.attachments() {
        let subtype = part.content_type().and_then(|kind| kind.subtype()).unwrap_or("plain");
        // Such a text is another form of the body, as a page for a watch is.
        let is_alternative = part.attachment_name().is_none() && ["x-amp-html", "watch-html"].contains(&subtype);
        if NO_DOCUMENTS.contains(&subtype) || is_alternative {
            continue;
        }
        let bytes = bytes_of(mail, part)?;
        let least = if is_in_body(part) { LOGO_PIXELS } else { ICON_PIXELS };
        let is_small = pages::dimensions(&bytes).is_some_and(|(x, y)| u64::from(x) * u64::from(y) < least);
        if !(is_small || subtype == "svg+xml" && is_in_body(part)) {
            let name = name_of(part, subtype, found.len() + 1);
            found.push((part, Part { name, charset: charset_of(part).map(str::to_owned), bytes }));
        }
    }
    Ok(found)
}

/// Whether it is a picture that is shown within the body.
fn is_in_body(part: &MessagePart<'_>) -> bool {
    let is_shown = part.content_disposition().map_or(part.content_id().is_some(), |how| how.is_inline());
    is_shown && part.content_type().is_some_and(|kind| kind.ctype() == "image")
}

/// The name without folders or control characters. One without an extension gets that of its media type.
fn name_of(part: &MessagePart<'_>, subtype: &str, number: usize) -> String {
    let given = part.attachment_name().and_then(|name| name.rsplit(['/', '\\']).next()).unwrap_or_default();
    let kept: Vec<char> = given.trim().chars().filter(|c| !c.is_control()).collect();
    let name: String = kept.iter().skip(kept.len().saturating_sub(MAX_NAME_CHARS)).collect();
    let name = if name.trim_matches('.').is_empty() { format!("attachment-{number}") } else { name };
    let extension = match subtype {
        "rfc822" | "global" if !name.to_ascii_lowercase().ends_with(".eml") => "eml",
        _ if name.contains('.') => return name,
        "plain" => "txt",
        "pdf" | "html" | "csv" | "xml" => subtype,
        _ => return name,
    };
    format!("{name}.{extension}")
}

fn charset_of<'a>(part: &'a MessagePart<'_>) -> Option<&'a str> {
    part.content_type()?.attribute("charset")
}

/// The bytes that the sender attached. The parser gives text only after it has changed its charset.
fn bytes_of(mail: &Message<'_>, part: &MessagePart<'_>) -> Result<Vec<u8>, SourceError> {
    let raw = mail.raw_message.get(part.offset_body as usize..part.offset_end as usize).ok_or_else(damaged)?;
    let bytes = match (&part.body, part.encoding) {
        _ if part.is_encoding_problem && part.content_transfer_encoding().is_some_and(is_base64) => None,
        // What the parser holds of a masked part is not what was sent.
        (PartType::Binary(bytes) | PartType::InlineBinary(bytes), _) if mail_body_types(raw).is_empty() => {
            Some(bytes.to_vec())
        }
        (_, Encoding::Base64) => base64_decode(raw),
        (_, Encoding::QuotedPrintable) => quoted_printable_decode(raw).or_else(|| Some(part.contents().to_vec())),
        (_, Encoding::None) => Some(raw.to_vec()),
    };
    bytes.ok_or_else(damaged)
}

fn is_base64(encoding: &str) -> bool {
    encoding.eq_ignore_ascii_case("base64")
}

fn as_shown(mail: &Message<'_>) -> Result<Text, SourceError> {
    let people = |address: &Address<'_>| {
        let person = |one: &mail_parser::Addr<'_>| match (one.name(), one.address()) {
            (Some(name), Some(address)) => format!("{name} <{address}>"),
            (name, address) => name.or(address).unwrap_or_default().to_owned(),
        };
        address.iter().map(person).collect::<Vec<_>>().join(", ")
    };
    let date =
        mail.date().map(|at| format!("{:04}-{:02}-{:02} {:02}:{:02}", at.year, at.month, at.day, at.hour, at.minute));
    let headers = [
        ("From", mail.from().map(people)),
        ("To", mail.to().map(people)),
        ("Date", date),
        ("Subject", mail.subject().map(str::to_owned)),
    ];
    let head: String = headers.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}\n", value?))).collect();
    let content = content(mail)?;
    Ok(Text { text: format!("{head}\n{}", content.text).trim().to_owned(), ..content })
}

/// The body, from its HTML form if it has one, as that is what a person sees.
fn content(mail: &Message<'_>) -> Result<Text, SourceError> {
    let (mut whole, shown) =
        (Text::default(), if mail.html_body.is_empty() { &mail.text_body } else { &mail.html_body });
    for part in shown.iter().filter_map(|index| mail.part(*index)).filter(|part| part.is_text()) {
        let text = charset::decode(&bytes_of(mail, part)?, charset_of(part))?;
        let text = if part.is_text_html() { html::read(text) } else { text };
        whole.text.extend([text.text.trim_end(), "\n"]);
        whole.warnings.extend(text.warnings);
    }
    Ok(whole)
}

fn damaged() -> SourceError {
    SourceError::unreadable("the mail is damaged or cut off, so a part of it would be lost: get a whole copy")
}
