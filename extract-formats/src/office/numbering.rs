//! The numbers that Word puts before the items of a list. They are in no paragraph's text.

use std::collections::HashMap;

use crate::tree::Element;

const LEVELS: usize = 9;

pub(super) struct Numbering {
    /// Each list's definition, and the number that each of its levels starts again at, if it does.
    lists: HashMap<String, (String, [Option<u32>; LEVELS])>,
    definitions: HashMap<String, Definition>,
    /// The list and the level of each paragraph style that has them.
    styles: HashMap<String, (String, usize)>,
}

struct Definition {
    levels: Vec<Level>,
    /// The number of the last item on each level.
    counts: [Option<u32>; LEVELS],
}

struct Level {
    start: u32,
    format: String,
    /// The label, in which `%1` stands for the number of the first level.
    text: String,
}

impl Numbering {
    pub(super) fn new(numbering: &Element, styles: &Element) -> Numbering {
        let level = |level: &Element| Level {
            start: value(level, "start").and_then(|start| start.parse().ok()).unwrap_or(1),
            format: value(level, "numFmt").unwrap_or_default(),
            text: value(level, "lvlText").unwrap_or_default(),
        };
        let definitions = numbering.children("abstractNum").filter_map(|definition| {
            let levels = definition.children("lvl").map(level).collect();
            Some((definition.attribute("abstractNumId")?.to_owned(), Definition { levels, counts: [None; LEVELS] }))
        });
        let lists = numbering.children("num").filter_map(|list| {
            let restarts = std::array::from_fn(|depth| {
                let level = list.children("lvlOverride").find(|level| level.number("ilvl") == Some(depth))?;
                value(level, "startOverride")?.parse().ok()
            });
            Some((list.attribute("numId")?.to_owned(), (value(list, "abstractNumId")?, restarts)))
        });
        let styles = styles
            .children("style")
            .filter_map(|style| Some((style.attribute("styleId")?.to_owned(), place(style.at(&["pPr"])?)?)));
        Numbering { lists: lists.collect(), definitions: definitions.collect(), styles: styles.collect() }
    }

    /// Counts the paragraph with these properties, and gives its label, if it is an item of a list.
    pub(super) fn next(&mut self, properties: &Element) -> Option<String> {
        let (list, depth) = place(properties).or_else(|| self.styles.get(&value(properties, "pStyle")?).cloned())?;
        let (definition, restarts) = self.lists.get_mut(&list)?;
        let Definition { levels, counts } = self.definitions.get_mut(definition)?;
        let (level, restart) = (levels.get(depth)?, restarts.get_mut(depth)?.take());
        let (count, deeper) = counts.get_mut(depth..)?.split_first_mut()?;
        *count = restart.or(count.map(|count| count.saturating_add(1))).or(Some(level.start));
        deeper.fill(None);
        if level.format == "bullet" {
            return Some(String::from("•"));
        }
        let filled = levels.iter().zip(*counts).zip(1..).fold(level.text.clone(), |label, ((level, count), place)| {
            label.replace(&format!("%{place}"), &spelled(count.unwrap_or(level.start), &level.format))
        });
        Some(filled)
    }
}

fn value(parent: &Element, name: &str) -> Option<String> {
    parent.at(&[name])?.attribute("val").map(str::to_owned)
}

/// The list and the level that a paragraph's properties name.
fn place(properties: &Element) -> Option<(String, usize)> {
    let numbered = properties.at(&["numPr"])?;
    Some((value(numbered, "numId")?, value(numbered, "ilvl").and_then(|depth| depth.parse().ok()).unwrap_or(0)))
}

fn spelled(number: u32, format: &str) -> String {
    const TENS: [&str; 10] = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"];
    const ONES: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let text = match (format, number as usize) {
        ("none", _) => String::new(),
        ("decimalZero", _) => format!("{number:02}"),
        ("lowerLetter" | "upperLetter", number @ 1..=260) => {
            char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26))
        }
        ("lowerRoman" | "upperRoman", number @ 1..100) => [TENS[number / 10], ONES[number % 10]].concat(),
        _ => number.to_string(),
    };
    if format.starts_with("upper") { text.to_uppercase() } else { text }
}
