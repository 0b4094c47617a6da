//! The four wire formats. Each writes a request, and reads an answer's envelope leniently: keys that it does not know
//! are passed over, and how the answer ended is settled before its text is looked at.

mod chat;
mod gemini;
mod messages;
mod responses;

use super::{Attachment, ErrorKind, Message, ModelError, ReasoningEffort, Request, Role, Usage};
use crate::json::Json;

/// A file needs a name. Its own is not sent, as that may say more than the document does.
const FILE_NAME: &str = "document.pdf";

#[derive(Clone, Copy, Debug)]
pub(super) enum Api {
    Responses,
    Chat,
    Messages,
    Gemini,
}

/// The settings that go into a request. Those that are `None` are left to the provider.
#[derive(Clone)]
pub(super) struct Options {
    pub(super) model: String,
    pub(super) max_output_tokens: Option<u32>,
    pub(super) temperature: Option<f64>,
    pub(super) reasoning_effort: Option<ReasoningEffort>,
}

/// Why an answer gives no text.
pub(super) enum Unusable {
    /// The model answered, and ended badly.
    Ended(ModelError),
    /// The envelope holds an error, or nothing.
    NoAnswer,
}

impl Api {
    pub(super) fn request(self, request: &Request, options: &Options) -> Json {
        let schema = crate::schema::__private::json(request.schema()).clone();
        match self {
            Api::Responses => responses::request(request, schema, options),
            Api::Chat => chat::request(request, schema, options),
            Api::Messages => messages::request(request, schema, options),
            Api::Gemini => gemini::request(request, schema, options),
        }
    }

    pub(super) fn text(self, answer: &Json, options: &Options) -> Result<String, Unusable> {
        match self {
            Api::Responses => responses::text(answer, options),
            Api::Chat => chat::text(answer),
            Api::Messages => messages::text(answer),
            Api::Gemini => gemini::text(answer),
        }
    }

    pub(super) fn usage(self, answer: &Json) -> Usage {
        match self {
            Api::Responses => responses::usage(answer),
            Api::Chat => chat::usage(answer),
            Api::Messages => messages::usage(answer),
            Api::Gemini => gemini::usage(answer),
        }
    }

    /// Whether the model spent any of its output on reasoning.
    pub(super) fn has_reasoned(self, answer: &Json) -> bool {
        self.usage(answer).reasoning_tokens() > 0 || (matches!(self, Api::Chat) && chat::shows_reasoning(answer))
    }
}

impl Options {
    fn limit(&self) -> Json {
        self.max_output_tokens.map_or(Json::Null, |tokens| Json::Number(tokens.to_string()))
    }

    fn effort(&self) -> Json {
        self.reasoning_effort.map_or(Json::Null, |effort| effort.name().into())
    }

    fn temperature(&self) -> Json {
        self.temperature.map_or(Json::Null, |temperature| Json::Number(temperature.to_string()))
    }
}

/// The turns of a conversation, each with its speaker. A message with a file shares its turn with the same speaker's next
/// message, because many chat templates refuse two turns in a row by one speaker.
fn turns(request: &Request) -> impl Iterator<Item = (Role, &[Message])> {
    let turns = request.messages().chunk_by(|one, next| one.file().is_some() && one.role() == next.role());
    turns.filter_map(|turn| Some((turn.first()?.role(), turn)))
}

/// Each file of a turn, and after it the text that goes with it.
fn parts(turn: &[Message], file_part: fn(&Attachment) -> Json, text_part: impl Fn(Json) -> Json) -> Json {
    let parts = turn
        .iter()
        .flat_map(|message| message.file().map(file_part).into_iter().chain([text_part(message.text().into())]));
    Json::Array(parts.collect())
}

/// A turn as OpenAI and Anthropic take it: a string, or parts if it has files. `text_type` is the type of a text part.
fn typed_turn((role, turn): (Role, &[Message]), file_part: fn(&Attachment) -> Json, text_type: &str) -> Json {
    let content = match turn {
        [message] if message.file().is_none() => message.text().into(),
        _ => parts(turn, file_part, |text| object([("type", text_type.into()), ("text", text)])),
    };
    object([("role", role.name().into()), ("content", content)])
}

/// An object without its null members, which stand for settings left to the provider.
fn object<const N: usize>(members: [(&str, Json); N]) -> Json {
    Json::object(members.into_iter().filter(|(_, value)| *value != Json::Null))
}

/// Providers refuse empty text, so it is left out.
fn unless_empty(text: &str, part: impl FnOnce(Json) -> Json) -> Option<Json> {
    (!text.is_empty()).then(|| part(text.into()))
}

/// `reason` is one of our own words, never the provider's, which could be anything.
fn ended<T>(kind: ErrorKind, reason: &'static str) -> Result<T, Unusable> {
    Err(Unusable::Ended(ModelError::new(kind).with_detail(reason)))
}

fn out_of_tokens<T>() -> Result<T, Unusable> {
    ended(ErrorKind::CutOff, "at the limit on output tokens")
}

/// An ending that is not known to be good is not trusted.
fn ended_early<T>() -> Result<T, Unusable> {
    let error = ModelError::new(ErrorKind::CutOff).with_detail("it did not end normally");
    Err(Unusable::Ended(error.with_advice("read the provider's reason in the audit trail")))
}

fn refused<T>() -> Result<T, Unusable> {
    Err(Unusable::Ended(ErrorKind::Refused.into()))
}

fn filtered<T>() -> Result<T, Unusable> {
    Err(Unusable::Ended(ErrorKind::Filtered.into()))
}

/// The text of these parts, joined.
fn joined<'a>(parts: impl IntoIterator<Item = &'a Json>) -> String {
    parts.into_iter().filter_map(|part| text_at(part, "/text")).collect()
}

fn of_type<'a>(parts: &'a [Json], name: &'a str) -> impl Iterator<Item = &'a Json> {
    parts.iter().filter(move |part| text_at(part, "/type") == Some(name))
}

/// The string at `pointer`, unless it is empty.
pub(super) fn text_at<'a>(json: &'a Json, pointer: &str) -> Option<&'a str> {
    json.pointer(pointer)?.as_str().filter(|text| !text.is_empty())
}

/// The list at `pointer`, or none.
pub(super) fn items<'a>(json: &'a Json, pointer: &str) -> &'a [Json] {
    json.pointer(pointer).and_then(Json::as_array).unwrap_or_default()
}

/// The count at `pointer`, or zero.
pub(super) fn count_at(json: &Json, pointer: &str) -> u64 {
    if let Some(Json::Number(digits)) = json.pointer(pointer) { digits.parse().unwrap_or(0) } else { 0 }
}
