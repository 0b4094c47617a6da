//! The schemas of the OpenAPI document: those of the service's own objects, and those of each type.

use extract_core::Dialect;
use serde_json::{Map, Value, json};

use crate::engines::Engines;
use crate::problem::Problem;

const PLACE: &str = "#/components/schemas/";

pub(super) fn reference(name: &str) -> Value {
    json!({"$ref": format!("{PLACE}{name}")})
}

/// A type's schemas are named as `invoice.Record`. No type's name and no name in `schemas.json` holds a dot.
pub(super) fn schemas(engines: &Engines) -> Result<Map<String, Value>, Problem> {
    let parse = |text: &str| serde_json::from_str::<Map<String, Value>>(text).map_err(Problem::internal);
    let mut schemas = parse(include_str!("schemas.json"))?;
    for engine in engines.all() {
        let (name, schema) = (engine.document(), engine.schema(Dialect::Full).map_err(Problem::internal)?);
        // Within a string of the schema, these quotes would be escaped.
        let mut schema =
            parse(&schema.as_str().replace(r##""$ref":"#/$defs/"##, &format!(r#""$ref":"{PLACE}{name}.Value."#)))?;
        schema.remove("$schema");
        if let Some(Value::Object(definitions)) = schema.remove("$defs") {
            schemas.extend(definitions.into_iter().map(|(part, schema)| (format!("{name}.Value.{part}"), schema)));
        }
        let value = json!({
            "description": "A record whose `version` is an earlier one has that version's shape.",
            "anyOf": [reference(&format!("{name}.Value")), {"type": "null"}],
        });
        let own = json!({"type": "object", "properties": {"document": {"const": name}, "value": value}});
        schemas.insert(format!("{name}.Value"), schema.into());
        schemas.insert(format!("{name}.Record"), json!({"allOf": [reference("Record"), reference("Origins"), own]}));
    }
    Ok(schemas)
}
