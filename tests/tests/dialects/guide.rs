//! `instructions()`.

use extract_core::prelude::*;

use crate::types::*;

#[test]
fn the_prompt_comes_first_and_a_shared_type_is_spelled_out_once() {
    let expected = r#"Read the note.
Copy, and never compute.

A delivery note.

What is printed in the footer.

Answer with one JSON object that has all of these keys. Where null is allowed, write it for what the source does not state.
- reasoning (string)
- seller (object): Who sends.
    A company.
  - name (string, at least 1 character)
  - city (string, or null)
- buyer (same form as seller, or null): Who receives.
- carriers (list of [same form as seller])
- incoterm (one of "EXW", "FOB", or null): The terms.
    Who bears the freight.
    - EXW: Ex works.
- page (integer, at least 0, at most 255)
- contact (same form as seller, or null)"#;
    assert_eq!(Note::instructions(), expected);
}

#[test]
fn each_form_of_an_enum_is_shown() {
    let expected = r#"
- internal (one of the forms below, or null)
  - form 1 (object): Nobody signed.
    - kind (exactly "Nobody")
  - form 2 (object): A company signed.
"#;
    assert!(Unions::instructions().contains(expected), "{}", Unions::instructions());
}

#[test]
fn a_cycle_points_back_and_null_is_not_mentioned_where_none_is_allowed() {
    let expected = "Answer with one JSON object that has all of these keys.
- heading (string, at least 1 character)
- sections (list of [same form as the whole answer])";
    assert_eq!(Outline::instructions(), expected);
}
