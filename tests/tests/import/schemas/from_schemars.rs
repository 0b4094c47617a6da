//! Prints schemars.json, as the main.rs of a package that has schemars 1 and serde_json.
#![allow(dead_code)]

use std::collections::{BTreeMap, BTreeSet};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, schema_for};

/// A shipment.
#[derive(JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Shipment {
    #[schemars(length(min = 1, max = 20), regex(pattern = "^[A-Z0-9]+$"))]
    tracking_number: String,
    #[schemars(range(min = 1, max = 99))]
    parcel_count: u8,
    weight: Option<f64>,
    offset: i64,
    /// How it travels.
    mode: Mode,
    seals: BTreeSet<u32>,
    fees: BTreeMap<u16, f32>,
    size: [u16; 3],
    grade: char,
    next: Option<Box<Shipment>>,
}

#[derive(JsonSchema)]
enum Mode {
    /// By ship.
    Sea,
    Air,
    Road { plate: String },
    Rail(u32, String),
}

#[derive(JsonSchema)]
#[serde(tag = "op", content = "of")]
enum Expression {
    Constant(f64),
    Sum(Vec<Expression>),
    Negated(Box<Expression>),
}

#[derive(JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Event {
    Created,
    Shipped(Shipment),
    Lost { reason: Option<String> },
}

#[derive(JsonSchema)]
struct Logged {
    sequence: usize,
    #[serde(flatten)]
    event: Event,
    outcome: Result<(), String>,
}

fn main() {
    let with = |settings: SchemaSettings| settings.into_generator().into_root_schema_for::<Logged>();
    let schemas = [
        ("shipment", schema_for!(Shipment)),
        ("expression", schema_for!(Expression)),
        ("events", schema_for!(Vec<Event>)),
        ("logged", schema_for!(Logged)),
        ("draft7", with(SchemaSettings::draft07())),
        ("openapi", with(SchemaSettings::openapi3())),
    ];
    let lines = schemas.map(|(name, schema)| format!("\"{name}\": {}", serde_json::to_string(&schema).unwrap()));
    println!("{{\n{}\n}}", lines.join(",\n"));
}
