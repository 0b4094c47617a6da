//! The rules of gate 3, as data.

/// A rule of gate 3.
#[derive(Debug)]
pub struct Rule {
    /// The code of its findings.
    pub name: &'static str,
    /// `warn` rather than `rule`.
    pub advisory: bool,
    /// An unknown result is skipped, and does not block.
    pub if_known: bool,
    /// The expression and its `within` or `within_percent`, spaced the same however the source is formatted; or
    /// `with = FUNCTION`.
    pub text: &'static str,
    /// The author's message.
    pub message: Option<&'static str>,
    /// The Rust names that lead to the field at which it points; none for its own object.
    pub at: &'static [&'static str],
    /// The Rust names of the fields that it reads, with dots for a nested one; none if it may read the whole object.
    /// A function has those of its `reads(...)`.
    pub reads: &'static [&'static str],
    /// Who may let its findings pass.
    pub waive: Waive,
    /// The pieces of `explain`: words and expressions by turns, with words first and last. It is empty if absent.
    pub explain: &'static [&'static str],
}

/// Who may let a finding pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Waive {
    /// Whoever may review the record.
    #[default]
    Reviewer,
    /// `waive = approver`.
    Approver,
    /// `waive = never`.
    Never,
}

impl Rule {
    /// The value of each member that a declaration does not state.
    pub const PLAIN: Rule = Rule {
        name: "",
        advisory: false,
        if_known: false,
        text: "",
        message: None,
        at: &[],
        reads: &[],
        waive: Waive::Reviewer,
        explain: &[],
    };

    /// The path of its function, if it is no expression.
    pub const fn function(&self) -> Option<&'static str> {
        match self.text.as_bytes() {
            [b'w', b'i', b't', b'h', b' ', b'=', b' ', ..] => Some(self.text.split_at("with = ".len()).1),
            _ => None,
        }
    }
}
