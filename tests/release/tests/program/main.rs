//! What a program written against release 0.1.0 does, and still must.

#[cfg(feature = "engine")]
mod acts;
#[cfg(feature = "azure")]
mod azure;
mod gates;
#[cfg(feature = "engine")]
mod model;
#[cfg(feature = "engine")]
mod store;
