//! HTML as a tree. Like a browser, it takes any input, and ends the elements whose end tags are left out.

use mail_parser::decoders::html::add_html_token;

use crate::tree::{Builder, Element, MAX_DEPTH};

const VOID: [&str; 13] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];
/// Elements whose content is not markup.
const RAW: [&str; 4] = ["script", "style", "textarea", "title"];
/// The longest name of a character, such as `&auml;`.
const MAX_ENTITY_BYTES: usize = 34;

pub(super) fn parse(html: &str) -> Element {
    let (mut tree, mut rest) = (Builder::default(), html);
    while let Some((text, markup)) = rest.split_once('<') {
        tree.text(&unescaped(text));
        rest = match markup.as_bytes() {
            [b'!', b'-', b'-', ..] => after(markup.get(1..).unwrap_or_default(), "-->"),
            [b'!' | b'?', ..] => after(markup, ">"),
            [b'/', ..] => {
                let (tag, rest) = tag(markup.get(1..).unwrap_or_default());
                end(&mut tree, &tag.name);
                rest
            }
            [first, ..] if first.is_ascii_alphabetic() => {
                let (tag, rest) = tag(markup);
                let closes_itself = markup.get(..markup.len() - rest.len()).is_some_and(|tag| tag.ends_with("/>"));
                start(&mut tree, tag, closes_itself, rest)
            }
            _ => {
                tree.text("<");
                markup
            }
        };
    }
    tree.text(&unescaped(rest));
    tree.finish()
}

fn after<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or("", |(_, rest)| rest)
}

/// Reads a tag from its name to its end, and gives what follows.
fn tag(markup: &str) -> (Element, &str) {
    let ends_name = |c: char| c.is_ascii_whitespace() || matches!(c, '>' | '/');
    let (name, mut rest) = markup.split_at(markup.find(ends_name).unwrap_or(markup.len()));
    let mut element = Element { name: name.to_ascii_lowercase(), ..Element::default() };
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '/');
        if rest.is_empty() || rest.starts_with('>') {
            return (element, rest.get(1..).unwrap_or_default());
        }
        let (key, after_key) = rest.split_at(rest.find(|c| ends_name(c) || c == '=').unwrap_or(rest.len()));
        let value;
        (value, rest) = match after_key.trim_ascii_start().strip_prefix('=').map(str::trim_ascii_start) {
            None => ("", after_key),
            Some(given) => match given.split_at_checked(1) {
                Some((quote @ ("\"" | "'"), quoted)) => quoted.split_once(quote).unwrap_or((quoted, "")),
                _ => given.split_at(given.find(|c: char| c.is_ascii_whitespace() || c == '>').unwrap_or(given.len())),
            },
        };
        element.attributes.push((key.to_ascii_lowercase(), unescaped(value)));
    }
}

/// Starts an element, and gives what follows its start tag, or all of it if its content is not markup.
fn start<'a>(tree: &mut Builder, element: Element, closes_itself: bool, rest: &'a str) -> &'a str {
    let name = element.name.clone();
    match name.as_str() {
        "td" | "th" => end_nearest(tree, &["td", "th"], &["tr", "table"]),
        "tr" => {
            end_nearest(tree, &["td", "th"], &["table"]);
            end_nearest(tree, &["tr"], &["table"]);
        }
        "tbody" | "thead" | "tfoot" => {
            end_nearest(tree, &["tr"], &["table"]);
            end_nearest(tree, &["tbody", "thead", "tfoot"], &["table"]);
        }
        "li" => end_nearest(tree, &["li"], &["ul", "ol", "table"]),
        "dt" | "dd" => end_nearest(tree, &["dt", "dd"], &["dl", "table"]),
        "option" => end_nearest(tree, &["option"], &["select"]),
        _ if super::is_block(&name) => end_nearest(tree, &["p"], &["table"]),
        _ => {}
    }
    tree.end_to(MAX_DEPTH - 1);
    tree.start(element);
    if RAW.contains(&name.as_str()) && !closes_itself {
        let is_end =
            |at: &usize| rest.get(at + 2..at + 2 + name.len()).is_some_and(|tag| tag.eq_ignore_ascii_case(&name));
        let (content, rest) =
            rest.split_at(rest.match_indices("</").map(|(at, _)| at).find(is_end).unwrap_or(rest.len()));
        tree.text(&unescaped(content));
        return rest;
    }
    if VOID.contains(&name.as_str()) || closes_itself && (name == "svg" || RAW.contains(&name.as_str())) {
        tree.end();
    }
    rest
}

/// A stray end tag within a table ends nothing outside it.
fn end(tree: &mut Builder, name: &str) {
    end_nearest(tree, &[name], &["table"]);
}

/// Ends the innermost open element of one of these names, unless one of `bounds` lies within it.
fn end_nearest(tree: &mut Builder, names: &[&str], bounds: &[&str]) {
    let is_among = |element: &Element, names: &[&str]| names.contains(&element.name.as_str());
    let mut open = tree.open().iter().enumerate().rev();
    let nearest = open.find(|(_, element)| is_among(element, names) || is_among(element, bounds));
    if let Some((depth, _)) = nearest.filter(|(_, element)| is_among(element, names)) {
        tree.end_to(depth);
    }
}

fn unescaped(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let length = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '#').unwrap_or(piece.len());
        let (name, rest) = piece.split_at(length);
        // Browsers also take a number and the oldest names without their semicolon.
        let is_entity = rest.starts_with(';') || name.starts_with('#') || ["nbsp", "amp", "lt", "gt"].contains(&name);
        match name.strip_prefix('#').and_then(|code| code.parse::<u8>().ok()) {
            // Old pages give the euro sign and the dashes by their numbers in Windows-1252.
            Some(code) => plain.push_str(&encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[code]).0),
            None if is_entity && length <= MAX_ENTITY_BYTES => {
                add_html_token(&mut plain, format!("&{name};").as_bytes(), false);
            }
            None => {
                plain.extend(["&", piece]);
                continue;
            }
        }
        plain.push_str(rest.strip_prefix(';').unwrap_or(rest));
    }
    plain
}
