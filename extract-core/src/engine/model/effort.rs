//! How much a model reasons before it answers.

use std::fmt;

/// How much a model reasons before it answers. Reasoning takes time, and is paid for as output tokens.
///
/// The levels are OpenAI's. Anthropic, Gemini and Ollama have fewer, and get the nearest one that they have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReasoningEffort {
    /// No reasoning. Some models cannot do without.
    None,
    /// As little as the model can do with.
    Minimal,
    /// A little.
    Low,
    /// A moderate amount.
    Medium,
    /// A lot.
    High,
    /// More than [`High`](Self::High).
    ExtraHigh,
    /// As much as the model can.
    Max,
}

impl ReasoningEffort {
    /// Every level, from the least to the most.
    pub const ALL: &'static [ReasoningEffort] = &[
        ReasoningEffort::None,
        ReasoningEffort::Minimal,
        ReasoningEffort::Low,
        ReasoningEffort::Medium,
        ReasoningEffort::High,
        ReasoningEffort::ExtraHigh,
        ReasoningEffort::Max,
    ];

    /// Its name on the command line and in OpenAI's API, such as `low` or `xhigh`.
    pub const fn name(self) -> &'static str {
        match self {
            ReasoningEffort::None => "none",
            ReasoningEffort::Minimal => "minimal",
            ReasoningEffort::Low => "low",
            ReasoningEffort::Medium => "medium",
            ReasoningEffort::High => "high",
            ReasoningEffort::ExtraHigh => "xhigh",
            ReasoningEffort::Max => "max",
        }
    }
}

impl fmt::Display for ReasoningEffort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
