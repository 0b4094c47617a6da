//! Reading stored values and pointers in today's version of the type. Nothing here writes.

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::record::Record;
use crate::migrate;

impl DynEngine {
    /// A record's value as wire text of today's version. Only a submitted record's has passed the rules.
    ///
    /// # Errors
    ///
    /// If the record has no value, is of another type or a later version, or cannot be migrated.
    pub fn value(&self, record: &Record) -> Result<String, Error> {
        if record.document() != self.document() {
            return Err(Error::usage_error(format!("the record is not of the type `{}`", self.document())));
        }
        self.judge.require_known_version(record)?;
        let mut record = record.clone();
        self.judge.upgrade(&mut record)?;
        record.body.value.ok_or_else(|| Error::new(ErrorKind::WrongStatus, "the record has no value"))
    }

    /// The fields in which two values differ. Each is given as its wire text and the version that it is written in, as
    /// a record and the entries of its trail have them.
    ///
    /// The fields have today's names, and `*` for each index: `/lines/*/amount`. A list that gained or lost an item
    /// differs as a whole, and so does a value that cannot be migrated, which is the field `""`.
    pub fn changed_fields(&self, before: (&str, u32), now: (&str, u32)) -> Vec<String> {
        self.judge.changed_fields(before, now)
    }

    /// Today's pointer of the field that had the pointer `field` in `version`, by `renamed_from`. A list's index may be
    /// `*`. It is `None` if no field of today's type had that pointer.
    pub fn renamed_field(&self, field: &str, version: u32) -> Option<String> {
        migrate::renamed_field(self.judge.root().shape, field, version)
    }
}
