//! Looking for text in the bytes of a SQLite store, as someone who has its files could.

use std::io::Read as _;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};

/// Whether the store at `path` or its logs hold `marker`, plainly or in as much of a deflated text as one page has.
pub fn store_holds(path: &Path, marker: &str) -> bool {
    let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(marker);
    let inflated = |rest: &str| {
        let digits = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte)).count();
        let (deflated, mut text) = (BASE64_STANDARD.decode(&rest[..digits / 4 * 4]).unwrap_or_default(), Vec::new());
        // A text that goes on in another page ends in an error, after its first part.
        drop(flate2::bufread::ZlibDecoder::new(deflated.as_slice()).read_to_end(&mut text));
        text
    };
    let files = ["", "-wal", "-shm", "-journal"].map(|suffix| std::fs::read(format!("{}{suffix}", path.display())));
    files.into_iter().flatten().any(|bytes| {
        let text = String::from_utf8_lossy(&bytes);
        text.contains(marker) || text.split(r#""deflated":""#).skip(1).any(|rest| holds(&inflated(rest)))
    })
}
