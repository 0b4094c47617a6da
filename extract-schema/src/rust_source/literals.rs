//! A schema's text and numbers as Rust source, where they stay what they are: literals and doc comments.

use extract_core::__private::{Json, Number};

use crate::text::is_unprintable;

pub(crate) fn string(text: &str) -> String {
    format!("{text:?}")
}

/// As [`string`], but raw if that spares doubling backslashes.
pub(crate) fn raw_string(text: &str) -> String {
    if !text.contains(['\\', '"']) || text.contains(is_unprintable) || text.contains("\"#") {
        return string(text);
    }
    let fence = if text.contains('"') { "#" } else { "" };
    format!("r{fence}\"{text}\"{fence}")
}

/// A number without trailing zeros, and with its thousands grouped from a million up.
pub(crate) fn number(number: Number) -> String {
    let text = number.normalized().to_string();
    let (sign, digits) = text.strip_prefix('-').map_or(("", text.as_str()), |digits| ("-", digits));
    if digits.len() < 7 || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return text;
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}", groups.join("_"))
}

/// A string, a number or a boolean.
pub(crate) fn scalar(value: &Json) -> String {
    match value {
        Json::String(text) => string(text),
        Json::Number(digits) => number(Number::parse(digits)),
        other => other.to_string(),
    }
}

/// The lines of source that give an item this description, wrapped to `width` columns where that changes no word.
pub(crate) fn doc_comment(text: &str, width: usize) -> Vec<String> {
    let text = text.replace("\r\n", "\n").replace(['\r', '\x0c'], " ");
    if could_be_doc_test(&text) {
        // The derive still reads it, word for word, and rustdoc does not when it looks for tests.
        let lines = text.trim_ascii().lines().map(|line| format!(" {line}"));
        return lines
            .map(|line| format!("#[cfg_attr(not(doctest), doc = {})]", string(line.trim_ascii_end())))
            .collect();
    }
    let (mut source, mut in_fence, mut hanging) = (Vec::new(), false, "");
    for line in text.trim_ascii().lines().map(str::trim_ascii) {
        let is_fence = line.starts_with("```");
        let marker = line.split(' ').next().unwrap_or_default();
        let is_numbered = marker.len() <= 3 && marker.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u8>().is_ok());
        let is_item = (is_numbered || ["-", "*", "+"].contains(&marker)) && line.len() > marker.len();
        if line.is_empty() || is_fence || is_item {
            hanging = "";
        }
        // An indent of four spaces would make a code block of the line.
        let mut rows = vec![hanging.to_owned()];
        if is_item && !in_fence {
            hanging = if is_numbered { "   " } else { "  " };
        }
        let may_wrap = !in_fence && !is_fence && !line.starts_with(['#', '|', '>']);
        for word in line.split_ascii_whitespace() {
            let Some(row) = rows.last_mut() else { break };
            let is_first = row.trim_ascii().is_empty();
            // Any other word could begin a list, a heading or a fence.
            let is_harmless = word.starts_with(|first: char| first.is_alphabetic() || "('\"".contains(first));
            if !is_first && may_wrap && is_harmless && row.len() + word.len() + "/// ".len() >= width {
                rows.push(format!("{hanging}{word}"));
            } else {
                row.extend([if is_first { "" } else { " " }, word]);
            }
        }
        in_fence ^= is_fence;
        source.extend(rows.into_iter().map(|row| match row.as_str() {
            "" => "///".to_owned(),
            row if row.contains(is_unprintable) => format!("#[doc = {}]", string(&format!(" {row}"))),
            row => format!("/// {row}"),
        }));
    }
    source
}

/// Whether the text has a fence, other than plain pairs that name a language which is not Rust.
fn could_be_doc_test(text: &str) -> bool {
    const LANGUAGES: &[&str] =
        &["text", "json", "python", "js", "javascript", "typescript", "yaml", "xml", "csv", "sql"];
    let fences: Vec<&str> = text.lines().filter(|line| line.contains("```") || line.contains("~~~")).collect();
    let opens =
        |line: &str| line.trim_ascii().strip_prefix("```").is_some_and(|language| LANGUAGES.contains(&language));
    // HTML can swallow an opening fence, and leave the closing one to open a block.
    let has_html = text.lines().any(|line| line.trim_ascii().starts_with('<'));
    let is_pair = |pair: &[&str]| matches!(pair, [open, close] if opens(open) && close.trim_ascii() == "```");
    !fences.is_empty() && (has_html || !fences.chunks(2).all(is_pair))
}
