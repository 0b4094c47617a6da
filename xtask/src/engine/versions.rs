//! Telling the user that a value is shown in an earlier version of its type.

use std::collections::HashMap;

use extract_core::engine::{DynEngine, Record, Records};

use crate::text::count;

/// Counts the records that are of an earlier version than this build's.
pub(super) struct OlderRecords<'a> {
    records: &'a Records,
    /// Today's version of each type that has been met, if the build has that type.
    versions: HashMap<String, Option<u32>>,
    count: u64,
}

impl<'a> OlderRecords<'a> {
    pub(super) fn new(records: &'a Records) -> OlderRecords<'a> {
        OlderRecords { records, versions: HashMap::new(), count: 0 }
    }

    pub(super) fn meet(&mut self, record: &Record) {
        let version = |name: &String| DynEngine::new(name, self.records.clone()).ok().map(|engine| engine.version());
        let today = *self.versions.entry(record.document().to_owned()).or_insert_with_key(version);
        self.count += u64::from(record.value().is_some() && today > Some(record.version()));
    }

    /// Says on standard error that there were some. Names and units may have changed since they were stored.
    pub(super) fn note(&self) {
        if self.count > 0 {
            anstream::eprintln!(
                "note: {} shown as stored, in an earlier version of the type, while acts use today's names and units; \
                 `recheck` brings open records up to date",
                count(self.count, "record")
            );
        }
    }
}
