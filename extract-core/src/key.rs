//! The `key` of a document, by which two records of one type are known to be duplicates.
