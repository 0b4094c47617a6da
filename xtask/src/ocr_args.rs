//! `--ocr`, for every command that reads a source.

use anyhow::{Context as _, bail};
use clap::ArgMatches;
use extract_formats::Ocr;

const ENDPOINT: &str = "AZURE_DOCUMENT_INTELLIGENCE_ENDPOINT";
const KEY: &str = "AZURE_DOCUMENT_INTELLIGENCE_KEY";

/// A command only flattens these arguments into its own. Before it runs, the [`chosen`] OCR is given to the project's
/// extensions, from which every engine and every source gets its decoders.
#[derive(Clone, clap::Args)]
pub(crate) struct OcrArgs {
    /// Read scans and photos: tesseract, tesseract:LANGUAGES as in tesseract:deu+eng, or azure
    #[arg(long, id = "ocr", value_name = "ENGINE")]
    _ocr: Option<String>,
}

/// The OCR that the command line names, once it is known to be usable.
pub(crate) fn chosen(matches: &ArgMatches) -> anyhow::Result<Option<Ocr>> {
    let name = matches.subcommand().and_then(|(_, arguments)| arguments.try_get_one::<String>("ocr").ok()?);
    let Some(name) = name else { return Ok(None) };
    let variable = |name: &str| std::env::var(name).ok().with_context(|| format!("--ocr azure needs {name} to be set"));
    Ok(Some(match (name.as_str(), name.strip_prefix("tesseract:")) {
        ("tesseract", _) => Ocr::tesseract("eng")?,
        (_, Some(languages)) => Ocr::tesseract(languages)?,
        ("azure", _) => Ocr::azure(&variable(ENDPOINT)?, &variable(KEY)?)?,
        _ => bail!("--ocr takes tesseract, tesseract:LANGUAGES or azure"),
    }))
}
