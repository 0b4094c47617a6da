//! The learned file: JSON with a format number and a checksum. All its numbers are whole, so it is read back exactly.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::bound::{Certification, Evidence};
use crate::error::Fault;
use crate::graph::SLOTS;
use crate::model::{Model, WEIGHT_STEP};
use crate::reader::{Field, Learned};
use crate::value::{Kind, is_listed};

/// It rises with any change to the features or their hashes, as old weights would then mean other things.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Header {
    extract_learned: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    extract_learned: u32,
    /// Of the content as this module writes it, so that other white space does no harm.
    sha256: String,
    reader: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    document: String,
    version: u32,
    examples: usize,
    certifications: Option<[Evidence; 2]>,
    fields: Vec<StoredField>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredField {
    pointer: String,
    kind: Kind,
    any_sign: bool,
    /// Each slot whose weight is not zero, and that weight in steps.
    weights: Vec<(usize, i16)>,
}

pub(crate) fn write(learned: &Learned) -> String {
    let reader = Content::new(learned);
    json(&File { extract_learned: FORMAT, sha256: reader.checksum(), reader }) + "\n"
}

pub(crate) fn checksum(learned: &Learned) -> String {
    Content::new(learned).checksum()
}

pub(crate) fn read(bytes: &[u8]) -> Result<Learned, Fault> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // The parser's own words are dropped, as they would quote a document that was given by mistake.
    let Header { extract_learned } = serde_json::from_slice(bytes).map_err(|_| Fault::Damaged)?;
    if extract_learned != FORMAT {
        return Err(Fault::Format(extract_learned));
    }
    let File { sha256, reader, .. } = serde_json::from_slice(bytes).map_err(|_| Fault::Damaged)?;
    if sha256 != reader.checksum() || !reader.certifications.iter().flatten().all(Evidence::is_possible) {
        return Err(Fault::Damaged);
    }
    let Content { document, version, examples, certifications, fields } = reader;
    let fields = fields.into_iter().map(StoredField::into_field).collect::<Option<_>>().ok_or(Fault::Damaged)?;
    Ok(Learned {
        document,
        version,
        examples,
        fields,
        certifications: certifications.map(|both| both.map(Certification)),
    })
}

impl Content {
    fn new(learned: &Learned) -> Content {
        Content {
            document: learned.document.clone(),
            version: learned.version,
            examples: learned.examples,
            certifications: learned.certifications.clone().map(|both| both.map(|certification| certification.0)),
            fields: learned.fields.iter().map(StoredField::new).collect(),
        }
    }

    fn checksum(&self) -> String {
        Sha256::digest(json(self))
            .iter()
            .flat_map(|byte| [byte >> 4, byte & 15])
            .filter_map(|digit| char::from_digit(digit.into(), 16))
            .collect()
    }
}

impl StoredField {
    fn new(Field { pointer, kind, model }: &Field) -> StoredField {
        let weights = model.weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
        let weights = weights.map(|(slot, weight)| (slot, (weight / WEIGHT_STEP) as i16)).collect();
        StoredField { pointer: pointer.clone(), kind: *kind, any_sign: model.any_sign, weights }
    }

    fn into_field(self) -> Option<Field> {
        let mut weights = vec![0.0; SLOTS];
        for (slot, steps) in self.weights {
            *weights.get_mut(slot)? = f32::from(steps) * WEIGHT_STEP;
        }
        let model = Model { weights, listed: is_listed(&self.pointer), any_sign: self.any_sign };
        Some(Field { pointer: self.pointer, kind: self.kind, model })
    }
}

/// Writing cannot fail, as these types hold only strings, whole numbers and lists.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
