//! What the feature `azure` adds to the commands: a store by URL, documents from an index, and sign-in for a model.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use extract_core::engine::azure::{Cosmos, Credential, Search};
use extract_core::engine::model::ClientBuilder;
use extract_core::engine::source::Input;
use extract_core::engine::{Error, Job, Records};

use super::inputs::Jobs;
use crate::source_args::Conventions;

/// The records in the Cosmos DB container at `url`, which is not repeated, as it may hold a key.
pub(super) async fn store(url: &str) -> anyhow::Result<Records> {
    let connect = async { anyhow::Ok(Cosmos::connect(url, Credential::from_env(Cosmos::KEY_VARIABLE)?).await?) };
    connect.await.map(Records::new).context("cannot open the store")
}

/// Gives an `azure` model that has no key the identity that the environment names.
pub(super) fn sign_in(builder: ClientBuilder, model: &str) -> anyhow::Result<ClientBuilder> {
    let has_token = std::env::var("AZURE_OPENAI_AD_TOKEN").is_ok_and(|token| !token.trim().is_empty());
    if !model.starts_with("azure:") || has_token {
        return Ok(builder);
    }
    Ok(match Credential::from_env("AZURE_OPENAI_API_KEY").context("the model is not set up")?.entra() {
        Some(entra) => builder.token_source(entra.clone()),
        None => builder,
    })
}

/// `--search` and its settings.
#[derive(clap::Args)]
pub(super) struct SearchArgs {
    /// Read chunks from this AI Search index, https://SERVICE.search.windows.net/indexes/INDEX. Each INPUT is then a
    /// document's id
    #[arg(long, value_name = "URL", conflicts_with = "pages", help_heading = HEADING)]
    search: Option<String>,
    /// A file of more ids, one on each line
    #[arg(long, value_name = "FILE", requires = "search", help_heading = HEADING)]
    ids: Option<PathBuf>,
    /// The folder of the documents' layout files, ID.layout.json or ID.ocr.json
    #[arg(long, value_name = "FOLDER", requires = "search", help_heading = HEADING)]
    layouts: Option<PathBuf>,
    /// The field that holds the document's id [default: parent_id]
    #[arg(long, value_name = "NAME", requires = "search", help_heading = HEADING)]
    id_field: Option<String>,
    /// The field that numbers a document's chunks [default: chunk_index]
    #[arg(long, value_name = "NAME", requires = "search", help_heading = HEADING)]
    order_field: Option<String>,
    /// The field that holds a chunk's text [default: chunk]
    #[arg(long, value_name = "NAME", requires = "search", help_heading = HEADING)]
    text_field: Option<String>,
    /// A field that says how many chunks the document has, so that a missing end is noticed
    #[arg(long, value_name = "NAME", requires = "search", help_heading = HEADING)]
    total_field: Option<String>,
    /// The number of a document's first chunk [default: 0]
    #[arg(long, value_name = "N", requires = "search", help_heading = HEADING)]
    first_chunk: Option<u64>,
}

const HEADING: &str = "AI Search";

/// Where the documents of a batch come from.
struct Origin {
    search: Search,
    layouts: Option<PathBuf>,
    conventions: Conventions,
}

impl SearchArgs {
    /// The documents that `inputs` name in the index, if there is one.
    pub(super) fn jobs(&self, inputs: &[PathBuf], conventions: &Conventions) -> anyhow::Result<Option<Jobs>> {
        let Some(url) = &self.search else { return Ok(None) };
        let mut search = Search::new(url, Credential::from_env(Search::KEY_VARIABLE).context("cannot use the index")?)?;
        macro_rules! pass_on {
            ($($setting:ident => $method:ident),*) => {$(
                if let Some(value) = &self.$setting {
                    search = search.$method(value.to_owned());
                }
            )*};
        }
        pass_on!(id_field => with_id_field, order_field => with_order_field, text_field => with_text_field);
        pass_on!(total_field => with_total_field, first_chunk => with_first_chunk);
        if let Some(folder) = &self.layouts {
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        }
        let origin = Arc::new(Origin { search, layouts: self.layouts.clone(), conventions: conventions.clone() });
        Ok(Some(Box::new(self.ids(inputs)?.into_iter().map(move |id| {
            let origin = Arc::clone(&origin);
            Job::new(id.clone(), move || Arc::clone(&origin).load(id.clone()))
        }))))
    }

    fn ids(&self, inputs: &[PathBuf]) -> anyhow::Result<Vec<String>> {
        let mut ids: Vec<&str> =
            inputs.iter().map(|id| id.to_str().context("an id is not UTF-8")).collect::<Result<_, _>>()?;
        let read = |path: &PathBuf| {
            std::fs::read_to_string(path).with_context(|| format!("cannot read {} as UTF-8 text", path.display()))
        };
        let listed = self.ids.as_ref().map(read).transpose()?.unwrap_or_default();
        ids.extend(
            listed.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim).filter(|id| !id.is_empty()),
        );
        ensure!(!ids.is_empty(), "the file of ids has none");
        let mut seen = HashSet::new();
        Ok(ids.into_iter().filter(|id| seen.insert(*id)).map(str::to_owned).collect())
    }
}

impl Origin {
    async fn load(self: Arc<Self>, id: String) -> Result<Input, Error> {
        let input = self.search.input(&id).await?;
        let finish = move || {
            let input = self.layouts.iter().fold(input, |input, folder| input.with_layout_in(folder, &id));
            input.map_source(|source| self.conventions.apply(source))
        };
        tokio::task::spawn_blocking(finish).await.map_err(|_| Error::input("reading the layout file was broken off"))
    }
}
