//! The `jsonschema` crate, with formats asserted and date ranges added.

use std::cmp::Ordering;

use extract_core::__private::Json;
use jsonschema::{Keyword, ValidationError, Validator};
use serde_json::Value;

/// `formatMinimum` or `formatMaximum`: the limit, and the side of it that is outside. Dates sort as their text does.
struct DateLimit(String, Ordering);

impl<'i> Keyword<'i> for DateLimit {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom("outside the dates")) }
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        instance.as_str().is_none_or(|date| date.cmp(&self.0) != self.1)
    }
}

pub fn validator(schema: &str) -> Validator {
    let mut options =
        jsonschema::draft202012::options().should_validate_formats(true).should_ignore_unknown_formats(false);
    for (name, outside) in [("formatMinimum", Ordering::Less), ("formatMaximum", Ordering::Greater)] {
        options = options
            .with_keyword(name, move |_, limit, _| Ok(Box::new(DateLimit(limit.as_str().unwrap().into(), outside))));
    }
    options.build(&serde_json::from_str(schema).unwrap()).unwrap_or_else(|error| panic!("{error}: {schema}"))
}

/// Whether the document has a host or a mail address of a kind that `jsonschema` misjudges; `edges` has the right answers.
pub fn departs_from_rfc(document: &Json) -> bool {
    let text = |key| document.get(key).and_then(Json::as_str).unwrap_or_default();
    let (_, domain) = text("email").rsplit_once('@').unwrap_or_default();
    let is_reserved = |host: &str| host.split('.').any(|label| label.get(2..4) == Some("--"));
    is_reserved(text("host")) || is_reserved(domain)
}

pub fn takes(validator: &Validator, document: &str) -> bool {
    validator.is_valid(&serde_json::from_str(document).unwrap())
}
