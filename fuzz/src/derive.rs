// The derive's modules, for `include!` at a target's root: a proc-macro crate cannot be linked.

#[path = "../../extract-derive/src/ast.rs"]
mod ast;
#[path = "../../extract-derive/src/attr/mod.rs"]
mod attr;
#[path = "../../extract-derive/src/dotted.rs"]
mod dotted;
#[path = "../../extract-derive/src/errors.rs"]
mod errors;
#[path = "../../extract-derive/src/literal.rs"]
mod literal;
#[path = "../../extract-derive/src/pattern.rs"]
mod pattern;
#[path = "../../extract-derive/src/rule/mod.rs"]
mod rule;
#[path = "../../extract-derive/src/valid/mod.rs"]
mod valid;

/// Whether the derive takes a declaration. Its last stage, `expand`, runs only inside the compiler.
fn derive(input: &syn::DeriveInput) -> syn::Result<()> {
    let mut errors = errors::Errors::default();
    let item = ast::Item::read(input, &mut errors);
    if errors.is_empty() {
        valid::check(&item, &mut errors);
    }
    errors.into_error().map_or(Ok(()), Err)
}
