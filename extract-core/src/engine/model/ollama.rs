//! Guards against Ollama's silent cuts.
//!
//! When a conversation does not fit its context, Ollama drops earlier messages and images, then part of the last one, and
//! then, while the model writes, the oldest tokens. It answers as if nothing had happened, and Chat Completions has no
//! way to forbid that or to ask for more room. So the tokens that it counted are held against the context that it
//! reports.

use std::ops::RangeInclusive;

use reqwest::{RequestBuilder, Url};

use super::api::{count_at, items, text_at};
use super::client::Inner;
use super::{ErrorKind, Message, ModelError, Request, Role, Usage};
use crate::json::Json;

const DEFAULT_CONTEXT: u64 = 4096;
/// A cut leaves at least half of the context, so fewer tokens than this show none in a context of any use.
const FEWEST_AFTER_A_CUT: u64 = 250;
/// Ollama counts this many tokens for an image when it decides whether to drop it.
const IMAGE_TOKENS: u64 = 768;
/// A cut keeps this many tokens from the start of the prompt, unless the model sets `num_keep`.
const DEFAULT_KEPT: u64 = 4;
/// What is assumed of `num_keep` if the server does not tell it. Llama 3 sets 24.
const USUAL_KEPT: RangeInclusive<u64> = 0..=64;

/// Whether a Chat Completions response is Ollama's, whatever the provider was called.
pub(super) fn signed(response: &Json) -> bool {
    text_at(response, "/system_fingerprint") == Some("fp_ollama")
}

/// Whether the model runs on Ollama's cloud, called directly or through a local server.
pub(super) fn is_cloud(client: &Inner) -> bool {
    let tag = client.options.model.rsplit_once(':').map(|(_, tag)| tag.to_ascii_lowercase());
    let has_cloud_tag = tag.is_some_and(|tag| tag == "cloud" || tag.ends_with("-cloud"));
    has_cloud_tag || client.url.host_str() == Some("ollama.com")
}

/// The conversation as one turn, as no count would show that the turn with the document was dropped.
pub(super) fn in_one_turn(request: &Request) -> Request {
    let texts = request.messages().iter().map(|message| match message.role() {
        Role::User => message.text().to_owned(),
        Role::Assistant => format!("Your earlier reply:\n{}", message.text()),
    });
    // Each message that has a file shares its turn with the next, and all the text goes with the last file.
    let mut files: Vec<_> = request.messages().iter().filter_map(Message::file).cloned().collect();
    let text = Message::user(texts.collect::<Vec<_>>().join("\n\n"));
    let last = files.pop().into_iter().fold(text, Message::with_file);
    request.with_only(files.into_iter().map(|file| Message::user("").with_file(file)).chain([last]).collect())
}

pub(super) struct ContextGuard<'a> {
    client: &'a Inner,
    /// No tokenizer makes fewer tokens of the prompt.
    least_tokens: u64,
    /// None makes more tokens than there are bytes.
    bytes: u64,
    has_image: bool,
}

impl<'a> ContextGuard<'a> {
    pub(super) fn new(client: &'a Inner, request: &Request) -> ContextGuard<'a> {
        let texts = request.messages().iter().map(Message::text).chain([request.instructions()]);
        let bytes = texts.clone().map(str::len).sum::<usize>() as u64;
        let has_image = request.messages().iter().any(|message| message.file().is_some());
        ContextGuard { client, least_tokens: texts.map(least_tokens).sum(), bytes, has_image }
    }

    /// Refuses a prompt that cannot fit, which would take minutes to read on a CPU.
    pub(super) async fn before(&self) -> Result<(), ModelError> {
        if self.least_tokens < DEFAULT_CONTEXT {
            return Ok(());
        }
        let mut context = self.context().await;
        if context.is_none() {
            // A request without a prompt only loads the model.
            self.ask_about_model("generate").await;
            context = self.context().await;
        }
        match context {
            Some(context) if self.least_tokens >= context => {
                Err(too_large(format!("at least {} tokens for Ollama's context of {context}", self.least_tokens)))
            }
            _ => Ok(()),
        }
    }

    /// Refuses an answer for which the model did not see the whole prompt throughout. An answer that did not finish
    /// keeps its own failure, unless the prompt was cut.
    pub(super) async fn after(&self, usage: Usage, finished: bool) -> Result<(), ModelError> {
        if usage.total_tokens() == 0 || (usage.total_tokens() < FEWEST_AFTER_A_CUT && !self.has_image) {
            return Ok(());
        }
        let read = usage.input_tokens();
        let known = self.context().await;
        let contexts = match known {
            Some(context) => vec![context],
            // A proxy may hide the context, so the usual sizes are tried.
            None => (0..10).map(|doublings| DEFAULT_CONTEXT << doublings).filter(|context| read <= *context).collect(),
        };
        let size = known.map(|context| format!(" of {context} tokens")).unwrap_or_default();
        let mut was_cut = finished && known.is_some_and(|context| usage.total_tokens() > context);
        for context in &contexts {
            was_cut = was_cut || self.was_cut(read, *context).await;
        }
        if was_cut {
            return Err(too_large(format!("Ollama cut the prompt to fit its context{size}")));
        }
        // The count does not show whether the image is in it, so a prompt that only just had room is refused too.
        if self.has_image && contexts.iter().any(|context| read.saturating_add(IMAGE_TOKENS) > *context) {
            return Err(too_large(format!("Ollama may have dropped the image to fit its context{size}")));
        }
        Ok(())
    }

    /// Older versions cut a prompt to the full context. Since 0.30.11, a cut leaves the tokens that are kept from the
    /// start and half of the rest. A whole prompt of just such a size is refused too, which a larger context cures.
    async fn was_cut(&self, read: u64, context: u64) -> bool {
        if read < context / 2 {
            return false;
        }
        if read >= context - 1 || read < self.least_tokens {
            return true;
        }
        let left_by_a_cut = |kept: u64| context - context.saturating_sub(kept) / 2;
        self.bytes >= context && self.kept_tokens().await.any(|kept| read == left_by_a_cut(kept))
    }

    /// The context of the loaded model. It is asked for each time, as the server may be restarted with another.
    async fn context(&self) -> Option<u64> {
        let loaded = self.ask(self.client.http.get(&self.native("ps")?)).await?;
        let name = &self.client.options.model;
        let is_ours = |listed: &str| [name, &format!("{name}:latest")].iter().any(|n| n.eq_ignore_ascii_case(listed));
        let model = items(&loaded, "/models").iter().find(|model| text_at(model, "/name").is_some_and(is_ours))?;
        Some(count_at(model, "/context_length")).filter(|context| *context > 0)
    }

    /// How many tokens a cut keeps from the start of the prompt. The token that begins every text may add one.
    async fn kept_tokens(&self) -> RangeInclusive<u64> {
        let shown = self.ask_about_model("show").await.filter(|shown| shown.get("details").is_some());
        let Some(shown) = shown else { return USUAL_KEPT };
        let mut parameters = text_at(&shown, "/parameters").unwrap_or_default().lines();
        let stated = parameters.find_map(|line| line.strip_prefix("num_keep")?.trim().parse().ok());
        let kept = stated.unwrap_or(DEFAULT_KEPT);
        kept..=kept.saturating_add(1)
    }

    async fn ask_about_model(&self, route: &str) -> Option<Json> {
        let body = Json::object([("model", Json::from(self.client.options.model.as_str()))]);
        self.ask(self.client.http.post(&self.native(route)?).body(body.to_string())).await
    }

    async fn ask(&self, request: RequestBuilder) -> Option<Json> {
        let (headers, _) = self.client.authorise().await.ok()?;
        Json::parse(self.client.http.send(request.headers(headers)).await.ok()?.body).ok()
    }

    /// A route of Ollama's own API, beside `v1/chat/completions`.
    fn native(&self, route: &str) -> Option<Url> {
        self.client.url.join(&format!("../../api/{route}")).ok()
    }
}

/// Tokenizers split at spaces and between letters and digits, and join at most three digits. In the scripts of East
/// Asia, which have no spaces, a token holds one or two characters on average.
fn least_tokens(text: &str) -> u64 {
    let runs = |is_part: fn(char) -> bool| text.split(move |c| !is_part(c)).filter(|run| !run.is_empty());
    let words = runs(|c| !c.is_whitespace() && !c.is_ascii_digit()).filter(|run| run.contains(char::is_alphabetic));
    let words = words.map(|word| word.chars().filter(|c| *c >= '\u{3040}').count().div_euclid(3).max(1));
    let numbers = runs(|c| c.is_ascii_digit()).map(|digits| digits.len().div_ceil(3));
    words.chain(numbers).sum::<usize>() as u64
}

fn too_large(detail: String) -> ModelError {
    ModelError::new(ErrorKind::TooLarge).with_detail(detail).with_advice(
        "start Ollama with a larger OLLAMA_CONTEXT_LENGTH, or raise num_ctx in the Modelfile, or select fewer pages",
    )
}
