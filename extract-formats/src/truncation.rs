//! Files that were cut off, and whose readers would give the rest with no error.

use quick_xml::events::Event;

/// Whether a JPEG lacks the mark that ends its picture. Its segments are walked, as a thumbnail in one has its own.
pub(crate) fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(b"\xFF\xD8") else { return false };
    loop {
        match rest {
            [0xFF, 0xDA, picture @ ..] => return !picture.array_windows().any(|pair| pair == b"\xFF\xD9"),
            [0xFF, 0xFF, ..] => rest = &rest[1..],
            [0xFF, _, high, low, ..] => {
                rest = rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default();
            }
            _ => return rest.is_empty(),
        }
    }
}

/// Whether XML ends within a tag or an element, or is broken before that.
pub(crate) fn is_cut_xml(text: &str) -> bool {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0_usize);
    reader.config_mut().allow_dangling_amp = true;
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) => return depth > 0,
            Ok(_) => {}
            Err(_) => return true,
        }
    }
}
