// Written by `cargo xtask bindings`. These types check no constraint and no rule. They need:
//
//   serde = { version = "1", features = ["derive"] }

use serde::{Deserialize, Serialize};

// The document `letter`, version 3.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Letter {
    #[serde(alias = "recipient")]
    #[serde(alias = "to")]
    pub addressee: String,
    pub post: Post,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Post {
    #[serde(alias = "Plane")]
    Air,
}
