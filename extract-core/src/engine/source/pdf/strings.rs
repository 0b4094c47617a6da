//! The text of a PDF's own strings: values of fields, notes and file names.

use hayro_interpret::hayro_syntax::object::{Dict, Object};

use super::streams::{self, Decoded};

/// Far more than a field can show.
const MAX_BYTES: usize = 1 << 20;
/// PDFDocEncoding from 0x80 to 0xA0. Its other printable characters are those of Latin-1.
const HIGH: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

pub(super) fn get(dict: &Dict<'_>, key: &str) -> Option<String> {
    text(&dict.get(key)?)
}

pub(super) fn text(object: &Object<'_>) -> Option<String> {
    match object {
        Object::String(string) => Some(decode(string.as_bytes())),
        Object::Name(name) => Some(String::from_utf8_lossy(name).into_owned()),
        Object::Number(number) => Some(number.as_f64().to_string()),
        Object::Stream(stream) => match streams::decode(stream, MAX_BYTES) {
            Decoded::Whole(bytes) => Some(decode(&bytes)),
            Decoded::Damaged(_) | Decoded::TooLarge => Some(String::from(char::REPLACEMENT_CHARACTER)),
        },
        _ => None,
    }
}

fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let single =
        |byte: &u8| byte.checked_sub(0x80).and_then(|at| HIGH.chars().nth(at.into())).unwrap_or((*byte).into());
    let text = match bytes {
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => bytes.iter().map(single).collect(),
    };
    text.trim_end_matches('\0').to_owned()
}
