//! Proof that the reader, the writer and the schema agree, with each other and with independent implementations.

#[cfg(feature = "oracles")]
mod candidates;
mod edges;
#[cfg(feature = "oracles")]
mod generate;
#[cfg(all(feature = "oracles", feature = "integrations"))]
mod integrations;
#[cfg(feature = "oracles")]
mod oracle;
mod patterns;
mod serde_names;
mod spellings;
#[cfg(feature = "oracles")]
mod types;
#[cfg(feature = "oracles")]
mod verdicts;
