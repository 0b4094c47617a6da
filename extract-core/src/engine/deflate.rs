//! Compression of what is stored, in the zlib format.

use std::io::{self, Read as _};

use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

/// Compressing fewer bytes saves too little to be worth its time.
const SHORTEST: usize = 400;
/// From this size on, speed counts for more than the last few percent, as each act writes a record's whole body again.
const LONG: usize = 50_000;

/// The compressed bytes, if they are fewer.
pub(super) fn deflate(bytes: &[u8]) -> Option<Vec<u8>> {
    let level = match bytes.len() {
        ..SHORTEST => return None,
        SHORTEST..LONG => 6,
        LONG.. => 3,
    };
    let mut deflated = Vec::new();
    ZlibEncoder::new(bytes, Compression::new(level)).read_to_end(&mut deflated).ok()?;
    (deflated.len() < bytes.len()).then_some(deflated)
}

pub(super) fn inflate(deflated: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(deflated).read_to_end(&mut bytes)?;
    Ok(bytes)
}
