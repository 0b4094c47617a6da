//! A `pattern`, as the derive compiled it.

/// A regular expression with the meaning that ECMA-262 gives it.
#[derive(Debug)]
pub struct Pattern {
    /// As the user wrote it.
    pub source: &'static str,
    /// The same language in the syntax that llama.cpp takes, anchored; `None` if there is no safe spelling.
    pub llama_cpp: Option<&'static str>,
    /// Whether it keeps to the syntax that Anthropic takes.
    pub anthropic: bool,
    /// Whether it keeps to the syntax that OpenAI, llguidance and xgrammar take, with the same meaning or a looser one.
    pub openai: bool,
}

impl Pattern {
    /// Whether it matches somewhere in `text`.
    pub fn matches(&self, _text: &str) -> bool {
        todo!()
    }
}
