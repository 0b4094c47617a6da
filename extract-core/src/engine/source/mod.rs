//! What the engine reads.
