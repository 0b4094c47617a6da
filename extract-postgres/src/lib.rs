//! A PostgreSQL store for the engine of extract-core.
