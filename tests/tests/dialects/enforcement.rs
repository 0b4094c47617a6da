//! `unenforced()`.

use extract_core::Dialect::{Anthropic, Full, LlamaCpp, OpenAi};
use extract_core::prelude::*;

use crate::types::*;

fn left<T: Document>(dialect: Dialect) -> Vec<String> {
    let schema = T::schema(dialect).unwrap();
    schema.unenforced().iter().map(|left| format!("{} {}", left.path(), left.keyword())).collect()
}

#[test]
fn it_lists_what_the_dialect_left_out() {
    assert_eq!(left::<Texts>(Full), ["/host from_str"]);
    assert_eq!(left::<Times>(OpenAi), ["/day formatMinimum", "/day formatMaximum"]);
    let texts = [
        "/remarks maxLength",
        "/number maxLength",
        "/weight pattern",
        "/email format",
        "/site format",
        "/size enum",
        "/host from_str",
        "/grid uniqueItems",
    ];
    assert_eq!(left::<Texts>(LlamaCpp), texts);
}

#[test]
fn a_loosened_keyword_is_not_enforced() {
    assert!(left::<Texts>(Anthropic).contains(&"/grid minItems".to_owned()));
}

#[test]
fn a_shared_type_is_listed_at_each_use_and_a_cycle_once() {
    let names = ["/seller", "/buyer", "/carriers/*", "/contact"].map(|party| format!("{party}/name minLength"));
    assert_eq!(left::<Note>(OpenAi), names);
    assert_eq!(left::<Outline>(OpenAi), ["/heading minLength"]);
    assert!(left::<Names>(Anthropic).contains(&"/a~1b/seats maximum".to_owned()));
}

#[test]
fn local_constraints_are_marked() {
    let schema = Layers::schema(OpenAi).unwrap();
    let local: Vec<_> = schema.unenforced().iter().filter(|it| it.is_local()).map(ToString::to_string).collect();
    assert_eq!(
        local[..3],
        ["/quantity: at least 17", "/quantity: at most 731", r#"/unit: one of "hidden-a", "hidden-b""#]
    );
}

#[test]
fn an_object_whose_keys_llama_cpp_cannot_spell_is_left_to_gate_2() {
    assert_eq!(
        left::<Quoted>(LlamaCpp),
        ["/stock properties", "/stock/3\" minimum", "/stock/3\" maximum", "/pointer properties"]
    );
}
