//! The README and the manual's pages, whose Rust examples run as doc tests. Those of `docs/recipes.md` are files of the
//! test `recipes`.

macro_rules! pages {
    ($($(#[$condition:meta])* $name:ident)*) => {$(
        $(#[$condition])*
        #[doc = include_str!(concat!("../../docs/", stringify!($name), ".md"))]
        mod $name {}
    )*};
}

#[doc = include_str!("../../README.md")]
mod readme {}

pages! {
    agreement attributes commands drift grounding import inbox providers rules tutorial
    #[cfg(feature = "engine")] engine
    #[cfg(feature = "engine")] extending
    #[cfg(feature = "engine")] files
    #[cfg(feature = "engine")] models
    #[cfg(feature = "engine")] outbox
    #[cfg(feature = "engine")] pdf
    #[cfg(feature = "engine")] store
    #[cfg(feature = "serve")] service
    #[cfg(feature = "azure")] azure
    #[cfg(feature = "postgres")] postgres
    #[cfg(feature = "peers")] comparison
}
