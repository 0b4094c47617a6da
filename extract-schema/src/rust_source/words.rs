//! Any text as the words of a Rust name. Names are ASCII, since rustc warns about much else.

use heck::{ToSnakeCase, ToUpperCamelCase};

/// A name is cut after this many characters of its text.
const MAX_LENGTH: usize = 64;

const SYMBOLS: &[(char, &str)] = &[
    ('+', "plus"),
    ('%', "percent"),
    ('&', "and"),
    ('#', "number"),
    ('<', "less"),
    ('>', "greater"),
    ('=', "equal"),
    ('*', "star"),
];

/// Symbols that part or mark words, and are spelled out only where there are no words.
const SEPARATORS: &[(char, &str)] = &[
    ('-', "minus"),
    ('/', "slash"),
    ('\\', "backslash"),
    ('.', "dot"),
    (',', "comma"),
    (':', "colon"),
    (';', "semicolon"),
    ('_', "underscore"),
    ('$', "dollar"),
    ('@', "at"),
    ('!', "not"),
    ('?', "question"),
    ('|', "bar"),
    ('~', "tilde"),
    ('^', "caret"),
    ('"', "quote"),
    ('\'', "apostrophe"),
    (' ', "space"),
];

/// The text's ASCII letters and digits, with spaces between words.
fn plain(text: &str) -> String {
    let text: String = text.chars().take(MAX_LENGTH).collect();
    let ascii = deunicode::deunicode_with_tofu(&text.replace('°', " degree ").replace('±', "+-"), " ");
    let has_words = ascii.contains(|letter: char| letter.is_ascii_alphanumeric());
    let mut plain = String::new();
    for (position, letter) in ascii.char_indices() {
        if letter.is_ascii_alphanumeric() {
            plain.push(letter);
            continue;
        }
        // The signs of `A-` and of `-1`.
        let before_digit = || ascii.get(1..).is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
        let is_sign = letter == '-' && (position + 1 == ascii.len() || (position == 0 && before_digit()));
        let separators = if has_words && !is_sign { &[] } else { SEPARATORS };
        match SYMBOLS.iter().chain(separators).find(|(symbol, _)| *symbol == letter) {
            Some((_, word)) => plain.extend([" ", word, " "]),
            None if letter == '\'' => {}
            None => plain.push(' '),
        }
    }
    match plain.trim() {
        "" if text.is_empty() => "empty".to_owned(),
        "" => "symbol".to_owned(),
        words => words.to_owned(),
    }
}

/// `line_items`. It may begin with a digit.
pub(crate) fn snake(text: &str) -> String {
    plain(text).to_snake_case()
}

/// `LineItems`, or `1_5` where digits would run together. It may begin with a digit.
pub(crate) fn camel(text: &str) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let mut name = String::new();
    for word in snake(text).split('_') {
        name.extend((name.ends_with(is_digit) && word.starts_with(is_digit)).then_some('_'));
        name += &word.to_upper_camel_case();
    }
    name
}

/// Whether two texts differ only in case and punctuation, as `Unit Price` and `unit_price` do.
pub(crate) fn are_same(one: &str, other: &str) -> bool {
    let letters = |text| str::chars(text).filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase);
    letters(one).eq(letters(other))
}

/// The words for one item of a list, if the list's are an English plural.
pub(crate) fn singular(text: &str) -> Option<String> {
    const ENDINGS: &[(&str, Option<&str>)] = &[
        ("children", Some("child")),
        ("people", Some("person")),
        ("criteria", Some("criterion")),
        ("indices", Some("index")),
        ("analyses", Some("analysis")),
        ("diagnoses", Some("diagnosis")),
        ("statuses", Some("status")),
        ("aliases", Some("alias")),
        ("bonuses", Some("bonus")),
        ("movies", Some("movie")),
        ("cookies", Some("cookie")),
        ("series", None),
        ("species", None),
        ("news", None),
        ("_list", Some("")),
        ("sses", Some("ss")),
        ("shes", Some("sh")),
        ("ches", Some("ch")),
        ("xes", Some("x")),
        ("ies", Some("y")),
        ("ss", None),
        ("us", None),
        ("is", None),
        ("s", Some("")),
    ];
    let words = snake(text);
    let (stem, ending) = ENDINGS.iter().find_map(|(plural, ending)| Some((words.strip_suffix(plural)?, *ending)))?;
    Some(format!("{stem}{}", ending?)).filter(|singular| singular.len() > 2)
}
