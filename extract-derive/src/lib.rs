//! The derive macro of `extract-core`. Depend on that crate, which exports it.
//!
//! It works in three stages. `ast` reads the declaration into a small model, `valid` refuses bad combinations, and
//! `expand` writes tokens and cannot fail. The output is a constant shape and thin calls into `extract-core`.

mod ast;
mod attr;
mod crate_path;
mod dotted;
mod errors;
mod expand;
mod exported;
mod literal;
mod pattern;
mod rule;
mod valid;

use proc_macro::TokenStream;

/// Lets a struct, a newtype or an enum stand in a document. With `document`, it is the root of one.
///
/// Doc comments are the descriptions that the model sees. Wire names come from serde's own attributes, whether or not
/// the type derives serde: `rename`, `rename_all`, `rename_all_fields`, `tag`, `content`, `untagged`, `transparent`,
/// `flatten` and `skip`.
///
/// | On | In `#[extract(...)]` | Meaning |
/// |---|---|---|
/// | root | `document = "name"` | implements `Document`, and registers it |
/// | root | `version = N`, `max_bytes = N` | the contract's version (1), and the input limit (8 MiB) |
/// | root | `prompt = EXPR` | the type's instructions: any constant `&str` |
/// | root | `providers(openai, anthropic, gemini, llama_cpp, basic)` | whose limits the build checks (`openai`) |
/// | root | `locked` | the build fails when `schemas/` is stale |
/// | root | `key(supplier.vat_id, number)` | records with equal keys are duplicates |
/// | root | `migrate(from = N, with = FUNCTION)` | a step that takes stored data from version N to the next |
/// | type | `rule(NAME: EXPRESSION)`, `rule(NAME, with = FUNCTION)` | a rule that blocks; `warn` for one that advises |
/// | type | `context = TYPE` | trusted state that its rules receive |
/// | type | `crate = PATH` | where `extract_core` is, if another crate re-exports it |
/// | field, newtype | `range = 0..=100`, `above = 0` | bounds of a number or a date |
/// | field, newtype | `len = 1..=64` | code points of a string, items of a list |
/// | field, newtype | `pattern = "..."`, `format = "email"` | the spelling of a string |
/// | field, newtype | `scale = 2`, `multiple_of = 5`, `unique`, `one_of("USD", "EUR")` | most decimals, step, distinct items, a closed set |
/// | field, newtype | `each(...)`, `local(...)` | constraints for a list's items; constraints kept from the model |
/// | field, newtype | `identifier = "iban"` | blocks with `identifier` unless the value is such a code; needs the feature `identifiers` |
/// | field, variant | `label = "Total due"` | what a person sees; the model does not |
/// | field, variant | `renamed_from("number", before = N)` | its wire name in data older than version N |
/// | field | `needed` | null or blank blocks with `not_found` |
/// | field | `grounded` | blocks with `not_in_source` when the source does not print the value |
/// | field | `grounded(any_sign)`, `grounded(any_year)` | it may be printed with the other sign; or as a day and a month alone |
/// | a root's list | `long` | the engine may ask for it in parts, by pages |
/// | list | `complete` | blocks with `row_missed` where the source prints a row that no item covers |
/// | field | `since = N` | may be absent from data older than version N |
/// | field | `from_str` | any `FromStr + Display` type, as a string |
/// | field | `recursive` | closes a cycle of types |
///
/// A rule's options follow its expression or its function:
///
/// | Option | Meaning |
/// |---|---|
/// | `within = 0.01`, `within_percent = 2` | the tolerance of `==` and `running`: an amount, or a share of the right side |
/// | `at = FIELD` | where its finding points |
/// | `if_known` | a null skips the rule, where it would block |
/// | `message = "..."` | its finding's message, which holds no data |
/// | `explain = "The lines add up to {sum(lines, \|l\| l.amount)}."` | words for a clerk, with the value of each expression in braces |
/// | `waive = never`, `waive = approver` | who may let its finding pass |
/// | `reads(a, b)` | the fields that its function reads, so that a change elsewhere leaves a waiver in place |
#[proc_macro_derive(Extract, attributes(extract, serde))]
pub fn derive_extract(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut errors = errors::Errors::default();
    let item = ast::Item::read(&input, &mut errors);
    // What was misread would only give further errors.
    if errors.is_empty() {
        valid::check(&item, &mut errors);
    }
    match errors.into_error() {
        None => expand::derive(&item),
        Some(error) => expand::fallback(&item, &error),
    }
    .into()
}
