//! Suggests `renamed_from` where a key or a variant has gone, and a like one has come in its place.

use std::collections::HashSet;

use extract_core::__private::{Body, Data, Field, Json, Quoted, Root, Shape, Tagging, Variant, escape_segment, keyed};
use extract_schema::diff::Change;

/// A remark for each likely rename since `version`, whose exported schema is `old`.
pub(super) fn suggest(root: &'static Root, old: &Json, version: u32) -> Vec<Change> {
    // A step may do anything to the old keys. `--migrations` tries it.
    if root.migrations.iter().any(|step| step.from >= version) {
        return Vec::new();
    }
    let mut search = Search { root, old, version, entered: HashSet::new(), remarks: Vec::new() };
    search.value(root.shape, old, "");
    search.remarks
}

/// A walk over today's shape and the old schema together.
struct Search<'a> {
    root: &'static Root,
    old: &'a Json,
    version: u32,
    entered: HashSet<u64>,
    remarks: Vec<Change>,
}

/// A key or a variant of the old schema.
struct Old<'a> {
    name: &'a str,
    kind: &'a str,
    /// What it holds.
    schema: Option<&'a Json>,
}

/// A field or a variant of today.
struct New {
    name: &'static str,
    /// Its name in the old version, by its attributes; `None` if they say that it is newer.
    earlier_name: Option<&'static str>,
    kind: &'static str,
}

/// The kind of an enum with data, and of whatever else has no one JSON type.
const MIXED: &str = "mixed";

impl<'a> Search<'a> {
    fn value(&mut self, shape: &'static Shape, schema: &'a Json, path: &str) {
        let branches = self.branches(schema);
        match (shape.value(), branches.as_slice()) {
            (Shape::List(item), [list]) => {
                list.get("items").into_iter().for_each(|items| self.value(item, items, &format!("{path}/*")));
            }
            (Shape::Named(named), _) if self.entered.insert(named.id) => match named.body {
                Body::Struct(fields) => self.object(fields, schema, path),
                Body::Enum(tagging, variants) => self.variants(tagging, variants, &branches, path),
                Body::Newtype(_) => {}
            },
            _ => {}
        }
    }

    fn object(&mut self, fields: &'static [Field], schema: &'a Json, path: &str) {
        let [object] = self.branches(schema)[..] else { return };
        // The tag of an enum is a key with one value, and no field.
        let is_tag = |schema: &Json| words(schema).count() == 1;
        let keys = properties(object).iter().map(|(name, schema)| Old {
            name,
            kind: if is_tag(schema) { "tag" } else { self.kind(schema) },
            schema: Some(schema),
        });
        let old = Vec::from_iter(keys);
        let fields = keyed(fields);
        let new = fields.iter().zip(Field::names_in(&fields, self.version));
        let new = Vec::from_iter(new.map(|(field, earlier_name)| New {
            name: field.name,
            earlier_name,
            kind: kind(field.shape),
        }));
        for ((field, new), partner) in fields.iter().zip(&new).zip(partners(&old, &new)) {
            let Some(old) = partner else { continue };
            let path = format!("{path}/{}", escape_segment(field.name));
            self.remark(&path, "this key", old, new);
            old.schema.into_iter().for_each(|schema| self.value(field.shape, schema, &path));
        }
    }

    fn variants(&mut self, tagging: Tagging, variants: &'static [Variant], branches: &[&'a Json], path: &str) {
        if matches!(tagging, Tagging::Untagged) {
            let with_data = Vec::from_iter(variants.iter().filter(|variant| !matches!(variant.data, Data::Unit)));
            if with_data.len() == branches.len() {
                with_data.iter().zip(branches).for_each(|(variant, branch)| self.data(variant.data, branch, path));
            }
            return;
        }
        let old = Vec::from_iter(branches.iter().flat_map(|branch| old_variants(tagging, branch)));
        let new = variants.iter().zip(Variant::names_in(variants, self.version)).map(|(variant, earlier_name)| New {
            name: variant.name,
            earlier_name,
            kind: if matches!(variant.data, Data::Unit) { "unit" } else { "data" },
        });
        let new = Vec::from_iter(new);
        for ((variant, new), partner) in variants.iter().zip(&new).zip(partners(&old, &new)) {
            let Some(old) = partner else { continue };
            self.remark(path, &format!("the variant {}", Quoted(variant.name)), old, new);
            let path = match tagging {
                Tagging::External => format!("{path}/{}", escape_segment(variant.name)),
                Tagging::Adjacent(_, content) => format!("{path}/{}", escape_segment(content)),
                Tagging::Internal(_) | Tagging::Untagged => path.to_owned(),
            };
            old.schema.into_iter().for_each(|schema| self.data(variant.data, schema, &path));
        }
    }

    fn data(&mut self, data: Data, schema: &'a Json, path: &str) {
        match data {
            Data::Unit => {}
            Data::Newtype(field) => self.value(field.shape, schema, path),
            Data::Struct(fields) => self.object(fields, schema, path),
        }
    }

    /// Suggests the attribute, unless the declaration accounts for the old name already.
    fn remark(&mut self, path: &str, subject: &str, old: &Old<'_>, new: &New) {
        if new.earlier_name == Some(old.name) {
            return;
        }
        let before = self.root.version.max(self.version.saturating_add(1));
        let raise =
            if before > self.root.version { format!(", and `version = {before}` on the root") } else { String::new() };
        let message = format!(
            "if {subject} is {} under a new name, write `#[extract(renamed_from({:?}, before = {before}))]` on it{raise}",
            Quoted(old.name),
            old.name,
        );
        self.remarks.push(Change { path: path.to_owned(), ..Change::unclassed(message) });
    }

    /// The alternatives of a schema other than null, behind any references.
    fn branches(&self, schema: &'a Json) -> Vec<&'a Json> {
        let (mut branches, mut pending, mut followed) = (Vec::new(), vec![schema], HashSet::new());
        while let Some(schema) = pending.pop() {
            if let Some(reference) = schema.get("$ref").and_then(Json::as_str) {
                pending
                    .extend(self.old.pointer(reference.trim_start_matches('#')).filter(|_| followed.insert(reference)));
            } else if let Some(options) = schema.get("anyOf").and_then(Json::as_array) {
                pending.extend(options.iter().rev());
            } else if json_type(schema) != Some("null") {
                branches.push(schema);
            }
        }
        branches
    }

    fn kind(&self, schema: &'a Json) -> &'a str {
        match self.branches(schema)[..] {
            [only] => json_type(only).unwrap_or(MIXED),
            _ => MIXED,
        }
    }
}

/// The JSON type of a value of this shape.
fn kind(shape: &Shape) -> &'static str {
    match shape.value() {
        Shape::Bool => "boolean",
        Shape::Integer(..) => "integer",
        Shape::Float | Shape::Decimal => "number",
        Shape::List(_) => "array",
        Shape::Link(link) => kind((link.target)()),
        other if other.fields().is_some() => "object",
        other if other.variants().iter().all(|variant| matches!(variant.data, Data::Unit)) => "string",
        _ => MIXED,
    }
}

/// An export puts null last in a list of types.
fn json_type(schema: &Json) -> Option<&str> {
    schema.pointer("/type/0").or(schema.get("type"))?.as_str()
}

fn properties(schema: &Json) -> &[(String, Json)] {
    schema.get("properties").and_then(Json::as_object).unwrap_or_default()
}

/// The strings of a schema's `enum`.
fn words(schema: &Json) -> impl Iterator<Item = &str> {
    schema.get("enum").and_then(Json::as_array).unwrap_or_default().iter().filter_map(Json::as_str)
}

/// The variants that one alternative of an enum's schema stands for.
fn old_variants(tagging: Tagging, branch: &Json) -> Vec<Old<'_>> {
    let variant = |name, schema: Option<_>| Old { name, kind: if schema.is_some() { "data" } else { "unit" }, schema };
    let property = |key| branch.get("properties").and_then(|properties| properties.get(key));
    let (names, schema) = match (tagging, properties(branch)) {
        (Tagging::External, [(name, schema)]) => return vec![variant(name, Some(schema))],
        (Tagging::External | Tagging::Untagged, _) => (Some(branch), None),
        (Tagging::Internal(tag), keys) => (property(tag), (keys.len() > 1).then_some(branch)),
        (Tagging::Adjacent(tag, content), _) => (property(tag), property(content)),
    };
    names.into_iter().flat_map(words).map(|name| variant(name, schema)).collect()
}

/// For each of today's, the old one that it is by name, or else likely is.
///
/// Of those that are left over, two of one kind are paired if one name holds the other; else if they are the only two;
/// else if they stand in the same place.
fn partners<'o, 'a>(old: &'o [Old<'a>], new: &[New]) -> Vec<Option<&'o Old<'a>>> {
    let by_name = |new: &New| old.iter().position(|old| Some(old.name) == new.earlier_name);
    let mut partners = Vec::from_iter(new.iter().map(by_name));
    let mut taken: HashSet<usize> = partners.iter().flatten().copied().collect();
    for sign in [Sign::Name, Sign::Alone, Sign::Place] {
        for (index, one) in new.iter().enumerate() {
            let is_open =
                |at: usize| partners[at].is_none() && new[at].earlier_name.is_some() && new[at].kind == one.kind;
            if !is_open(index) {
                continue;
            }
            let is_left = |at: &usize| old[*at].kind == one.kind && !taken.contains(at);
            let left = Vec::from_iter((0..old.len()).filter(is_left));
            let rivals = (0..new.len()).filter(|at| is_open(*at)).count();
            partners[index] = left.iter().copied().find(|at| match sign {
                Sign::Name => are_alike(old[*at].name, one.name),
                Sign::Alone => left.len() == 1 && rivals == 1,
                Sign::Place => *at == index,
            });
            taken.extend(partners[index]);
        }
    }
    partners.into_iter().map(|partner| old.get(partner?)).collect()
}

/// What makes a rename likely.
#[derive(Clone, Copy)]
enum Sign {
    Name,
    Alone,
    Place,
}

/// Whether one name holds the other, case and punctuation aside.
fn are_alike(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|name| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""));
    left == right || (left.len().min(right.len()) > 2 && (left.contains(&right) || right.contains(&left)))
}
