//! Example document types.
