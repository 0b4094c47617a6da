//! Why learning, loading or scoring failed.

/// Why learning, loading or scoring failed. Its text holds no document data.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] Fault);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("there are no examples to learn from")]
    NoExamples,
    #[error("the right value of example {0} is not JSON, or is nested too deeply")]
    Label(usize),
    #[error("the value is not JSON, or is nested too deeply")]
    Value,
    #[error("the examples have no amount or date outside a list that their sources print; name the fields to learn")]
    NoFields,
    #[error("no example has a value at `{0}`; a field is a JSON Pointer, such as `/total` or `/lines/*/amount`")]
    Unlabelled(String),
    #[error("cannot learn `{0}`: its values must be all numbers, or all strings")]
    Kind(String),
    #[error("the learned file is damaged, or is no learned file")]
    Damaged,
    #[error("the learned file has format {0}, which this version cannot read; learn it again")]
    Format(u32),
    #[cfg(feature = "engine")]
    #[error("the reader was learned for `{learned}`, not for `{wanted}`")]
    OtherType { learned: String, wanted: String },
    #[error("the reader is for version {learned} of its type, not for version {wanted}")]
    OtherVersion { learned: u32, wanted: u32 },
    #[error("version {version} of the type has no field that takes the place of `{field}`; learn again")]
    FieldLost { field: String, version: u32 },
    #[error("the reader is not certified to correct values")]
    NotCertified,
    #[error("expected a share above 0% and below 100%, such as `1%` or `0.01`")]
    Rate,
}
