//! Generates documents for a schema: of its structure, with values on and around its bounds, and some damaged.

use extract_core::__private::Json;
use fastrand::Rng;

#[rustfmt::skip]
const STRINGS: &[&str] = &[
    "", "a", "é😀", "EUR", "eur", "ER", "EURO", "12", "2026-02-28", "2025-02-28", "2026-02-30", "2026-04-13T09:30:00Z",
    "09:30:00Z", "09:30:00", "a@b.example", "1234", "https://example.com/a",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "2", "3", "3.0", "5", "7", "8", "-2", "-3", "0.25", "0.5", "1.5e1", "19.90", "-1.5", "256", "99999999999999.99",
];

pub struct Generator<'a> {
    root: &'a Json,
    rng: Rng,
}

impl<'a> Generator<'a> {
    pub fn new(root: &'a Json) -> Generator<'a> {
        Generator { root, rng: Rng::with_seed(5) }
    }

    /// A walk from valid document to valid document. Each step changes one value, so that an invalid document that it
    /// gives has only one fault. `is_valid` is the oracle.
    #[cfg(feature = "oracles")]
    pub fn around_valid(&mut self, count: usize, is_valid: impl Fn(&Json) -> bool) -> Vec<Json> {
        let mut current = (0..200_000).map(|_| self.document()).find(&is_valid).expect("no valid document was found");
        let mut documents = vec![current.clone()];
        while documents.len() < count {
            let (mut next, fresh) = (current.clone(), self.document());
            let members = fresh.as_object().unwrap();
            let (key, value) = &members[self.rng.usize(..members.len())];
            let slot = next.pointer_mut(&format!("/{}", extract_core::__private::escape_segment(key))).unwrap();
            *slot = value.clone();
            match self.rng.u8(..8) {
                0 => self.damage(slot),
                1 => self.damage(&mut next),
                _ => {}
            }
            if is_valid(&next) {
                current = next.clone();
            }
            documents.push(next);
        }
        documents
    }

    #[cfg(feature = "oracles")]
    fn damage(&mut self, value: &mut Json) {
        match (value, self.rng.u8(..3)) {
            (Json::Object(members), 0) => drop(members.pop()),
            (Json::Object(members), 1) => members.push(("extra".to_owned(), Json::Null)),
            (Json::Array(items), 0) => items.extend(items.first().cloned()),
            (Json::Array(items), 1) if !items.is_empty() => self.damage(&mut items[0]),
            (value, _) => *value = self.pick(&[Json::Null, Json::Bool(false), Json::Array(vec![]), "a".into()]).clone(),
        }
    }

    pub fn document(&mut self) -> Json {
        self.value(self.root, 0)
    }

    fn pick<'b, T>(&mut self, all: &'b [T]) -> &'b T {
        &all[self.rng.usize(..all.len())]
    }

    fn value(&mut self, schema: &'a Json, depth: usize) -> Json {
        let list = |keyword| schema.get(keyword).and_then(Json::as_array);
        if depth > 12 {
            return Json::Null;
        } else if let Some(reference) = schema.get("$ref").and_then(Json::as_str) {
            return self.value(self.root.pointer(&reference[1..]).unwrap(), depth + 1);
        } else if let Some(branches) = list("anyOf").or(list("oneOf")) {
            let branch = self.pick(branches);
            return self.value(branch, depth);
        } else if let Some(values) = list("enum").or(schema.get("const").map(std::slice::from_ref)) {
            return self.pick(values).clone();
        }
        let declared = list("type").map_or(schema.get("type"), |names| Some(self.pick(names)));
        match declared.and_then(Json::as_str) {
            Some("object") => {
                let properties = schema.get("properties").and_then(Json::as_object).unwrap_or_default();
                Json::object(properties.iter().map(|(key, inner)| (key, self.value(inner, depth + 1))))
            }
            Some("array") => {
                let item = list("prefixItems").or(list("items")).map_or(schema.get("items"), <[_]>::first).unwrap();
                Json::Array((0..self.rng.usize(..4 - depth.min(9) / 3)).map(|_| self.value(item, depth + 1)).collect())
            }
            Some("string") => {
                let fitting = match schema.get("format").and_then(Json::as_str) {
                    Some("date") => "2026-02-28",
                    Some("date-time") => "2026-04-13T09:30:00Z",
                    Some("time") => "09:30:00Z",
                    Some("email") => "a@b.example",
                    _ => "EUR",
                };
                Json::from(if self.rng.u8(..3) > 0 { fitting } else { *self.pick(STRINGS) })
            }
            Some("number" | "integer") => {
                let bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
                match schema.get(bounds[self.rng.usize(..4)]) {
                    Some(bound @ Json::Number(_)) => bound.clone(),
                    _ => Json::Number((*self.pick(NUMBERS)).to_owned()),
                }
            }
            Some("boolean") => Json::Bool(self.rng.bool()),
            _ => Json::Null,
        }
    }
}
