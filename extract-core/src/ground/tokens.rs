//! Cuts text into tokens, folded so that case, compatibility forms and invisible characters make no difference.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Offsets are kept in 32 bits, and one character folds to at most eleven times its bytes.
pub(super) const MAX_BYTES: usize = 256 << 20;

/// What a token is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A run of letters.
    Word,
    /// A run of digits, folded to ASCII.
    Digits,
    /// One character of a script without spaces.
    Glyph,
    /// One character of any other kind.
    Mark,
}

/// The white space before a token, from the narrowest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    /// A thin or unbreakable space.
    Thin,
    Space,
    /// A tab, or several spaces.
    Column,
    Line,
}

struct Entry {
    original: Range<u32>,
    folded: Range<u32>,
    kind: Kind,
    gap: Gap,
}

/// A text as tokens.
pub(super) struct Tokens {
    folded: String,
    entries: Vec<Entry>,
}

impl Tokens {
    /// There are none if the text is longer than [`MAX_BYTES`].
    pub(super) fn new(text: &str) -> Tokens {
        let text = if text.len() > MAX_BYTES { "" } else { text };
        let mut tokens =
            Tokens { folded: String::with_capacity(text.len()), entries: Vec::with_capacity(text.len() / 3) };
        let (mut gap, mut rest) = (Gap::Line, text);
        while let Some(c) = rest.chars().next() {
            let start = text.len() - rest.len();
            let ascii = plain_run(rest);
            let length = if ascii > 0 {
                ascii
            } else if c.is_whitespace() || is_invisible(c) {
                gap = if c.is_whitespace() { widened(gap, c) } else { gap };
                rest = rest.get(c.len_utf8()..).unwrap_or_default();
                continue;
            } else {
                rest.char_indices().skip(1).find(|(_, next)| !is_combining_mark(*next)).map_or(rest.len(), |(at, _)| at)
            };
            let (part, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
            let original = start as u32..(start + length) as u32;
            if ascii > 0 {
                tokens.push(part, kind(c), original, &mut gap);
            } else {
                tokens.push_cluster(c, part, original, &mut gap);
            }
            rest = after;
        }
        tokens
    }

    /// Decomposed text is equal exactly where composed text is, and each character of it has one origin.
    fn push_cluster(&mut self, base: char, cluster: &str, original: Range<u32>, gap: &mut Gap) {
        // Nothing to fold in these, and they are most of the signs and of Chinese text.
        if matches!(base, '£' | '¥' | '€' | '\u{4e00}'..='\u{9fff}') && cluster.len() == base.len_utf8() {
            return self.push(cluster, kind(base), original, gap);
        }
        // `100²` and `1½` must not become 1002 and 11/2.
        let raised = matches!(base, '²' | '³' | '¹' | '¼'..='¾' | '\u{2070}'..='\u{2189}' | '\u{2460}'..='\u{24ff}');
        let folded = cluster.chars().map(plain).nfkd().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
        for c in folded.map(plain).filter(|c| !c.is_whitespace() && !is_invisible(*c)) {
            match self.entries.last_mut().filter(|_| *gap == Gap::None && is_combining_mark(c)) {
                Some(last) => {
                    // Turkish `İ` is the capital of `i`, and a digit stays one under a mark.
                    if last.kind != Kind::Digits && !(c == '\u{307}' && self.folded.ends_with('i')) {
                        self.folded.push(c);
                    }
                    (last.original.end, last.folded.end) = (original.end, self.folded.len() as u32);
                }
                None => {
                    let kind = if raised && c.is_ascii_digit() { Kind::Word } else { kind(c) };
                    self.push(c.encode_utf8(&mut [0; 4]), kind, original.clone(), gap);
                }
            }
        }
    }

    #[inline]
    fn push(&mut self, part: &str, kind: Kind, original: Range<u32>, gap: &mut Gap) {
        let start = self.folded.len() as u32;
        self.folded.push_str(part);
        if let Some(added) = self.folded.get_mut(start as usize..) {
            added.make_ascii_lowercase();
        }
        let (end, gap) = (self.folded.len() as u32, std::mem::replace(gap, Gap::None));
        match self.entries.last_mut() {
            Some(last) if gap == Gap::None && last.kind == kind && matches!(kind, Kind::Word | Kind::Digits) => {
                (last.original.end, last.folded.end) = (original.end, end);
            }
            _ => self.entries.push(Entry { original, folded: start..end, kind, gap }),
        }
    }

    pub(super) fn get(&self, index: u32) -> Option<Token<'_>> {
        self.entries.get(index as usize).map(|entry| Token { tokens: self, entry, index })
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Token<'_>> {
        self.entries.iter().zip(0..).map(|(entry, index)| Token { tokens: self, entry, index })
    }

    /// All the tokens, with nothing between them.
    pub(super) fn folded(&self) -> &str {
        &self.folded
    }
}

/// A token, from which its neighbours can be reached.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    tokens: &'a Tokens,
    entry: &'a Entry,
    pub(super) index: u32,
}

impl<'a> Token<'a> {
    /// Its folded text.
    #[inline]
    pub(super) fn text(self) -> &'a str {
        self.tokens.folded.get(self.entry.folded.start as usize..self.entry.folded.end as usize).unwrap_or_default()
    }

    /// Its bytes of the original text.
    pub(super) fn range(self) -> Range<usize> {
        self.entry.original.start as usize..self.entry.original.end as usize
    }

    pub(super) fn kind(self) -> Kind {
        self.entry.kind
    }

    pub(super) fn gap(self) -> Gap {
        self.entry.gap
    }

    pub(super) fn is_digits(self) -> bool {
        self.kind() == Kind::Digits
    }

    #[inline]
    pub(super) fn is(self, texts: &[&str]) -> bool {
        texts.contains(&self.text())
    }

    /// Its value, if it is digits and has as many as `lengths` allows.
    pub(super) fn number(self, lengths: std::ops::RangeInclusive<usize>) -> Option<i16> {
        if self.is_digits() && lengths.contains(&self.entry.folded.len()) { self.text().parse().ok() } else { None }
    }

    pub(super) fn next(self) -> Option<Token<'a>> {
        self.tokens.get(self.index + 1)
    }

    pub(super) fn previous(self) -> Option<Token<'a>> {
        self.tokens.get(self.index.checked_sub(1)?)
    }

    /// The next token, if no more than `gap` parts the two.
    pub(super) fn after(self, gap: Gap) -> Option<Token<'a>> {
        self.next().filter(|next| next.gap() <= gap)
    }

    /// The previous token, if no more than `gap` parts the two.
    pub(super) fn before(self, gap: Gap) -> Option<Token<'a>> {
        if self.gap() <= gap { self.previous() } else { None }
    }

    /// The next token if it is one of `texts`, or else this one.
    pub(super) fn over(self, texts: &[&str]) -> Token<'a> {
        self.next().filter(|next| next.is(texts)).unwrap_or(self)
    }

    /// The previous token if it is one of `texts`, or else this one.
    pub(super) fn back_over(self, texts: &[&str]) -> Token<'a> {
        self.previous().filter(|previous| previous.is(texts)).unwrap_or(self)
    }

    /// The digits that follow one of `marks`, with no space on either side of it.
    pub(super) fn digits_after(self, marks: &[&str]) -> Option<Token<'a>> {
        self.after(Gap::None).filter(|mark| mark.is(marks))?.after(Gap::None).filter(|next| next.is_digits())
    }

    /// The digits that precede one of `marks`, with no space on either side of it.
    pub(super) fn digits_before(self, marks: &[&str]) -> Option<Token<'a>> {
        self.before(Gap::None).filter(|mark| mark.is(marks))?.before(Gap::None).filter(|next| next.is_digits())
    }
}

/// How many bytes of ASCII begin `text` as one token: letters, digits, or one mark. Most text needs no more folding.
#[inline]
fn plain_run(text: &str) -> usize {
    let run = |alike: fn(&u8) -> bool| text.bytes().take_while(alike).count();
    let length = match text.as_bytes().first() {
        Some(b'0'..=b'9') => run(u8::is_ascii_digit),
        Some(b'a'..=b'z' | b'A'..=b'Z') => run(u8::is_ascii_alphabetic),
        first => usize::from(first.is_some_and(u8::is_ascii_graphic)),
    };
    // A combining mark belongs with the last of them.
    let marked = length > 0
        && text.get(length..).is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii() && is_combining_mark(c)));
    length - usize::from(marked)
}

fn widened(gap: Gap, space: char) -> Gap {
    match space {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Gap::Line,
        _ if gap != Gap::None || space == '\t' => gap.max(Gap::Column),
        '\u{a0}' | '\u{2006}'..='\u{200a}' | '\u{202f}' => Gap::Thin,
        _ => Gap::Space,
    }
}

#[inline]
fn kind(c: char) -> Kind {
    match c {
        '0'..='9' => Kind::Digits,
        'a'..='z' | 'A'..='Z' => Kind::Word,
        _ if c.is_ascii() || !c.is_alphanumeric() => Kind::Mark,
        // Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
        '\u{e00}'..='\u{109f}'
        | '\u{1780}'..='\u{17ff}'
        | '\u{2e80}'..='\u{312f}'
        | '\u{31a0}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{3ffff}' => Kind::Glyph,
        _ => Kind::Word,
    }
}

/// Unicode's default-ignorable characters, and controls.
#[inline]
fn is_invisible(c: char) -> bool {
    c.is_control()
        || !c.is_ascii()
            && matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}'
                | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
                | '\u{e0000}'..='\u{e0fff}')
}

/// The ASCII that a typographer's dash or quote, or another script's digit, stands for.
fn plain(c: char) -> char {
    const ZEROS: [u32; 16] = [
        0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0, 0xf20, 0x1040,
        0x17e0,
    ];
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '‘' | '’' | '‚' | 'ʼ' | '´' | '′' => '\'',
        '“' | '”' | '„' | '″' => '"',
        '\u{66b}' => '.',
        '\u{66c}' => ',',
        '\u{66a}' => '%',
        '\u{660}'..='\u{17e9}' => {
            ZEROS.iter().find_map(|zero| char::from_digit(u32::from(c).checked_sub(*zero)?, 10)).unwrap_or(c)
        }
        _ => c,
    }
}
