//! The code and the notices that schemas give.

use crate::command::{corpus, import, run};

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(text: &str, expected: &str) {
    assert!(squeezed(text).contains(expected), "no `{expected}` in:\n{text}");
}

fn with_field(schema: &str) -> String {
    format!(
        r#"{{"type": "object", "properties": {{"a": {schema}}}, "required": ["a"], "additionalProperties": false}}"#
    )
}

#[test]
fn a_module_reads_as_if_a_person_wrote_it() {
    let schema = r##"{"title": "Purchase Order", "description": "An order.", "type": "object",
        "required": ["orderDate", "lineItems"], "properties": {
            "orderDate": {"type": "string", "format": "date", "title": "Order Date", "description": "When it was placed."},
            "lineItems": {"type": "array", "minItems": 1, "items": {"type": "object", "additionalProperties": false,
                "required": ["price"], "properties": {"price": {"type": "number", "minimum": 0, "multipleOf": 0.01}}}},
            "incoterm": {"enum": ["EXW", "FOB"], "default": "EXW"}}}"##;
    let imported = run(schema, &[]);
    let expected = r#"use extract_core::prelude::*;

/// An order.
#[derive(Debug, Clone, PartialEq, Extract)]
#[extract(document = "purchase_order")]
#[serde(rename_all = "camelCase")]
pub struct PurchaseOrder {
    /// When it was placed.
    pub order_date: Date,
    #[extract(len = 1..)]
    pub line_items: Vec<LineItem>,
    pub incoterm: Option<Incoterm>,
}

#[derive(Debug, Clone, PartialEq, Extract)]
pub struct LineItem {
    #[extract(range = 0.., scale = 2)]
    pub price: Decimal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Extract)]
#[serde(rename_all = "UPPERCASE")]
pub enum Incoterm {
    Exw,
    Fob,
}
"#;
    assert_eq!(imported.code, expected);
    let notices = [
        "note: #: the open object is closed",
        "note: #/properties/incoterm: the optional key becomes required and nullable",
        "note: #/properties/incoterm/default: left out: the keyword has no equivalent",
    ];
    assert_eq!(Vec::from_iter(imported.notices.lines()), notices);
}

#[test]
fn each_constraint_becomes_its_attribute_without_a_notice() {
    for (schema, expected) in [
        (r#"{"type": "integer"}"#, "{ pub a: i64"),
        (r#"{"type": "integer", "minimum": 0, "maximum": 255}"#, "{ pub a: u8"),
        (r#"{"type": "integer", "format": "int32", "minimum": 1}"#, "(range = 1..)] pub a: i32"),
        (r#"{"type": "integer", "minimum": -2.5, "exclusiveMaximum": 7.5}"#, "(range = -2..=7)] pub a: i32"),
        (r#"{"type": "integer", "multipleOf": 1.5}"#, "(multiple_of = 3)]"),
        (
            r#"{"type": "number", "minimum": 0, "exclusiveMinimum": true, "exclusiveMaximum": 1e6}"#,
            "(above = 0, range = ..1_000_000)] pub a: Decimal",
        ),
        (r#"{"type": "number", "maximum": 0.1234567890123456789012}"#, "..=0.1234567890123456789012)]"),
        (
            r#"{"type": "string", "format": "date", "formatMinimum": "2000-01-01"}"#,
            r#"(range = "2000-01-01"..)] pub a: Date"#,
        ),
        (r#"{"type": "string", "format": "date-time", "nullable": true}"#, "pub a: Option<Timestamp>"),
        (r#"{"type": "STRING", "pattern": "^\\d\\-x$"}"#, r#"(pattern = r"^\d-x$")] pub a: String"#),
        (r#"{"type": "string", "pattern": "^a", "allOf": [{"pattern": "b$"}]}"#, r#"(pattern = "^a")] pub a: A,"#),
        (r#"{"const": "EUR"}"#, r#"(one_of("EUR"))] pub a: String"#),
        (r#"{"oneOf": [{"const": 1}, {"const": 2.5}]}"#, "(one_of(1, 2.5))] pub a: Decimal"),
        (r#"{"allOf": [{"type": "string", "maxLength": 9}, {"minLength": 1, "maxLength": 5}]}"#, "(len = 1..=5)]"),
        (r#"{"anyOf": [{"anyOf": [{"not": {}}, {"type": "boolean"}]}, {"type": "null"}]}"#, "pub a: Option<bool>"),
        (
            r#"{"type": "array", "uniqueItems": true, "items": {"type": "string", "maxLength": 2}}"#,
            "(unique, each(len = ..=2))] pub a: Vec<String>",
        ),
        (r#"{"oneOf": [{"const": "x", "title": "The first"}, {"const": "y"}]}"#, "pub enum A { /// The first X, Y, }"),
    ] {
        let imported = import(with_field(schema), "root");
        assert_has(&imported.code, expected);
        assert_eq!(imported.notices, "", "{schema}");
    }
}

#[test]
fn each_change_is_listed_with_its_path() {
    for (schema, notice, code) in [
        (
            r#"{"type": "object", "additionalProperties": {"type": "number"}}"#,
            "a: the map becomes a list",
            "pub key: String, pub value: Decimal",
        ),
        (
            r#"{"type": "array", "prefixItems": [{"type": "string"}, {"type": "number"}], "minItems": 2}"#,
            "a: the tuple becomes an object",
            "pub item_1: Decimal",
        ),
        ("{}", "a: any value is allowed", "pub a: String"),
        (r#"{"type": "string", "x-unit": "kg"}"#, "a/x-unit: left out", "pub a: String"),
        (r#"{"type": "string", "minimum": 1}"#, "a/minimum: left out", "{ pub a: String"),
        (r#"{"type": ["string", "null"], "enum": ["x", "y"]}"#, "a/enum: null is among the types", "pub a: A,"),
        (
            r#"{"type": "string", "pattern": "^(?!0)"}"#,
            "a/pattern: not checked",
            r#"// TODO: not checked: "pattern": "^(?!0)" pub a"#,
        ),
        (
            r#"{"type": "string", "format": "iban"}"#,
            "a/format: not checked",
            r#"// TODO: not checked: "format": "iban" pub a"#,
        ),
        (
            r#"{"type": "array", "items": {"type": "number", "not": {"const": 0}}}"#,
            "a/items/not: not checked",
            r#"checked: "not": {"const":0} pub a"#,
        ),
        (
            r#"{"oneOf": [{"type": "integer"}, {"type": "number"}]}"#,
            "a/oneOf: not checked",
            r#"// TODO: not checked: "oneOf""#,
        ),
        (
            r#"{"anyOf": [{"type": "number"}, {"type": "string", "pattern": "^(?!^[-+.]*$)[+-]?0*\\d*\\.\\d{0,2}0*$"}]}"#,
            "a/anyOf/1: a decimal is now",
            "(scale = 2)] pub a: Decimal",
        ),
    ] {
        let imported = import(with_field(schema), "root");
        assert_has(&imported.notices, &format!("note: #/properties/{notice}"));
        assert_has(&imported.code, code);
    }
}

#[test]
fn a_wrapper_gives_the_name_and_stays_in_the_paths() {
    let named = r#""name": "Bill-1", "strict": true, "schema": {"type": "array", "items": {"type": "string"}}"#;
    for (file, path) in [
        (format!("{{{named}}}"), "#/schema"),
        (format!(r#"{{"type": "json_schema", "json_schema": {{{named}}}}}"#), "#/json_schema/schema"),
        (
            format!(r#"{{"response_format": {{"type": "json_schema", "json_schema": {{{named}}}}}}}"#),
            "#/response_format/json_schema/schema",
        ),
        (format!(r#"{{"text": {{"format": {{"type": "json_schema", {named}}}}}}}"#), "#/text/format/schema"),
    ] {
        let imported = run(file, &[]);
        assert_has(&imported.code, r#"(document = "Bill-1")] pub struct Bill1 { pub items: Vec<String>, }"#);
        assert_eq!(
            imported.notices,
            format!("note: {path}: the root is no plain object: it is wrapped in one, under \"items\"\n")
        );
    }
}

#[test]
fn the_habits_of_generators_give_the_types_that_were_meant() {
    for (file, name, expected) in [
        ("pydantic", "invoice", "/// Who sells. pub seller: Address, pub buyer: Option<Address>,"),
        ("pydantic", "invoice", "pub discounts: Option<Vec<Decimal>>, pub total: Option<Decimal>,"),
        ("pydantic", "payments", "pub first: First, pub others: Vec<First>,"),
        ("pydantic", "payments", "Cheque(Cheque), Check(Cheque),"),
        ("pydantic", "sealed", "pub struct Span { /// Start pub item_0: i64,"),
        ("pydantic", "filter", "pub enum Operand { Filter(#[extract(recursive)] Box<Filter>), Text(String), }"),
        ("zod", "v4_parties", "pub billing_address: Address, pub shipping_address: Option<Address>,"),
        ("zod", "v3_parties", "pub billing_address: Address, pub shipping_address: Option<Address>,"),
        ("zod", "v4_strings", "pub day: Date,"),
        (
            "zod",
            "v3_unions",
            r#"(tag = "type", rename_all = "lowercase")] pub enum Payment { Card { last4: String }, Cash, }"#,
        ),
        ("schemars", "shipment", "pub enum Mode { Air, /// By ship. Sea, Road(Road), Rail(Rail), }"),
        ("awkward", "azure", "pub paid_on: Option<Date>, pub paid_at: Option<Time>, pub lines: Option<Vec<Line>>,"),
        ("awkward", "azure", "Meal, /// Petrol or diesel. Fuel,"),
        ("awkward", "openapi", r#"(tag = "petType")] pub enum Pet { #[serde(rename = "cat")] Cat(Cat), Dog(Dog), }"#),
        ("awkward", "mutual", "pub struct B { #[extract(recursive)] pub a: Option<Box<A>>, }"),
        ("awkward", "values", r#"(rename = "-")] Minus, #[serde(rename = "±")] PlusMinus,"#),
        ("awkward", "types", "pub a: Option<OptionType>, pub b: Option<DateType>,"),
    ] {
        let (_, schema) = corpus(file).into_iter().find(|(found, _)| found == name).unwrap();
        assert_has(&import(schema, name).code, expected);
    }
}
