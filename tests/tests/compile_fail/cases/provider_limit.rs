use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(providers(anthropic))]
pub struct Invoice {
    pub f0: Option<u8>,
    pub f1: Option<u8>,
    pub f2: Option<u8>,
    pub f3: Option<u8>,
    pub f4: Option<u8>,
    pub f5: Option<u8>,
    pub f6: Option<u8>,
    pub f7: Option<u8>,
    pub f8: Option<u8>,
    pub f9: Option<u8>,
    pub f10: Option<u8>,
    pub f11: Option<u8>,
    pub f12: Option<u8>,
    pub f13: Option<u8>,
    pub f14: Option<u8>,
    pub f15: Option<u8>,
    pub f16: Option<u8>,
    pub f17: Option<u8>,
    pub f18: Option<u8>,
    pub f19: Option<u8>,
    pub f20: Option<u8>,
    pub f21: Option<u8>,
    pub f22: Option<u8>,
    pub f23: Option<u8>,
    pub f24: Option<u8>,
    pub f25: Option<u8>,
    pub f26: Option<u8>,
    pub f27: Option<u8>,
    pub f28: Option<u8>,
    pub f29: Option<u8>,
}

fn main() {}
