//! `--model` and its settings: the one place that builds a model.

use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use extract_core::Dialect;
use extract_core::engine::DynEngine;
use extract_core::engine::model::{Client, Model, ReasoningEffort};

/// Which models are asked, and how. `eval` shares these with the commands that keep records.
#[derive(clap::Args)]
pub(crate) struct AskingArgs {
    /// The provider (openai, azure, anthropic, gemini, ollama or chat) and its model
    #[arg(long, value_name = "PROVIDER:MODEL")]
    model: Option<String>,
    /// Ask this stronger model about each document that fails or is flagged
    #[arg(long, value_name = "PROVIDER:MODEL", requires = "model")]
    escalate: Option<String>,
    /// Offer each grounded date only the dates that the document prints
    #[arg(long)]
    narrow: bool,
    /// Ask again this many times, 3 at the most, after a reply of the wrong shape
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(DynEngine::MAX_REASKS)))]
    reask: u8,
    /// Ask for a `long` list this many pages at a time. If absent, only a document that is too long is asked in parts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    part_pages: Option<u16>,
    #[command(flatten)]
    settings: ModelArgs,
}

impl AskingArgs {
    pub(crate) fn has_model(&self) -> bool {
        self.model.is_some()
    }

    /// Builds the models, and gives the function that sets an engine up with them.
    pub(crate) fn equipment(&self) -> anyhow::Result<impl Fn(DynEngine) -> DynEngine> {
        let model = self.model.as_deref().map(|name| self.settings.build(name)).transpose()?;
        let stronger = self.settings.build_stronger(self.model.as_deref(), self.escalate.as_deref())?;
        Ok(move |engine: DynEngine| {
            let engine = engine.with_reasks(self.reask).with_part_pages(self.part_pages.unwrap_or(0).into());
            let engine = model.iter().cloned().fold(engine, DynEngine::with_model);
            let engine = stronger.iter().cloned().fold(engine, DynEngine::with_escalation);
            if self.narrow { engine.with_narrowing() } else { engine }
        })
    }
}

/// How to call a model.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Model")]
struct ModelArgs {
    /// The provider's URL, as its own SDK takes it (OpenAI's ends in /v1). Its usual variable if absent
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// How long one attempt may take [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How often a request that got no usable answer is sent again [default: 2]
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// The most tokens of a reply, reasoning included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_output_tokens: Option<u32>,
    /// The sampling temperature
    #[arg(long, value_name = "NUMBER")]
    temperature: Option<f64>,
    /// How much the model reasons before it answers. The provider's default if absent
    #[arg(long, value_name = "LEVEL", value_parser = efforts())]
    reasoning_effort: Option<ReasoningEffort>,
    /// A dialect other than the provider's, such as openai for vLLM
    #[arg(long, value_parser = crate::schema::dialects())]
    dialect: Option<Dialect>,
    /// Send images and scans to an `ollama` or `chat` model too
    #[arg(long)]
    files: bool,
}

impl ModelArgs {
    /// The model of `--escalate`. The settings that belong to a server hold for it only if it has `first`'s provider,
    /// so that no key is sent to another provider's URL.
    fn build_stronger(&self, first: Option<&str>, name: Option<&str>) -> anyhow::Result<Option<Arc<dyn Model>>> {
        let Some((first, name)) = first.zip(name) else { return Ok(None) };
        if first.split(':').next() == name.split(':').next() {
            return self.build(name).map(Some);
        }
        ModelArgs { base_url: None, dialect: None, ..self.clone() }.build(name).map(Some)
    }

    /// The model that `PROVIDER:MODEL` names. Nothing is sent yet.
    fn build(&self, name: &str) -> anyhow::Result<Arc<dyn Model>> {
        let mut builder = Client::builder(name);
        macro_rules! pass_on {
            ($($setting:ident),*) => {$(
                if let Some(value) = &self.$setting {
                    builder = builder.$setting(value.to_owned());
                }
            )*};
        }
        pass_on!(base_url, timeout, retries, max_output_tokens, temperature, reasoning_effort, dialect);
        if self.files {
            builder = builder.takes_files(true);
        }
        #[cfg(feature = "azure")]
        let builder = super::azure::sign_in(builder, name)?;
        let client = builder.build()?;
        if let Some(warning) = client.warning() {
            anstream::eprintln!("warning: {warning}");
        }
        Ok(Arc::new(client))
    }
}

fn efforts() -> impl TypedValueParser<Value = ReasoningEffort> {
    let levels = || ReasoningEffort::ALL.iter().copied();
    PossibleValuesParser::new(levels().map(ReasoningEffort::name))
        .try_map(move |name| levels().find(|level| level.name() == name).ok_or("it is no level"))
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    const A_DAY: f64 = 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= A_DAY);
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, and a day at the most")
}
