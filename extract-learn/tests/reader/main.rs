//! The reader on made-up documents.

#![allow(clippy::unwrap_used)]

mod certifying;
mod claims;
#[cfg(feature = "engine")]
mod engine;
mod file;
mod scoring;

use claims::Claim;
use extract_learn::{Example, Learner, Reader};
use serde_json::Value as Json;

fn claim(seed: u64) -> Claim {
    Claim::new(seed, 2 + seed as usize % 3)
}

fn examples(count: u64) -> impl DoubleEndedIterator<Item = Example> {
    (0..count).map(|seed| claim(seed).example())
}

fn learner(fields: &[&str]) -> Learner {
    Learner::new("claim", 2).with_fields(fields.iter().copied())
}

fn reader(fields: &[&str]) -> Reader {
    learner(fields).learn(examples(40)).unwrap()
}

impl Claim {
    fn at(&self, pointer: &str) -> Json {
        self.right.parse::<Json>().unwrap().pointer(pointer).unwrap().clone()
    }

    /// Its value, with another at `pointer`.
    fn with(&self, pointer: &str, other: Json) -> String {
        let mut value: Json = self.right.parse().unwrap();
        *value.pointer_mut(pointer).unwrap() = other;
        value.to_string()
    }
}
