//! Every attribute, every kind of field, and every key of serde that the derive follows or passes over.

use std::net::Ipv4Addr;

use extract_core::prelude::*;
use extract_core::{DateTime, Time, Timestamp, YearMonth};

const MOST_PALLETS: u8 = 33;

/// A delivery note.
#[derive(Debug, Extract)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[extract(document = "delivery", version = 2, locked, max_bytes = 4096, prompt = "Read the delivery note.")]
#[extract(providers(openai, anthropic, gemini, llama_cpp, basic))]
pub struct Delivery {
    /// The day of shipping.
    #[extract(needed, grounded, range = "2000-01-01"..)]
    pub shipped_on: Option<Date>,
    #[extract(len = 1..=50, unique, each(pattern = "^[A-Z]{2}[0-9]{3}$", len = 5))]
    pub parcels: Vec<String>,
    #[extract(local(range = ..=30))]
    pub weight: Kilograms,
    #[extract(range = 0..=MOST_PALLETS)]
    pub pallets: u8,
    #[extract(multiple_of = 0.05)]
    pub fee: Decimal,
    #[extract(one_of("USD", "EUR"))]
    #[serde(rename = "ccy", alias = "currency")]
    pub currency: String,
    #[extract(one_of(7, 19))]
    pub tax: i64,
    #[extract(from_str)]
    pub scanner: Ipv4Addr,
    #[serde(flatten)]
    pub times: Times,
    pub carrier: Carrier,
    #[serde(skip)]
    pub seen: bool,
    #[extract(since = 2)]
    #[serde(default)]
    pub note: Option<String>,
}

#[derive(Debug, Extract)]
#[extract(above = 0, scale = 3)]
pub struct Kilograms(pub Decimal);

#[derive(Debug, Extract)]
pub struct Times {
    pub sent: Timestamp,
    pub loaded: DateTime,
    pub opens: Time,
    pub billed: YearMonth,
}

#[derive(Debug, Extract)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "UPPERCASE")]
pub enum Carrier {
    Pickup,
    Courier {
        #[extract(len = 1..)]
        name: String,
    },
}

#[derive(Debug, Extract)]
#[serde(bound = "", crate = "serde", expecting = "a part")]
#[extract(document = "part", locked, providers(), crate = ::extract_core)]
pub struct Part {
    pub code: Code,
    pub size: Pair<f64>,
    pub finish: Finish,
    pub origin: Origin,
    pub price: Price,
    pub stock: Box<Stock>,
    pub formats: Option<Formats>,
    #[extract(recursive)]
    pub parts: Vec<Part>,
}

#[derive(Debug, Extract)]
#[serde(transparent)]
pub struct Code {
    pub text: String,
}

#[derive(Debug, Extract)]
pub struct Pair<T> {
    pub width: T,
    pub height: T,
}

#[derive(Debug, Extract)]
#[serde(rename_all = "kebab-case")]
pub enum Finish {
    HotDipped,
    #[serde(rename = "none")]
    Bare,
    #[serde(skip)]
    Unknown,
}

#[derive(Debug, Extract)]
pub enum Origin {
    Made,
    Bought { from: String },
}

#[derive(Debug, Extract)]
#[serde(tag = "per", content = "amount")]
pub enum Price {
    Piece(Decimal),
    Kilogram(Decimal),
}

#[derive(Debug, Extract)]
#[serde(untagged)]
pub enum Stock {
    Counted(u128),
    Known(bool),
}

#[derive(Debug, Extract)]
pub struct Formats {
    #[extract(format = "email")]
    pub email: String,
    #[extract(format = "hostname")]
    pub hostname: String,
    #[extract(format = "ipv4")]
    pub ipv4: String,
    #[extract(format = "ipv6")]
    pub ipv6: String,
    #[extract(format = "uri")]
    pub uri: String,
    #[extract(format = "uuid")]
    pub uuid: String,
    #[extract(format = "date")]
    pub date: String,
    #[extract(format = "time")]
    pub time: String,
    #[extract(format = "date-time")]
    pub date_time: String,
    #[extract(format = "duration")]
    pub duration: String,
}
