//! The cells that Excel shows of an XLSX file, each in its number format. Each sheet is a page.

use std::collections::{BTreeSet, HashMap};

use extract_core::engine::source::SourceError;

use super::date_format::Epoch;
use super::number_format::{self, built_in};
use super::package::{Package, damaged};
use super::{LARGE_PICTURE, is_large, is_superscript, is_true};
use crate::lines::{Lines, Text, raised_mark};
use crate::tree::Element;

/// Many cells may name one long string, so a small file can show a great deal of text.
const MAX_TEXT_MIB: usize = 32;
const MAX_COLUMNS: usize = 16_384;

pub(super) fn read(package: &mut Package<'_>, path: &str, workbook: &Element) -> Result<Text, SourceError> {
    let links = package.links(path)?;
    let strings =
        package.linked(&links, "sharedStrings")?.pop().unwrap_or_default().children("si").map(string).collect();
    let counts_from_1904 = workbook.at(&["workbookPr"]).and_then(|it| it.attribute("date1904")).is_some_and(is_true);
    let mut reader = Reader {
        strings,
        formats: formats(&package.linked(&links, "styles")?.pop().unwrap_or_default()),
        epoch: if counts_from_1904 { Epoch::Of1904 } else { Epoch::Of1900 },
        is_uncalculated: workbook.at(&["calcPr"]).and_then(|it| it.attribute("fullCalcOnLoad")).is_some_and(is_true),
        room: MAX_TEXT_MIB << 20,
        warnings: Vec::new(),
    };
    let is_shown = |sheet: &&Element| sheet.attribute("state").is_none_or(|state| state == "visible");
    let sheets: Vec<&Element> = workbook.descendants("sheet").into_iter().filter(is_shown).collect();
    let mut lines = Lines::default();
    for listed in &sheets {
        let link = links.iter().find(|link| Some(link.id.as_str()) == listed.attribute("id")).ok_or_else(damaged)?;
        lines.end_page();
        if sheets.len() > 1 {
            lines.push(&format!("Sheet: {}", listed.attribute("name").unwrap_or_default()));
        }
        let sheet = package.xml(&link.target)?;
        reader.cells(&sheet, &mut lines)?;
        let mut beside = margins(&sheet);
        let links = package.links(&link.target)?;
        for drawing in package.linked(&links, "drawing")? {
            beside.extend(drawing.descendants("p").into_iter().map(Element::text));
            let extents = drawing.elements().filter(|anchor| !anchor.descendants("pic").is_empty());
            if extents.flat_map(|anchor| anchor.descendants("ext")).any(is_large) {
                reader.warnings.push(LARGE_PICTURE);
            }
        }
        for notes in package.linked(&links, "comments")? {
            let note =
                |note: &Element| format!("Note on {}: {}", note.attribute("ref").unwrap_or_default(), note.text());
            beside.extend(notes.descendants("comment").into_iter().map(note));
        }
        beside.into_iter().for_each(|text| lines.push_row(&[text]));
    }
    Ok(Text { text: lines.finish(), warnings: reader.warnings })
}

struct Reader {
    strings: Vec<String>,
    /// The number format of each cell style.
    formats: Vec<String>,
    epoch: Epoch,
    /// Its writer has left the formulas to Excel, so a result of 0 may only hold the place of the real one.
    is_uncalculated: bool,
    /// How many more bytes the cells may show.
    room: usize,
    warnings: Vec<&'static str>,
}

impl Reader {
    /// Writes the rows, with only those columns that show something in one of them.
    fn cells(&mut self, sheet: &Element, lines: &mut Lines) -> Result<(), SourceError> {
        let is_hidden = |element: &Element| element.attribute("hidden").is_some_and(is_true);
        let mut hidden = vec![false; MAX_COLUMNS + 1];
        for columns in sheet.children("cols").flat_map(Element::elements).filter(|columns| is_hidden(columns)) {
            let [first, last] = ["min", "max"].map(|end| columns.number(end).unwrap_or(0).min(MAX_COLUMNS));
            hidden.get_mut(first..=last).unwrap_or_default().fill(true);
        }
        let (mut rows, mut used) = (Vec::new(), BTreeSet::new());
        for row in sheet.children("sheetData").flat_map(Element::elements).filter(|row| !is_hidden(row)) {
            let (mut cells, mut column) = (Vec::new(), 0);
            for cell in row.children("c") {
                column = cell.attribute("r").and_then(column_of).unwrap_or(column + 1);
                if *hidden.get(column).ok_or_else(damaged)? {
                    continue;
                }
                let text = self.shown(cell)?;
                self.room = self.room.checked_sub(text.len()).ok_or_else(too_much_text)?;
                if !text.trim().is_empty() {
                    used.insert(column);
                    cells.push((column, text));
                }
            }
            rows.extend(Some(cells).filter(|cells| !cells.is_empty()));
        }
        let places: HashMap<usize, usize> = used.into_iter().zip(0..).collect();
        for row in rows {
            let mut cells = vec![String::new(); places.len()];
            for (column, text) in row {
                if let Some(cell) = places.get(&column).and_then(|place| cells.get_mut(*place)) {
                    *cell = text;
                }
            }
            lines.push_row(&cells);
            if lines.len() > MAX_TEXT_MIB << 20 {
                return Err(too_much_text());
            }
        }
        Ok(())
    }

    fn shown(&mut self, cell: &Element) -> Result<String, SourceError> {
        let value = cell.at(&["v"]).map(Element::text).unwrap_or_default();
        let format = self.formats.get(cell.number("s").unwrap_or(0)).map_or("General", String::as_str);
        let is_formula = cell.at(&["f"]).is_some();
        Ok(match cell.attribute("t").unwrap_or("n") {
            "inlineStr" => number_format::text(&cell.at(&["is"]).map(string).unwrap_or_default(), format),
            "str" if cell.at(&["v"]).is_some() => number_format::text(&unescaped(&value), format),
            _ if value.trim().is_empty() || is_formula && self.is_uncalculated && value.trim() == "0" => {
                if is_formula {
                    self.warnings.push("formulas have no stored result: open the workbook and save it again");
                }
                String::new()
            }
            "s" => {
                let string = value.trim().parse().ok().and_then(|index: usize| self.strings.get(index));
                number_format::text(string.ok_or_else(damaged)?, format)
            }
            "b" => String::from(if is_true(value.trim()) { "TRUE" } else { "FALSE" }),
            "n" => number_format::number(value.trim().parse().map_err(|_| damaged())?, format, self.epoch),
            "d" => self.epoch.serial(&value).map_or(value, |days| number_format::number(days, format, self.epoch)),
            _ => value,
        })
    }
}

fn formats(styles: &Element) -> Vec<String> {
    let own = styles.children("numFmts").flat_map(Element::elements);
    let own: HashMap<u32, &str> =
        own.filter_map(|format| Some((format.number("numFmtId")?, format.attribute("formatCode")?))).collect();
    let ids = styles.children("cellXfs").flat_map(Element::elements).map(|style| style.number("numFmtId").unwrap_or(0));
    // Excel takes no format of more than 255 characters.
    ids.map(|id| own.get(&id).copied().filter(|code| code.len() < 1024).unwrap_or(built_in(id)).to_owned()).collect()
}

/// The number of the column in a reference such as `AB12`, from 1.
fn column_of(reference: &str) -> Option<usize> {
    let mut letters = reference.bytes().take_while(u8::is_ascii_uppercase);
    letters.try_fold(0_usize, |column, letter| column.checked_mul(26)?.checked_add(usize::from(letter - b'A') + 1))
}

/// The text of a string and of its runs, without the guide to its pronunciation.
fn string(item: &Element) -> String {
    let text = |part: &Element| match part.name.as_str() {
        "t" => part.text(),
        "r" => {
            let text = part.at(&["t"]).map(Element::text).unwrap_or_default();
            if is_superscript(part) { format!("{}{text}", raised_mark(&text)) } else { text }
        }
        _ => String::new(),
    };
    unescaped(&item.elements().map(text).collect::<String>())
}

/// Excel writes a character that XML cannot hold as in `_x000D_`.
fn unescaped(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("_x") {
        let code = after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
        plain.push_str(before);
        rest = match code.and_then(char::from_u32) {
            Some(c) => {
                plain.push(if c.is_control() { ' ' } else { c });
                after.get(5..).unwrap_or_default()
            }
            None => {
                plain.push_str("_x");
                after
            }
        };
    }
    plain + rest
}

/// The headers and footers of the printed sheet, where an invoice often has its bank account. Those that only name or
/// count the page are left out.
fn margins(sheet: &Element) -> Vec<String> {
    let plain = |margin: &Element| {
        let (text, mut plain) = (margin.text(), String::new());
        let mut rest = text.chars().peekable();
        while let Some(c) = rest.next() {
            match if c == '&' { rest.next() } else { None } {
                None | Some('&') => plain.push(c),
                Some('"') => while rest.next().is_some_and(|c| c != '"') {},
                Some('K') => rest.by_ref().take(6).for_each(drop),
                Some('0'..='9') => while rest.next_if(char::is_ascii_digit).is_some() {},
                Some('L' | 'C' | 'R') => plain.push_str("  "),
                Some(_) => {}
            }
        }
        unescaped(&plain)
    };
    let margins = sheet.children("headerFooter").flat_map(Element::elements).map(plain);
    margins.filter(|text| text.split_whitespace().count() > 2 || text.contains(|c: char| c.is_ascii_digit())).collect()
}

fn too_much_text() -> SourceError {
    SourceError::too_large(format!("the workbook shows more than {MAX_TEXT_MIB} MiB of text: split it"))
}
