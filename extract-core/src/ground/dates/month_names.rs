//! Which words name a month.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::ground::tokens::{Gap, Token, Tokens};

/// Each line is `common` or `rare`, a locale and twelve names, between tabs. Its first lines say where they are from.
const NAMES: &str = include_str!("month_names.txt");

/// A month's name in the source.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) first: Token<'a>,
    pub(super) last: Token<'a>,
    /// The months that it names, as bits. `listopad` is November in Polish and October in Croatian.
    pub(super) months: u16,
    /// It is a few Latin letters that only rarer languages use, so it is most often another word: `ion`, `mas`, `sen`.
    pub(super) doubtful: bool,
}

#[derive(Default)]
struct Entry {
    months: u16,
    common: bool,
    /// A longer name begins with it.
    continues: bool,
}

/// A token as a part of a name. Accents are often left out, and a Vietnamese month's number may have a zero before it.
fn part(token: Token<'_>) -> Cow<'_, str> {
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{655}' | '\u{93c}');
    match token.text() {
        text if text.is_ascii() => text.trim_start_matches('0').into(),
        text => text.chars().filter(|c| !is_accent(c)).collect(),
    }
}

fn table() -> HashMap<String, Entry> {
    let mut table = HashMap::<String, Entry>::new();
    for line in NAMES.lines().filter(|line| !line.starts_with('#')) {
        for (name, month) in line.split('\t').skip(2).zip(1..=12).filter(|(name, _)| *name != "-") {
            let mut key = String::new();
            for token in Tokens::new(name).iter().filter(|token| !token.is(&["."])) {
                if !key.is_empty() {
                    table.entry(key.clone()).or_default().continues = true;
                }
                key.push_str(&part(token));
            }
            let entry = table.entry(key).or_default();
            entry.months |= 1 << month;
            entry.common |= line.starts_with("common");
        }
    }
    table
}

/// The longest name that begins at `first`. Some have several tokens: `Deireadh Fómhair`, `tháng 3`, `มี.ค.`.
pub(super) fn read(first: Token<'_>) -> Option<Name<'_>> {
    static TABLE: LazyLock<HashMap<String, Entry>> = LazyLock::new(table);
    let (mut key, mut last, mut name) = (part(first), first, None);
    while let Some(entry) = TABLE.get(&*key) {
        // Two letters are a name only with their full stop, as Catalan's `ag.` is.
        if entry.months != 0 && (key.len() >= 3 || last.next().is_some_and(|next| next.is(&["."]))) {
            let doubtful = !entry.common && key.len() <= 4 && key.bytes().all(|byte| byte.is_ascii_alphabetic());
            name = Some(Name { first, last, months: entry.months, doubtful });
        }
        let Some(next) = last.over(&["."]).after(Gap::Line).filter(|next| entry.continues && !part(*next).is_empty())
        else {
            break;
        };
        key.to_mut().push_str(&part(next));
        last = next;
    }
    name
}
