//! OCR, page images, and mail and office files for the engine of extract-core.
