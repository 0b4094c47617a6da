//! The dialects and their names.

use std::fmt;
use std::str::FromStr;

/// Whose rules a schema follows.
///
/// A provider's dialect keeps the keywords that the provider takes, and restates the others in the description. It
/// never forbids a document that [`Full`](Self::Full) allows. Gate 2 checks every constraint, whatever the dialect.
///
/// ```
/// use extract_core::Dialect;
///
/// assert_eq!("llama_cpp".parse(), Ok(Dialect::LlamaCpp));
/// assert_eq!(Dialect::OpenAi.to_string(), "openai");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// JSON Schema 2020-12 with every constraint, `local` ones included: the contract, for consumers of the data.
    Full,
    /// OpenAI's strict mode. Also for Azure OpenAI and vLLM.
    OpenAi,
    /// Anthropic's structured outputs: no numeric bounds or lengths, no recursion, and at most 16 unions.
    Anthropic,
    /// Gemini's `responseJsonSchema`: no patterns, no lengths of strings or lists, and no recursion.
    Gemini,
    /// The llama.cpp server, and Ollama. They never show the schema to the model, so send `instructions()` too.
    LlamaCpp,
    /// The subset that Azure documents: types, keys and enums alone. Also for OpenAI's fine-tuned models.
    Basic,
}

impl Dialect {
    pub(crate) const ALL: [Dialect; 6] =
        [Dialect::Full, Dialect::OpenAi, Dialect::Anthropic, Dialect::Gemini, Dialect::LlamaCpp, Dialect::Basic];

    /// Its name in `providers(...)`, commands and file names.
    pub const fn name(self) -> &'static str {
        match self {
            Dialect::Full => "full",
            Dialect::OpenAi => "openai",
            Dialect::Anthropic => "anthropic",
            Dialect::Gemini => "gemini",
            Dialect::LlamaCpp => "llama_cpp",
            Dialect::Basic => "basic",
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Dialect {
    type Err = ParseDialectError;

    fn from_str(name: &str) -> Result<Dialect, ParseDialectError> {
        Dialect::ALL.into_iter().find(|dialect| dialect.name() == name).ok_or(ParseDialectError(()))
    }
}

/// The text names no [`Dialect`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseDialectError(());

impl fmt::Display for ParseDialectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown dialect: expected one of {}", Dialect::ALL.map(Dialect::name).join(", "))
    }
}

impl std::error::Error for ParseDialectError {}
