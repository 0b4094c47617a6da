//! A type with all that lock format 1 fingerprints. Neither this file nor `schemas/` beside it may ever change: they
//! stand for the locks that users have committed.
#![allow(dead_code)]

use extract_core::prelude::*;

/// A shipment,
/// on two lines.
///
/// - and a list
#[derive(Extract)]
#[extract(document = "shipment", version = 3, providers(openai, llama_cpp), max_bytes = 4096, prompt = "Read it.\r\n")]
#[extract(rule(adds_up: sum(parcels, |p| p.weight) == or(total, 0), within = 0.01, at = total, message = "no sum"))]
#[extract(warn(is_sent: if present(total) { days(sent, sent) >= -1 && !fragile }), rule(is_known, with = known, if_known))]
pub struct Shipment {
    #[extract(range = "2000-01-01".."2100-01-01", grounded)]
    pub sent: Date,
    /// Weighed.
    #[extract(needed, above = 0, scale = 2, local(range = ..=1000.5))]
    pub total: Option<Decimal>,
    #[extract(len = 1..=9)]
    pub parcels: Vec<Parcel>,
    #[extract(unique, each(one_of("a", "b")), since = 2)]
    pub marks: Vec<String>,
    #[serde(rename = "is/fragile")]
    pub fragile: bool,
    pub from: Address,
    pub to: Option<Address>,
    #[serde(flatten)]
    pub extra: Extra,
}

fn known(_: &Shipment) -> bool {
    true
}

#[derive(Extract)]
pub struct Parcel {
    pub weight: Decimal,
    #[extract(recursive)]
    pub inner: Vec<Parcel>,
}

#[derive(Extract)]
pub struct Address {
    pub country: Country,
    #[extract(format = "email")]
    pub email: String,
    #[extract(from_str)]
    pub host: std::net::Ipv4Addr,
}

#[derive(Extract)]
#[extract(pattern = "^[A-Z]{2}$")]
pub struct Country(String);

#[derive(Extract)]
pub struct Extra {
    pub external: External,
    pub internal: Internal,
    pub adjacent: Adjacent,
    pub untagged: Untagged,
}

#[derive(Extract)]
pub enum External {
    /// By air.
    Air,
    Sea(f64),
}

#[derive(Extract)]
#[serde(tag = "kind")]
pub enum Internal {
    Card {
        #[extract(multiple_of = 5)]
        fee: u16,
    },
}

#[derive(Extract)]
#[serde(tag = "kind", content = "data")]
pub enum Adjacent {
    Zone(#[extract(one_of(1, 2))] i8),
}

#[derive(Extract)]
#[serde(untagged)]
pub enum Untagged {
    Count(i64),
    Nothing,
}
