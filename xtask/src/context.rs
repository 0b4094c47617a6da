//! `--context`: reads the trusted state that a type's rules need.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow, bail};
use extract_core::__private::{AnyContext, AnyDocument, Json, without_bom};

use crate::project::{ContextReader, Project};
use crate::text::excerpt;

#[derive(clap::Args)]
pub(crate) struct ContextFile {
    /// The trusted state that the type's rules need, as JSON
    #[arg(long, value_name = "FILE")]
    context: Option<PathBuf>,
}

impl ContextFile {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.context.as_deref()
    }

    /// The context that `document` needs; `None` if it needs none.
    pub(crate) fn read(&self, project: &Project, document: &AnyDocument) -> anyhow::Result<Option<AnyContext>> {
        self.read_by(project, document, |reader, json| (reader.for_gates)(json))
    }

    /// As [`read`](Self::read), in the form that `read` makes of the file's JSON.
    pub(crate) fn read_by<T>(
        &self,
        project: &Project,
        document: &AnyDocument,
        read: impl FnOnce(ContextReader, &[u8]) -> serde_json::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        let Some((id, rust_type)) = document.context_type() else { return Ok(None) };
        let name = document.root.name;
        let Some(reader) = project.context_reader(id) else {
            bail!("the rules of `{name}` need a `{rust_type}`; add `.context::<{rust_type}>()` to `Xtask::new()`");
        };
        let path = self.path().with_context(|| {
            format!("the rules of `{name}` need a `{rust_type}`; give it as JSON with `--context FILE`")
        })?;
        let load = || -> anyhow::Result<T> {
            let bytes = std::fs::read(path)?;
            Json::parse(&bytes).context("it is not JSON")?;
            read(reader, without_bom(&bytes)).map_err(|error| anyhow!("it is no `{rust_type}`: {}", misfit(&error)))
        };
        load().map(Some).with_context(|| format!("cannot read the context {}", path.display()))
    }
}

/// What serde says of the type's own fields and of what it expected. It also quotes the value or the unknown key that it
/// met, which is not passed on, and neither are a type's own words.
fn misfit(error: &serde_json::Error) -> String {
    let (line, column, text) = (error.line(), error.column(), error.to_string());
    let text = text.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&text);
    let begins = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    if begins(&["missing field `", "duplicate field `"]) {
        return format!("{} at line {line}, column {column}", excerpt(text));
    }
    // The value may hold these words too, but serde's own come last.
    let has_expectation =
        begins(&["invalid type: ", "invalid value: ", "invalid length ", "unknown variant `", "unknown field `"])
            && !text.ends_with("there are no variants")
            && !text.ends_with("there are no fields");
    let expected = text.rsplit_once(", expected ").filter(|_| has_expectation);
    let expected = expected.map(|(_, expected)| format!("; expected {}", excerpt(expected))).unwrap_or_default();
    let what = if begins(&["unknown field `"]) { "key" } else { "value" };
    format!("the {what} at line {line}, column {column} does not fit{expected}")
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only its errors are read")]
    struct Terms {
        limit: u8,
        tier: Option<Tier>,
        never: Option<Never>,
    }

    #[derive(Debug, Deserialize)]
    enum Tier {
        Gold,
    }

    #[derive(Debug, Deserialize)]
    enum Never {}

    #[test]
    fn a_misfit_names_what_the_type_expects_and_nothing_of_the_file() {
        for (json, words) in [
            ("{}", "missing field `limit` at line 1, column 2"),
            (r#"{"SECRET": 1}"#, "the key at line 1, column 9 does not fit; expected one of `limit`, `tier`, `never`"),
            (r#"{"limit": 1, "limit": 2}"#, "duplicate field `limit` at line 1, column 20"),
            (r#"{"limit": 4711}"#, "the value at line 1, column 14 does not fit; expected u8"),
            (r#"{"limit": ", expected SECRET"}"#, "the value at line 1, column 29 does not fit; expected u8"),
            (r#"{"tier": "SECRET"}"#, "the value at line 1, column 17 does not fit; expected `Gold`"),
            (r#"{"never": ", expected SECRET"}"#, "the value at line 1, column 29 does not fit"),
        ] {
            assert_eq!(super::misfit(&serde_json::from_str::<Terms>(json).unwrap_err()), words);
        }
    }
}
