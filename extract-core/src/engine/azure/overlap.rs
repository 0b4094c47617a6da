//! Joins chunks that overlap, so that each line of the document is there once.
//!
//! An index usually repeats the end of each chunk at the start of the next. But a document may also repeat a row, and
//! taking that for an overlap would lose it. So a repetition is removed only where it cannot be the document's own, or
//! where the other chunks show how long the overlap is.

/// A repetition of fewer bytes is taken for chance.
const SHORTEST_OVERLAP: usize = 16;
/// A line of more bytes is a paragraph, which a document does not print twice in a row.
const LONGEST_ROW: usize = 200;

/// A document's text, made from its chunks.
pub(super) struct Joined {
    pub(super) text: String,
    /// Whether rows repeat where two chunks meet, so that the text may have too many or too few of them.
    pub(super) is_doubtful: bool,
}

/// What is repeated where two chunks meet, in bytes.
enum Seam {
    Nothing,
    Overlap(usize),
    /// The overlap has one of these lengths, or there is none.
    Doubtful(Vec<usize>),
}

/// Chunks that do not overlap get a blank line between them.
pub(super) fn join(chunks: &[String]) -> Joined {
    let pairs = || chunks.iter().zip(chunks.iter().skip(1));
    let seams: Vec<Seam> =
        pairs().map(|(before, after)| Seam::between(before.trim_end(), after.trim_start())).collect();
    // An index measures its overlap in characters, so the usual one is counted in those too.
    let characters = |(seam, (_, chunk)): (&Seam, (_, &String))| match seam {
        Seam::Overlap(bytes) => Some(chunk.trim_start().get(..*bytes)?.chars().count()),
        _ => None,
    };
    let mut sure: Vec<usize> = seams.iter().zip(pairs()).filter_map(characters).collect();
    sure.sort_unstable();
    let usual = sure.get(sure.len() / 2).copied().unwrap_or(0);
    let index_has_no_overlap = sure.is_empty() && seams.iter().any(|seam| matches!(seam, Seam::Nothing));

    let mut joined = Joined { text: chunks.first().cloned().unwrap_or_default(), is_doubtful: false };
    for (seam, (_, chunk)) in seams.into_iter().zip(pairs()) {
        let overlap = match seam {
            Seam::Nothing => 0,
            Seam::Overlap(bytes) => bytes,
            Seam::Doubtful(lengths) => {
                joined.is_doubtful |= !index_has_no_overlap;
                let usual_bytes = chunk.trim_start().chars().take(usual).map(char::len_utf8).sum();
                lengths.into_iter().chain([0]).min_by_key(|length| length.abs_diff(usual_bytes)).unwrap_or(0)
            }
        };
        match chunk.trim_start().get(overlap..).filter(|_| overlap > 0) {
            Some(rest) => {
                joined.text.truncate(joined.text.trim_end().len());
                joined.text.push_str(rest);
            }
            None => joined.text.extend(["\n\n", chunk]),
        }
    }
    joined
}

impl Seam {
    fn between(before: &str, after: &str) -> Seam {
        let lengths = repeated_lengths(before.as_bytes(), after.as_bytes());
        match lengths[..] {
            [] => Seam::Nothing,
            // Two matches so close in length mean that the text itself repeats, and either could be the overlap.
            [longest, next, ..] if longest - next <= longest.div_ceil(2) + 1 => Seam::Doubtful(lengths),
            // An overlap is only a part of a chunk, so this may be a page that is printed twice.
            [longest, ..] if longest == before.len() => Seam::Doubtful(lengths),
            [longest, ..] if could_be_a_repeated_row(before, after, longest) => Seam::Doubtful(lengths),
            [longest, ..] => Seam::Overlap(longest),
        }
    }
}

/// Whether the `length` bytes that end `before` and begin `after` are just one row, so that two equal rows, with the
/// cut between or inside them, would look the same.
fn could_be_a_repeated_row(before: &str, after: &str, length: usize) -> bool {
    let Some((repeated, rest)) = after.split_at_checked(length).filter(|_| length <= LONGEST_ROW) else { return false };
    let earlier = before.strip_suffix(repeated).unwrap_or_default();
    let same_row_earlier = earlier.rsplit('\n').next().unwrap_or_default().trim();
    match repeated.split_once('\n') {
        Some((_, next_row)) => same_row_earlier == next_row.trim(),
        None => same_row_earlier.is_empty() && rest.lines().next().unwrap_or_default().trim().is_empty(),
    }
}

/// The length of each end of `before` that `after` begins with, longest first. This is the search of Knuth, Morris and
/// Pratt, which takes linear time.
fn repeated_lengths(before: &[u8], after: &[u8]) -> Vec<usize> {
    let most = before.len().min(after.len());
    let (before, after) = (&before[before.len() - most..], &after[..most]);
    // When `n` bytes have matched and the next does not, `fallback[n]` bytes still match.
    let mut fallback = vec![0; most + 1];
    let advance = |fallback: &[usize], mut matched: usize, byte: u8| {
        while matched > 0 && after[matched] != byte {
            matched = fallback[matched];
        }
        matched + usize::from(after[matched] == byte)
    };
    for (index, byte) in after.iter().enumerate().skip(1) {
        fallback[index + 1] = advance(&fallback, fallback[index], *byte);
    }
    let longest = before.iter().fold(0, |matched, byte| advance(&fallback, matched, *byte));
    let lengths = std::iter::successors(Some(longest), |length| Some(fallback[*length]));
    lengths.take_while(|length| *length >= SHORTEST_OVERLAP).collect()
}
