//! What a call cost, in tokens.

use std::hash::{Hash, Hasher};
use std::ops::{Add, AddAssign};

/// Tokens that a provider counted; zero where it gave no count. Usages add up.
///
/// Cached tokens are a part of the input, and reasoning tokens are a part of the output. Two usages are equal if their
/// input and output counts are, whatever those parts.
///
/// ```
/// use extract_core::engine::model::Usage;
///
/// let total = Usage::new(1000, 50).with_cached_tokens(800) + Usage::new(1000, 300).with_reasoning_tokens(250);
/// assert_eq!(total, Usage::new(2000, 350));
/// assert_eq!((total.cached_tokens(), total.reasoning_tokens()), (800, 250));
/// ```
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    cached_tokens: u64,
    reasoning_tokens: u64,
}

impl Usage {
    /// These counts.
    pub const fn new(input_tokens: u64, output_tokens: u64) -> Usage {
        Usage { input_tokens, output_tokens, cached_tokens: 0, reasoning_tokens: 0 }
    }

    /// Says how many of the input tokens came from the provider's cache. The input count stays as it is.
    #[must_use]
    pub const fn with_cached_tokens(self, cached_tokens: u64) -> Usage {
        Usage { cached_tokens, ..self }
    }

    /// Says how many of the output tokens went into reasoning. The output count stays as it is.
    #[must_use]
    pub const fn with_reasoning_tokens(self, reasoning_tokens: u64) -> Usage {
        Usage { reasoning_tokens, ..self }
    }

    /// Tokens read, cached ones included.
    pub const fn input_tokens(self) -> u64 {
        self.input_tokens
    }

    /// Tokens written, reasoning included.
    pub const fn output_tokens(self) -> u64 {
        self.output_tokens
    }

    /// The input tokens that came from the provider's cache, and so cost less.
    pub const fn cached_tokens(self) -> u64 {
        self.cached_tokens
    }

    /// The output tokens that went into reasoning, and are not in the reply.
    pub const fn reasoning_tokens(self) -> u64 {
        self.reasoning_tokens
    }

    /// Tokens read and written.
    pub const fn total_tokens(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

// The parts are left out, so that a comparison with `Usage::new(input, output)` holds whatever a provider reports.
impl PartialEq for Usage {
    fn eq(&self, other: &Usage) -> bool {
        self.input_tokens == other.input_tokens && self.output_tokens == other.output_tokens
    }
}

impl Hash for Usage {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.input_tokens, self.output_tokens).hash(state);
    }
}

impl Add for Usage {
    type Output = Usage;

    fn add(self, other: Usage) -> Usage {
        Usage {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cached_tokens: self.cached_tokens.saturating_add(other.cached_tokens),
            reasoning_tokens: self.reasoning_tokens.saturating_add(other.reasoning_tokens),
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Usage) {
        *self = *self + other;
    }
}
