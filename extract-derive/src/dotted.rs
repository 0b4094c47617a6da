//! A field's Rust name, and those of the fields inside it: `supplier.vat_id`.

use syn::ext::IdentExt as _;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Ident, Token};

use crate::errors::refuse;

/// It is never empty.
pub(crate) struct Dotted(pub(crate) Vec<Ident>);

impl Dotted {
    /// Reads what stands inside `key(...)` or `reads(...)`.
    pub(crate) fn read_list(attribute: &Ident, input: ParseStream<'_>) -> syn::Result<Vec<Dotted>> {
        let message = format!(
            "`{attribute}` takes fields' Rust names without quotes, as in `{attribute}(supplier.vat_id, number)`"
        );
        let list = input.parse_terminated(Punctuated::<Ident, Token![.]>::parse_separated_nonempty, Token![,]);
        let mut all: Vec<Dotted> = Vec::new();
        for idents in list.map_err(|error| syn::Error::new(error.span(), &message))? {
            let dotted = Dotted(idents.iter().cloned().collect());
            if all.iter().any(|earlier| earlier.names() == dotted.names()) {
                return refuse(idents, "this field is given twice; keep one");
            }
            all.push(dotted);
        }
        if all.is_empty() { refuse(attribute, message) } else { Ok(all) }
    }

    /// The names without `r#`.
    pub(crate) fn names(&self) -> Vec<String> {
        self.0.iter().map(|ident| ident.unraw().to_string()).collect()
    }
}
