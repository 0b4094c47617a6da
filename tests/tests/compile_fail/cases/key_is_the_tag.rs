use extract_core::prelude::*;

#[derive(Extract)]
pub struct Party {
    pub kind: String,
}

#[derive(Extract)]
#[serde(tag = "kind")]
pub enum Payment {
    Transfer(Party),
}

fn main() {}
