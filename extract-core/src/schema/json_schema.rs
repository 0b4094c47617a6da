//! `schemars::JsonSchema` for documents. The derive cannot see this crate's features, so it always calls the macro.

#[cfg(feature = "schemars")]
pub use schemars;

/// Implements `JsonSchema` for a document.
#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __json_schema_impl {
    ($document:ty) => {
        #[automatically_derived]
        impl $crate::__private::schema::schemars::JsonSchema for $document {
            fn schema_name() -> ::std::borrow::Cow<'static, ::core::primitive::str> {
                ::std::borrow::Cow::Borrowed(::core::stringify!($document).trim_start_matches("r#"))
            }

            fn schema_id() -> ::std::borrow::Cow<'static, ::core::primitive::str> {
                ::std::borrow::Cow::Borrowed(<$document as $crate::Document>::__ROOT.rust_path)
            }

            fn json_schema(
                generator: &mut $crate::__private::schema::schemars::SchemaGenerator,
            ) -> $crate::__private::schema::schemars::Schema {
                $crate::__private::schema::json_schema(<$document as $crate::Document>::__ROOT, generator)
            }
        }
    };
}

/// Implements `JsonSchema` for a document, under the feature `schemars`.
#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __json_schema_impl {
    ($document:ty) => {};
}

/// The full schema. Its definitions go to the generator under the document's name, as in `invoice.Party`, which no
/// other type's definition has.
#[cfg(feature = "schemars")]
pub fn json_schema(root: &'static crate::shape::Root, generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    use super::{Dialect, InOrder, Narrowing, Renderer, Tree, measure::Usage};

    let value = |json| serde_json::to_value(InOrder(json)).unwrap_or_default();
    let path = generator.settings().definitions_path.trim_start_matches('#').trim_end_matches('/');
    let (tree, prefix) = (Tree::of(root), format!("{}.", root.name));
    let renderer = Renderer::new(&tree, Dialect::Full, Narrowing::new(&[], Dialect::Full, Usage::NONE));
    let (schema, definitions) = renderer.embedded(format!("#{path}/{prefix}"));
    generator.definitions_mut().extend(definitions.iter().map(|(name, json)| (format!("{prefix}{name}"), value(json))));
    value(&schema).try_into().unwrap_or_default()
}
