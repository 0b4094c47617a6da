//! Proof against the `jsonschema` validator, and against llguidance, which decodes for OpenAI and vLLM.

use std::sync::LazyLock;

use extract_core::__private::Json;
use extract_core::__private::schema::{narrowed, schema};
use extract_core::prelude::*;
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::ApproximateTokEnv;
use llguidance::{Matcher, ParserFactory};
use serde_json::Value;

use crate::types::{CASES, Case, Note};

/// Values at and around the edges of the documents' constraints.
const EDGES: &str = r#"[null,true,false,0,1,-1,2,5,7,9,10,16,17,19,35,49,50,100,101,255,256,731,1000,32765,-32765,65535,
    2147483647,4294967295,4294967296,0.01,0.07,0.7,1.49,1.5,-1.5,-0.5,2.1,49.5,99.99,100.5,[],[[],["a"]],[["z"],["y"],[]],
    "","a","é","AB","ABC","ABCDEFG","EXW","CHF","CN/0001","INV/12","1 kg","kg\n","20 mm","hidden-b","a\\b","x.y@b.example",
    "2000-01-01","2024-02-29","2026-12","23:59","23:59:59.123456789","2026-04-13T09:30","2026-04-13T09:30:00Z"]"#;

fn validator(schema: &Value) -> jsonschema::Validator {
    assert!(jsonschema::meta::is_valid(schema), "{schema}");
    jsonschema::draft202012::options().should_validate_formats(true).build(schema).unwrap()
}

fn value(json: &Json) -> Value {
    serde_json::from_str(&json.to_string()).unwrap()
}

/// Each value inside a document, with its JSON Pointer.
fn parts(json: &Json, at: &str, found: &mut Vec<(String, Json)>) {
    let items = json.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let members = json.as_object().into_iter().flatten().map(|(key, value)| (key.replace('/', "~1"), value));
    for (segment, inner) in items.chain(members) {
        found.push((format!("{at}/{segment}"), inner.clone()));
        parts(inner, &format!("{at}/{segment}"), found);
    }
}

/// The samples, and every document that the full schema allows among those that differ from one in a single value.
fn valid_documents(case: &Case) -> Vec<Json> {
    let full = validator(&schema(case.root, Dialect::Full).unwrap().to_value());
    let samples: Vec<_> = case.samples.iter().map(|sample| Json::parse(sample).unwrap()).collect();
    let mut pool = Vec::new();
    samples.iter().chain([&Json::parse(EDGES).unwrap()]).for_each(|json| parts(json, "", &mut pool));
    let mut documents = Vec::new();
    for sample in &samples {
        assert!(full.is_valid(&value(sample)), "{sample}");
        let mut places = Vec::new();
        parts(sample, "", &mut places);
        for ((pointer, _), (_, replacement)) in places.iter().flat_map(|place| pool.iter().map(move |it| (place, it))) {
            let mut document = sample.clone();
            *document.pointer_mut(pointer).unwrap() = replacement.clone();
            documents.push(document);
        }
    }
    documents.sort_by_cached_key(Json::to_string);
    documents.dedup();
    documents.retain(|document| full.is_valid(&value(document)));
    documents
}

static VALID: LazyLock<Vec<Vec<Json>>> = LazyLock::new(|| CASES.iter().map(valid_documents).collect());

struct Decoder(Matcher);

impl Decoder {
    fn new(schema: Value) -> Decoder {
        let mut factory = ParserFactory::new_simple(&ApproximateTokEnv::single_byte_env()).unwrap();
        let mut matcher =
            Matcher::new(factory.quiet().create_parser(TopLevelGrammar::from_json_schema(schema.clone())));
        assert_eq!((matcher.get_error(), matcher.grammar_warnings()), (None, Vec::new()), "{schema}");
        Decoder(matcher)
    }

    fn can_write(&self, text: &str) -> bool {
        let (mut matcher, tokens) = (self.0.clone(), text.bytes().map(u32::from).collect::<Vec<_>>());
        matcher.try_consume_tokens(&tokens).unwrap() == tokens.len() && matcher.is_accepting().unwrap()
    }
}

#[test]
fn no_dialect_forbids_a_document_that_the_full_schema_allows() {
    let (mut schemas, mut documents) = (0, 0);
    for (case, valid) in CASES.iter().zip(VALID.iter()) {
        for schema in case.schemas().filter(|schema| schema.dialect() != Dialect::Full) {
            let validator = validator(&schema.to_value());
            for document in valid {
                assert!(validator.is_valid(&value(document)), "{} forbids {document}", schema.dialect());
            }
            schemas += 1;
        }
        documents += valid.len();
    }
    println!("{documents} valid documents, {schemas} provider schemas");
    assert!(documents > 1000);
}

#[test]
fn llguidance_compiles_each_openai_schema_and_can_write_each_valid_document() {
    let mut refused = Vec::new();
    for (case, valid) in CASES.iter().zip(VALID.iter()) {
        let decoder = Decoder::new(schema(case.root, Dialect::OpenAi).unwrap().to_value());
        refused.extend(valid.iter().map(Json::to_string).filter(|document| !decoder.can_write(document)));
    }
    assert!(refused.is_empty(), "{} refused, such as {:#?}", refused.len(), &refused[..refused.len().min(8)]);
}

#[test]
fn llguidance_compiles_the_examples_too() {
    let documents = extract_core::__private::documents().into_iter();
    let schemas = documents.filter_map(|it| narrowed(it.root, Dialect::OpenAi, &[jiff::civil::date(2026, 1, 2)]).ok());
    let decoders: Vec<Decoder> = schemas.map(|schema| Decoder::new(schema.to_value())).collect();
    assert!(decoders.len() > CASES.len());
}

#[test]
fn llguidance_cannot_write_what_the_schema_forbids() {
    let decoder = Decoder::new(Note::schema(Dialect::OpenAi).unwrap().to_value());
    let note = |page: &str| {
        let start = r#"{"reasoning":"","seller":{"name":"A","city":null},"buyer":null,"carriers":[],"incoterm":null"#;
        format!(r#"{start},"page":{page},"contact":null}}"#)
    };
    assert_eq!(
        ["255", "256", "null", "1,\"x\":1"].map(|page| decoder.can_write(&note(page))),
        [true, false, false, false]
    );
}

#[test]
fn llguidance_can_write_multiples_of_every_step() {
    macro_rules! check {
        ($($name:literal $step:literal: $($multiple:literal)*;)*) => {$({
            #[derive(Extract)]
            #[extract(document = $name)]
            struct Stepped {
                #[extract(multiple_of = $step)]
                x: Decimal,
            }
            let decoder = Decoder::new(Stepped::schema(Dialect::OpenAi).unwrap().to_value());
            $(assert!(decoder.can_write(&format!(r#"{{"x":{}}}"#, $multiple)), "{} of {}", $multiple, $name);)*
        })*};
    }
    check! {
        "cent" 0.01: "0" "7" "19.9" "19.90" "-0.05" "99999999999.99";
        "nickel" 0.05: "0.1" "3" "-12.35";
        "seven" 0.07: "0.14" "7";
        "quarter" 0.25: "0.5" "1" "1.75";
        "thousandth" 0.001: "1.234" "1.2";
        "ten_thousandth" 0.0001: "1.2345" "5";
        "millionth" 0.000001: "1.234567" "0.5";
        "satoshi" 0.00000001: "20.00000001" "9.9";
        "wei" 0.000000000000000001: "1.000000000000000001";
        "half" 2.5: "5" "7.5" "-10.0";
        "million" 1000000: "3000000";
        "huge" 5000000000: "10000000000";
    }
}
