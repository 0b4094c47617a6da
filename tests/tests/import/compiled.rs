//! What the imported modules and their bindings do once they are compiled.

use std::fs;
use std::process::Command;

use extract_core::__private::{Json, Number};

use crate::command::import;
use crate::documents::Generator;
use crate::scratch::{self, Module, PROJECT, stdout};

fn modules(origin: &str) -> Vec<&'static Module> {
    let modules: Vec<_> = PROJECT.modules.iter().filter(|module| module.origin == origin).collect();
    assert!(!modules.is_empty(), "{origin}");
    modules
}

#[test]
fn every_module_compiles_without_a_warning_and_gives_a_strict_schema_for_openai() {
    fn assert_strict(schema: &Json, name: &str) {
        let keywords = schema.as_object().unwrap();
        let refused = ["oneOf", "allOf", "not", "default", "uniqueItems", "prefixItems", "minLength", "maxLength"];
        assert!(refused.iter().all(|keyword| schema.get(keyword).is_none()), "{name}: {schema}");
        assert!(schema.get("$ref").is_none() || keywords.len() == 1, "{name}: {schema}");
        let members = |keyword| schema.get(keyword).and_then(Json::as_object).unwrap_or_default();
        if schema.get("type").is_some_and(|kind| kind.to_string().contains("object")) {
            let keys = members("properties").iter().map(|(key, _)| Json::from(key.as_str())).collect();
            assert_eq!(schema.get("required"), Some(&Json::Array(keys)), "{name}");
            assert_eq!(schema.get("additionalProperties"), Some(&Json::Bool(false)), "{name}");
        }
        let named = members("properties").iter().chain(members("$defs")).map(|(_, inner)| inner);
        let branches = schema.get("anyOf").and_then(Json::as_array).unwrap_or_default();
        named.chain(branches).chain(schema.get("items")).for_each(|inner| assert_strict(inner, name));
    }
    #[cfg(feature = "data")]
    assert_eq!(modules("public").len(), 19);
    for Module { name, notices, .. } in &PROJECT.modules {
        if name == "awkward_keyless" || name == "awkward_deepest" {
            assert!(notices.contains("providers()"));
        } else {
            let schema = Json::parse(PROJECT.export(name, "openai")).unwrap();
            assert_eq!(schema.get("type"), Some(&"object".into()), "{name}");
            assert_strict(&schema, name);
        }
    }
}

#[test]
fn no_description_becomes_a_doc_test() {
    let report = scratch::cargo(&PROJECT.directory, &["test", "--doc"]);
    assert!(report.contains("running 0 tests"), "{report}");
}

#[test]
fn rustfmt_leaves_the_modules_as_they_are() {
    let files = PROJECT.modules.iter().map(|module| PROJECT.directory.join(format!("src/{}.rs", module.name)));
    let defaults = tempfile::NamedTempFile::new().unwrap();
    let mut rustfmt = Command::new("rustfmt");
    stdout(
        &rustfmt
            .args(["--check", "--edition", "2024", "--config-path"])
            .arg(defaults.path())
            .args(files)
            .output()
            .unwrap(),
    );
}

#[test]
fn an_example_comes_back_from_its_schema_with_the_same_schema() {
    for module in modules("example") {
        assert_eq!(module.notices, "", "{}", module.name);
        assert_eq!(PROJECT.export(&module.name, "full"), module.schema);
    }
}

#[test]
fn an_imported_module_s_own_schema_needs_no_change() {
    for module in PROJECT.modules.iter().filter(|module| !module.notices.contains("providers()")) {
        assert_eq!(import(PROJECT.export(&module.name, "full"), &module.name).notices, "", "{}", module.name);
    }
}

#[test]
fn awkward_keys_values_and_descriptions_mean_what_they_did() {
    let pair = |name: &str| {
        let module = PROJECT.modules.iter().find(|module| module.name == name).unwrap();
        [&module.schema, &PROJECT.export(name, "full")].map(|schema| Json::parse(schema).unwrap())
    };
    let keys = |schema: Json| {
        Vec::from_iter(schema.get("properties").and_then(Json::as_object).unwrap().iter().map(|(key, _)| key.clone()))
    };
    let [given, exported] = pair("awkward_names").map(keys);
    assert_eq!(given, exported);
    let [given, exported] = pair("awkward_values");
    for key in ["sign", "odd"] {
        let values = given.pointer(&format!("/properties/{key}/enum")).unwrap();
        assert_eq!(exported.pointer(&format!("/properties/{key}/anyOf/0/enum")), Some(values));
    }
    let [given, exported] = pair("awkward_descriptions");
    for at in keys(given.clone()).iter().map(|key| format!("/properties/{key}")).chain([String::new()]) {
        let words = |schema: &Json| {
            let text = schema.pointer(&format!("{at}/description")).and_then(Json::as_str).unwrap();
            Vec::from_iter(text.split_ascii_whitespace().map(str::to_owned))
        };
        assert_eq!(words(&given), words(&exported));
    }
}

#[cfg(feature = "oracles")]
#[test]
fn on_a_strict_schema_the_type_and_jsonschema_agree() {
    let value = |json: &Json| serde_json::from_str::<serde_json::Value>(&json.to_string()).unwrap();
    for module in modules("strict") {
        let schema = Json::parse(&module.schema).unwrap();
        let oracle = jsonschema::options().should_validate_formats(true).build(&value(&schema)).unwrap();
        let is_valid = |document: &Json| oracle.is_valid(&value(document));
        let documents = Generator::new(&schema).around_valid(2000, is_valid);
        let verdicts = PROJECT.read(&module.name, &documents);
        for (document, read) in documents.iter().zip(&verdicts) {
            assert_eq!(read.is_some(), is_valid(document), "{}: {document}", module.name);
        }
        assert!((200..1800).contains(&verdicts.iter().flatten().count()), "{}: too one-sided", module.name);
    }
}

/// The consumer reads lines of a document's name, a space and its JSON, and writes each as it understood it.
fn consume(name: &str, bindings: &str, records: &[(String, Json)]) -> Vec<Json> {
    let needs = bindings.lines().filter_map(|line| line.strip_prefix("//   "));
    let directory = scratch::package(name, &Vec::from_iter(needs).join("\n"));
    let arms = bindings.split("// The document `").skip(1).map(|rest| {
        let (document, rest) = rest.split_once('`').unwrap();
        let ty = rest.split_once("\npub struct ").unwrap().1.split(' ').next().unwrap();
        format!("{document:?} => to_string(&from_str::<{name}::{ty}>(json).expect(line)).unwrap(),\n")
    });
    let main = format!(
        "use serde_json::{{from_str, to_string}};
        fn main() {{
            for line in std::fs::read_to_string(\"records\").unwrap().lines() {{
                let (name, json) = line.split_once(' ').unwrap();
                println!(\"{{}}\", match name {{ {} _ => unreachable!() }});
            }}
        }}",
        String::from_iter(arms)
    );
    scratch::write(&directory.join("src/lib.rs"), &format!("#![deny(warnings)]\n{bindings}"));
    scratch::write(&directory.join("src/main.rs"), &main);
    let lines = records.iter().map(|(document, json)| format!("{document} {json}\n"));
    fs::write(directory.join("records"), String::from_iter(lines)).unwrap();
    let read: Vec<_> = scratch::cargo(&directory, &["run"]).lines().map(|line| Json::parse(line).unwrap()).collect();
    assert_eq!(read.len(), records.len());
    read
}

#[test]
fn the_bindings_of_the_examples_keep_every_digit_of_their_samples() {
    let sample = |name: &str| fs::read(extract_tests::repo(&format!("examples/samples/{name}/right.json"))).unwrap();
    let mut records = Vec::from_iter(
        modules("example").iter().map(|module| (module.name.clone(), Json::parse(sample(&module.name)).unwrap())),
    );
    for digits in ["19.90", "99999999999999.99", "-7922816251426433759354395.0335", "0.0000000000000000000000000001"] {
        let mut invoice = Json::parse(sample("invoice")).unwrap();
        *invoice.pointer_mut("/subtotal").unwrap() = Json::Number(digits.to_owned());
        records.push(("invoice".to_owned(), invoice));
    }
    let bindings = stdout(&scratch::examples(&["bindings"]));
    assert!(
        bindings.contains("pub subtotal: Option<Decimal>,")
            && bindings.contains("pub due_date: Option<jiff::civil::Date>,")
    );
    for ((_, record), read) in records.iter().zip(consume("example_consumer", &bindings, &records)) {
        assert_eq!(read, *record);
    }
}

#[test]
fn the_bindings_of_awkward_types_read_what_the_gates_accept() {
    fn by_value(json: &Json) -> Json {
        match json {
            Json::Number(digits) => Json::Number(Number::parse(digits).normalized().to_string()),
            Json::Array(items) => Json::Array(items.iter().map(by_value).collect()),
            Json::Object(members) => Json::object(members.iter().map(|(key, value)| (key, by_value(value)))),
            other => other.clone(),
        }
    }
    let chosen: Vec<_> =
        ["awkward", "strict", "schemars"].into_iter().flat_map(modules).map(|module| module.name.as_str()).collect();
    let (mut records, mut expected) = (Vec::new(), Vec::new());
    for name in &chosen {
        let schema = Json::parse(PROJECT.export(name, "full")).unwrap();
        let mut generator = Generator::new(&schema);
        let documents = Vec::from_iter((0..300).map(|_| generator.document()));
        for (value, document) in PROJECT.read(name, &documents).into_iter().zip(documents) {
            records.extend(value.is_some().then(|| ((*name).to_owned(), document)));
            expected.extend(value);
        }
    }
    assert!(records.len() > 2000, "{}", records.len());
    let bindings = stdout(&PROJECT.xtask(&[&["bindings"], chosen.as_slice()].concat()));
    for (read, expected) in consume("awkward_consumer", &bindings, &records).iter().zip(&expected) {
        assert_eq!(by_value(read), by_value(expected));
    }
}
