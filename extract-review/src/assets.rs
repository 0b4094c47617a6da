//! The front end's files, as they are written.

macro_rules! files {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../assets/", $path)))),*]
    };
}

/// The path and the text of each module. The offline file tells them apart by their names, so no two may share one.
pub(crate) const SCRIPTS: &[(&str, &str)] = files![
    "backend/file.js",
    "backend/server.js",
    "form/control.js",
    "form/fields.js",
    "form/form.js",
    "form/notes.js",
    "form/table.js",
    "main.js",
    "queue/listing.js",
    "queue/queue_screen.js",
    "queue/standing.js",
    "queue/uploads.js",
    "record/acts.js",
    "record/banners.js",
    "record/desk.js",
    "record/history.js",
    "record/judgement.js",
    "record/record_screen.js",
    "record/sorting.js",
    "record/twin.js",
    "ui/address.js",
    "ui/blocks.js",
    "ui/dialog.js",
    "ui/dom.js",
    "ui/keys.js",
    "ui/text.js",
    "value/align.js",
    "value/changes.js",
    "value/draft.js",
    "value/merge.js",
    "value/part.js",
    "value/shelf.js",
    "value/spec.js",
    "viewer/picking.js",
    "viewer/sheet_view.js",
    "viewer/sheets.js",
    "viewer/viewer.js",
];

/// The path and the text of each style sheet, in the order in which they apply.
pub(crate) const STYLES: &[(&str, &str)] =
    files!["style/base.css", "style/queue.css", "style/record.css", "style/form.css",];

/// The media type and the text of the file with this path, such as `form/table.js`.
pub fn asset(path: &str) -> Option<(&'static str, &'static str)> {
    let find = |files: &[(&str, &'static str)]| files.iter().find(|(own, _)| *own == path).map(|(_, text)| *text);
    let script = find(SCRIPTS).map(|text| ("text/javascript; charset=utf-8", text));
    script.or_else(|| find(STYLES).map(|text| ("text/css; charset=utf-8", text)))
}
