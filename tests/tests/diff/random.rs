//! Random shapes, schemas and documents, over so few keys and values that they often meet.

use extract_core::__private::schema::schema;
use extract_core::__private::{
    Body, Bound, Check, Constraint, Data, Description, Field, Link, Named, Number, Root, Shape, Spelling, Tagging,
    Variant,
};
use extract_core::Dialect;
use serde_json::{Map, Value, json};

const KEYS: [&str; 3] = ["a", "b", "c"];
const TEXTS: [&str; 9] = ["", "a", "b", "c", "ab", "abc", "A1", "2026-01-01", "a@b.example"];

/// Draws from a list of numbers. Two lists that differ in a few places give two versions of one thing.
pub struct Dice {
    seed: u64,
    /// Where the changed version draws otherwise: one draw in this many.
    mutation: Option<(u64, fastrand::Rng)>,
}

impl Dice {
    pub fn pair(seed: u64) -> [Dice; 2] {
        [Dice { seed, mutation: None }, Dice { seed, mutation: Some((12, fastrand::Rng::with_seed(!seed))) }]
    }

    /// A draw depends on its place alone, so a change in one part leaves the others as they were.
    fn below(&mut self, place: u64, bound: usize) -> usize {
        match &mut self.mutation {
            Some((rate, rng)) => match rng.u64(..*rate) {
                0 => rng.usize(..bound),
                _ => fastrand::Rng::with_seed(self.seed ^ place).usize(..bound),
            },
            None => fastrand::Rng::with_seed(self.seed ^ place).usize(..bound),
        }
    }

    fn pick<T: Clone>(&mut self, place: u64, options: &[T]) -> T {
        options[self.below(place, options.len())].clone()
    }
}

fn at(place: u64, step: usize) -> u64 {
    fastrand::Rng::with_seed(place.wrapping_add(step as u64 + 1)).u64(..)
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// The full schema of a random document type.
pub fn of_shape(dice: &mut Dice) -> Value {
    let shape = named(1, Body::Struct(fields(dice, 1, 2)));
    let root = Root { name: "r", shape, ..Root::PLAIN };
    schema(leak(root), Dialect::Full).unwrap().to_value()
}

fn named(id: u64, body: Body) -> &'static Shape {
    leak(Shape::Named(leak(Named { id, name: "T", arguments: &[], description: Description(""), body, rules: &[] })))
}

const fn field(name: &'static str, shape: &'static Shape, constraints: &'static [Constraint]) -> Field {
    Field { name, ident: name, shape, constraints, ..Field::PLAIN }
}

/// A recursive type, which is shared wherever it is drawn twice.
static TREE: Shape = Shape::Named(&Named {
    id: 0,
    name: "Tree",
    arguments: &[],
    description: Description(""),
    body: Body::Struct(&[field("a", &Shape::List(&Shape::Link(Link { id: 0, target: || &TREE })), &[])]),
    rules: &[],
});

fn fields(dice: &mut Dice, place: u64, depth: usize) -> &'static [Field] {
    let count = 1 + dice.below(at(place, 9), 2);
    Vec::from_iter((0..count).map(|n| random_field(dice, KEYS[n], at(place, n), depth))).leak()
}

fn random_field(dice: &mut Dice, name: &'static str, place: u64, depth: usize) -> Field {
    let mut size = |step| dice.below(at(place, step), 3);
    let end = |value: usize, flag: usize| Bound { value: Number::integer(value as i128), exclusive: flag == 0 };
    let (low, high) = (Check::Min(end(size(10), size(11))), Check::Max(end(size(12) + 4, size(13))));
    let (short, long) = (Check::MinLen(size(14)), Check::MaxLen(size(15) + 2));
    let step = Check::MultipleOf(Number::integer(size(16) as i128 + 1));
    let values = Check::OneOfText(&TEXTS[size(17)..5]);
    let (shape, checks) = match dice.below(place, if depth == 0 { 6 } else { 11 }) {
        0 => (&Shape::Bool, vec![]),
        1 => (leak(Shape::Integer(Number::integer(-128), Number::integer(127))), vec![low, high, step]),
        2 => (&Shape::Decimal, vec![low, high, Check::Scale(1)]),
        3 => (&Shape::Text, vec![short, long, values]),
        4 => (&Shape::Spelled(Spelling::Date), vec![]),
        5 => (&TREE, vec![]),
        6 | 7 => {
            let item = random_field(dice, "", at(place, 1), depth - 1);
            (leak(Shape::List(named(at(place, 2), Body::Newtype(leak(item))))), vec![short, long, Check::Unique])
        }
        8 => (named(place, Body::Struct(fields(dice, at(place, 3), depth - 1))), vec![]),
        _ => (enumeration(dice, at(place, 4), depth - 1), vec![]),
    };
    let kept = checks.into_iter().enumerate().filter(|(n, _)| dice.below(at(place, 20 + n), 2) == 0);
    let constraints = Vec::from_iter(kept.map(|(_, check)| Constraint { check, depth: 0, local: false, day: 0 }));
    field(name, if dice.below(at(place, 5), 3) == 0 { leak(Shape::Nullable(shape)) } else { shape }, constraints.leak())
}

fn enumeration(dice: &mut Dice, place: u64, depth: usize) -> &'static Shape {
    let taggings = [Tagging::External, Tagging::Internal("c"), Tagging::Adjacent("c", "b"), Tagging::Untagged];
    let (tagging, count) = (dice.pick(place, &taggings), 1 + dice.below(at(place, 9), 3));
    let variants = (0..count).map(|n| {
        let place = at(place, n);
        let data = match dice.below(place, 3) {
            0 => Data::Unit,
            1 if !matches!(tagging, Tagging::Internal(_)) => {
                Data::Newtype(leak(random_field(dice, "", at(place, 1), depth)))
            }
            _ => Data::Struct(fields(dice, at(place, 2), depth)),
        };
        Variant { name: KEYS[n], data, ..Variant::PLAIN }
    });
    named(place, Body::Enum(tagging, Vec::from_iter(variants).leak()))
}

/// A random schema with any keywords, as other tools write them.
pub fn of_keywords(dice: &mut Dice) -> Value {
    let mut root = keywords(dice, 1, 2);
    root["$defs"] = json!({"T": {"properties": {"a": {"$ref": "#/$defs/T"}, "b": keywords(dice, 2, 0)}}});
    root
}

fn keywords(dice: &mut Dice, place: u64, depth: usize) -> Value {
    let mut schema = Map::new();
    for slot in 0..2 + depth / 2 {
        let place = at(place, slot);
        let small = dice.below(at(place, 7), 4);
        let kinds = ["object", "array", "string", "integer", "number", "null"];
        let choice = dice.below(place, if depth == 0 { 11 } else { 28 });
        let mut inner = |n| keywords(dice, at(place, n), depth - 1);
        let addition = match choice {
            0 => json!({"type": dice.pick(at(place, 1), &kinds)}),
            1 => json!({"type": [dice.pick(at(place, 1), &kinds[..3]), dice.pick(at(place, 2), &kinds[3..])]}),
            2 => {
                json!({dice.pick(at(place, 1), &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]): small})
            }
            3 => json!({"multipleOf": dice.pick(at(place, 1), &[0.5, 1.0, 2.0, 3.0])}),
            4 => json!({dice.pick(at(place, 1), &["minLength", "maxLength", "minItems", "maxItems"]): small}),
            5 => json!({"pattern": dice.pick(at(place, 1), &["^a", "b$", "^[a-z]+$", r"\d"])}),
            6 => {
                json!({"enum": [TEXTS[small], small, dice.pick(at(place, 1), &[json!(null), json!([]), json!({"a": 1})])]})
            }
            7 => json!({"required": [KEYS[small % 3]]}),
            8 => json!({"uniqueItems": small > 1, "format": dice.pick(at(place, 1), &["date", "email"])}),
            9 => json!({dice.pick(at(place, 1), &["minProperties", "maxProperties"]): small}),
            10 => json!({"dependentRequired": {"a": [KEYS[small % 3]]}}),
            11..=13 => json!({"properties": {"a": inner(1), KEYS[small % 3]: inner(2)}}),
            14 => json!({"additionalProperties": if small < 2 { json!(false) } else { inner(1) }}),
            15 => {
                json!({"patternProperties": {["^a", "^[ab]", "c", "."][small]: inner(1)}, "additionalProperties": inner(2)})
            }
            16 => json!({"items": inner(1)}),
            17 => json!({"prefixItems": [inner(1), inner(2)], "items": small > 1}),
            18 | 19 => json!({"anyOf": [inner(1), inner(2)]}),
            20 => json!({"oneOf": [inner(1), inner(2)]}),
            21 => json!({"allOf": [inner(1), inner(2)]}),
            22 => json!({"not": inner(1)}),
            23 => json!({"if": inner(1), "then": inner(2), "else": inner(3)}),
            24 => json!({"contains": inner(1), "minContains": small}),
            25 => json!({"propertyNames": inner(1)}),
            26 => json!({"unevaluatedProperties": small > 2}),
            _ => json!({"$ref": "#/$defs/T"}),
        };
        schema.extend(addition.as_object().unwrap().clone());
    }
    Value::Object(schema)
}

/// A document that loosely follows the schema, so that it is often valid.
pub fn document(rng: &mut fastrand::Rng, schema: &Value, root: &Value, depth: usize) -> Value {
    let any_of = |rng: &mut fastrand::Rng, key| rng.choice(schema.get(key)?.as_array()?);
    if let Some(target) = schema["$ref"].as_str().and_then(|target| root.pointer(&target[1..])) {
        return document(rng, target, root, depth);
    }
    if let Some(option) = ["anyOf", "oneOf", "allOf"].into_iter().find_map(|key| any_of(rng, key)) {
        return document(rng, option, root, depth);
    }
    if let Some(value) = any_of(rng, "enum") {
        return value.clone();
    }
    let kinds = ["object", "object", "array", "string", "integer", "number", "boolean", "null"];
    let kind = any_of(rng, "type").unwrap_or(&schema["type"]).as_str();
    match kind.unwrap_or_else(|| kinds[rng.usize(if depth > 2 { 3 } else { 0 }..kinds.len())]) {
        "object" => {
            let required = |key: &str| schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
            let open = schema["additionalProperties"] != false || schema.get("required").is_none();
            let keys: Vec<_> = KEYS.into_iter().filter(|key| required(key) || (open && rng.bool())).collect();
            keys.into_iter().map(|key| (key, document(rng, &schema["properties"][key], root, depth + 1))).collect()
        }
        "array" => {
            let length = if depth > 4 { 0 } else { rng.usize(..5) };
            (0..length).map(|_| document(rng, &schema["items"], root, depth + 1)).collect()
        }
        "string" if schema["format"] == "date" && rng.u8(..4) > 0 => json!("2026-01-01"),
        "string" => json!(TEXTS[rng.usize(..TEXTS.len())]),
        "integer" => json!(rng.i32(-1..8)),
        "number" => json!(f64::from(rng.i32(-2..28)) / 4.0),
        "boolean" => json!(rng.bool()),
        _ => Value::Null,
    }
}
