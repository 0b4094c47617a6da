//! The text that a browser shows of an HTML page, with its tables in rows and cells. Nothing is fetched or run.

mod parse;
mod style;

use base64::prelude::{BASE64_STANDARD, Engine as _};

use self::style::Styles;
use crate::lines::{Lines, Text, raised_mark, tick};
use crate::pages;
use crate::tree::{Element, Node};

const UNSEEN: [&str; 7] = ["script", "style", "title", "template", "datalist", "desc", "rp"];
/// A picture in the file that has this many pixels is more than a logo.
const LARGE_PIXELS: u64 = 250_000;
/// A browser takes no wider cell.
const MAX_SPAN: usize = 1000;

pub(crate) fn read(html: Text) -> Text {
    let root = parse::parse(&html.text);
    let mut reader = Reader { styles: Styles::of(&root), warnings: html.warnings };
    Text { text: reader.text_of(&root), warnings: reader.warnings }
}

fn is_block(name: &str) -> bool {
    const BLOCKS: &str = "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure \
        footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul";
    BLOCKS.split(' ').any(|block| block == name)
}

struct Reader {
    styles: Styles,
    warnings: Vec<&'static str>,
}

impl Reader {
    fn text_of(&mut self, element: &Element) -> String {
        let mut lines = Lines::default();
        self.content(element, &mut lines);
        lines.finish()
    }

    fn content(&mut self, element: &Element, lines: &mut Lines) {
        let spreads = self.styles.spreads(element);
        for node in &element.nodes {
            match node {
                Node::Text(text) => lines.push_collapsed(text),
                Node::Element(inner) if self.is_shown(inner) => {
                    // Without a gap, a quantity of 2 beside a price of 15.00 would read as 215.00.
                    let gap = if spreads || self.styles.boxes(inner) { " " } else { "" };
                    lines.push_collapsed(gap);
                    self.element(inner, lines);
                    lines.push_collapsed(gap);
                }
                Node::Element(_) => {}
            }
        }
    }

    fn is_shown(&self, element: &Element) -> bool {
        !UNSEEN.contains(&element.name.as_str()) && !self.styles.hides(element)
    }

    fn element(&mut self, element: &Element, lines: &mut Lines) {
        if self.styles.may_alter(element) && element.text().contains(|c: char| c.is_ascii_digit()) {
            self.warnings.push("the page's styles may hide a figure or add to it, in a way that is not read");
        }
        let begins_line = is_block(&element.name);
        if begins_line {
            lines.end_line();
        }
        match element.name.as_str() {
            "br" => lines.end_line(),
            "pre" | "textarea" => lines.push(&verbatim(element)),
            "table" => self.rows(element, &mut Vec::new(), lines),
            "input" => lines.push_collapsed(&format!(" {} ", entered(element))),
            "select" => {
                let options = element.descendants("option");
                let chosen = options.iter().find(|option| option.attribute("selected").is_some()).or(options.first());
                lines.push_collapsed(&format!(" {} ", chosen.map(|option| option.text()).unwrap_or_default()));
            }
            "img" if is_large(element) => self.warnings.push("the page has a large picture, which is not read"),
            "img" => lines.push_collapsed(&format!(" {} ", element.attribute("alt").unwrap_or_default())),
            "iframe" | "frame" | "embed" | "object" => {
                self.warnings.push("the page shows another file, which is not read")
            }
            name if name == "sup" || !begins_line && self.styles.raises(element) => {
                let raised = self.text_of(element);
                lines.push(raised_mark(&raised));
                lines.push(&raised);
            }
            _ => self.content(element, lines),
        }
        if begins_line {
            lines.end_line();
        }
    }

    /// Writes the rows of a table or of one of its groups. `spans` has, for each column, how many more rows a cell from
    /// above covers.
    fn rows(&mut self, group: &Element, spans: &mut Vec<usize>, lines: &mut Lines) {
        for node in &group.nodes {
            match node {
                Node::Text(text) => lines.push_collapsed(text),
                Node::Element(element) if !self.is_shown(element) => {}
                Node::Element(element) => match element.name.as_str() {
                    "thead" | "tbody" | "tfoot" => self.rows(element, spans, lines),
                    // Mails are laid out in tables within tables, and only the innermost hold data.
                    "tr" if is_plain_row(element) => lines.push_row(&self.cells(element, spans)),
                    _ => self.element(element, lines),
                },
            }
        }
    }

    fn cells(&mut self, row: &Element, spans: &mut Vec<usize>) -> Vec<String> {
        let mut cells = Vec::new();
        for cell in row.elements() {
            if !self.is_shown(cell) {
                continue;
            }
            while spans.get(cells.len()).is_some_and(|rows| *rows > 0) {
                cells.push(String::new());
            }
            let first = cells.len();
            let width = cell.number("colspan").unwrap_or(1).clamp(1, MAX_SPAN.saturating_sub(first).max(1));
            cells.push(self.text_of(cell));
            cells.resize(first + width, String::new());
            spans.resize(spans.len().max(cells.len()), 0);
            spans.iter_mut().skip(first).take(width).for_each(|rows| *rows = cell.number("rowspan").unwrap_or(1));
        }
        spans.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
        cells
    }
}

/// Whether a row has only cells, and no table in them.
fn is_plain_row(row: &Element) -> bool {
    let is_plain = |node: &Node| match node {
        Node::Text(text) => text.trim().is_empty(),
        Node::Element(cell) => matches!(cell.name.as_str(), "td" | "th") && !has_table(cell),
    };
    row.nodes.iter().all(is_plain)
}

fn has_table(element: &Element) -> bool {
    element.elements().any(|inner| inner.name == "table" || has_table(inner))
}

fn verbatim(element: &Element) -> String {
    let text = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(inner) if inner.name == "br" => String::from("\n"),
        Node::Element(inner) => verbatim(inner),
    };
    element.nodes.iter().map(text).collect()
}

/// What a form's field shows.
fn entered(input: &Element) -> &str {
    match input.attribute("type").unwrap_or_default().to_ascii_lowercase().as_str() {
        "hidden" | "password" => "",
        "checkbox" | "radio" => tick(input.attribute("checked").is_some()),
        _ => input.attribute("value").unwrap_or_default(),
    }
}

fn is_large(image: &Element) -> bool {
    let data = image.attribute("src").and_then(|url| url.strip_prefix("data:")?.split_once("base64,"));
    let bytes = data.and_then(|(_, data)| BASE64_STANDARD.decode(data.replace(char::is_whitespace, "")).ok());
    bytes.and_then(|bytes| pages::dimensions(&bytes)).is_some_and(|(x, y)| u64::from(x) * u64::from(y) >= LARGE_PIXELS)
}
