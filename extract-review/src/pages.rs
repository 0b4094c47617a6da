//! The HTML around the app: the service's two pages, and the head of the offline file.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use sha2::{Digest as _, Sha256};

use crate::assets::{SCRIPTS, STYLES};

/// How every offline file begins, by which a later run knows a file as its own.
pub const OFFLINE_START: &str = "<!doctype html>\n<!-- extract review -->\n";

const HEAD: &str = "<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
                    <title>Review</title>\n<link rel=\"icon\" href=\"data:,\">\n";
const NO_SCRIPT: &str = "<noscript>The review app needs JavaScript.</noscript>\n";
/// What every page forbids. With trusted types and no policy that makes any, no script can turn text into markup.
const FORBIDDEN: &str = "default-src 'none'; base-uri 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

/// A page, and the content security policy that goes with it.
pub struct Page {
    /// The whole page.
    pub html: String,
    /// The value of its `Content-Security-Policy` header.
    pub policy: String,
}

impl Page {
    /// The app, for a service whose routes stand under the path `base`, which has no slash at its end.
    pub fn app(base: &str) -> Page {
        let base = escaped(base);
        let link =
            |relation, (path, _): &(&str, _)| format!("<link rel=\"{relation}\" href=\"{base}/app/assets/{path}\">\n");
        let styles: String = STYLES.iter().map(|file| link("stylesheet", file)).collect();
        // Otherwise a browser learns of the modules one level of imports at a time.
        let modules: String = SCRIPTS.iter().map(|file| link("modulepreload", file)).collect();
        let main = format!("<script type=\"module\" src=\"{base}/app/assets/main.js\"></script>\n");
        Page::served(
            &format!("{styles}{modules}{main}<body data-base=\"{base}\">\n{NO_SCRIPT}"),
            "script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'",
        )
    }

    /// The form that posts a secret to `action`, with the `fault` of the last try. It loads nothing, as nothing else is
    /// open to all.
    pub fn sign_in(action: &str, fault: Option<&str>) -> Page {
        let style = STYLES.first().map_or("", |(_, text)| text);
        let fault = fault.map(|words| format!("<p class=\"fault\" role=\"alert\">{}</p>\n", escaped(words)));
        let content = format!(
            "<style>{style}</style>\n<main class=\"sign-in\">\n<h1>Sign in to review documents</h1>\n{}\
             <form method=\"post\" action=\"{}\">\n<label>Your secret \
             <input name=\"secret\" type=\"password\" autocomplete=\"current-password\" required autofocus></label>\n\
             <button class=\"primary\">Sign in</button>\n</form>\n\
             <p class=\"muted\">Whoever runs this service gives you your secret.</p>\n</main>\n",
            fault.unwrap_or_default(),
            escaped(action),
        );
        Page::served(&content, &format!("style-src {}; img-src data:", hash(style)))
    }

    fn served(content: &str, allowed: &str) -> Page {
        Page {
            html: format!("<!doctype html>\n<html lang=\"en\">\n{HEAD}{content}"),
            policy: format!("{FORBIDDEN}; {allowed}; form-action 'self'; frame-ancestors 'none'"),
        }
    }

    /// The offline file up to its [blocks of data](data_block). It holds every module, and its own policy.
    pub fn offline() -> String {
        let url = |text: &str| format!("data:text/javascript;charset=utf-8;base64,{}", STANDARD.encode(text));
        let modules = SCRIPTS.iter().map(|(path, text)| (name(path), url(&with_bare_imports(text))));
        let map = serde_json::json!({"imports": BTreeMap::from_iter(modules)}).to_string();
        let (style, start) = (String::from_iter(STYLES.iter().map(|(_, text)| *text)), "import 'main.js';");
        let policy = format!(
            "{FORBIDDEN}; script-src {} {} data:; style-src {}; img-src data:; form-action 'none'",
            hash(&map),
            hash(start),
            hash(&style),
        );
        format!(
            "{OFFLINE_START}<html lang=\"en\">\n{HEAD}<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
             <style>{style}</style>\n<script type=\"importmap\">{map}</script>\n\
             <script type=\"module\">{start}</script>\n<body>\n{NO_SCRIPT}"
        )
    }
}

/// A block of the offline file that a browser neither draws nor runs.
///
/// # Errors
///
/// If `data` cannot be written as JSON.
pub fn data_block(kind: &'static str, data: &impl Serialize) -> serde_json::Result<String> {
    // Without a `<`, nothing in it can end the element or open a comment.
    let json = serde_json::to_string(data)?.replace('<', "\\u003c");
    Ok(format!("<script type=\"application/json\" class=\"data-{kind}\">{json}</script>\n"))
}

/// A module in a `data:` URL has no folder, so it imports the others by the names that the import map gives them.
fn with_bare_imports(module: &str) -> String {
    let line = |line: &str| match line.split_once(" from '").filter(|_| line.ends_with(".js';")) {
        Some((names, path)) => format!("{names} from '{}\n", name(path)),
        None => format!("{line}\n"),
    };
    module.lines().map(line).collect()
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// How a policy names an inline script or style. A browser reads CRLF as LF before it hashes.
fn hash(text: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n"))))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_import_of_the_offline_file_names_one_module() {
        let named = |wanted: &str| SCRIPTS.iter().filter(|(path, _)| name(path) == wanted).count();
        let modules = String::from_iter(SCRIPTS.iter().map(|(_, text)| with_bare_imports(text)));
        let imports = Vec::from_iter(modules.lines().filter_map(|line| line.strip_suffix("';")?.split_once(" from '")));
        assert!(imports.len() > SCRIPTS.len());
        for (_, wanted) in imports {
            assert_eq!(named(wanted), 1, "{wanted}");
        }
    }
}
