//! Decodes a stream up to a limit, and tells whether it is whole. The parser does neither: it returns what it can
//! make of damaged data as if that were all.

use flate2::{Decompress, FlushDecompress, Status};
use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::hayro_syntax::object::Stream;

pub(super) enum Decoded {
    Whole(Vec<u8>),
    /// What came before the damage, which may be nothing.
    Damaged(Vec<u8>),
    TooLarge,
}

pub(super) fn decode(stream: &Stream<'_>, limit: usize) -> Decoded {
    let (raw, filters) = (stream.raw_data(), stream.filters());
    if raw.trim_ascii().is_empty() && !filters.is_empty() {
        return Decoded::Whole(Vec::new());
    }
    let is_plain = |filter: &Filter| matches!(filter, Filter::FlateDecode | Filter::Ascii85Decode | Filter::Crypt);
    let has_predictor = stream.dict().data().windows(9).any(|nine| nine == b"Predictor")
        || stream.dict().get_ref("DecodeParms").is_some();
    let decoded = if filters.iter().all(is_plain) && !has_predictor {
        filters.iter().fold(Decoded::Whole(raw.into_owned()), |decoded, filter| match (decoded, filter) {
            (Decoded::Whole(data), Filter::FlateDecode) => inflate(&data, limit),
            (Decoded::Whole(data), Filter::Ascii85Decode) => {
                from_ascii85(&data).map_or(Decoded::Damaged(Vec::new()), Decoded::Whole)
            }
            (decoded, _) => decoded,
        })
    } else {
        stream.decoded_data().map_or(Decoded::Damaged(Vec::new()), |data| Decoded::Whole(data.into_owned()))
    };
    match decoded {
        Decoded::Whole(data) if data.len() > limit => Decoded::TooLarge,
        decoded => decoded,
    }
}

/// Like viewers, it does without the header, the checksum, and the last block after a flush. A wrong checksum is damage.
fn inflate(data: &[u8], limit: usize) -> Decoded {
    let has_header = |data: &[u8]| matches!(*data, [method, flags, ..] if method & 0x0f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31));
    let data = Some(data.trim_ascii_start()).filter(|data| has_header(data)).unwrap_or(data);
    let (mut inflater, mut output) = (Decompress::new(has_header(data)), Vec::new());
    loop {
        output.reserve_exact(output.len().max(4 * data.len()).min(limit - output.len()) + 1);
        let (read, written) = (inflater.total_in() as usize, output.len());
        let status = inflater.decompress_vec(data.get(read..).unwrap_or_default(), &mut output, FlushDecompress::None);
        match status {
            _ if output.len() > limit => return Decoded::TooLarge,
            Ok(Status::StreamEnd) => return Decoded::Whole(output),
            Ok(_) if output.len() > written || inflater.total_in() as usize > read => {}
            Ok(_) if data.trim_ascii_end().ends_with(&[0, 0, 0xff, 0xff]) => return Decoded::Whole(output),
            Ok(_) if has_header(data) => return inflate(data.get(2..).unwrap_or_default(), limit),
            _ => return Decoded::Damaged(output),
        }
    }
}

fn from_ascii85(data: &[u8]) -> Option<Vec<u8>> {
    let data = data.trim_ascii_start();
    let data = data.strip_prefix(b"<~").unwrap_or(data).iter().take_while(|byte| **byte != b'~');
    let mut digits = Vec::new();
    for byte in data.filter(|byte| !byte.is_ascii_whitespace()) {
        match byte {
            b'z' => digits.extend([0; 5]),
            b'!'..=b'u' => digits.push(byte - b'!'),
            _ => return None,
        }
    }
    let mut output = Vec::with_capacity(digits.len());
    for group in digits.chunks(5) {
        let value = group.iter().chain(&[84; 4]).take(5).fold(0, |value, digit| value * 85 + u64::from(*digit));
        output.extend(u32::try_from(value).ok()?.to_be_bytes().into_iter().take(group.len() - 1));
    }
    Some(output)
}
