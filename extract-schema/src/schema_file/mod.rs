//! Reads a schema file, and takes off what a provider's request or an Azure analyzer puts around the schema.

pub(crate) mod keywords;
pub(crate) mod refs;

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, bail};
use extract_core::__private::{Json, escape_segment};

use crate::text::excerpt;

const MAX_MEBIBYTES: u64 = 8;

/// The keys that lead from a request, or a part of one, towards its schema.
const WRAPPERS: &[&str] = &[
    "response_format",
    "json_schema",
    "schema",
    "text",
    "output_config",
    "output_format",
    "format",
    "function",
    "parameters",
    "input_schema",
    "inputSchema",
    "generationConfig",
    "responseJsonSchema",
    "responseSchema",
    "fieldSchema",
];

/// A schema, and what its wrappers said about it.
pub struct SchemaFile {
    /// The schema itself.
    pub schema: Json,
    pub(crate) name: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) origin: Origin,
    /// A notice for each other key of the wrappers.
    pub(crate) left_out: Vec<String>,
}

/// Where a schema stood in its file, so that a path can be given as the user sees it.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// The pointer of the schema.
    pub pointer: String,
    /// Keys of the root that the file spells otherwise: ours, then the file's.
    pub renamed: Vec<(&'static str, &'static str)>,
}

/// The schema in an input of at most 8 MiB, without its wrappers. No object in it has a key twice.
pub fn read(input: impl Read) -> Result<SchemaFile> {
    let (mut bytes, limit) = (Vec::new(), MAX_MEBIBYTES << 20);
    input.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        bail!("the file is larger than the limit of {MAX_MEBIBYTES} MiB");
    }
    std::str::from_utf8(&bytes).context("the file is not UTF-8; save it as UTF-8")?;
    let mut schema = Json::parse(bytes).context("the file cannot be read as JSON")?;
    if let Err(pointer) = drop_repeated_keys(&mut schema) {
        bail!("#{}: the key is there twice, with different values; keep one", excerpt(&pointer));
    }
    let mut file =
        SchemaFile { schema, name: None, description: None, origin: Origin::default(), left_out: Vec::new() };
    while !is_schema(&file.schema) {
        file.unwrap_once()?;
    }
    Ok(file)
}

impl SchemaFile {
    fn unwrap_once(&mut self) -> Result<()> {
        let text = |key| self.schema.get(key).and_then(Json::as_str).map(str::to_owned);
        self.name = text("name").or_else(|| text("analyzerId")).or(self.name.take());
        self.description = text("description").or(self.description.take());
        let holds_object = |key: &str| self.schema.get(key).is_some_and(|value| value.as_object().is_some());
        if let Some(key) = WRAPPERS.iter().find(|key| holds_object(key)) {
            self.leave_out_all_but(&[key]);
            self.schema = self.take(key);
            self.origin.pointer += &format!("/{key}");
        } else if self.schema.get("fields").and_then(Json::as_object).is_some_and(are_azure_fields) {
            self.leave_out_all_but(&["fields", "definitions", "$defs"]);
            self.read_azure_fields();
        } else {
            bail!(
                "#{}: this is no JSON Schema: expected an object with a keyword such as \"type\": \"object\", \
                 \"properties\" or \"$ref\"",
                self.origin.pointer
            );
        }
        Ok(())
    }

    fn leave_out_all_but(&mut self, used: &[&str]) {
        let keys = self.schema.as_object().unwrap_or_default().iter().map(|(key, _)| key.as_str());
        let others = keys.filter(|key| !used.contains(key) && !["name", "description", "type", "strict"].contains(key));
        let paths = others.map(|key| format!("#{}/{}", self.origin.pointer, escape_segment(&excerpt(key))));
        self.left_out.extend(paths.map(|path| format!("{path}: left out: this is no part of the schema")));
    }

    fn read_azure_fields(&mut self) {
        let mut members = vec![("type", Json::from("object")), ("properties", self.take("fields"))];
        self.origin.renamed.push(("properties", "fields"));
        // Azure keeps definitions under `definitions`, and yet refers to them as `#/$defs/NAME`.
        let conventional = members.iter().any(|(_, fields)| fields.to_string().contains("\"#/definitions/"));
        match (self.take("definitions"), self.take("$defs")) {
            (Json::Null, Json::Null) => {}
            (Json::Null, definitions) => members.push(("$defs", definitions)),
            (definitions, _) if conventional => members.push(("definitions", definitions)),
            (definitions, _) => {
                members.push(("$defs", definitions));
                self.origin.renamed.push(("$defs", "definitions"));
            }
        }
        self.schema = Json::object(members);
    }

    fn take(&mut self, key: &str) -> Json {
        self.schema.pointer_mut(&format!("/{key}")).map_or(Json::Null, |value| std::mem::replace(value, Json::Null))
    }
}

fn are_azure_fields(fields: &[(String, Json)]) -> bool {
    !fields.is_empty() && fields.iter().all(|(_, field)| field.get("type").or(field.get("$ref")).is_some())
}

/// Any object is a schema to a validator. This tells one that was meant as a schema from a document or a manifest.
fn is_schema(json: &Json) -> bool {
    let Some(members) = json.as_object() else { return matches!(json, Json::Bool(_)) };
    let names_type = |name: &Json| name.as_str().is_some_and(|name| keywords::type_named(name).is_some());
    let telling = |(key, value): &(String, Json)| match (key.as_str(), value) {
        ("type", Json::Array(names)) => names.iter().any(names_type),
        ("type", name) => names_type(name),
        ("properties" | "patternProperties" | "$defs", Json::Object(_)) => {
            json.get("fields").is_none() || key != "$defs"
        }
        ("anyOf" | "oneOf" | "allOf" | "enum", Json::Array(_)) | ("$ref", Json::String(_)) => true,
        ("components", components) => components.get("schemas").is_some(),
        ("definitions", Json::Object(_)) => json.get("swagger").is_some(),
        ("$schema", Json::String(uri)) => uri.contains("json-schema.org"),
        _ => false,
    };
    let fitting = |(key, value): &(String, Json)| {
        keywords::is_standard(key) && key != "type" && !(key == "format" && value.as_object().is_some())
    };
    members.iter().any(telling) || members.iter().all(fitting)
}

/// A key that is repeated with the same value is harmless. Otherwise the error is its pointer.
fn drop_repeated_keys(json: &mut Json) -> Result<(), String> {
    match json {
        Json::Array(items) => items
            .iter_mut()
            .enumerate()
            .try_for_each(|(index, item)| drop_repeated_keys(item).map_err(|below| format!("/{index}{below}"))),
        Json::Object(members) => {
            let (mut seen, mut firsts) = (HashMap::new(), Vec::new());
            for (key, value) in members.iter() {
                match seen.insert(key, value) {
                    Some(earlier) if earlier != value => return Err(format!("/{}", escape_segment(key))),
                    earlier => firsts.push(earlier.is_none()),
                }
            }
            let mut firsts = firsts.into_iter();
            members.retain(|_| firsts.next().unwrap_or(true));
            members.iter_mut().try_for_each(|(key, value)| {
                drop_repeated_keys(value).map_err(|below| format!("/{}{below}", escape_segment(key)))
            })
        }
        _ => Ok(()),
    }
}
