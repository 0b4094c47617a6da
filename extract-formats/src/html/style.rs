//! What a page's styles do to its text: which elements they hide, and which they set apart from their neighbours.

use std::collections::HashSet;

use crate::tree::Element;

/// The selectors of the page's style sheets, by what they do. Each is one class, id or name of an element.
#[derive(Default)]
pub(super) struct Styles {
    hiding: HashSet<String>,
    showing: HashSet<String>,
    boxing: HashSet<String>,
    spreading: HashSet<String>,
    raising: HashSet<String>,
    /// They hide under a condition that is not followed, or add a sign or a digit.
    altering: HashSet<String>,
}

impl Styles {
    /// Rules within `@media` are passed over, as they are for phones or for print. An element that another rule displays
    /// counts as shown, also if that rule is for wide screens, so that no text is lost.
    pub(super) fn of(root: &Element) -> Styles {
        let sheets: String = root.descendants("style").into_iter().map(Element::text).collect();
        let sheets = without_comments(&sheets);
        let (mut styles, mut depth, mut selectors) = (Styles::default(), 0_usize, "");
        let mut is_for_wide_screens = false;
        for piece in sheets.split_inclusive(['{', '}']) {
            if let Some(before) = piece.strip_suffix('{') {
                if depth == 0 {
                    is_for_wide_screens =
                        before.contains("min-width") || before.contains("screen") && !before.contains("max-");
                }
                (depth, selectors) = (depth + 1, before);
                continue;
            }
            let (rule, subjects) = (piece.trim_end_matches('}'), || selectors.split(',').filter_map(subject));
            if depth == 1 && declares(rule, hides) {
                styles.hiding.extend(selectors.split(',').map(|selector| selector.trim().to_owned()));
                let nested =
                    selectors.split(',').filter(|it| !it.contains("::") && subject(it).as_deref() != Some(it.trim()));
                styles.altering.extend(nested.filter_map(subject));
            } else if depth == 1 {
                styles.showing.extend(subjects().filter(|_| rule.contains("display")));
                styles.boxing.extend(declares(rule, boxes).then(subjects).into_iter().flatten());
                styles.spreading.extend(declares(rule, spreads).then(subjects).into_iter().flatten());
                styles.raising.extend(declares(rule, raises).then(subjects).into_iter().flatten());
                styles.altering.extend(declares(rule, adds_to_figure).then(subjects).into_iter().flatten());
            } else if is_for_wide_screens && rule.contains("display") && !declares(rule, hides) {
                styles.showing.extend(subjects());
            }
            (depth, selectors) = (depth.saturating_sub(1), "");
        }
        styles.hiding.retain(|selector| selector.starts_with(['.', '#']));
        styles.altering.retain(|selector| selector.starts_with(['.', '#']));
        styles.showing.retain(|selector| selector.starts_with(['.', '#']));
        styles
    }

    pub(super) fn hides(&self, element: &Element) -> bool {
        element.attribute("hidden").is_some()
            || declares(own(element), hides)
            || !own(element).contains("display") && is_among(element, &self.hiding) && !is_among(element, &self.showing)
    }

    /// Whether the element is a box of its own, so that its text does not run on from its neighbours'.
    pub(super) fn boxes(&self, element: &Element) -> bool {
        declares(own(element), boxes) || is_among(element, &self.boxing)
    }

    /// Whether it makes such a box of each of its children.
    pub(super) fn spreads(&self, element: &Element) -> bool {
        declares(own(element), spreads) || is_among(element, &self.spreading)
    }

    pub(super) fn raises(&self, element: &Element) -> bool {
        declares(own(element), raises) || is_among(element, &self.raising)
    }

    /// Whether a browser may show other text for it than it holds.
    pub(super) fn may_alter(&self, element: &Element) -> bool {
        is_among(element, &self.altering)
    }
}

fn own(element: &Element) -> &str {
    element.attribute("style").unwrap_or_default()
}

fn is_among(element: &Element, selectors: &HashSet<String>) -> bool {
    let classes = element.attribute("class").unwrap_or_default().split_whitespace().map(|class| format!(".{class}"));
    let mut names = classes.chain(element.attribute("id").map(|id| format!("#{id}")));
    selectors.contains(&element.name) || names.any(|name| selectors.contains(&name))
}

/// The last class, id or name of a selector, such as `.open` of `main div.panel.open`.
fn subject(selector: &str) -> Option<String> {
    let last = selector.trim().rsplit(|c: char| c.is_whitespace() || matches!(c, '>' | '+' | '~')).next()?;
    let last = last.split([':', '[']).next()?;
    last.get(last.rfind(['.', '#']).unwrap_or(0)..).map(str::to_owned)
}

fn without_comments(css: &str) -> String {
    let mut pieces = css.split("/*");
    let first = pieces.next();
    first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1))).collect()
}

/// Whether `test` holds for the property and the value of one of the declarations.
fn declares(declarations: &str, test: fn(&str, &str) -> bool) -> bool {
    let declarations = declarations.to_ascii_lowercase();
    let mut pairs = declarations.split(';').filter_map(|one| one.split_once(':'));
    pairs.any(|(property, value)| test(property.trim(), value.split('!').next().unwrap_or_default().trim()))
}

fn hides(property: &str, value: &str) -> bool {
    matches!((property, value), ("display", "none") | ("visibility", "hidden") | ("opacity", "0"))
}

fn boxes(property: &str, value: &str) -> bool {
    match property {
        "display" => !matches!(value, "inline" | "contents"),
        "float" => value != "none",
        "margin-left" | "margin-right" | "padding-left" | "padding-right" => {
            !value.starts_with('-') && value.contains(|c: char| matches!(c, '1'..='9'))
        }
        _ => property == "position" && value == "absolute",
    }
}

fn spreads(property: &str, value: &str) -> bool {
    property == "display" && (value.ends_with("flex") || value.ends_with("grid"))
}

fn raises(property: &str, value: &str) -> bool {
    matches!((property, value), ("vertical-align" | "font-variant-position", "super"))
        || property == "top" && value.starts_with('-')
}

fn adds_to_figure(property: &str, value: &str) -> bool {
    let text = value.trim_matches(['"', '\'', ' ']);
    property == "content"
        && (["-", "−", "\\2212", "("].contains(&text) || text.starts_with(|c: char| c.is_ascii_digit()))
}
