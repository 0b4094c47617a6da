//! Opens the schema file that an argument names.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use extract_schema::schema_file::{self, SchemaFile};

use crate::text::excerpt;

/// The schema in a file, or on standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<SchemaFile> {
    let read = || match path == Path::new("-") {
        true => schema_file::read(std::io::stdin()),
        false => schema_file::read(File::open(path)?),
    };
    read().with_context(|| excerpt(&path.display().to_string()))
}
