//! Text in the charset that its file or its mail states.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1250, WINDOWS_1252};
use extract_core::engine::source::SourceError;

use crate::lines::Text;

/// How far into a file its own statement of a charset is looked for.
const HEAD_BYTES: usize = 2048;

/// A byte order mark comes first, then the `stated` charset, then UTF-8, and then what the markup itself declares.
pub(crate) fn decode(bytes: &[u8], stated: Option<&str>) -> Result<Text, SourceError> {
    let is_utf8 = str::from_utf8(bytes).is_ok();
    // Mail programs call text ASCII when they have not looked at it.
    let stated = stated.filter(|label| !label.to_ascii_lowercase().contains("ascii"));
    let known = Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| Encoding::for_label_no_replacement(stated?.as_bytes()))
        .or(is_utf8.then_some(UTF_8))
        .or_else(|| declared(bytes));
    let (text, _, is_malformed) = known.unwrap_or(WINDOWS_1252).decode(bytes);
    if text.contains('\0') {
        return Err(SourceError::unsupported("the file is named as text, but is none: save it as UTF-8"));
    }
    let mut warnings = Vec::new();
    if is_malformed {
        warnings.push("some bytes of the text do not fit its charset, so characters are lost");
    }
    if known.is_none() && !is_plainly_western(bytes, &text) {
        warnings.push("the text is not UTF-8 and states no known charset, so it is read as Windows-1252");
    }
    Ok(Text { text: text.replace("\r\n", "\n"), warnings })
}

/// The charset of an XML declaration or of an HTML `meta` element.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(bytes.get(..HEAD_BYTES).unwrap_or(bytes)).to_ascii_lowercase();
    let key = if head.trim_start().starts_with("<?xml") { "encoding=" } else { "charset=" };
    let rest = head.split_once(key).filter(|(before, _)| before.contains('<'))?.1.trim_start_matches(['"', '\'']);
    let label = rest.split(['"', '\'', ' ', ';', '>', '/']).next()?;
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
}

/// Whether the guess is safe. Central Europe's charset must give the same text, and other scripts than Latin would show
/// as whole words of accented letters.
fn is_plainly_western(bytes: &[u8], text: &str) -> bool {
    WINDOWS_1250.decode(bytes).0 == text && bytes.split(u8::is_ascii).all(|run| run.len() <= 2)
}
