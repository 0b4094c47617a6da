//! The text that Word shows of a DOCX file once its tracked changes are accepted.

use std::collections::HashSet;

use extract_core::engine::source::SourceError;

use super::numbering::Numbering;
use super::package::Package;
use super::{LARGE_PICTURE, OTHER_OBJECT, is_large, is_superscript, is_true};
use crate::lines::{Lines, Text, raised_mark, tick};
use crate::tree::Element;

/// Word takes no wider table.
const MAX_COLUMNS: usize = 63;

/// The headers come first, then the body, its notes and comments, and the footers.
pub(super) fn read(package: &mut Package<'_>, path: &str, document: &Element) -> Result<Text, SourceError> {
    let links = package.links(path)?;
    let styles = package.linked(&links, "styles")?.pop().unwrap_or_default();
    let styles_that = |test: fn(&Element) -> bool| {
        styles
            .children("style")
            .filter(|style| test(style))
            .filter_map(|style| style.attribute("styleId").map(str::to_owned))
            .collect()
    };
    let mut reader = Reader {
        hidden_styles: styles_that(|style| is_on(style.at(&["rPr", "vanish"]))),
        raised_styles: styles_that(is_raised),
        numbering: Numbering::new(&package.linked(&links, "numbering")?.pop().unwrap_or_default(), &styles),
        warnings: Vec::new(),
    };
    let body = reader.text_of(document);
    let warnings = std::mem::take(&mut reader.warnings);
    // The sections often repeat one header. A picture in a header is a letterhead, and gives no warning.
    let mut seen = HashSet::new();
    let mut texts_of = |kinds: &[&str]| {
        let mut texts = Vec::new();
        for kind in kinds {
            texts.extend(package.linked(&links, kind)?.iter().map(|part| reader.text_of(part)));
        }
        texts.retain(|text| !text.is_empty() && seen.insert(text.clone()));
        Ok::<_, SourceError>(texts)
    };
    let (before, after) = (texts_of(&["header"])?, texts_of(&["footnotes", "endnotes", "comments", "footer"])?);
    Ok(Text { text: [before, vec![body], after].concat().join("\n\n"), warnings })
}

/// Whether a switch is there, and is not turned off.
fn is_on(switch: Option<&Element>) -> bool {
    switch.is_some_and(|switch| switch.attribute("val").is_none_or(is_true))
}

/// Whether a run or a style sets its text above the line.
fn is_raised(owner: &Element) -> bool {
    is_superscript(owner)
        || owner
            .at(&["rPr", "position"])
            .and_then(|position| position.number::<i32>("val"))
            .is_some_and(|half_points| half_points > 3)
}

struct Reader {
    hidden_styles: HashSet<String>,
    raised_styles: HashSet<String>,
    numbering: Numbering,
    warnings: Vec<&'static str>,
}

impl Reader {
    fn text_of(&mut self, element: &Element) -> String {
        let mut lines = Lines::default();
        self.content(element, &mut lines);
        lines.finish()
    }

    fn content(&mut self, element: &Element, lines: &mut Lines) {
        element.elements().for_each(|inner| self.element(inner, lines));
    }

    fn element(&mut self, element: &Element, lines: &mut Lines) {
        match element.name.as_str() {
            "t" => lines.push(&element.text()),
            "tab" | "ptab" => lines.push("\t"),
            // The lower half of an equation's fraction.
            "den" => lines.push(&format!("/{}", element.text())),
            "noBreakHyphen" => lines.push("-"),
            "br" if element.attribute("type") == Some("page") => lines.end_page(),
            "br" | "cr" => lines.end_line(),
            "sym" => lines.push(&symbol(element)),
            "checkBox" => lines.push(tick(is_on(element.at(&["checked"]).or(element.at(&["default"]))))),
            "ddList" => {
                let chosen = element.at(&["result"]).and_then(|result| result.number("val")).unwrap_or(0);
                let entry = element.children("listEntry").nth(chosen);
                lines.push(entry.and_then(|entry| entry.attribute("val")).unwrap_or_default());
            }
            "p" => self.paragraph(element, lines),
            "r" => self.run(element, lines),
            "tr" if element.at(&["trPr", "del"]).is_none() => self.row(element, lines),
            // The choices are one content in several forms.
            "AlternateContent" => element.elements().take(1).for_each(|choice| self.content(choice, lines)),
            "inline" | "anchor" => {
                let is_picture = !element.descendants("pic").is_empty();
                if is_picture && element.at(&["extent"]).is_some_and(is_large) {
                    self.warnings.push(LARGE_PICTURE);
                }
                self.content(element, lines);
            }
            "imagedata" | "altChunk" | "OLEObject" | "chart" | "relIds" => self.warnings.push(OTHER_OBJECT),
            "tr" | "del" | "moveFrom" | "pPr" | "rPr" | "sdtPr" => {}
            _ => self.content(element, lines),
        }
    }

    fn paragraph(&mut self, paragraph: &Element, lines: &mut Lines) {
        if self.has_hidden_style(paragraph.at(&["pPr", "pStyle"])) {
            return;
        }
        lines.end_line();
        if is_on(paragraph.at(&["pPr", "pageBreakBefore"])) {
            lines.end_page();
        }
        if let Some(label) = paragraph.at(&["pPr"]).and_then(|properties| self.numbering.next(properties)) {
            lines.push(&format!("{label} "));
        }
        self.content(paragraph, lines);
        lines.end_line();
    }

    fn run(&mut self, run: &Element, lines: &mut Lines) {
        if is_on(run.at(&["rPr", "vanish"])) || self.has_hidden_style(run.at(&["rPr", "rStyle"])) {
            return;
        }
        let style = run.at(&["rPr", "rStyle"]).and_then(|style| style.attribute("val"));
        if is_raised(run) || style.is_some_and(|id| self.raised_styles.contains(id)) {
            lines.push(raised_mark(&run.text()));
        }
        self.content(run, lines);
    }

    fn has_hidden_style(&self, style: Option<&Element>) -> bool {
        style.and_then(|style| style.attribute("val")).is_some_and(|id| self.hidden_styles.contains(id))
    }

    /// A row with tables in its cells only lays those out.
    fn row(&mut self, row: &Element, lines: &mut Lines) {
        if !row.descendants("tbl").is_empty() {
            return self.content(row, lines);
        }
        let columns = |count: Option<&Element>| count.and_then(|count| count.number::<usize>("val"));
        let mut cells = vec![String::new(); columns(row.at(&["trPr", "gridBefore"])).unwrap_or(0).min(MAX_COLUMNS)];
        for cell in row.descendants("tc") {
            let end = cells.len() + columns(cell.at(&["tcPr", "gridSpan"])).unwrap_or(1).clamp(1, MAX_COLUMNS);
            cells.push(self.text_of(cell));
            cells.resize(end, String::new());
        }
        lines.push_row(&cells);
    }
}

/// A character of a symbol font. One that is not known becomes U+FFFD, which flags any value that it ends up in.
fn symbol(symbol: &Element) -> String {
    let code = symbol.attribute("char").and_then(|code| u32::from_str_radix(code, 16).ok()).unwrap_or(0) & 0xFF;
    String::from(match (symbol.attribute("font").unwrap_or_default(), code) {
        ("Wingdings", 0x78 | 0xFD | 0xFE) | ("Wingdings 2", 0x52..=0x54) => tick(true),
        ("Wingdings", 0x6F..=0x72 | 0xA8) | ("Wingdings 2", 0xA3) => tick(false),
        ("Wingdings", 0xFC) => "✓",
        ("Symbol", 0x2D) => "−",
        ("Symbol", 0xB4) => "×",
        ("Symbol", 0xB7) => "•",
        _ => "\u{FFFD}",
    })
}
