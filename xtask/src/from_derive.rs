//! The derive's `case.rs` and `pattern/syntax.rs`, as the modules `case` and `pattern_syntax`.

extract_derive::__shared_modules!();
