//! A record's duplicate keys, as hashes for the store's index.

use super::Judge;
use crate::engine::hex;
use crate::engine::key::Status;
use crate::engine::record::Record;
use crate::engine::record::pointer::parse;
use crate::engine::store::IndexRow;
use crate::migrate;
use crate::shape::{Field, Root};

impl Judge {
    /// The keys of `record` once its trail has `entries` entries; `None` if the type declares no key.
    pub(crate) fn index_row(&self, record: &Record, entries: u64) -> Option<IndexRow> {
        let (definition, body) = (self.key_definition()?, &record.body);
        let is_live = matches!(record.status, Status::Extracted | Status::Submitted);
        let current = record.value().filter(|_| is_live).and_then(|text| self.key_hash(text, body.version));
        let held = match (record.status, &body.withdrawn) {
            (Status::Submitted, _) => current.clone(),
            (Status::Extracted, Some(withdrawn)) => self.key_hash(&withdrawn.text, withdrawn.version),
            _ => None,
        };
        let held = held.map(|hash| (hash, body.held_since.unwrap_or(body.updated_at)));
        Some(IndexRow::new(record.key.clone(), entries, definition, current, held))
    }

    /// Names the type's `key`, if it has one. A new version may migrate the values in keys, so it has a new name.
    pub(crate) fn key_definition(&self) -> Option<String> {
        let root = self.root();
        let hash = || hex::sha256(format!("{} {:?}", root.version, root.key_pointers())).chars().take(16).collect();
        (!root.key.is_empty()).then(hash)
    }

    fn key_hash(&self, text: &str, version: u32) -> Option<String> {
        // A step that fails on some other value must not free the key, so the renames alone then find it.
        let only_renamed = |_| migrate::rewrite(&Root { migrations: &[], ..*self.root() }, text.as_bytes(), version);
        let migrated = migrate::rewrite(self.root(), text.as_bytes(), version).or_else(only_renamed).ok()?;
        crate::key::of(self.root(), &parse(migrated.as_deref().or(Some(text)))).map(hex::sha256)
    }

    /// The labels of the key's parts, as in "VAT number and Invoice number".
    pub(crate) fn key_in_words(&self) -> String {
        let label = |idents: &&[&str]| {
            let last = idents.iter().try_fold((self.root().shape, None), |(shape, _), ident| {
                shape.resolved().field(ident).map(|field| (field.shape, Some(field)))
            });
            last?.1.map(Field::label_or_name)
        };
        Vec::from_iter(self.root().key.iter().filter_map(label)).join(" and ")
    }
}
