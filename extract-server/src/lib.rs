//! The HTTP service of extract-core: uploads, review, users and delivery.
