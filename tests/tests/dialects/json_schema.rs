//! Documents as `schemars::JsonSchema`.

use extract_core::prelude::*;
use schemars::generate::SchemaSettings;
use serde_json::json;

use crate::each_schema;
use crate::types::{Names, Note, Outline, Texts};

#[test]
fn a_document_gives_its_full_schema() {
    let mut expected = Texts::schema(Dialect::Full).unwrap().to_value();
    expected["title"] = json!("Texts");
    assert_eq!(schemars::schema_for!(Texts).to_value(), expected);
}

#[test]
fn references_resolve_inside_another_schema() {
    for settings in [SchemaSettings::draft2020_12(), SchemaSettings::draft07(), SchemaSettings::openapi3()] {
        let root = settings.into_generator().into_root_schema_for::<Vec<(Note, Names, Outline)>>().to_value();
        let text = root.to_string();
        let references: Vec<_> =
            text.split(r##""$ref":"#"##).skip(1).filter_map(|rest| rest.split('"').next()).collect();
        assert!(references.iter().any(|to| to.ends_with("/note.Party")), "{text}");
        assert!(references.iter().all(|to| !to.is_empty() && root.pointer(to).is_some()), "{text}");
    }
}

#[test]
fn a_document_that_holds_itself_does_not_refer_to_the_enclosing_root() {
    let root = schemars::schema_for!(Vec<Outline>).to_value();
    let mut lists = 0;
    each_schema(&root, 0, &mut |node, _| {
        if let Some(sections) = node["properties"].get("sections") {
            assert_eq!(sections["items"], json!({"$ref": "#/$defs/outline.Outline"}));
            lists += 1;
        }
    });
    assert_eq!(lists, 2);
}
